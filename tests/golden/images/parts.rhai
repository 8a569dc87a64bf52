payload.match_op(["tensor.concat", "tensor.insert_slice"]).to_lookups();
payload.canonicalize();
