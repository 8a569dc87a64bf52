"""Where things live."""

import os
from pathlib import Path

from common.environment import cache

HARNESS = Path(__file__).resolve().parent
BENCH = HARNESS.parent
PROJECT = BENCH.parent.parent
CACHE = cache("bench")
LLVM_BIN = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
