"""Exports everyday PyTorch operators through torch-mlir, compiles each with `auto`, and checks and
times it beside PyTorch on one thread.
"""

import argparse
import subprocess
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from common import front_end
from common.environment import LANECRAFT, cache
from common.library import load, placed

from .zoo import OPERATORS, Operator

# Of the largest element of the answer.
TOLERANCE = 1e-4


class Wrapper(torch.nn.Module):
    def __init__(self, operator: Operator) -> None:
        super().__init__()
        self.operator = operator

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.operator.function(*inputs)


def least_seconds(*calls: Callable[[], object]) -> list[float]:
    """The calls take turns, so that a busy machine slows them alike."""

    def seconds(call: Callable[[], object]) -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    turns = [[min(seconds(call) for _ in range(5)) for call in calls] for _ in range(6)]
    return [min(times) for times in zip(*turns)]


def race(name: str, folder: Path, script: Path) -> list[float]:
    operator, payload, library = OPERATORS[name], folder / f"{name}.mlir", folder / f"{name}.so"
    if not payload.exists():
        front_end.import_torch(Wrapper(operator), operator.inputs, folder / "front.mlir")
        front_end.lower(folder / "front.mlir", front_end.FROM_TORCH, payload)
    command = [str(LANECRAFT), "run", str(script), str(payload), "-o", str(library)]
    if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        raise RuntimeError(done.stderr)
    expected = operator.function(*operator.inputs).numpy()
    # A kernel may compute its result in an argument, so it gets copies.
    inputs = [placed(x.numpy(), position) for position, x in enumerate(operator.inputs)]
    call, largest = load(library, "main", inputs, expected), np.abs(expected.astype(float)).max()
    if not np.allclose(call(), expected, rtol=0, atol=TOLERANCE * largest):
        raise RuntimeError("the answer is wrong")
    return least_seconds(call, lambda: operator.function(*operator.inputs))


def main() -> None:
    parser = argparse.ArgumentParser(prog="race", description=__doc__)
    parser.add_argument("names", nargs="*", default=list(OPERATORS), help="the default is all")
    parser.add_argument("--folder", type=Path, default=cache("operators"), help="keeps the exports")
    parser.add_argument(
        "--reassoc", action="store_true", help="let float sums be reordered, as PyTorch does"
    )
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    script = options.folder / "schedule.rhai"
    prelude = 'payload.allow(["reassoc"]);' if options.reassoc else ""
    script.write_text(f'{prelude} import "auto" as auto;')
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    print(f"{'operator':22}{'lanecraft us':>14}{'PyTorch us':>12}{'speed-up':>10}")
    speedups = []
    for name in options.names:
        try:
            ours, theirs = race(name, options.folder.resolve(), script)
        except Exception as error:  # noqa: BLE001 (the front end raises many kinds)
            print(f"{name:22}{' '.join(str(error).split())[:200]}", flush=True)
            continue
        speedups.append(theirs / ours)
        print(f"{name:22}{ours * 1e6:14.1f}{theirs * 1e6:12.1f}{speedups[-1]:10.2f}", flush=True)
    slow, mean = sum(each < 0.5 for each in speedups), np.exp(np.log(speedups).mean())
    print(f"{len(speedups)} of {len(options.names)} right; geomean {mean:.2f}x; {slow} under 0.5x")


if __name__ == "__main__":
    main()
