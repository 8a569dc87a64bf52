//! Contractions of narrow numbers, on the instructions that sum several products in each lane.
//!
//! A step takes a *group* of consecutive terms (four bytes, or two 16-bit numbers) of each sum, and
//! interleaves them so that a 32-bit lane holds one group. The lanes are either different results,
//! or, where the terms lie side by side in both factors, partial sums of one that are collapsed at
//! the end.
//!
//! x86 multiplies unsigned by signed bytes. A signed factor is then shifted by 128, and the excess
//! is summed by the same instruction and taken off. Integer sums wrap, so their bits stay the same.

use rustc_hash::FxHashSet;

use super::Splitter;
use super::grid::{Coords, Grid, Lane, Layout, Piece, Run, positions, shape_of, vector_of};
use super::reduce::Combine;
use crate::diagnostic::Result;
use crate::dialects::machine::{Dot, DotForm};
use crate::dialects::scalar::Combiner;
use crate::dialects::{arith, vector};
use crate::ir::{Builder, Ir, Type, Value};

/// One factor of a contraction, before any extension, over the whole iteration space.
struct Factor {
    lanes: Grid,
    element: Type,
    signed: bool,
    /// What is still to be subtracted from each lane.
    zero_point: Option<u128>,
}

impl Factor {
    fn distinct_lanes(&self) -> usize {
        self.lanes.iter().collect::<FxHashSet<_>>().len()
    }
}

/// The lanes of `value` without their extension, in any shape, and whether that keeps the sign.
fn unextended(b: &mut Builder, value: Value) -> (Value, bool) {
    let ty = b.ty(value);
    let splat = b.constant(value).and_then(|constant| constant.splat_bits());
    match b.defining_op(value) {
        Some(op) if b.is::<vector::ShapeCast>(op) => unextended(b, b.operands(op)[0]),
        Some(op) if [&arith::EXTSI, &arith::EXTF].contains(&b.def(op)) => (b.operands(op)[0], true),
        Some(op) if *b.def(op) == arith::EXTUI => (b.operands(op)[0], false),
        _ if let Some(byte @ ..=0xFF) = splat.filter(|_| ty.element() == Type::I32) => {
            (arith::splat(b, byte, ty.with_element(Type::I8)), false)
        }
        _ => (value, true),
    }
}

/// If bytes are a field of a few bits less a constant, as 4-bit weights are: that field, and the
/// constant.
fn less_zero_point(ir: &Ir, bytes: Value) -> Option<(Value, u128)> {
    fn is_field(ir: &Ir, value: Value, depth: u32) -> bool {
        let Some(op) = ir.defining_op(value).filter(|_| depth > 0) else { return false };
        let (def, operands) = (ir.def(op), ir.operands(op));
        let right = || ir.constant(operands[1])?.splat_bits();
        match () {
            _ if *def == arith::ANDI => right().is_some_and(|mask| mask < 0x80),
            _ if *def == arith::SHRUI => right().is_some_and(|shift| shift > 0),
            _ if ir.is::<arith::Select>(op) => {
                operands[1..].iter().all(|&it| is_field(ir, it, depth - 1))
            }
            _ => {
                [vector::ShapeCast::DEF, vector::Broadcast::DEF, vector::Transpose::DEF]
                    .contains(&def)
                    && is_field(ir, operands[0], depth - 1)
            }
        }
    }
    let op = ir.defining_op(bytes).filter(|_| ir.ty(bytes).element() == Type::I8)?;
    let &[field, constant] = ir.operands(op) else { return None };
    let bits = ir.constant(constant)?.splat_bits()?;
    let point = if *ir.def(op) == arith::ADDI {
        0x100 - bits
    } else {
        (*ir.def(op) == arith::SUBI).then_some(bits)?
    };
    (point <= 0x80 && is_field(ir, field, 6)).then_some((field, point))
}

