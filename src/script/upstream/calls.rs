//! Which verbs each step that changes the payload calls, and what its results are.

use super::plan::{Kind, Plan, Term, list};
use super::step::symbol;
use super::{boundaries, cleanups};
use crate::diagnostic::Result;
use crate::dialects::transform::Side;
use crate::ir::{Attr, Mixed};

/// Adds the step's calls to the plan, and gives its results.
pub type Planner = fn(&mut Plan) -> Result<Vec<Term>>;

/// The steps after which their target handle may not be used.
pub static CONSUMING: &[(&str, Planner)] = &[
    ("structured.tile_using_for", tile),
    ("structured.tile_using_forall", tile_forall),
    ("structured.tile_reduction_using_for", tile_reduction),
    ("structured.tile_reduction_using_forall", tile_reduction_forall),
    ("structured.split_reduction", split_reduction),
    ("structured.fuse", fuse),
    ("structured.fuse_into_containing_op", |p| {
        let container = Term::Handle(p.step.group("containing_op")[0]);
        // A producer can be fused only once its consumers have been.
        let producers = Term::LastFirst(p.target().into());
        Ok(vec![p.call_on(producers, "fuse_into", [container.clone()]), container])
    }),
    ("structured.split", split),
    ("structured.interchange", |p| {
        Ok(vec![p.call("interchange", [p.integers("iterator_interchange")])])
    }),
    ("structured.generalize", |p| one(p, "generalize")),
    ("structured.specialize", |p| one(p, "to_named")),
    ("structured.decompose", |p| {
        Ok(vec![p.call("drop_unit_dims", [Term::named([("windows", Some(true.into()))])])])
    }),
    ("structured.scalarize", |p| one(p, "scalarize")),
    ("structured.flatten_elementwise", |p| one(p, "flatten")),
    ("structured.convert_to_loops", |p| one(p, "to_loops")),
    ("structured.decompose_interface", |p| one(p, "decompose")),
    ("structured.decompose_winograd_op", |p| one(p, "decompose")),
    ("structured.rewrite_in_destination_passing_style", |p| one(p, "into_destination_style")),
    ("structured.linalg_copy_to_memref", |p| one(p, "to_memref_copy")),
    ("structured.convert_conv2d_to_img2col", |p| fields(p.call("img2col", []), &["columns", "op"])),
    ("structured.lower_pack", |p| {
        fields(p.call("lower_pack", []), &["pad", "expand_shape", "transpose"])
    }),
    ("structured.lower_unpack", |p| {
        fields(
            p.call("lower_unpack", []),
            &["empty", "transpose", "collapse_shape", "extract_slice"],
        )
    }),
    ("structured.pack", |p| {
        fields(p.call("pack", [list(p.step.mixed("packed_sizes", "static_packed_sizes"))]), &["op"])
    }),
    ("structured.pack_greedily", pack_greedily),
    ("structured.pack_transpose", |p| {
        let orders =
            Term::named([("outer", p.given("outer_perm")), ("inner", p.given("inner_perm"))]);
        fields(p.call("transpose_pack", [orders]), &["op", "packs", "unpacks"])
    }),
    ("structured.pad", pad),
    ("structured.pad_tiling_interface", |p| {
        fields(
            p.call("pad", [list(p.step.mixed("padding_sizes", "static_padding_sizes"))]),
            &["op", "pads"],
        )
    }),
    ("structured.hoist_pad", |p| {
        let loops = Term::named([("loops", p.step.integer("num_loops").map(Into::into))]);
        fields(p.call("precompute", [loops]), &["op"])
    }),
    ("structured.gpu.map_copy_to_threads", |p| {
        let wishes = [
            p.step.needed_integer("total_num_threads")?,
            p.step.needed_integer("desired_bit_alignment")?,
        ];
        let counts = p.call("tile_counts", wishes.map(Into::into));
        let tiled = p.call("tile_parallel", [counts, Term::named([("counts", Some(true.into()))])]);
        Ok(vec![tiled.field("loops").item(0), tiled.field("op")])
    }),
    ("structured.insert_slice_to_copy", |p| one(p, "expose_copy")),
    ("structured.transpose_matmul", transpose_matmul),
    ("tensor.make_loop_independent", make_loop_independent),
    ("memref.make_loop_independent", make_loop_independent),
    ("structured.promote", |p| fields(p.call("promote", p.given("operands_to_promote")), &["op"])),
    ("structured.transpose_conv2d", |p| {
        let filter_last = Term::named([("order", Some(list([1, 2, 3, 0])))]);
        let promoted = p.call("promote", [1.into(), filter_last]);
        Ok(vec![p.call_on(promoted.field("op"), "to_named", [])])
    }),
    ("structured.vectorize", vectorize),
    ("structured.masked_vectorize", vectorize),
    ("structured.vectorize_children_and_apply_patterns", |p| {
        p.call_on(p.target().find(Kind::Static), "masked_vectorize", []);
        p.where_possible();
        p.call_on(p.target().find(Kind::Named("memref.copy")), "masked_vectorize", []);
        p.where_possible();
        if p.step.flag("vectorize_padding") {
            p.call_on(p.target().find(Kind::Named("tensor.pad")), "masked_vectorize", []);
            p.where_possible();
        }
        p.call("apply_patterns", [Term::List(vec![])]);
        Ok(vec![p.target()])
    }),
    ("structured.hoist_redundant_vector_transfers", hoist),
    ("structured.hoist_redundant_vector_broadcasts", hoist),
    ("loop.peel", peel),
    ("loop.unroll", |p| Ok(vec![p.call("unroll", [p.step.needed_integer("factor")?.into()])])),
    ("loop.unroll_and_jam", |p| {
        Ok(vec![p.call("unroll_and_jam", [p.step.needed_integer("factor")?.into()])])
    }),
    ("loop.coalesce", |p| one(p, "coalesce")),
    ("loop.fuse_sibling", |p| {
        Ok(vec![p.call("fuse_sibling", [Term::Handle(p.step.group("source")[0])])])
    }),
    ("loop.forall_to_parallel", |p| one(p, "to_parallel")),
    ("loop.forall_to_for", to_sequential),
    ("loop.parallel_for_to_nested_fors", to_sequential),
    ("loop.outline", |p| {
        let name = p.step.text("func_name").ok_or_else(|| p.step.error("needs a `func_name`"))?;
        fields(p.call("outline", [name.into()]), &["function", "caller"])
    }),
    ("bufferization.one_shot_bufferize", boundaries::bufferize),
    ("bufferization.empty_tensor_to_alloc_tensor", |p| one(p, "pin_empty")),
    ("apply_registered_pass", cleanups::pass),
];

