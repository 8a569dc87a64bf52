//! The `match.*` steps, which fail unless the payload is as they say.

use super::machine::{Item, Items, Machine, Outcome, fail};
use super::navigate::{Query, number, only_op, users};
use super::step::{Step, position};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scalar::Combiner;
use crate::dialects::transform::Comparison;
use crate::ir::{Attr, Ir, OpRef, Traits, Value};

pub static STEPS: &[(&str, Query)] = &[
    ("match.operation_name", operation_name),
    ("match.operation_empty", |machine, step| {
        holds(step, machine.items(step, step.target())?.is_empty())
    }),
    ("match.param.cmpi", compare),
    ("match.structured.rank", |m, step| {
        ask(m, step, |ir, op, _| Some(vec![number(op.loop_count(ir))]))
    }),
    ("match.structured.num_inputs", |m, step| {
        ask(m, step, |ir, op, _| Some(vec![number(op.input_count(ir))]))
    }),
    ("match.structured.num_inits", |m, step| {
        ask(m, step, |ir, op, _| Some(vec![number(op.inits(ir).len())]))
    }),
    ("match.structured.dim", |m, step| ask(m, step, |ir, op, _| dims(ir, op, step))),
    ("match.structured.input", |m, step| {
        ask(m, step, |ir, op, at| operands(ir, at, step, 0..op.input_count(ir)))
    }),
    ("match.structured.init", |m, step| {
        ask(m, step, |ir, op, at| operands(ir, at, step, op.input_count(ir)..ir.operands(op).len()))
    }),
    ("match.structured.result", |m, step| ask(m, step, |ir, _, at| result(ir, at, step))),
    ("match.structured.body", |m, step| {
        ask(m, step, |ir, op, _| has_body(ir, op, step).then(Vec::new))
    }),
    ("match.structured.classify_contraction_dims", |m, step| {
        ask(m, step, |ir, op, _| contraction_dims(ir, op))
    }),
    ("match.structured.classify_convolution_dims", |m, step| {
        ask(m, step, |ir, op, _| convolution_dims(ir, op))
    }),
    ("match.structured.elemental_bitwidth", bitwidth),
];

fn holds(step: Step, condition: bool) -> Outcome {
    if condition { Ok(vec![]) } else { fail(step, "does not match") }
}

fn operation_name(machine: &Machine, step: Step) -> Outcome {
    let at = only_op(machine, step)?;
    holds(step, step.items("op_names").contains(&Attr::string(machine.ir(at).name(at.op))))
}

fn compare(machine: &Machine, step: Step) -> Outcome {
    let sides = machine.all_items(step, step.operands())?;
    let agree = |pair: (&Item, &Item)| match pair {
        (Item::Param(Attr::Int(left, _)), Item::Param(Attr::Int(right, _))) => {
            match step.read::<Comparison>("predicate") {
                Some(Comparison::Eq) | None => left == right,
                Some(Comparison::Ne) => left != right,
                Some(Comparison::Lt) => left < right,
                Some(Comparison::Le) => left <= right,
                Some(Comparison::Gt) => left > right,
                Some(Comparison::Ge) => left >= right,
            }
        }
        _ => false,
    };
    holds(step, sides[0].len() == sides[1].len() && sides[0].iter().zip(&sides[1]).all(agree))
}

fn bitwidth(machine: &Machine, step: Step) -> Outcome {
    match machine.items(step, step.target())?[..] {
        [Item::Value(unit, value)]
            if let Some(bits) = machine.payload.module.unit(unit).ty(value).element().bits() =>
        {
            Ok(vec![number(bits as usize)])
        }
        _ => fail(step, "needs one value whose elements are numbers"),
    }
}

/// Puts `question` to the target, a structured op. No answer is a failure.
fn ask(
    machine: &Machine,
    step: Step,
    question: impl Fn(&Ir, Structured, OpRef) -> Option<Vec<Items>>,
) -> Outcome {
    let at = only_op(machine, step)?;
    let answer = machine.ir(at).cast(at.op).and_then(|op| question(machine.ir(at), op, at));
    answer.map_or_else(|| holds(step, false), Ok)
}

fn params(numbers: impl IntoIterator<Item = i64>) -> Items {
    numbers.into_iter().map(|number| Item::Param(Attr::i64(number))).collect()
}

fn dims(ir: &Ir, op: Structured, step: Step) -> Option<Vec<Items>> {
    let (kinds, sizes) = (op.iterators(ir), op.static_loop_sizes(ir));
    let dims = step.positions(kinds.len())?;
    let all_are = |flag, kind| !step.flag(flag) || dims.iter().all(|&dim| kinds[dim] == kind);
    let fits = all_are("parallel", IteratorType::Parallel)
        && all_are("reduction", IteratorType::Reduction);
    fits.then(|| vec![params(dims.iter().map(|&dim| sizes[dim]))])
}

