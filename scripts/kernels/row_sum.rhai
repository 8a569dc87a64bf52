import "sums" as sums;
payload.fuse_elementwise();
sums::by_length(payload.match_op("linalg.*", |op| op.is_structured)[-1], knob("limit", [128, 1024]), knob("rows", [8, 4, 16]), knob("vectors", [4, 2, 1]));
