//! The `transform.structured` ops.

use super::*;
use crate::ir::{Type, TypeKind, Types};

keyword_enum! { Side "transform.side" as 32 { Lhs "lhs" = 0, Rhs "rhs" = 1 } }

fn handle_types(names: &[&str]) -> Option<Types> {
    Some(names.iter().map(|&name| Type::new(TypeKind::Opaque(name.into()))).collect())
}

pub static ROWS: &[OpDef] = &[
    row(
        "transform.structured.match",
        TARGET,
        &[
            optional::<kind::Any>("ops"),
            optional::<Interface>("interface"),
            optional::<kind::Any>("op_attrs"),
            optional::<kind::TypeAttr>("filter_result_type"),
            optional::<kind::Any>("filter_operand_types"),
        ],
        "(`ops{` $ops^ `}`)? (`interface{` $interface^ `}`)? @matched_attributes \
         (`filter_result_type =` $filter_result_type^)? (`filter_operand_types =` \
         $filter_operand_types^)? `in` $target attr-dict `:` functional-type(operands, \
         results)",
    ),
    row(
        "transform.structured.tile_using_for",
        &[one("target"), many("dynamic_sizes")],
        &[list("static_sizes"), list("interchange"), optional::<kind::Any>("scalable_sizes")],
        "$target `tile_sizes` @scalable_sizes (`interchange =` $interchange^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.tile_using_forall",
        &[
            one("target"),
            many("num_threads"),
            many("tile_sizes"),
            maybe("packed_num_threads"),
            maybe("packed_tile_sizes"),
        ],
        &[list("static_num_threads"), list("static_tile_sizes"), optional::<kind::Any>("mapping")],
        "$target @forall_sizes (`(mapping =` $mapping^ `)`)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.tile_reduction_using_for",
        TARGET,
        &[optional::<kind::Any>("reduction_dims"), required::<kind::Any>("tile_sizes")],
        "$target (`reduction_dims =` $reduction_dims^)? `by tile_sizes =` $tile_sizes \
         attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.structured.tile_reduction_using_forall",
        TARGET,
        &[
            optional::<kind::Any>("reduction_dims"),
            list("num_threads"),
            list("tile_sizes"),
            optional::<kind::Any>("mapping"),
        ],
        "$target (`reduction_dims =` $reduction_dims^)? `by` (`num_threads =` $num_threads^)? \
         (`tile_sizes =` $tile_sizes^)? (`mapping =` $mapping^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.fuse",
        &[one("target"), many("tile_sizes"), many("tile_interchange")],
        &[list("static_tile_sizes"), list("static_tile_interchange")],
        "$target (`tile_sizes` mixed($tile_sizes, $static_tile_sizes)^)? (`interchange` \
         mixed($tile_interchange, $static_tile_interchange)^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.fuse_into_containing_op",
        &[one("target"), one("containing_op")],
        &[],
        "$target `into` $containing_op attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.structured.interchange",
        TARGET,
        &[list("iterator_interchange")],
        "$target (`iterator_interchange =` $iterator_interchange^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.vectorize",
        &[one("target"), many("vector_sizes")],
        &[list("static_vector_sizes"), optional::<kind::Any>("scalable_sizes")],
        "$target (`vector_sizes` @scalable_sizes^)? attr-dict `:` type($target) (`,` \
         type($vector_sizes)^)?",
    ),
    row(
        "transform.structured.masked_vectorize",
        &[one("target"), many("vector_sizes")],
        &[list("static_vector_sizes"), optional::<kind::Any>("scalable_sizes")],
        "$target (`vector_sizes` @scalable_sizes^)? attr-dict `:` type($target) (`,` \
         type($vector_sizes)^)?",
    ),
    OpDef {
        infer: Some(|ir, spec| Some(ir.types(spec.operands.get(..1)?))),
        ..row(
            "transform.structured.split",
            &[one("target"), maybe("dynamic_chunk_sizes")],
            &[required::<kind::I64>("static_chunk_sizes")],
            "$target `after` @split_point attr-dict `:` type($target) (`,` \
         type($dynamic_chunk_sizes)^)?",
        )
    },
    OpDef {
        results: &[one("low_size"), one("high_size"), one("split_point")],
        ..row(
            "transform.structured.multitile_sizes",
            TARGET,
            &[],
            "$target attr-dict `:` @sizes_type",
        )
    },
    OpDef {
        results: &[one("tile_sizes"), one("chunk_sizes")],
        ..row(
            "transform.structured.continuous_tile_sizes",
            TARGET,
            &[],
            "$target attr-dict `:` @sizes_type",
        )
    },
    row(
        "transform.structured.pack",
        &[one("target"), many("packed_sizes")],
        &[required::<kind::I64s>("static_packed_sizes")],
        "$target `packed_sizes =` mixed($packed_sizes, $static_packed_sizes) attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.pack_greedily",
        &[one("target"), many("matmul_packed_sizes")],
        &[
            required::<kind::I64s>("static_matmul_packed_sizes"),
            list("matmul_padded_sizes_next_multiple_of"),
            required::<kind::I64s>("matmul_inner_dims_order"),
        ],
        "$target `matmul_packed_sizes =` mixed($matmul_packed_sizes, \
         $static_matmul_packed_sizes) (`matmul_padded_sizes_next_multiple_of =` \
         $matmul_padded_sizes_next_multiple_of^)? `matmul_inner_dims_order =` \
         $matmul_inner_dims_order attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.structured.pack_transpose",
        &[one("target"), one("compute_op")],
        &[list("outer_perm"), list("inner_perm")],
        "$target `with_compute_op(` $compute_op `)` (`outer_perm =` $outer_perm^)? \
         (`inner_perm =` $inner_perm^)? attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.structured.pad",
        &[one("target"), many("pad_to_multiple_of")],
        &[list("static_pad_to_multiple_of"), flag("use_prescribed_tensor_shapes")],
        "$target (`pad_to_multiple_of` mixed($pad_to_multiple_of, \
         $static_pad_to_multiple_of)^)? (`use_prescribed_tensor_shapes` \
         $use_prescribed_tensor_shapes^)? attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.structured.pad_tiling_interface",
        &[one("target"), many("padding_sizes")],
        &[list("static_padding_sizes"), flag("pad_to_multiple_of")],
        "$target `to` (`padding_sizes` mixed($padding_sizes, $static_padding_sizes)^)? \
         (`pad_to_multiple_of` $pad_to_multiple_of^)? attr-dict `:` functional-type(operands, \
         results)",
    ),
    row(
        "transform.structured.hoist_pad",
        TARGET,
        &[required::<kind::I64>("num_loops"), list("transpose")],
        "$target `by` $num_loops `loops` (`, transpose by` $transpose^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.hoist_pad.build_packing_loop_nest",
        &[one("target"), one("loop")],
        &[list("transpose")],
        "$target `above` $loop (`, transpose by` $transpose^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.structured.promote_tensor",
        TARGET,
        &[optional::<kind::Any>("memory_space")],
        "(`to` $memory_space^)? $target attr-dict `:` type($target, $results)",
    ),
    row(
        "transform.structured.gpu.map_copy_to_threads",
        TARGET,
        &[
            required::<kind::I64>("total_num_threads"),
            required::<kind::I64>("desired_bit_alignment"),
        ],
        "$target `total_num_threads =` $total_num_threads `desired_bit_alignment =` \
         $desired_bit_alignment attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.structured.transpose_matmul",
        TARGET,
        &[optional::<Side>("inputToTranspose")],
        "$target (enum($inputToTranspose)^)? attr-dict `:` functional-type(operands, results)",
    ),
    OpDef {
        results: RESULTS,
        infer: Some(|_, _| handle_types(&["transform.any_value", "transform.any_op"])),
        ..in_place("transform.structured.bufferize_to_allocation")
    },
    in_place("transform.structured.eliminate_empty_tensors"),
    unary("transform.structured.convert_conv2d_to_img2col"),
    unary("transform.structured.convert_to_loops"),
    unary("transform.structured.decompose"),
    unary("transform.structured.decompose_interface"),
    unary("transform.structured.decompose_winograd_op"),
    unary("transform.structured.flatten_elementwise"),
    unary("transform.structured.generalize"),
    unary("transform.structured.hoist_redundant_vector_broadcasts"),
    unary("transform.structured.hoist_redundant_vector_transfers"),
    unary("transform.structured.insert_slice_to_copy"),
    unary("transform.structured.linalg_copy_to_memref"),
    unary("transform.structured.lower_pack"),
    unary("transform.structured.lower_unpack"),
    unary("transform.structured.promote"),
    unary("transform.structured.rewrite_in_destination_passing_style"),
    unary("transform.structured.scalarize"),
    unary("transform.structured.specialize"),
    unary("transform.structured.split_reduction"),
    unary("transform.structured.transpose_conv2d"),
    unary("transform.structured.vectorize_children_and_apply_patterns"),
    unary("transform.structured.winograd_conv2d"),
];
