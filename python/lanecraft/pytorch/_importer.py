"""From a functional graph of ATen ops to a module, through torch-mlir's importer."""

import operator
import re
from typing import Any

import torch
from torch import fx

from .._error import Error
from .._module import Module
from .._torch_mlir import lower, require
from ._unsigned import widen_bytes

aten = torch.ops.aten


def to_module(core: fx.GraphModule) -> Module:
    """The function `main`, whose ops have the names of the layers that they come from."""
    importers = require("iree.compiler.extras.fx_importer", "torch")
    ir = require("iree.compiler.ir", "torch")
    graph = fx.Graph()
    graph.output(graph.graph_copy(core.graph, {}))
    copy = fx.GraphModule(core, graph)
    for node in list(copy.graph.nodes):
        widen_bytes(node)
        _restore_attention(node)
    for node in copy.graph.nodes:
        _require_supported(node)

    def locate(cache: Any, node: fx.Node) -> Any:
        place = importers.ContextCache.get_node_location(cache, node)
        return ir.Location.name(_layer(node), place, context=cache._c)

    importer = importers.FxImporter()
    fields = {"get_node_location": locate, "__slots__": ()}
    importer._cc.__class__ = type("NamingCache", (importers.ContextCache,), fields)
    try:
        importer.import_stateless_graph(copy.graph)
    except Exception as error:  # It has no class of its own for what it lacks.
        raise Error(f"error: torch-mlir cannot import it: {error}") from error
    pipeline = "--torchdynamo-export-to-torch-backend-pipeline"
    return lower(importer.module.operation, pipeline, "<graph>")


def _layer(node: fx.Node) -> str:
    """The node's layer as `named_modules` calls it, or else the node's own name."""
    paths = [path for path, _ in (node.meta.get("nn_module_stack") or {}).values()]
    steps = re.findall(r"\w+", paths[-1]) if paths else []
    # A path starts at a variable of the traced code, as in `L['self']`.
    steps = steps[2:] if steps[:1] in (["L"], ["G"]) else steps[1:]
    return ".".join(step for step in steps if step != "_modules") or node.name


def _restore_attention(node: fx.Node) -> None:
    """Tracing picks PyTorch's own kernel for attention, and torch-mlir knows only the general op."""
    if node.target is not aten._scaled_dot_product_flash_attention_for_cpu.default:
        return
    names = [argument.name for argument in node.target._schema.arguments]
    given = dict(zip(names, node.args, strict=False)) | node.kwargs
    is_output = (it.target is operator.getitem and it.args[1] == 0 for it in node.users)
    if given.get("dropout_p") or not all(is_output):
        return
    query, key, value = (given.pop(name) for name in ("query", "key", "value"))
    given["enable_gqa"] = bool(query.meta["val"].shape[1] != key.meta["val"].shape[1])
    for user in list(node.users):
        user.target = aten.scaled_dot_product_attention.default
        user.args, user.kwargs = (query, key, value), given
    node.graph.erase_node(node)


def _require_supported(node: fx.Node) -> None:
    value, tags = node.meta.get("val"), getattr(node.target, "tags", ())
    is_attention = node.target is aten.scaled_dot_product_attention.default
    if isinstance(value, torch.Tensor) and value.device.type != "cpu":
        raise Error(f"error: it has a tensor on the device `{value.device}`")
    if isinstance(value, torch.Tensor) and value.layout != torch.strided:
        raise Error(f"error: it has a tensor of the layout `{value.layout}`")
    if torch.Tag.nondeterministic_seeded in tags and not is_attention:
        raise Error(f"error: `{node.target}` draws from PyTorch's random numbers")
    if "as_strided" in str(node.target):
        raise Error(f"error: `{node.target}` depends on how a tensor lies in memory")
