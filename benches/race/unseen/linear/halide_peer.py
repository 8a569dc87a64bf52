"""Register tiles over a transposed panel of the weights, clamped as they are stored."""

import halide as hl

from harness.halide_parts import LANES, SHIFTED, Pipeline, floats, x, xi, y, yi


def pipeline() -> Pipeline:
    image, weights, bias = floats("image", 2), floats("weights", 2), floats("bias", 1)
    panel, tile, out = hl.Func("panel"), hl.Func("tile"), hl.Func("out")
    k = hl.RDom([(0, image.width())])
    panel[x, y] = weights[y, x]
    tile[x, y] += image[k.x, y] * panel[x, k.x]
    out[x, y] = hl.max(tile[x, y] + bias[x], 0)

    width = out.output_buffer().width()
    for columns in (32, 16):
        stage = out.specialize(width >= columns) if columns > LANES else out
        stage.tile(x, y, xi, yi, columns, 11, SHIFTED).reorder(xi, yi, y, x)
        stage.vectorize(xi, LANES).unroll(xi).unroll(yi)
    tile.compute_at(out, y).vectorize(x, LANES).unroll(x).unroll(y)
    tile.update().reorder(x, y, k.x).vectorize(x, LANES).unroll(x).unroll(y)
    panel.compute_at(out, x).store_in(hl.MemoryType.Stack).vectorize(x, LANES).unroll(x)
    return [image, weights, bias], out
