"""In some ops torch-mlir gives a `uint8` a sign, so that `image / 255` would be negative.

Its plain conversion is right, so those ops get their operands widened first.
"""

from typing import Any

import torch
from torch import fx

from .._error import Error

aten = torch.ops.aten

#: Each gives an `int64`, or the type that it is asked for.
REDUCING = (
    aten.argmax,
    aten.argmin,
    aten.cumprod,
    aten.cumsum,
    aten.mean,
    aten.prod,
    aten.sum,
    aten.trace,
)
#: Each may give a `uint8`, in which the sign of its operands would show.
DIVIDING = (aten.abs, aten.div, aten.floor_divide, aten.fmod, aten.remainder)
ORDERING = (aten.kthvalue, aten.sort, aten.topk)


def widen_bytes(node: fx.Node) -> None:
    operands = [it for it in node.all_input_nodes if _dtype(it) == torch.uint8]
    if not operands or (wide := _computing_type(node)) in (None, torch.uint8, torch.bool):
        return
    for operand in operands:
        with node.graph.inserting_before(node):
            node.replace_input_with(operand, _converted(operand, wide, node))
    if _dtype(node) == torch.uint8 and node.target.overloadpacket in DIVIDING:
        with node.graph.inserting_after(node):
            narrow = _converted(node, torch.uint8, node)
        node.replace_all_uses_with(narrow, lambda user: user is not narrow)
        node.meta = _retyped(node, wide, node)


def _computing_type(node: fx.Node) -> torch.dtype | None:
    op, result = getattr(node.target, "overloadpacket", None), _dtype(node)
    if op in ORDERING:
        raise Error(f"error: torch-mlir takes `uint8` for signed in `{node.target}`")
    if op in REDUCING or op in DIVIDING and result == torch.uint8:
        return torch.int64
    if torch.Tag.pointwise not in getattr(node.target, "tags", ()):
        return None
    if result == torch.bool and len(node.args) == 2:
        return torch.result_type(*fx.map_arg(node.args, lambda it: it.meta["val"]))
    return result


def _dtype(node: fx.Node) -> torch.dtype | None:
    return getattr(node.meta.get("val"), "dtype", None)


def _converted(value: fx.Node, dtype: torch.dtype, user: fx.Node) -> fx.Node:
    node = value.graph.call_function(aten._to_copy.default, (value,), {"dtype": dtype})
    node.meta = _retyped(value, dtype, user)
    return node


def _retyped(value: fx.Node, dtype: torch.dtype, user: fx.Node) -> dict[str, Any]:
    """The facts of `value` as a `dtype`, in the layer of `user`."""
    return {**user.meta, "val": value.meta["val"].to(dtype), "tensor_meta": None}
