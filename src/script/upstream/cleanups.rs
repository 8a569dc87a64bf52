//! What the sets of `transform.apply_patterns` and the passes of `apply_registered_pass` come to.

use self::Set::{Canonicalize, Later, Lowering, Partly, Patterns, ToStack, Verb};
use super::plan::{Kind, Plan, Term, list};
use super::step::Step;
use super::{affine, boundaries, lookup};
use crate::diagnostic::Result;
use crate::dialects::transform::{Contraction, Reduction};
use crate::ir::Attr;

#[derive(Clone, Copy)]
pub enum Set {
    /// It is a part of `canonicalize`.
    Canonicalize,
    /// One of the sets of the verb `apply_patterns`.
    Patterns(&'static str),
    /// The same, where the rest is left to code generation: that on the ops whose names begin so.
    Partly(&'static str, &'static [&'static str]),
    /// The same, but all is left to code generation if the plan defers lowering.
    Lowering(&'static str, &'static [&'static str]),
    Verb(&'static str),
    ToStack,
    /// It only lowers ops whose names begin so toward LLVM, which code generation does.
    Later(&'static [&'static str]),
}

pub const TO_LOOPS: &str = "convert-linalg-to-loops";

const VECTORS: Set = Later(&["vector."]);
const MEMREFS: Set = Later(&["memref."]);
const ANYTHING: Set = Later(&[""]);

pub static SETS: &[(&str, Set)] = &[
    ("canonicalization", Canonicalize),
    ("linalg.tiling_canonicalization", Canonicalize),
    ("scf.for_loop_canonicalization", Canonicalize),
    ("memref.resolve_ranked_shaped_type_result_dims", Canonicalize),
    ("tensor.merge_consecutive_insert_extract_slice", Patterns("tensor.merge_slices")),
    ("tensor.fold_tensor_subset_ops", Patterns("tensor.fold_subsets")),
    ("linalg.erase_unnecessary_inputs", Patterns("linalg.erase_unnecessary_inputs")),
    ("linalg.fold_unit_extent_dims_via_slices", Patterns("linalg.fold_unit_extent_dims")),
    ("linalg.fold_unit_extent_dims_via_reshapes", Patterns("linalg.fold_unit_extent_dims")),
    ("linalg.fold_pack_unpack_into_empty", Patterns("linalg.fold_pack_unpack_into_empty")),
    ("linalg.decompose_pad", Patterns("linalg.decompose_pad")),
    ("tensor.fold_tensor_empty", Patterns("tensor.fold_tensor_empty")),
    ("tensor.decompose_concat", Patterns("tensor.decompose_concat")),
    ("tensor.rewrite_as_constant", Patterns("tensor.rewrite_as_constant")),
    ("tensor.fold_tensor_subset_ops_into_vector_transfers", Patterns("vector.fold_slices")),
    ("memref.fold_memref_alias_ops", Patterns("memref.fold_views")),
    ("linalg.decompose_pack_unpack", Verb("decompose")),
    ("vector.lower_masked_transfers", Verb("lower_mask")),
    ("linalg.pad_vectorization", Patterns("linalg.pad_vectorization")),
    ("linalg.fold_add_into_dest", Patterns("linalg.fold_add_into_dest")),
    (
        "tensor.bubble_up_extract_slice",
        Partly("tensor.bubble_up_extract_slice", &["tensor.extract_slice"]),
    ),
    ("tensor.fold_into_pack_and_unpack", Patterns("tensor.fold_into_pack_and_unpack")),
    ("tensor.drop_redundant_insert_slice_rank_expansion", Patterns("tensor.drop_rank_expansions")),
    ("tensor.reassociative_reshape_folding", Patterns("tensor.fold_unit_reshapes")),
    ("memref.alloc_to_alloca", ToStack),
    ("memref.expand_ops", Lowering("memref.expand_ops", &[])),
    (
        "memref.expand_strided_metadata",
        Lowering("memref.expand_strided_metadata", &["memref.extract_"]),
    ),
    ("memref.extract_address_computations", Lowering("memref.extract_address_computations", &[])),
    ("vector.cast_away_vector_leading_one_dim", Lowering("vector.drop_leading_unit_dims", &[])),
    (
        "vector.drop_inner_most_unit_dims_from_xfer_ops",
        Lowering("vector.drop_inner_transfer_unit_dims", &[]),
    ),
    ("vector.drop_unit_dims_with_shape_cast", Lowering("vector.drop_unit_dims", &["scf.for"])),
    ("vector.elementwise_to_vector", Lowering("vector.elementwise_to_vector", &[])),
    ("vector.fold_arith_extension", Lowering("vector.fold_arith_extension", &[])),
    ("vector.interleave_to_shuffle", Lowering("vector.interleave_to_shuffle", &[])),
    ("vector.lower_bitcast", Lowering("vector.lower_bitcast", &[])),
    ("vector.lower_broadcast", Lowering("vector.lower_broadcast", &[])),
    ("vector.lower_contraction", Lowering("vector.contract_to_dots", &["vector.contract"])),
    ("vector.lower_create_mask", Lowering("vector.lower_masks", &["vector.constant_mask"])),
    ("vector.lower_gather", Lowering("vector.lower_gather", &[])),
    ("vector.lower_interleave", Patterns("vector.lower_interleave")),
    ("vector.lower_masks", Lowering("vector.lower_masks", &["vector.constant_mask"])),
    (
        "vector.lower_multi_reduction",
        Lowering("vector.reduce_lanewise", &["vector.multi_reduction"]),
    ),
    ("vector.lower_outerproduct", Lowering("vector.lower_outerproduct", &[])),
    ("vector.lower_scan", Lowering("vector.lower_scan", &[])),
    ("vector.lower_shape_cast", Lowering("vector.lower_shape_cast", &[])),
    ("vector.lower_transfer", Lowering("vector.lower_transfer", &[])),
    ("vector.lower_transpose", Patterns("vector.lower_transpose")),
    ("vector.materialize_masks", Lowering("vector.materialize_masks", &[])),
    ("vector.rank_reducing_subview_patterns", Lowering("vector.drop_transfer_unit_dims", &[])),
    ("vector.reduction_to_contract", Lowering("vector.reduction_to_contract", &[])),
    (
        "vector.rewrite_narrow_types",
        Later(&[
            "vector.bitcast",
            "vector.transpose",
            "arith.ext",
            "arith.trunci",
            "arith.sitofp",
            "arith.uitofp",
        ]),
    ),
    ("vector.sink_mem_ops", Lowering("vector.sink_mem_ops", &[])),
    ("vector.sink_ops", Lowering("vector.sink_ops", &[])),
    ("vector.split_transfer_full_partial", Patterns("vector.split_transfer_full_partial")),
    ("vector.transfer_permutation_patterns", Lowering("vector.transfer_permutation_patterns", &[])),
    ("vector.transfer_to_scf", Lowering("vector.transfer_to_rows", &[])),
    ("vector.unroll_from_elements", Lowering("vector.unroll_from_elements", &[])),
    ("vector.unroll_to_elements", Lowering("vector.unroll_to_elements", &[])),
];

static PASSES: &[(&str, Set)] = &[
    ("canonicalize", Canonicalize),
    ("resolve-shaped-type-result-dims", Canonicalize),
    ("resolve-ranked-shaped-type-result-dims", Canonicalize),
    ("cse", Verb("cse")),
    ("inline", Verb("inline")),
    ("affine-loop-fusion", Verb("fuse_nests")),
    ("affine-scalrep", Verb("scalar_replace")),
    ("affine-loop-invariant-code-motion", Verb("hoist")),
    ("loop-invariant-code-motion", Verb("hoist")),
    ("loop-invariant-subset-hoisting", Verb("hoist")),
    ("linalg-fuse-elementwise-ops", Verb("fuse_elementwise")),
    ("lower-vector-mask", Verb("lower_mask")),
    ("one-shot-bufferize", Verb("bufferize")),
    ("linalg-fold-unit-extent-dims", Patterns("linalg.fold_unit_extent_dims")),
    ("fold-memref-alias-ops", Patterns("memref.fold_views")),
    ("buffer-deallocation-pipeline", MEMREFS),
    ("buffer-hoisting", MEMREFS),
    ("buffer-loop-hoisting", MEMREFS),
    ("expand-strided-metadata", MEMREFS),
    ("memref-expand", MEMREFS),
    ("promote-buffers-to-stack", MEMREFS),
    ("convert-vector-to-scf", VECTORS),
    ("lower-vector-multi-reduction", VECTORS),
    ("arith-expand", ANYTHING),
    ("convert-math-to-libm", ANYTHING),
    ("convert-scf-to-cf", ANYTHING),
    ("eliminate-empty-tensors", ANYTHING),
    ("llvm-request-c-wrappers", ANYTHING),
    ("lower-affine", ANYTHING),
    ("reconcile-unrealized-casts", ANYTHING),
    ("test-math-polynomial-approximation", ANYTHING),
];

/// The passes that try one verb on each op of a kind.
static SWEEPS: &[(&str, (&Kind, &str))] = &[
    (TO_LOOPS, (&Kind::Structured, "to_loops")),
    ("convert-linalg-to-affine-loops", (&Kind::Structured, "to_loops")),
    ("linalg-generalize-named-ops", (&Kind::Structured, "generalize")),
    ("linalg-specialize-generic-ops", (&Kind::Named("linalg.generic"), "to_named")),
    ("empty-tensor-to-alloc-tensor", (&Kind::Named("tensor.empty"), "pin_empty")),
    ("scf-for-loop-peeling", (&Kind::Named("scf.for"), "peel")),
    ("scf-forall-to-for", (&Kind::Named("scf.forall"), "to_sequential")),
    ("scf-forall-to-parallel", (&Kind::Named("scf.forall"), "to_parallel")),
    ("affine-super-vectorize", (&Kind::InnermostLoop, "super_vectorize")),
];

/// Plans `sets`, each with its name. Canonicalization comes last, to tidy up after the others.
fn apply(plan: &mut Plan, sets: &[(&str, Set)]) {
    let mut patterns = vec![];
    for &(name, set) in sets {
        let set = match set {
            Lowering(..) if plan.defers_lowering => VECTORS,
            Lowering(own, []) => Patterns(own),
            Lowering(own, ops) => Partly(own, ops),
            _ => set,
        };
        match set {
            Verb(verb) => drop(plan.call(verb, [])),
            Patterns(own) | Partly(own, _) if !patterns.contains(&own) => patterns.push(own),
            _ => {}
        }
        if let Later(ops) | Partly(_, ops) = set {
            plan.defer(name, ops);
        }
    }
    if !patterns.is_empty() {
        plan.call("apply_patterns", [list(patterns)]);
    }
    if sets.iter().any(|set| matches!(set.1, Canonicalize)) {
        plan.call("canonicalize", []);
    }
}

pub fn patterns(plan: &mut Plan) -> Result<Vec<Term>> {
    let (step, mut sets) = (plan.step, vec![]);
    for set in step.bodies().flat_map(|body| step.steps_in(body)) {
        let name = set.name().strip_prefix("apply_patterns.").unwrap_or_default();
        let meaning = match lookup(SETS, name).ok_or_else(|| set.unsupported())? {
            Patterns("tensor.fold_tensor_empty") if set.flag("fold_single_use_only") => {
                Patterns("tensor.fold_single_use_empty")
            }
            Lowering("vector.contract_to_dots", ops)
                if set
                    .read::<Contraction>("lowering_strategy")
                    .is_some_and(|it| it != Contraction::Dot) =>
            {
                Lowering("vector.contract_to_outerproducts", ops)
            }
            Lowering("vector.reduce_lanewise", ops)
                if set.read::<Reduction>("lowering_strategy")
                    == Some(Reduction::InnerReduction) =>
            {
                Lowering("vector.reduce_by_rows", ops)
            }
            Lowering("vector.lower_transfer", ops)
                if set.integer("max_transfer_rank").is_none_or(|rank| rank <= 1) =>
            {
                Lowering("vector.lower_row_transfer", ops)
            }
            Lowering("vector.transfer_to_rows", _)
                if set.integer("max_transfer_rank").is_some_and(|rank| rank > 1) =>
            {
                Later(&["vector.transfer_"])
            }
            ToStack => {
                let allocations = plan.target().find(Kind::Named("memref.alloc"));
                plan.call_on(allocations, "to_stack", set.integer("size_limit").map(Into::into));
                plan.where_possible();
                ToStack
            }
            meaning => meaning,
        };
        sets.push((name, meaning));
    }
    apply(plan, &sets);
    if sets.is_empty() {
        plan.call("apply_patterns", [Term::List(vec![])]);
    }
    if step.flag("apply_cse") {
        plan.call("cse", []);
    }
    Ok(vec![])
}

pub fn pass(plan: &mut Plan) -> Result<Vec<Term>> {
    let name = plan.step.text("pass_name").unwrap_or_default();
    boundaries::require_usual_interface(plan.step)?;
    if name == "one-shot-bufferize" {
        return boundaries::bufferize(plan);
    } else if let Some(set) = lookup(PASSES, name).or(only_lowers(plan.step).then_some(ANYTHING)) {
        apply(plan, &[(name, set)]);
    } else if let Some((kind, verb)) = lookup(SWEEPS, name) {
        let sizes = matches!(kind, Kind::InnermostLoop).then(|| vector_size(plan)).transpose()?;
        let keeps_order = sizes.is_some() && !boundaries::is_on(plan.step, "vectorize_reductions");
        let kind = if keeps_order { Kind::InnermostFreeLoop } else { kind.clone() };
        plan.call_on(plan.target().find(kind), verb, sizes);
        plan.where_possible();
    } else if let Some(pass) = lookup(affine::PASSES, name) {
        pass(plan)?;
    } else {
        let known = PASSES.iter().map(|row| row.0).chain(SWEEPS.iter().map(|row| row.0));
        let known = known.chain(affine::PASSES.iter().map(|row| row.0));
        return Err(plan
            .step
            .error(format!("does not support the pass `{name}`"))
            .suggest(name, known));
    }
    Ok(vec![plan.target()])
}

/// Whether a pass is a conversion to LLVM, or makes loops on the way to one. Such a schedule counts
/// on LLVM to vectorize those loops, and here lowering does that, from the structured ops.
pub fn only_lowers(step: Step) -> bool {
    let name = |op| Step { op, ..step }.text("pass_name").unwrap_or_default();
    let converts = |op| name(op).ends_with("-to-llvm");
    let mut later = std::iter::successors(Some(step.op), |&op| step.ir.next(op));
    converts(step.op) || name(step.op) == TO_LOOPS && later.any(converts)
}

fn vector_size(plan: &Plan) -> Result<Term> {
    let size = match plan.step.attr("options") {
        Some(Attr::Dictionary(options)) => options.get("virtual-vector-size"),
        _ => None,
    };
    let lanes = size.and_then(|size| size.as_int().or_else(|| size.as_str()?.parse().ok()));
    Ok(list([lanes.ok_or_else(|| plan.step.error("needs one number as `virtual-vector-size`"))?]))
}
