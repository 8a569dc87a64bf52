"""Bilinear demosaicing of RGGB bytes to packed RGBA. The input holds a border of one."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (70, 90), "w": (130, 150)},
    "medium": {"h": (330, 350), "w": (470, 490)},
    "large": {"h": (2150, 2170), "w": (3830, 3850)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    raw = rng.integers(0, 256, (h + 2, w + 2), dtype=np.uint8)
    at = lambda i, j: raw[i : i + h, j : j + w].astype(np.int32)
    own, across, down = at(1, 1), at(1, 0) + at(1, 2), at(0, 1) + at(2, 1)
    plus, cross = (across + down + 2) >> 2, (at(0, 0) + at(0, 2) + at(2, 0) + at(2, 2) + 2) >> 2
    across, down = (across + 1) >> 1, (down + 1) >> 1
    site = np.arange(h)[:, None] % 2 * 2 + np.arange(w) % 2
    r, g, b = (
        np.choose(site, it)
        for it in ([own, across, down, cross], [plus, own, own, plus], [cross, down, across, own])
    )
    return Problem([raw], [(r | g << 8 | b << 16).astype(np.uint32) | 255 << 24])
