// payload: uneven_maps.mlir
// No slice suits a floordiv or a reversal, so the body loads those inputs.
payload.match_op("linalg.generic").tile([5]);
payload.cse();
