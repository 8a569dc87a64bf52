"""What goes into a call and what comes out."""

import array
import ctypes
import gc
from typing import Any

import ml_dtypes
import numpy as np
import pytest
from payloads import COPY, LOOKUP, MATMUL, ROOT, doubling

import lanecraft

matmul = lanecraft.compile(MATMUL, ROOT / "examples/scripts/matmul.rhai")
double = lanecraft.compile(doubling(), None)
copy = lanecraft.compile(COPY, None)
lookup = lanecraft.compile(LOOKUP, None)


def counting(rows: int, columns: int) -> np.ndarray:
    return np.arange(rows * columns, dtype=np.float32).reshape(rows, columns)


def frozen(x: np.ndarray) -> np.ndarray:
    x.flags.writeable = False
    return x


class OnlyDlpack:
    def __init__(self, x: np.ndarray) -> None:
        self.__dlpack__ = x.__dlpack__


class OldDlpack:
    def __init__(self, x: np.ndarray) -> None:
        self.__dlpack__ = lambda: x.__dlpack__()


def test_a_result_is_left_in_its_destination() -> None:
    a, b, c = frozen(counting(7, 5)), frozen(counting(5, 19)), np.ones((7, 19), np.float32)
    assert matmul(a, b, c) is c
    np.testing.assert_array_equal(c, a @ b + 1)
    assert matmul.outputs == [2]


def test_a_kernel_that_is_not_in_place_writes_no_tensor() -> None:
    a = frozen(counting(3, 3))
    np.testing.assert_array_equal(
        lanecraft.compile(MATMUL, None, in_place=False)(a, a, a), a @ a + a
    )
    np.testing.assert_array_equal(a, counting(3, 3))


def test_a_result_outlives_its_kernel_and_later_calls() -> None:
    kernel = lanecraft.compile(doubling(), None)
    first, second = kernel(counting(2, 3)), kernel(-counting(2, 3))
    del kernel
    gc.collect()
    first += 1
    np.testing.assert_array_equal(first + second, np.ones((2, 3)))


@pytest.mark.parametrize(
    ("element", "dtype", "result"),
    [
        ("f16", np.float16, np.float16),
        ("bf16", ml_dtypes.bfloat16, ml_dtypes.bfloat16),
        ("f64", np.float64, np.float64),
        ("i8", np.uint8, np.int8),
        ("i32", np.int32, np.int32),
        ("i64", np.uint64, np.int64),
        ("i1", np.bool_, np.bool_),
        ("complex<f32>", np.complex64, np.complex64),
    ],
)
def test_element_types(element: str, dtype: Any, result: Any) -> None:
    x = counting(3, 5).astype(dtype).T
    found = lanecraft.compile(doubling(element), None)(x)
    assert found.dtype == result
    np.testing.assert_array_equal(found, x + x)


VIEWS = [
    lambda x: x.T,
    lambda x: x[::-1, ::-2],
    lambda x: x[1:3, 2:5],
    lambda x: x[:, 3:4],
    lambda x: x[:0],
    lambda x: np.frombuffer(bytearray(1) + x.tobytes(), np.float32, offset=1).reshape(x.shape),
]


@pytest.mark.parametrize("view", VIEWS)
def test_any_layout_is_read_and_written(view: Any) -> None:
    source, whole, expected = view(counting(4, 6)), -counting(4, 6), -counting(4, 6)
    target, wanted = view(whole), view(expected)
    wanted[...] = source
    copy(source, target)
    np.testing.assert_array_equal(target, source)
    np.testing.assert_array_equal(whole, expected)


def test_index_elements_are_int64() -> None:
    same = lanecraft.compile(COPY.replace("f32", "index"), None)
    same(np.array([[-3]]), found := np.zeros((1, 1), np.int64))
    assert found == -3


