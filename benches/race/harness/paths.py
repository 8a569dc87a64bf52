"""Where things live. Imports only the standard library: `setup` and `race` need it first."""

import os
import tempfile
from pathlib import Path

HARNESS = Path(__file__).resolve().parent
BENCH = HARNESS.parent
PROJECT = BENCH.parent.parent
CACHE = Path(tempfile.gettempdir()) / f"lanecraft-bench-{os.getuid()}"
VENV = CACHE / "venv"
LLVM_BIN = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
