"""Register tiles over a transposed panel of the second points."""

import halide as hl

from harness.halide_parts import Pipeline, floats, tile_over_panel, x, y


def pipeline() -> Pipeline:
    a, b = floats("a", 2), floats("b", 2)
    panel, tile, out = hl.Func("panel"), hl.Func("tile"), hl.Func("out")
    k = hl.RDom([(0, a.width())])
    panel[x, y] = b[y, x]
    gap = a[k.x, y] - panel[x, k.x]
    tile[x, y] += gap * gap
    out[x, y] = tile[x, y]

    tile_over_panel(out, tile, panel, k, rows=8)
    return [a, b], out
