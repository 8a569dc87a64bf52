// These ops mean what they do only where they stand.
for name in ["vector.transfer_write", "arith.addi", "linalg.index", "memref.alloca", "affine.apply"] {
    try { payload.match_op(name).outline("part"); } catch (refusal) { print(refusal.message); }
}
try { payload.annotate("mark"); } catch (refusal) { print(refusal.message); }
