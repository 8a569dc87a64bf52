// The sets that take an op into its neighbour, or apart into rows, keep the results.
let steps = #{
    units: ["tensor.fold_unit_reshapes"],
    expansions: ["tensor.drop_rank_expansions", "tensor.merge_slices"],
    relayouts: ["tensor.fold_into_pack_and_unpack"],
    pads: ["linalg.pad_vectorization"],
    accesses: ["memref.fold_views"],
    views: ["memref.expand_strided_metadata", "memref.expand_ops"],
    sinking: ["vector.sink_ops", "vector.sink_mem_ops", "vector.reduction_to_contract"],
    rows: ["vector.drop_leading_unit_dims", "vector.transfer_to_rows"],
    leading: ["vector.drop_leading_unit_dims", "vector.drop_unit_dims"],
    lanes: ["vector.materialize_masks", "vector.lower_shape_cast"],
    loads: ["vector.drop_leading_unit_dims", "vector.drop_inner_transfer_unit_dims", "vector.drop_transfer_unit_dims", "vector.lower_transfer"],
    masked: ["vector.drop_transfer_unit_dims"],
    scans: ["vector.lower_scan", "vector.unroll_to_elements", "vector.unroll_from_elements"],
};
for name in steps.keys() {
    for set in steps[name] {
        if !payload.match_function(name).apply_patterns([set]) { throw `${set} finds nothing in ${name}`; }
    }
}
payload.match_function("copies").match_op(["memref.copy", "tensor.insert_slice"]).masked_vectorize([4]);
