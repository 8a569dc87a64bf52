"""A case is the same loops as MLIR and as C. Both call them `kernel`."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from common.library import placed

from .translate import translate

SHAPED = re.compile(r"(?:memref|tensor)<((?:\d+x)*)(\w+)>")


@dataclass(frozen=True)
class Case:
    name: str
    mlir: str
    c: str
    #: The payload with static sizes, if `mlir` hides them.
    static: str | None = None

    @property
    def signature(self) -> str:
        return (self.static or self.mlir).partition("@kernel(")[2].partition("\n")[0]

    def arguments(self) -> list[np.ndarray]:
        """Data on which the kernel is well conditioned, as its `// data:` line asks."""
        data, rng = self.mlir.partition("// data: ")[2].partition("\n")[0], np.random.default_rng(0)
        arrays: list[np.ndarray] = []
        for dims, element in SHAPED.findall(self.signature.partition(")")[0]):
            values = draw(tuple(map(int, dims.split("x")[:-1])), element[0], data, rng)
            arrays.append(
                placed(values.astype(f"{element[0]}{int(element[1:]) // 8}"), len(arrays))
            )
        return arrays


def draw(shape: tuple[int, ...], kind: str, data: str, rng: np.random.Generator) -> np.ndarray:
    if kind == "i" and data == "rna":
        return rng.integers(0, 4, shape) * (len(shape) == 1)
    if kind == "i":
        return rng.integers(1, 1000, shape)
    floats = rng.random(shape)
    if data == "spd" and len(shape) == 2:
        return floats + floats.T + shape[0] * np.eye(shape[0])
    return floats / shape[0] if data == "small" else floats


def read(suite: Path) -> list[Case]:
    """From a folder of `NAME.mlir` and `NAME.c`, or from a file of nests for `translate`."""
    if suite.is_dir():
        payloads = sorted(suite.glob("*.mlir"))
        return [Case(it.stem, it.read_text(), it.with_suffix(".c").read_text()) for it in payloads]
    functions = [it for it in ast.parse(suite.read_text()).body if isinstance(it, ast.FunctionDef)]
    return [Case(function.name, *translate(function)) for function in functions]
