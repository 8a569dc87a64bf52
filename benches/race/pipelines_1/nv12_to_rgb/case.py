"""Full-range NV12 to interleaved RGB bytes, in 6-bit fixed point. `h` and `w` are the chroma"s."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (50, 70), "w": (100, 120)},
    "medium": {"h": (230, 250), "w": (310, 330)},
    "large": {"h": (1070, 1090), "w": (1910, 1930)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    luma = rng.integers(0, 256, (2 * h, 2 * w), dtype=np.uint8)
    chroma = rng.integers(0, 256, (h, w, 2), dtype=np.uint8)
    u, v = np.moveaxis(chroma.repeat(2, 0).repeat(2, 1).astype(np.int32) - 128, 2, 0)
    y = luma.astype(np.int32) * 64 + 32
    rgb = np.stack([y + 90 * v, y - 22 * u - 46 * v, y + 113 * u], 2) >> 6
    return Problem([luma, chroma], [np.clip(rgb, 0, 255).astype(np.uint8)])
