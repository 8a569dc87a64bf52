"""Times each program in a folder with no script and under `auto`, and lists those that lose."""

import argparse
import subprocess
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from common.environment import LANECRAFT, PROJECT

UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
#: Below this, `bench` times mostly the call.
SHORTEST = 5e-6
SLOWEST = 1.1
#: The seconds of each timing. A program gets the next only while it loses.
ROUNDS = ["0.01", "0.05", "0.2"]


class Times(NamedTuple):
    none: float
    auto: float

    def loses(self) -> bool:
        return self.none >= SHORTEST and self.auto > SLOWEST * self.none


def bench(program: Path, seconds: str) -> Times:
    arguments = program.read_text().partition("\n")[0].removeprefix("// arguments:").split()
    script = ["--script", str(PROJECT / "scripts/auto.rhai"), "--time", seconds]
    command = [str(LANECRAFT), "bench", "--entry", "f", str(program), *arguments, *script]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.partition("\n")[0])
    rows = [row.split()[-3:-1] for row in done.stdout.splitlines()[1:]]
    return Times(*(float(number) * UNITS[unit] for number, unit in rows))


def least_times(program: Path) -> Times:
    least = bench(program, ROUNDS[0])
    for seconds in ROUNDS[1:]:
        if least.loses():
            least = Times(*map(min, least, bench(program, seconds)))
    return least


def main() -> int:
    parser = argparse.ArgumentParser(prog="search", description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+", help="programs, or folders of them")
    paths: list[Path] = parser.parse_args().paths
    programs = [it for path in paths for it in sorted(path.glob("*.mlir")) or [path]]
    timed: list[Times] = []
    for program in programs:
        try:
            times = least_times(program)
        except RuntimeError as error:
            print(f"{program}: not timed: {error}", flush=True)
            continue
        if times.none >= SHORTEST:
            timed.append(times)
        if times.loses():
            share = times.none / times.auto
            print(f"{program}: {share:.2f}x, from {times.none * 1e6:.1f} us", flush=True)
    gain = geometric_mean([it.none / it.auto for it in timed] or [1])
    lost = sum(map(Times.loses, timed))
    print(f"auto is {gain:.2f}x no script on {len(timed)} programs, and loses on {lost}")
    return lost > 0
