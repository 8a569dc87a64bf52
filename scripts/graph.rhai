//! The graph stage: what is decided across the ops of a network, before any of them is scheduled.

import "attention" as attention;
import "products" as products;
import "shape" as shape;

/// The ops of `function` that sum along some loop.
fn reductions(function) {
    function.find_ops("linalg.*", |op| op.is_structured && !op.is_parallel && op.results.len() == 1)
}

/// For a contraction whose filters should lie in the lanes, the order of its result's dims that
/// has them last; else `()`. Filters are an input that is the same all along the result's rows.
/// It pays to turn a convolution, whose rows are short, and any op whose filters are stored, since
/// those can be packed ahead.
fn filters_last(op) {
    let dims = shape::output_map(op).dims;
    if dims.len() < 2 || dims.contains(()) || op.inputs.len() != 2 { return; }
    let maps = op.indexing_maps;
    let at = [0, 1].find(|input| !maps[input].uses(dims[-1]) && op.reads(input));
    if at == () { return; }
    let filters = maps[at];
    let image = maps[1 - at];
    if !shape::slides(image, dims[-1]) && !shape::is_stored(op.inputs[at]) { return; }
    let own = dims.filter(|dim| filters.uses(dim));
    if own.is_empty() || image.uses(own[-1]) || (op.extents[own[-1]] ?? 0) < shape::lanes(op) / 2 { return; }
    (dims.filter(|dim| !own.contains(dim)) + own).map(|dim| dims.index_of(dim))
}

/// Gives each of `ops` the layout that suits it, and says whether any changed.
fn choose_layouts(ops) {
    let changed = false;
    for op in ops {
        let order = filters_last(op) ?? attention::queries_last(op);
        if order != () { changed |= attempt(|| op.transpose_result(order)); }
    }
    changed
}

/// Whether `op` is the epilogue of a contraction that is no part of attention.
fn is_epilogue(op) {
    for producer in op.producers {
        if !producer.is_structured || producer.is_parallel || !products::suits(producer) { continue; }
        if products::has_panels(producer) && products::epilogue(producer) == op && attention::chain(producer) == () { return true; }
    }
    false
}

/// Whether a reduction should compute the elementwise ops before it. A sum that keeps its order has
/// its lanes across the rows, which suits no other op's output. And what follows a contraction is
/// best done in its tiles.
fn may_take_producers(op) {
    let producers = op.producers.filter(|producer| producer.is_structured && producer.is_parallel).to_array();
    let lanes_agree = op.may_reorder || products::suits(op);
    // With no rows to go side by side, such a sum is scalar code, which math functions should not be.
    let has_rows = (shape::volume(op, shape::loops(op, "parallel")) ?? 4) >= 4;
    producers.all(|producer| {
        let fits = lanes_agree || producer.consumers.len == 1 && (has_rows || producer.find_ops("math.*").is_empty());
        fits && !is_epilogue(producer)
    })
}

/// Whether `op` only widens or centres one tensor, which costs less than storing the result.
fn is_cheaper_than_storing(op) {
    if !op.is_structured || !op.is_parallel || op.results.len() != 1 || op.consumers.len < 2 { return false; }
    let steps = op.find_ops(["arith.*", "math.*", "tensor.*"]);
    let rank = op.iterators.len();
    steps.len == 1 && ["arith.extf", "arith.subf"].contains(steps.name) && op.inputs.filter(|input| input.type.rank == rank).len() == 1
}

/// Merges elementwise ops into their users. What depends only on constants is computed first.
fn fuse(function) {
    let constant = function.find_ops("linalg.*", |op| op.is_structured && op.results.some(|result| result.is_constant));
    constant.fuse_elementwise();
    function.evaluate_constants();
    for op in function.find_ops("linalg.*", |op| is_cheaper_than_storing(op)).reversed { op.rematerialize(); }
    function.find_ops("linalg.*", |op| op.is_structured && op.is_parallel).fuse_elementwise();
    function.find_ops("linalg.*", |op| op.is_structured && !op.is_parallel && may_take_producers(op)).fuse_elementwise();
}

/// Leaves a graph of few ops, with no data movement between them that could be avoided.
fn simplify(function) {
    attempt(|| function.decompose());
    if function.find_ops("linalg.*").is_empty() { return; }
    function.resolve_sizes();
    for op in reductions(function) {
        if op.inputs.get(0)?.definition?.name == "tensor.insert_slice" { attempt(|| op.split_phases()); }
    }
    // Convolutions choose first, as a reshape after them could otherwise split their filters.
    choose_layouts(reductions(function).filter(|op| op.name.contains("conv")));
    if function.fold_data_movement() { function.cse(); }
    for op in reductions(function) {
        if op.type.element.is_integer && op.inputs.len() >= 2 { attempt(|| op.factor_zero_points()); }
    }
    if choose_layouts(reductions(function)) { function.fold_data_movement(); }
    fuse(function);
    function.canonicalize();
    for pad in function.find_ops("tensor.pad") {
        if !pad.consumers.filter(|op| op.is_structured && !op.is_parallel).is_empty() { attempt(|| pad.fill_borders()); }
    }
}
