//! Pipelines: chains of stencils and resamplings, whose stages need not be stored whole.

import "bytes" as bytes;
import "products" as products;
import "shape" as shape;
import "streams" as streams;
import "sums" as sums;

/// The op that computes `value`, or the tensor of which that is a slice.
fn source(value) {
    let op = value.definition;
    while op?.name == "tensor.extract_slice" { op = op.operands[0].definition; }
    op
}

/// The structured ops and pads that `op` reads, once for each read.
fn sources(op) {
    let values = if op.is_structured { op.inputs } else { [op.operands[0]] };
    for lookup in op.find_ops("tensor.extract") { values.push(lookup.operands[0]); }
    values.map(|value| source(value)).filter(|found| found != () && (found.is_structured || found.name == "tensor.pad"))
}

/// Whether the results of `op` are used only inside `members`, but for their sizes.
fn serves_only(op, members) {
    for user in op.consumers {
        let is_inside = if user.name == "tensor.extract_slice" { serves_only(user, members) } else { user.name == "tensor.dim" || members.encloses(user) || members.contains(user) };
        if !is_inside { return false; }
    }
    true
}

/// The stages that are computed for `last` alone, and whether any of them is read at several
/// places or by a look-up. Other chains are fused already.
fn chain(last) {
    let members = last;
    let pending = sources(last);
    let is_stencil = false;
    while !pending.is_empty() {
        let stage = pending.shift();
        if members.contains(stage) { is_stencil = true; continue; }
        let is_image = stage.results[0].type.rank >= 2 && stage.parent == last.parent && (!stage.is_structured || stage.is_parallel);
        if !is_image || !serves_only(stage, members) { continue; }
        is_stencil |= stage.consumers.to_array().some(|user| user.name == "tensor.extract");
        members = handle([members, stage]);
        pending += sources(stage);
    }
    if is_stencil { members.filter(|op| op != last) }
}

/// Whether the results of `stages` may outgrow L1 by much.
fn is_large(stages) {
    let total = 0;
    for stage in stages {
        let result = stage.results[0];
        if result.max_shape.contains(()) { return true; }
        total += result.max_shape.reduce(|size, extent| size * extent, result.type.bytes);
    }
    total > target.l2 / 8
}

/// Computes `last` row by row, and `stages` in windows that slide along.
fn in_windows(last, stages) {
    let along = shape::output_map(last).dims.find(|dim| shape::may_exceed(last, dim, 4));
    let slid = last.slide(stages, along);
    for op in handle([slid.fused, slid.op]) { streams::rows(op, 1, 1); }
}

/// Whether a reduction is best written out: its terms are few, and they are the channels of a
/// pixel, a tiny matrix, or a window on one image.
fn is_window(op) {
    let terms = shape::volume(op, shape::loops(op, "reduction"));
    if op.inits.is_empty() || terms == () || terms * op.body.len > 600 || op.inits[0].type.rank == 0 { return false; }
    let along = streams::row_loop(op);
    if along == () || !shape::may_exceed(op, along, 7) { return false; }
    if !op.lookups.is_empty() {
        let slides = op.lookups.some(|lookup| lookup.some(|loops| loops.len() > 1));
        return terms <= if slides || !sums::is_grouped(op) { 49 } else { 8 };
    }
    let maps = op.indexing_maps;
    if maps.some(|map| shape::slides(map, along)) {
        // Filters that share an image make a convolution.
        let filters = shape::loops(op, "parallel").filter(|dim| maps.some(|map| map.uses(along) && !map.uses(dim)));
        return terms <= 49 && (shape::volume(op, filters) ?? 5) <= 4 && !(bytes::suits(op) && products::suits(op));
    }
    let is_stencil = !op.inputs.is_empty() && op.inputs[0].type.rank <= 3 && maps[0].uses(along) && !maps[0].is_projected_permutation;
    // Up to a register of terms fill no register of their own, unless they divide it.
    (terms <= 8 || terms < shape::lanes(op) && terms < 16 && op.inits[0].type.rank == 1) && (is_stencil || !streams::pixel(op).is_empty() || maps.some(|map| map.uses(along) && !shape::suits(map, along)))
}

/// Computes in 16 bits what can be. Ranges are sharper where equal values are one.
fn narrow_integers(function) {
    if function.find_ops(["arith.extui", "arith.extsi"]).is_empty() { return; }
    function.cse();
    function.narrow();
}

/// Whether `op` goes only into one elementwise op.
fn ends_in_stream(op) {
    let next = op.consumers;
    next.len == 1 && next.is_structured && next.is_parallel
}

/// Whether `op`, or slices of it, go only into one concatenation that is looked up, as in a roll along two dims.
fn only_feeds_lookups(op) {
    let users = op.consumers.to_array().map(|user| if user.name == "tensor.extract_slice" { user.consumers } else { user });
    let first = users.get(0);
    first != () && users.all(|user| user.len == 1 && user == first) && first.name == "tensor.concat" && ends_in_stream(first)
}

/// Whether a pad, a concatenation or an insertion is best done element by element: its parts
/// interleave, or they are only copied on their way to one elementwise op.
fn is_looked_up(op) {
    let sizes = op.type.shape;
    let parts = if op.name == "tensor.concat" { op.operands } else { [op.operands[0]] };
    if sizes.is_empty() || parts.len() > 7 || op.enclosing_loops.len > 0 { return false; }
    let is_long = sizes.some(|size| (size ?? 16) >= 16);
    if (sizes[-1] ?? 8) <= 7 && parts[0].type.shape.get(-1) != sizes[-1] { return is_long; }
    if op.name == "tensor.insert_slice" { return is_long && [2, 3, 4].contains(op.attribute("static_strides")[-1]); }
    let next = op.consumers;
    let is_copied = parts.all(|part| source(part) == () || source(part).name == "tensor.concat");
    if is_copied && op.name == "tensor.concat" && only_feeds_lookups(op) { return true; }
    is_copied && (ends_in_stream(op) || next.len == 1 && next.name == "func.return" && op.name == "tensor.pad")
}

/// Makes stencils of the pads and short reductions in `function`, and slides each pipeline of stencils.
fn schedule(function) {
    let changed = false;
    for op in function.find_ops(["tensor.pad", "tensor.concat", "tensor.insert_slice"], |op| is_looked_up(op)) {
        changed |= attempt(|| op.to_lookups());
    }
    for op in function.find_ops("linalg.*", |op| op.is_structured && !op.is_parallel && op.planned.kind == () && is_window(op)) {
        changed |= attempt(|| {
            // A fill that several sums start from could merge into none of them.
            let start = op.inits[0].definition;
            if start?.name == "linalg.fill" && start.consumers.len > 1 { start.rematerialize(); }
            op.unroll_reduction();
        });
    }
    if changed {
        function.find_ops("linalg.*", |op| op.is_structured && op.is_parallel).fuse_elementwise();
        function.canonicalize();
    }
    narrow_integers(function);
    if target.threads > 1 { return; }
    for op in function.find_ops("linalg.*", |op| op.is_structured && op.is_parallel && !op.inits.is_empty() && op.inits[0].type.rank >= 2).reversed.to_array() {
        for last in op.live {
            let stages = if last.is_structured { chain(last) };
            if stages == () || (stages + last).to_array().some(|stage| !stage.planned.is_empty()) { continue; }
            if is_large(stages) { attempt(|| { last.remark(`a pipeline of ${stages.len + 1} stages`); in_windows(last, stages); }); }
        }
    }
}
