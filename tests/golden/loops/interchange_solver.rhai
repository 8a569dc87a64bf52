// The sum moves into its element, and the division to where `k` reaches `j`.
// payload: factor.mlir
payload.promote_scalars();
payload.named("j")[0].interchange([1, 0]);
