"""He"s guided filter with separable 5x5 means. The inputs are 8 larger each way."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (50, 70), "w": (100, 120)},
    "medium": {"h": (200, 220), "w": (300, 320)},
    "large": {"h": (1070, 1090), "w": (1910, 1930)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    guide, noise = rng.random((2, h + 8, w + 8), dtype=np.float32)
    image = (guide + noise) / 2
    g, p = guide.astype(np.float64), image.astype(np.float64)

    def mean(a):
        a = sum(a[k : a.shape[0] - 4 + k] for k in range(5))
        return sum(a[:, k : a.shape[1] - 4 + k] for k in range(5)) / 25

    mg, mp = mean(g), mean(p)
    a = (mean(g * p) - mg * mp) / (mean(g * g) - mg * mg + 0.01)
    return Problem([guide, image], [mean(a) * g[4:-4, 4:-4] + mean(mp - a * mg)], 1e-4)
