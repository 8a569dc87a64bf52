"""The one exception."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Kind = Literal["refusal", "fault", "internal"]


class Error(Exception):
    """Any failure. Its text is the diagnostic, with the source lines.

    `kind` says whose problem it is: "refusal" if this cannot be done to this payload or these
    arguments, "fault" if the script or the call is wrong whatever the payload, and "internal" for a
    bug in lanecraft.
    """

    __module__ = "lanecraft"

    def __init__(self, text: str, kind: Kind = "refusal") -> None:
        super().__init__(text)
        self.kind = kind


@contextmanager
def reported() -> Iterator[None]:
    """Turns Python's complaints about an argument or a file into an `Error`."""
    try:
        yield
    except (TypeError, ValueError, OverflowError, OSError) as error:
        raise Error(f"error: {error}", "fault") from error
