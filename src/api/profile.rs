//! Where the time of a function goes.

use std::fmt;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{Kernel, Module};
use crate::diagnostic::{Origin, Result};
use crate::dialects::func;
use crate::profile::stopwatch::{self, Tally};
use crate::profile::{self, Row, Work};
use crate::runtime::Datum;

/// Calls are timed in batches at least this long, so that short ones are timed well too.
const BATCH: Duration = Duration::from_micros(200);
/// Timers inside the payload's loops are given up if they take more than this share of a call.
const MOST_OVERHEAD: f64 = 0.02;
/// The table leaves out the rows that together take less than this share of a call.
const REST: f64 = 0.01;
const MOST_ROWS: usize = 40;
/// How many of a row's fused ops the table names.
const FUSED_SHOWN: usize = 4;

/// The time of one call by the payload's ops, from [`Module::profile`]. `Display` gives a table.
#[derive(Clone)]
pub struct Profile {
    /// The least time that a call took, less that of the timers.
    pub seconds: f64,
    /// Slowest first. Their times add up to that of the call.
    pub rows: Vec<Row>,
}

impl Module {
    /// Calls the function `name` again and again for about `budget`, as native code with a timer
    /// before each loop nest. The calls may change `arguments`.
    ///
    /// # Safety
    ///
    /// As for [`compile_unchecked`](Self::compile_unchecked).
    pub unsafe fn profile(
        &self,
        name: &str,
        arguments: &mut [Datum],
        budget: Duration,
    ) -> Result<Profile> {
        let kernel = self.interpret(name)?;
        kernel.check(arguments)?;
        let (lowered, work) = (self.lowered()?, self.work(name, arguments));
        let (entry, _) = func::definition(&lowered, name)?;
        let mut time = |is_deep| -> Result<_> {
            let mut timed = lowered.clone();
            let sections = profile::add_timers(&mut timed, entry, is_deep);
            let timing =
                Timing::of(&self.with_code(&kernel, &timed)?, arguments, sections.len(), budget)?;
            Ok((sections, timing))
        };
        let (mut sections, mut timing) = time(true)?;
        if timing.laps > sections.len() as f64 + 1.0
            && timing.overhead > MOST_OVERHEAD * timing.total
        {
            (sections, timing) = time(false)?;
        }
        let rows =
            profile::rows(lowered.outer(), &sections, &timing.sections, &work.unwrap_or_default());
        Ok(Profile { seconds: timing.total, rows })
    }

    /// The same, after one call on a copy of `arguments` that checks each access.
    pub fn profile_checked(
        &self,
        name: &str,
        arguments: &mut [Datum],
        budget: Duration,
    ) -> Result<Profile> {
        if !self.interpret(name)?.is_proved_safe() {
            self.compile(name)?.run(&mut arguments.to_vec())?;
        }
        // SAFETY: the checked run has shown these arguments to be in bounds.
        unsafe { self.profile(name, arguments, budget) }
    }

    /// Schedules pad and repeat work, so it is counted in the original text, if there is one.
    fn work(&self, name: &str, arguments: &[Datum]) -> Option<Work> {
        let module = self.as_written();
        let (entry, function) = func::definition(&module, name).ok()?;
        let inputs = function.inputs(module.unit(entry));
        crate::runtime::check_arguments(name, inputs, arguments, self.target().vscale.into())
            .ok()?;
        Work::of(module, entry, arguments).ok()
    }
}

/// Seconds in one call.
struct Timing {
    total: f64,
    sections: Vec<f64>,
    /// How many laps a call takes, and their time, which the others leave out.
    laps: f64,
    overhead: f64,
}

impl Timing {
    /// The total is the least of any batch. It is shared out by the least time of each section, since
    /// on a busy machine even the best batch of a long call has been interrupted somewhere.
    fn of(
        kernel: &Kernel,
        arguments: &mut [Datum],
        count: usize,
        budget: Duration,
    ) -> Result<Self> {
        let (lap, start, mut calls) = (stopwatch::lap_seconds(), Instant::now(), 1);
        let mut least = Self {
            total: f64::INFINITY,
            sections: vec![f64::INFINITY; count],
            laps: 0.0,
            overhead: 0.0,
        };
        for batch in 1.. {
            let run = |_| kernel.call(arguments.iter_mut().map(Into::into)).map(drop);
            let (tallies, outcome) = stopwatch::measure(count, || (0..calls).try_for_each(run));
            outcome?;
            let each = |it: &Tally| {
                (it.time.as_secs_f64() - it.laps as f64 * lap).max(0.0) / f64::from(calls)
            };
            let seconds: Vec<f64> = tallies.iter().map(each).collect();
            least.total = least.total.min(seconds.iter().sum());
            least.sections.iter_mut().zip(seconds).for_each(|(least, now)| *least = least.min(now));
            least.laps = tallies.iter().map(|it| it.laps as f64).sum::<f64>() / f64::from(calls);
            // The first call fills the caches and the arena.
            if batch > 1 && start.elapsed() >= budget {
                break;
            }
            calls *= if tallies.iter().map(|it| it.time).sum::<Duration>() < BATCH { 2 } else { 1 };
        }
        let scale = least.total / least.sections.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        least.sections.iter_mut().for_each(|seconds| *seconds *= scale);
        Ok(Self { overhead: least.laps * lap, ..least })
    }
}

