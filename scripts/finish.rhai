//! What runs after your own script whenever native code is asked for. To tune it with `-D` or
//! `tune`, end your script with `import "finish" as finish;`. To replace it, end with a copy.

let functions = payload.unfinished;
functions.decompose();

// Tensors cannot overlap, so this is where accumulators move into registers. Bufferization makes
// copies and fills of its own, which are vectorized in their turn.
let vectorizes = knob("vectorize_unscheduled", [true, false]);
if vectorizes { functions.vectorize_unscheduled(); }
functions.hoist();
payload.bufferize();
if vectorizes { functions.vectorize_unscheduled(); }
functions.lower_loops();
functions.hoist();

// An output of a third of L3, with inputs as large, no longer fits there.
let large = target.l3 / knob("nontemporal_l3_share", [3, 1, 8]);
let nontemporal = knob("nontemporal", [true, false]);
let has_new_masks = nontemporal && functions.store_rows_nontemporal(large);
if functions.peel_masked_loops() || has_new_masks { functions.canonicalize(); }
if nontemporal { functions.store_tiles_nontemporal(large); }

// These take a dozen instructions or more, which holds the loads and the hardware prefetcher back.
let slow = ["math.exp", "math.exp2", "math.log", "math.tanh", "math.erf", "math.sin", "math.cos", "math.powf"];
if knob("prefetch", [true, false]) { functions.prefetch_inputs(slow, target.prefetch_bytes, 8); }
if knob("prefetch_tiles", [true, false]) { functions.prefetch_tiles(target.l1); }
if knob("share_loads", [true, false]) { functions.share_loads(); }

functions.finished();
