//! Random calls of the verbs in the table, mostly on ops and with arguments that may suit them.

use std::fmt;
use std::sync::LazyLock;

use fastrand::Rng;
use lanecraft::Arg;
use lanecraft::dialects::func::Func;
use lanecraft::dialects::interfaces::Destination;
use lanecraft::dialects::linalg::Structured;
use lanecraft::dialects::scf::Loop;
use lanecraft::dialects::tensor::ExtractSlice;
use lanecraft::ir::{Ir, Module, Op, OpRef, Value};
use lanecraft::script::verbs::{self, Action, Parameter, Verb};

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
];

const PATTERN_SETS: &[&str] = &[
    "linalg.erase_unnecessary_inputs",
    "linalg.fold_unit_extent_dims",
    "linalg.fold_pack_unpack_into_empty",
    "linalg.decompose_pad",
    "tensor.fold_tensor_empty",
    "tensor.fold_single_use_empty",
    "tensor.decompose_concat",
    "tensor.rewrite_as_constant",
    "vector.fold_slices",
    "vector.split_transfer_full_partial",
    "vector.lower_transpose",
    "vector.lower_interleave",
    "memref.erase_dead_alloc_and_stores",
];

static VERBS: LazyLock<Vec<&Verb>> = LazyLock::new(|| verbs::all().collect());

pub struct Step {
    pub verb: &'static Verb,
    pub op: OpRef,
    pub args: Vec<Arg>,
    /// Whether a size is so large that the result cannot be run.
    pub is_extreme: bool,
    /// The op's name, and its place among the ops of that name.
    place: (&'static str, usize),
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ((name, position), verb) = (self.place, self.verb.name);
        let args: Vec<String> = self.args.iter().map(spelt).collect();
        write!(f, "payload.match_op({name:?})[{position}].{verb}({});", args.join(", "))
    }
}

fn spelt(arg: &Arg) -> String {
    match arg {
        Arg::Nothing => "()".into(),
        Arg::Bool(flag) => flag.to_string(),
        Arg::Int(number) => number.to_string(),
        Arg::Text(text) => format!("{text:?}"),
        Arg::List(items) => format!("[{}]", items.iter().map(spelt).collect::<Vec<_>>().join(", ")),
        other => other.describe(),
    }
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
    let name = match rng.u8(..6) {
        0 | 1 => rng.choice(COMMON).unwrap(),
        2 | 3 if is_first => rng.choice(["tile", "tile", "tile", "tile_parallel"]).unwrap(),
        _ => return rng.choice(&*VERBS).unwrap(),
    };
    verbs::named(name).unwrap()
}

/// `None` if the module has no op for `verb`.
pub fn random(rng: &mut Rng, verb: &'static Verb, module: &Module, ops: &[OpRef]) -> Option<Step> {
    let mut choices = Choices { module, ops, rng, is_extreme: false };
    let op = choices.subject(verb)?;
    let args = verb.explicit().map(|parameter| choices.argument(parameter, op)).collect();
    let name = |at: &OpRef| module.unit(at.unit).name(at.op);
    let earlier = ops.iter().take_while(|&&at| at != op).filter(|at| name(at) == name(&op));
    Some(Step {
        verb,
        op,
        args,
        is_extreme: choices.is_extreme,
        place: (name(&op), earlier.count()),
    })
}

fn gives_vector(ir: &Ir, op: Op) -> bool {
    ir.results(op).iter().any(|&value| ir.ty(value).is_vector())
}

impl Choices<'_> {
    fn op(&mut self, suits: impl Fn(&Ir, Op) -> bool) -> Option<OpRef> {
        let all = self.ops.iter().filter(|at| suits(self.module.unit(at.unit), at.op));
        self.rng.choice(all.copied().collect::<Vec<_>>())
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
            ("tile" | "interchange", _) if self.rng.u8(..4) == 0 => {
                self.op(|ir, op| ir.is::<Loop>(op))
            }
            ("transpose_pack", _) => self.op(|ir, op| ir.name(op).ends_with("pack")),
            _ if example.contains(".for") || example.contains(".loops[0].") => {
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
            _ => self.op(|ir, op| {
                ir.is::<Structured>(op)
                    || ["pack", "pad", "softmax"].iter().any(|end| ir.name(op).ends_with(end))
            }),
        }
    }

    fn argument(&mut self, parameter: &Parameter, at: OpRef) -> Arg {
        if parameter.optional && self.rng.u8(..5) < 3 {
            return Arg::Nothing;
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
            "order" | "outer" | "inner" | "arguments" | "results" => {
                let mut order: Vec<i64> = (0..rank as i64).collect();
                self.rng.shuffle(&mut order);
                Arg::from_iter(order)
            }
            "along" => self.rng.i64(0..rank.max(1) as i64).into(),
            "operands" | "input" | "loops" => self.rng.i64(0..3).into(),
            "sets" => (0..3).map(|_| *self.rng.choice(PATTERN_SETS).unwrap()).collect(),
            _ => self.of_kind(&(parameter.kind)(), rank, at),
        }
    }

    /// An argument of the kind that a parameter's description asks for.
    fn of_kind(&mut self, kind: &str, rank: usize, at: OpRef) -> Arg {
        if let Some(item) = kind.strip_prefix("a list, each item ") {
            return (0..rank).map(|_| self.of_kind(item, rank, at)).collect();
        }
        let sizes = match kind {
            "true or false" => return self.rng.bool().into(),
            "a string" => return "name".into(),
            "a handle" => {
                let ir = self.module.unit(at.unit);
                let is_near = |other: &Ir, op| std::ptr::eq(ir, other) && op != at.op;
                let other = match self.rng.u8(..6) {
                    0 => self.op(|ir, op| is_near(ir, op) && ir.is::<Structured>(op)),
                    _ => self.op(|ir, op| is_near(ir, op) && ir.is::<Loop>(op)),
                };
                return vec![other.unwrap_or(at)].into();
            }
            _ if kind.contains("scalable") && self.rng.u8(..24) == 0 => return Arg::from_iter([2]),
            _ if self.rng.u8(..150) == 0 => {
                self.is_extreme = true;
                [-1, i64::MIN, i64::MAX, 1 << 40].as_slice()
            }
            _ if rank > 2 => &[0, 0, 1, 1, 1, 2, 2, 3, 4],
            _ => &[0, 1, 1, 2, 2, 3, 4, 4, 5, 8, 16, 24],
        };
        (*self.rng.choice(sizes).unwrap()).into()
    }
}
