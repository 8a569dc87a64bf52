//! Where a warm process spends its time on each kernel of the race, from the `tracing` spans.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use lanecraft::{Emit, Module, Script};
use tracing::{Subscriber, span};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use crate::inputs::Kernel;
use crate::measure::table;

const REPEATS: usize = 7;
const STAGES: [&str; 8] =
    ["parse", "script", "lower", "emit LLVM IR", "optimize", "select instructions", "link", "all"];

/// Adds up the seconds spent in the spans of each name.
#[derive(Clone, Default)]
struct Totals(Arc<Mutex<HashMap<&'static str, f64>>>);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Totals {
    fn enabled(&self, span: &tracing::Metadata, _: Context<S>) -> bool {
        STAGES.contains(&span.name())
    }

    fn on_new_span(&self, _: &span::Attributes, id: &span::Id, context: Context<S>) {
        context.span(id).expect("it is open").extensions_mut().insert(Instant::now());
    }

    fn on_close(&self, id: span::Id, context: Context<S>) {
        let span = context.span(&id).expect("it is still open");
        let seconds =
            span.extensions().get().map_or(0.0, |it: &Instant| it.elapsed().as_secs_f64());
        *self.0.lock().expect("no holder panics").entry(span.name()).or_default() += seconds;
    }
}

fn compile(kernel: &Kernel) -> lanecraft::Result<Vec<u8>> {
    let _span = tracing::info_span!("all").entered();
    let module = tracing::info_span!("parse").in_scope(|| Module::load(kernel.payload()))?;
    module.run(&Script::load(kernel.script())?)?;
    module.emit(Emit::So)
}

pub fn of_kernels() {
    table(&format!("Milliseconds | {}", STAGES.join(" | ")));
    let totals = Totals::default();
    let subscriber = tracing_subscriber::registry().with(totals.clone());
    tracing::subscriber::set_global_default(subscriber).expect("this is the only subscriber");
    for kernel in Kernel::all() {
        let mut best = [f64::MAX; STAGES.len()];
        for _ in 0..REPEATS {
            compile(&kernel).expect("the kernel compiles");
            let seen = std::mem::take(&mut *totals.0.lock().expect("no holder panics"));
            best.iter_mut().zip(STAGES).for_each(|(best, stage)| *best = best.min(seen[stage]));
        }
        let cells = best.map(|seconds| format!("{:.1}", seconds * 1e3));
        println!("| {} | {} |", kernel.0, cells.join(" | "));
    }
}
