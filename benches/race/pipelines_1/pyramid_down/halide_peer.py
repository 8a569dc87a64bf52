"""The vertical pass is one row of words, which the horizontal pass reads with stride 2."""

import halide as hl

from harness.halide_parts import Pipeline


def pipeline() -> Pipeline:
    image = hl.ImageParam(hl.UInt(8), 2, "image")
    x, y, down, out = hl.Var("x"), hl.Var("y"), hl.Func("down"), hl.Func("out")
    blur = lambda f: f(0) + f(4) + (f(1) + f(3)) * 4 + f(2) * 6
    down[x, y] = blur(lambda d: hl.u16(image[x, 2 * y + d]))
    out[x, y] = hl.u8((blur(lambda d: down[2 * x + d, y]) + 128) >> 8)

    out.vectorize(x, 32)
    down.store_root().compute_at(out, y).fold_storage(y, 1).vectorize(x, 64)
    return [image], out
