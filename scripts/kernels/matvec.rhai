// out = a @ x
import "sums" as sums;

sums::alone(payload.match_op("linalg.matvec"), knob("rows", [target.registers / 4, 4, 16]));
