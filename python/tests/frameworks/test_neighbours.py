"""Packages that bring an LLVM or an OpenMP runtime of their own, in the same process."""

import subprocess
import sys

import pytest
from payloads import ROOT

#: Each doubles `x` with code that it compiles or runs on threads.
USES = {
    "lanecraft": """
import lanecraft, payloads
script = lanecraft.Script('payload.match_op("linalg.add").tile_parallel([16]);')
double = lanecraft.compile(payloads.doubling(), script, threads=2)
y = double(x)""",
    "torch": """
import torch
y = (torch.from_numpy(x) * 2).numpy()""",
    "jax": """
import jax
y = jax.jit(lambda x: x + x)(x)""",
    "numba": """
import numba
y = numba.njit(parallel=True)(lambda x: x + x)(x)""",
    "halide": """
import halide
f, i, j = halide.Func(), halide.Var(), halide.Var()
f[i, j] = halide.Buffer(x)[i, j] * 2
y = np.array(f.parallel(j).realize(list(x.shape)))""",
}
START = "import numpy as np\nx = np.arange(512 * 512, dtype=np.float32).reshape(512, 512)"
CHECK = "\nassert (y == 2 * x).all()"
JAX_ARRAYS = "\ny = double(jax.numpy.asarray(x))"


@pytest.mark.parametrize("order", [list(USES), list(reversed(USES))], ids=["first", "last"])
def test_each_works_before_and_after_the_others(order: list[str]) -> None:
    steps = [USES[name] for name in order * 2] + [JAX_ARRAYS]
    program = START + "".join(step + CHECK for step in steps)
    subprocess.run([sys.executable, "-c", program], cwd=ROOT / "python/tests", check=True)
