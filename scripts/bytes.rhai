//! Products of 8-bit integers, on dot-product instructions.

import "products" as products;
import "shape" as shape;
import "streams" as streams;

/// Whether `op` sums products of bytes in 32 bits.
fn suits(op) {
    op.inputs.len() == 2 && op.inputs.all(|input| input.type.bits == 8) && op.inits[0].type.bits == 32
}

/// Sizes for the pack of an input that runs along `dims`, so that it reads whole registers of the
/// loop `along`, and writes whole ones of the last.
fn pack_sizes(dims, along, summed) {
    let bytes = target.vector_bits / 8;
    let last = dims[-1];
    dims.map(|dim| if dim == along && dim != summed { bytes } else if dim == along || dim == last { bytes / 4 } else { 1 })
}

/// Regroups the inputs so that four steps of the sum lie side by side: the wide one a panel at a
/// time, just before its use. x86 multiplies an unsigned byte by a signed one.
fn regrouped(op, vectors) {
    let roles = products::roles_of(op);
    let summed = shape::loops(op, "reduction")[-1];
    let narrow = op.indexing_maps[1 - roles.wide].dims;
    let wide = op.indexing_maps[roles.wide].dims;
    let packs = op.pack(shape::sizes(op, 0, [[summed, 4]])).packs;
    packs[1 - roles.wide].masked_vectorize(pack_sizes(narrow, narrow[-1], summed));
    let panel = packs[roles.wide];
    let turned = wide.filter(|dim| dim != roles.column) + [roles.column];
    if turned != wide { panel.transpose_pack(turned.map(|dim| wide.index_of(dim))); }

    let sums = [];
    if target.has("avx512vnni") || target.has("avxvnni") {
        attempt(|| {
            let made = op.make_unsigned(1 - roles.wide);
            streams::flat(made.shift, 1);
            sums = made.sums.to_array();
        });
    }
    let copies = products::panels(op, vectors);
    for pack in panel {
        attempt(|| pack.precompute(#{loops: 0}));
        pack.masked_vectorize(pack_sizes(turned, wide[-1], summed));
    }
    for each in handle(sums) {
        let last = each.iterators.len() - 1;
        let columns = if each.is_parallel { last } else { last - 1 };
        each.masked_vectorize(shape::sizes(each, 1, [[last, 4], [columns, vectors * shape::lanes(each)]]));
    }
    for copy in copies { products::multiply_panel(copy, false, 4); }
}

/// Regrouping pays only if `many` rows use each group. With fewer, registers are shuffled instead.
fn multiply(op, vectors, many) {
    let roles = products::roles_of(op);
    let is_crossed = !shape::suits(op.indexing_maps[roles.wide], roles.column);
    for pair in shape::by_length(op, roles.row, [many], true) {
        let copy = pair[0];
        if pair[1] != () || !attempt(|| regrouped(copy, vectors)) {
            products::multiply(copy, 1, is_crossed, 4);
        }
    }
}
