// Each of these verbs refuses, and changes nothing.
fn show(action) {
    try { action.call(); } catch (refusal) { print(refusal.message); }
}

let loops = payload.match_op("affine.for");
let store = payload.match_op("affine.store")[0];
let function = payload.match_function("shift");
show(|| loops[0].coalesce());
show(|| loops[0].fuse_sibling(store));
show(|| store.to_parallel());
show(|| loops[0].annotate("step"));
show(|| store.hoist_invariants());
show(|| store.allocate());
show(|| store.pin_empty());
show(|| store.to_memref_copy());
show(|| function.outline("again"));
show(|| function.merge_arguments());
show(|| function.reorder_signature([0, 0], []));
show(|| payload.apply_patterns(["tensor.decompose_concats"]));
