//! Matrix products, convolutions and other reductions whose output rows fill registers.

import "shape" as shape;
import "streams" as streams;

/// The loop along the output's rows (`.column`), and the one across them that shares the loads of
/// that row (`.row`), with the input that is loaded by rows (`.wide`).
fn roles(op) {
    let dims = shape::output_map(op).dims;
    let maps = op.indexing_maps;
    let roles = #{column: dims[-1], row: (), wide: 0};
    for input in 0..op.inputs.len() {
        if maps[input].uses(roles.column) { roles.wide = input; }
    }
    for dim in dims {
        if dim != roles.column && !maps[roles.wide].uses(dim) { roles.row = dim; }
    }
    roles
}

/// How many rows of `vectors` registers fit beside one row of the wide input and a broadcast.
fn rows_that_fit(vectors) {
    min((target.registers - vectors - 1) / vectors, 8)
}

/// Vectorizes a tile, and the ops that start its output, with `depth` steps of the sum at a time.
fn register_tile(op, chosen) {
    let start = op.inits[0].definition;
    while start != () && start.is_structured && start.parent == op.parent {
        let earlier = start.inits[0].definition;
        start.masked_vectorize(start.max_extents.map(|size| size ?? 1));
        start = earlier;
    }
    op.masked_vectorize(shape::sizes(op, 1, chosen));
}

/// Cuts the output into panels of `vectors` registers' width, and returns one op for each width
/// that the last panel may have.
fn panels(op, vectors) {
    let roles = roles(op);
    let lanes = shape::lanes(op);
    let chosen = [[roles.column, vectors * lanes]];
    let order = [];
    for dim in shape::loops(op, "parallel") {
        if dim != roles.column && op.indexing_maps[roles.wide].uses(dim) {
            chosen.push([dim, 1]);
            order.push(dim);
        }
    }
    let width = op.extents[roles.column];
    let tiled = op.tile(shape::sizes(op, 0, chosen), #{order: order + [roles.column], fuse: true});
    let narrower = [];
    for count in 1..vectors {
        let is_edge = width == () || (width - 1) % (vectors * lanes) / lanes == count - 1 && width > vectors * lanes;
        if is_edge { narrower.push(count * lanes); }
    }
    if !narrower.is_empty() { tiled.loops[-1].specialize(narrower); }
    tiled.op.live
}

/// Runs one panel in tiles that stay in registers. With `packed`, the wide input's panel is first
/// copied to where its rows are aligned and follow each other.
fn multiply_panel(op, packed, depth) {
    let roles = roles(op);
    let lanes = shape::lanes(op);
    let vectors = (op.max_extents[roles.column] + lanes - 1) / lanes;
    let rows = rows_that_fit(vectors);
    let chosen = [[roles.column, 0], [roles.row, rows]];
    for dim in shape::loops(op, "reduction") { chosen.push([dim, 0]); }
    let tiled = op.tile(shape::sizes(op, 1, chosen), #{fuse: true});
    if packed {
        let dims = op.indexing_maps[roles.wide].dims;
        let order = [];
        for (dim, position) in dims { if dim != roles.column { order.push(position); } }
        order.push(dims.index_of(roles.column));
        for copy in op.promote(roles.wide, #{above: tiled.loops[0], order: order}).copies {
            streams::schedule(copy);
        }
    }
    let inner = shape::loops(op, "reduction")[-1];
    let tile = [[roles.column, vectors * lanes], [inner, depth]];
    if roles.row == () || (op.extents[roles.row] ?? 0) > 0 || vectors == 1 {
        return register_tile(op, tile + [[roles.row, rows]]);
    }
    // Eight sums keep the multipliers busy, so the rows left over go in tiles of that many.
    let few = (8 + vectors - 1) / vectors;
    tiled.loops[-1].specialize([rows - 1]);
    let cases = op.live.to_array();
    register_tile(cases[0], tile + [[roles.row, rows]]);
    let edge = cases[1].tile(shape::sizes(cases[1], 0, [[roles.row, few]]), #{fuse: true});
    register_tile(edge.op, tile + [[roles.row, few]]);
}

fn multiply(op, vectors, packed, depth) {
    for panel in panels(op, vectors) {
        multiply_panel(panel, packed, depth);
    }
}

/// Regroups the inputs of a product of bytes so that four steps of the sum lie side by side, as
/// dot-product instructions need them.
fn group_bytes(op) {
    let summed = shape::loops(op, "reduction")[-1];
    let bytes = target.vector_bits / 8;
    for pack in op.pack(shape::sizes(op, 0, [[summed, 4]])).packs {
        let parts = pack.lower_pack();
        let rank = parts.pad.type.rank;
        let sizes = [bytes];
        while sizes.len() < rank { sizes.insert(0, 1); }
        parts.pad.masked_vectorize(sizes);
        let maps = parts.transpose.indexing_maps;
        if maps[0].is_identity && maps[1].is_identity {
            parts.transpose.rewrite("linalg.transpose", |copy, b| copy.inputs[0]);
        } else {
            let row = shape::contiguous_loop(maps[0]);
            parts.transpose.masked_vectorize(shape::sizes(parts.transpose, 1, [[row, bytes], [maps[1].dims[-1], 4]]));
        }
    }
    op.function.canonicalize();
    if target.arch == "x86_64" {
        let made = op.make_unsigned(1 - roles(op).wide);
        streams::flat(made.shift, 1);
        let sums = made.sums[1];
        let last = sums.iterators.len() - 1;
        made.sums[0].masked_vectorize();
        sums.masked_vectorize(shape::sizes(sums, 1, [[last - 1, bytes], [last, 4]]));
    }
}

/// Whether the output's rows are worth filling registers with.
fn suits(op) {
    let column = shape::contiguous_loop(shape::output_map(op));
    if column == () || op.inits.len() != 1 || !shape::may_exceed(op, column, 3) { return false; }
    let roles = roles(op);
    let wide = op.indexing_maps[roles.wide];
    wide.uses(column) && (shape::suits(wide, column) || roles.row != () && wide.is_projected_permutation)
}

/// Picks the tiles, and whether to pack or to regroup bytes, from the op's maps and types.
fn schedule(op) {
    let roles = roles(op);
    let vectors = if target.registers >= 32 { 4 } else { 2 };
    let is_bytes = op.inputs.len() == 2 && op.inputs.all(|input| input.type.bits == 8) && op.inits[0].type.bits == 32;
    if roles.row == () {
        return columns(op, vectors);
    }
    if is_bytes {
        return multiply_bytes(op, vectors, 96);
    }
    multiply(op, vectors, !shape::suits(op.indexing_maps[roles.wide], roles.column), 1);
}

/// Regrouping pays only if each group is used by many rows.
fn multiply_bytes(op, vectors, many) {
    for pair in shape::by_length(op, roles(op).row, [many]) {
        let copy = pair[0];
        if pair[1] == () { attempt(|| group_bytes(copy)); }
        multiply(copy, vectors, false, 4);
    }
}

/// A sum whose inputs are each read once: down columns, or over a window. One long sum goes in
/// bands of rows, so that memory is read in order.
fn columns(op, vectors) {
    let summed = shape::loops(op, "reduction");
    let column = [roles(op).column, vectors * shape::lanes(op)];
    if summed.len() == 1 {
        op.tile(shape::sizes(op, 1, [[column[0], 0], [summed[0], 8]]));
    }
    op.tile(shape::sizes(op, 1, [column] + summed.map(|dim| [dim, 0])), #{fuse: true});
    register_tile(op, [column]);
}
