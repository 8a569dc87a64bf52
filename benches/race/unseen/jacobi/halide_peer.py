"""Four rows at a time, which share their loads."""

import halide as hl

from harness.halide_parts import LANES, SHIFTED, Pipeline, floats, x, xi, y, yi


def pipeline() -> Pipeline:
    image, out = floats("image", 2), hl.Func("out")
    around = image[x + 1, y] + image[x + 1, y + 2] + image[x, y + 1] + image[x + 2, y + 1]
    out[x, y] = (around + image[x + 1, y + 1]) * hl.f32(0.2)
    out.tile(x, y, xi, yi, LANES, 4, SHIFTED).vectorize(xi).unroll(yi)
    return [image], out
