//! Matrix products, convolutions and other reductions whose output rows fill registers.

import "shape" as shape;
import "streams" as streams;

/// The loop along the output's rows (`.column`), the input that is loaded by such rows (`.wide`),
/// and the loop across them that can share those loads (`.row`), if there is one.
fn roles_of(op) {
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

/// Whether the output's rows are worth filling registers with.
fn suits(op) {
    let map = shape::output_map(op);
    if op.inits.len() != 1 || map.len == 0 || !map.is_projected_permutation { return false; }
    let roles = roles_of(op);
    for (map, operand) in op.indexing_maps {
        let can_pack = operand == roles.wide && roles.row != () && map.is_projected_permutation;
        if !can_pack && !shape::suits(map, roles.column) { return false; }
    }
    shape::may_exceed(op, roles.column, 3) && op.indexing_maps[roles.wide].uses(roles.column)
}

/// Tiles `op`, with the ops that start its output and the elementwise op that finishes it.
fn tile(op, sizes, order) {
    let next = op.consumers;
    let tiled = op.tile(sizes, #{order: order, fuse: true});
    if next.len == 1 && next.is_structured && next.is_parallel && streams::crossing_loop(next) == () {
        attempt(|| for each in tiled.loops { next.fuse_into(each); });
    }
    tiled
}

/// Vectorizes a tile and the ops around it. `chosen` has the sizes that are not 1.
fn register_tile(op, chosen) {
    let around = op.consumers.filter(|next| next.is_structured).to_array();
    let start = op.inits[0].definition;
    while start != () && start.is_structured && start.is_parallel {
        around.push(start);
        start = start.inits[0].definition;
    }
    for each in around {
        let sizes = each.max_extents;
        if each.parent == op.parent && !sizes.contains(()) { each.masked_vectorize(sizes); }
    }
    op.masked_vectorize(shape::sizes(op, 1, chosen));
}

/// Cuts the output into panels `vectors` registers wide, and returns one op for each width that
/// the last panel may have.
fn panels(op, vectors) {
    let roles = roles_of(op);
    let lanes = shape::lanes(op);
    let wide = op.indexing_maps[roles.wide];
    let batches = shape::loops(op, "parallel").filter(|dim| dim != roles.column && wide.uses(dim));
    let chosen = batches.map(|dim| [dim, 1]) + [[roles.column, vectors * lanes]];
    let width = op.extents[roles.column];
    let tiled = tile(op, shape::sizes(op, 0, chosen), batches + [roles.column]);
    let narrower = [];
    for count in 1..vectors {
        let is_last = width != () && width > vectors * lanes && (width - 1) / lanes % vectors == count - 1;
        if width == () || is_last { narrower.push(count * lanes); }
    }
    if !narrower.is_empty() { tiled.loops[-1].specialize(narrower); }
    tiled.op
}

/// Copies the wide input's panel to where its rows are aligned and follow each other.
fn pack_panel(op, above) {
    let roles = roles_of(op);
    let order = shape::order_along(op.indexing_maps[roles.wide], roles.column);
    for copy in op.promote(roles.wide, #{above: above, order: order}).copies {
        if streams::crossing_loop(copy) == () {
            streams::rows(copy, 1, 1);
        } else {
            streams::squares(copy, min(shape::lanes(copy), 8));
        }
    }
}

/// Runs one panel in tiles that stay in registers, `depth` steps of the sum at a time.
fn multiply_panel(op, packed, depth) {
    let roles = roles_of(op);
    let lanes = shape::lanes(op);
    let vectors = (op.max_extents[roles.column] + lanes - 1) / lanes;
    // The sums, one row of the wide input and a broadcast must all fit.
    let rows = min((target.registers - vectors - 1) / vectors, 8);
    let summed = shape::loops(op, "reduction");
    let whole = (summed + [roles.column]).map(|dim| [dim, 0]);
    let tiled = tile(op, shape::sizes(op, 1, whole + [[roles.row, rows]]), ());
    if packed { pack_panel(op, tiled.loops[0]); }
    let step = [[roles.column, vectors * lanes], [summed[-1], depth]];
    // Eight sums keep the multipliers busy, so the rows left over go in tiles of that many.
    let few = (8 + vectors - 1) / vectors;
    if roles.row != () && op.extents[roles.row] == () && few < rows {
        tiled.loops[-1].specialize([rows - 1]);
        let edge = op[1];
        op = op[0];
        tile(edge, shape::sizes(edge, 0, [[roles.row, few]]), ());
        register_tile(edge, step + [[roles.row, few]]);
    }
    register_tile(op, step + [[roles.row, rows]]);
}

/// The whole product. With `packed`, each panel of the wide input is copied first.
fn multiply(op, vectors, packed, depth) {
    for panel in panels(op, vectors) {
        multiply_panel(panel, packed, depth);
    }
}

/// A sum with no row to share loads: down columns, or over a window.
fn columns(op) {
    let roles = roles_of(op);
    let lanes = shape::lanes(op);
    let summed = shape::loops(op, "reduction");
    let runs_down = summed.len() == 1 && op.indexing_maps[roles.wide].is_projected_permutation;
    for pair in shape::by_length(op, roles.column, shape::short_rows(op), true) {
        let copy = pair[0];
        let width = pair[1] ?? if runs_down { 4 * lanes } else { 8 * lanes };
        if runs_down && pair[1] == () {
            // In bands of rows, so that memory is read in order.
            copy.tile(shape::sizes(copy, 1, [[roles.column, 0], [summed[0], 8]]));
        }
        tile(copy, shape::sizes(copy, 1, [[roles.column, width]] + summed.map(|dim| [dim, 0])), ());
        register_tile(copy, [[roles.column, width]]);
    }
}

/// Picks the tiles, and whether to pack, from the op's maps.
fn schedule(op) {
    let roles = roles_of(op);
    if roles.row == () { return columns(op); }
    multiply(op, target.registers / 8, !shape::suits(op.indexing_maps[roles.wide], roles.column), 1);
}
