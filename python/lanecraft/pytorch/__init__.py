"""The `torch.compile` back end, for inference on the CPU. It needs the extra `lanecraft[torch]`.

model = torch.compile(model, backend="lanecraft", options={"script": "auto", "threads": 4})
"""

import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import torch
from torch import fx
from torch._dynamo.backends.common import aot_autograd
from torch._dynamo.exc import TorchDynamoException

from .._error import Error
from .._module import Module
from .._native import Kernel
from .._profile import Profile
from .._script import as_script
from ._decompositions import DECOMPOSITIONS
from ._importer import to_module
from ._split import Split
from ._weights import Frozen, Variants

__all__ = ["FallbackWarning", "backend", "profile"]

DEFAULTS: Mapping[str, Any] = {"script": "auto", "threads": None}

_profiles: ContextVar[list[Profile] | None] = ContextVar("profiles", default=None)


class FallbackWarning(UserWarning):
    """A graph runs in PyTorch, and not in lanecraft."""


def backend(
    graph: fx.GraphModule,
    inputs: Sequence[Any],
    *,
    options: Mapping[str, Any] | None = None,
    mode: str | None = None,
) -> Callable[..., Any]:
    """What `backend="lanecraft"` names. `options` may have a "script" and a number of "threads"."""
    del mode  # The script decides.
    tensors = [each for each in inputs if isinstance(each, torch.Tensor)]
    if torch.is_grad_enabled() and any(each.requires_grad for each in tensors):
        _warn("it needs gradients; for inference, call it under `torch.no_grad()`")
        return graph.forward

    def compile_graph(functional: fx.GraphModule, _: Sequence[Any]) -> Callable[..., Any]:
        facts = torch._guards.TracingContext.get().fw_metadata
        weights = set(facts.static_input_indices) - set(facts.mutated_inp_runtime_indices)
        split = Split(functional, weights)
        run = split.around(_Graph(split, options or {}))

        def boxed(arguments: list[Any]) -> Any:
            return run(*arguments)

        boxed._boxed_call = True  # type: ignore[attr-defined]
        return boxed

    def leave(functional: fx.GraphModule, _: Sequence[Any]) -> Callable[..., Any]:
        return torch._functorch.aot_autograd.make_boxed_func(functional.forward)

    def leave_forward(functional: fx.GraphModule, examples: Sequence[Any]) -> Callable[..., Any]:
        _warn("it needs gradients")
        return leave(functional, examples)

    # This takes out mutation and aliasing, and adds its assumptions about sizes to Dynamo's guards.
    compiler = aot_autograd(
        inference_compiler=compile_graph,
        fw_compiler=leave_forward,
        bw_compiler=leave,
        decompositions=DECOMPOSITIONS,
        keep_inference_input_mutations=False,
    )
    try:
        return compiler(graph, inputs)
    except TorchDynamoException:  # Dynamo's signals to itself.
        raise
    except Exception as error:  # noqa: BLE001 (whatever an op or its decomposition raises)
        _warn(f"it cannot be traced: {error}")
        return graph.forward


def profile(model: Callable[..., Any], /, *args: Any, **kwargs: Any) -> list[Profile]:
    """Calls a compiled model, and gives the time of each of its graphs by the model's layers."""
    profiles: list[Profile] = []
    token = _profiles.set(profiles)
    try:
        with torch.no_grad():
            model(*args, **kwargs)
    finally:
        _profiles.reset(token)
    return profiles


def _warn(why: str) -> None:
    why = why.removeprefix("error: ").partition("\n")[0]
    warnings.warn(f"lanecraft leaves a graph to PyTorch: {why}", FallbackWarning, stacklevel=1)


class _Unsupported(Exception):
    """No fault of the user's."""


class _Graph:
    """The computing part of a graph. It is compiled when called, since only then has it weights."""

    def __init__(self, split: Split, options: Mapping[str, Any]) -> None:
        self._split, self._options = split, {**DEFAULTS, **options}
        self._variants = Variants(split.weights, self._compile)
        self._lock = threading.Lock()
        self._is_left = False

    def __call__(self, *arguments: Any) -> Sequence[Any]:
        variant = self._variants.current(arguments) or self._renew(arguments)
        if variant is None:
            return self._split.core(*arguments)
        passed = [arguments[at] for at in variant.passed]
        if (profiles := _profiles.get()) is not None:
            frozen = {at: it for at, it in enumerate(arguments) if at not in variant.passed}
            profiles.append(self._schedule(frozen).profile(*passed))
        results = variant.kernel(*passed)
        return results if isinstance(results, tuple) else (results,)

    def _renew(self, arguments: Sequence[Any]) -> Any:
        with self._lock:
            try:
                return None if self._is_left else self._variants.renew(arguments)
            except _Unsupported as why:
                self._is_left = True
                _warn(str(why))
                return None

    @cached_property
    def _unscheduled(self) -> Module:
        try:
            return to_module(self._split.core)
        except Error as error:
            raise error if error.kind == "fault" else _Unsupported(error) from None

    def _schedule(self, frozen: Frozen) -> Module:
        if unknown := self._options.keys() - DEFAULTS.keys():
            known = " and ".join(DEFAULTS)
            raise Error(f"error: there is no option `{min(unknown)}`, only {known}", "fault")
        script = as_script(self._options["script"])
        module = self._unscheduled.clone().with_target(threads=self._options["threads"])
        try:
            module.freeze("main", frozen)
        except Error as error:
            raise _Unsupported(error) from None
        try:
            module.run(script)
        except Error as error:
            is_ours = self._options["script"] == DEFAULTS["script"]
            raise _Unsupported(error) if is_ours else error from None
        return module

    def _compile(self, frozen: Frozen) -> Kernel:
        module = self._schedule(frozen)
        try:
            return module.compile("main", in_place=False)
        except Error as error:
            raise _Unsupported(error) from None
