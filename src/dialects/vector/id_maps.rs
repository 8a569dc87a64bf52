//! The share of a vector that belongs to one id. These two ops are extensions to MLIR 22.
//!
//! A dim whose sizes differ between the two types is distributed and has one id. Id `i` owns the
//! lanes from `i * s` to `i * s + s - 1`, where `s` is the smaller size.

use smallvec::SmallVec;

use super::elements::type_of_dest;
use super::extent::{extents, same_element};
use super::reshape::fold_rearranged;
use super::slices::fold_full_insert;
use crate::ir::{Folded, Ir, Op, Type, Verdict, is, op, require};

op! {
    /// The block of `vector` that `ids` own.
    ExtractMap "vector.extract_map" {
        operands { vector: One(is::VECTOR), ids: Many(is::INDEX) }
        results { result: One(is::VECTOR) }
        traits: PURE,
        format: "$vector `[` $ids `]` attr-dict `:` type($vector) `to` type($result)",
        verify: |ir, op| {
            let op = ExtractMap(op);
            verify_share(ir.ty(op.result(ir)), ir.ty(op.vector(ir)), op.ids(ir).len())
        },
        fold: fold_extract,
    }

    /// `dest`, with the block that `ids` own replaced by `vector`.
    InsertMap "vector.insert_map" {
        operands { vector: One(is::VECTOR), dest: One(is::VECTOR), ids: Many(is::INDEX) }
        inferred { result: One(is::VECTOR) }
        traits: PURE,
        format: "$vector `,` $dest `[` $ids `]` attr-dict `:` type($vector) `into` type($dest)",
        infer: type_of_dest,
        verify: |ir, op| {
            let op = InsertMap(op);
            verify_share(ir.ty(op.vector(ir)), ir.ty(op.dest(ir)), op.ids(ir).len())
        },
        fold: fold_full_insert,
    }
}

/// The dims that have an id, in the order of the ids.
pub fn distributed_dims(part: Type, whole: Type) -> SmallVec<[usize; 4]> {
    (0..whole.rank()).filter(|&dim| part.shape()[dim] != whole.shape()[dim]).collect()
}

fn verify_share(part: Type, whole: Type, ids: usize) -> Verdict {
    same_element(part, whole)?;
    require!(part.rank() == whole.rank(), "needs {part} and {whole} to have the same rank");
    let divides = (extents(part).into_iter().zip(extents(whole)))
        .all(|(small, large)| small.scalable == large.scalable && large.size % small.size == 0);
    require!(divides, "needs each size of {part} to divide that of {whole}");
    let distributed = distributed_dims(part, whole).len();
    require!(ids == distributed, "needs one id for each of {distributed} split dims, not {ids}");
    Ok(())
}

fn fold_extract(ir: &Ir, op: Op) -> Option<Folded> {
    let extract = ExtractMap(op);
    let inserted = ir.defined_by::<InsertMap>(extract.vector(ir)).filter(|insert| {
        insert.ids(ir) == extract.ids(ir) && ir.ty(insert.vector(ir)) == ir.ty(extract.result(ir))
    });
    inserted.map(|insert| Folded::Value(insert.vector(ir))).or_else(|| fold_rearranged(ir, op))
}
