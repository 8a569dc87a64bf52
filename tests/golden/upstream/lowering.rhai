// The sets that lower vector ops, or fold slices, keep the results.
let steps = #{
    steps: ["vector.fold_arith_extension", "vector.contract_to_outerproducts", "vector.lower_outerproduct"],
    dots: ["vector.reduction_to_contract", "vector.contract_to_dots"],
    lanewise: ["vector.reduce_lanewise", "vector.lower_masks", "vector.materialize_masks"],
    shapes: ["vector.lower_broadcast", "vector.lower_shape_cast", "vector.lower_bitcast", "vector.interleave_to_shuffle", "vector.lower_masks"],
    pointwise: ["vector.drop_unit_dims", "vector.elementwise_to_vector", "vector.sink_ops"],
    transfers: ["vector.transfer_permutation_patterns", "vector.drop_transfer_unit_dims", "vector.lower_transfer", "memref.extract_address_computations"],
    slices: ["tensor.bubble_up_extract_slice", "tensor.fold_into_pack_and_unpack"],
    biased: ["linalg.fold_add_into_dest"],
};
for name in steps.keys() {
    for set in steps[name] {
        if !payload.match_function(name).apply_patterns([set]) { throw `${set} finds nothing in ${name}`; }
    }
}
