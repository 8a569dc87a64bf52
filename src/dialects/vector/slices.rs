//! Sub-vectors at static offsets.

use super::elements::type_of_dest;
use super::extent::{VECTOR_WITH_DIMS, extents, same_element, type_of};
use super::reshape::fold_rearranged;
use crate::ir::{
    AttrKind, Constraint, Folded, Ir, Op, OpSpec, Type, Types, Verdict, kind, op, require,
};

type Integers = kind::ArrayOf<kind::I64>;

const ROW: Constraint = Constraint::new("a 1-D vector", |ty| ty.is_vector() && ty.rank() == 1);
const SCALABLE_ROW: Constraint =
    Constraint::new("a scalable 1-D vector", |ty| ty.is_scalable() && ty.rank() == 1);

op! {
    /// A block of the leading dims; the other dims are taken whole.
    ExtractStridedSlice "vector.extract_strided_slice" {
        operands { source: One(VECTOR_WITH_DIMS) }
        attributes { offsets: Integers, sizes: Integers, strides: Integers }
        inferred { result: One(VECTOR_WITH_DIMS) }
        traits: PURE,
        format: "$source attr-dict `:` type($source) `to` type($result)",
        infer: infer_extract,
        verify: verify_extract,
        fold: fold_rearranged,
    }

    /// `dest`, with a block of its trailing dims replaced.
    InsertStridedSlice "vector.insert_strided_slice" {
        operands { value_to_store: One(VECTOR_WITH_DIMS), dest: One(VECTOR_WITH_DIMS) }
        attributes { offsets: Integers, strides: Integers }
        inferred { result: One(VECTOR_WITH_DIMS) }
        traits: PURE,
        format: "$value_to_store `,` $dest attr-dict `:` type($value_to_store) `into` type($dest)",
        infer: type_of_dest,
        verify: verify_insert,
        fold: fold_full_insert,
    }

    /// The lanes from `pos` on; `pos` is scaled by `vscale` if the result is scalable.
    ScalableExtract "vector.scalable.extract" {
        operands { source: One(SCALABLE_ROW) }
        attributes { pos: kind::I64 }
        results { result: One(ROW) }
        traits: PURE,
        format: "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
        verify: |ir, op| {
            let op = ScalableExtract(op);
            verify_scalable(ir.ty(op.result(ir)), ir.ty(op.source(ir)), op.pos(ir))
        },
    }

    /// The inverse of [`ScalableExtract`].
    ScalableInsert "vector.scalable.insert" {
        operands { value_to_store: One(ROW), dest: One(SCALABLE_ROW) }
        attributes { pos: kind::I64 }
        inferred { result: One(SCALABLE_ROW) }
        traits: PURE,
        format: "$value_to_store `,` $dest `[` $pos `]` attr-dict `:` \
                 type($value_to_store) `into` type($dest)",
        infer: type_of_dest,
        verify: |ir, op| {
            let op = ScalableInsert(op);
            verify_scalable(ir.ty(op.value_to_store(ir)), ir.ty(op.dest(ir)), op.pos(ir))
        },
    }
}

fn infer_extract(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    let source = ir.ty(*spec.operands.first()?);
    let mut dims = extents(source);
    for (dim, size) in dims.iter_mut().zip(Integers::read(spec.attrs.get("sizes")?)?) {
        dim.size = (size > 0).then_some(size)?;
    }
    source.is_vector().then(|| Types::from_elem(type_of(&dims, source.element()), 1))
}

/// Checks the block of `sizes` lanes at `offsets`, in the leading dims of `whole`.
fn verify_block(whole: Type, offsets: &[i64], sizes: &[i64], strides: &[i64]) -> Verdict {
    require!(strides.iter().all(|&stride| stride == 1), "supports only strides of 1");
    for (dim, ((&offset, &size), extent)) in
        offsets.iter().zip(sizes).zip(extents(whole)).enumerate()
    {
        require!(
            offset >= 0 && size > 0 && size <= extent.size - offset,
            "has {size} lanes at offset {offset}, which do not fit dim {dim} of {whole}"
        );
    }
    Ok(())
}

fn verify_extract(ir: &Ir, op: Op) -> Verdict {
    let slice = ExtractStridedSlice(op);
    let source = ir.ty(slice.source(ir));
    let (offsets, sizes, strides) = (slice.offsets(ir), slice.sizes(ir), slice.strides(ir));
    require!(
        offsets.len() == sizes.len() && offsets.len() == strides.len(),
        "needs as many offsets as sizes and strides"
    );
    require!(offsets.len() <= source.rank(), "has more offsets than {source} has dims");
    let cuts_scalable =
        extents(source).iter().zip(&sizes).any(|(dim, &size)| dim.scalable && dim.size != size);
    require!(!cuts_scalable, "must take the scalable dims of {source} whole");
    verify_block(source, &offsets, &sizes, &strides)
}

fn verify_insert(ir: &Ir, op: Op) -> Verdict {
    let slice = InsertStridedSlice(op);
    let (part, dest) = (ir.ty(slice.value_to_store(ir)), ir.ty(slice.dest(ir)));
    let (offsets, strides) = (slice.offsets(ir), slice.strides(ir));
    same_element(part, dest)?;
    require!(part.rank() <= dest.rank(), "cannot put {part} into {dest}, which has fewer dims");
    require!(offsets.len() == dest.rank(), "needs one offset for each dim of {dest}");
    require!(strides.len() == part.rank(), "needs one stride for each dim of {part}");
    let (inner, outer) = (extents(part), extents(dest));
    let mut trailing = inner.iter().rev().zip(outer.iter().rev());
    require!(
        trailing.all(|(inner, outer)| inner == outer || !(inner.scalable || outer.scalable)),
        "needs {part} and {dest} to agree in their scalable dims"
    );
    let sizes = [&vec![1; dest.rank() - part.rank()], part.shape()].concat();
    verify_block(dest, &offsets, &sizes, &strides)
}

fn verify_scalable(part: Type, whole: Type, position: i64) -> Verdict {
    same_element(part, whole)?;
    let length = part.shape()[0];
    require!(position % length == 0, "needs a position that is a multiple of {length}");
    Ok(())
}

/// For an op that puts its first operand into its second: nothing of the second is left.
pub(super) fn fold_full_insert(ir: &Ir, op: Op) -> Option<Folded> {
    let part = ir.operands(op)[0];
    (ir.ty(part) == ir.ty(ir.result(op))).then_some(Folded::Value(part))
}
