"""Panels of columns, each summed in registers from top to bottom."""

import halide as hl

from harness.halide_parts import LANES, SHIFTED, Pipeline, floats, x, xi


def pipeline() -> Pipeline:
    image, sums, out = floats("image", 2), hl.Func("sums"), hl.Func("out")
    row = hl.RDom([(0, image.height())])
    sums[x] += image[x, row.x]
    out[x] = sums[x]

    width = out.output_buffer().width()
    for columns in (128, 32, 16):
        stage = out.specialize(width >= columns) if columns > LANES else out
        stage.split(x, x, xi, columns, SHIFTED).vectorize(xi, LANES).unroll(xi)
    sums.compute_at(out, x).vectorize(x, LANES).unroll(x)
    sums.update().reorder(x, row.x).vectorize(x, LANES).unroll(x)
    return [image], out
