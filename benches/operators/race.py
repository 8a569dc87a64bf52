"""Exports everyday PyTorch operators through torch-mlir, compiles each with `auto`, and checks and
times it beside PyTorch on one thread. It needs the packages `torch` and `iree-turbine`.
"""

import argparse
import ctypes
import os
import subprocess
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from iree.compiler.extras.fx_importer import FxImporter
from iree.compiler.tools.binaries import find_tool
from iree.turbine.aot import current_aot_decompositions
from operators import OPERATORS, Operator

PIPELINE = (
    "builtin.module(torchdynamo-export-to-torch-backend-pipeline,"
    "torch-backend-to-linalg-on-tensors-backend-pipeline)"
)
# Of the largest element of the answer.
TOLERANCE = 1e-4


class Wrapper(torch.nn.Module):
    def __init__(self, operator: Operator) -> None:
        super().__init__()
        self.operator = operator

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.operator.function(*inputs)


def run(command: list[str], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{Path(command[0]).name}: {done.stderr}")
    return done.stdout


def export(operator: Operator) -> str:
    program = torch.export.export(Wrapper(operator), operator.inputs)
    importer = FxImporter()
    importer.import_frozen_program(program.run_decompositions(current_aot_decompositions()))
    # In a process of its own, as the front end aborts on some operators.
    return run([find_tool("iree-opt"), f"--pass-pipeline={PIPELINE}"], str(importer.module))


def load(library: Path, inputs: list[np.ndarray], like: np.ndarray) -> Callable[[], np.ndarray]:
    """The call to a library's `main`, which frees the result of the call before it."""
    function, free = ctypes.CDLL(str(library))._mlir_ciface_main, ctypes.CDLL(None).free
    free.argtypes = [ctypes.c_void_p]

    def descriptor(x: np.ndarray) -> ctypes.Array[ctypes.c_int64]:
        fields = [x.ctypes.data, x.ctypes.data, 0, *x.shape, *(s // x.itemsize for s in x.strides)]
        return (ctypes.c_int64 * len(fields))(*fields)

    arguments, result = [descriptor(x) for x in inputs], (ctypes.c_int64 * (3 + 2 * like.ndim))()

    def call() -> np.ndarray:
        if all(result[0] != argument[0] for argument in arguments):
            free(result[0])
        function(result, *arguments)
        data = (ctypes.c_char * like.nbytes).from_address(result[1] + result[2] * like.itemsize)
        return np.ndarray(like.shape, like.dtype, data)

    return call


def least_seconds(*calls: Callable[[], object]) -> list[float]:
    """The calls take turns, so that a busy machine slows them alike."""

    def seconds(call: Callable[[], object]) -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    turns = [[min(seconds(call) for _ in range(5)) for call in calls] for _ in range(6)]
    return [min(times) for times in zip(*turns)]


def race(name: str, folder: Path, lanecraft: str) -> list[float]:
    operator, payload, library = OPERATORS[name], folder / f"{name}.mlir", folder / f"{name}.so"
    if not payload.exists():
        payload.write_text(export(operator))
    run([lanecraft, "run", "auto", str(payload), "-o", str(library)])
    expected = operator.function(*operator.inputs).numpy()
    # A kernel may compute its result in an argument, so it gets copies.
    inputs = [x.clone().numpy() for x in operator.inputs]
    call, largest = load(library, inputs, expected), np.abs(expected.astype(float)).max()
    if not np.allclose(call(), expected, rtol=0, atol=TOLERANCE * largest):
        raise RuntimeError("the answer is wrong")
    return least_seconds(call, lambda: operator.function(*operator.inputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(OPERATORS), help="the default is all")
    parser.add_argument("--folder", type=Path, default="target/operators", help="keeps the exports")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    lanecraft = os.environ.get("LANECRAFT", "target/release/lanecraft")
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    print(f"{'operator':22}{'lanecraft us':>14}{'PyTorch us':>12}{'speed-up':>10}")
    speedups = []
    for name in options.names:
        try:
            ours, theirs = race(name, options.folder.resolve(), lanecraft)
        except Exception as error:  # noqa: BLE001: the front end raises errors of many kinds.
            print(f"{name:22}{' '.join(str(error).split())[:200]}", flush=True)
            continue
        speedups.append(theirs / ours)
        print(f"{name:22}{ours * 1e6:14.1f}{theirs * 1e6:12.1f}{speedups[-1]:10.2f}", flush=True)
    slow, mean = sum(each < 0.5 for each in speedups), np.exp(np.log(speedups).mean())
    print(f"{len(speedups)} of {len(options.names)} right; geomean {mean:.2f}x; {slow} under 0.5x")


if __name__ == "__main__":
    main()
