//! Matrix products, convolutions and other contractions whose output rows fill registers.
//!
//! The output is cut into panels of a few registers' width, and those into tiles of a few rows. A
//! tile stays in registers for its whole sum: each step loads one row of the wide input, and
//! multiplies it by one broadcast element of the narrow input for each of the tile's rows.

import "shape" as shape;
import "streams" as streams;

/// Up to this many tiles of rows do not repay a copy of their panel.
const FEW_TILES = 16;
/// The same where the number of rows is not known, and the wide input may well fit L2.
const FEW_DYNAMIC_TILES = 64;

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

/// The inputs that are constants and run along the columns, and so can be packed ahead.
fn weights(op) {
    let column = roles_of(op).column;
    let found = [];
    for (input, at) in op.inputs {
        let map = op.indexing_maps[at];
        if map.is_projected_permutation && map.uses(column) && input.type.is_tensor && shape::is_stored(input) { found.push(at); }
    }
    found
}

/// Whether the output's rows are worth filling registers with. Packing at run time pays only if
/// more than a few rows use each panel.
fn suits(op) {
    let map = shape::output_map(op);
    if op.inits.len() != 1 || map.len == 0 || !map.is_projected_permutation { return false; }
    let roles = roles_of(op);
    let stored = weights(op);
    for (map, operand) in op.indexing_maps {
        let can_pack = operand == roles.wide && roles.row != () && map.is_projected_permutation && shape::may_exceed(op, roles.row, 4);
        if !can_pack && !stored.contains(operand) && !shape::suits(map, roles.column) { return false; }
    }
    shape::may_exceed(op, roles.column, 3) && op.indexing_maps[roles.wide].uses(roles.column) && shape::looks_along(op, roles.column)
}

/// The elementwise ops that compute the start values of `op`, the last first.
fn starts(op) {
    let found = [];
    let start = op.inits[0].definition;
    while start != () && start.is_structured && start.is_parallel {
        found.push(start);
        start = start.inits[0].definition;
    }
    found
}

/// The elementwise op that finishes the result of `op`, or `()`.
fn epilogue(op) {
    let next = op.consumers;
    if next.len != 1 || !next.is_structured || !next.is_parallel { return; }
    if next.iterators.len() == op.type.rank && streams::crossing_loop(next) == () { next }
}

/// Runs `cut`, which tiles `op`, and takes the ops that start and finish its output into the tiles.
fn with_neighbours(cut, op) {
    let before = starts(op);
    let next = epilogue(op);
    let tiled = cut.call();
    if tiled.loops.is_empty() { return tiled; }
    for start in before {
        if !tiled.loops[0].encloses(start) { attempt(|| start.fuse_into(tiled.loops[-1])); }
    }
    if next != () { attempt(|| next.fuse_into(tiled.loops[0])); }
    tiled
}

