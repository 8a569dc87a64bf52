"""A white top-hat of bytes: the image less its opening by a 7x7 square. The input is 12 larger each way."""

import numpy as np

from harness.case import Problem

SHAPES = {
    "small": {"h": (100, 120), "w": (200, 220)},
    "medium": {"h": (470, 490), "w": (630, 650)},
    "large": {"h": (2150, 2170), "w": (3830, 3850)},
}


def problem(rng: np.random.Generator, h: int, w: int) -> Problem:
    image = rng.integers(0, 256, (h + 12, w + 12), dtype=np.uint8)

    def square(a, pick):
        a = pick.reduce([a[k : a.shape[0] - 6 + k] for k in range(7)])
        return pick.reduce([a[:, k : a.shape[1] - 6 + k] for k in range(7)])

    return Problem([image], [image[6:-6, 6:-6] - square(square(image, np.minimum), np.maximum)])
