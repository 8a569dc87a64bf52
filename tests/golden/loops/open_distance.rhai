// Each branch's condition decides the dependence, forwards and backwards.
payload.widen_subscripts();
for function in payload.functions {
    let copies = function.match_op("affine.for");
    copies.specialize_distance(4);
    print(copies.to_array().map(|copy| attempt(|| copy.super_vectorize([4]))));
}
