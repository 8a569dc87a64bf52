//! Random sequences of all verbs. Each step refuses and changes nothing, or gives valid IR with the
//! same results; so do lowering and native code at the end.
//!
//! `LANECRAFT_CASES` sets the number of sequences and `LANECRAFT_SEED` the first. One in
//! `LANECRAFT_LOWERED` is lowered and interpreted, and one in `LANECRAFT_NATIVE` is compiled.

mod payloads;
mod steps;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fastrand::Rng;
use lanecraft::check::{Checker, Options};
use lanecraft::dialects::linalg::Structured;
use lanecraft::dialects::{func, verify};
use lanecraft::ir::{Module, OpRef, UnitId, Use};
use lanecraft::script::Payload;
use lanecraft::script::finish_and_lower;
use lanecraft::syntax::{self, Form};
use lanecraft::{Error, Result, Script, Source, Target};

use crate::support::{mlir_opt, seeds, setting};

/// Sequences that share a payload, and so the search for its inputs.
const PER_PAYLOAD: u64 = 10;
const MOST_STEPS: usize = 7;
const MOST_TRIES: usize = 60;
/// A sequence stops once its module is this large.
const MOST_OPS: usize = 500;

#[derive(Default)]
struct Tally {
    /// For each verb, how often it changed the module, found nothing to do, and refused.
    verbs: BTreeMap<&'static str, [usize; 3]>,
    sequences: usize,
    /// The steps after which the interpreter compared the results.
    interpreted: usize,
    lowered: usize,
    compiled: usize,
    /// Some of the final modules.
    printed: Vec<String>,
}

/// A payload, and what its functions do.
struct Start {
    module: Module,
    /// The functions for which inputs were found.
    entries: Vec<UnitId>,
    target: Arc<Target>,
    interpreter: Checker,
    native: Checker,
}

impl Start {
    fn draw(rng: &mut Rng) -> Self {
        let cpu = rng.choice([None, None, Some("haswell"), Some("x86-64")]).unwrap();
        let target = Target::new(None, cpu, Some(rng.u32(1..=2))).ok();
        let target = target.filter(|it| it.require_runnable().is_ok()).unwrap_or_else(Target::host);
        let options = Options {
            vscale: target.vscale.into(),
            seed: rng.u64(..),
            effort: 12_000,
            max_steps: 100_000,
            native: None,
        };
        loop {
            let module = syntax::parse(Source::new("payload", payloads::random(rng))).unwrap();
            let mut interpreter = Checker::new(options.clone());
            let mut runs = |&unit: &UnitId| {
                interpreter.compare(&module, &module, &[unit]).unwrap().untested.is_empty()
            };
            let public = func::definitions(&module).filter(|it| it.1.is_public(module.unit(it.0)));
            let entries: Vec<UnitId> = public.map(|it| it.0).filter(&mut runs).collect();
            if !entries.is_empty() {
                let native = Checker::new(Options { native: Some(target.clone()), ..options });
                return Self { module, entries, target: Arc::new(target), interpreter, native };
            }
        }
    }

    fn agrees(&mut self, module: &Module, is_native: bool) -> Result<()> {
        let checker = if is_native { &mut self.native } else { &mut self.interpreter };
        let report = checker.compare(&self.module, module, &self.entries)?;
        report.untested.into_iter().next().map_or(Ok(()), Err)
    }

    /// The payload after the automatic schedule.
    fn scheduled(&self) -> Result<Module> {
        let module = lanecraft::Module::parse(&syntax::print(&self.module, Form::Custom))?;
        let module = module.with_target(Target::clone(&self.target));
        module.run(&Script::load("auto")?)?;
        syntax::parse(Source::new("scheduled", module.to_string()))
    }

