"""Attention"s weighted sum over a value cache of signed bytes with a scale for each token. Four heads share a group."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"g": (2, 2), "n": (100, 140)},
    "medium": {"g": (4, 4), "n": (1000, 1040)},
    "large": {"g": (8, 8), "n": (16000, 16040)},
}


def problem(rng: np.random.Generator, g: int, n: int) -> Problem:
    p = rng.random((g, 4, n), dtype=np.float32) * np.float32(2 / n)
    v, scale = (
        rng.integers(-127, 128, (g, n, 128), dtype=np.int8),
        rng.uniform(0.005, 0.03, (g, n)).astype(np.float32),
    )
    return Problem(
        [p, v, scale],
        [(p.astype(np.float64) * scale[:, None]) @ v.astype(np.float64)],
        multiply_adds=g * n * 512,
    )
