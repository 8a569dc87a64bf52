//! Layouts across ops. A transpose or broadcast folds into the indexing maps of the ops that read
//! it. An op that would then write across its input's rows writes in that input's layout instead,
//! and passes the transpose on. So a layout that one op chooses holds until another op chooses, and
//! data is only moved at the ends.

use rustc_hash::FxHashMap;

use super::dimwise::Dimwise;
use super::monomial::Monomial;
use super::reshapes::{is_on_plain_tensors, uniform_like};
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{self, IteratorType, Structured, Transpose};
use crate::dialects::tensor::{self, CollapseShape, ExpandShape, Extract};
use crate::dialects::{affine, arith, shaped};
use crate::ir::{AffineExpr, AffineMap, Builder, Ir, Mixeds, Op, Use, Value, Values};
use crate::rewrite::Pattern;
use crate::transforms::canonicalize::linalg::is_structured;
use crate::transforms::motion::has_effects;
use crate::transforms::structured::arguments::{as_structured, completed_order, inverse_order};
use crate::transforms::structured::form::{Form, Indexed, inverse};
use crate::transforms::tidy::{bypass_dims, tidily};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(is_structured, "fold-move", fold_move),
    Pattern::on_any(is_structured, "follow-layout", follow_layout),
    Pattern::on_any(Dimwise::is_kind, "sink-transpose", sink_through_dimwise),
    Pattern::on(CollapseShape::DEF, "sink-transpose-collapse", sink_through_collapse),
    Pattern::on(Extract::DEF, "element-of-move", element_of_move),
];

/// A tensor that is only a transpose or a broadcast of another.
pub struct Move {
    source: Value,
    /// From its own dims to those of `source`.
    map: AffineMap,
}

impl Move {
    /// A `linalg.copy` is none, as it may be there to put the data in a better place.
    pub fn of(ir: &Ir, value: Value) -> Option<Self> {
        let op = ir.defined_by::<Structured>(value)?;
        let only_moves = ir.operands(op).len() == 2
            && op.input_count(ir) == 1
            && ir.body_ops(op.body(ir)).is_empty()
            && op.yielded(ir)[0] == op.argument(ir, 0);
        (only_moves && *ir.def(op) != linalg::COPY && is_on_plain_tensors(ir, op.0))
            .then_some(())?;
        let (source, maps) = (op.inputs(ir)[0], op.indexing_maps(ir));
        (ir.ty(source).is_tensor() && maps[1].is_permutation()).then_some(())?;
        let map = maps[0].after(&inverse(&maps[1].projected_permutation()?));
        map.projected_permutation().map(|_| Self { source, map })
    }

    /// If it is a transpose: the dim of the result that each dim of the source becomes.
    fn order(&self) -> Option<Vec<usize>> {
        self.map.projected_permutation().filter(|_| self.map.is_permutation())
    }
}

/// A tensor whose dim `i` is dim `order[i]` of `value`.
fn transposed(b: &mut Builder, value: Value, order: &[usize]) -> Value {
    let own = Monomial::shape_of(b, value);
    let sizes: Vec<Monomial> = order.iter().map(|&dim| own[dim].clone()).collect();
    uniform_like(b, value, &sizes).unwrap_or_else(|| {
        let sizes: Mixeds = sizes.iter().map(|size| size.build(b)).collect();
        let init = tensor::empty(b, &sizes, b.ty(value).element());
        let transpose = Transpose::create(b, value, init, order);
        b.result(transpose)
    })
}

fn fold_move(b: &mut Builder, op: Op) -> Option<()> {
    let op = Structured(op);
    let (at, moved) = op.inputs(b).into_iter().enumerate().find_map(|(at, input)| {
        Some((at, Move::of(b, input).filter(|_| b.home(input) == b.block_of(op))?))
    })?;
    is_on_plain_tensors(b, op.0).then_some(())?;
    let mut form = Form::of(b, op);
    form.inputs[at] = (moved.source, moved.map.after(&form.inputs[at].1));
    form.sizes_all_loops().then(|| _ = form.replace(b, op))
}

pub struct Transposed {
    pub op: Op,
    /// The ops that turn the results back.
    pub transposes: Vec<Op>,
}

/// Makes `op` store its first result with dim `order[i]` as dim `i`.
pub fn transpose_result(ir: &mut Ir, op: Op, order: &[usize]) -> Result<Transposed> {
    let op = as_structured(ir, op)?;
    let dims = Form::of(ir, op).inits.first().and_then(|init| init.1.projected_permutation());
    let Some(dims) = dims.filter(|_| is_on_plain_tensors(ir, op.0)) else {
        return Err(ir.error(op, "needs an op on tensors, with a loop for each dim of its result"));
    };
    let order = completed_order(ir, op.0, order, dims.len())?;
    let loops: Vec<usize> = order.iter().map(|&dim| dims[dim]).collect();
    tidily(ir, |ir| Ok(store_along(&mut ir.before(op), op, &loops)))
}

