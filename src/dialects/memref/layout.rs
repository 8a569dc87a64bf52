//! The types of views: how offsets and strides follow from those of the source.

use std::ops::Range;

use crate::dialects::shaped::{
    Slice, collapsed_shape, compatible, compatible_shapes, product, sum, with_shape,
};
use crate::ir::{Constraint, DYNAMIC, Mixed, Shape, Strided, Type, TypeKind};

pub(super) const STRIDED: Constraint =
    Constraint::new("a ranked memref with strides", |ty| ty.strided().is_some());

/// A memref with the element and memory space of `like`.
pub fn with_layout(like: Type, shape: &[i64], layout: Strided) -> Type {
    let (element, space) = (like.element(), like.space().cloned());
    Type::new(TypeKind::MemRef { shape: shape.into(), element, layout: Some(layout.into()), space })
}

/// `ty` with more or fewer of its sizes known, and the same layout.
pub fn with_sizes(ty: Type, shape: &[i64]) -> Type {
    let (element, layout, space) = (ty.element(), ty.layout().cloned(), ty.space().cloned());
    Type::new(TypeKind::MemRef { shape: shape.into(), element, layout, space })
}

/// Whether `ty` has no layout, or strides that MLIR takes for the identity map.
pub(super) fn has_identity_layout(ty: Type) -> bool {
    let is_trivial = |layout: Strided| layout.offset == 0 && matches!(layout.strides[..], [] | [1]);
    ty.layout().is_none() || ty.strided().is_some_and(is_trivial)
}

/// The layout of `ty`, all unknown if it has no strides.
fn strides_of(ty: Type) -> Strided {
    ty.strided().unwrap_or_else(|| Strided {
        offset: DYNAMIC,
        strides: Shape::from_elem(DYNAMIC, ty.rank()),
    })
}

/// The type of the dims `kept` of a slice of `source`.
pub fn subview_type(source: Type, slice: &Slice, kept: &[usize]) -> Type {
    let layout = strides_of(source);
    let scaled = |list: &[Mixed], dim: usize| {
        product(list[dim].as_static().unwrap_or(DYNAMIC), layout.strides[dim])
    };
    let offset = (0..source.rank()).map(|dim| scaled(&slice.offsets, dim)).fold(layout.offset, sum);
    let strides = kept.iter().map(|&dim| scaled(&slice.strides, dim)).collect();
    let sizes = slice.shape();
    with_layout(
        source,
        &kept.iter().map(|&dim| sizes[dim]).collect::<Shape>(),
        Strided { offset, strides },
    )
}

/// The type whose dim `i` is dim `order[i]` of `source`.
pub fn transposed_type(source: Type, order: &[usize]) -> Type {
    let Strided { offset, strides } = strides_of(source);
    let permuted = |list: &[i64]| order.iter().map(|&dim| list[dim]).collect::<Shape>();
    with_layout(source, &permuted(source.shape()), Strided { offset, strides: permuted(&strides) })
}

pub fn expanded_type(source: Type, groups: &[Range<usize>], shape: &[i64]) -> Type {
    if has_identity_layout(source) {
        return with_shape(source, shape);
    }
    let layout = strides_of(source);
    let mut strides = Shape::from_elem(1, shape.len());
    for (group, mut stride) in groups.iter().zip(layout.strides) {
        for dim in group.clone().rev() {
            strides[dim] = stride;
            stride = product(stride, shape[dim]);
        }
    }
    with_layout(source, shape, Strided { offset: layout.offset, strides })
}

/// The stride of the dim that `group` merges into: that of its last dim of more than one element.
fn merged_stride(shape: &[i64], strides: &[i64], group: &Range<usize>) -> i64 {
    let last = group.clone().rfind(|&dim| shape[dim] != 1).unwrap_or(group.start);
    if shape[last] == DYNAMIC && last != group.start { DYNAMIC } else { strides[last] }
}

pub fn collapsed_type(source: Type, groups: &[Range<usize>]) -> Type {
    let shape = collapsed_shape(source.shape(), groups);
    if has_identity_layout(source) {
        return with_shape(source, &shape);
    }
    let layout = strides_of(source);
    let strides = groups.iter().map(|group| merged_stride(source.shape(), &layout.strides, group));
    with_layout(source, &shape, Strided { offset: layout.offset, strides: strides.collect() })
}

/// Whether each group of dims is contiguous; `None` if only the sizes at run time can tell.
pub fn is_collapsible(source: Type, groups: &[Range<usize>]) -> Option<bool> {
    let (shape, strides, mut sure) = (source.shape(), strides_of(source).strides, true);
    for group in groups.iter().filter(|_| !has_identity_layout(source)) {
        let large: Vec<usize> = group.clone().filter(|&dim| shape[dim] != 1).collect();
        for pair in large.windows(2) {
            let (found, needed) = (strides[pair[0]], product(strides[pair[1]], shape[pair[1]]));
            if !compatible(found, needed) {
                return Some(false);
            }
            sure &= found != DYNAMIC && needed != DYNAMIC;
        }
    }
    sure.then_some(true)
}

/// Whether `memref.cast` accepts these types.
pub fn can_cast(from: Type, to: Type) -> bool {
    let layouts_agree = || match (from.strided(), to.strided()) {
        _ if from.layout() == to.layout() => true,
        (Some(a), Some(b)) => {
            compatible(a.offset, b.offset)
                && (0..from.rank()).all(|dim| compatible(a.strides[dim], b.strides[dim]))
        }
        _ => false,
    };
    from.element() == to.element()
        && from.space() == to.space()
        && compatible_shapes(from, to)
        && if from.is_ranked() && to.is_ranked() {
            layouts_agree()
        } else {
            from.is_ranked() || to.is_ranked()
        }
}

/// Whether `to` says no more than `from` does, so that a cast to it cannot fail.
pub fn is_widening(from: Type, to: Type) -> bool {
    let follows = |known: &[i64], claimed: &[i64]| {
        known.iter().zip(claimed).all(|(known, claim)| *claim == DYNAMIC || claim == known)
    };
    let layout_follows = || {
        let (known, claimed) = (strides_of(from), strides_of(to));
        from.layout() == to.layout()
            || to.layout().is_some()
                && follows(&[known.offset], &[claimed.offset])
                && follows(&known.strides, &claimed.strides)
    };
    from == to
        || can_cast(from, to)
            && (!to.is_ranked()
                || from.is_ranked() && follows(from.shape(), to.shape()) && layout_follows())
}
