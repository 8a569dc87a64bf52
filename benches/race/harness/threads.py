"""The race on all cores: lanecraft and Halide, each beside its own one-thread schedule."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from . import build, measure
from .build import Failure, Product
from .case import Kernel
from .native import KernelCall, entry_point, shim

CONTESTANTS = ("H", "H*", "L", "L*")
TURN_SECONDS = 0.05
#: Idle workers spin for a few milliseconds, and would take a core from the next contestant.
REST_SECONDS = 0.02


def build_contestants(kernel: Kernel, product: Product, scratch: Path) -> dict[str, Path | Failure]:
    def parallel_halide() -> Path:
        out = scratch / f"{kernel.name}-halide" / "out.so"
        out.parent.mkdir()
        build.build_halide(out, kernel, "parallel_pipeline")
        return out

    recipes: list[Callable[[], Path]] = [
        lambda: build.build_peer(kernel, "halide"),
        parallel_halide,
        lambda: product.build(kernel, "lanecraft", scratch),
        lambda: product.build(kernel, "threads", scratch),
    ]
    return dict(zip(CONTESTANTS, map(build.attempt, recipes), strict=True))


def race_row(
    kernel: Kernel, size: str, seed: int, built: dict[str, Path | Failure], seconds: float
) -> measure.Row:
    extents, problem = kernel.draw(size, seed)
    row = measure.Row(kernel.name, size, extents)
    libraries = measure.qualify(row, kernel, problem, built)

    def time_all() -> dict[str, float]:
        shim().retain_heap()
        shim().use_wall_clock()
        call = KernelCall(problem, kernel.returns_tensor, fenced=False)
        best = dict.fromkeys(libraries, math.inf)
        for _ in range(math.ceil(seconds / TURN_SECONDS / len(CONTESTANTS))):
            for name, library in libraries.items():
                time.sleep(REST_SECONDS)
                turn = measure.interleave({name: (call, entry_point(library))}, TURN_SECONDS)
                best[name] = min(best[name], turn[name])
        return best

    row.seconds = measure.isolated(time_all, measure.TIMEOUT_SECONDS + 4 * seconds)
    return row
