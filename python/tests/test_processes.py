"""Threads, `fork`, signals and memory."""

import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from payloads import LOOKUP, MATMUL, doubling

import lanecraft
from lanecraft import Module, Script

ONES = np.ones((64, 64), np.float32)
PARALLEL = Script('payload.match_op("linalg.add").tile_parallel([16]);')
#: Two functions are rewritten and compiled on the compiler's own threads.
TWO_FUNCTIONS = doubling() + "\n" + doubling().replace("@double", "@other")


def test_modules_scripts_and_handles_move_between_threads() -> None:
    module, script = Module.parse(MATMUL), Script("payload.cse();")
    product = module.root().match_op("linalg.matmul")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda size: (product.tile([size]), module.run(script)), [16, 8, 4, 2]))
        kernel = pool.submit(module.compile).result()
        sums = pool.map(lambda x: kernel(x * ONES, ONES, 0 * ONES).sum(), range(16))
    assert list(sums) == [x * 64**3 for x in range(16)]
    assert product.max_extents[0] == 2


def test_a_call_releases_the_gil() -> None:
    # The kernel ends only once this thread has seen it start and has answered.
    waiting = lanecraft.compile(
        """func.func @wait(%flags: memref<2xi32>) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %one = arith.constant 1 : i32
          %zero = arith.constant 0 : i32
          %old = memref.atomic_rmw addi %one, %flags[%c0] : (i32, memref<2xi32>) -> i32
          scf.while : () -> () {
            %seen = memref.atomic_rmw maxs %zero, %flags[%c1] : (i32, memref<2xi32>) -> i32
            %waits = arith.cmpi eq, %seen, %zero : i32
            scf.condition(%waits)
          } do {
            scf.yield
          }
          return
        }""",
        None,
    )
    flags = np.zeros(2, np.int32)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(waiting, flags)
        while not flags[0] and not call.done():
            os.sched_yield()
        flags[1] = 1
    assert call.result() is None


def test_ctrl_c_stops_a_script_and_leaves_the_module_usable() -> None:
    def press(_: str) -> None:
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()

    endless = Script('print("go"); loop { try { loop {} } catch {} }').limits(steps=2**62)
    module, usual = Module.parse(LOOKUP), signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        module.run(endless.on_print(press))
    signal.signal(signal.SIGINT, usual)
    assert module.compile()(ONES[0], 1) == 1


def work(kernel: lanecraft.Kernel, module: Module, script: Script) -> float:
    again = lanecraft.compile(module, script, entry="other", threads=2)
    return float(again(kernel(ONES)).sum())


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_of_fork_calls_and_compiles_while_its_parent_does() -> None:
    kernel = lanecraft.compile(TWO_FUNCTIONS, PARALLEL, entry="double", threads=2)
    given = (kernel, Module.parse(TWO_FUNCTIONS), PARALLEL)
    work(*given)
    with ThreadPoolExecutor(1) as pool:
        parent = pool.submit(work, *given)
        if (child := os.fork()) == 0:
            signal.alarm(120)
            try:
                os._exit(int(work(*given) != 4 * ONES.size))
            finally:
                os._exit(2)
    assert (os.waitpid(child, 0)[1], parent.result()) == (0, 4 * ONES.size)


def test_multiprocessing_passes_kernels_modules_scripts_and_errors() -> None:
    kernel = lanecraft.compile(doubling(), PARALLEL, threads=2)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(work, (kernel, Module.parse(TWO_FUNCTIONS), PARALLEL)) == 4 * ONES.size
        with pytest.raises(lanecraft.Error, match="no variable `x`") as caught:
            pool.apply(lanecraft.compile, (LOOKUP, Script("x")))
    assert caught.value.kind == "fault"
    with pytest.raises(lanecraft.Error, match="can be pickled"):
        pickle.dumps(Module.parse(LOOKUP).compile())


def test_calls_leak_nothing() -> None:
    double = lanecraft.compile(doubling(), None)

    def resident_pages(calls: int) -> int:
        for _ in range(calls):
            double(ONES.T.copy()[::2])
            with pytest.raises(lanecraft.Error):
                double(ONES.copy(), 1)
        return int(Path("/proc/self/statm").read_text().split()[1])

    # Each argument and each result has at least two pages.
    assert -resident_pages(200) + resident_pages(2000) < 500
