// The store that this load would share a buffer with computes its subscript inside the nest.
attempt(|| payload.named("left").promote(#{above: payload.match_op("scf.for")[0]}));
