for counted in payload.match_op("affine.for") {
    let strides = counted.match_op("affine.load").to_array().map(|load| load.stride_along(counted));
    print(`${counted.extents}: parallel ${counted.is_parallel}, reorder ${counted.may_reorder}, strides ${strides}`);
}
