//! Sets of rewrites under MLIR's names for them.

mod folds;
mod memref;
mod relayouts;
mod slices;
mod subsets;
mod vector;

pub use self::subsets::before_unit_reshape;
use crate::analysis::effects;
use crate::diagnostic::{Error, Result};
use crate::dialects::linalg::{Pack, Structure, Unpack};
use crate::dialects::tensor::{self, CollapseShape, Concat, Empty, ExpandShape, ExtractSlice};
use crate::dialects::{affine, arith, shaped};
use crate::ir::{AffineExpr, Attr, Builder, Dense, Ir, Mixeds, Op, OpDef, Value};
use crate::rewrite::{self, Pattern, PatternSet};
use crate::transforms::pad_and_concat::{concat_empty, concat_offsets, empty_of, from_concat};
use crate::transforms::{canonicalize, structured};

/// A constant with more elements than this is not made out of a smaller one.
const LARGEST_CONSTANT: i64 = 1 << 20;

/// Each set, with the names of its patterns: those below, or some of canonicalization's.
static SETS: &[(&str, &[&str])] = &[
    ("linalg.erase_unnecessary_inputs", &["linalg-redundant-input", "linalg-dead-result"]),
    ("linalg.fold_unit_extent_dims", &["drop-unit-dims"]),
    ("linalg.fold_pack_unpack_into_empty", &["relayout-of-empty"]),
    ("linalg.decompose_pad", &["decompose-pad"]),
    ("tensor.fold_tensor_empty", &["rearranged-empty"]),
    ("tensor.fold_single_use_empty", &["rearranged-single-use-empty"]),
    ("tensor.decompose_concat", &["decompose-concat"]),
    ("tensor.rewrite_as_constant", &["constant-generate", "constant-pad"]),
    ("vector.fold_slices", &["transfer-through-slice", "insert-of-write"]),
    ("memref.erase_dead_alloc_and_stores", &["forward-stored-vector", "unread-buffer"]),
    ("vector.split_transfer_full_partial", &["split-transfer"]),
    ("vector.lower_transpose", &["transpose-to-shuffle"]),
    ("vector.lower_interleave", &["interleave-by-rows"]),
    ("vector.interleave_to_shuffle", &["interleave-to-shuffle"]),
    ("vector.lower_bitcast", &["bitcast-by-rows"]),
    ("vector.lower_gather", &["gather-by-rows"]),
    ("vector.lower_broadcast", &["broadcast-by-rows"]),
    ("vector.lower_shape_cast", &["shape-cast-by-runs"]),
    ("vector.lower_masks", &["mask-by-rows", "mask-to-constant"]),
    ("vector.materialize_masks", &["mask-to-comparison", "bound-to-mask"]),
    ("vector.contract_to_outerproducts", &["contract-by-steps"]),
    ("vector.contract_to_dots", &["contract-to-dots"]),
    ("vector.lower_outerproduct", &["outerproduct-by-rows"]),
    ("vector.reduce_lanewise", &["reduce-lanewise", "unmask-multi-reduction"]),
    ("vector.reduce_by_rows", &["reduce-by-rows", "unmask-multi-reduction"]),
    (
        "vector.reduction_to_contract",
        &[
            "sum-of-products",
            "contract-of-transpose",
            "contract-of-broadcast",
            "sink-broadcasts",
            "sink-transposes",
        ],
    ),
    ("vector.fold_arith_extension", &["contract-of-extensions"]),
    ("vector.elementwise_to_vector", &["product-of-broadcasts"]),
    ("vector.sink_ops", &["sink-broadcasts", "sink-transposes", "extract-of-elementwise"]),
    ("vector.sink_mem_ops", &["extract-of-load", "store-of-broadcast"]),
    ("vector.lower_scan", &["scan-by-slices"]),
    ("vector.unroll_from_elements", &["from-elements-by-rows"]),
    ("vector.unroll_to_elements", &["to-elements-by-rows"]),
    ("vector.transfer_to_rows", &["transfer-by-rows"]),
    ("linalg.pad_vectorization", &["read-of-pad", "trimmed-write-to-pad", "insert-of-pad"]),
    ("tensor.fold_unit_reshapes", &["unit-reshape-of-slice", "insert-of-unit-reshape"]),
    ("tensor.drop_rank_expansions", &["rank-expansion-of-slice", "slice-of-rank-expansion"]),
    ("tensor.merge_slices", &["slice-of-slice", "insert-of-whole-insert"]),
    (
        "tensor.fold_subsets",
        &["transfer-through-slice", "insert-of-write", "insert-of-whole-insert"],
    ),
    ("memref.fold_views", &["transfer-through-slice", "access-through-view", "slice-of-slice"]),
    ("memref.expand_strided_metadata", &["view-from-metadata"]),
    ("memref.expand_ops", &["reshape-to-strides"]),
    (
        "vector.drop_leading_unit_dims",
        &["drop-leading-unit-lanes", "transfer-without-leading-unit-lanes"],
    ),
    ("vector.drop_unit_dims", &["drop-unit-lanes"]),
    ("vector.transfer_permutation_patterns", &["transfer-in-order"]),
    ("vector.lower_transfer", &["transfer-to-access", "read-without-broadcast"]),
    ("vector.lower_row_transfer", &["row-transfer-to-access", "read-without-broadcast"]),
    ("vector.drop_transfer_unit_dims", &["transfer-without-unit-dims"]),
    ("vector.drop_inner_transfer_unit_dims", &["transfer-without-inner-unit-dims"]),
    ("memref.extract_address_computations", &["access-at-origin"]),
    ("tensor.bubble_up_extract_slice", &["slice-before-reshape"]),
    (
        "tensor.fold_into_pack_and_unpack",
        &["pack-of-pad", "slice-of-unpack", "relayout-of-transpose", "transpose-of-relayout"],
    ),
    ("linalg.fold_add_into_dest", &["add-into-destination"]),
];

