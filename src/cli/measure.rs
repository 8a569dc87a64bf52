//! `measure`, the hidden command in which `bench` and `tune` check and time one schedule.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use lanecraft::{Array, Datum, Error, Kernel, Result};

use super::options::{CallOptions, ScriptOptions, TargetOptions};
use super::runner::duration;
use super::{Outcome, io};

/// Calls are timed in batches at least this long, so that reading the clock does not count.
const BATCH: Duration = Duration::from_micros(200);

/// Check and time one schedule, and print its knobs and then its seconds per call
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Measure {
    #[command(flatten)]
    call: CallOptions,
    #[arg(long)]
    script: Option<PathBuf>,
    /// Where the unscheduled function's results are kept. Without a script, they are written.
    #[arg(long)]
    results: PathBuf,
    #[arg(long, value_parser = duration)]
    seconds: Duration,
    #[command(flatten)]
    options: ScriptOptions,
    #[command(flatten)]
    target: TargetOptions,
}

impl Measure {
    pub fn run(self) -> Outcome {
        let module = self.target.module(&self.call.payload)?;
        let entry = self.call.entry(&module)?;
        if let Some(path) = &self.script {
            let script = self.options.load(path)?.on_print(|_| ()).on_knob(|knob| {
                drop(io::say(format!(
                    "{}\t{}\t{}",
                    knob.name,
                    knob.value,
                    knob.choices.join("\t")
                )));
            });
            module.run(&script)?;
        }
        let kernel = match self.script {
            // SAFETY: the checked run of the original has shown these arguments to be in bounds,
            // and this process exists to be lost if a schedule is wrong.
            Some(_) => unsafe { module.compile_unchecked(&entry)? },
            None => module.compile(&entry)?,
        };
        let results = self.call.call(&kernel)?.concat();
        let kernel = match self.script {
            Some(_) => self.compare(&results).map(|()| kernel)?,
            None => {
                self.keep(&results)?;
                // SAFETY: as above.
                unsafe { module.compile_unchecked(&entry)? }
            }
        };
        let mut arguments = kernel.arguments(&self.call.arguments, self.call.seed)?;
        io::say(least_time(&kernel, &mut arguments, self.seconds)?)
    }

    fn file(&self, position: usize) -> PathBuf {
        self.results.join(format!("result-{position}"))
    }

    fn keep(&self, results: &[Datum]) -> Outcome {
        let save = |(position, datum): (usize, &Datum)| match datum {
            Datum::Scalar(bits, _) => std::fs::write(self.file(position), bits.to_le_bytes()),
            Datum::Vector(array) | Datum::Array(array) => {
                std::fs::write(self.file(position), array.bytes())
            }
        };
        Ok(results.iter().enumerate().try_for_each(save)?)
    }

    fn compare(&self, results: &[Datum]) -> Outcome {
        let load = |(position, like): (usize, &Datum)| -> Outcome<Datum> {
            let bytes = std::fs::read(self.file(position))?;
            let filled = |like: &Array| Array::from_bytes(like.shape(), like.element(), &bytes);
            Ok(match like {
                Datum::Scalar(_, ty) => {
                    let bits = bytes[..]
                        .try_into()
                        .or(Err(Error::new("wrong result: a number in place of an array")))?;
                    Datum::Scalar(u128::from_le_bytes(bits), *ty)
                }
                Datum::Vector(like) => Datum::Vector(filled(like)?),
                Datum::Array(like) => Datum::Array(filled(like)?),
            })
        };
        let expected = results.iter().enumerate().map(load).collect::<Outcome<Vec<_>>>()?;
        Ok(lanecraft::agree(&expected, results).map_err(|error| error.context("wrong result"))?)
    }
}

/// The least seconds per call over the batches that fit in `budget`.
fn least_time(kernel: &Kernel, arguments: &mut [Datum], budget: Duration) -> Result<f64> {
    let (start, mut calls, mut least) = (Instant::now(), 1, f64::INFINITY);
    loop {
        let batch = Instant::now();
        for _ in 0..calls {
            kernel.call(arguments.iter_mut().map(Into::into))?;
        }
        let time = batch.elapsed();
        least = least.min(time.as_secs_f64() / f64::from(calls));
        if start.elapsed() >= budget {
            return Ok(least);
        }
        calls *= if time < BATCH { 2 } else { 1 };
    }
}
