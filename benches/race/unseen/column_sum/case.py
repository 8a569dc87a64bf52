"""A reduction across the rows."""

import numpy as np

from harness.case import Problem, cube, normal, wide

SHAPES = cube("mn", small=(17, 61), medium=(300, 380), large=(3300, 3600))


def problem(rng: np.random.Generator, m: int, n: int) -> Problem:
    x = normal(rng, m, n)
    return Problem([x], [wide(x).sum(axis=0)])
