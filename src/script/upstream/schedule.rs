//! The sequences of a schedule and its libraries, and the check that all of them can be run.

use rustc_hash::FxHashMap;

use super::step::{Step, symbol};
use super::{Meaning, cleanups, meaning};
use crate::diagnostic::{Error, Result};
use crate::dialects::{builtin, transform};
use crate::ir::{Attr, Ir, Module, Op, Traits, UnitId};

const ENTRY: &str = "__transform_main";
const MARK: &str = "transform.with_named_sequence";

/// Ops that the vectorizer leaves to lowering to make.
const LOWERED: [&str; 5] =
    ["vector.outerproduct", "vector.fma", "vector.reduction", "vector.load", "vector.store"];

/// How deeply steps may nest, through the sequences that they include too.
const DEPTH: usize = 64;

pub struct Schedule<'a> {
    pub entry: Step<'a>,
    /// The sequences that the entry needs, each after those that it needs.
    pub needed: Vec<Step<'a>>,
    /// Whether the sets that only lower vector ops are left to code generation.
    pub defers_lowering: bool,
    sequences: FxHashMap<&'a str, Step<'a>>,
}

/// The transform ops that stand directly in a module.
fn top_level(ir: &Ir) -> impl Iterator<Item = Step<'_>> {
    let in_module =
        |op: Op| ir.parent(op).is_some_and(|parent| ir.has(parent, Traits::SYMBOL_TABLE));
    let ops = ir
        .descendants(ir.root())
        .filter(move |&op| ir.def(op).dialect() == transform::DIALECT && in_module(op));
    ops.map(move |op| Step { ir, op })
}

impl<'a> Schedule<'a> {
    /// Refuses a schedule that can reach a step which lanecraft cannot run.
    pub fn new(own: &'a Ir, libraries: &'a [Module]) -> Result<Self> {
        let (mut sequences, mut unnamed) = (FxHashMap::default(), None);
        for step in
            std::iter::once(own).chain(libraries.iter().map(Module::outer)).flat_map(top_level)
        {
            match step.text("sym_name") {
                Some(name) if step.body().is_ok() => _ = sequences.entry(name).or_insert(step),
                None if step.name() == "sequence" => unnamed = unnamed.or(Some(step)),
                _ => {}
            }
        }
        let Some(entry) = sequences.get(ENTRY).copied().or(unnamed) else {
            let error = Error::new(format!("{} holds no schedule", own.source().name));
            return Err(error.help(format!("one starts at `transform.named_sequence @{ENTRY}`")));
        };
        let mut schedule = Self { entry, needed: vec![], defers_lowering: false, sequences };
        schedule.check_bodies(entry, 0, &mut FxHashMap::default())?;
        // Loops on their way to LLVM are vectorized by code generation.
        let vectorizes = |step: Step| match step.text("pass_name").unwrap_or(step.name()) {
            cleanups::TO_LOOPS => cleanups::only_lowers(step),
            name => name.contains("vectorize"),
        };
        let is_lowered = |name: &Attr| name.as_str().is_some_and(|name| LOWERED.contains(&name));
        schedule.defers_lowering = schedule.steps().any(vectorizes)
            && !schedule.steps().flat_map(|step| step.items("ops")).any(is_lowered);
        Ok(schedule)
    }

    /// All steps that a run may reach.
    pub fn steps(&self) -> impl Iterator<Item = Step<'a>> {
        let within = |top: &Step<'a>| {
            let top = *top;
            top.ir.descendants(top.op).map(move |op| Step { op, ..top })
        };
        self.needed.iter().chain([&self.entry]).flat_map(within)
    }

    /// The sequence that `reference`, an attribute of `user`, names.
    pub fn sequence(&self, user: Step, reference: Option<&Attr>) -> Result<Step<'a>> {
        let name = reference.and_then(symbol).unwrap_or_default();
        self.sequences.get(name).copied().ok_or_else(|| {
            let error = user.error(format!("needs the sequence `@{name}`, which has no body here"));
            error
                .suggest(name, self.sequences.keys().copied())
                .help("give its file with `--library`")
        })
    }

    /// Returns how deeply the steps in `parent` nest. `heights` has that for each sequence seen.
    fn check_bodies(
        &mut self,
        parent: Step<'a>,
        depth: usize,
        heights: &mut FxHashMap<&'a str, usize>,
    ) -> Result<usize> {
        let mut height = 0;
        for step in parent.bodies().flat_map(|body| parent.steps_in(body)) {
            if depth + height > DEPTH {
                return Err(
                    step.error(format!("is included in itself, or over {DEPTH} levels deep"))
                );
            }
            match meaning(step, self)? {
                Meaning::Control(_) => {
                    height = height.max(self.check_bodies(step, depth + 1, heights)? + 1)
                }
                Meaning::Query(_) | Meaning::Calls(_) | Meaning::End => continue,
            }
            let named = ["target", "matcher"].into_iter().filter_map(|name| step.attr(name));
            for reference in named.chain(step.items("matchers")).chain(step.items("actions")) {
                let callee = self.sequence(step, Some(reference))?;
                let name = callee.text("sym_name").unwrap_or_default();
                if !heights.contains_key(name) {
                    let inner = self.check_bodies(callee, depth + 1, heights)?;
                    heights.insert(name, inner);
                    self.needed.push(callee);
                }
                height = height.max(heights[name] + 1);
            }
        }
        Ok(height)
    }
}

/// Takes the schedule out of a module that holds its payload too.
pub fn remove_from(module: &mut Module) {
    let steps: Vec<Op> = top_level(module.outer()).map(|step| step.op).collect();
    let ir = module.unit_mut(UnitId::OUTER);
    steps.into_iter().for_each(|op| ir.erase(op));
    for holder in ir.find::<builtin::Module>(ir.root()).into_iter().rev() {
        if ir.attr(holder, MARK).is_none() {
            continue;
        }
        ir.set_attr(holder, MARK, None);
        if holder.0 != ir.root() && ir.first_op(ir.body(holder)).is_none() {
            ir.erase(holder);
        }
    }
}
