"""Builds a case with each compiler, and calls what that gives."""

import ctypes
import hashlib
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.environment import LANECRAFT, cache
from common.library import bind, describe

from .cases import Case

CACHE = cache("bench") / "nests"
CLANG = str(Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")) / "clang")
PEERS = {
    "clang": [CLANG],
    "polly": [CLANG, "-mllvm", "-polly"],
    "gcc": ["gcc", "-mprefer-vector-width=512"],
}
C_FLAGS = ["-O3", "-march=native", "-fno-math-errno", "-fPIC", "-shared", "-w"]


class Kernel(NamedTuple):
    call: Callable[[], object]
    #: The arguments after a call. A returned tensor stands for the last, where C leaves it.
    results: Callable[[], list[np.ndarray]]


def build_peer(who: str, case: Case) -> Path:
    library = CACHE / f"{hashlib.sha256(case.c.encode()).hexdigest()[:16]}-{who}.so"
    if not library.exists():
        flags = case.c.partition("// flags:")[2].partition("\n")[0].split()
        command = [*PEERS[who], *C_FLAGS, *flags, "-x", "c", "-", "-lm", "-o", str(library)]
        subprocess.run(command, input=case.c, text=True, check=True)
    return library


def load_peer(library: Path, arrays: list[np.ndarray]) -> Kernel:
    function = ctypes.CDLL(str(library)).kernel
    function.restype, pointers = None, [ctypes.c_void_p(array.ctypes.data) for array in arrays]
    return Kernel(lambda: function(*pointers), lambda: arrays)


def build_ours(case: Case, script: list[str], library: Path) -> None:
    """`script` may go on with options."""
    payload = library.with_suffix(".mlir")
    payload.write_text(case.mlir)
    command = [str(LANECRAFT), "run", script[0], str(payload), *script[1:], "-o", str(library)]
    if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        raise RuntimeError(done.stderr.partition("\n")[0])


def load_ours(library: Path, case: Case, arrays: list[np.ndarray]) -> Kernel:
    if "->" in case.signature:
        call, view = bind(library, "kernel", arrays, arrays[-1])
        return Kernel(call, lambda: [*arrays[:-1], view()])
    function = ctypes.CDLL(str(library))["_mlir_ciface_kernel"]
    descriptors = [(ctypes.c_int64 * len(fields))(*fields) for fields in map(describe, arrays)]
    function.restype = None
    return Kernel(lambda: function(*descriptors), lambda: arrays)