static PATTERNS: &[Pattern] = &[
    Pattern::on_any(
        |def| def.interface::<Structure>().is_some(),
        "drop-unit-dims",
        |b, op| (structured::drop_unit_dims(b, op).ok()? != op).then_some(()),
    ),
    Pattern::on(tensor::Pad::DEF, "decompose-pad", |b, op| {
        structured::into_destination_style(b, op).ok().map(drop)
    }),
    Pattern::on_any(
        |def| [Pack::DEF, Unpack::DEF].contains(&def),
        "relayout-of-empty",
        relayout_of_empty,
    ),
    Pattern::on_any(rearranges, "rearranged-empty", rearranged_empty),
    Pattern::on_any(rearranges, "rearranged-single-use-empty", |b, op| {
        b.single_user(*b.operands(op).first()?)?;
        rearranged_empty(b, op)
    }),
    Pattern::on(Concat::DEF, "decompose-concat", decompose_concat),
    Pattern::on(tensor::Generate::DEF, "constant-generate", constant_generate),
    Pattern::on(tensor::Pad::DEF, "constant-pad", constant_pad),
];

fn all_patterns() -> impl Iterator<Item = &'static Pattern> {
    let own = [
        PATTERNS,
        folds::PATTERNS,
        relayouts::PATTERNS,
        slices::PATTERNS,
        subsets::PATTERNS,
        memref::PATTERNS,
    ]
    .into_iter()
    .flatten();
    own.chain(vector::patterns()).chain(canonicalize::patterns())
}

pub fn all() -> impl Iterator<Item = &'static str> {
    SETS.iter().map(|set| set.0)
}

/// Applies the sets called `names` in `root`, with folding, until nothing changes.
pub fn apply_patterns(ir: &mut Ir, root: Op, names: &[&str]) -> Result<bool> {
    let mut wanted: Vec<&&str> = folds::NAMES.iter().collect();
    for name in names {
        let unknown = || Error::new(format!("there is no set `{name}`")).suggest(name, all());
        wanted.extend(SETS.iter().find(|set| set.0 == *name).ok_or_else(unknown)?.1);
    }
    let patterns = all_patterns().filter(|pattern| wanted.contains(&&pattern.name));
    rewrite::apply(ir, root, &PatternSet::new(patterns))
}

fn is_empty(ir: &Ir, value: Value) -> bool {
    ir.defined_by::<Empty>(value).is_some()
}

fn relayout_of_empty(b: &mut Builder, op: Op) -> Option<()> {
    let (source, dest) = match b.cast::<Pack>(op) {
        Some(pack) => pack.padding_value(b).is_none().then(|| (pack.source(b), pack.dest(b)))?,
        None => (Unpack(op).source(b), Unpack(op).dest(b)),
    };
    is_empty(b, source).then(|| b.replace(op, &[dest]))
}

