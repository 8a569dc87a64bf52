//! Vectorizes loads and stores: as transfers where the lanes are a block, else element by element.

use super::Vectorizer;
use super::lanes::{Lanes, Scope, require_scalar};
use crate::analysis::dependence::ElementAccess;
use crate::diagnostic::Result;
use crate::dialects::vector::{Gather, Scatter, Window};
use crate::dialects::{arith, shaped};
use crate::ir::{AffineExpr, AffineMap, Builder, Mixed, Op, Shape, Type, Value, Values};

impl Vectorizer {
    pub(super) fn access(
        &mut self,
        b: &mut Builder,
        scope: &mut Scope,
        access: ElementAccess,
    ) -> Result<Op> {
        let (op, (memref, subscripts)) = (access.0, access.place(b));
        let element = b.ty(memref).element();
        require_scalar(b, op, element)?;
        let base = self.uniform(&[memref]).expect("only scalars can differ between lanes")[0];
        let (subscripts, ty) = (self.indices(b, scope, &subscripts), scope.type_of(element));
        let stored = access.stored(b).map(|stored| scope.vector(b, &self.lanes(stored)));
        let new = match (block(b, scope, base, &subscripts, stored.is_some()), stored) {
            (Some(window), Some(stored)) => window.write(b, stored).0,
            (Some(window), None) => {
                let padding = arith::zero(b, element);
                window.read(b, padding).0
            }
            (None, _) if subscripts.is_empty() => {
                return Err(b.error(op, "cannot give the lanes their own accesses to a 0-D memref"));
            }
            (None, stored) => {
                let (start, offsets) = scattered(b, scope, base, &subscripts);
                let mask = scope.mask.unwrap_or_else(|| arith::int(b, 1, scope.type_of(Type::I1)));
                match stored {
                    Some(stored) => Scatter::build(b, base, &start, offsets, mask, stored, None).0,
                    None => {
                        let padding = arith::zero(b, ty);
                        Gather::build(b, base, &start, offsets, mask, padding).0
                    }
                }
            }
        };
        self.define(b, b.results(op), b.results(new));
        Ok(new)
    }
}

/// The window of an access in which each vector dim steps by 1 along a subscript of its own.
/// A load may also stay in place along some dims.
fn block(
    b: &mut Builder,
    scope: &Scope,
    base: Value,
    subscripts: &[Lanes],
    is_store: bool,
) -> Option<Window> {
    let rank = scope.shape.len();
    let (mut indices, mut moving) = (Values::new(), vec![]);
    let mut results = vec![AffineExpr::Const(0); rank];
    for (position, subscript) in subscripts.iter().enumerate() {
        match subscript {
            Lanes::Uniform(index) => indices.push(*index),
            Lanes::Strided { first, strides } => {
                let dim = strides.iter().position(|&stride| stride == 1)?;
                let is_only = strides.iter().filter(|&&stride| stride != 0).count() == 1;
                (is_only && !moving.contains(&dim)).then_some(())?;
                results[dim] = AffineExpr::Dim(position);
                indices.push(*first);
                moving.push(dim);
            }
            Lanes::Vector(_) => return None,
        }
    }
    let mask = match moving.len() == rank {
        true if moving.is_sorted() => scope.mask,
        false if is_store => return None,
        _ if scope.is_conditional => return None,
        _ => scope.tail_mask(b, &moving),
    };
    let (map, ty) =
        (AffineMap::new(subscripts.len(), 0, results), scope.type_of(b.ty(base).element()));
    Some(Window { base, indices, map, in_bounds: smallvec::smallvec![true; rank], mask, ty })
}

/// Base indices, and each lane's distance from them in the row-major order of `base`.
fn scattered(
    b: &mut Builder,
    scope: &mut Scope,
    base: Value,
    subscripts: &[Lanes],
) -> (Values, Value) {
    let (mut start, mut offsets) = (Values::new(), None);
    // What is known now stays apart, so that a strided access gets a constant.
    let mut known = Shape::from_elem(0, scope.shape.len());
    for (dim, subscript) in subscripts.iter().enumerate() {
        if offsets.is_some() || known.iter().any(|&stride| stride != 0) {
            let size = shaped::dim(b, base, dim);
            match size {
                Mixed::Static(size) => {
                    known.iter_mut().for_each(|stride| *stride = stride.wrapping_mul(size))
                }
                Mixed::Dynamic(_) => offsets = Some(flush(b, scope, offsets, &mut known)),
            }
            if let Some(outer) = offsets {
                let size = Lanes::Uniform(arith::value_of(b, size));
                let size = scope.vector(b, &size);
                offsets = Some(b.value(&arith::MULI, &[outer, size]));
            }
        }
        match subscript {
            Lanes::Uniform(index) if !scope.is_conditional => start.push(*index),
            Lanes::Strided { first, strides } if !scope.is_conditional => {
                start.push(*first);
                known
                    .iter_mut()
                    .zip(strides)
                    .for_each(|(sum, stride)| *sum = sum.wrapping_add(*stride));
            }
            // Under a condition lane 0 may be out of bounds, so it cannot be the base.
            _ => {
                start.push(arith::index(b, 0));
                let index = scope.vector(b, subscript);
                offsets =
                    Some(offsets.map_or(index, |outer| b.value(&arith::ADDI, &[outer, index])));
            }
        }
    }
    (start, flush(b, scope, offsets, &mut known))
}

/// `offsets` plus those that `strides` give, which are then cleared.
fn flush(b: &mut Builder, scope: &Scope, offsets: Option<Value>, strides: &mut Shape) -> Value {
    let total = match offsets {
        Some(offsets) if strides.iter().all(|&stride| stride == 0) => offsets,
        _ => {
            let even = scope.offsets(b, strides);
            offsets.map_or(even, |offsets| b.value(&arith::ADDI, &[offsets, even]))
        }
    };
    strides.fill(0);
    total
}
