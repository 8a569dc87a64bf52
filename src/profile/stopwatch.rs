//! The clock behind `machine.lap`. It belongs to the calling thread, so other threads' laps and
//! those outside [`measure`] do nothing.

use std::cell::RefCell;
use std::time::{Duration, Instant};

/// The time in each section, and how often it was entered.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub time: Duration,
    pub laps: u64,
}

struct Stopwatch {
    tallies: Vec<Tally>,
    section: usize,
    since: Instant,
}

thread_local! {
    static RUNNING: RefCell<Option<Stopwatch>> = const { RefCell::new(None) };
}

/// Bills the time from now on to `section`. Generated code calls it.
pub extern "C" fn lap(section: usize) {
    RUNNING.with_borrow_mut(|running| {
        let Some(watch) = running.as_mut().filter(|it| section < it.tallies.len()) else { return };
        let (now, tally) = (Instant::now(), &mut watch.tallies[watch.section]);
        tally.time += now - watch.since;
        tally.laps += 1;
        (watch.section, watch.since) = (section, now);
    });
}

/// Runs `job` with `sections` sections, at least one. It starts in the first.
pub fn measure<T>(sections: usize, job: impl FnOnce() -> T) -> (Vec<Tally>, T) {
    let tallies = vec![Tally::default(); sections];
    RUNNING.set(Some(Stopwatch { tallies, section: 0, since: Instant::now() }));
    let outcome = job();
    lap(0);
    (RUNNING.take().map(|watch| watch.tallies).unwrap_or_default(), outcome)
}

/// The seconds that a lap itself takes.
pub fn lap_seconds() -> f64 {
    const LAPS: u32 = 200;
    let trial = |_| measure(1, || (1..LAPS).for_each(|_| lap(0))).0[0].time / LAPS;
    (0..20).map(trial).min().unwrap_or_default().as_secs_f64()
}