fn rearranges(def: &OpDef) -> bool {
    [ExtractSlice::DEF, ExpandShape::DEF, CollapseShape::DEF, Concat::DEF].contains(&def)
}

fn rearranged_empty(b: &mut Builder, op: Op) -> Option<()> {
    b.operands(op).iter().all(|&it| !b.ty(it).is_tensor() || is_empty(b, it)).then_some(())?;
    let result = b.result(op);
    let empty = if let Some(concat) = b.cast(op) {
        let offsets = concat_offsets(b, concat);
        concat_empty(b, concat, &offsets)
    } else if let Some(collapse) = b.cast::<CollapseShape>(op) {
        let (parts, groups) = (shaped::dims(b, collapse.src(b)), collapse.reassociation(b));
        empty_of(b, b.ty(result), |b, dim| {
            let product = (0..groups[dim].len()).map(AffineExpr::Dim);
            let product = product.fold(AffineExpr::Const(1), |all, size| all * size);
            affine::apply(b, product, &parts[groups[dim].clone()])
        })
    } else {
        tensor::empty_like(b, result)
    };
    b.replace(op, &[empty]);
    Some(())
}

fn decompose_concat(b: &mut Builder, op: Op) -> Option<()> {
    let whole = from_concat(b, Concat(op));
    b.replace(op, &[whole]);
    Some(())
}

fn replace_by_constant(b: &mut Builder, op: Op, constant: Attr) -> Option<()> {
    let (constant, ty) = (arith::constant(b, constant), b.ty(b.result(op)));
    let constant = shaped::cast(b, constant, ty);
    b.replace(op, &[constant]);
    Some(())
}

fn constant_generate(b: &mut Builder, op: Op) -> Option<()> {
    let (ty, element) = (b.ty(b.result(op)), tensor::Yield(b.terminator(b.body(op))).value(b));
    (ty.has_static_shape() && b.ty(element).is_scalar() && effects::is_removable(b, op))
        .then_some(())?;
    replace_by_constant(b, op, Attr::splat(b.constant(element)?.splat_bits()?, ty))
}

fn constant_pad(b: &mut Builder, op: Op) -> Option<()> {
    let pad = Some(tensor::Pad(op)).filter(|pad| pad.nofold(b).is_none())?;
    let (source, border) =
        (b.constant(pad.source(b))?, b.constant(pad.padding_value(b)?)?.splat_bits()?);
    let source =
        source.as_dense().filter(|it| it.ty.element().bits().is_some_and(|bits| bits <= 128))?;
    let known = |amounts: Mixeds| -> Option<Vec<i64>> {
        amounts
            .iter()
            .map(|&it| b.constant_int(it).filter(|it| (0..LARGEST_CONSTANT).contains(it)))
            .collect()
    };
    let (low, high) = (known(pad.mixed_low(b))?, known(pad.mixed_high(b))?);
    let sizes = source
        .ty
        .shape()
        .iter()
        .enumerate()
        .map(|(dim, size)| size.checked_add(low[dim] + high[dim]));
    let ty = shaped::with_shape(b.ty(b.result(op)), &sizes.collect::<Option<Vec<_>>>()?);
    let count = ty.element_count().filter(|&count| count <= LARGEST_CONSTANT)?;
    shaped::compatible_shapes(ty, b.ty(b.result(op))).then_some(())?;
    let element = |mut rest: i64| {
        let (mut position, mut stride) = (0, 1);
        for dim in (0..ty.rank()).rev() {
            let (index, size) =
                ((rest % ty.shape()[dim]).checked_sub(low[dim])?, source.ty.shape()[dim]);
            position += stride * (0..size).contains(&index).then_some(index)?;
            (rest, stride) = (rest / ty.shape()[dim], stride * size);
        }
        Some(source.bits(position as usize))
    };
    let padded = Dense::from_bits(ty, (0..count).map(|at| element(at).unwrap_or(border)));
    replace_by_constant(b, op, padded.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_name_patterns_that_exist() {
        for name in SETS.iter().flat_map(|set| set.1).chain(folds::NAMES) {
            assert!(all_patterns().any(|it| it.name == *name), "{name}");
        }
    }
}
