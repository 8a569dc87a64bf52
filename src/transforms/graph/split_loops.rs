//! Fusion through reshapes: an op takes over the finer shape, by splitting its loops.
//!
//! A `collapse_shape` before an op moves behind it, and an `expand_shape` behind an op moves before
//! it, until the two kinds meet and cancel. The points of an op keep their order, so this is exact.

use rustc_hash::FxHashSet;

use super::monomial::Monomial;
use super::reshapes::{is_on_plain_tensors, reshaped, reshaped_like, uncast};
use super::transposes::Move;
use crate::diagnostic::Result;
use crate::dialects::linalg::{self, IteratorType, Structured};
use crate::dialects::shaped;
use crate::dialects::tensor::{CollapseShape, ExpandShape};
use crate::ir::{AffineExpr, AffineMap, Builder, Ir, Op, Value, Values};
use crate::rewrite::Pattern;
use crate::transforms::canonicalize::linalg::is_structured;
use crate::transforms::structured::arguments::as_structured;
use crate::transforms::structured::form::Form;
use crate::transforms::tidy::tidily;

/// How many ops back a reduction is looked for.
const LONGEST_EPILOGUE: usize = 32;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(is_structured, "sink-collapse", sink_collapse),
    Pattern::on(ExpandShape::DEF, "raise-expand", raise_expand),
];

/// Splits loop `along` of `op` into an outer one and one of `inner` trips, which must divide it.
pub fn split_loop(ir: &mut Ir, op: Op, along: usize, inner: i64) -> Result<Op> {
    let op = as_structured(ir, op)?;
    let Some(&(sized, dim)) = op.loop_sources(ir).get(along) else {
        return Err(ir.error(op, format!("`{}` has no loop {along}", ir.name(op))));
    };
    let outer = Monomial::shape_of(ir, sized)[dim].over(&inner.into()).filter(|_| inner > 0);
    let outer = outer.ok_or_else(|| {
        ir.error(op, format!("loop {along} may not be a multiple of {inner}"))
            .help("`pack` pads a loop to a multiple")
    })?;
    tidily(ir, |ir| {
        let new = split(&mut ir.before(op), op, along, &[outer, inner.into()]);
        new.ok_or_else(|| {
            ir.error(op, format!("loop {along} must run along whole dims of tensors"))
        })
    })
}

/// Replaces loop `along` of `op` by one loop for each of `sizes`.
fn split(b: &mut Builder, op: Structured, along: usize, sizes: &[Monomial]) -> Option<Op> {
    is_on_plain_tensors(b, op.0).then_some(())?;
    let (mut form, added) = (Form::of(b, op), sizes.len() - 1);
    let loops = form.iterators.len() + added;
    // Only `linalg.index` sees the position in the old loop.
    let is_asked = op.index_ops(b).iter().any(|index| index.position(b) == along);
    let mut position = AffineExpr::Dim(along);
    for (inner, size) in sizes.iter().enumerate().skip(1).filter(|_| is_asked) {
        position = position * size.as_const()? + AffineExpr::Dim(along + inner);
    }
    let old_loop = |dim: usize| match dim == along {
        true => position.clone(),
        false => AffineExpr::Dim(if dim < along { dim } else { dim + added }),
    };
    let old_loops = AffineMap::new(loops, 0, (0..loops - added).map(old_loop));
    for (value, map) in form.operands_mut() {
        let (mut shape, mut indices) = (vec![], vec![]);
        for (index, size) in map.results().iter().zip(Monomial::shape_of(b, *value)) {
            if index.as_dim() == Some(along) {
                shape.push(sizes.to_vec());
                indices.extend((along..=along + added).map(AffineExpr::Dim));
            } else {
                (!index.uses_dim(along)).then_some(())?;
                shape.push(vec![size]);
                indices.push(index.with_dims(old_loops.results()));
            }
        }
        if map.uses_dim(along) {
            *value = expanded(b, *value, &shape);
        }
        *map = AffineMap::new(loops, 0, indices);
    }
    form.iterators.splice(along..along, vec![form.iterators[along]; added]);
    let new = match *b.def(op) == linalg::FILL {
        true => linalg::fill(b, form.inputs[0].0, form.inits[0].0),
        false => form.build_like(b, op, &old_loops),
    };
    let mut results = Values::from_slice(b.results(new));
    for (result, init) in results.iter_mut().zip(op.inits(b)) {
        *result = reshaped_like(b, *result, init)?;
    }
    b.forward(op, &[new.0]);
    b.replace(op, &results);
    Some(new.0)
}

