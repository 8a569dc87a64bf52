let op = payload.match_op("linalg.generic");
print(attempt(|| { op.tile([4, 0]); op.tile([1, 1, 1]); }));
print(payload.find_ops("scf.for").len());
try { op.tile([-1]) } catch (refusal) { print(refusal.message) }
print(attempt(|| op.tile([0, 2])));