fn operands(ir: &Ir, at: OpRef, step: Step, range: std::ops::Range<usize>) -> Option<Vec<Items>> {
    let maps = Structured(at.op).indexing_maps(ir);
    let item = |position: usize| {
        let (value, map) =
            (ir.operands(at.op)[range.start + position], &maps[range.start + position]);
        let fits = (!step.flag("permutation") || map.is_permutation())
            && (!step.flag("projected_permutation") || map.projected_permutation().is_some());
        match step.result_kind() {
            _ if !fits => None,
            "transform.affine_map" => Some(Item::Param(Attr::Map(map.clone()))),
            "transform.any_value" | "" => Some(Item::Value(at.unit, value)),
            _ => Some(Item::Op(OpRef { op: ir.defining_op(value)?, ..at })),
        }
    };
    Some(vec![step.positions(range.len())?.into_iter().map(item).collect::<Option<_>>()?])
}

fn result(ir: &Ir, at: OpRef, step: Step) -> Option<Vec<Items>> {
    let results = ir.results(at.op);
    let value = results[position(step.integer("position")?, results.len())?];
    if step.result_kind() == "transform.any_value" {
        return Some(vec![vec![Item::Value(at.unit, value)]]);
    }
    let users = users(ir, value);
    let user = users.first().filter(|_| users.len() == 1 || !step.flag("single"))?;
    Some(vec![vec![Item::Op(OpRef { op: *user, ..at })]])
}

fn has_body(ir: &Ir, op: Structured, step: Step) -> bool {
    let (arguments, yielded, inputs) =
        (ir.arguments(op.body(ir)), op.yielded(ir), op.input_count(ir));
    // The op that folds something into the old element of an init, and that something.
    let accumulation = |init: usize| {
        let combiner = ir.defining_op(*yielded.get(init)?)?;
        let (&[left, right], old) = (ir.operands(combiner), arguments[inputs + init]) else {
            return None;
        };
        (ir.single_user(old) == Some(combiner))
            .then_some((combiner, if left == old { right } else { left }))
    };
    if let Some(init) = step.integer("reduction_position") {
        return accumulation(init as usize)
            .is_some_and(|(combiner, _)| Combiner::of(ir.def(combiner)).is_some());
    }
    if step.flag("passthrough") {
        return yielded[..] == arguments[..inputs];
    }
    if let [multiply, add] = step.items("contraction") {
        let is = |op, name: &Attr| name.as_str() == Some(ir.name(op));
        let Some((combiner, product)) = accumulation(0).filter(|_| arguments.len() == 3) else {
            return false;
        };
        let Some(product) = ir.defining_op(through_casts(ir, product)) else { return false };
        let factors: Vec<Value> =
            ir.operands(product).iter().map(|&it| through_casts(ir, it)).collect();
        return is(combiner, add)
            && is(product, multiply)
            && arguments[..2].iter().all(|it| factors.contains(it));
    }
    let maps = op.indexing_maps(ir);
    let is_pointwise =
        |inner| ir.has(inner, Traits::ELEMENTWISE) || ir.has(inner, Traits::CONSTANT);
    step.flag("elementwise")
        && maps[..inputs].iter().all(|map| map.projected_permutation().is_some())
        && maps[inputs..].iter().all(|map| map.is_permutation())
        && ir.body_ops(op.body(ir)).into_iter().all(is_pointwise)
}

fn through_casts(ir: &Ir, mut value: Value) -> Value {
    while let Some(&[operand]) = ir.defining_op(value).map(|op| ir.operands(op)) {
        value = operand;
    }
    value
}

/// For each of `roles`, the loops that the two inputs and the init use as that says: `0` not at all,
/// `1` as a dim and `+` in a sum.
fn loops_by_role<const N: usize>(
    ir: &Ir,
    op: Structured,
    roles: [&str; N],
) -> Option<[Vec<usize>; N]> {
    let maps =
        Some(op.indexing_maps(ir)).filter(|maps| maps.len() == 3 && op.input_count(ir) == 2)?;
    let role = |dim: usize| {
        maps.iter().map(move |map| match map.position_of(dim) {
            Some(_) => '1',
            None if map.uses_dim(dim) => '+',
            None => '0',
        })
    };
    Some(
        roles.map(|wanted| {
            (0..op.loop_count(ir)).filter(|&dim| role(dim).eq(wanted.chars())).collect()
        }),
    )
}

fn positions(loops: &[usize]) -> Items {
    params(loops.iter().map(|&dim| dim as i64))
}

/// The batch, `m`, `n` and `k` loops.
fn contraction_dims(ir: &Ir, op: Structured) -> Option<Vec<Items>> {
    Some(loops_by_role(ir, op, ["111", "101", "011", "110"])?.map(|loops| positions(&loops)).into())
}

/// The batch, image, output channel, window, input channel and depth loops, then the strides and
/// the dilations.
fn convolution_dims(ir: &Ir, op: Structured) -> Option<Vec<Items>> {
    let found = loops_by_role(ir, op, ["101", "+01", "011", "+10", "110", "111"])
        .filter(|it| !it[1].is_empty())?;
    let sums: Vec<_> =
        op.indexing_maps(ir)[0].results().iter().map(|index| index.linear()).collect();
    let factor = |&dim: &usize| {
        sums.iter()
            .flat_map(|sum| sum.terms())
            .find(|term| term.0.as_dim() == Some(dim))
            .map(|term| term.1)
    };
    let steps = [&found[1], &found[3]].map(|loops| params(loops.iter().filter_map(factor)));
    Some(found.iter().map(|loops| positions(loops)).chain(steps).collect())
}
