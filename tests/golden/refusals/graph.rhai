import "./_expect" as expect;

/// The one linalg op of a function with these arguments.
fn only(arguments, op) {
    parse(`func.func @f(${arguments}) { ${op}
return }`).match_op("linalg.*", |op| op.is_structured)
}

/// A product of 3 x `depth` and `depth` x 6 matrices.
fn product(kind, depth, factor, sum) {
    let types = [`${kind}<3x${depth}x${factor}>`, `${kind}<${depth}x6x${factor}>`, `${kind}<3x6x${sum}>`];
    let result = if kind == "tensor" { ` -> ${types[2]}` } else { "" };
    only(`%a: ${types[0]}, %b: ${types[1]}, %c: ${types[2]}`,
         `${if kind == "tensor" { "%r = " } else { "" }}linalg.matmul ins(%a, %b : ${types[0]}, ${types[1]}) outs(%c : ${types[2]})${result}`)
}

expect::refusal(|| product("memref", 8, "f32", "f32").transpose_result([1, 0]));
expect::refusal(|| product("tensor", 8, "f32", "f32").split_loop(3, 2));
expect::refusal(|| product("tensor", "?", "f32", "f32").split_loop(2, 2));
expect::refusal(|| product("memref", 8, "f32", "f32").split_loop(2, 2));
expect::refusal(|| product("memref", 8, "f32", "f32").pack_panels(1, 1, 4));
expect::refusal(|| product("tensor", 8, "f32", "f32").pack_panels(1, 1, 4));
expect::refusal(|| product("tensor", 8, "f32", "f32").fill_borders());
expect::refusal(|| product("tensor", 8, "i16", "i32").factor_zero_points());
expect::refusal(|| product("tensor", 200000, "i8", "i64").factor_zero_points());
expect::refusal(|| only("%x: tensor<1x4x4x2xi8>, %w: tensor<3x3x2x5xi8>, %p: i32, %y: tensor<1x2x2x5xi32>",
    `%r = linalg.conv_2d_nhwc_hwcf_q ins(%x, %w, %p, %p : tensor<1x4x4x2xi8>, tensor<3x3x2x5xi8>, i32, i32)
          outs(%y : tensor<1x2x2x5xi32>) -> tensor<1x2x2x5xi32>`).factor_zero_points());
expect::refusal(|| product("memref", 8, "f32", "f32").rematerialize());
