"""The command line of `race`."""

import argparse
import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from . import build, compile_time, limits, measure, native, report, threads
from .build import PRODUCTS, Failure, Product
from .case import SIZES, Kernel
from .paths import BENCH, LLVM_BIN, PROJECT


def parse_arguments() -> tuple[argparse.Namespace, list[Kernel]]:
    parser = argparse.ArgumentParser(
        prog="race", description="Race lanecraft against upstream MLIR, clang, Halide and OpenBLAS."
    )
    add = parser.add_argument
    add(
        "--project", type=Path, default=PROJECT, metavar="DIR", help="another checkout of lanecraft"
    )
    add("--kernels", type=Path, default=BENCH / "kernels", metavar="DIR", help="another suite")
    add("--only", metavar="A,B", help="these kernels only")
    add("--seed", type=int, default=0, help="draws the shapes and the inputs (0)")
    add("--seconds", type=float, default=1.5, help="time spent sampling each row (1.5)")
    add("--cpu", type=int, help="the core to pin to (the last one)")
    add("--march", metavar="CPU", help="compile for another CPU, and race only clang")
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    add("--compile-time", action="store_true", help="time the compilers instead of the kernels")
    add("--threads", action="store_true", help="race on all cores, beside Halide")
    add(
        "--upstream",
        choices=compile_time.SCHEDULES,
        help="lanecraft runs this MLIR schedule unchanged, in place of its own script",
    )
    options = parser.parse_args()

    cases = options.kernels.resolve().glob("*/case.py")
    folders = {case.parent.name: case.parent for case in cases}
    if not folders:
        parser.error(f"no */case.py under {options.kernels}")
    names = list(dict.fromkeys(options.only.split(","))) if options.only else sorted(folders)
    if unknown := [name for name in names if name not in folders]:
        parser.error(f"no kernel {', '.join(unknown)}; there are {', '.join(sorted(folders))}")
    if options.seed < 0:
        parser.error("--seed cannot be negative")
    cores = os.sched_getaffinity(0)
    if options.cpu is None:
        options.cpu = max(cores)
    if options.cpu not in cores:
        parser.error(f"--cpu must be one of {sorted(cores)}")
    if not (LLVM_BIN / "mlir-opt").exists():
        parser.error(f"no mlir-opt in {LLVM_BIN}; run {BENCH / 'setup'} first")
    return options, [Kernel.load(folders[name]) for name in names]


def build_all(
    kernels: list[Kernel], product: Product, scratch: Path
) -> dict[str, dict[str, Path | Failure]]:
    def attempt(kernel: Kernel, name: str) -> Path | Failure:
        if name in PRODUCTS:
            return build.attempt(lambda: product.build(kernel, name, scratch))
        return build.attempt(lambda: build.build_peer(kernel, name, product.march or "native"))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = {
            (kernel.name, name): pool.submit(attempt, kernel, name)
            for kernel in kernels
            for name in (*build.peers_of(kernel), *PRODUCTS)
            if name in ("clang", *PRODUCTS) or not product.march
        }
    built: dict[str, dict[str, Path | Failure]] = {kernel.name: {} for kernel in kernels}
    for (kernel_name, name), job in jobs.items():
        built[kernel_name][name] = job.result()
    return built


def race(
    options: argparse.Namespace, kernels: list[Kernel], product: Product, scratch: Path
) -> tuple[list[measure.Row], dict[str, Any]]:
    blas = build.openblas()
    built = build_all(kernels, product, scratch)
    native.shim(), limits.library()  # loaded once here, rather than in every child
    os.sched_setaffinity(0, {options.cpu})
    machine = measure.machine_limits()
    print(
        f"seed {options.seed}, core {options.cpu}, OpenBLAS {blas['version']}"
        f" ({blas['architecture']} kernels, {blas['num_threads']} thread)"
    )
    print(", ".join(f"{value:.0f} {label}" for label, value in machine.items()))
    print(report.race_header())
    rows = []
    for kernel in kernels:
        for size in SIZES:
            row = measure.race_row(kernel, size, options.seed, built[kernel.name], options.seconds)
            print(report.race_row(row), flush=True)
            rows.append(row)
    print(f"\n{report.race_summary(rows)}")
    return rows, {
        "seed": options.seed,
        "machine": machine,
        "openblas": blas["architecture"],
        "geomeans": report.geomeans(rows),
    }


def race_threads(
    options: argparse.Namespace, kernels: list[Kernel], product: Product, scratch: Path
) -> tuple[list[measure.Row], dict[str, Any]]:
    cores = len(os.sched_getaffinity(0))
    built = [
        (kernel, threads.build_contestants(kernel, product, scratch))
        for kernel in kernels
        if product.script(kernel, "threads").exists()
    ]
    native.shim()
    print(report.threads_header(cores))
    rows = []
    for kernel, libraries in built:
        for size in SIZES:
            rows.append(threads.race_row(kernel, size, options.seed, libraries, options.seconds))
            print(report.threads_row(rows[-1]), flush=True)
    return rows, {"seed": options.seed, "cores": cores}


def race_compilers(
    options: argparse.Namespace, kernels: list[Kernel], product: Product, scratch: Path
) -> tuple[list[compile_time.CompileRow], dict[str, Any]]:
    os.sched_setaffinity(0, {options.cpu})
    print(report.compile_header(), flush=True)
    rows, start_up = compile_time.time_compilers(kernels, product, scratch)
    print(*map(report.compile_row, rows), sep="\n")
    print(report.compile_summary(rows), report.compile_row(start_up), sep="\n")
    return rows, {"start_up": report.record(start_up)}


def main() -> int:
    """Exits with 1 when a contestant that exists fails to build or to give the right answer."""
    options, kernels = parse_arguments()
    contest = race_compilers if options.compile_time else race_threads if options.threads else race
    product = Product(options.project.resolve(), options.upstream, options.march)
    with tempfile.TemporaryDirectory(prefix="lanecraft-race-") as scratch:
        rows, results = contest(options, kernels, product, Path(scratch))
    if notes := report.failure_notes(rows):
        print("", *notes, sep="\n")
    if options.json:
        results["rows"] = [report.record(row) for row in rows]
        options.json.write_text(json.dumps(results, indent=2) + "\n")
    return any(failure.status != "missing" for row in rows for failure in row.failures.values())
