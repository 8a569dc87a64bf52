"""A 1-4-6-4-1 blur of bytes that keeps every other row and column. The input holds the border."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (50, 70), "w": (100, 120)},
    "medium": {"h": (230, 250), "w": (310, 330)},
    "large": {"h": (1070, 1090), "w": (1910, 1930)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    image = rng.integers(0, 256, (2 * h + 3, 2 * w + 3), dtype=np.uint8)
    p, taps = image.astype(np.int32), (1, 4, 6, 4, 1)
    down = np.sum([t * p[i : i + 2 * h : 2] for i, t in enumerate(taps)], axis=0)
    across = np.sum([t * down[:, i : i + 2 * w : 2] for i, t in enumerate(taps)], axis=0)
    return Problem([image], [((across + 128) >> 8).astype(np.uint8)])
