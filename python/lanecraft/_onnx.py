"""ONNX models, through torch-mlir's importer."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ._error import Error, reported
from ._module import Module
from ._profile import Profile
from ._script import ScriptLike, as_script
from ._torch_mlir import lower, require

#: The importer knows many ops only as they are from this version on.
OLDEST_OPSET = 17


class OnnxModel:
    """A compiled ONNX model. Call it with its inputs, in order or by name.

    It gives the one output, or a tuple of them, and never writes to an input.
    """

    #: The names of the inputs and of the outputs, in order.
    inputs: list[str]
    outputs: list[str]
    #: The scheduled module, in which each op has the name of its node.
    module: Module

    def __init__(self, module: Module, graph: Any) -> None:
        self.module, self._kernel = module, module.compile(in_place=False)
        self.inputs = [value.name for value in graph.input]
        self.outputs = [value.name for value in graph.output]
        # MLIR's integers have no sign.
        elements = (value.type.tensor_type.elem_type for value in graph.output)
        names = map(require("onnx", "onnx").TensorProto.DataType.Name, elements)
        self._unsigned = {at: it.lower() for at, it in enumerate(names) if it.startswith("UINT")}

    def __call__(self, /, *arrays: Any, **named: Any) -> Any:
        results = self._kernel(*self._in_order(arrays, named))
        if not self._unsigned:
            return results
        each = list(results) if isinstance(results, tuple) else [results]
        for at, name in self._unsigned.items():
            library = require(type(each[at]).__module__.partition(".")[0], "onnx")
            each[at] = each[at].view(getattr(library, name))
        return tuple(each) if isinstance(results, tuple) else each[0]

    def profile(self, /, *arrays: Any, **named: Any) -> Profile:
        """The time of a call by the model's nodes."""
        return self.module.profile(*self._in_order(arrays, named))

    def _in_order(self, arrays: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        if not named:
            return arrays
        rest = self.inputs[len(arrays) :]
        if named.keys() != set(rest):
            raise Error(f"error: the inputs left to name are {rest}, but got {list(named)}")
        return (*arrays, *(named[name] for name in rest))


@reported()
def from_onnx(
    model: Any,
    script: ScriptLike = "auto",
    *,
    threads: int | None = None,
    shapes: Mapping[str, Sequence[int | None]] | None = None,
) -> OnnxModel:
    """Compiles an ONNX model, with its weights as constants. It needs the extra `lanecraft[onnx]`.

    model: the path of a file, or an `onnx.ModelProto`, which is left as it is
    script: as for `compile`; `named` finds ops by the names of their nodes
    threads: how many threads to schedule for
    shapes: sizes for inputs that the model leaves open; None keeps a dim as it is
    """
    script, onnx = as_script(script), require("onnx", "onnx")
    importer = require("iree.compiler.extras.onnx_importer", "onnx")
    name = "model.onnx" if isinstance(model, onnx.ModelProto) else os.fspath(model)
    try:
        proto = _prepared(onnx, model, shapes or {})
        info = importer.ModelInfo(proto)
        operation = info.create_module(require("iree.compiler.ir", "onnx").Context()).operation
        importer.NodeImporter.define_function(info.main_graph, operation).import_all()
    except Exception as error:  # ONNX, protobuf and the importer each have their own.
        raise Error(f"error: cannot import `{name}`: {error}") from error
    module = lower(operation, "--torch-onnx-to-torch-backend-pipeline", name)
    module.with_target(threads=threads).run(script)
    return OnnxModel(module, proto.graph)


def _prepared(onnx: Any, model: Any, shapes: Mapping[str, Sequence[int | None]]) -> Any:
    """A copy of the model as the importer needs it: recent, named, and with each value's type."""
    if isinstance(model, onnx.ModelProto):
        proto = onnx.ModelProto()
        proto.CopyFrom(model)
    else:
        proto = onnx.load(model)
    onnx.checker.check_model(proto)
    if any(it.domain in ("", "ai.onnx") and it.version < OLDEST_OPSET for it in proto.opset_import):
        proto = onnx.version_converter.convert_version(proto, OLDEST_OPSET)
    graph = proto.graph
    graph.name = "main"
    # Old exporters list the weights among the inputs.
    weights = {weight.name for weight in graph.initializer}
    inputs = [value for value in graph.input if value.name not in weights]
    del graph.input[:]
    graph.input.extend(inputs)
    proto.ir_version = max(proto.ir_version, 4)
    for node in graph.node:
        node.name = node.name or next(iter(node.output), "")
    _set_shapes(graph, shapes)
    return onnx.shape_inference.infer_shapes(proto, data_prop=True)


def _set_shapes(graph: Any, shapes: Mapping[str, Sequence[int | None]]) -> None:
    inputs = {value.name: value.type.tensor_type.shape.dim for value in graph.input}
    for name, sizes in shapes.items():
        if name not in inputs or len(sizes) != len(inputs[name]):
            ranks = ", ".join(f"`{name}` of rank {len(dims)}" for name, dims in inputs.items())
            raise ValueError(f"it has no input `{name}` of rank {len(sizes)}, but {ranks}")
        for dim, size in zip(inputs[name], sizes, strict=True):
            if size is not None:
                dim.dim_value = size
    if shapes:
        del graph.value_info[:]
