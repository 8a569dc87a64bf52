"""A 3x3 depthwise convolution of unsigned by signed bytes in HWC, requantized for each channel."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (12, 16), "w": (12, 16), "c": (100, 120)},
    "medium": {"h": (28, 32), "w": (28, 32), "c": (230, 250)},
    "large": {"h": (110, 114), "w": (110, 114), "c": (360, 380)},
}


def problem(rng: np.random.Generator, h: int, w: int, c: int) -> Problem:
    x = rng.integers(0, 256, (h + 2, w + 2, c), dtype=np.uint8)
    k = rng.integers(-127, 128, (3, 3, c), dtype=np.int8)
    bias = rng.integers(-20000, 20000, c, dtype=np.int32)
    scale = rng.uniform(0.001, 0.004, c).astype(np.float32)
    sums = bias + sum(
        x[i : i + h, j : j + w].astype(np.int32) * k[i, j] for i in range(3) for j in range(3)
    )
    out = np.clip(np.rint(sums.astype(np.float32) * scale) + 128, 0, 255).astype(np.uint8)
    return Problem([x, k, bias, scale], [out])
