"""Eight registers of sums, each tap broadcast once for all of them."""

import halide as hl

from harness.halide_parts import LANES, SHIFTED, Pipeline, floats, x, xi


def pipeline() -> Pipeline:
    signal, weights = floats("signal", 1), floats("weights", 1)
    sums, out = hl.Func("sums"), hl.Func("out")
    k = hl.RDom([(0, weights.width())])
    sums[x] += signal[x + k.x] * weights[k.x]
    out[x] = sums[x]
    out.split(x, x, xi, 8 * LANES, SHIFTED).vectorize(xi, LANES).unroll(xi)
    sums.compute_at(out, x).vectorize(x, LANES).unroll(x)
    sums.update().reorder(x, k.x).vectorize(x, LANES).unroll(x)
    return [signal, weights], out