/// The steps whose target handle stays usable.
pub static IN_PLACE: &[(&str, Planner)] = &[
    ("apply_patterns", cleanups::patterns),
    ("apply_conversion_patterns", |p| {
        boundaries::require_usual_interface(p.step)?;
        later(p, &[""])
    }),
    ("apply_cse", |p| same(p, "cse")),
    ("apply_dce", |p| same(p, "erase_dead")),
    ("apply_licm", |p| same(p, "hoist_invariants")),
    ("loop.hoist_loop_invariant_subsets", |p| {
        hoist(p)?;
        same(p, "hoist_slices")
    }),
    ("loop.promote_if_one_iteration", |p| same(p, "dissolve")),
    ("structured.hoist_pad.build_packing_loop_nest", |p| {
        let staged = p.call("precompute", [Term::Handle(p.step.group("loop")[0])]);
        Ok(vec![staged.field("loops").item(0)])
    }),
    ("structured.promote_tensor", |p| {
        let (values, space) = (p.step.target(), Term::named([("space", memory_space(p)?)]));
        Ok(vec![Term::Results(
            p.call_on(Term::Owners(values), "pin", [Term::Size(values), space]).into(),
        )])
    }),
    ("affine.simplify_min_max_affine_ops", |p| same(p, "canonicalize")),
    ("structured.multitile_sizes", |p| sizes(p, "multitile_sizes", &["low", "high", "split"])),
    ("structured.continuous_tile_sizes", |p| {
        sizes(p, "continuous_tile_sizes", &["sizes", "chunks"])
    }),
    ("structured.bufferize_to_allocation", allocate),
    ("structured.eliminate_empty_tensors", |p| same(p, "reuse_outputs")),
    ("bufferization.eliminate_empty_tensors", |p| later(p, &["tensor.empty"])),
    ("bufferization.buffer_loop_hoisting", |p| later(p, &["memref.alloc"])),
    ("memref.erase_dead_alloc_and_stores", |p| {
        Ok(vec![p.call("apply_patterns", [list([p.step.name()])])])
    }),
    ("func.replace_func_signature", |p| {
        let orders = [p.integers("args_interchange"), p.integers("results_interchange")];
        on_function(p, "reorder_signature", &orders)
    }),
    ("func.deduplicate_func_args", |p| on_function(p, "merge_arguments", &[])),
];

