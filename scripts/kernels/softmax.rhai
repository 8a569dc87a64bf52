import "sums" as sums;
payload.fuse_elementwise();
sums::by_rows(payload.match_op("linalg.*", |op| op.is_structured)[-1], knob("rows", [8, 4, 16]), knob("vectors", [1, 2]), knob("final", [1, 8]));