/// Stores each result that has a dim for each of `loops`, and no other, with its dims in that order.
/// If those loops are the outermost and are independent, they take that order too.
fn store_along(b: &mut Builder, op: Structured, loops: &[usize]) -> Transposed {
    let inits = op.inits(b);
    bypass_dims(b, op.0, &inits);
    let (mut form, mut orders) = (Form::of(b, op), vec![]);
    for (init, map) in &mut form.inits {
        let order: Option<Vec<usize>> = loops.iter().map(|&dim| map.position_of(dim)).collect();
        let order = order.filter(|order| order.len() == map.results().len() && !order.is_sorted());
        if let Some(order) = &order {
            *init = transposed(b, *init, order);
            *map = AffineMap::of_dims(map.dims(), loops.iter().copied());
        }
        orders.push(order);
    }
    let count = form.iterators.len();
    let is_free = |&dim: &usize| {
        dim < loops.len() && form.inits.iter().all(|it| it.1.position_of(dim).is_some())
    };
    let may_interchange = loops.iter().all(is_free) && !has_effects(b, op.0);
    let old_loops = match may_interchange {
        true => inverse(&loops.iter().copied().chain(loops.len()..count).collect::<Vec<_>>()),
        false => AffineMap::identity(count),
    };
    form.operands_mut().for_each(|(_, map)| *map = map.after(&old_loops));
    let new = form.build_like(b, op, &old_loops);
    let (mut results, mut transposes) = (Values::from_slice(b.results(new)), vec![]);
    for ((result, init), order) in results.iter_mut().zip(op.inits(b)).zip(orders) {
        if let Some(order) = order {
            let blank = blank_of(b, init);
            let back = Transpose::create(b, *result, blank, &inverse_order(&order));
            *result = b.result(back);
            transposes.push(back.0);
        }
    }
    b.forward(op, &[new.0]);
    b.replace(op, &results);
    Transposed { op: new.0, transposes }
}

/// The first version of `tensor`, whose place an op can take that overwrites it.
pub fn blank_of(ir: &Ir, mut tensor: Value) -> Value {
    while let Some(earlier) = Destination::previous_version(ir, tensor) {
        tensor = earlier;
    }
    tensor
}

/// Each tensor that the body of `op` looks elements up in, with the sum of the loops that each of
/// its subscripts depends on.
fn looked_up(ir: &Ir, op: Structured, form: &Form) -> Vec<Indexed> {
    let count = form.iterators.len();
    let mut loops = FxHashMap::<Value, Vec<usize>>::default();
    for (&element, (_, map)) in ir.arguments(op.body(ir)).iter().zip(form.operands()) {
        loops.insert(element, (0..count).filter(|&dim| map.uses_dim(dim)).collect());
    }
    let mut found = vec![];
    for inner in ir.body_ops(op.body(ir)) {
        let of = |value: &Value| loops.get(value).into_iter().flatten().copied();
        if let Some(read) = ir.cast::<Extract>(inner) {
            let sum = |index| {
                of(&index).fold(AffineExpr::Const(0), |sum, dim| sum + AffineExpr::Dim(dim))
            };
            found.push((
                read.tensor(ir),
                AffineMap::new(count, 0, read.indices(ir).into_iter().map(sum)),
            ));
        }
        let asked = ir.cast::<linalg::Index>(inner).map(|index| index.position(ir));
        let mut own: Vec<usize> = ir.operands(inner).iter().flat_map(of).chain(asked).collect();
        own.sort_unstable();
        own.dedup();
        loops.extend(ir.results(inner).iter().map(|&result| (result, own.clone())));
    }
    found
}

fn follow_layout(b: &mut Builder, op: Op) -> Option<()> {
    let (op, results) = (Structured(op), b.results(op));
    let form = Form::of(b, op);
    let at = (0..results.len()).max_by_key(|&at| b.ty(results[at]).rank())?;
    let (result, own) = (results[at], form.inits[at].1.projected_permutation()?);
    // The order of the result's loops in each input that has them all, and whose rows run along one.
    let layout = |(input, map): &Indexed| {
        let position = |&dim: &usize| map.results().iter().position(|it| it.uses_dim(dim));
        let mut loops = own.clone();
        loops.sort_by_key(position);
        let suits = own.iter().all(|dim| position(dim).is_some())
            && map.results().last()?.uses_dim(*loops.last()?);
        suits.then_some((*input, loops))
    };
    let looked_up = looked_up(b, op, &form);
    let layouts: Vec<(Value, Vec<usize>)> =
        form.inputs.iter().chain(&looked_up).filter_map(layout).collect();
    // What finishes a reduction follows that. Any other op changes only if no input suits it.
    let is_reduced = |(input, _): &&(Value, _)| {
        let producer = b.defined_by::<Structured>(*input);
        producer.is_some_and(|it| !it.loops_of(b, IteratorType::Reduction).is_empty())
    };
    let reduced: Vec<_> = layouts.iter().filter(is_reduced).cloned().collect();
    let leaders = if reduced.is_empty() { layouts } else { reduced };
    let (_, loops) =
        leaders.first().filter(|_| leaders.iter().all(|it| it.1.last() != own.last()))?;

    let absorbs = |used: &Use| match b.cast::<Structured>(used.op) {
        Some(user) => {
            (used.index as usize) < user.input_count(b) && b.block_of(user) == b.block_of(op)
        }
        None => {
            b.is::<Dimwise>(used.op)
                || b.is::<shaped::Dim>(used.op)
                || b.is::<Extract>(used.op)
                || shaped::is_regrouping(b, used.op)
        }
    };
    let is_temporary = b.defined_by::<tensor::Empty>(blank_of(b, form.inits[at].0)).is_some()
        && b.uses(result).iter().all(absorbs);
    (is_temporary && Move::of(b, result).is_none() && is_on_plain_tensors(b, op.0)).then_some(())?;
    store_along(b, op, loops);
    Some(())
}

