"""Register tiles over a transposed panel of the weights, clamped as they are stored."""

import halide as hl

from harness.halide_parts import Pipeline, floats, tile_over_panel, x, y


def pipeline() -> Pipeline:
    image, weights, bias = floats("image", 2), floats("weights", 2), floats("bias", 1)
    panel, tile, out = hl.Func("panel"), hl.Func("tile"), hl.Func("out")
    k = hl.RDom([(0, image.width())])
    panel[x, y] = weights[y, x]
    tile[x, y] += image[k.x, y] * panel[x, k.x]
    out[x, y] = hl.max(tile[x, y] + bias[x], 0)

    tile_over_panel(out, tile, panel, k, rows=11)
    return [image, weights, bias], out
