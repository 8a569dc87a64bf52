"""Weights as constants that are never stale.

A tensor's version counter misses writes through `.data` and NumPy, and reading all weights on each
call would cost as much as a small model does. So each weight's storage is marked copy-on-write. With
no second owner that copies nothing, but whatever asks PyTorch for a pointer to write through clears
the mark. A call tests only the marks. If one is gone, digests tell whether the values have changed.

A pointer from before the mark would escape it, so a weight that may have one stays an argument.
"""

import hashlib
import itertools
import logging
import weakref
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import torch

from .._native import Kernel

#: Values by their positions among a graph's arguments.
Frozen = dict[int, torch.Tensor]

#: A weight that has changed this often becomes an argument.
MOST_CHANGES = 2
#: How many instances of a model, which share a graph, get a kernel of their own.
MOST_VARIANTS = 64

_is_marked = torch._C._is_cow_tensor
_address = torch.Tensor.const_data_ptr

# Marking a storage again would hide a write from other kernels that have frozen it. So it starts
# a new epoch, in which each of them compares its digests once.
_epochs = itertools.count()
_epoch = next(_epochs)


def _mark(weight: torch.Tensor) -> bool:
    """Marks `weight`, and says whether each write to it will clear the mark."""
    global _epoch
    if _is_marked(weight):
        return True
    storage = weight.untyped_storage()
    # NumPy's and other foreign memory cannot be resized. DLPack's exports count as users, beside
    # the tensor itself and `storage`.
    is_private = storage.resizable() and torch._C._storage_Use_Count(storage._cdata) <= 2
    if not is_private or storage.is_shared():
        return False
    _epoch = next(_epochs)
    try:
        torch._lazy_clone(weight)
    except RuntimeError:  # Its allocator has no copy-on-write.
        return False
    return True


def _copy(weight: torch.Tensor) -> torch.Tensor:
    """Lending the weight itself would clear its mark."""
    return weight.detach().clone(memory_format=torch.contiguous_format)


def _digest(copy: torch.Tensor) -> bytes:
    return hashlib.sha256(copy.view(-1).view(torch.uint8).numpy()).digest()


class Variant:
    """A kernel for one set of values of the weights."""

    def __init__(
        self, arguments: Sequence[Any], weights: list[int], build: Callable[[Frozen], Kernel]
    ) -> None:
        self.frozen = [at for at in weights if _mark(arguments[at])]
        self.passed = sorted(set(range(len(arguments))) - set(self.frozen))
        self._epoch, copies = _epoch, {at: _copy(arguments[at]) for at in self.frozen}
        self._digests = {at: _digest(copy) for at, copy in copies.items()}
        self._storages = {at: weakref.ref(arguments[at].untyped_storage()) for at in weights}
        self.kernel = build(copies)
        if shared := len(weights) - len(self.frozen):
            logging.getLogger("lanecraft").warning(
                "lanecraft: %d weights share their memory, so they stay arguments, which is slower;"
                " `p.data = p.data.clone()` makes one a constant",
                shared,
            )

    def is_untouched(self, arguments: Sequence[Any]) -> bool:
        weights = map(arguments.__getitem__, self.frozen)
        return all(map(_is_marked, weights)) and self._epoch == _epoch

    def changed(self, arguments: Sequence[Any]) -> list[int]:
        """The weights that it has other values for, or that can no longer be watched."""
        is_known = self._epoch == _epoch
        suspects = [at for at in self.frozen if not (is_known and _is_marked(arguments[at]))]
        changed = [
            at
            for at in suspects
            if not _mark(arguments[at]) or _digest(_copy(arguments[at])) != self._digests[at]
        ]
        if not changed:
            self._epoch = _epoch
        return changed

    def freed(self) -> list[int]:
        return [at for at, storage in self._storages.items() if storage() is None]


class Variants:
    """The kernels of one graph, by the addresses of its weights."""

    def __init__(self, weights: list[int], build: Callable[[Frozen], Kernel]) -> None:
        self._weights, self._build = weights, build
        self._known: dict[tuple[int, ...], Variant] = {}
        self._changes = Counter[int]()

    def _key(self, arguments: Sequence[Any]) -> tuple[int, ...]:
        return tuple(map(_address, map(arguments.__getitem__, self._weights)))

    def current(self, arguments: Sequence[Any]) -> Variant | None:
        """The variant for these weights, if it is plain that there is one."""
        variant = self._known.get(self._key(arguments)) if self._known else None
        return variant if variant and variant.is_untouched(arguments) else None

    def renew(self, arguments: Sequence[Any]) -> Variant:
        """The variant for these weights, compiled if need be. One thread at a time may ask."""
        key = self._key(arguments)
        if variant := self._known.get(key):
            if not (changed := variant.changed(arguments)):
                return variant
            self._changes.update(changed)
            del self._known[key]
        for old, other in list(self._known.items()):
            if freed := other.freed():
                self._changes.update(freed)
                del self._known[old]
        steady = [at for at in self._weights if self._changes[at] < MOST_CHANGES]
        if len(self._known) == MOST_VARIANTS:
            steady = []
        if steady != self._weights:
            self._weights, self._known = steady, {}
        variant = Variant(arguments, steady, self._build)
        self._known[self._key(arguments)] = variant
        return variant
