"""Layer normalization from signed bytes to signed bytes, with integer moments. The output scale is in the gain."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (20, 40), "w": (310, 330)},
    "medium": {"h": (250, 270), "w": (760, 780)},
    "large": {"h": (4000, 4020), "w": (3060, 3080)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    x = rng.integers(-100, 100, (h, w), dtype=np.int8) + rng.integers(
        -28, 28, (h, 1), dtype=np.int8
    )
    gain, bias = (
        rng.uniform(30, 80, w).astype(np.float32),
        rng.uniform(-10, 10, w).astype(np.float32),
    )
    total, squares = (
        x.sum(1, np.int64)[:, None],
        (x.astype(np.int32) ** 2).sum(1, np.int64)[:, None],
    )
    n = np.float32(w)
    mean, inverse = (
        total.astype(np.float32) / n,
        n / np.sqrt((w * squares - total * total + 1).astype(np.float32)),
    )
    y = (((x - mean) * inverse).astype(np.float64) * gain + bias).astype(
        np.float32
    )  # a fused multiply-add
    return Problem([x, gain, bias], [np.clip(np.rint(y), -128, 127).astype(np.int8)])
