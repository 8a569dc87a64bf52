"""A dense layer: a product with transposed weights, a bias and a clamp."""

import numpy as np

from harness.case import Problem, cube, normal, wide

SHAPES = cube("mnk", small=(17, 61), medium=(200, 260), large=(900, 1100))


def problem(rng: np.random.Generator, m: int, n: int, k: int) -> Problem:
    x, weights, bias = normal(rng, m, k), normal(rng, n, k), normal(rng, n)
    out = np.maximum(wide(x) @ wide(weights).T + bias, 0)
    return Problem([x, weights, bias], [out], multiply_adds=m * n * k)
