// The variable is carried by the innermost loop alone.
// payload: factor.mlir
payload.promote_scalars();
