"""One pass down the image: eroded rows slide through a ring, and the vertical passes keep one row each."""

import halide as hl

from harness.halide_parts import Pipeline


def pipeline() -> Pipeline:
    p = hl.ImageParam(hl.UInt(8), 2, "image")
    x, y = hl.Var("x"), hl.Var("y")
    low, eroded, high, out = (hl.Func(it) for it in ("low", "eroded", "high", "out"))
    low[x, y] = hl.min(*[p[x, y + k] for k in range(7)])
    eroded[x, y] = hl.min(*[low[x + k, y] for k in range(7)])
    high[x, y] = hl.max(*[eroded[x, y + k] for k in range(7)])
    out[x, y] = p[x + 6, y + 6] - hl.max(*[high[x + k, y] for k in range(7)])

    out.vectorize(x, 64)
    eroded.store_root().compute_at(out, y).fold_storage(y, 8).align_storage(x, 64).vectorize(
        x, 64, hl.TailStrategy.ShiftInwards
    )
    low.compute_at(eroded, y).hoist_storage_root().vectorize(x, 64, hl.TailStrategy.ShiftInwards)
    high.compute_at(out, y).hoist_storage_root().vectorize(x, 64, hl.TailStrategy.ShiftInwards)
    return [p], out
