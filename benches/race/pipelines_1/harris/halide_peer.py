"""As in Halide's own harris app: the gradients slide down the image together, and the rest is inline."""

import halide as hl

from harness.halide_parts import Pipeline


def pipeline() -> Pipeline:
    p = hl.ImageParam(hl.Float(32), 2, "image")
    x, y = hl.Var("x"), hl.Var("y")
    gx, gy, out = hl.Func("gx"), hl.Func("gy"), hl.Func("out")
    smooth = lambda f: (f(0) + f(1) * 2 + f(2)) * hl.f32(1 / 12)
    gx[x, y] = smooth(lambda d: p[x + 2, y + d] - p[x, y + d])
    gy[x, y] = smooth(lambda d: p[x + d, y + 2] - p[x + d, y])

    def box(a, b):
        terms = [a[x + j, y + i] * b[x + j, y + i] for i in range(3) for j in range(3)]
        return sum(terms[1:], terms[0])

    xx, yy, xy = box(gx, gx), box(gy, gy), box(gx, gy)
    out[x, y] = xx * yy - xy * xy - (xx + yy) * (xx + yy) * hl.f32(0.04)

    out.vectorize(x, 16)
    for g in (gx, gy):
        g.store_root().compute_at(out, y).fold_storage(y, 4).align_storage(x, 16).vectorize(x, 16)
    gx.compute_with(gy, x)
    return [p], out
