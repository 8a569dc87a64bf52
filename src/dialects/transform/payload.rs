//! The ops that change loops, buffers and functions.

use super::*;

keyword_enum! { Layouts "transform.layouts" as 32 {
    Infer "InferLayoutMap" = 0, Identity "IdentityLayoutMap" = 1, Dynamic "FullyDynamicLayoutMap" = 2,
} }

pub static ROWS: &[OpDef] = &[
    row("transform.apply_cse", TARGET, &[], "`to` $target attr-dict `:` type($target)"),
    row("transform.apply_dce", TARGET, &[], "`to` $target attr-dict `:` type($target)"),
    row("transform.apply_licm", TARGET, &[], "`to` $target attr-dict `:` type($target)"),
    row(
        "transform.apply_registered_pass",
        &[one("target"), many("dynamic_options")],
        &[required::<kind::Str>("pass_name"), optional::<kind::Any>("options")],
        "$pass_name @pass_options `to` $target attr-dict `:` functional-type(operands, results)",
    ),
    unary("transform.loop.coalesce"),
    unary("transform.loop.forall_to_for"),
    unary("transform.loop.forall_to_parallel"),
    unary("transform.loop.outline"),
    unary("transform.loop.parallel_for_to_nested_fors"),
    unary("transform.loop.peel"),
    unary("transform.loop.pipeline"),
    in_place("transform.loop.hoist_loop_invariant_subsets"),
    in_place("transform.loop.promote_if_one_iteration"),
    in_place("transform.loop.unroll"),
    in_place("transform.loop.unroll_and_jam"),
    row(
        "transform.loop.fuse_sibling",
        &[one("target"), one("source")],
        &[],
        "$target `into` $source attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.scf.take_assumed_branch",
        TARGET,
        &[flag("take_else_branch")],
        "$target (`take_else_branch` $take_else_branch^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.bufferization.one_shot_bufferize",
        TARGET,
        &[optional::<Layouts>("function_boundary_type_conversion")],
        "(`layout{` $function_boundary_type_conversion^ `}`)? $target attr-dict `:` \
         functional-type(operands, results)",
    ),
    in_place("transform.bufferization.buffer_loop_hoisting"),
    in_place("transform.bufferization.eliminate_empty_tensors"),
    in_place("transform.affine.simplify_min_max_affine_ops"),
    unary("transform.bufferization.empty_tensor_to_alloc_tensor"),
    unary("transform.memref.alloca_to_global"),
    unary("transform.memref.erase_dead_alloc_and_stores"),
    unary("transform.memref.make_loop_independent"),
    unary("transform.memref.multibuffer"),
    unary("transform.tensor.make_loop_independent"),
    row(
        "transform.func.deduplicate_func_args",
        TARGET,
        &[required::<kind::Any>("function_name")],
        "$function_name `at` $target attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.func.replace_func_signature",
        TARGET,
        &[
            required::<kind::Any>("function_name"),
            required::<kind::I32s>("args_interchange"),
            required::<kind::I32s>("results_interchange"),
        ],
        "$function_name `args_interchange =` $args_interchange `results_interchange =` \
         $results_interchange `at` $target attr-dict `:` functional-type(operands, results)",
    ),
    with_lists(
        row(
            "transform.func.cast_and_call",
            &[one("target"), maybe("inputs"), maybe("outputs"), maybe("function")],
            &[flag("insert_after"), optional::<kind::Any>("function_name")],
            "$function_name $function (`(` $inputs^ `)`)? (`->` $outputs^)? (`after` \
         $insert_after^):(`before`)? $target ($conversions^)? attr-dict `:` \
         functional-type(operands, results)",
        ),
        &["conversions"],
    ),
];
