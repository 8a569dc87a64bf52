// With one op inside, nothing changes.
// payload: lower_transfers.mlir
print(payload.decompose_mask());
