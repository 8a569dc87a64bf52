//! Products in loop nests: sums in which each load serves a whole row or column of results.
//!
//! The nest may be a triangle, may work in place, and may be the core of a factorization. Tiles cut
//! rectangles out of it. Each rectangle runs in tiles that stay in registers, as in `products`, and
//! the thin triangles that are left over go to the other schedules of `nests`.

import "accesses" as accesses;
import "products" as products;
import "shape" as shape;

/// The loop along the rows of the result (`.column`), the loop across them that shares loads (`.row`)
/// and the innermost loop of the sum (`.sum`), if `inner` is the core of a product.
fn roles_of(inner) {
    let stores = inner.statements;
    if stores.is_empty() || !inner.results.is_empty() { return; }
    let store = stores[0];
    let nest = accesses::nest(inner);
    let roles = #{};
    for each in nest {
        if accesses::stride(store, each) == 1 { roles.column = each; }
    }
    if roles.column == () { return; }
    let column = roles.column;
    for load in accesses::loads(inner).filter(|load| load.varies_with(column)) {
        let sums = nest.filter(|each| load.varies_with(each) && !store.varies_with(each));
        let rows = nest.filter(|each| !load.varies_with(each) && store.varies_with(each) && accesses::trips(each) > 1);
        if !sums.is_empty() && !rows.is_empty() && accesses::trips(column) >= 4 {
            return roles + #{sum: sums[-1], row: rows[-1]};
        }
    }
}

/// The loops of the product, outermost first.
fn nest_of(store, roles) {
    accesses::span(store.enclosing_loops[-1], roles.values())
}

/// Makes the product a perfect nest that ends in its columns, its rows and its sums.
fn arrange(store, roles) {
    accesses::isolate(store.enclosing_loops[-1], nest_of(store, roles)[0]);
    let nest = nest_of(store, roles);
    let ends = [roles.column, roles.row];
    let wanted = nest.filter(|each| store.varies_with(each) && !ends.contains(each)) + ends + nest.filter(|each| !store.varies_with(each));
    nest[0].interchange(wanted.map(|each| nest.index_of(each)));
}

/// Runs one panel, whose columns fit a few registers, `rows` rows at a time.
fn run_panel(column, rows) {
    let lanes = accesses::lanes(column);
    let row = accesses::loops(column)[1];
    let sums = accesses::loops(row).extract(1);
    for each in sums.extract(1).filter(|each| each.extents[0] != () && each.extents[0] <= 3) { each.unroll(); }
    sums[0].cse();
    for load in accesses::loads(sums[0]).filter(|load| load.varies_with(column) && !load.varies_with(row)) {
        let is_far = accesses::footprint(load, [column] + sums.filter(|each| each.is_live)) > target.l1 / 2 && accesses::trips(row) > 8 * rows;
        if accesses::stride(load, column) == 1 && !is_far { continue; }
        let above = column;
        while accesses::is_simple(above.parent) && !load.varies_with(above.parent) { above = above.parent; }
        if above == column || !attempt(|| accesses::pack(load, above, column)) { attempt(|| accesses::pack(load, column, column)); }
    }
    sums[0].scalar_replace();
    column.interchange([1, 0]);
    accesses::vectorize_in_order(column, accesses::covering(accesses::trips(column), lanes));
    if accesses::trips(row) < 2 { return; }
    let left = row.unroll_and_jam(min(rows, accesses::trips(row))).rest;
    if !left.is_empty() && accesses::trips(left) > 1 { left.unroll_and_jam(left.extents[0] ?? 2); }
}