/// `value` with each dim split into its list of `sizes`. The op that has it as an operand vouches
/// for those, although they may be spelt with other unknowns than its own.
fn expanded(b: &mut Builder, value: Value, sizes: &[Vec<Monomial>]) -> Value {
    reshaped(b, value, &sizes.concat()).unwrap_or_else(|| {
        let mut end = 0;
        let group = |parts: &Vec<Monomial>| {
            end += parts.len();
            end - parts.len()..end
        };
        let groups: Vec<_> = sizes.iter().map(group).collect();
        let built: Vec<_> = sizes.iter().flatten().map(|size| size.build(b)).collect();
        shaped::expand_shape(b, value, &groups, &built)
    })
}

/// For each dim that `reshape` splits or merges, the sizes of its parts other than 1.
fn real_groups(ir: &Ir, reshape: Op, fine: Value) -> Vec<(usize, Vec<Monomial>)> {
    let sizes = Monomial::shape_of(ir, fine);
    let parts = |group: std::ops::Range<usize>| -> Vec<Monomial> {
        sizes[group].iter().filter(|size| !size.is_one()).cloned().collect()
    };
    let groups = shaped::groups(ir, reshape).into_iter().map(parts).enumerate();
    groups.filter(|(_, parts)| parts.len() > 1).collect()
}

fn is_parallel(ir: &Ir, op: Structured) -> bool {
    op.loops_of(ir, IteratorType::Reduction).is_empty()
}

/// Whether loop `along` runs along the rows of a result of `op`.
fn is_column(ir: &Ir, op: Structured, along: usize) -> bool {
    let ends_in_it = |map: &AffineMap| map.results().last().is_some_and(|it| it.uses_dim(along));
    op.indexing_maps(ir)[op.input_count(ir)..].iter().any(ends_in_it)
}

/// A reduction keeps the rows of its output whole, as those fill its registers. It splits a
/// reduction loop only for an elementwise producer, which it may then take in.
fn sink_collapse(b: &mut Builder, op: Op) -> Option<()> {
    // A transpose goes the other way: it sinks through a collapse.
    b.results(op).first().filter(|&&result| Move::of(b, result).is_none())?;
    let op = Structured(op);
    op.inputs(b).into_iter().enumerate().find_map(|(at, input)| {
        let collapse = b.defined_by::<CollapseShape>(uncast(b, input))?;
        let producer = b.defined_by::<Structured>(uncast(b, collapse.src(b)))?;
        let (map, iterators) = (op.indexing_maps(b).swap_remove(at), op.iterators(b));
        real_groups(b, collapse.0, collapse.src(b)).into_iter().find_map(|(dim, sizes)| {
            let along = map.results()[dim].as_dim()?;
            let gains = match iterators[along] {
                IteratorType::Reduction => is_parallel(b, producer),
                _ => is_parallel(b, op) || !is_column(b, op, along),
            };
            gains.then_some(())?;
            attempt_split(b, op, along, &sizes)
        })
    })
}

fn raise_expand(b: &mut Builder, op: Op) -> Option<()> {
    let source = uncast(b, b.operands(op)[0]);
    let producer = b.defined_by::<Structured>(source)?;
    // The finer shape must be of use to a later op.
    b.users(b.result(op))
        .any(|user| b.is::<Structured>(user) || b.is::<CollapseShape>(user))
        .then_some(())?;
    let at = producer.input_count(b) + b.results(producer).iter().position(|&it| it == source)?;
    let map = producer.indexing_maps(b).swap_remove(at);
    real_groups(b, op, b.result(op)).into_iter().find_map(|(dim, sizes)| {
        let along = map.results()[dim].as_dim()?;
        let splits_columns = dim + 1 == map.results().len() && Move::of(b, source).is_none();
        (!splits_columns || !follows_reduction(b, producer)).then_some(())?;
        // The sizes move up with the reshape, so their unknowns must be at hand there.
        sizes.iter().all(|size| size.is_available(b, producer.0)).then_some(())?;
        attempt_split(&mut b.before(producer), producer, along, &sizes)
    })
}

fn attempt_split(b: &mut Builder, op: Structured, along: usize, sizes: &[Monomial]) -> Option<()> {
    b.transaction(|ir| split(&mut ir.before(op), op, along, sizes).map(drop).ok_or(())).ok()
}

/// Whether `op` is a reduction, or works element by element on the result of one.
fn follows_reduction(ir: &Ir, op: Structured) -> bool {
    let (mut pending, mut seen) = (vec![op], FxHashSet::default());
    while let Some(op) = pending.pop().filter(|_| seen.len() < LONGEST_EPILOGUE) {
        if !is_parallel(ir, op) {
            return true;
        }
        let inputs = Form::of(ir, op).inputs.into_iter().filter(|(_, map)| map.is_permutation());
        let producers = inputs.filter_map(|(input, _)| ir.defined_by::<Structured>(input));
        pending.extend(producers.filter(|&producer| seen.insert(producer)));
    }
    false
}
