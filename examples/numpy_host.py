"""Calls an emitted library on numpy arrays. From the project's root:

lanecraft run examples/scripts/matmul.rhai examples/payloads/matmul.mlir --emit so -o matmul.so
python3 examples/numpy_host.py ./matmul.so
"""

import ctypes
import sys

import numpy as np


class Memref2(ctypes.Structure):
    """MLIR's descriptor of a buffer of rank 2."""

    _fields_ = [
        ("allocated", ctypes.c_void_p),
        ("data", ctypes.c_void_p),
        ("offset", ctypes.c_int64),
        ("sizes", ctypes.c_int64 * 2),
        ("strides", ctypes.c_int64 * 2),
    ]


def memref(array):
    assert array.dtype == np.float32 and array.flags.c_contiguous
    data = array.ctypes.data
    return ctypes.byref(Memref2(data, data, 0, array.shape, (array.shape[1], 1)))


def matmul(library, a, b):
    assert a.shape[1] == b.shape[0]  # Emitted code trusts its caller.
    c = np.zeros((a.shape[0], b.shape[1]), np.float32)
    # The first parameter receives the result, which this kernel computes in `c`.
    library._mlir_ciface_matmul(ctypes.byref(Memref2()), memref(a), memref(b), memref(c))
    return c


random = np.random.default_rng(0)
a, b = random.random((37, 53), np.float32), random.random((53, 71), np.float32)
np.testing.assert_allclose(matmul(ctypes.CDLL(sys.argv[1]), a, b), a @ b, rtol=1e-5)
print("agrees with numpy")
