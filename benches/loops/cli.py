"""Races `auto`, and no script at all, against clang, clang with Polly, and gcc."""

import argparse
import json
import tempfile
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from .cases import Case, read
from .contestants import CACHE, PEERS, Kernel, build_ours, build_peer, load_ours, load_peer
from .variants import VARIANTS

#: The largest error allowed, as a share of an array's largest element. Integers must be equal.
TOLERANCE = {"float64": 1e-9, "float32": 1e-4, "float16": 2e-2}
SECONDS_A_CASE = 0.5
OURS = ["none", "auto"]


@dataclass
class Row:
    kernel: str
    seconds: dict[str, float] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def speedup(self, who: str, peers: list[str]) -> float:
        right = [self.seconds[peer] for peer in peers if peer not in self.failures]
        return np.nan if who in self.failures else min(right) / self.seconds[who]


def agree(got: np.ndarray, expected: np.ndarray) -> bool:
    error = np.abs(got.astype(np.float64) - expected).max()
    return bool(error <= TOLERANCE.get(got.dtype.name, 0) * np.abs(expected).max())


def measure(row: Row, calls: dict[str, Kernel], arrays: list[np.ndarray]) -> None:
    """The calls take turns, each from the same data. The first one's results are taken as right."""
    start, expected = [array.copy() for array in arrays], list[np.ndarray]()
    rounds, deadline = 0, time.perf_counter() + SECONDS_A_CASE
    while rounds < 2 or time.perf_counter() < deadline:
        for who, kernel in calls.items():
            for array, values in zip(arrays, start):
                array[...] = values
            before = time.perf_counter()
            kernel.call()
            row.seconds[who] = min(time.perf_counter() - before, row.seconds.get(who, np.inf))
            if rounds == 0:
                results = kernel.results()
                expected = expected or [array.astype(np.float64) for array in results]
                if not all(map(agree, results, expected)):
                    row.failures[who] = "wrong"
        rounds += 1


def race(case: Case, script: list[str], folder: Path) -> Row:
    row, arrays = Row(case.name), case.arguments()
    calls = {who: load_peer(build_peer(who, case), arrays) for who in PEERS}
    for who, command in zip(OURS, [[str(folder / "none.rhai")], script]):
        library = folder / f"{case.name}-{who}.so"
        try:
            build_ours(case, command, library)
            calls[who] = load_ours(library, case, arrays)
        except RuntimeError as error:
            row.failures[who] = str(error)
    measure(row, calls, arrays)
    return row


def summarize(rows: list[Row]) -> None:
    for who, peers, name in [
        ("auto", list(PEERS), "the best compiler"),
        ("none", ["clang"], "clang"),
    ]:
        if gains := [row.speedup(who, peers) for row in rows if who not in row.failures]:
            mean, least = geometric_mean(gains), min(gains)
            print(f"{who} is {mean:.2f}x {name} on {len(gains)} rows; the least is {least:.2f}x")


def main() -> int:
    parser = argparse.ArgumentParser(prog="race", description=__doc__)
    parser.add_argument("suite", type=Path, help="a folder of cases, or a file of nests")
    parser.add_argument("--only", default="", help="starts of names, with commas between")
    parser.add_argument("--variant", choices=VARIANTS, action="append", default=[])
    parser.add_argument("--script", default="auto")
    parser.add_argument("--threads", default="1", help="for lanecraft; the others have one")
    parser.add_argument("--json", type=Path)
    options = parser.parse_args()
    cases = [it for it in read(options.suite) if it.name.startswith(tuple(options.only.split(",")))]
    for variant in options.variant:
        cases = list(map(VARIANTS[variant], cases))

    columns, rows = [*PEERS, *OURS], []
    print(f"{'us a call':28}", *(f"{who:>11}" for who in columns), "   speed-up", sep="")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "none.rhai").touch()
        for case in cases:
            rows.append(
                row := race(case, [options.script, "--threads", options.threads], Path(folder))
            )
            times = (f"{row.seconds.get(who, np.nan) * 1e6:11.1f}" for who in columns)
            faults = (f"  {who}: {why}" for who, why in row.failures.items())
            gain = f"{row.speedup('auto', list(PEERS)):11.2f}"
            print(f"{row.kernel:28}", *times, gain, *faults, sep="", flush=True)
    summarize(rows)
    if options.json:
        options.json.write_text(json.dumps(list(map(asdict, rows)), indent=1))
    return any(who in row.failures for row in rows for who in OURS)