def test_a_dense_argument_is_not_copied() -> None:
    address = lanecraft.compile(
        """func.func @address(%x: memref<?xf32>) -> index {
          %address = memref.extract_aligned_pointer_as_index %x : memref<?xf32> -> index
          return %address : index
        }""",
        None,
    )
    x = frozen(np.ones(5, np.float32))
    assert address(x) == address(OnlyDlpack(x)) == x.ctypes.data


def test_other_kinds_of_array() -> None:
    x = counting(2, 3)
    for other in (OnlyDlpack(x), OldDlpack(x), memoryview(x), np.broadcast_to(x, x.shape)):  # type: ignore[arg-type]
        np.testing.assert_array_equal(double(other), 2 * x)
    np.testing.assert_array_equal(double(OnlyDlpack(x.T)), 2 * x.T)
    np.testing.assert_array_equal(double(np.broadcast_to(x[0], (2, 3))), [[0, 2, 4]] * 2)
    assert lookup(array.array("f", [1, 2]), 1) == lookup((ctypes.c_float * 2)(1, 2), 1) == 2


def test_views_that_interleave_do_not_overlap() -> None:
    x = counting(3, 4)
    copy(x[:, ::2], x[:, 1::2])
    np.testing.assert_array_equal(x, counting(3, 4) // 2 * 2)


@pytest.mark.parametrize("engine", [lanecraft.Module.compile, lanecraft.Module.interpret])
def test_numbers_and_printing(engine: Any, capsys: pytest.CaptureFixture[str]) -> None:
    module = lanecraft.Module.parse(
        """func.func @f(%x: bf16, %y: i128, %z: i1, %w: i8) -> (bf16, i128, i1, i8) {
          %sum = arith.addf %x, %x : bf16
          %three = arith.constant 3 : i128
          %third = arith.divsi %y, %three : i128
          vector.print %w : i8
          return %sum, %third, %z, %w : bf16, i128, i1, i8
        }"""
    )
    assert engine(module)(1.5, -(3 << 70), np.True_, np.uint8(255)) == (3.0, -(1 << 70), True, -1)
    assert capsys.readouterr().out == "-1\n"
    with pytest.raises(lanecraft.Error, match="256 is out of the range of i8"):
        engine(module)(0, 0, False, 256)


square = counting(3, 3)


@pytest.mark.parametrize(
    ("kernel", "arguments", "message"),
    [
        (double, (), "takes 1 argument, but got 0"),
        (double, (square, square), "argument 2 of `double`: the function takes only 1"),
        (double, ([[1.0]],), "expected an array, but got a `list`"),
        (double, (square.astype(np.float64),), "got elements of type f64"),
        (double, (square.astype(">f4"),), "`>f` cannot be passed"),
        (double, (square.astype(object),), "`O` cannot be passed"),
        (double, (square.astype("datetime64[s]"),), "cannot be passed"),
        (double, (square[0],), "got data of rank 1"),
        (matmul, (square, counting(4, 3), counting(3, 3)), "the sizes disagree"),
        (matmul, (square, square, frozen(counting(3, 3))), "read-only"),
        (matmul, (square, square, square), "overlaps argument 1"),
        (copy, (square, OnlyDlpack(frozen(counting(3, 3)))), "read-only"),
        (copy, (square.T, square), "overlaps argument 1"),
        (copy, (square[:, :2], square[:, 1:]), "overlaps argument 1"),
        (
            copy,
            (square, np.lib.stride_tricks.as_strided(counting(1, 3), (3, 3), (0, 4))),
            "one another",
        ),
        (lookup, (square[0], 3), "outside its buffer"),
        (lookup, (square[0], -1), "outside its buffer"),
        (lookup, (square[0], 1.0), "expected a number of type index"),
    ],
)
def test_a_wrong_call_is_an_error(kernel: Any, arguments: tuple[Any, ...], message: str) -> None:
    with pytest.raises(lanecraft.Error, match=message):
        kernel(*arguments)
    np.testing.assert_array_equal(square, counting(3, 3))
