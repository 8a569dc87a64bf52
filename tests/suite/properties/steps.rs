//! Random calls of the verbs in the table, mostly on ops and with arguments that may suit them.

use std::sync::LazyLock;

use fastrand::Rng;
use lanecraft::analysis::dependence::ElementAccess;
use lanecraft::analysis::recurrence::Recurrence;
use lanecraft::dialects::func::Func;
use lanecraft::dialects::interfaces::Destination;
use lanecraft::dialects::linalg::Structured;
use lanecraft::dialects::scf::Loop;
use lanecraft::dialects::tensor::{ExtractSlice, Pad};
use lanecraft::ir::{Ir, Module, Op, OpRef, Value};
use lanecraft::script::verbs::{self, Action, Parameter, Verb};
use lanecraft::transforms::pattern_sets;

use crate::generate::{joined, pick};

/// What real schedules are mostly made of, and what gives the other verbs something to work on.
const COMMON: &[&str] = &[
    "tile",
    "tile",
    "tile",
    "masked_vectorize",
    "masked_vectorize",
    "super_vectorize",
    "fuse_into",
    "fuse_into",
    "fuse_producers",
    "promote",
    "pack",
    "split_reduction",
    "hoist",
    "canonicalize",
    "bufferize",
    "apply_patterns",
    "apply_patterns",
];

static VERBS: LazyLock<Vec<&Verb>> = LazyLock::new(|| verbs::all().collect());

pub struct Step {
    /// The call, in Rhai.
    pub line: String,
    /// Whether a size is so large that the result cannot be run.
    pub is_extreme: bool,
}

fn list(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    format!("[{}]", joined(items))
}

/// The ops of a module, from which steps are drawn.
struct Choices<'a> {
    module: &'a Module,
    ops: &'a [OpRef],
    rng: &'a mut Rng,
    is_extreme: bool,
}

/// Many verbs need loops, so the first tends to make some.
pub fn random_verb(rng: &mut Rng, is_first: bool) -> &'static Verb {
    let favoured = std::env::var("LANECRAFT_VERBS").unwrap_or_default();
    let name = match rng.u8(..6) {
        3.. if !favoured.is_empty() => pick(rng, &favoured.split(',').collect::<Vec<_>>()),
        0 | 1 => rng.choice(COMMON).unwrap(),
        2 | 3 if is_first => rng.choice(["tile", "tile", "tile", "tile_parallel"]).unwrap(),
        _ => return rng.choice(&*VERBS).unwrap(),
    };
    verbs::named(name).unwrap()
}

/// `None` if the module has no op for `verb`.
pub fn random(rng: &mut Rng, verb: &'static Verb, module: &Module, ops: &[OpRef]) -> Option<Step> {
    // One after another, since one set may undo another without end.
    if verb.name == "apply_patterns" {
        let sets = rng.choose_multiple(pattern_sets::all(), 12);
        let line = format!("for set in {sets:?} {{ payload.apply_patterns([set]); }}");
        return Some(Step { line, is_extreme: false });
    }
    let mut choices = Choices { module, ops, rng, is_extreme: false };
    let op = choices.subject(verb)?;
    let mut args: Vec<String> = verb.explicit().map(|it| choices.argument(verb, it, op)).collect();
    while args.pop_if(|last| last == "()").is_some() {}
    let line = format!("{}.{}({});", choices.handle(op), verb.name, joined(args));
    Some(Step { line, is_extreme: choices.is_extreme })
}

fn gives_vector(ir: &Ir, op: Op) -> bool {
    ir.results(op).iter().any(|&value| ir.ty(value).is_vector())
}

