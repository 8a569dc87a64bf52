"""Scripts and their settings."""

import json
import operator
import os
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple

from . import _native
from ._error import Error, reported

Path = str | os.PathLike[str]


class Knob(NamedTuple):
    """A choice that a script has read. Values are spelt as `Script.define` takes them."""

    name: str
    value: str
    choices: list[str]


@dataclass(frozen=True)
class Script:
    """The text of a Rhai script, and the settings to run it with. Each method gives a new script.

    `name` is for messages and relative imports. If it ends in `.mlir`, the text is an upstream
    `transform` schedule.
    """

    text: str = field(repr=False)
    name: str = "<script>"
    _: KW_ONLY
    definitions: Mapping[str, str] = field(default_factory=dict)
    import_paths: tuple[Path, ...] = ()
    libraries: tuple[Path, ...] = ()
    is_checked: bool = False
    steps: int | None = None
    printer: Callable[[str], object] = field(default=print, repr=False)

    @staticmethod
    @reported()
    def load(path: Path) -> "Script":
        """The script in a file, or else the built-in one of that name, such as "auto"."""
        name, text = _native.load_script(path)
        return Script(text, name)

    def define(self, name: str, value: object) -> "Script":
        """Sets a knob to a number, a bool, a string, or a list of those."""
        text = value if isinstance(value, str) else json.dumps(value, default=_plain)
        return replace(self, definitions={**self.definitions, name: text})

    def check(self, is_checked: bool = True) -> "Script":
        """Tests after each verb that the program gives the same results on generated inputs."""
        return replace(self, is_checked=is_checked)

    def import_path(self, directory: Path) -> "Script":
        """Adds a directory in which `import` looks before the built-in library."""
        return replace(self, import_paths=(*self.import_paths, directory))

    def library(self, path: Path) -> "Script":
        """Adds a file of named sequences that an upstream schedule only declares."""
        return replace(self, libraries=(*self.libraries, path))

    def limits(self, *, steps: int) -> "Script":
        """Bounds the number of operations in one run."""
        return replace(self, steps=steps)

    def on_print(self, printer: Callable[[str], object]) -> "Script":
        """Gives each line that the script prints to `printer`, and not to `print`."""
        return replace(self, printer=printer)


ScriptLike = Script | Path | None


def as_script(script: ScriptLike) -> Script:
    if isinstance(script, str) and ("\n" in script or ";" in script):
        advice = "help: a string names a script; for its text, use `lanecraft.Script(text)`"
        raise Error(f"error: there is no script of that name\n  = {advice}", "fault")
    if script is None:
        return Script("")
    return script if isinstance(script, Script) else Script.load(script)


def _plain(value: Any) -> Any:
    """A number or an array of NumPy's or PyTorch's as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else operator.index(value)
