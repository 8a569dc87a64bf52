// A sum in `i32` may wrap. As a subscript it is contiguous all the same, and as data it wraps.
for function in payload.functions { function.match_op("scf.for").super_vectorize([4]); }
