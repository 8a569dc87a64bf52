// The last op has the queries in another loop than the product before it.
import "auto";
if payload.find_ops("vector.contract").to_array().some(|op| op.type.shape[-1] < 4) { throw "the queries are not in the lanes"; }
