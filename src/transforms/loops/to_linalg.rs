//! Raises a rectangular nest over memrefs to a `linalg.generic` on subviews.
//!
//! Each store gives an output, and each load whose subscripts grow linearly with the loops an input.
//! Other loads stay in the body. Loops that move no store are reductions.

use super::domain::{lift_indices, mentions, variable};
use super::nest::make_perfect;
use super::place::Place;
use super::{Counted, legalize};
use crate::analysis::bounds::{self, Sum, Term};
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects;
use crate::analysis::floats::is_contraction_product;
use crate::diagnostic::Result;
use crate::dialects::arith::FastMath;
use crate::dialects::linalg::{Generic, Index, IteratorType, Structured};
use crate::dialects::shaped::{self, Slice};
use crate::ir::{AffineExpr, AffineMap, Builder, Ir, Mixed, Op, Value, ValueMap, Values};
use crate::transforms::fastmath;
use crate::transforms::materialize::build_sums;

/// The elements `offsets + factors * iteration` of a memref.
#[derive(PartialEq)]
struct Operand {
    memref: Value,
    /// The part of each subscript that is fixed while the nest runs.
    offsets: Vec<Sum>,
    /// For each subscript, the factor of each loop.
    factors: Vec<Vec<i64>>,
}

impl Operand {
    fn of(ir: &Ir, access: ElementAccess, loops: &[Counted]) -> Option<Self> {
        let (place, is_inside) =
            (Place::of(ir, access, false), |it| ir.is_defined_in(it, loops[0]));
        let mut operand = Self { memref: place.memref, offsets: vec![], factors: vec![] };
        for mut sum in place.sums(ir) {
            let mut factors = vec![];
            for induction in loops.iter().map(|level| level.induction(ir)) {
                factors.push(Some(sum.factor(&Term::Value(induction))).filter(|&it| it >= 0)?);
                sum = sum - variable(induction) * factors[factors.len() - 1];
            }
            operand.offsets.push(Some(sum).filter(|rest| !mentions(rest, is_inside))?);
            operand.factors.push(factors);
        }
        (!is_inside(place.memref) && ir.ty(place.memref).strided().is_some()).then_some(operand)
    }

    /// Leaves out the subscripts that no loop moves.
    fn map(&self, rank: usize) -> AffineMap {
        let subscript = |factors: &Vec<i64>| {
            let moving = factors.iter().enumerate().filter(|it| *it.1 != 0);
            moving.map(|(dim, &factor)| AffineExpr::Dim(dim) * factor).reduce(|sum, it| sum + it)
        };
        AffineMap::new(rank, 0, self.factors.iter().filter_map(subscript))
    }

    fn view(&self, b: &mut Builder, starts: &[Sum], trips: &[Sum]) -> Value {
        let (mut offsets, mut sizes) = (self.offsets.clone(), vec![]);
        for (offset, factors) in offsets.iter_mut().zip(&self.factors) {
            let mut size = Sum::constant(1);
            for ((&factor, start), trips) in factors.iter().zip(starts).zip(trips) {
                *offset = offset.clone().plus_multiple(start, factor);
                size = size.plus_multiple(&(trips.clone() - 1), factor);
            }
            sizes.push(size);
        }
        let [offsets, sizes] =
            [offsets, sizes].map(|sums| build_sums(b, &sums).normalized(b).build(b));
        let slice = Slice::new(&offsets, &sizes);
        let kept = slice.shape().into_iter().zip(&self.factors);
        let shape: Vec<i64> =
            kept.filter(|it| it.1.iter().any(|&f| f != 0)).map(|it| it.0).collect();
        match shape.len() == sizes.len() && slice.is_all_of(b, self.memref) {
            true => self.memref,
            false => shaped::extract_slice_as(b, self.memref, &slice, &shape),
        }
    }
}

