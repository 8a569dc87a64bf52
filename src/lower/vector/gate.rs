//! Masks, kept as bounds for as long as possible: most pieces are then wholly on or wholly off.

use super::grid::{Grid, Layout, Piece, shape_of};
use super::{Converted, Splitter};
use crate::analysis::bounds::{self, Bounds};
use crate::diagnostic::Result;
use crate::dialects::affine;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::{self, Extent};
use crate::ir::{AffineExpr, Attr, Builder, Ir, Mixed, Op, Type, Value};

/// Along `dim`, the lanes below `bound` are on. It lies in `least..=most`.
#[derive(Clone)]
pub(super) struct Limit {
    pub dim: usize,
    pub bound: Mixed,
    pub least: i64,
    most: i64,
}

impl Limit {
    /// The bound for a dim of `size` in which each lane becomes `scale` lanes.
    pub fn times(&self, b: &mut Builder, scale: i64, size: i64) -> Mixed {
        let (mut bound, own) = (self.bound, AffineExpr::Dim(0));
        if scale > 1 && self.least.checked_mul(scale).is_none() {
            bound = affine::max(b, &[own.clone(), 0.into()], &[bound]);
        }
        if scale > 1 && self.most.checked_mul(scale).is_none() {
            bound = affine::min(b, &[own.clone(), size.into()], &[bound]);
        }
        affine::apply(b, own * scale, &[bound])
    }
}

/// The lanes that are within all limits and on in all masks.
#[derive(Clone, Default)]
pub(super) struct Gate {
    pub limits: Vec<Limit>,
    pub masks: Vec<Grid>,
}

/// Which lanes of one piece are on.
#[derive(Clone, Copy)]
pub(super) enum Guard {
    Closed,
    Open,
    /// All or none, by an `i1`.
    If(Value),
    Lanes(Value),
}

impl Guard {
    /// As a value of type `ty`: a mask, or for a piece of one lane an `i1`.
    pub fn value(self, b: &mut Builder, ty: Type) -> Value {
        match self {
            Self::Closed => arith::constant(b, Attr::splat(0, ty)),
            Self::Open => arith::constant(b, Attr::splat(1, ty)),
            Self::If(condition) if ty.is_vector() => vector::broadcast(b, condition, ty),
            Self::If(value) | Self::Lanes(value) => value,
        }
    }
}

impl Gate {
    /// Adds a limit, unless it is known at `place` to leave all of `extent` on.
    pub fn limit(&mut self, ir: &Ir, place: Op, dim: usize, extent: Extent, bound: Mixed) {
        let (known, sum) = (Bounds::at(ir, place), bounds::sum(ir, bound));
        let lanes = bounds::lane_count(extent);
        if bound != vector::WHOLE && !known.at_most(&lanes, &sum) {
            let (least, most) =
                (known.lower(&sum).unwrap_or(i64::MIN), known.upper(&sum).unwrap_or(i64::MAX));
            self.limits.push(Limit { dim, bound, least, most });
        }
    }
}

impl Splitter<'_> {
    /// Converts the ops that make a mask from bounds.
    pub(super) fn masks(&mut self, b: &mut Builder, op: Op) -> Converted {
        if !b.is::<vector::CreateMask>(op) && !b.is::<vector::ConstantMask>(op) {
            return Ok(None);
        }
        let mask = b.result(op);
        let (gate, layout) = (self.gate(b, Some(mask)), self.layout(b.ty(mask), &[]));
        let mut parts = vec![];
        for piece in layout.pieces() {
            let guard = self.guard(b, &gate, &layout, &piece)?;
            parts.push(guard.value(b, layout.piece_type(&piece, Type::I1)));
        }
        Ok(Some(vec![layout.assemble(parts)]))
    }

    pub(super) fn gate(&self, ir: &Ir, mask: Option<Value>) -> Gate {
        let (mut gate, mut pending) = (Gate::default(), Vec::from_iter(mask));
        let mut conjunctions = 0..4;
        while let Some(mask) = pending.pop() {
            let ty = ir.ty(mask);
            let and = ir.defining_op(mask).filter(|&op| *ir.def(op) == arith::ANDI);
            if let Some(bounds) = vector::mask_bounds(ir, mask) {
                let extents = vector::extents(ty);
                for (dim, bound) in bounds.into_iter().enumerate() {
                    gate.limit(
                        ir,
                        self.current,
                        dim,
                        extents.get(dim).copied().unwrap_or(Extent::UNIT),
                        bound,
                    );
                }
            } else if let Some(and) = and.filter(|_| conjunctions.next().is_some()) {
                pending.extend(ir.operands(and));
            } else {
                gate.masks.push(self.get(ir, mask).broadcast(&shape_of(ty)));
            }
        }
        gate
    }

    pub(super) fn guard(
        &mut self,
        b: &mut Builder,
        gate: &Gate,
        layout: &Layout,
        piece: &Piece,
    ) -> Result<Guard> {
        let ty = layout.piece_type(piece, Type::I1);
        let (mut conditions, mut masks) = (vec![], vec![]);
        let start = |limit: &Limit| piece.at.get(limit.dim).map_or(0, |&start| start as i64);
        if gate.limits.iter().any(|limit| limit.most <= start(limit)) {
            return Ok(Guard::Closed);
        }
        for limit in &gate.limits {
            let (start, across) = (start(limit), limit.dim == layout.dim && ty.is_vector());
            let end = start + if across { piece.length as i64 } else { 1 };
            if limit.least >= end && !(across && layout.scalable) {
                continue;
            }
            if across {
                // Subtracting from a very low bound would wrap around.
                let lowest = (start > 0 && limit.least < 0).then_some(AffineExpr::Const(0));
                let rests: Vec<_> = lowest.into_iter().chain([AffineExpr::Dim(0)]).collect();
                let bound = affine::max(b, &rests, &[limit.bound]);
                let rest = affine::sub(b, bound, start.into());
                masks.push(vector::create_mask(b, &[rest], ty));
            } else {
                conditions.push(arith::compare(b, start, CmpIPredicate::Slt, limit.bound));
            }
        }
        for mask in &gate.masks {
            let part = self.piece(b, mask, layout, piece, Type::I1)?;
            if ty.is_vector() { masks.push(part) } else { conditions.push(part) }
        }

        Ok(match (arith::all(b, conditions), arith::all(b, masks)) {
            (None, None) => Guard::Open,
            (Some(condition), None) => Guard::If(condition),
            (None, Some(mask)) => Guard::Lanes(mask),
            (Some(condition), Some(mask)) => {
                let off = Guard::Closed.value(b, ty);
                Guard::Lanes(arith::Select::build(b, condition, mask, off).result(b))
            }
        })
    }
}
