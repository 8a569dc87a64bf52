"""The squared distance between each pair of points: a sum that is no product."""

import numpy as np

from harness.case import Problem, cube, normal, wide

SHAPES = cube("mnk", small=(17, 61), medium=(200, 260), large=(500, 600))


def problem(rng: np.random.Generator, m: int, n: int, k: int) -> Problem:
    a, b = normal(rng, m, k), normal(rng, n, k)
    squares = (wide(a) ** 2).sum(axis=1)[:, None] + (wide(b) ** 2).sum(axis=1)
    return Problem([a, b], [squares - 2 * wide(a) @ wide(b).T], multiply_adds=m * n * k)
