"""A 3x3 median of bytes with repeated edges: sort the columns, then take the middle of three."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (100, 120), "w": (200, 220)},
    "medium": {"h": (470, 490), "w": (630, 650)},
    "large": {"h": (2150, 2170), "w": (3830, 3850)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    image = rng.integers(0, 256, (h, w), dtype=np.uint8)
    p = np.pad(image, 1, mode="edge")
    taps = np.stack([p[i : i + h, j : j + w] for i in range(3) for j in range(3)], -1)
    return Problem([image], [np.ascontiguousarray(np.sort(taps, -1)[..., 4])])
