//! The ops that apply patterns, and those that name a set of patterns.

use super::*;

keyword_enum! { Contraction "transform.contraction" as 32 {
    Dot "dot" = 0, Intrinsic "llvmintr" = 1, Outer "outerproduct" = 2, Parallel "parallelarith" = 3,
} }

keyword_enum! { Reduction "transform.reduction" as 32 {
    InnerParallel "innerparallel" = 0, InnerReduction "innerreduction" = 1,
} }

keyword_enum! { Transpose "transform.transpose" as 32 {
    Elements "eltwise" = 0, Intrinsic "llvmintr" = 1, Flat "shuffle_1d" = 2, Tiles "shuffle_16x16" = 3,
} }

keyword_enum! { Split "transform.split" as 32 {
    Off "none" = 0, Transfer "vector-transfer" = 1, Copy "linalg-copy" = 2, Force "force-in-bounds" = 3,
} }

/// A set whose options are written `name = value`, in any order.
const fn set(name: &'static str, options: &'static [AttrSpec]) -> OpDef {
    row(name, &[], options, "@options attr-dict")
}

pub static ROWS: &[OpDef] = &[
    with_lists(
        row(
            "transform.apply_patterns",
            TARGET,
            &[],
            "`to` $target $patterns attr-dict `:` type($target)",
        ),
        &["patterns"],
    ),
    with_lists(
        row(
            "transform.apply_conversion_patterns",
            TARGET,
            &[],
            "`to` $target $patterns (`with type_converter` $converter^)? attr-dict `:` \
         type($target)",
        ),
        &["patterns", "converter"],
    ),
    row(
        "transform.apply_conversion_patterns.dialect_to_llvm",
        &[],
        &[required::<kind::Str>("dialect_name")],
        "$dialect_name attr-dict",
    ),
    set("transform.apply_conversion_patterns.func.func_to_llvm", &[]),
    set("transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter", &[]),
    set("transform.apply_conversion_patterns.scf.scf_to_control_flow", &[]),
    set("transform.apply_conversion_patterns.scf.structural_conversions", &[]),
    set("transform.apply_conversion_patterns.vector.vector_to_llvm", &[]),
    set("transform.apply_patterns.canonicalization", &[]),
    set("transform.apply_patterns.linalg.decompose_pack_unpack", &[]),
    set("transform.apply_patterns.linalg.decompose_pad", &[]),
    set("transform.apply_patterns.linalg.erase_unnecessary_inputs", &[]),
    set("transform.apply_patterns.linalg.fold_add_into_dest", &[]),
    set("transform.apply_patterns.linalg.fold_pack_unpack_into_empty", &[]),
    set("transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes", &[]),
    set("transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices", &[]),
    set("transform.apply_patterns.linalg.pad_vectorization", &[]),
    set("transform.apply_patterns.linalg.tiling_canonicalization", &[]),
    row(
        "transform.apply_patterns.memref.alloc_to_alloca",
        &[],
        &[optional::<kind::I64>("size_limit")],
        "(`size_limit(` $size_limit^ `)`)? attr-dict",
    ),
    set("transform.apply_patterns.memref.expand_ops", &[]),
    set("transform.apply_patterns.memref.expand_strided_metadata", &[]),
    set("transform.apply_patterns.memref.extract_address_computations", &[]),
    set("transform.apply_patterns.memref.fold_memref_alias_ops", &[]),
    set("transform.apply_patterns.memref.resolve_ranked_shaped_type_result_dims", &[]),
    set("transform.apply_patterns.scf.for_loop_canonicalization", &[]),
    set("transform.apply_patterns.tensor.bubble_up_extract_slice", &[]),
    set("transform.apply_patterns.tensor.decompose_concat", &[]),
    set("transform.apply_patterns.tensor.drop_redundant_insert_slice_rank_expansion", &[]),
    set("transform.apply_patterns.tensor.fold_into_pack_and_unpack", &[]),
    set("transform.apply_patterns.tensor.fold_tensor_empty", &[]),
    set("transform.apply_patterns.tensor.fold_tensor_subset_ops", &[]),
    set("transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers", &[]),
    set("transform.apply_patterns.tensor.merge_consecutive_insert_extract_slice", &[]),
    set("transform.apply_patterns.tensor.reassociative_reshape_folding", &[]),
    row(
        "transform.apply_patterns.tensor.rewrite_as_constant",
        &[],
        &[flag("aggressive")],
        "(`aggressive` $aggressive^)? attr-dict",
    ),
    set("transform.apply_patterns.vector.cast_away_vector_leading_one_dim", &[]),
    set("transform.apply_patterns.vector.drop_inner_most_unit_dims_from_xfer_ops", &[]),
    set("transform.apply_patterns.vector.drop_unit_dims_with_shape_cast", &[]),
    set("transform.apply_patterns.vector.elementwise_to_vector", &[]),
    set("transform.apply_patterns.vector.fold_arith_extension", &[]),
    set("transform.apply_patterns.vector.interleave_to_shuffle", &[]),
    set("transform.apply_patterns.vector.lower_bitcast", &[]),
    set("transform.apply_patterns.vector.lower_broadcast", &[]),
    set(
        "transform.apply_patterns.vector.lower_contraction",
        &[optional::<Contraction>("lowering_strategy")],
    ),
    set("transform.apply_patterns.vector.lower_create_mask", &[]),
    set("transform.apply_patterns.vector.lower_gather", &[]),
    set("transform.apply_patterns.vector.lower_interleave", &[]),
    set("transform.apply_patterns.vector.lower_masked_transfers", &[]),
    set("transform.apply_patterns.vector.lower_masks", &[]),
    set(
        "transform.apply_patterns.vector.lower_multi_reduction",
        &[optional::<Reduction>("lowering_strategy")],
    ),
    set("transform.apply_patterns.vector.lower_outerproduct", &[]),
    set("transform.apply_patterns.vector.lower_scan", &[]),
    set("transform.apply_patterns.vector.lower_shape_cast", &[]),
    set(
        "transform.apply_patterns.vector.lower_transfer",
        &[optional::<kind::I64>("max_transfer_rank")],
    ),
    set(
        "transform.apply_patterns.vector.lower_transpose",
        &[
            optional::<Transpose>("lowering_strategy"),
            optional::<kind::Bool>("avx2_lowering_strategy"),
        ],
    ),
    set("transform.apply_patterns.vector.materialize_masks", &[]),
    set("transform.apply_patterns.vector.rank_reducing_subview_patterns", &[]),
    set("transform.apply_patterns.vector.reduction_to_contract", &[]),
    set("transform.apply_patterns.vector.rewrite_narrow_types", &[]),
    set("transform.apply_patterns.vector.sink_mem_ops", &[]),
    set("transform.apply_patterns.vector.sink_ops", &[]),
    set(
        "transform.apply_patterns.vector.split_transfer_full_partial",
        &[optional::<Split>("split_transfer_strategy")],
    ),
    set("transform.apply_patterns.vector.transfer_permutation_patterns", &[]),
    set(
        "transform.apply_patterns.vector.transfer_to_scf",
        &[optional::<kind::I64>("max_transfer_rank"), optional::<kind::Bool>("full_unroll")],
    ),
    set("transform.apply_patterns.vector.unroll_from_elements", &[]),
    set("transform.apply_patterns.vector.unroll_to_elements", &[]),
    row(
        "transform.type_conversion.tensor.cast_shape_dynamic_dims",
        &[],
        &[flag("ignore_dynamic_info")],
        "(`ignore_dynamic_info` $ignore_dynamic_info^)? attr-dict",
    ),
];
