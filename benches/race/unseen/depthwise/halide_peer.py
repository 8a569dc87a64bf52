"""Four neighbouring pixels at a time, which share their loads."""

import halide as hl

from harness.halide_parts import LANES, SHIFTED, Pipeline, floats, x, xi, y, yi, z


def pipeline() -> Pipeline:
    image, weights, out = floats("image", 4), floats("weights", 3), hl.Func("out")
    n = hl.Var("n")
    taps = [image[x, y + s, z + r, n] * weights[x, s, r] for r in range(3) for s in range(3)]
    out[x, y, z, n] = sum(taps[1:], taps[0])
    out.tile(x, y, xi, yi, LANES, 4, SHIFTED).vectorize(xi).unroll(yi)
    return [image, weights], out
