"""From torch-mlir's own dialects down to linalg, with the tools in `iree-base-compiler`."""

import importlib
import io
import os
import re
from types import ModuleType
from typing import Any

from ._error import Error
from ._module import Module

TO_LINALG = "--torch-backend-to-linalg-on-tensors-backend-pipeline"


def require(module: str, extra: str) -> ModuleType:
    """Imports a module that comes with one of the package's extras."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        advice = f"help: `pip install 'lanecraft[{extra}]'` adds it"
        raise Error(f"error: cannot import `{module}`: {error}\n  = {advice}", "fault") from error


def lower(operation: Any, pipeline: str, name: str) -> Module:
    """Runs `pipeline` on an imported module, and then the one to linalg, keeping its locations.

    That is done in a process of its own, since a pass aborts on some graphs.
    """
    import subprocess

    from iree.compiler.tools.binaries import find_tool

    bytecode = io.BytesIO()
    operation.write_bytecode(bytecode)
    options = ["--mlir-print-debuginfo", "--mlir-print-op-on-diagnostic=false"]
    command = [find_tool("iree-opt"), pipeline, TO_LINALG, *options]
    done = subprocess.run(command, input=bytecode.getbuffer(), capture_output=True, check=False)
    if done.returncode != 0:
        why = _reason(done.stderr.decode(errors="replace")) or f"status {done.returncode}"
        raise Error(f"error: torch-mlir cannot lower `{name}`: {why}")
    return Module.parse(done.stdout.decode(), os.path.basename(name))


def _reason(complaints: str) -> str:
    """The first error. For an op that it lacks, torch-mlir often blames a constant operand."""
    line = next((line for line in complaints.splitlines() if "error:" in line), "")
    culprits = (r'name = "torch\.([\w.]+)"', r"'torch\.((?:aten|prims?)\.[\w.]+)'", r'loc\("(.+?)"')
    found = (re.search(it, line) for it in culprits if "failed to legalize" in line)
    culprit = next(filter(None, found), None)
    return f"it has no lowering for `{culprit[1]}`" if culprit else line.replace("error: ", "", 1)