impl Splitter<'_> {
    /// The result of `op`, if the target has a dot product that suits it.
    pub(super) fn dot_products(
        &mut self,
        b: &mut Builder,
        op: vector::Contract,
    ) -> Result<Option<Grid>> {
        let (space, [lhs_dims, rhs_dims, kept]) =
            (vector::type_of(&op.space(b), Type::I32), op.operand_dims(b));
        let (shape, acc_type) = (shape_of(space), b.ty(op.acc(b)));
        let mut fields = vec![];
        let mut factors = [(op.lhs(b), lhs_dims), (op.rhs(b), rhs_dims)].map(|(value, dims)| {
            let (own_shape, (value, signed)) = (shape_of(b.ty(value)), unextended(b, value));
            let lanes = |value| self.get(b, value).reshaped(&own_shape).spread(&dims, &shape);
            fields.push(
                less_zero_point(b, value)
                    .filter(|_| signed)
                    .map(|(field, point)| (lanes(field), point)),
            );
            Factor { lanes: lanes(value), element: b.ty(value).element(), signed, zero_point: None }
        });
        let has_unsigned_form = |terms| {
            DotForm::best(self.target, [(Type::I8, true); 2], terms)
                .is_some_and(|form| form.unsigned_lhs)
        };
        let terms =
            (0..shape.len()).filter(|dim| !kept.contains(dim)).map(|dim| shape[dim]).product();
        if let Some((at, (lanes, point))) =
            fields.into_iter().enumerate().find_map(|(at, it)| Some((at, it?)))
            && has_unsigned_form(terms)
            && factors.iter().all(|factor| factor.signed && factor.element == Type::I8)
        {
            factors[at] =
                Factor { lanes, element: Type::I8, signed: false, zero_point: Some(point) };
        }
        let is_small = |factor: &Factor| {
            let constant = factor.lanes.first_source().and_then(|it| b.constant(it)?.splat_bits());
            constant.is_some_and(|bits| bits < 0x80)
                && factor.lanes.iter().all(|lane| lane == factor.lanes.get(&[]))
        };
        // A small constant is the same with a sign.
        factors[1].signed |= !factors[0].signed && is_small(&factors[1]);
        factors.sort_by_key(|factor| factor.signed);
        let operands = factors.each_ref().map(|factor| (factor.element, factor.signed));
        let form = match acc_type.element() {
            sum if sum == Type::I32 => DotForm::best(self.target, operands, terms),
            sum if sum == Type::F32 => {
                DotForm::of_floats(b, self.target, operands.map(|it| it.0), terms)
            }
            _ => None,
        };
        let fits = op.combiner(b) == Combiner::Add && !space.is_scalable();
        let Some(form) = form.filter(|_| fits) else { return Ok(None) };
        let (acc, combine) = (self.get(b, op.acc(b)), Combine::of(b, op.0, Combiner::Add));
        let Some(lanes) = self.regroup(&mut factors, &kept, form) else {
            return self.dots(b, factors, &kept, (acc_type, &acc), form);
        };
        let (sums, zero) = (acc.shape.iter().product(), Some(combine.identity(b)));
        let ty = vector_of(&[sums * lanes], combine.element);
        let Some(partial) =
            self.dots(b, factors, &[1], (ty, &Grid::splat(zero, &[sums * lanes])), form)?
        else {
            return Ok(None);
        };
        let (space, partial) =
            (vector_of(&[sums, lanes], combine.element), partial.reshaped(&[sums, lanes]));
        let totals =
            self.reduce_grid(b, (space, &partial), &[0], &acc.reshaped(&[sums]), combine)?;
        Ok(Some(totals.reshaped(&acc.shape)))
    }

    /// Where both factors have more terms of a sum side by side than one lane takes, they are best
    /// multiplied where they lie. This then makes them grids of steps by partial sums by terms, and
    /// gives the number of partial sums for each result.
    fn regroup(&self, factors: &mut [Factor; 2], kept: &[usize], form: DotForm) -> Option<usize> {
        let mut rows = factors.each_ref().map(|factor| {
            let row = factor.lanes.chain().into_iter().take_while(|dim| !kept.contains(dim));
            (factor.distinct_lanes(), row.collect::<Coords>())
        });
        rows.sort_by_key(|row| row.0);
        let [(few, shared), (many, own)] = rows;
        // A factor that several sums share may be put in the order of the other.
        let inner: Coords = match few < many && own.iter().all(|dim| shared.contains(dim)) {
            true => own,
            false => own.iter().zip(&shared).take_while(|(x, y)| x == y).map(|it| *it.0).collect(),
        };
        let (shape, group, width) =
            (factors[0].lanes.shape.clone(), Dot::group(form.element), self.width(Type::I32));
        let count = |dims: &[usize]| dims.iter().map(|&dim| shape[dim]).product::<usize>();
        let (sums, lanes) = (count(kept), (count(&inner) / group).min(width));
        let suits = lanes > 1 && count(&inner) % (lanes * group) == 0 && sums * lanes % width == 0;
        suits.then_some(())?;
        let outer = (0..shape.len()).filter(|dim| !kept.contains(dim) && !inner.contains(dim));
        let order: Coords =
            kept.iter().copied().chain(outer).chain(inner.iter().rev().copied()).collect();
        let steps = count(&order) / (sums * lanes * group);
        for factor in factors {
            let split = factor.lanes.permuted(&order).reshaped(&[sums, steps, lanes, group]);
            factor.lanes = split.permuted(&[1, 0, 2, 3]).reshaped(&[steps, sums * lanes, group]);
        }
        Some(lanes)
    }

    /// Adds the products of `factors` to `acc`, whose dims are `kept`, if it fills its registers.
    fn dots(
        &mut self,
        b: &mut Builder,
        mut factors: [Factor; 2],
        kept: &[usize],
        (acc_type, acc): (Type, &Grid),
        form: DotForm,
    ) -> Result<Option<Grid>> {
        let mut summed = factors[0].lanes.shape.clone();
        kept.iter().for_each(|&dim| summed[dim] = 1);
        let (steps, results) = (positions(&summed).collect::<Vec<_>>(), self.layout(acc_type, &[]));
        if results.pieces().any(|piece| piece.length != results.width) {
            return Ok(None);
        }
        let mut totals = vec![];
        for piece in results.pieces() {
            totals.push(self.piece(b, acc, &results, &piece, acc_type.element())?);
        }
        // `(a + 128) * b` is `128 * b` too much. With `a` the factor that is broadcast, all rows of
        // the result have the same excess, and CSE leaves one sum of it.
        let shifts = form.unsigned_lhs && factors[0].signed;
        let is_shared =
            shifts && kept.len() == 1 && factors[0].distinct_lanes() < factors[1].distinct_lanes();
        if shifts && (factors[0].lanes.runs_along(kept[results.dim]) || is_shared) {
            factors.reverse();
        }
        let zero_point = factors[0].zero_point.or(shifts.then_some(0x80));
        let mut excesses = vec![arith::zero(b, b.ty(totals[0])); totals.len()];
        // Sums that start from a constant start from the excess instead, which rows then share.
        let is_fresh = zero_point.is_some() && b.constant(totals[0]).is_some();
        let mut products = vec![];
        for group in steps.chunks(Dot::group(form.element)) {
            for (at, piece) in results.pieces().enumerate() {
                let mut operands = [totals[at]; 2];
                for (operand, factor) in operands.iter_mut().zip(&factors) {
                    let run = interleaved(&factor.lanes, group, kept, &results, &piece);
                    *operand = self.dot_operand(b, run, factor, form.element)?;
                }
                if let Some(point) = zero_point {
                    let point = arith::splat(b, point, b.ty(operands[0]));
                    if shifts {
                        operands[0] = b.value(&arith::XORI, &[operands[0], point]);
                    }
                    excesses[at] = Dot::create(b, excesses[at], [point, operands[1]], true);
                }
                match is_fresh {
                    true => products.push((at, operands)),
                    false => totals[at] = Dot::create(b, totals[at], operands, form.unsigned_lhs),
                }
            }
        }
        for (total, excess) in totals.iter_mut().zip(excesses).filter(|_| zero_point.is_some()) {
            *total = b.value(&arith::SUBI, &[*total, excess]);
        }
        for (at, operands) in products {
            totals[at] = Dot::create(b, totals[at], operands, form.unsigned_lhs);
        }
        Ok(Some(results.assemble(totals)))
    }

    /// `run` as a register of `element`s. One that repeats every 32 bits is a broadcast word.
    fn dot_operand(
        &mut self,
        b: &mut Builder,
        run: Run,
        factor: &Factor,
        element: Type,
    ) -> Result<Value> {
        let (group, ty) = (Dot::group(element), Type::vector(&[run.len() as i64], element));
        let repeats = run.chunks(group).all(|chunk| chunk == &run[..group]);
        let run: Run = if repeats { run[..group].into() } else { run };
        let narrow = Type::vector(&[run.len() as i64], factor.element);
        let value = self.build(b, run, narrow)?;
        let value = arith::cast(b, value, narrow.with_element(element), factor.signed);
        if !repeats {
            return Ok(value);
        }
        let source = vector::BitCast::build(b, value, Type::vector(&[1], Type::I32)).result(b);
        let words = ty.shape()[0] / group as i64;
        let words = self.build(
            b,
            Run::from_elem(Some(Lane { source, index: 0 }), words as usize),
            Type::vector(&[words], Type::I32),
        )?;
        Ok(vector::BitCast::build(b, words, ty).result(b))
    }
}

/// For each lane of `piece` of the result, the lanes of `factor` at the steps in `group`.
fn interleaved(
    factor: &Grid,
    group: &[Coords],
    kept: &[usize],
    results: &Layout,
    piece: &Piece,
) -> Run {
    let at_step = |step: &Coords| {
        let mut at = step.clone();
        kept.iter().zip(&piece.at).for_each(|(&dim, &start)| at[dim] = start);
        factor.run(&at, kept[results.dim], piece.length)
    };
    let runs: Vec<Run> = group.iter().map(at_step).collect();
    (0..piece.length).flat_map(|lane| runs.iter().map(move |run| run[lane])).collect()
}
