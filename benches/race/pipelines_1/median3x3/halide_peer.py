"""All in registers: only the first and last pixel of a row are scalar. Rows have at least 66 pixels."""

import halide as hl

from harness.halide_parts import Pipeline


def pipeline() -> Pipeline:
    image = hl.ImageParam(hl.UInt(8), 2, "image")
    x, y, out = hl.Var("x"), hl.Var("y"), hl.Func("out")
    w, h = image.dim(0).extent(), image.dim(1).extent()
    mid = lambda a, b, c: hl.max(hl.min(a, b), hl.min(hl.max(a, b), c))
    column = lambda at: [image[at, hl.clamp(y + d, 0, h - 1)] for d in (-1, 0, 1)]

    def median(*at):
        columns = [column(it) for it in at]
        return mid(
            hl.max(*[hl.min(*c) for c in columns]),
            mid(*[mid(*c) for c in columns]),
            hl.min(*[hl.max(*c) for c in columns]),
        )

    out[x, y] = hl.undef(hl.UInt(8))
    # Whole vectors over the interior, the last one shifted inwards; then the two edge pixels.
    r = hl.RDom([hl.Range(0, 64), hl.Range(0, (w + 61) // 64)])
    at = hl.min(r.y * 64, w - 66) + 1 + r.x
    out[at, y] = median(at - 1, at, at + 1)
    out[0, y] = median(0, 0, 1)
    out[w - 1, y] = median(w - 2, w - 1, w - 1)
    out.update(0).allow_race_conditions().vectorize(r.x)
    out.update(1).unscheduled()
    out.update(2).unscheduled()
    return [image], out
