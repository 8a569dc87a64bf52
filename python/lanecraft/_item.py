"""What handles, values and types have in common."""

from typing import Any, ClassVar

from ._error import reported
from ._native import Reference


class Fields(dict[str, Any]):
    """A map from a verb or an attribute. Its entries are attributes too, as in `tiled.op`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field `{name}`, only: {', '.join(self)}")
        return self[name]


class Item:
    """Something of a module's, which any thread may use."""

    _classes: ClassVar[dict[str, type["Item"]]] = {}

    def __init_subclass__(cls) -> None:
        Item._classes.setdefault(cls.__name__, cls)

    def __init__(self, reference: Reference) -> None:
        self._reference = reference

    def apply(self, name: str, *args: Any) -> Any:
        """Gives what `self.name(args)` does in a script. `None` stands for `()`."""
        while args and args[-1] is None:
            args = args[:-1]
        return self._call(name, self, *args)

    def _call(self, name: str, *args: Any) -> Any:
        with reported():
            return wrapped(self._reference.call(name, list(args)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and self._reference.equals(other._reference)

    def __str__(self) -> str:
        return str(self.apply("to_string"))

    def __repr__(self) -> str:
        return f"<lanecraft.{type(self).__name__} {self.apply('to_debug').removeprefix('handle')}>"


def wrapped(answer: Any) -> Any:
    """`answer`, with each reference in it as a `Handle`, a `Value` or a `Type`."""
    if isinstance(answer, Reference):
        return Item._classes[answer.kind](answer)
    if isinstance(answer, list):
        return [wrapped(item) for item in answer]
    if isinstance(answer, dict):
        return Fields({name: wrapped(field) for name, field in answer.items()})
    return answer