fn sink_through_dimwise(b: &mut Builder, op: Op) -> Option<()> {
    let (op, result) = (b.cast::<Dimwise>(op)?, b.result(op));
    let sources = op.sources(b);
    let order = sources.iter().find_map(|&source| {
        let order = Move::of(b, source).filter(|_| b.home(source) == b.block_of(op))?.order()?;
        // The other sources must be turned too, which only a change of the rows is worth.
        (sources.len() == 1 || order.last() != Some(&(order.len() - 1))).then_some(order)
    })?;
    let turned = |&source: &Value| match Move::of(b, source) {
        Some(moved) if moved.order().as_ref() == Some(&order) => Some(moved.source),
        _ => None,
    };
    let known: Vec<Option<Value>> = sources.iter().map(turned).collect();
    // Most of them must gain, or this would undo itself.
    (2 * known.iter().flatten().count() > sources.len()).then_some(())?;
    let sources: Values = (sources.iter().zip(known))
        .map(|(&source, known)| known.unwrap_or_else(|| transposed(b, source, &order)))
        .collect();
    let new = op.rebuild(b, &sources, &order)?;
    let back = transposed(b, new, &inverse_order(&order));
    let back = shaped::cast(b, back, b.ty(result));
    let heir = b.defining_op(new)?;
    b.forward(op, &[heir]);
    b.replace(op, &[back]);
    Some(())
}

/// Dims that a transpose keeps side by side are merged before it.
fn sink_through_collapse(b: &mut Builder, op: Op) -> Option<()> {
    let (source, result) = (b.operands(op)[0], b.result(op));
    let moved = Move::of(b, source).filter(|_| b.home(source) == b.block_of(op))?;
    // An `expand_shape` cancels the collapse, and may have made it.
    (!b.users(result).any(|user| b.is::<ExpandShape>(user))).then_some(())?;
    let places = inverse_order(&moved.order()?);
    let runs = shaped::groups(b, op).into_iter().map(|group| {
        let run = places[group.start]..places[group.start] + group.len();
        places[group].iter().copied().eq(run.clone()).then_some(run)
    });
    let runs = runs.collect::<Option<Vec<_>>>()?;
    let mut groups = runs.clone();
    groups.sort_by_key(|group| group.start);
    let order = runs.iter().map(|run| groups.iter().position(|group| group == run));
    let order = order.collect::<Option<Vec<usize>>>().filter(|order| !order.is_sorted())?;
    let merged = shaped::collapse_shape(b, moved.source, &groups);
    let back = transposed(b, merged, &order);
    let back = shaped::cast(b, back, b.ty(result));
    b.replace(op, &[back]);
    Some(())
}

/// Reads an element from before a transpose, a broadcast or an `expand_shape`.
fn element_of_move(b: &mut Builder, op: Op) -> Option<()> {
    let tensor = Extract(op).tensor(b);
    let (source, subscripts) = match b.defined_by::<ExpandShape>(tensor) {
        Some(expand) => {
            let shape = b.ty(tensor).shape();
            let merged = |group: std::ops::Range<usize>| {
                let mut dims = group.filter(|&dim| shape[dim] != 1);
                let first = dims.next().map_or(AffineExpr::Const(0), AffineExpr::Dim);
                dims.try_fold(first, |sum, dim| {
                    (shape[dim] > 0).then(|| sum * shape[dim] + AffineExpr::Dim(dim))
                })
            };
            let groups = shaped::groups(b, expand.0).into_iter();
            (expand.src(b), groups.map(merged).collect::<Option<Vec<_>>>()?)
        }
        None => Move::of(b, tensor).map(|moved| (moved.source, moved.map.results().to_vec()))?,
    };
    let indices: Mixeds = Extract(op).indices(b).into_iter().map(Into::into).collect();
    let indices: Mixeds = subscripts.into_iter().map(|it| affine::apply(b, it, &indices)).collect();
    let indices = arith::values_of(b, &indices);
    let element = shaped::read_element(b, source, &indices);
    b.replace(op, &[element]);
    Some(())
}
