//! Ops that ask about a tensor's shape, or read and write single elements.

use super::{FromElements, Splat};
use crate::dialects::interfaces::Destination;
use crate::dialects::shaped::{self, same_type, verify_access};
use crate::ir::{Constraint, Folded, Ir, Op, Shape, Type, Value, Verdict, is, kind, op, require};

const COORDINATES: Constraint =
    Constraint::new("a ranked tensor of signless integers or indices", |ty| {
        (is::TENSOR.accepts)(ty) && (is::SIGNLESS_OR_INDEX.accepts)(ty.element())
    });

op! {
    /// The size of one dim.
    Dim "tensor.dim" {
        operands { source: One(is::ANY_TENSOR), index: One(is::INDEX) }
        inferred { result: One(is::INDEX) }
        traits: KNOWN_EFFECTS,
        format: "attr-dict $source `,` $index `:` type($source)",
        infer: shaped::infer_index,
        verify: shaped::verify_dim,
        fold: shaped::fold_dim,
    }

    /// The number of dims.
    Rank "tensor.rank" {
        operands { tensor: One(is::ANY_TENSOR) }
        inferred { result: One(is::INDEX) }
        traits: PURE,
        format: "$tensor attr-dict `:` type($tensor)",
        infer: shaped::infer_index,
        fold: shaped::fold_rank,
    }

    /// Reads one element.
    Extract "tensor.extract" {
        operands { tensor: One(is::TENSOR.read()), indices: Many(is::INDEX) }
        inferred { result: One(is::ANY) }
        traits: KNOWN_EFFECTS,
        format: "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
        infer: shaped::infer_element_of_first,
        verify: |ir, op| {
            verify_access(ir, Extract(op).tensor(ir), &Extract(op).indices(ir), ir.result(op))
        },
        fold: fold_extract,
    }

    /// `dest` with one element replaced.
    Insert "tensor.insert" {
        operands {
            scalar: One(is::ANY),
            dest: One(is::TENSOR.read().written()),
            indices: Many(is::INDEX),
        }
        inferred { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "dest" }],
        format: "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
        infer: shaped::infer_like_dest,
        verify: |ir, op| {
            let insert = Insert(op);
            verify_access(ir, insert.dest(ir), &insert.indices(ir), insert.scalar(ir))?;
            same_type("its result", ir.ty(insert.dest(ir)), ir.ty(insert.result(ir)))
        },
    }

    /// For each row of `indices`, the slice of `source` at those coordinates in `gather_dims`.
    Gather "tensor.gather" {
        operands { source: One(is::TENSOR.read()), indices: One(COORDINATES.read()) }
        attributes { gather_dims: kind::I64s }
        optional { unique: kind::Unit }
        results { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        format: "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? \
                 attr-dict `:` functional-type(operands, results)",
        verify: |ir, op| {
            let gather = Gather(op);
            verify_picks(
                ir,
                gather.source(ir),
                gather.indices(ir),
                &gather.gather_dims(ir),
                gather.result(ir),
            )
        },
    }

    /// The inverse of `tensor.gather`: `dest` with the slices at `indices` replaced.
    Scatter "tensor.scatter" {
        operands {
            source: One(is::TENSOR.read()),
            dest: One(is::TENSOR.read().written()),
            indices: One(COORDINATES.read()),
        }
        attributes { scatter_dims: kind::I64s }
        optional { unique: kind::Unit }
        inferred { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "dest" }],
        format: "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` \
                 (`unique` $unique^)? attr-dict `:` functional-type(operands, results)",
        infer: shaped::infer_like_dest,
        verify: |ir, op| {
            let scatter = Scatter(op);
            require!(scatter.unique(ir).is_some(), "needs the `unique` keyword");
            same_type("its result", ir.ty(scatter.dest(ir)), ir.ty(scatter.result(ir)))?;
            verify_picks(
                ir,
                scatter.dest(ir),
                scatter.indices(ir),
                &scatter.scatter_dims(ir),
                scatter.source(ir),
            )
        },
    }
}

/// Checks that `picked` holds the slices of `whole` that `indices` names in `dims`.
fn verify_picks(ir: &Ir, whole: Value, indices: Value, dims: &[i64], picked: Value) -> Verdict {
    let (whole, indices, picked) = (ir.ty(whole), ir.ty(indices), ir.ty(picked));
    let in_rank = dims.iter().all(|dim| (0..whole.rank() as i64).contains(dim));
    require!(
        !dims.is_empty() && in_rank && dims.is_sorted_by(|a, b| a < b),
        "needs one or more dims of {whole}, in increasing order"
    );
    let rows = indices.shape().strip_suffix(&[dims.len() as i64]);
    let rows =
        rows.ok_or_else(|| format!("needs the last dim of {indices} to have size {}", dims.len()))?;
    let expected = |unit: Option<i64>| {
        let sizes = whole.shape().iter().zip(0..);
        let sizes =
            sizes.filter_map(|(&size, dim)| if dims.contains(&dim) { unit } else { Some(size) });
        Type::tensor(&rows.iter().copied().chain(sizes).collect::<Shape>(), whole.element())
    };
    let (full, reduced) = (expected(Some(1)), expected(None));
    let plain = Type::tensor(picked.shape(), picked.element());
    require!(
        plain == full || plain == reduced,
        "needs the slices to have type {full} or {reduced}, not {picked}"
    );
    Ok(())
}

fn fold_extract(ir: &Ir, op: Op) -> Option<Folded> {
    let (tensor, indices) = (Extract(op).tensor(ir), Extract(op).indices(ir));
    let ty = ir.ty(tensor);
    if let Some(splat) = ir.defined_by::<Splat>(tensor) {
        return Some(Folded::Value(splat.input(ir)));
    }
    if let Some(insert) = ir.defined_by::<Insert>(tensor) {
        let same =
            insert.indices(ir).iter().zip(&indices).all(|(&a, &b)| ir.mixed(a) == ir.mixed(b));
        return same.then(|| Folded::Value(insert.scalar(ir)));
    }
    let position = || {
        indices.iter().zip(ty.shape()).try_fold(0usize, |position, (&index, &size)| {
            let index = ir.constant_int(index).filter(|index| (0..size).contains(index))?;
            position.checked_mul(size as usize)?.checked_add(index as usize)
        })
    };
    if let Some(listed) = ir.defined_by::<FromElements>(tensor) {
        return Some(Folded::Value(ir.operands(listed)[position()?]));
    }
    let constant = ir.constant(tensor).filter(|_| ty.element().is_scalar())?;
    let dense = constant.as_dense()?;
    Some(Folded::Constant(dense.element(if dense.is_splat() { 0 } else { position()? })))
}
