"""Modules, and compiling one in a single step."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, Self, overload

from ._error import reported
from ._handles import Handle
from ._native import Kernel, Payload
from ._profile import Profile
from ._script import Knob, Path, ScriptLike, as_script

TextForm = Literal["mlir", "generic", "lowered", "nest", "llvm", "asm", "header"]
BinaryForm = Literal["obj", "so"]


class Module:
    """A verified MLIR module, with the machine that it is being scheduled for.

    `str` gives its text. Any thread may use it, and they take turns. Where a method takes the name
    of a function, the default is `main`, or else the only one.
    """

    def __init__(self, payload: Payload) -> None:
        self._payload = payload

    @staticmethod
    @reported()
    def parse(text: str, name: str = "<payload>") -> "Module":
        """Parses and verifies MLIR text. Messages call it `name`."""
        return Module(Payload.parse(text, name))

    @staticmethod
    @reported()
    def load(path: Path) -> "Module":
        """Parses and verifies a file."""
        return Module(Payload.load(path))

    def clone(self) -> "Module":
        """A module of its own, which later scripts change independently."""
        return Module(self._payload.copy())

    @reported()
    def with_target(
        self,
        triple: str | None = None,
        *,
        cpu: str | None = None,
        vscale: int | None = None,
        threads: int | None = None,
    ) -> Self:
        """Schedules and compiles for that machine from now on. The default is this one."""
        self._payload.set_target(triple, cpu, vscale, threads)
        return self

    def root(self) -> Handle:
        """The handle that scripts call `payload`."""
        return Handle(self._payload.root())

    @reported()
    def freeze(self, function: str | None, values: Mapping[int, Any]) -> None:
        """Makes constants of the parameters at these positions, which leave the signature.

        The values are copied. Call it before running a script.
        """
        self._payload.freeze(self._entry(function), list(values.items()))

    @reported()
    def freeze_from(self, path: Path) -> None:
        """Freezes each parameter that a `.npz` or `.safetensors` file has an array for."""
        self._payload.freeze_from(path)

    @reported()
    def run(self, script: ScriptLike) -> list[Knob]:
        """Applies a `Script`, a file or a built-in script, and gives the knobs that it has read.

        If it fails, or Ctrl-C stops it, the verbs before that may stay applied.
        """
        script = as_script(script)
        return [Knob(*knob) for knob in self._payload.run(script, script.printer)]

    def check(self, script: ScriptLike) -> None:
        """Tests on a copy that each verb of `script` keeps the program's results."""
        self.clone().run(as_script(script).check())

    def explain(self, script: ScriptLike = None) -> str:
        """What `script` and lowering would decide for each op, and where it stays slow, why."""
        copy = self.clone().explained()
        copy.run(script)
        return copy.explanation()

    def explained(self) -> Self:
        """Keeps the remarks of verbs and scripts from now on, for `explanation`."""
        self._payload.listen()
        return self

    def explanation(self) -> str:
        """As `explain`, for all that was done since `explained`."""
        return self._payload.explanation()

    @overload
    def emit(self, what: TextForm = "mlir") -> str: ...
    @overload
    def emit(self, what: BinaryForm) -> bytes: ...
    @reported()
    def emit(self, what: str = "mlir") -> str | bytes:
        """The module in a form of `--emit`. Whatever lowering that needs happens on a copy."""
        data = self._payload.emit(what)
        return data if what in ("obj", "so") else data.decode()

    @reported()
    def save(self, path: Path, what: TextForm | BinaryForm) -> None:
        """Writes what `emit` gives to a file, without holding a library's weights in memory."""
        import tempfile

        if os.path.exists(path) and not os.path.isfile(path):
            return self._payload.write(what, path)
        # Rewriting a library in place would crash the processes that have loaded it.
        path = os.path.realpath(path)
        with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as directory:
            self._payload.write(what, draft := os.path.join(directory, "draft"))
            os.replace(draft, path)

    @reported()
    def compile(self, name: str | None = None, *, in_place: bool = True) -> Kernel:
        """Compiles a function to native code that is safe to call with any arguments.

        A result that has a destination (`outs`) is left in that argument. With `in_place=False` no
        tensor argument is ever written, and each result is a new array.
        """
        return self._payload.kernel(self._entry(name), True, in_place, None)

    @reported()
    def interpret(self, name: str | None = None, *, in_place: bool = True) -> Kernel:
        """A function on the reference interpreter, which reports each fault at its line."""
        return self._payload.kernel(self._entry(name), False, in_place, None)

    @reported()
    def profile(self, *arguments: Any, entry: str | None = None, seconds: float = 0.5) -> Profile:
        """Calls a function again and again on copies of `arguments`, and times each op.

        With none, it draws them, if their types are static.
        """
        return Profile(*self._payload.profile(self._entry(entry), arguments, seconds))

    def _entry(self, name: str | None) -> str:
        return self._payload.entry() if name is None else name

    def __str__(self) -> str:
        return self.emit()

    def __repr__(self) -> str:
        return self.emit("nest").rstrip()

    def __deepcopy__(self, _: object = None) -> "Module":
        return self.clone()

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[Any, ...]:
        return Module.parse, (str(self),)


@reported()
def compile(
    payload: Module | Path,
    script: ScriptLike = "auto",
    *,
    entry: str | None = None,
    threads: int | None = None,
    knobs: Mapping[str, object] | None = None,
    check: bool = False,
    in_place: bool = True,
) -> Kernel:
    """Schedules a payload and compiles one of its functions.

    payload: MLIR text, the path of a file, or a `Module`, which is left as it is
    script: the name of a built-in script, a path, a `Script`, or None for no schedule
    entry: the function; by default `main`, or else the only one
    threads: how many threads to schedule for; `auto` uses one unless told
    knobs: values for the script's knobs
    check: whether to test each verb against the program before it
    in_place: whether a result is left in its destination (`outs`); see `Module.compile`
    """
    script = as_script(script)
    for name, value in (knobs or {}).items():
        script = script.define(name, value)
    script = script.check(check or script.is_checked)
    # Another process unpickles the kernel by compiling it again.
    again = partial(compile, entry=entry, threads=threads, in_place=in_place)
    recipe: tuple[Any, ...] | None
    if isinstance(payload, Module):
        module, recipe = payload.clone(), None
    elif isinstance(payload, str) and ("\n" in payload or not payload.endswith(".mlir")):
        module, recipe = Module.parse(payload), (again, (payload, script))
    else:
        module, recipe = Module.load(payload), (again, (os.path.abspath(payload), script))
    if threads is not None:
        module.with_target(threads=threads)
    module.run(script)
    return module._payload.kernel(module._entry(entry), True, in_place, recipe)
