"""Divides a graph into what a kernel computes and what PyTorch does around it.

A kernel gives new row-major tensors, but PyTorch relies on the strides and the aliasing that it has
traced. So the views and the arithmetic on sizes that end a graph stay with PyTorch, and each result
gets its traced layout before them.
"""

import operator
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import torch
from torch import fx


class Split:
    #: The graph that a kernel stands for.
    core: fx.GraphModule
    #: The positions of the parameters and buffers among the core's arguments.
    weights: list[int]

    def __init__(self, whole: fx.GraphModule, weights: Collection[int]) -> None:
        self._whole, nodes = whole, list(whole.graph.nodes)
        self._outside = _reached([whole.graph.output_node()], _stays_outside)
        self._results = [it for it in nodes if it in self._outside and not _stays_outside(it)]
        # A node that nothing uses may be a check, such as that of a size or a range.
        checks = (it for it in nodes if it.op == "call_function" and not it.users)
        inside = _reached([*self._results, *checks], lambda _: True)
        parameters = [it for it in nodes if it.op == "placeholder"]
        self._arguments = [it for it in parameters if it in inside]

        graph, copies = fx.Graph(), dict[fx.Node, fx.Node]()
        for node in filter(inside.__contains__, nodes):
            copies[node] = graph.node_copy(node, copies.__getitem__)
        graph.output(tuple(copies[it] for it in self._results))
        self.core = fx.GraphModule(whole, graph)

        static = {parameters[at] for at in weights if _has_static_shape(parameters[at])}
        self.weights = [at for at, node in enumerate(self._arguments) if node in static]
        # Results come back as PyTorch's only if some argument is.
        if all(it in static or not _is_tensor(it) for it in self._arguments):
            self.weights = self.weights[1:]

    def around(self, core: Callable[..., Sequence[Any]]) -> Callable[..., Any]:
        """The whole graph, with `core` called for its computing part."""
        if not self._results:
            return self._whole.forward
        finishers = [_finisher(it.meta["val"]) for it in self._results]

        def compute(*arguments: Any) -> list[torch.Tensor]:
            return [finish(it) for finish, it in zip(finishers, core(*arguments), strict=True)]

        graph, nodes = fx.Graph(), self._whole.graph.nodes
        copies = {it: graph.node_copy(it) for it in nodes if it.op == "placeholder"}
        call = graph.call_function(compute, tuple(copies[it] for it in self._arguments))
        for at, node in enumerate(self._results):
            copies[node] = graph.call_function(operator.getitem, (call, at))
        for node in nodes:
            if node in self._outside and node not in copies:
                copies[node] = graph.node_copy(node, copies.__getitem__)
        return fx.GraphModule(self._whole, graph).forward


def _reached(starts: Iterable[fx.Node], passes: Callable[[fx.Node], bool]) -> set[fx.Node]:
    """`starts`, and the operands of each reached node that `passes`."""
    reached, pending = set[fx.Node](), list(starts)
    while pending:
        if (node := pending.pop()) not in reached:
            reached.add(node)
            pending += node.all_input_nodes if passes(node) else []
    return reached


def _is_tensor(node: fx.Node) -> bool:
    return isinstance(node.meta.get("val"), torch.Tensor)


def _has_static_shape(node: fx.Node) -> bool:
    return _is_tensor(node) and all(isinstance(size, int) for size in node.meta["val"].shape)


def _stays_outside(node: fx.Node) -> bool:
    if node.op != "call_function" or getattr(node.target, "is_view", False):
        return True
    if node.target is operator.getitem and getattr(
        node.all_input_nodes[0].target, "is_view", False
    ):
        return True
    return not _is_tensor(node)


def _finisher(traced: torch.Tensor) -> Callable[[Any], torch.Tensor]:
    """Gives a result the element type and the layout of `traced`. MLIR's integers have no sign."""
    dtype, order = traced.dtype, None if traced.is_contiguous() else traced.dim_order()

    def finish(result: Any) -> torch.Tensor:
        tensor = result if isinstance(result, torch.Tensor) else torch.as_tensor(result)
        tensor = tensor if tensor.dtype == dtype else tensor.view(dtype)
        if order is None:
            return tensor
        return torch.empty_permuted(tensor.shape, order, dtype=dtype, device=tensor.device).copy_(
            tensor
        )

    return finish
