"""What the Python package itself costs: its import, a call, and memory over many calls and compiles.

Run it where the package is installed. PyTorch is timed too if it is there.
"""

import importlib.util
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import lanecraft

ROW = "tensor<8xf32>"
ADD = f"""func.func @add(%a: {ROW}, %b: {ROW}, %c: {ROW}) -> {ROW} {{
  %sum = linalg.add ins(%a, %b : {ROW}, {ROW}) outs(%c : {ROW}) -> {ROW}
  return %sum : {ROW}
}}"""
IMPORT = "import time; t = time.perf_counter(); import lanecraft; print(time.perf_counter() - t)"


def resident_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def show_call(what: str, call: Callable[[], object]) -> None:
    print(f"{what:32}{min(timeit.repeat(call, number=200, repeat=500)) / 200 * 1e6:8.2f} us")


def show_growth(what: str, step: Callable[[], object], count: int) -> None:
    timeit.timeit(step, number=count // 10)
    before = resident_megabytes()
    timeit.timeit(step, number=count)
    print(f"{f'growth over {count:,} {what}':32}{resident_megabytes() - before:8.2f} MB")


def main() -> None:
    seconds = min(float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(9))
    print(f"{'import':32}{seconds * 1e3:8.2f} ms")
    in_place, fresh = lanecraft.compile(ADD), lanecraft.compile(ADD, in_place=False)
    arrays = [np.ones(8, np.float32) for _ in range(3)]
    show_call("call on NumPy, in place", partial(in_place, *arrays))
    show_call("call on NumPy, new result", partial(fresh, *arrays))
    show_growth("calls", partial(fresh, *arrays), 100_000)
    show_growth("compiles", lambda: lanecraft.compile(ADD)(*arrays), 1_000)
    if importlib.util.find_spec("torch"):
        import torch

        tensors = [torch.ones(8) for _ in range(3)]
        show_call("call on PyTorch, in place", partial(in_place, *tensors))
        show_call("call on PyTorch, new result", partial(fresh, *tensors))
        show_growth("calls", partial(fresh, *tensors), 100_000)


if __name__ == "__main__":
    main()
