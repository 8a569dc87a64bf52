"""Modules, scripts and handles, and the package's command and examples."""

import ctypes
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from payloads import LOOKUP, MATMUL, ROOT, doubling, run_examples

import lanecraft
from lanecraft import Error, Module, Script

TILING = Script('payload.match_op("linalg.matmul").tile([knob("rows", [2, 4]), 8]); print("done");')


def test_verbs_do_what_they_do_in_a_script() -> None:
    by_hand, scripted = Module.parse(MATMUL), Module.parse(MATMUL)
    product = by_hand.root().match_op("linalg.matmul")
    tiled = product.tile((2, np.int64(8)))
    scripted.run(TILING)
    assert str(by_hand) == str(scripted)
    assert [loop.name for loop in tiled.loops] == ["scf.for", "scf.for"]
    assert tiled.op == product
    assert product.max_extents == [2, 8, None]
    assert "linalg.matmul" in repr(by_hand)


def test_handles_values_and_types() -> None:
    root = Module.parse(doubling()).root()
    add, dims = root.named("twice"), root.match_op("tensor.dim")
    assert (len(dims), len(dims + add), len(dims - dims[0]), len(dims[1:])) == (2, 3, 1, 1)
    assert dims.filter(lambda op: op.label == "%columns") == dims[-1]
    assert add in root.find_ops("linalg.*") and add not in dims
    assert add.inputs[0] == add.function.arguments[0] != add.result
    assert (add.type, add.type.shape, add.type.element) == ("tensor<?x?xf32>", [None, None], "f32")
    assert add.indexing_maps[0] == "(d0, d1) -> (d0, d1)"
    assert root.match_op("arith.constant")[1].attribute("value") == 1
    assert repr(add) == '<lanecraft.Handle ["linalg.add"]>'


def test_a_knob_takes_numbers_of_numpy_as_they_are() -> None:
    for value, text in [(np.float32(0.5), "0.5"), (np.True_, "true"), (np.arange(2), "[0, 1]")]:
        assert TILING.define("rows", value).definitions["rows"] == text


def test_knobs_and_printing(capsys: pytest.CaptureFixture[str]) -> None:
    lines: list[str] = []
    knobs = Module.parse(MATMUL).run(TILING.define("rows", 4).on_print(lines.append))
    assert (knobs, lines) == ([("rows", "4", ["2", "4"])], ["done"])
    Module.parse(MATMUL).run(TILING)
    assert capsys.readouterr().out == "done\n"


def test_check_and_explain_leave_the_module_alone() -> None:
    module = Module.parse(doubling())
    before = str(module)
    module.check(Script('payload.named("twice").tile([2]);'))
    assert "tile([2])" in module.explain(Script('payload.named("twice").tile([2]);'))
    breaking = Script('payload.rewrite("linalg.add", |op, b| op.inputs[0]);')
    with pytest.raises(Error, match="`double` changed"):
        module.check(breaking)
    assert str(module) == before


def test_profile() -> None:
    profile = Module.parse(doubling()).profile(np.ones((256, 256), np.float32), seconds=0.01)
    assert "%twice" in [row["name"] for row in profile.rows]
    assert sum(row["seconds"] for row in profile.rows) == pytest.approx(profile.seconds)
    assert "twice" in repr(profile) and "twice" in profile._repr_html_()
    with pytest.raises(Error, match="outside its buffer"):
        Module.parse(LOOKUP).profile(np.ones(2, np.float32), 2)


def test_frozen_parameters_are_copied() -> None:
    module, b = Module.parse(MATMUL), np.arange(6, dtype=np.float32).reshape(3, 2)
    module.freeze("matmul", {1: b.T})
    expected, b[...] = b.T.copy(), 0
    found = module.compile()(np.eye(2, dtype=np.float32), np.zeros((2, 3), np.float32))
    np.testing.assert_array_equal(found, expected)


def test_emit(tmp_path: Path) -> None:
    module = Module.parse(LOOKUP)
    assert "_mlir_ciface_lookup" in module.emit("header")
    module.save(tmp_path / "lookup.so", "so")
    assert (tmp_path / "lookup.so").read_bytes() == module.emit("so")
    assert hasattr(ctypes.CDLL(f"{tmp_path}/lookup.so"), "_mlir_ciface_lookup")
    assert "aarch64" in module.with_target("aarch64-linux-gnu").emit("llvm")


def product() -> lanecraft.Handle:
    found: lanecraft.Handle = Module.parse(MATMUL).root().match_op("linalg.matmul")
    return found


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda: Module.parse("func.fun @f()"), "<payload>:1"),
        (lambda: Module.parse(3), "int"),  # type: ignore[arg-type]
        (lambda: lanecraft.compile("missing.mlir"), "cannot read `missing.mlir`"),
        (lambda: lanecraft.compile(MATMUL, "aut"), "did you mean `auto`"),
        (lambda: lanecraft.compile(MATMUL, "payload.cse();"), "lanecraft.Script"),
        (lambda: lanecraft.compile(MATMUL, None, entry="matmull"), "did you mean `matmul`"),
        (lambda: lanecraft.compile(MATMUL, threads=0), "threads must be from 1"),
        (lambda: lanecraft.compile(MATMUL, TILING, knobs={"row": 4}), "no knob `row`"),
        (lambda: Module.parse("").run(Script("loop {}").limits(steps=9)), "9 steps"),
        (lambda: Module.parse("").emit("exe"), "no form `exe`"),  # type: ignore[call-overload]
        (lambda: Module.parse("").save("/missing/x.mlir", "mlir"), "No such file"),
        (lambda: product().tile("wide"), "`sizes` must be"),
        (lambda: product().tile([object()]), "is no argument for a verb"),
        (lambda: product().apply("no verb"), "`no verb` is no name"),
        (lambda: product() + product(), "different modules"),
        (lambda: product()[1], "has no op 1"),
    ],
)
def test_each_failure_is_an_error(step: Callable[[], object], message: str) -> None:
    with pytest.raises(Error, match=re.escape(message)):
        step()


def python(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_the_command_starts_its_own_children() -> None:
    call = ["examples/payloads/matmul.mlir", "--script", "examples/scripts/matmul.rhai"]
    done = python("-m", "lanecraft", "bench", *call, "--time", "0.01", *["4x4xf32"] * 3)
    assert done.returncode == 0 and "speed-up" in done.stdout, done.stderr
    assert python("-m", "lanecraft", "exec", "missing.mlir").returncode == 1


def test_importing_loads_no_framework() -> None:
    done = python("-c", "import sys, lanecraft; print({'numpy', 'torch'} & sys.modules.keys())")
    assert done.stdout == "set()\n", done.stderr


def test_the_example() -> None:
    done = python("examples/numpy_host.py")
    assert done.stdout.endswith("agrees with numpy\n"), done.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual(page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    run_examples((ROOT / page).read_text().partition("\n## PyTorch")[0])
