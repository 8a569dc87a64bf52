"""A five-point stencil, written as affine loops over memrefs."""

import numpy as np

from harness.case import Problem, cube, normal, wide

SHAPES = cube("mn", small=(17, 61), medium=(200, 260), large=(2300, 2600))


def problem(rng: np.random.Generator, m: int, n: int) -> Problem:
    x = normal(rng, m + 2, n + 2)
    around = wide(x[:-2, 1:-1]) + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:]
    return Problem([x], [0.2 * (around + x[1:-1, 1:-1])], tolerance=2e-6)
