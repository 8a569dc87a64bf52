//! Whether different subscripts of one memref may name one element, as they do with a stride of 0
//! or with rows that overlap. Whatever tells elements apart by their subscripts must ask here.

use super::bounds;
use crate::dialects::{bufferization, memref, shaped};
use crate::ir::{DYNAMIC, Definition, Ir, Mixed, Type, Value};

/// On a `memref.distinct_objects`: within each of its memrefs, all elements are distinct too.
pub const DISTINCT_ELEMENTS: &str = "lanecraft.distinct_elements";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SelfOverlap {
    None,
    /// It depends on sizes or strides that are known only at run time.
    Testable,
    /// The type shows it, or has no strides.
    Possible,
}

impl SelfOverlap {
    /// Of a memref. A tensor has none.
    pub fn of(ir: &Ir, shaped: Value) -> Self {
        let own = Self::of_type(ir.ty(shaped));
        let mut views = std::iter::successors(Some(shaped), |&view| one_to_one_source(ir, view));
        let is_shown = |view| Self::of_type(ir.ty(view)) == Self::None || is_promised(ir, view);
        if own == Self::Testable && views.any(is_shown) { Self::None } else { own }
    }

    /// In the order of their strides, each dim must step over all that those before it reach.
    fn of_type(ty: Type) -> Self {
        if !ty.is_memref() || ty.is_ranked() && ty.layout().is_none() {
            return Self::None;
        }
        let Some(layout) = ty.strided() else {
            return if ty.is_ranked() { Self::Possible } else { Self::Testable };
        };
        let mut dims: Vec<(i64, i64)> =
            layout.strides.iter().copied().zip(ty.shape().iter().copied()).collect();
        dims.retain(|&(_, size)| size > 1 || size == DYNAMIC);
        dims.sort_unstable_by_key(|dim| dim.0.unsigned_abs());
        let (mut reach, mut is_open, mut verdict) = (0u64, false, Self::None);
        for (stride, size) in dims {
            if stride != DYNAMIC && stride.unsigned_abs() <= reach {
                return Self::Possible;
            }
            if stride == DYNAMIC || is_open {
                verdict = Self::Testable;
            }
            is_open |= size == DYNAMIC;
            let steps = size.max(2).unsigned_abs() - 1;
            reach = reach.saturating_add(stride.unsigned_abs().saturating_mul(steps));
        }
        verdict
    }
}

fn is_promised(ir: &Ir, view: Value) -> bool {
    ir.defining_op(view).is_some_and(|op| {
        ir.is::<bufferization::ToBuffer>(op)
            || ir.is::<memref::DistinctObjects>(op) && ir.attr(op, DISTINCT_ELEMENTS).is_some()
    })
}

/// The source of a view whose different subscripts are different subscripts of that source.
pub fn one_to_one_source(ir: &Ir, view: Value) -> Option<Value> {
    let Definition::Result(op, position) = ir.definition(view) else { return None };
    let is_nonzero = |&stride: &Mixed| match ir.constant_int(stride) {
        Some(known) => known != 0,
        None => bounds::at_most(ir, 1, stride),
    };
    let is_one_to_one = ir.is::<memref::DistinctObjects>(op)
        || ir.is::<memref::Cast>(op)
        || ir.is::<memref::AssumeAlignment>(op)
        || ir.is::<memref::MemorySpaceCast>(op)
        || ir.is::<memref::Transpose>(op)
        || ir.is::<memref::ExpandShape>(op)
        || ir.is::<memref::CollapseShape>(op)
        || ir.is::<memref::SubView>(op) && shaped::Slice::of(ir, op).strides.iter().all(is_nonzero);
    is_one_to_one.then(|| ir.operands(op)[position as usize])
}
