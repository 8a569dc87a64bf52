"""Handles, values and types. The verbs and properties are those of scripts."""

from collections.abc import Callable, Iterator

from ._error import Error
from ._item import Fields
from ._members import HandleMembers, TypeMembers, ValueMembers

__all__ = ["Fields", "Handle", "Type", "Value"]


class Handle(HandleMembers):
    """An ordered list of ops, which follows them through rewrites.

    A verb applies to each op. It is right, or it raises `Error` and changes nothing.
    """

    def filter(self, test: Callable[["Handle"], object]) -> "Handle":
        """The ops that pass `test`."""
        return self._joined([op for op in self if test(op)])

    def _joined(self, parts: list["Handle"]) -> "Handle":
        joined: Handle = self._call("handle", parts)
        return joined

    def __len__(self) -> int:
        return int(self.len)

    def __iter__(self) -> Iterator["Handle"]:
        return iter(self.to_array)

    def __getitem__(self, index: int | slice) -> "Handle":
        ops = list(self)
        if isinstance(index, slice):
            return self._joined(ops[index])
        if not -len(ops) <= index < len(ops):
            raise Error(f"error: the handle has no op {index}: its length is {len(ops)}")
        return ops[index]

    def __contains__(self, other: "Handle") -> bool:
        return bool(self.contains(other))

    def __add__(self, other: "Handle") -> "Handle":
        return self._joined([self, other])

    def __sub__(self, other: "Handle") -> "Handle":
        return self.filter(lambda op: op not in other)


class Value(ValueMembers):
    """An op's result or a block's argument. Unlike a handle, it does not follow rewrites."""


class Type(TypeMembers):
    """An MLIR type. It equals its text."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type | str) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))