/// The result is what the verb returns.
fn one(plan: &mut Plan, verb: &'static str) -> Result<Vec<Term>> {
    Ok(vec![plan.call(verb, [])])
}

/// The result is the target again.
fn same(plan: &mut Plan, verb: &'static str) -> Result<Vec<Term>> {
    plan.call(verb, []);
    Ok(vec![plan.target()])
}

fn hoist(plan: &mut Plan) -> Result<Vec<Term>> {
    plan.call("hoist", [Term::named([("tidy", Some(false.into()))])]);
    Ok(vec![plan.target()])
}

fn fields(made: Term, names: &[&'static str]) -> Result<Vec<Term>> {
    Ok(names.iter().map(|name| made.field(name)).collect())
}

fn later(plan: &mut Plan, ops: &'static [&'static str]) -> Result<Vec<Term>> {
    plan.defer(plan.step.name(), ops);
    Ok(vec![])
}

/// A list of sizes in which the scalable ones are lists themselves.
fn scalable_sizes(plan: &Plan, group: &str, statics: &str) -> Vec<Term> {
    let flags = plan.step.integers("scalable_sizes").into_iter().chain(std::iter::repeat(0));
    let size =
        |(size, scalable): (Mixed, i64)| if scalable == 0 { size.into() } else { list([size]) };
    plan.step.mixed(group, statics).into_iter().zip(flags).map(size).collect()
}

/// The tiled op, and then as many loops as the step has further results.
fn op_and_loops(plan: &Plan, tiled: &Term) -> Result<Vec<Term>> {
    let count = plan.step.results().len().saturating_sub(1);
    Ok(std::iter::once(tiled.field("op")).chain(tiled.field("loops").items(count)).collect())
}

fn tile(plan: &mut Plan) -> Result<Vec<Term>> {
    let sizes = list(scalable_sizes(plan, "dynamic_sizes", "static_sizes"));
    let tiled = plan.call("tile", [sizes, Term::named([("order", plan.given("interchange"))])]);
    op_and_loops(plan, &tiled)
}

fn tile_forall(plan: &mut Plan) -> Result<Vec<Term>> {
    let sizes =
        |group, statics, packed| match (plan.step.group(packed), plan.step.mixed(group, statics)) {
            (&[packed], _) => Some(Term::Sizes(packed)),
            (_, sizes) => (!sizes.is_empty()).then(|| list(sizes)),
        };
    let counts = sizes("num_threads", "static_num_threads", "packed_num_threads");
    let options = Term::named([("counts", counts.as_ref().map(|_| true.into()))]);
    let sizes = counts.or_else(|| sizes("tile_sizes", "static_tile_sizes", "packed_tile_sizes"));
    let sizes = sizes.ok_or_else(|| plan.step.error("needs `num_threads` or `tile_sizes`"))?;
    let tiled = plan.call("tile_parallel", [sizes, options]);
    op_and_loops(plan, &tiled)
}

