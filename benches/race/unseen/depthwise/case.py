"""A depthwise convolution with a 3x3 window."""

import numpy as np

from harness.case import Problem, normal, wide

SHAPES = {
    "small": {"h": (17, 23), "w": (17, 23), "c": (17, 31)},
    "medium": {"h": (25, 35), "w": (25, 35), "c": (49, 63)},
    "large": {"h": (170, 190), "w": (170, 190), "c": (130, 170)},
}


def problem(rng: np.random.Generator, h: int, w: int, c: int) -> Problem:
    image, weights = normal(rng, 1, h + 2, w + 2, c), normal(rng, 3, 3, c)
    taps = [wide(image[:, r : r + h, s : s + w]) * weights[r, s] for r, s in np.ndindex(3, 3)]
    return Problem([image, weights], [np.sum(taps, axis=0)], multiply_adds=9 * h * w * c)
