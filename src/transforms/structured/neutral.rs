//! Finding values to pad an op's inputs with, such that the extra points change nothing.

use super::order::{self, carrying_loops};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{Index, Structured};
use crate::dialects::scalar::{Combiner, Context, Elementwise, Number, float, integer};
use crate::ir::{AffineMap, Ir, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const CANDIDATES: [Number; 7] = {
    use Number::*;
    [Zero, NegativeZero, One, AllOnes, Least, Greatest, Nan]
};

/// Beyond this many inputs, the others are padded with zero and not searched.
const SEARCHED_INPUTS: usize = 4;

/// So many of an op's own constants, such as its zero points, are tried too.
const SEARCHED_CONSTANTS: usize = 3;

/// For each operand of `op`, the bits to pad it with when `loops` are made longer.
pub fn padding_values(ir: &Ir, op: Structured, loops: &[usize]) -> Result<Vec<u128>> {
    neutral_values(ir, op, loops)?.ok_or_else(|| {
        ir.error(
            op,
            format!(
                "no padding of the inputs leaves the reduction along loops {loops:?} unchanged"
            ),
        )
        .help("`pad` those loops first; `masked_vectorize` handles ragged edges without padding")
    })
}

/// The same, or `None` if the op may run on padding, but no constants leave its results unchanged.
pub fn neutral_values(ir: &Ir, op: Structured, loops: &[usize]) -> Result<Option<Vec<u128>>> {
    let (maps, operands) = (op.indexing_maps(ir), ir.operands(op));
    let is_padded = |at: &usize| loops.iter().any(|&dim| maps[*at].uses_dim(dim));
    let element = |at: usize| ir.ty(operands[at]).element();
    if let Some(at) = (0..operands.len()).filter(is_padded).find(|&at| !element(at).is_scalar()) {
        return Err(ir.error(op, format!("there is no padding value of type {}", element(at))));
    }
    let is_harmless = |&inner: &_| ir.is::<Index>(inner) || effects::is_speculatable(ir, inner);
    if let Some(risky) =
        ir.body_ops(op.body(ir)).into_iter().find(|it| !loops.is_empty() && !is_harmless(it))
    {
        let message = format!("`{}` in the body must not run on padding", ir.name(risky));
        return Err(ir
            .error(risky, message)
            .help("`masked_vectorize` handles ragged edges without padding"));
    }
    // Each of these pairs is an init and a loop along which padding would be added to it.
    let inputs = op.input_count(ir);
    let carried = maps[inputs..].iter().enumerate().flat_map(|(init, map)| {
        carrying_loops(map)
            .into_iter()
            .filter(|dim| loops.contains(dim))
            .map(move |dim| (init, dim))
    });
    let carried: Vec<(usize, usize)> = carried.collect();
    let strays = |map: &AffineMap| {
        loops.iter().any(|&dim| map.uses_dim(dim) && map.position_of(dim).is_none())
    };
    if let Some(init) = maps[inputs..].iter().position(strays) {
        return Err(
            ir.error(op, format!("the extra points could write to elements of output {init}"))
        );
    }
    let reductions: Vec<_> =
        (0..operands.len() - inputs).map(|init| order::reduction(ir, op, init)).collect();
    let searched: Vec<usize> = (0..inputs).filter(is_padded).take(SEARCHED_INPUTS).collect();
    let scalars = (0..inputs).filter(|&at| ir.ty(operands[at]).is_scalar());
    let scalars: Vec<(Value, u128)> = scalars
        .filter_map(|at| Some((op.argument(ir, at), ir.constant(operands[at])?.splat_bits()?)))
        .collect();
    let used = ir.ops(op.body(ir)).flat_map(|inner| ir.operands(inner)).chain(operands);
    let own: Vec<i64> =
        used.filter_map(|&value| ir.constant_int(value)).take(SEARCHED_CONSTANTS).collect();
    let count = CANDIDATES.len() + own.len();
    let choice = |mut number: usize| {
        let mut values = vec![0; operands.len()];
        for &at in &searched {
            let of_op = || {
                own[number % count - CANDIDATES.len()] as u128
                    & integer::ones(element(at).bits().unwrap_or(0).clamp(1, 128))
            };
            values[at] =
                CANDIDATES.get(number % count).map_or_else(of_op, |known| known.bits(element(at)));
            number /= count;
        }
        values
    };
    let is_neutral = |values: &Vec<u128>| {
        carried.iter().all(|&(init, dim)| {
            // Only an input that the loop indexes directly is sure to be in its padding.
            let known = (0..inputs).filter(|&at| maps[at].position_of(dim).is_some());
            let known = known.map(|at| (op.argument(ir, at), values[at]));
            let known = evaluate(ir, op, known.chain(scalars.iter().copied()).collect());
            let Some(reduction) = &reductions[init] else { return false };
            reduction.steps.iter().all(|step| {
                let input = ir.operand(step.input);
                let identity =
                    if step.subtracts { 0 } else { reduction.identity(ir, element(inputs + init)) };
                known.get(&input) == Some(&identity)
            })
        })
    };
    Ok((0..count.pow(searched.len() as u32)).map(choice).find(is_neutral))
}

/// Adds to `known` the values of the body that it decides.
fn evaluate(ir: &Ir, op: Structured, mut known: FxHashMap<Value, u128>) -> FxHashMap<Value, u128> {
    // Not even a factor of zero takes poison out of a sum.
    let mut doubtful = FxHashSet::default();
    for inner in ir.body_ops(op.body(ir)) {
        let lookup = |&value: &Value| {
            known.get(&value).copied().or_else(|| ir.constant(value)?.splat_bits())
        };
        let operands: Vec<Option<u128>> = ir.operands(inner).iter().map(lookup).collect();
        let sees_poison = ir.operands(inner).iter().any(|it| doubtful.contains(it));
        if sees_poison || effects::may_give_poison(ir, inner) {
            doubtful.extend(ir.results(inner).iter().copied());
        }
        let Some((row, context)) = Elementwise::of(ir, inner).zip(Context::of(ir, inner)) else {
            continue;
        };
        let absorbs_zero =
            matches!(Combiner::of(ir.def(inner)), Some(Combiner::Mul | Combiner::And))
                && !ir.ty(ir.result(inner)).is_float();
        let result = match operands.iter().copied().collect::<Option<Vec<u128>>>() {
            Some(all) => row.meanings[0](
                &context,
                &std::array::from_fn(|at| all.get(at).copied().unwrap_or(0)),
            )
            .ok(),
            None => (absorbs_zero && !sees_poison && operands.contains(&Some(0))).then_some(0),
        };
        let values = ir.operands(inner).iter().chain(&ir.results(inner)[..1]);
        let mut numbers = values.zip(operands.iter().chain([&result]));
        if let Some(bits) = result
            && !numbers
                .any(|(&value, bits)| bits.is_some_and(|it| is_ruled_out(ir, inner, value, it)))
        {
            known.insert(ir.result(inner), bits);
            doubtful.remove(&ir.result(inner));
        }
    }
    known
}

/// Whether the flags of `op` promise that `value` never has these `bits`.
fn is_ruled_out(ir: &Ir, op: Op, value: Value, bits: u128) -> bool {
    let flags = arith::fastmath(ir, op);
    ir.ty(value).float_kind().is_some_and(|kind| {
        flags.contains(FastMath::NNAN) && float::is_nan(bits, kind)
            || flags.contains(FastMath::NINF) && float::is_infinite(bits, kind)
    })
}
