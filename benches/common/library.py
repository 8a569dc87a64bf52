"""Calls into a library that lanecraft has written, across MLIR's C interface."""

import ctypes
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

PAGE = 4096
#: Arrays start this far apart within their pages, so that they fall into different cache sets.
STAGGER = 832


def describe(array: np.ndarray) -> np.ndarray:
    """The fields of its memref descriptor."""
    strides = [stride // array.itemsize for stride in array.strides]
    return np.array([array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides], np.int64)


def placed(array: np.ndarray, position: int) -> np.ndarray:
    """A copy on a cache line, at another offset into its page than the other arguments."""
    raw = np.empty(array.nbytes + PAGE, np.uint8)
    start = (STAGGER * position - raw.ctypes.data) % PAGE
    copy = raw[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def bind(
    library: Path, entry: str, arrays: Sequence[np.ndarray], like: np.ndarray
) -> tuple[Callable[[], None], Callable[[], np.ndarray]]:
    """The call of `entry` on `arrays`, and a view of its one result, which has the rank and the type
    of `like`. Making the view takes microseconds.

    Each call frees the result of the one before it. The caller keeps `arrays` alive.
    """
    function, free = ctypes.CDLL(str(library))[f"_mlir_ciface_{entry}"], ctypes.CDLL(None).free
    free.argtypes = [ctypes.c_void_p]
    result, *arguments = (
        (ctypes.c_int64 * len(fields))(*fields) for fields in map(describe, [like, *arrays])
    )
    not_owned = {result[0], *(argument[0] for argument in arguments)}

    def call() -> None:
        if result[0] not in not_owned:
            free(result[0])
        function(result, *arguments)

    def view() -> np.ndarray:
        data = (ctypes.c_char * like.nbytes).from_address(result[1] + result[2] * like.itemsize)
        return np.ndarray(result[3 : 3 + like.ndim], like.dtype, memoryview(data))

    return call, view


def load(
    library: Path, entry: str, arrays: Sequence[np.ndarray], like: np.ndarray
) -> Callable[[], np.ndarray]:
    """The two halves of `bind` as one call."""
    call, view = bind(library, entry, arrays, like)

    def both() -> np.ndarray:
        call()
        return view()

    return both
