//! One schedule on one program, and all that must hold of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use fastrand::Rng;
use lanecraft::check::{Checker, Options};
use lanecraft::dialects::linalg::Structured;
use lanecraft::dialects::{func, verify};
use lanecraft::ir::{self, UnitId, Use};
use lanecraft::{Emit, Error, Kind, Module, Result, Script, Session, Target};

use super::steps;
use super::tally::Tally;
use crate::generate::Case;
use crate::support::{parse, project};

const MOST_STEPS: usize = 6;
const MOST_TRIES: usize = 40;
/// No further step is drawn once a module is this large.
const MOST_OPS: usize = 300;
pub const AUTO: &str = r#"import "auto";"#;

/// The verbs that the manual lets reorder a float sum without `reassoc`. All others, and `auto`,
/// are held to the payload's own freedoms.
static ASKING: LazyLock<Vec<String>> = LazyLock::new(|| {
    let page = std::fs::read_to_string(project("docs/floats.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with("Verbs that ask")).unwrap();
    let cells = section.lines().filter_map(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(|it| format!(".{it}(")).collect()
});

/// A program, and what its functions do.
pub struct Bench {
    pub case: Case,
    pub seed: u64,
    pub target: Target,
    module: Module,
    reference: ir::Module,
    /// The public functions for which inputs were found.
    entries: Vec<UnitId>,
    checker: Checker,
}

/// A module in the middle of a schedule.
struct Trial {
    module: Module,
    session: Session,
}

fn target(rng: &mut Rng) -> Target {
    let cpu = rng.choice(["haswell", "haswell", "x86-64", "neoverse-n1"]).filter(|_| rng.bool());
    let mut target = Target::new(None, cpu, Some(rng.u32(1..=2))).unwrap();
    // With small caches, small programs reach the code that is meant for large ones.
    if rng.bool() {
        (target.caches.l1, target.caches.l2, target.caches.l3) = (8 << 10, 32 << 10, 96 << 10);
    }
    target.threads = rng.choice([None, None, Some(3)]).unwrap();
    target
}

/// The sizes that the arguments of `@f` have in `case`, where their types leave them open.
fn open_sizes(case: &Case, module: &ir::Module) -> Vec<i64> {
    let Ok((unit, function)) = func::definition(module, "f") else { return vec![] };
    let shapes = function.inputs(module.unit(unit)).iter().zip(&case.shapes);
    let sizes = shapes.flat_map(|(ty, shape)| ty.shape().iter().zip(shape));
    sizes.filter(|(known, _)| **known == ir::DYNAMIC).map(|(_, &size)| size as i64).collect()
}

impl Bench {
    /// `None` if the program has a meaning on no input.
    pub fn new(case: Case, seed: u64) -> Option<Self> {
        let rng = &mut Rng::with_seed(seed);
        let read = |text| parse(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let (target, reference) = (target(rng), read(&case.reference));
        let mut checker = Checker::new(Options {
            target: target.clone(),
            seed,
            effort: 6_000,
            reach: if rng.u8(..8) == 0 { 60_000 } else { 0 },
            max_steps: 100_000,
            first_sizes: open_sizes(&case, &reference),
        });
        let public =
            func::definitions(&reference).filter(|it| it.1.is_public(reference.unit(it.0)));
        let entries = checker.testable(&reference, &public.map(|it| it.0).collect::<Vec<_>>());
        let module = Module::parse(&case.payload).unwrap().with_target(target.clone());
        (!entries.is_empty()).then_some(Self {
            case,
            seed,
            target,
            module,
            reference,
            entries,
            checker,
        })
    }

    /// Draws a schedule into `script` and tests it. The last line is at fault if that ends early.
    pub fn draw_and_test(
        &mut self,
        seed: u64,
        is_first: bool,
        script: &mut Vec<String>,
        tally: &mut Tally,
    ) -> Result<()> {
        unless_it_panics(|| {
            let rng = &mut Rng::with_seed(!seed);
            let mut trial = self.start();
            let has_own = !self.case.script.is_empty()
                && (is_first || self.case.reference != self.case.payload);
            let opening = if has_own { &self.case.script } else { AUTO };
            let opens = has_own || seed % 16 == 1;
            if opens {
                script.push(opening.into());
                self.open(&mut trial, &script[0])?;
                tally.add(if has_own { "own_script" } else { "auto" }, 1);
            }
            if !opens || !is_first && rng.u8(..4) == 0 {
                self.draw_steps(&mut trial, rng, script, tally)?;
            }
            tally.add("schedules", 1);
            tally.add("steps", script.len() as u64);
            self.test(&trial, script, seed.is_multiple_of(8), tally)
        })
    }

    /// Tests a schedule that has been drawn before, as far as its steps still apply.
    pub fn replay(&mut self, script: &[String]) -> Result<()> {
        unless_it_panics(|| {
            let mut trial = self.start();
            for line in script {
                match line == AUTO || *line == self.case.script {
                    true => self.open(&mut trial, line)?,
                    false => _ = self.apply(&mut trial, line, false)?,
                }
            }
            self.test(&trial, script, true, &mut Tally::default())
        })
    }

    fn start(&mut self) -> Trial {
        self.checker.restart();
        let module = self.module.clone();
        Trial { session: Session::new(&module, &Script::new("")), module }
    }

    fn draw_steps(
        &mut self,
        trial: &mut Trial,
        rng: &mut Rng,
        script: &mut Vec<String>,
        tally: &mut Tally,
    ) -> Result<()> {
        let (length, mut verb) = (rng.usize(2..=MOST_STEPS), steps::random_verb(rng, true));
        for _ in 0..MOST_TRIES {
            let module = trial.module.ir();
            let ops: Vec<_> = module.descendants(module.root()).collect();
            if script.len() >= length || ops.len() > MOST_OPS {
                break;
            }
            let step = steps::random(rng, verb, &module, &ops);
            drop(module);
            let tried = std::mem::replace(&mut verb, steps::random_verb(rng, false));
            let Some(step) = step else { continue };
            script.push(step.line);
            match self.apply(trial, &script[script.len() - 1], false)? {
                // What such a size makes need only be valid.
                true if step.is_extreme => _ = trial.session.undo(),
                true => {
                    tally.add(&format!(".{}", tried.name), 1);
                    continue;
                }
                // Other arguments may do, and the choosy verbs would else be seldom applied.
                false if rng.bool() => verb = tried,
                false => {}
            }
            script.pop();
        }
        Ok(())
    }

    /// Applies a script that must not refuse. Like `--check`, the checker sees each of its steps.
    fn open(&mut self, trial: &mut Trial, script: &str) -> Result<()> {
        script.lines().try_for_each(|line| self.apply(trial, line, true).map(drop))
    }

    /// Says whether `line` changed the module.
    fn apply(&mut self, trial: &mut Trial, line: &str, must_apply: bool) -> Result<bool> {
        // Printing costs more than most steps.
        let before = line.len().is_multiple_of(4).then(|| trial.module.to_string());
        let undoable = trial.session.undoable();
        match trial.session.step(line) {
            Err(error) if must_apply || error.kind() == Kind::Internal => Err(error),
            Err(error) if before.is_some_and(|text| text != trial.module.to_string()) => {
                Err(error.context("a refusal changed the module"))
            }
            _ if trial.session.undoable() == undoable => Ok(false),
            _ => {
                let module = trial.module.ir();
                self.checker.admit(&module, &module.functions());
                verify::module(&module).map(|()| true)
            }
        }
    }

    /// With `is_full`, also tests the text and the lowered form.
    fn test(
        &mut self,
        trial: &Trial,
        script: &[String],
        is_full: bool,
        tally: &mut Tally,
    ) -> Result<()> {
        let asks = |line: &String| ASKING.iter().any(|call| line.contains(call));
        if !script.iter().any(asks) {
            self.checker.refuse_requests();
            tally.add("strict", 1);
        }
        let module = trial.module.ir();
        let report = self.checker.compare_thoroughly(&self.reference, &module, &self.entries)?;
        let is_run =
            cfg!(feature = "llvm") && report.uncompiled.is_empty() && !report.tested.is_empty();
        tally.add(if is_run { "native" } else { "not_native" }, 1);
        for reason in report.uncompiled.iter().chain(&report.untested) {
            println!("not run: {}", reason.message());
        }
        // The checker has compiled for this machine, so it has not seen another one's lowering.
        let is_foreign = self.target.require_runnable().is_err();
        if is_run && is_foreign && is_full {
            trial.module.emit(Emit::Obj)?;
        }
        if is_run && (is_full || is_foreign) {
            let text = trial.module.to_string();
            parse(&text)?;
            // MLIR 22 has no `extract_map`, and takes a mask around one op only.
            tally.printed.extend(
                (!["_map %", "vector.yield", "tm_tensor."].iter().any(|it| text.contains(it)))
                    .then_some(text),
            );
            let lowered = trial.module.lowered()?;
            self.checker
                .compare(&self.reference, &lowered, &self.entries)
                .map_err(|it| it.context("lowered"))?;
            self.keeps_inputs(&lowered)?;
        }
        Ok(())
    }

    /// An argument that the payload only reads must not be written by the lowered code.
    fn keeps_inputs(&self, lowered: &ir::Module) -> Result<()> {
        for &unit in &self.entries {
            let (old, new) = (self.reference.unit(unit), lowered.unit(unit));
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

fn unless_it_panics(job: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err(Error::new("it panicked")))
}