/// Seconds as three or four digits, and a unit.
pub fn spell_seconds(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "us")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| seconds >= *scale).unwrap_or((1e-9, "ns"));
    let number = seconds / scale;
    format!("{number:.*} {unit}", if number < 10.0 { 2 } else { 1 })
}

impl Row {
    /// Billions of operations in a second.
    pub fn gflops(&self) -> Option<f64> {
        self.flops.map(|flops| flops / self.seconds / 1e9)
    }

    /// Billions of bytes in a second.
    pub fn gbytes(&self) -> Option<f64> {
        self.bytes.map(|bytes| bytes / self.seconds / 1e9)
    }
}

impl Profile {
    pub(super) const HEADINGS: [&str; 5] = ["share", "time", "GFLOP/s", "GB/s", "op"];

    /// The share of a call and the cells of each row that a table shows, and of one for the rest.
    pub(super) fn table(&self) -> Vec<(f64, [String; 5])> {
        let line = |seconds: f64, rates: [Option<f64>; 2], what: String| {
            let [flops, bytes] =
                rates.map(|rate| rate.map_or("-".into(), |rate| format!("{rate:.1}")));
            let share = seconds / self.seconds;
            (share, [format!("{:.1}%", 100.0 * share), spell_seconds(seconds), flops, bytes, what])
        };
        let (mut lines, mut left) = (vec![], self.seconds);
        for (position, row) in self.rows.iter().enumerate() {
            let more = self.rows.len() - position;
            if more > 1
                && (position == MOST_ROWS
                    || left < REST * self.seconds && self.rows.len() > MOST_ROWS)
            {
                lines.push(line(left, [None; 2], format!("{more} more")));
                break;
            }
            lines.push(line(row.seconds, [row.gflops(), row.gbytes()], title(row)));
            left -= row.seconds;
        }
        lines
    }

    /// All rows, as JSON.
    pub fn json(&self) -> String {
        let origin = |origin: &Origin| {
            let (file, line) = (&origin.0.source.name, origin.0.line_column().0);
            json!({"name": origin.name(), "op": origin.kind(), "file": file, "line": line})
        };
        let row = |row: &Row| {
            let mut fields = origin(&row.origin);
            for (key, value) in [
                ("seconds", json!(row.seconds)),
                ("share", json!(row.seconds / self.seconds)),
                ("flops", json!(row.flops)),
                ("bytes", json!(row.bytes)),
                ("gflops_per_second", json!(row.gflops())),
                ("gbytes_per_second", json!(row.gbytes())),
                ("fused", row.fused.iter().map(origin).collect()),
            ] {
                fields[key] = value;
            }
            fields
        };
        format!(
            "{:#}",
            json!({"seconds": self.seconds, "ops": self.rows.iter().map(row).collect::<Vec<_>>()})
        )
    }
}

fn title(row: &Row) -> String {
    let mut fused: Vec<String> = row.fused.iter().take(FUSED_SHOWN).map(Origin::label).collect();
    fused.extend((row.fused.len() > FUSED_SHOWN).then(|| "...".into()));
    match fused.is_empty() {
        true if row.origin.kind().ends_with("func") => format!("{}: the call itself", row.origin),
        true => row.origin.to_string(),
        false => format!("{}, with {}", row.origin, fused.join(", ")),
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = ["100.0%", &spell_seconds(self.seconds), "", "", "total"].map(String::from);
        let rows = self.table().into_iter().map(|(_, cells)| cells);
        for [share, time, flops, bytes, what] in
            [Self::HEADINGS.map(String::from)].into_iter().chain(rows).chain([total])
        {
            writeln!(f, "{share:>6}  {time:>9}  {flops:>7}  {bytes:>6}  {what}")?;
        }
        Ok(())
    }
}
