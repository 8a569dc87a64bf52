// Panels of the output, each in tiles that stay in registers for the whole sum.
import "products" as products;

let vectors = knob("vectors", [target.registers / 8, 2, 3]);
products::multiply(payload.match_op("linalg.conv_2d_nhwc_hwcf"), vectors, knob("packed", [false, true]), knob("depth", [1, 2]));