fn fuse(plan: &mut Plan) -> Result<Vec<Term>> {
    let sizes = list(plan.step.mixed("tile_sizes", "static_tile_sizes"));
    let order = plan.step.mixed("tile_interchange", "static_tile_interchange");
    let tiled = match plan.step.flag("use_forall") {
        true => plan.call("tile_parallel", [sizes]),
        false => plan.call(
            "tile",
            [sizes, Term::named([("order", (!order.is_empty()).then(|| list(order)))])],
        ),
    };
    if plan.step.results().len() > 1 {
        let recompute = Term::named([("recompute", Some(true.into()))]);
        plan.call_on(tiled.field("loops").item(0), "fuse_producers", [recompute]);
    }
    op_and_loops(plan, &tiled)
}

/// The fill of each init, the op, the merge and the outermost loop.
fn partial_results(plan: &Plan, split: &Term) -> Result<Vec<Term>> {
    let fills = match plan.step.results().len().saturating_sub(3) {
        1 => vec![split.field("fill")],
        count => split.field("fill").items(count).collect(),
    };
    Ok([fills, vec![split.field("op"), split.field("merge"), split.field("loops").item(0)]]
        .concat())
}

fn tile_reduction(plan: &mut Plan) -> Result<Vec<Term>> {
    let split = plan.call("split_reduction", [plan.integers("tile_sizes")]);
    partial_results(plan, &split)
}

fn tile_reduction_forall(plan: &mut Plan) -> Result<Vec<Term>> {
    let counts = plan.given("num_threads");
    let options = Term::named([
        ("parallel", Some(true.into())),
        ("counts", counts.as_ref().map(|_| true.into())),
    ]);
    let split = plan
        .call("split_reduction", [counts.unwrap_or_else(|| plan.integers("tile_sizes")), options]);
    partial_results(plan, &split)
}

fn split_reduction(plan: &mut Plan) -> Result<Vec<Term>> {
    let outer = |value: bool| (!plan.step.flag("inner_parallel")).then(|| value.into());
    let options = Term::named([
        ("parallel", outer(true)),
        ("counts", outer(true)),
        ("threads", outer(false)),
    ]);
    let split =
        plan.call("split_reduction", [plan.step.needed_integer("split_factor")?.into(), options]);
    Ok(vec![Term::none(), split.field("fill"), split.field("op"), split.field("merge")])
}

fn split(plan: &mut Plan) -> Result<Vec<Term>> {
    let (step, along) = (plan.step, plan.step.needed_integer("dimension")?.into());
    let lengths = match (step.group("dynamic_chunk_sizes"), step.flag("multiway")) {
        (&[lengths], true) => {
            return Ok(vec![plan.call("split_into", [along, Term::Sizes(lengths)])]);
        }
        (&[length], false) => Term::Size(length),
        _ => step.needed_integer("static_chunk_sizes")?.into(),
    };
    let parts = plan.call("split", [along, lengths]);
    Ok(vec![list([parts.field("main"), parts.field("rest")]).joined()])
}

fn sizes(plan: &mut Plan, verb: &'static str, names: &[&'static str]) -> Result<Vec<Term>> {
    let step = plan.step;
    let args = [step.needed_integer("dimension")?, step.needed_integer("target_size")?];
    plan.gives_sizes = true;
    fields(plan.call(verb, args.into_iter().chain(step.integer("divisor")).map(Into::into)), names)
}

fn pack_greedily(plan: &mut Plan) -> Result<Vec<Term>> {
    let multiples =
        Term::named([("multiples", plan.given("matmul_padded_sizes_next_multiple_of"))]);
    let sizes = list(plan.step.mixed("matmul_packed_sizes", "static_matmul_packed_sizes"));
    plan.call("pack_greedily", [sizes, plan.integers("matmul_inner_dims_order"), multiples]);
    plan.where_possible();
    Ok(vec![plan.target()])
}