impl Choices<'_> {
    fn op(&mut self, suits: impl Fn(&Ir, Op) -> bool) -> Option<OpRef> {
        let all = self.ops.iter().filter(|at| suits(self.module.unit(at.unit), at.op));
        self.rng.choice(all.copied().collect::<Vec<_>>())
    }

    /// An expression that finds `op`.
    fn handle(&self, op: OpRef) -> String {
        let name = |at: &OpRef| self.module.unit(at.unit).name(at.op);
        let earlier =
            self.ops[1..].iter().take_while(|&&at| at != op).filter(|at| name(at) == name(&op));
        match op == self.module.root() {
            true => "payload".into(),
            false => format!("payload.match_op({:?})[{}]", name(&op), earlier.count()),
        }
    }

    fn subject(&mut self, verb: &Verb) -> Option<OpRef> {
        // The verb's example shows what it is usually called on.
        let example = verb.example.script;
        let names = |ir: &Ir, op| example.contains(ir.name(op));
        match (verb.name, &verb.action) {
            // To the callers of a public function this is a change, and is meant to be.
            ("reorder_signature" | "merge_arguments", _) => {
                self.op(|ir, op| ir.cast::<Func>(op).is_some_and(|it| !it.is_public(ir)))
            }
            _ if self.rng.u8(..16) == 0 => self.op(|_, _| true),
            ("bufferize" | "inline", _) | (_, Action::EachRoot(_)) => match self.rng.u8(..4) {
                0 => self.op(|ir, op| ir.is::<Loop>(op)),
                _ => Some(self.module.root()),
            },
            ("distribute", _) => self.op(gives_vector),
            ("tile" | "interchange", _)
                if self.rng.u8(..4) == 0 || self.op(|ir, op| ir.is::<Structured>(op)).is_none() =>
            {
                self.op(|ir, op| ir.is::<Loop>(op))
            }
            ("split" | "promote", _)
                if let Some(op) = self.op(|ir, op| ir.is::<ElementAccess>(op))
                    && self.rng.bool() =>
            {
                if verb.name == "split" {
                    self.op(|ir, op| ir.is::<Loop>(op))
                } else {
                    Some(op)
                }
            }
            ("skip_ahead", _) => self.op(|ir, op| {
                ir.name(op) == "scf.while" || Recurrence::of(ir, op) == Some(Recurrence::Selection)
            }),
            ("to_lookups", _) => self.op(|ir, op| {
                ["tensor.pad", "tensor.concat", "tensor.insert_slice"].contains(&ir.name(op))
            }),
            ("expose_copy" | "to_stack" | "make_loop_independent", _) => self.op(names),
            ("align", _) => self.op(|ir, op| ir.is::<ElementAccess>(op)),
            _ if example.contains(".named(\"i\")") => self.op(|ir, op| ir.is::<Loop>(op)),
            ("transpose_pack", _) => self.op(|ir, op| ir.name(op).ends_with("pack")),
            _ if example.contains(".for\"")
                || example.contains(".forall")
                || example.contains(".loops[0].") =>
            {
                self.op(|ir, op| ir.is::<Loop>(op))
            }
            ("lower_pack" | "lower_unpack" | "into_destination_style" | "pin_empty", _) => {
                self.op(names)
            }
            ("fuse_into", _) if self.rng.bool() => self.op(|ir, op| {
                let is_cut = |&result: &Value| {
                    ir.users(result).any(|user| ir.is::<Loop>(user) || ir.is::<ExtractSlice>(user))
                };
                ir.is::<Structured>(op) && ir.results(op).iter().any(is_cut)
            }),
            ("precompute", _) => self.op(|ir, op| {
                ir.enclosing::<Loop>(op).is_some() && !Destination::operands(ir, op).is_empty()
            }),
            ("prefetch", _) => self.op(|ir, op| ir.accesses(op).next().is_some()),
            _ if example.starts_with(&format!("payload.{}(", verb.name)) => {
                Some(self.module.root())
            }
            _ if self.rng.u8(..4) == 0
                && let Some(op) = self.op(names) =>
            {
                Some(op)
            }
            _ => self.op(|ir, op| {
                ir.is::<Structured>(op)
                    || ["pack", "pad", "softmax"].iter().any(|end| ir.name(op).ends_with(end))
            }),
        }
    }

    fn argument(&mut self, verb: &Verb, parameter: &Parameter, at: OpRef) -> String {
        if parameter.optional && self.rng.u8(..5) < 3 {
            return "()".into();
        }
        let ir = self.module.unit(at.unit);
        let rank = match (ir.cast::<Structured>(at.op), ir.results(at.op).first()) {
            _ if self.rng.u8(..16) == 0 => self.rng.usize(..4),
            (Some(op), _) => op.loop_count(ir),
            _ if let Some(function) = ir.cast::<Func>(at.op) => match parameter.name {
                "results" => function.outputs(ir).len(),
                _ => function.inputs(ir).len(),
            },
            (None, Some(&result)) if !ir.is::<Loop>(at.op) => ir.ty(result).shape().len(),
            _ => self.rng.usize(1..3),
        };
        match parameter.name {
            "above" | "along" | "outer"
                if (parameter.kind)() == "a handle"
                    && let Some(outer) = self.op(|other, op| {
                        std::ptr::eq(ir, other)
                            && op != at.op
                            && ir.is::<Loop>(op)
                            && ir.contains(op, at.op)
                    }) =>
            {
                self.handle(outer)
            }
            "along" if ir.is::<Loop>(at.op) && verb.name == "split" => "0".into(),
            "order" | "outer" | "inner" | "arguments" | "results" => {
                let mut order: Vec<i64> = (0..rank as i64).collect();
                self.rng.shuffle(&mut order);
                list(order)
            }
            "along" => self.rng.i64(0..rank.max(1) as i64).to_string(),
            "operands" | "input" | "loops" => self.rng.i64(0..3).to_string(),
            "stages" => {
                let is_stage = |other: &OpRef| {
                    other.unit == at.unit
                        && ir.block_of(other.op) == ir.block_of(at.op)
                        && ir.is_before(other.op, at.op)
                        && (ir.is::<Structured>(other.op) || ir.is::<Pad>(other.op))
                };
                let (stages, count) =
                    (self.ops.iter().copied().filter(is_stage), self.rng.usize(1..5));
                format!("handle({})", list(stages.rev().take(count).map(|it| self.handle(it))))
            }
            "value" => format!("{}.operands[0]", self.handle(at)),
            "bytes" => pick(self.rng, &[16, 32, 64, 4096]).to_string(),
            "factor" if verb.name == "skew" => pick(self.rng, &[1, 1, 2, 3, -1]).to_string(),
            "flags" if verb.name == "allow" => list((0..2).map(|_| {
                format!("{:?}", pick(self.rng, &["reassoc", "contract", "afn", "arcp", "nsz"]))
            })),
            _ => self.of_kind(&(parameter.kind)(), rank, at),
        }
    }

    /// An argument of the kind that a parameter's description asks for.
    fn of_kind(&mut self, kind: &str, rank: usize, at: OpRef) -> String {
        if let Some(item) = kind.strip_prefix("a list, each item ") {
            return list((0..rank).map(|_| self.of_kind(item, rank, at)));
        }
        let sizes = match kind {
            "true or false" => return self.rng.bool().to_string(),
            "a string" => return "\"name\"".into(),
            "a handle" => {
                let ir = self.module.unit(at.unit);
                let is_near = |other: &Ir, op| std::ptr::eq(ir, other) && op != at.op;
                let other = match self.rng.u8(..6) {
                    0 => self.op(|ir, op| is_near(ir, op) && ir.is::<Structured>(op)),
                    _ => self.op(|ir, op| is_near(ir, op) && ir.is::<Loop>(op)),
                };
                return self.handle(other.unwrap_or(at));
            }
            _ if kind.contains("scalable") && self.rng.u8(..24) == 0 => return "[2]".into(),
            _ if self.rng.u8(..150) == 0 => {
                self.is_extreme = true;
                [-1, -i64::MAX, i64::MAX, 1 << 40].as_slice()
            }
            _ if rank > 2 => &[0, 0, 1, 1, 1, 2, 2, 3, 4],
            _ => &[0, 1, 1, 2, 2, 3, 4, 4, 5, 8, 16, 24],
        };
        pick(self.rng, sizes).to_string()
    }
}
