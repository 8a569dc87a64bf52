"""`from_onnx`."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser

import lanecraft

WEIGHT = np.arange(12, dtype=np.float32).reshape(4, 3) - 5
X = np.arange(20, dtype=np.float32).reshape(5, 4) / 10


def layer(opset: int = 17) -> onnx.ModelProto:
    model = parser.parse_model(
        f"""<ir_version: 8, opset_import: ["" : {opset}]>
        layer (float[n, 4] x, float[3] bias) => (float[n, 3] y, uint8[n, 3] z) {{
            [dense] product = MatMul(x, weight)
            sum = Add(product, bias)
            y = Relu(sum)
            z = Cast<to = 2>(y)
        }}"""
    )
    model.graph.initializer.append(numpy_helper.from_array(WEIGHT, "weight"))
    return model


@pytest.mark.parametrize("opset", [13, 17])
def test_a_file_with_an_open_size(opset: int, tmp_path: Path) -> None:
    onnx.save(layer(opset), tmp_path / "layer.onnx")
    model = lanecraft.from_onnx(tmp_path / "layer.onnx", threads=2)
    bias = np.array([0, 9, 200], np.float32)
    assert (model.inputs, model.outputs) == (["x", "bias"], ["y", "z"])
    for x in (X, X[:2]):
        y, z = model(x, bias=bias)
        np.testing.assert_allclose(y, np.maximum(x @ WEIGHT + bias, 0), rtol=1e-5)
        np.testing.assert_array_equal(z, y.astype(np.uint8), strict=True)
    with pytest.raises(lanecraft.Error, match="left to name"):
        model(X, offset=bias)


def test_names_and_shapes() -> None:
    lines: list[str] = []
    script = lanecraft.Script('print(payload.named("dense").match_op("linalg.matmul").extents);')
    model = lanecraft.from_onnx(layer(), script.on_print(lines.append), shapes={"x": (5, None)})
    assert lines == ["[5, 3, 4]"]
    assert "dense" in repr(model.profile(X, np.zeros(3, np.float32)))


@pytest.mark.parametrize(
    ("model", "shapes", "message"),
    [
        ("missing.onnx", None, "No such file"),
        (__file__, None, "cannot import"),
        (layer(), {"w": [1]}, "no input `w`"),
    ],
)
def test_each_failure_is_an_error(model: Any, shapes: Any, message: str) -> None:
    with pytest.raises(lanecraft.Error, match=message):
        lanecraft.from_onnx(model, shapes=shapes)
