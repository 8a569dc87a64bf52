// out[i] = sum of x[i, :]
import "sums" as sums;

sums::alone(payload.match_op("linalg.generic"), knob("rows", [target.registers / 4, 4, 16]));
