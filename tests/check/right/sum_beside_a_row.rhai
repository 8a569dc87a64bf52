// The rows of the first output run along the sum, which has no `reassoc`.
import "auto";
for sum in payload.find_ops("vector.multi_reduction") {
    if sum.operands[0].type.shape.some(|size| size > 1) { throw "the sum has lanes"; }
}
