//! Contractions of narrow numbers, on the instructions that sum several products in each lane.

use super::Splitter;
use super::lanes::{Lane, Lanes, Layout, Piece, Run, positions, shape_of};
use crate::diagnostic::Result;
use crate::dialects::machine::{Dot, DotForm};
use crate::dialects::scalar::Combiner;
use crate::dialects::{arith, vector};
use crate::ir::{Builder, Type, Value};

/// One factor of a contraction, before any extension, over the whole iteration space.
struct Factor {
    lanes: Lanes,
    element: Type,
    signed: bool,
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

impl Splitter<'_> {
    /// The result of `op`, if the target has a dot product that suits it.
    pub(super) fn dot_products(
        &mut self,
        b: &mut Builder,
        op: vector::Contract,
    ) -> Result<Option<Lanes>> {
        let (space, [lhs_dims, rhs_dims, kept]) =
            (vector::type_of(&op.space(b), Type::I32), op.operand_dims(b));
        let (shape, acc_type) = (shape_of(space), b.ty(op.acc(b)));
        let mut factors = [(op.lhs(b), lhs_dims), (op.rhs(b), rhs_dims)].map(|(value, dims)| {
            let (own_shape, (value, signed)) = (shape_of(b.ty(value)), unextended(b, value));
            Factor {
                lanes: self.get(b, value).reshaped(&own_shape).spread(&dims, &shape),
                element: b.ty(value).element(),
                signed,
            }
        });
        factors.sort_by_key(|factor| factor.signed);
        let mut summed = shape.clone();
        kept.iter().for_each(|&dim| summed[dim] = 1);
        let (steps, results) = (positions(&summed).collect::<Vec<_>>(), self.layout(acc_type, &[]));
        let fits = op.combiner(b) == Combiner::Add
            && !space.is_scalable()
            && results.pieces().all(|piece| piece.length == results.width);
        let operands = factors.each_ref().map(|factor| (factor.element, factor.signed));
        let form = match acc_type.element() {
            sum if sum == Type::I32 => DotForm::best(self.target, operands, steps.len()),
            sum if sum == Type::F32 => {
                DotForm::of_floats(b, self.target, operands.map(|it| it.0), steps.len())
            }
            _ => None,
        };
        let Some(form) = form.filter(|_| fits) else { return Ok(None) };
        let acc = self.get(b, op.acc(b));
        let mut totals = vec![];
        for piece in results.pieces() {
            totals.push(self.piece(b, &acc, &results, &piece, acc_type.element())?);
        }
        // `(a + 128) * b` is `128 * b` too much. With `a` the factor that is broadcast, all rows of
        // the result have the same excess, and CSE leaves one sum of it.
        let shifts = form.unsigned_lhs && factors[0].signed;
        if shifts && factors[0].lanes.runs_along(kept[results.dim]) {
            factors.reverse();
        }
        let mut excesses = vec![arith::zero(b, b.ty(totals[0])); totals.len()];
        for group in steps.chunks(Dot::group(form.element)) {
            for ((total, excess), piece) in
                totals.iter_mut().zip(&mut excesses).zip(results.pieces())
            {
                let mut operands = [*total; 2];
                for (operand, factor) in operands.iter_mut().zip(&factors) {
                    let run = interleaved(&factor.lanes, group, &kept, &results, &piece);
                    *operand = self.dot_operand(b, run, factor, form.element)?;
                }
                if shifts {
                    let half = arith::splat(b, 0x80, b.ty(operands[0]));
                    operands[0] = b.value(&arith::XORI, &[operands[0], half]);
                    *excess = Dot::create(b, *excess, [half, operands[1]], true);
                }
                *total = Dot::create(b, *total, operands, form.unsigned_lhs);
            }
        }
        for (total, excess) in totals.iter_mut().zip(excesses).filter(|_| shifts) {
            *total = b.value(&arith::SUBI, &[*total, excess]);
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
    factor: &Lanes,
    group: &[super::lanes::Coords],
    kept: &[usize],
    results: &Layout,
    piece: &Piece,
) -> Run {
    let at_step = |step: &super::lanes::Coords| {
        let mut at = step.clone();
        kept.iter().zip(&piece.at).for_each(|(&dim, &start)| at[dim] = start);
        factor.run(&at, kept[results.dim], piece.length)
    };
    let runs: Vec<Run> = group.iter().map(at_step).collect();
    (0..piece.length).flat_map(|lane| runs.iter().map(move |run| run[lane])).collect()
}