    /// `story` gets the steps that were applied, and last the one at fault.
    fn sequence(&mut self, seed: u64, tally: &mut Tally, story: &mut Vec<String>) -> Result<()> {
        let rng = &mut Rng::with_seed(!seed);
        let mut payload = Payload::new(self.module.clone(), self.target.clone());
        if rng.u8(..30) == 0 {
            story.push(r#"import "auto";"#.into());
            payload.module = self.scheduled()?;
            self.agrees(&payload.module, false)?;
        }
        let Some(text) = self.apply_steps(&mut payload, rng, tally, story)? else { return Ok(()) };
        syntax::parse(Source::new("transformed", &text))?;
        if rng.u64(..setting("LANECRAFT_LOWERED", 2)) == 0 {
            story.push("// lowered".into());
            let mut lowered = payload.module.clone();
            finish_and_lower(&mut lowered, &self.target)?;
            self.agrees(&lowered, false).and_then(|()| self.keeps_inputs(&lowered))?;
            tally.lowered += 1;
        }
        if rng.u64(..setting("LANECRAFT_NATIVE", 10)) == 0 && cfg!(feature = "llvm") {
            story.push("// compiled".into());
            self.agrees(&payload.module, true)?;
            tally.compiled += 1;
        }
        // MLIR 22 has no `extract_map`, and takes a mask around one op only.
        if rng.u8(..8) == 0 && !text.contains("_map %") && !text.contains("vector.yield") {
            tally.printed.push(format!("// seed {seed}\n{text}"));
        }
        Ok(())
    }

    /// Gives the text of the final module, unless that is too large to run.
    fn apply_steps(
        &mut self,
        payload: &mut Payload,
        rng: &mut Rng,
        tally: &mut Tally,
        story: &mut Vec<String>,
    ) -> Result<Option<String>> {
        let mut text = syntax::print(&payload.module, Form::Custom);
        let (length, mut verb) = (rng.usize(2..=MOST_STEPS), steps::random_verb(rng, true));
        for _ in 0..MOST_TRIES {
            let ops: Vec<OpRef> = payload.module.descendants(payload.module.root()).collect();
            if story.len() == length || ops.len() > MOST_OPS {
                break;
            }
            let step = steps::random(rng, verb, &payload.module, &ops);
            let other = steps::random_verb(rng, false);
            let tried = std::mem::replace(&mut verb, other);
            let Some(step) = step else { continue };
            story.push(step.to_string());
            let outcome = payload.apply(tried.name, &[step.op], step.args, None);
            let before = std::mem::replace(&mut text, syntax::print(&payload.module, Form::Custom));
            let [applied, idle, refused] = tally.verbs.entry(tried.name).or_default();
            match outcome {
                Err(error) if error.message().contains("the result is invalid") => {
                    return Err(error);
                }
                Err(error) if text != before => {
                    return Err(error.context("a refusal changed the module"));
                }
                Err(_) => {
                    *refused += 1;
                    // Other arguments may do, and the choosy verbs would else be seldom applied.
                    verb = if rng.bool() { tried } else { verb };
                }
                Ok(_) if text == before => *idle += 1,
                Ok(_) => {
                    *applied += 1;
                    verify::module(&payload.module)?;
                    if step.is_extreme {
                        return Ok(None);
                    }
                    self.agrees(&payload.module, false)
                        .map_err(|error| error.help(format!("it became:\n{text}")))?;
                    tally.interpreted += 1;
                    continue;
                }
            }
            story.pop();
        }
        Ok(Some(text))
    }

    /// An argument that the payload only reads must not be written by the lowered code.
    fn keeps_inputs(&self, lowered: &Module) -> Result<()> {
        for &unit in &self.entries {
            let (old, new) = (self.module.unit(unit), lowered.unit(unit));
            let is_input = |used: &Use| {
                old.cast::<Structured>(used.op)
                    .is_some_and(|op| (used.index as usize) < op.input_count(old))
            };
            for (position, &argument) in old.arguments(old.body(old.root())).iter().enumerate() {
                let is_written =
                    func::Func(new.root()).argument_attr(new, position, "llvm.noalias").is_some();
                if is_written
                    && old.ty(argument).is_tensor()
                    && old.uses(argument).iter().all(is_input)
                {
                    return Err(Error::new(format!("the buffer of input {position} is written")));
                }
            }
        }
        Ok(())
    }
}

#[test]
fn each_step_refuses_or_keeps_the_results() {
    let (mut tally, mut faults, mut start) = (Tally::default(), vec![], None);
    for seed in seeds(120) {
        start.take_if(|_| seed % PER_PAYLOAD == 0);
        let start =
            start.get_or_insert_with(|| Start::draw(&mut Rng::with_seed(seed / PER_PAYLOAD)));
        let mut story = vec![];
        let outcome =
            catch_unwind(AssertUnwindSafe(|| start.sequence(seed, &mut tally, &mut story)));
        tally.sequences += 1;
        if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::new("it panicked"))) {
            let Target { cpu, vscale, .. } = &*start.target;
            let payload = syntax::print(&start.module, Form::Custom);
            faults.push(format!(
                "seed {seed}, {cpu}, vscale {vscale}: {}\n{}\n{payload}{error}",
                error.message(),
                story.join("\n")
            ));
        }
    }
    let Tally { verbs, sequences, interpreted, lowered, compiled, printed } = tally;
    let [applied, idle, refused] =
        [0, 1, 2].map(|at| verbs.values().map(|it| it[at]).sum::<usize>());
    println!("{verbs:?}");
    println!(
        "{sequences} sequences: {applied} steps applied ({interpreted} interpreted), {idle} idle, {refused} refused; \
         {lowered} lowered, {compiled} compiled, {} read by MLIR",
        printed.len()
    );
    faults.extend(mlir_opt(&printed.join("// -----\n")).err());
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(sequences < 100 || applied > 2 * sequences, "too few steps were applied");
}
