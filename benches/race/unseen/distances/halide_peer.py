"""Register tiles over a transposed panel of the second points."""

import halide as hl

from harness.halide_parts import LANES, SHIFTED, Pipeline, floats, x, xi, y, yi


def pipeline() -> Pipeline:
    a, b = floats("a", 2), floats("b", 2)
    panel, tile, out = hl.Func("panel"), hl.Func("tile"), hl.Func("out")
    k = hl.RDom([(0, a.width())])
    panel[x, y] = b[y, x]
    gap = a[k.x, y] - panel[x, k.x]
    tile[x, y] += gap * gap
    out[x, y] = tile[x, y]

    width = out.output_buffer().width()
    for columns in (32, 16):
        stage = out.specialize(width >= columns) if columns > LANES else out
        stage.tile(x, y, xi, yi, columns, 8, SHIFTED).reorder(xi, yi, y, x)
        stage.vectorize(xi, LANES).unroll(xi).unroll(yi)
    tile.compute_at(out, y).vectorize(x, LANES).unroll(x).unroll(y)
    tile.update().reorder(x, y, k.x).vectorize(x, LANES).unroll(x).unroll(y)
    panel.compute_at(out, x).store_in(hl.MemoryType.Stack).vectorize(x, LANES).unroll(x)
    return [a, b], out