/// Tiles `op`, with the ops that start and finish its output.
fn tile(op, sizes, order) {
    with_neighbours(|| op.tile(sizes, #{order: order}), op)
}

/// Vectorizes a tile and the ops around it. `chosen` has the sizes that are not 1. An op with much
/// arithmetic goes through the tile a few registers at a time, which keeps the code small.
fn register_tile(op, chosen) {
    for each in starts(op) + [epilogue(op)] {
        if each == () || each.parent != op.parent || each.max_extents.contains(()) { continue; }
        let sizes = each.max_extents;
        let dims = shape::output_map(each).dims;
        if each.body.len > 8 || !each.find_ops("math.*").is_empty() {
            let rows = max(4 * shape::lanes(op) / sizes[dims[-1]], 1);
            for dim in dims.extract(0, dims.len() - 1) { sizes[dim] = if sizes[dim] % rows == 0 { rows } else { 1 }; }
        }
        each.masked_vectorize(sizes);
    }
    op.masked_vectorize(shape::sizes(op, 1, chosen));
}

/// Has each of the stored inputs of `op`, which is tiled by `width`, packed at compile time. The
/// last `grouped` loops lie inside the panels' rows.
fn pack_weights(op, stored, width, grouped) {
    let column = roles_of(op).column;
    for input in stored {
        let dims = op.indexing_maps[input].dims;
        let loops = dims.filter(|dim| dim != column);
        loops.sort();
        loops.insert(loops.len() - grouped, column);
        if dims.len() > 1 { op.pack_panels(input, dims.index_of(column), width, loops.map(|dim| dims.index_of(dim))); }
    }
}

/// The widths below `vectors` registers that the last tile along `extent` elements may have.
fn narrower(extent, vectors, lanes) {
    let widths = [];
    for count in 1..vectors {
        if extent == () || extent > vectors * lanes && (extent - 1) / lanes % vectors == count - 1 { widths.push(count * lanes); }
    }
    widths
}

/// Whether an op, such as a pack, makes the wide input for `op` alone, and so can do that piece by piece.
fn has_own_maker(op) {
    let maker = op.inputs[roles_of(op).wide].definition;
    maker != () && maker.consumers.len == 1 && (maker.name == "linalg.pack" || maker.is_structured && maker.is_parallel)
}

/// Cuts the output into panels `plan.vectors` registers wide, and returns one op for each width that
/// the last panel may have.
fn cut_panels(op, plan) {
    let roles = roles_of(op);
    let lanes = shape::lanes(op);
    let wide = op.indexing_maps[roles.wide];
    let stored = weights(op);
    let batches = shape::loops(op, "parallel").filter(|dim| dim != roles.column && wide.uses(dim));
    let sizes = shape::sizes(op, 0, batches.map(|dim| [dim, 1]) + [[roles.column, plan.vectors * lanes]]);
    let is_own = has_own_maker(op);
    let tiled = with_neighbours(|| op.tile(sizes, #{order: batches + [roles.column], fuse: is_own && plan.rows_first != true}), op);
    pack_weights(op, stored, sizes[roles.column], if plan.grouped == true { 1 } else { 0 });
    let widths = narrower(plan.columns, plan.vectors, lanes);
    if !widths.is_empty() { tiled.loops[-1].specialize(widths); }
    tiled.op
}

/// Likewise, into panels `vectors` registers wide.
fn panels(op, vectors) {
    cut_panels(op, #{vectors: vectors, columns: op.extents[roles_of(op).column]})
}

/// Copies the wide input's panel to where its rows are aligned and follow each other.
fn pack_panel(op) {
    let roles = roles_of(op);
    let order = shape::order_along(op.indexing_maps[roles.wide], roles.column);
    for copy in op.promote(roles.wide, #{order: order}).copies {
        if streams::crossing_loop(copy) == () {
            streams::rows(copy, 1, shape::tiles(copy.max_extents[shape::output_map(copy).dims[-1]] ?? 1, shape::lanes(copy)));
        } else {
            streams::squares(copy, min(shape::lanes(copy), 8));
        }
    }
}

/// The sizes that cut an op into tiles of `rows` rows, each as wide as the op and with its whole sum.
fn row_sizes(op, rows) {
    let roles = roles_of(op);
    let whole = (shape::loops(op, "reduction") + [roles.column]).map(|dim| [dim, 0]);
    shape::sizes(op, 1, whole + [[roles.row, rows]])
}

/// The most rows for which the sums, one row of the wide input and a broadcast fit the registers.
fn most_rows(vectors) {
    (target.registers - vectors - 1) / vectors
}

/// Runs one panel in tiles that stay in registers.
fn run_panel(op, plan) {
    let roles = roles_of(op);
    let lanes = shape::lanes(op);
    let vectors = shape::tiles(op.max_extents[roles.column], lanes);
    let rows = plan.rows ?? min(most_rows(vectors), 8);
    let summed = shape::loops(op, "reduction");
    let step = [[roles.column, vectors * lanes], [summed[-1], plan.depth]];
    if plan.rows_first != true {
        if (plan.span ?? 0) > 0 {
            // No register tile sees the whole sum, so none can take in its start.
            for start in starts(op).filter(|start| start.parent == op.parent) { streams::schedule(start); }
            op.tile(shape::sizes(op, 0, [[summed[0], plan.span]]), #{fuse: plan.height == rows && has_own_maker(op)});
        }
        if plan.pack { pack_panel(op); }
        let tiled = tile(op, row_sizes(op, rows), ());
        // The rows left over go in tiles with just enough sums to keep the multipliers busy.
        let few = shape::tiles(target.accumulators, vectors);
        if roles.row != () && (plan.height ?? op.extents[roles.row]) == () && few < rows && (plan.block ?? 0) == 0 {
            tiled.loops[-1].specialize([rows - 1]);
            let edge = op[1];
            op = op[0];
            tile(edge, shape::sizes(edge, 0, [[roles.row, few]]), ());
            register_tile(edge, step + [[roles.row, few]]);
        }
    }
    register_tile(op, step + [[roles.row, rows]]);
}

/// Likewise, `depth` steps of the sum at a time. With `packed`, the panel is copied first.
fn multiply_panel(op, packed, depth) {
    run_panel(op, #{pack: packed, depth: depth});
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
    // A step of a 16-bit float sum also rounds, so more of them must run side by side.
    let is_slow = op.inits[0].type.element.is_float && op.inits[0].type.bits < 32;
    for pair in shape::by_length(op, roles.column, shape::short_rows(op), true) {
        let copy = pair[0];
        let width = pair[1] ?? if runs_down && !is_slow { 4 * lanes } else { 8 * lanes };
        if runs_down && pair[1] == () {
            // In bands of rows, so that memory is read in order.
            copy.tile(shape::sizes(copy, 1, [[roles.column, 0], [summed[0], 8]]));
        }
        tile(copy, shape::sizes(copy, 1, [[roles.column, width]] + summed.map(|dim| [dim, 0])), ());
        register_tile(copy, [[roles.column, width]]);
    }
}

/// The half cycles that one step of a tile takes, on a core with as many load ports as
/// multipliers. Loads never come wholly for free, and neither does the loop.
fn step_cost(rows, vectors) {
    max(max(rows * vectors, rows + vectors), target.accumulators) + (rows + 2 * vectors + 4) * 0.15
}

/// The `[rows, vectors]` of the tile that covers `height` rows of `count` registers in the least
/// time. An unknown height is taken to be large.
fn best_tile(height, count, tallest) {
    let best = ();
    for vectors in 1..=min(count, if height == 1 { 8 } else { 6 }) {
        for rows in 1..=min(min(most_rows(vectors), tallest), height ?? tallest) {
            let all = height ?? 64 * rows;
            let cost = 0.0;
            for part in [[vectors, count / vectors], [count % vectors, 1]] {
                if part[0] == 0 { continue; }
                cost += part[1] * (all / rows) * step_cost(rows, part[0]);
                if all % rows > 0 { cost += part[1] * step_cost(all % rows, part[0]); }
            }
            // An edge tile is more code, which must gain something.
            let edges = [all % rows, count % vectors].filter(|rest| rest > 0).len();
            cost = cost / all * (1 + 0.02 * edges);
            if best == () || cost < best[0] { best = [cost, rows, vectors]; }
        }
    }
    best.extract(1)
}

/// The bytes of operand `at` that one trip of the loops other than `dims` reads; `()` if unknown.
fn footprint(op, at, dims) {
    let volume = shape::volume(op, dims.filter(|dim| op.indexing_maps[at].uses(dim)));
    if volume != () { volume * op.operands[at].type.bytes }
}

/// The reduction loops of `op` in the order in which they run through the narrow input.
fn sum_order(op) {
    let map = op.indexing_maps[if roles_of(op).wide == 0 { op.inputs.len() - 1 } else { 0 }];
    let summed = shape::loops(op, "reduction");
    let place = |dim| map.loops.index_of(|loops| loops.contains(dim));
    if op.may_reorder { summed.sort(|left, right| place.call(left) - place.call(right)); }
    summed
}

/// The tile (`.rows`, `.vectors`), how many steps of the sum it takes at a time (`.depth`), whether
/// panels are copied at run time (`.pack`), whether each tile of rows goes through all panels
/// (`.rows_first`), and if a panel would outgrow L2, how much of the outer sum is done at once (`.span`).
/// With a `.block`, that many rows at a time go through all panels, which are then copied.
fn plan(op) {
    let plan = tile_plan(op);
    if !outgrows_l2(op, plan) { return plan; }
    // A copied panel takes a quarter of L2, which leaves room for the rows that go by. Those of a
    // block stay in L3.
    let bytes = op.inputs[0].type.bytes;
    let summed = shape::loops(op, "reduction")[0];
    let longest = target.l2 / 4 / (plan.vectors * shape::lanes(op) * bytes);
    let length = op.max_extents[summed];
    plan.span = if length == () { longest } else if length > longest { shape::tiles(length, shape::tiles(length, longest)) } else { 0 };
    let rows = plan.rows ?? most_rows(plan.vectors);
    plan.block = max(target.l3 / 2 / (4 * longest * bytes) / rows, global::FEW_DYNAMIC_TILES + 1) * rows;
    plan
}

/// Whether `op` is a matrix product whose wide input may be too large to be read where it lies.
fn outgrows_l2(op, plan) {
    let roles = roles_of(op);
    let summed = shape::loops(op, "reduction");
    if roles.row == () || summed.len() != 1 || weights(op).contains(roles.wide) { return false; }
    let bytes = footprint(op, roles.wide, summed + [roles.column]);
    op.indexing_maps.all(|map| map.is_projected_permutation) && (bytes == () || bytes > target.l2 / 2)
        && shape::may_exceed(op, roles.column, plan.vectors * shape::lanes(op))
        && shape::may_exceed(op, roles.row, global::FEW_TILES * (plan.rows ?? most_rows(plan.vectors)))
}

fn tile_plan(op) {
    let roles = roles_of(op);
    let lanes = shape::lanes(op);
    let columns = op.max_extents[roles.column];
    let is_stored = weights(op).contains(roles.wide);
    let plan = #{
        vectors: shape::tile_width(), rows: (), depth: 1, span: 0, block: 0, rows_first: false,
        pack: !is_stored && !shape::suits(op.indexing_maps[roles.wide], roles.column),
        columns: columns, height: if roles.row == () { 1 } else { op.max_extents[roles.row] },
    };
    if columns == () { return plan; }
    let summed = sum_order(op);
    // More rows than a set of L1 has ways may evict each other, and each needs a pointer if its
    // distance is not known.
    let narrow = if roles.wide == 0 { op.inputs.len() - 1 } else { 0 };
    let distance = op.inputs[narrow].type.shape.get(-1);
    let tallest = if distance == () || distance % 512 == 0 { 8 } else { 14 };
    let best = best_tile(plan.height, shape::tiles(columns, lanes), tallest);
    plan.rows = best[0];
    plan.vectors = best[1];
    // The steps of a window share their broadcasts, so the wide rows of them all are held at once.
    let inner = op.extents[summed[-1]];
    let shares = roles.row != () && shape::slides(op.indexing_maps[narrow], summed[-1]);
    if inner != () && inner <= 4 && (!shares || (plan.rows + inner) * plan.vectors < target.registers) { plan.depth = inner; }

    // What is made for a single tile of rows is read once, so it should never leave L1.
    let brief = target.l1 / 3 / (plan.vectors * target.vector_bits / 8);
    if plan.height == plan.rows && summed.len() == 1 && has_own_maker(op) && shape::may_exceed(op, summed[0], 2 * brief) {
        return plan + #{span: brief};
    }

    let column = footprint(op, roles.wide, summed);
    if column == () || roles.row == () { return plan; }
    let panel = column * plan.vectors * lanes;
    let pixels = shape::volume(op, shape::loops(op, "parallel").filter(|dim| dim != roles.column));
    // Weights that stay in L2 let the narrow input and the output go by once, in order.
    plan.rows_first = !plan.pack && pixels != () && pixels > columns && column * columns <= target.l2 / 4;
    if panel > target.l2 / 2 && op.may_reorder && plan.height != plan.rows {
        plan.span = shape::tiles(op.max_extents[summed[0]], shape::tiles(panel, target.l2 / 2));
    }
    plan
}

/// Schedules `op` as `plan` says.
fn apply(op, plan) {
    let order = shape::loops(op, "parallel") + sum_order(op);
    if plan.grouped != true && order.extract(-shape::loops(op, "reduction").len()) != shape::loops(op, "reduction") { op.interchange(order); }
    if plan.rows_first {
        tile(op, row_sizes(op, plan.rows), ());
    } else if plan.block > 0 && roles_of(op).row != () {
        let row = roles_of(op).row;
        let few = global::FEW_DYNAMIC_TILES * (plan.rows ?? most_rows(plan.vectors));
        let is_dynamic = op.extents[row] == ();
        let loops = tile(op, shape::sizes(op, 0, [[row, plan.block]]), ()).loops;
        if is_dynamic && !plan.pack && !loops.is_empty() {
            loops[-1].specialize([few]);
            run_panels(op[1], plan + #{span: 0, block: 0});
            op = op[0];
        }
        plan.pack = true;
    }
    run_panels(op, plan);
}

fn run_panels(op, plan) {
    for panel in cut_panels(op, plan) { run_panel(panel, plan); }
}

/// Whether some loads are shared, by several rows or as weights that are packed ahead.
fn has_panels(op) {
    roles_of(op).row != () || !weights(op).is_empty()
}

/// Picks the tiles, and whether to pack, from the op's maps.
fn schedule(op) {
    if has_panels(op) { apply(op, plan(op)); } else { columns(op); }
}
