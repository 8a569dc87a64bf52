// Three passes over each block of rows: the mean, the variance, the scaling.
import "sums" as sums;

sums::pipeline(payload.match_op("linalg.generic")[-1], knob("rows", [target.registers / 4, 4, 16]));
