"""A filter along one long signal."""

import numpy as np

from harness.case import Problem, normal, wide

SHAPES = {
    "small": {"n": (170, 610), "taps": (5, 15)},
    "medium": {"n": (40000, 60000), "taps": (17, 47)},
    "large": {"n": (4000000, 5000000), "taps": (17, 47)},
}


def problem(rng: np.random.Generator, n: int, taps: int) -> Problem:
    signal, weights = normal(rng, n + taps - 1), normal(rng, taps)
    out = np.correlate(wide(signal), wide(weights))
    return Problem([signal, weights], [out], multiply_adds=n * taps)
