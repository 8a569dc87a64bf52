"""One pass down the image: the coefficients slide through a ring, and the column sums keep one row each."""

import halide as hl

from harness.halide_parts import Pipeline


def pipeline() -> Pipeline:
    g, p = (hl.ImageParam(hl.Float(32), 2, it) for it in ("guide", "image"))
    x, y = hl.Var("x"), hl.Var("y")
    columns, line, lines, out = (hl.Func(it) for it in ("columns", "line", "lines", "out"))
    five = lambda f: (f(0) + f(1)) + (f(2) + f(3)) + f(4)
    G, P = (lambda k: g[x, y + k]), (lambda k: p[x, y + k])
    columns[x, y] = (five(G), five(P), five(lambda k: G(k) * G(k)), five(lambda k: G(k) * P(k)))
    mg, mp, gg, gp = (five(lambda k, c=c: columns[x + k, y][c]) * hl.f32(0.04) for c in range(4))
    a = (gp - mg * mp) / (gg - mg * mg + hl.f32(0.01))
    line[x, y] = (a, mp - a * mg)
    lines[x, y] = tuple(five(lambda k, c=c: line[x, y + k][c]) for c in range(2))
    sa, sb = (five(lambda k, c=c: lines[x + k, y][c]) for c in range(2))
    out[x, y] = (sa * g[x + 4, y + 4] + sb) * hl.f32(0.04)

    out.vectorize(x, 16)
    line.store_root().compute_at(out, y).fold_storage(y, 8).align_storage(x, 16).vectorize(
        x, 16, hl.TailStrategy.ShiftInwards
    )
    columns.compute_at(line, y).hoist_storage_root().vectorize(x, 16, hl.TailStrategy.ShiftInwards)
    lines.compute_at(out, y).hoist_storage_root().vectorize(x, 16, hl.TailStrategy.ShiftInwards)
    return [g, p], out
