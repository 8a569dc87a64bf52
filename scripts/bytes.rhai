//! Products of 8-bit or 16-bit integers, or of `bf16`s, on dot-product instructions.

import "products" as products;
import "shape" as shape;
import "streams" as streams;

/// Whether `op` sums products in 32 bits, of narrow integers or of `bf16`s that may be flushed.
fn suits(op) {
    let may_flush = target.has("avx512bf16") && op.function.attribute("lanecraft.flush_denormals") == true;
    let names = ["i8"];
    if target.has("avx2") { names.push("i16"); }
    if may_flush { names.push("bf16"); }
    let steps = op.find_ops(["arith.*", "math.*"]).to_array().map(|step| step.name).filter(|name| !name.starts_with("arith.ext"));
    if steps != ["arith.muli", "arith.addi"] && steps != ["arith.mulf", "arith.addf"] { return false; }
    let elements = op.inputs.map(|input| input.type.element.to_string());
    op.may_reorder && elements.len() == 2 && elements[0] == elements[1] && names.contains(elements[0]) && op.inits[0].type.bits == 32
}

/// Whether rows share the wide input, and columns the narrow one. In a depthwise convolution they do not.
fn shares_groups(op) {
    let roles = products::roles_of(op);
    roles.row != () && !op.indexing_maps[1 - roles.wide].uses(roles.column)
}

/// How many steps of the sum one instruction takes.
fn group(op) {
    32 / op.inputs[0].type.bits
}

/// Whether the instruction for `op` multiplies an unsigned byte by a signed one.
fn has_unsigned_bytes(op) {
    group(op) == 4 && (target.has("avx512vnni") || target.has("avxvnni"))
}

/// Sizes for the pack of an input that runs along `dims`, so that it reads whole registers of the
/// loop `along`, and writes whole ones of the last.
fn pack_sizes(dims, along, summed, steps) {
    let words = target.vector_bits / 32;
    let last = dims[-1];
    dims.map(|dim| if dim == along && dim != summed { words * steps } else if dim == along || dim == last { words } else { 1 })
}

/// Regroups the inputs so that the steps of a group lie side by side: the wide one a panel at a
/// time, just before its use. x86 multiplies an unsigned byte by a signed one.
fn regrouped(op, vectors) {
    let roles = products::roles_of(op);
    let steps = group(op);
    let summed = shape::loops(op, "reduction")[-1];
    let narrow = op.indexing_maps[1 - roles.wide].dims;
    let wide = op.indexing_maps[roles.wide].dims;
    let packs = op.pack(shape::sizes(op, 0, [[summed, steps]])).packs;
    packs[1 - roles.wide].masked_vectorize(pack_sizes(narrow, narrow[-1], summed, steps));
    let panel = packs[roles.wide];
    let turned = wide.filter(|dim| dim != roles.column) + [roles.column];
    if turned != wide { panel.transpose_pack(turned.map(|dim| wide.index_of(dim))); }

    let sums = [];
    if has_unsigned_bytes(op) {
        attempt(|| {
            let made = op.make_unsigned(1 - roles.wide);
            streams::flat(made.shift, 1);
            sums = made.sums.to_array();
        });
    }
    let copies = products::panels(op, vectors);
    for pack in panel {
        attempt(|| pack.precompute(#{loops: 0}));
        pack.masked_vectorize(pack_sizes(turned, wide[-1], summed, steps));
    }
    for each in handle(sums) {
        let last = each.iterators.len() - 1;
        let columns = if each.is_parallel { last } else { last - 1 };
        each.masked_vectorize(shape::sizes(each, 1, [[last, 4], [columns, vectors * shape::lanes(each)]]));
    }
    for copy in copies { products::multiply_panel(copy, false, steps); }
}

/// Whether the wide input of `op` is a constant whose groups can be packed ahead.
fn has_weights(op) {
    let length = op.extents[products::sum_order(op)[-1]];
    length != () && length % group(op) == 0 && products::weights(op).contains(products::roles_of(op).wide)
}

/// Runs such an op as `plan`, from `products::plan`, says.
fn with_weights(op, plan) {
    let narrow = 1 - products::roles_of(op).wide;
    if has_unsigned_bytes(op) && op.find_ops("arith.extsi").len == 2 {
        attempt(|| streams::flat(op.make_unsigned(narrow).shift, 1));
    }
    op.interchange(shape::loops(op, "parallel") + products::sum_order(op));
    let steps = group(op);
    let is_outermost = shape::loops(op, "reduction").len() == 1;
    op.split_loop(op.iterators.len() - 1, steps);
    products::apply(op, plan + #{grouped: true, depth: steps, span: if is_outermost { plan.span / steps } else { plan.span }});
}

/// Regrouping pays only if `many` rows use each group. With fewer, registers are shuffled instead.
fn multiply(op, vectors, many) {
    let roles = products::roles_of(op);
    let is_crossed = !shape::suits(op.indexing_maps[roles.wide], roles.column);
    for pair in shape::by_length(op, roles.row, [many], true) {
        let copy = pair[0];
        if pair[1] != () || !attempt(|| regrouped(copy, vectors)) {
            products::multiply(copy, 1, is_crossed, group(copy));
        }
    }
}
