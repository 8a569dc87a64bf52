// Three passes over each block of rows: the maximum, the exponentials with their sum, the division.
import "sums" as sums;

payload.fuse_elementwise();
sums::pipeline(payload.match_op("linalg.generic")[-1], knob("rows", [target.registers / 4, 4, 16]));
