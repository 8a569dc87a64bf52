//! Vectorizes one op.

use super::Vectorizer;
use super::lanes::{Lanes, Scope, require_scalar};
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::scalar::Elementwise;
use crate::dialects::scf::Loop;
use crate::dialects::{arith, memref, shaped};
use crate::ir::{
    AffineExpr, Block, Builder, Ir, Mixed, Op, OpSpec, Traits, Types, ValueMap, Values,
};
use crate::transforms::loops::is_if;

impl Vectorizer {
    /// Vectorizes the ops of `block`, and gives the old values that it yields.
    pub(super) fn block(
        &mut self,
        b: &mut Builder,
        scope: &mut Scope,
        block: Block,
    ) -> Result<Values> {
        b.body_ops(block).into_iter().try_for_each(|op| self.op(b, scope, op))?;
        Ok(b.operands(b.terminator(block)).into())
    }

    pub(super) fn op(&mut self, b: &mut Builder, scope: &mut Scope, op: Op) -> Result<()> {
        let b = &mut Builder { location: b.location(op), point: b.point, ir: b.ir };
        let results = Values::from_slice(b.results(op));
        let new = match () {
            _ if let Some(level) = self.levels.iter().find(|level| op == level.target.into()) => {
                self.vector_loop(b, scope, &level.clone())?
            }
            _ if let Some(inner) = b.cast::<Loop>(op).filter(|inner| inner.is_sequential(b)) => {
                self.scalar_loop(b, scope, inner)?
            }
            _ if is_if(b, op) => return self.branches(b, scope, op),
            _ if b.is::<memref::Prefetch>(op) || b.is::<affine::Prefetch>(op) => return Ok(()),
            _ if let Some(copy) = self.copy_if_uniform(b, scope, op) => copy,
            _ if let Some(access) = b.cast::<ElementAccess>(op) => self.access(b, scope, access)?,
            _ if let Some(lanes) = self.index_arithmetic(b, scope, op) => {
                self.values.extend(results.into_iter().zip(lanes));
                return Ok(());
            }
            _ if b.has(op, Traits::ELEMENTWISE) => self.elementwise(b, scope, op)?,
            _ => {
                let types = b.types(b.operands(op)).into_iter().chain(b.types(&results));
                types.filter(|ty| ty.is_vector()).try_for_each(|ty| require_scalar(b, op, ty))?;
                return Err(b.error(op, format!("`{}` has no vector form", b.name(op))));
            }
        };
        b.forward(op, &[new]);
        Ok(())
    }

    /// Copies an op that gives every lane the same, and that may run for all of them at once.
    fn copy_if_uniform(&mut self, b: &mut Builder, scope: &Scope, op: Op) -> Option<Op> {
        let is_in_bounds = |access: ElementAccess| access.place(b).1.results().is_empty();
        let is_safe = match scope.is_conditional && !b.cast(op).is_some_and(is_in_bounds) {
            true => effects::is_speculatable(b, op) || b.is::<shaped::Dim>(op),
            false => effects::is_removable(b, op) && !effects::gives_new_buffer(b, op),
        };
        let operands =
            self.uniform(b.operands(op)).filter(|_| is_safe && b.regions(op).is_empty())?;
        let mut map = ValueMap::default();
        map.insert_all(b.operands(op), &operands);
        let copy = b.clone_op(op, &mut map);
        self.define(b, b.results(op), b.results(copy));
        Some(copy)
    }

    /// The results of an affine op on indices, or of `arith` ops that keep a stride.
    fn index_arithmetic(&self, b: &mut Builder, scope: &mut Scope, op: Op) -> Option<Vec<Lanes>> {
        let (applied, extremum) = match () {
            _ if let Some(apply) = b.cast::<affine::Apply>(op) => (apply.applied(b), None),
            _ if let Some(split) = b.cast::<affine::DelinearizeIndex>(op) => {
                (split.applied(b), None)
            }
            _ if let Some(join) = b.cast::<affine::LinearizeIndex>(op) => (join.applied(b), None),
            _ if let Some(min) = b.cast::<affine::Min>(op) => (min.applied(b), Some(&arith::MINSI)),
            _ if let Some(max) = b.cast::<affine::Max>(op) => (max.applied(b), Some(&arith::MAXSI)),
            _ => return Some(vec![self.strided(b, &as_affine(b, op)?.normalized(b))?]),
        };
        let results = self.indices(b, scope, &applied);
        let Some(def) = extremum else { return Some(results) };
        let vectors: Values = results.iter().map(|lanes| scope.vector(b, lanes)).collect();
        let extreme = vectors.into_iter().reduce(|left, right| b.value(def, &[left, right]))?;
        Some(vec![Lanes::Vector(extreme)])
    }

    fn elementwise(&mut self, b: &mut Builder, scope: &mut Scope, op: Op) -> Result<Op> {
        let old = Values::from_slice(b.operands(op));
        let mut operands = self.vectors(b, scope, op, &old)?;
        let divisor = Elementwise::operand_to_guard(b, op).map(|position| (position, 1));
        if let Some((position, bits)) = self.steps.get(&op).copied().or(divisor) {
            operands[position] = scope.or_when_off(b, operands[position], bits);
        }
        let results: Types =
            b.types(b.results(op)).into_iter().map(|ty| scope.type_of(ty)).collect();
        let new = b.op(OpSpec { operands, results, ..b.spec(op) });
        self.define(b, b.results(op), b.results(new));
        Ok(new)
    }
}

/// A sum, difference or product of indices as a map.
fn as_affine(ir: &Ir, op: Op) -> Option<AppliedMap> {
    let &[left, right] = ir.operands(op) else { return None };
    let (x, y) = (AffineExpr::Dim(0), AffineExpr::Dim(1));
    let expr = match ir.def(op) {
        _ if !ir.ty(left).is_index() => return None,
        def if *def == arith::ADDI => x + y,
        def if *def == arith::SUBI => x - y,
        def if *def == arith::MULI => x * y,
        _ => return None,
    };
    Some(AppliedMap::over(&[expr], &[left, right].map(Mixed::from)))
}
