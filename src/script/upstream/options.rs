//! The options of steps that lanecraft does not follow, and why.

use self::Effect::{Seen, Unseen};
use super::step::Step;

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// The user or a later step could tell, so a step that has the option prints a note.
    Seen,
    Unseen,
}

pub struct Ignored {
    pub steps: &'static [&'static str],
    pub options: &'static [&'static str],
    pub effect: Effect,
    pub reason: &'static str,
}

const fn row(
    steps: &'static [&'static str],
    options: &'static [&'static str],
    effect: Effect,
    reason: &'static str,
) -> Ignored {
    Ignored { steps, options, effect, reason }
}

const PADS: &[&str] = &["structured.pad", "structured.pad_tiling_interface"];
const VECTORIZERS: &[&str] =
    &["structured.vectorize", "structured.vectorize_children_and_apply_patterns"];

#[rustfmt::skip]
pub static IGNORED: &[Ignored] = &[
    row(PADS, &["padding_values"], Unseen, "lanecraft finds values that change no result"),
    row(&["structured.pad"], &["transpose_paddings"], Unseen, "MLIR does not use it either"),
    row(&["structured.pad"], &["use_prescribed_tensor_shapes"], Seen, "sizes come from the multiples and from bounds"),
    row(&["structured.pad_tiling_interface"], &["pad_to_multiple_of"], Unseen, "a size that holds the loop is its own next multiple"),
    row(&["structured.hoist_pad", "structured.hoist_pad.build_packing_loop_nest"], &["transpose"], Seen, "panels keep the order of their dims; `promote` takes an `order`"),
    row(&["structured.promote"], &["use_full_tile_buffers", "use_full_tiles_by_default", "use_original_subview_size"], Seen, "the copy has the size of the operand"),
    row(&["structured.promote"], &["use_alloca", "memory_space", "mapping", "alignment"], Seen, "the copy is an aligned buffer, which code generation places"),
    row(&["structured.tile_using_forall", "structured.tile_reduction_using_forall"], &["mapping"], Seen, "the loop runs on the CPU's threads"),
    row(&["structured.tile_reduction_using_for", "structured.tile_reduction_using_forall"], &["reduction_dims"], Unseen, "the sizes say which loops are split"),
    row(&["structured.split_reduction"], &["insert_split_dimension", "use_scaling_algorithm", "use_alloc"], Seen, "partial results lie in a `tensor.empty`, with the split dim first or, for `inner_parallel`, last"),
    row(&["structured.fuse"], &["apply_cleanup"], Unseen, "fusion always looks through slices and reshapes"),
    row(&["structured.lower_pack", "structured.lower_unpack"], &["lowerPadLikeWithInsertSlice", "lowerUnpadLikeWithExtractSlice"], Unseen, "each result always names an op"),
    row(&["structured.bufferize_to_allocation"], &["memcpy_op", "bufferize_destination_only"], Seen, "only the destination becomes a buffer, which `materialize_in_destination` fills"),
    row(&["structured.bufferize_to_allocation"], &["emit_dealloc"], Unseen, "a buffer is always freed, unless it outlives its block"),
    row(VECTORIZERS, &["vectorize_nd_extract", "assume_dynamic_dims_match_vec_sizes"], Unseen, "all extracts are vectorized, and masks go where bounds show them needless"),
    row(VECTORIZERS, &["create_named_contraction", "fold_type_extensions_into_contract", "flatten_1d_depthwise_conv", "disable_multi_reduction_to_contract_patterns", "disable_transfer_permutation_map_lowering_patterns"], Unseen, "the vectorizer has one form for each op, and code generation lays out the lanes"),
    row(&["structured.hoist_redundant_vector_transfers"], &["verify_non_zero_trip"], Unseen, "that is always proved or tested"),
    row(&["loop.peel"], &["fail_if_already_divisible"], Seen, "the second result is then empty"),
    row(&["func.replace_func_signature"], &["adjust_func_calls"], Unseen, "calls are always adjusted, as they must be"),
    row(&["bufferization.one_shot_bufferize"], &["allow_return_allocs_from_loops", "check_parallel_regions", "memcpy_op"], Unseen, "bufferization handles all such loops, and copies with `memref.copy`"),
    row(&["bufferization.one_shot_bufferize"], &["allow_unknown_ops", "dump_alias_sets", "print_conflicts"], Seen, "all tensors become buffers, and `--explain` says where one is copied"),
    row(&["apply_patterns"], &["max_iterations", "max_num_rewrites"], Seen, "patterns run until nothing changes"),
    row(&["apply_patterns.linalg.fold_pack_unpack_into_empty"], &["fold_single_use_only"], Seen, "each such op is folded"),
    row(&["apply_patterns.tensor.rewrite_as_constant"], &["aggressive"], Unseen, "a constant of up to 2^20 elements is always made"),
    row(&["apply_patterns.vector.lower_transpose"], &["lowering_strategy", "avx2_lowering_strategy"], Seen, "a transpose becomes one shuffle, for which code generation picks the instructions"),
    row(&["apply_patterns.vector.split_transfer_full_partial"], &["split_transfer_strategy"], Seen, "the partial case is a transfer that checks its bounds"),
    row(&["apply_patterns.vector.transfer_to_scf"], &["full_unroll"], Unseen, "rows are always unrolled, as they are in registers"),
    row(&["apply_conversion_patterns"], &["legal_ops", "illegal_ops", "legal_dialects", "illegal_dialects", "partial_conversion", "preserve_handles"], Unseen, "code generation converts all ops"),
    row(&["foreach_match"], &["flatten_results"], Unseen, "results are always flattened"),
    row(&["include"], &["arg_attrs", "res_attrs"], Unseen, "they mean nothing to a run"),
    row(&["print"], &["assume_verified"], Unseen, "the IR is valid after each step"),
    row(&["print"], &["use_local_scope", "skip_regions"], Seen, "each op is printed whole"),
];

/// What to tell the user about the options of `step`, and of the sets that it lists.
pub fn notes(step: Step) -> Vec<String> {
    let mut notes = vec![];
    for step in step.ir.descendants(step.op).map(|op| Step { op, ..step }) {
        let rows =
            IGNORED.iter().filter(|row| row.effect == Seen && row.steps.contains(&step.name()));
        for row in rows {
            let given = row.options.iter().filter(|option| step.flag(option));
            notes.extend(given.map(|option| format!("`{option}` is not followed: {}", row.reason)));
        }
    }
    notes
}
