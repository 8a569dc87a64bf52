"""Harris corner response: Sobel gradients, their products, 3x3 sums. The input is 4 larger each way."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (60, 80), "w": (130, 150)},
    "medium": {"h": (250, 270), "w": (380, 400)},
    "large": {"h": (1530, 1550), "w": (2550, 2570)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    image = rng.random((h + 4, w + 4), dtype=np.float32)
    p = image.astype(np.float64)
    dx, dy = p[:, 2:] - p[:, :-2], p[2:] - p[:-2]
    gx, gy = (dx[:-2] + 2 * dx[1:-1] + dx[2:]) / 12, (dy[:, :-2] + 2 * dy[:, 1:-1] + dy[:, 2:]) / 12
    box = lambda a: np.sum([a[i : i + h, j : j + w] for i in range(3) for j in range(3)], axis=0)
    xx, yy, xy = box(gx * gx), box(gy * gy), box(gx * gy)
    return Problem([image], [xx * yy - xy * xy - 0.04 * (xx + yy) ** 2], 1e-4)
