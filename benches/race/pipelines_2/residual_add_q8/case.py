"""A quantized residual add with ReLU: three zero points, and two multipliers with 14 fractional bits."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"n": (8000, 8200)},
    "medium": {"n": (200000, 200200)},
    "large": {"n": (12000000, 12000200)},
}


def problem(rng: np.random.Generator, n: int) -> Problem:
    a, b = rng.integers(0, 256, (2, n), dtype=np.uint8)
    zero, scale = (
        rng.integers(90, 140, 3, dtype=np.uint8),
        rng.integers(7000, 15000, 2, dtype=np.int16),
    )
    s = (a.astype(np.int32) - zero[0]) * scale[0] + (b.astype(np.int32) - zero[1]) * scale[1]
    return Problem(
        [a, b, zero, scale], [np.clip(((s + 8192) >> 14) + zero[2], zero[2], 255).astype(np.uint8)]
    )