fn pad(plan: &mut Plan) -> Result<Vec<Term>> {
    let dims = plan.step.integers("padding_dimensions");
    let given = plan.step.mixed("pad_to_multiple_of", "static_pad_to_multiple_of");
    let multiple = |dim| match dims.iter().position(|&padded| padded == dim) {
        Some(position) => given.get(position).copied().unwrap_or(Mixed::Static(1)),
        None => Mixed::Static(0),
    };
    let last = dims.iter().max().map(|&last| last.min(crate::syntax::limits::RANK as i64));
    let flags = plan.step.integers("nofold_flags");
    let nofold: Vec<i64> = (0..).zip(flags).filter(|flag| flag.1 != 0).map(|flag| flag.0).collect();
    let copy_back =
        plan.step.text("copy_back_op").unwrap_or("bufferization.materialize_in_destination");
    let options = Term::named([
        ("to_bound", (last.is_some() && given.is_empty()).then(|| true.into())),
        ("nofold", (!nofold.is_empty()).then(|| list(nofold))),
        ("copy_back", (copy_back != "none").then(|| copy_back.into())),
    ]);
    let padded = plan
        .call("pad", last.map(|last| list((0..=last).map(multiple))).into_iter().chain([options]));
    fields(padded, &["op", "pads", "copies"])
}

fn vectorize(plan: &mut Plan) -> Result<Vec<Term>> {
    let sizes = scalable_sizes(plan, "vector_sizes", "static_vector_sizes");
    Ok(vec![plan.call("masked_vectorize", (!sizes.is_empty()).then(|| list(sizes)))])
}

fn peel(plan: &mut Plan) -> Result<Vec<Term>> {
    let front = plan.step.flag("peel_front");
    let parts = plan.call("peel", [Term::named([("front", front.then(|| true.into()))])]);
    fields(parts, &["main", "rest"])
}

fn to_sequential(plan: &mut Plan) -> Result<Vec<Term>> {
    Ok(plan.call("to_sequential", []).items(plan.step.results().len()).collect())
}

fn transpose_matmul(plan: &mut Plan) -> Result<Vec<Term>> {
    let operand = i64::from(plan.step.read::<Side>("inputToTranspose") == Some(Side::Rhs));
    for (name, order) in [("linalg.matmul", list([1, 0])), ("linalg.batch_matmul", list([0, 2, 1]))]
    {
        let products = plan.target().find(Kind::Named(name));
        plan.call_on(products, "promote", [operand.into(), order]);
    }
    one(plan, "to_named")
}

fn make_loop_independent(plan: &mut Plan) -> Result<Vec<Term>> {
    Ok(vec![plan.call("make_loop_independent", [plan.step.needed_integer("num_loops")?.into()])])
}

fn memory_space(plan: &Plan) -> Result<Option<Term>> {
    let number = |space: &Attr| {
        space.as_int().ok_or_else(|| plan.step.error("needs a number as its memory space"))
    };
    Ok(plan.step.attr("memory_space").map(number).transpose()?.map(Into::into))
}

fn allocate(plan: &mut Plan) -> Result<Vec<Term>> {
    let on_stack = (plan.step.text("alloc_op") == Some("memref.alloca")).then(|| true.into());
    let made =
        plan.call("allocate", [Term::named([("stack", on_stack), ("space", memory_space(plan)?)])]);
    Ok(vec![Term::Results(made.field("op").into()), made.field("ops")])
}

fn on_function(plan: &mut Plan, verb: &'static str, args: &[Term]) -> Result<Vec<Term>> {
    let name = plan.step.attr("function_name").and_then(symbol).unwrap_or_default();
    let function = plan.target().find(Kind::Function(name.into()));
    plan.call_on(function.clone(), verb, args.to_vec());
    Ok(vec![plan.target(), function])
}