/// Runs a rectangle in panels of `plan.vectors` registers, and those in tiles of `plan.rows` rows.
fn run_rectangle(store, roles, plan) {
    let width = plan.vectors * accesses::lanes(store);
    let column = roles.column;
    if plan.span < accesses::trips(roles.sum) && roles.sum.parent == roles.row {
        let spans = roles.sum.tile([plan.span]).loops[0];
        column.interchange([2, 0, 1]);
    }
    let extent = column.extents[0];
    let parts = [column];
    if extent != () && extent > width && extent % width != 0 { parts.push(column.split(0, #{multiple: width}).rest); }
    for part in parts {
        if accesses::trips(part) > width { part.tile([width]); }
        run_panel(part, plan.rows);
    }
}

/// The register tile, and how many terms of the sum keep a panel within L2 (`.span`).
fn plan(store, roles, is_ragged) {
    let lanes = accesses::lanes(store);
    let tile = if is_ragged || roles.column.extents[0] == () {
        [products::most_rows(3) / 2 * 2, 3]
    } else {
        products::best_tile(roles.row.extents[0], shape::tiles(accesses::trips(roles.column), lanes), 8)
    };
    let wide = accesses::loads(store.parent).filter(|load| !load.varies_with(roles.row)).len();
    let most = target.l2 / 2 / max(wide, 1) / (tile[1] * target.vector_bits / 8);
    let terms = roles.sum.max_extents[0];
    let span = if terms == () { most / 4 } else { shape::tiles(max(terms, 1), shape::tiles(max(terms, 1), most)) };
    #{kind: "blocked product", rows: max(tile[0] / store.parent.statements.len, 1), vectors: tile[1], span: span}
}

/// Whether the product fills registers with plain loads, and does not work in place: as a structured
/// op, it would lose the proof that its parts of one buffer are apart. It would also gain the freedom
/// to fuse its products, so it must have that already.
fn suits_linalg(store, roles) {
    let loads = accesses::loads(store.parent);
    let is_strict = |op| !`${op.attribute("fastmath")}`.contains("contract") && !`${op.attribute("fastmath")}`.contains("<fast>");
    accesses::trips(roles.column) >= accesses::lanes(store) && store.parent.find_ops(["arith.mulf", "arith.addf", "arith.subf"], is_strict).is_empty()
        && loads.all(|load| [0, 1].contains(accesses::stride(load, roles.column)))
        && loads.filter(|load| accesses::buffer(load) == accesses::buffer(store)).len() <= 1
}

/// Leaves a rectangle to the planner, as a structured op.
fn raise(outer) {
    let op = outer.to_linalg();
    if !products::suits(op) || !products::has_panels(op) { throw "the library has no tiles for it"; }
}

/// Schedules the product in `inner`, or throws.
fn multiply(inner) {
    let roles = roles_of(inner);
    if roles == () { throw "this is no product"; }
    let store = inner.statements[0];
    let is_free = attempt(|| arrange(store, roles));
    let ragged = || nest_of(store, roles).filter(|each| accesses::is_ragged(each, store.enclosing_loops[-1]));
    let cuts = ragged.call();
    if cuts.is_empty() && !is_free { throw "a dependence keeps the product's loops in their order"; }
    let is_box = cuts.is_empty();
    let chosen = plan(store, roles, !cuts.is_empty());
    let width = chosen.vectors * accesses::lanes(store);
    while !cuts.is_empty() {
        let size = if cuts[0] == roles.row && !is_free { 2 * width } else { width };
        if accesses::trips(cuts[0]) <= size { throw "the triangle is too small for tiles"; }
        accesses::cut_rectangle(store.enclosing_loops[-1], cuts[0], nest_of(store, roles)[0], size);
        cuts = ragged.call();
    }
    arrange(store, roles);
    if is_box && suits_linalg(store, roles) && attempt(|| raise(nest_of(store, roles)[0])) { return; }
    store.remark(chosen);
    run_rectangle(store, roles, chosen);
}

/// Schedules `inner` if it is a product, also one that sums in carried values or is one of several.
fn schedule(inner) {
    let nest = accesses::nest(inner);
    let terms = nest.filter(|each| accesses::accumulates(each, inner)).reduce(|product, each| product * accesses::trips(each), 1.0);
    if nest.len() < 3 || terms <= 4 { return false; }
    if inner.statements.len + inner.results.len() > 1 {
        let parts = || inner.fission().to_array().filter(|part| part.is_live && schedule(part));
        if attempt(|| if parts.call().is_empty() { throw "no part is a product"; }) { return true; }
    }
    if inner.results.is_empty() { return roles_of(inner) != () && attempt(|| multiply(inner)); }
    let carrying = nest.filter(|each| !each.results.is_empty());
    let at = nest.index_of(carrying[0]);
    at >= 2 && attempt(|| { carrying[0].expand(nest[at - 2]); multiply(inner); })
}
