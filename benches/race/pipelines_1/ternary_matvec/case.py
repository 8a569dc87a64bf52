"""Two-bit weights by signed bytes. A group is 256 weights in 64 bytes: low fields first, each less 1."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"m": (60, 70), "g": (5, 7)},
    "medium": {"m": (500, 520), "g": (9, 11)},
    "large": {"m": (6900, 6930), "g": (17, 20)},
}


def problem(rng: np.random.Generator, m: int, g: int) -> Problem:
    codes = rng.integers(0, 3, (m, g, 4, 64), dtype=np.uint8)
    w = codes[:, :, 0] | codes[:, :, 1] << 2 | codes[:, :, 2] << 4 | codes[:, :, 3] << 6
    x = rng.integers(-127, 128, (g, 4, 64), dtype=np.int8)
    scale = rng.standard_normal(m, dtype=np.float32)
    dots = (codes.reshape(m, -1).astype(np.int32) - 1) @ x.reshape(-1).astype(np.int32)
    return Problem([w, scale, x], [dots * scale.astype(np.float64)], 1e-5, m * g * 256, "i8")