/// Statements between the loops get loops of their own first. Returns the new op.
pub fn to_linalg(ir: &mut Ir, op: Op) -> Result<Op> {
    let loops = make_perfect(ir, op)?;
    let (outer, rank) = (loops[0], loops.len());
    lift_indices(ir, outer.into());
    Counted::guard_ranges(ir, &loops)?;
    for level in &loops {
        let is_ragged = level.bound_operands(ir).iter().any(|&it| ir.is_defined_in(it, outer));
        if is_ragged || level.range(ir).step != 1.into() || !level.inits(ir).is_empty() {
            let message = "needs a rectangular nest with steps of 1, that carries no values";
            return Err(ir.error(*level, message));
        }
    }
    check_accesses(ir, &loops)?;
    let is_body = |&op: &Op| {
        loops
            .iter()
            .any(|it| ir.parent(op) == Some((*it).into()) && ir.terminator(it.body(ir)) != op)
            && !loops.iter().any(|&it| op == it.into())
    };
    let body: Vec<Op> = ir.descendants(outer).filter(is_body).collect();
    let (operands, inputs) = operands(ir, &body, &loops)?;
    let maps: Vec<AffineMap> = operands.iter().map(|operand| operand.map(rank)).collect();
    let kind = |dim| match maps[inputs].uses_dim(dim) {
        true => IteratorType::Parallel,
        false => IteratorType::Reduction,
    };
    let iterators: Vec<IteratorType> = (0..rank).map(kind).collect();
    if let Some(dim) = (0..rank).find(|&dim| maps.iter().all(|map| map.position_of(dim).is_none()))
    {
        return Err(ir.error(loops[dim], "no subscript is this loop's variable alone"));
    }

    Counted::run_only_if_all_run(ir, outer.0, &loops);
    let (b, mut starts, mut trips) = (&mut ir.before(outer), vec![], vec![]);
    for range in loops.iter().map(|level| level.range(b)).collect::<Vec<_>>() {
        let [start, end] = [range.start(b), range.end(b)].map(|it: Mixed| bounds::sum(b, it));
        trips.push(end.above(&start, 0));
        starts.push(start);
    }
    let views: Values = operands.iter().map(|it| it.view(b, &starts, &trips)).collect();
    let (ins, outs) = views.split_at(inputs);
    let generic = Generic::create(b, ins, outs, maps, iterators, |b, elements| {
        let (mut held, mut copies) = (Values::from_slice(elements), ValueMap::default());
        for (dim, level) in loops.iter().enumerate() {
            let index = [variable(Index::create(b, dim)) + starts[dim].clone()];
            copies.insert(level.induction(b), build_sums(b, &index).build_values(b)[0]);
        }
        for &op in &body {
            let Some(access) = b.cast::<ElementAccess>(op) else {
                b.clone_op(op, &mut copies);
                continue;
            };
            let own = Operand::of(b, access, &loops);
            match (operands.iter().position(|it| Some(it) == own.as_ref()), access.stored(b)) {
                (Some(at), Some(value)) => held[at] = copies.get(value),
                (Some(at), None) => copies.insert(b.result(op), held[at]),
                (None, _) => {
                    let place = Place::of(b, access, false).renamed(b, &copies);
                    copies.insert(b.result(op), place.load(b));
                }
            }
        }
        held[inputs..].into()
    });
    let unused = ir.body_ops(ir.body(generic.0));
    for op in unused.into_iter().rev() {
        if ir.results(op).iter().all(|&result| ir.uses(result).is_empty()) {
            ir.erase(op);
        }
    }
    mark_contraction(ir, Structured(generic.0));
    body.iter().for_each(|&op| ir.forward(op, &[generic.0]));
    ir.replace_with(outer, generic);
    legalize(ir, generic)?;
    Ok(generic.0)
}

/// A contraction may fuse its products with its sums, which loops may not. The flags record that
/// the script has asked for this.
fn mark_contraction(ir: &mut Ir, op: Structured) {
    for product in ir.body_ops(op.body(ir)) {
        if is_contraction_product(ir, op, product) {
            let steps: Vec<Op> = ir.users(ir.result(product)).chain([product]).collect();
            steps.into_iter().for_each(|step| fastmath::allow(ir, step, FastMath::CONTRACT));
        }
    }
}

/// Refuses unless accesses meet only where they have the same subscripts in one memref.
fn check_accesses(ir: &mut Ir, loops: &[Counted]) -> Result<()> {
    loops[0].check_dependences(ir, |ir, dependences| {
        let operand = |op| Operand::of(ir, ir.cast(op)?, loops);
        let is_update = |one, other| operand(one).is_some() && operand(one) == operand(other);
        match dependences.between(|one, other| one != other && !is_update(one, other)) {
            Some(found) => Err(found.refusal(ir, "has no place in a structured op")),
            None => Ok(()),
        }
    })
}

/// The inputs and then the outputs, and the number of inputs.
fn operands(ir: &Ir, body: &[Op], loops: &[Counted]) -> Result<(Vec<Operand>, usize)> {
    let (rank, mut inputs, mut outputs) = (loops.len(), vec![], Vec::<Operand>::new());
    let moves = |it: &Operand| (0..rank).map(|dim| it.map(rank).uses_dim(dim)).collect::<Vec<_>>();
    for &op in body {
        let Some(access) = ir.cast::<ElementAccess>(op) else {
            if ir.regions(op).is_empty() && effects::summary(ir, op).is_empty() {
                continue;
            }
            return Err(ir.error(op, format!("`{}` has regions or effects", ir.name(op))));
        };
        let operand = Operand::of(ir, access, loops);
        if access.stored(ir).is_none() {
            inputs.extend(operand.filter(|it| !inputs.contains(it)));
            continue;
        }
        let is_output = |it: &Operand| {
            it.map(rank).projected_permutation().is_some()
                && outputs.first().is_none_or(|first| moves(first) == moves(it))
        };
        let Some(operand) = operand.filter(is_output) else {
            let message = "each store needs the same loops, one in each subscript that moves";
            return Err(ir.error(op, message));
        };
        outputs.extend(Some(operand).filter(|it| !outputs.contains(it)));
    }
    if outputs.is_empty() {
        return Err(ir.error(loops[0], "the nest stores nothing"));
    }
    inputs.retain(|input| !outputs.contains(input));
    let count = inputs.len();
    inputs.append(&mut outputs);
    Ok((inputs, count))
}
