"""Tensors as arguments, and the `torch.compile` back end."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pytest
import torch
from payloads import MATMUL, ROOT, doubling, run_examples
from torch import Tensor, nn
from torch.testing import assert_close

import lanecraft
from lanecraft.pytorch import FallbackWarning, profile

pytestmark = pytest.mark.filterwarnings("error::lanecraft.pytorch.FallbackWarning")


@pytest.fixture(autouse=True)
def inference() -> Iterator[None]:
    torch.compiler.reset()
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def compiled(model: Any, **options: Any) -> Any:
    """Most tests need no schedule, and are quicker without one."""
    return torch.compile(model, backend="lanecraft", options={"script": None, **options})


def counted(runs: list[str]) -> lanecraft.Script:
    return lanecraft.Script("print(payload.functions.arguments.len);").on_print(runs.append)


@pytest.mark.parametrize(("element", "dtype"), [("bf16", torch.bfloat16), ("f16", torch.float16)])
def test_tensors_give_tensors(element: str, dtype: torch.dtype) -> None:
    double = lanecraft.compile(doubling(element), None)
    for x in (torch.randn(3, 5, dtype=dtype)[1:].T, torch.zeros(0, 2, dtype=dtype)):
        assert_close(double(x), x + x)


def test_tensors_and_arrays_mix() -> None:
    a, c = torch.randn(3, 3), torch.zeros(3, 3)
    assert lanecraft.compile(MATMUL, None)(a.numpy(), nn.Parameter(a), c) is c
    assert_close(c, a @ a)


def test_a_tensor_that_cannot_be_read_is_an_error() -> None:
    double = lanecraft.compile(doubling(), None)
    negated = torch.ones(2, 2, dtype=torch.complex64).conj().imag
    for x in (negated, torch.ones(2, 2, device="meta"), torch.eye(2).to_sparse()):
        with pytest.raises(lanecraft.Error, match="argument 1 of `double`"):
            double(x)


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU())
        self.head = nn.Linear(36, 16)

    def forward(self, x: Tensor) -> Tensor:
        y = self.head(self.stem(x).flatten(2))[:, None]
        return nn.functional.scaled_dot_product_attention(y, y, y, is_causal=True)


def test_a_model_under_auto_on_threads() -> None:
    net, x = Net().eval(), torch.randn(2, 3, 8, 8)
    with torch.inference_mode():
        assert_close(compiled(net, script="auto", threads=2)(x), net(x), atol=1e-4, rtol=1e-4)


def test_layers_keep_their_names() -> None:
    lines: list[str] = []
    script = lanecraft.Script('print(payload.named("stem.0").match_op("linalg.conv*").len);')
    fast = compiled(Net().eval(), script=script.on_print(lines.append))
    (times,) = profile(fast, torch.randn(1, 3, 8, 8))
    assert lines[0] == "1"
    assert {"stem.0", "head"} <= {row["name"] for row in times.rows}


CHANGES: list[Callable[[Any], object]] = [
    lambda layer: layer.weight.mul_(2),
    lambda layer: layer.weight.data.mul_(2),
    lambda layer: layer.weight.detach().numpy().fill(3),
    lambda layer: np.from_dlpack(layer.weight.detach()).fill(3),
    lambda layer: setattr(layer.weight, "data", torch.randn(4, 4)),
    lambda layer: setattr(layer, "weight", nn.Parameter(torch.randn(4, 4))),
    lambda layer: layer.load_state_dict(nn.Linear(4, 4).state_dict()),
]


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_weight_is_never_stale(change: Callable[[Any], object]) -> None:
    runs: list[str] = []
    layer, x = nn.Linear(4, 4), torch.randn(2, 4)
    fast = compiled(layer, script=counted(runs))
    for _ in range(5):
        assert_close(fast(x), layer(x))
        change(layer)
    assert runs[0] == "1", "the weights are constants at first"
    assert len(runs) <= 3


@pytest.mark.parametrize("export", [Tensor.numpy, np.from_dlpack])
def test_a_weight_written_through_an_earlier_view(export: Callable[[Tensor], Any]) -> None:
    layer, x = nn.Linear(4, 4), torch.randn(2, 4)
    view, fast = export(layer.weight.detach()), compiled(layer)
    fast(x)
    view += 1
    assert_close(fast(x), layer(x))


def test_instances_and_graphs_that_share_weights() -> None:
    runs: list[str] = []
    first, second, x = nn.Linear(4, 4), nn.Linear(4, 4), torch.randn(2, 4)
    apply = compiled(lambda layer, x: layer(x), script=counted(runs))
    other = compiled(lambda layer, x: -layer(x))
    for layer in (first, second, first, second):
        assert_close(apply(layer, x), layer(x))
        layer.weight.data_ptr()
    assert runs == ["1", "1"]
    other(first, x)
    first.weight.data.add_(1)
    assert_close(other(first, x), -first(x))
    assert_close(apply(first, x), first(x))


def test_mutation_aliasing_layouts_and_unsigned_results() -> None:
    bits = torch.tensor([200, 3], dtype=torch.uint8)

    def step(state: Tensor, x: Tensor) -> tuple[Tensor, ...]:
        state.add_(x)
        y = x.T * 2
        return state[1:], y, y[1], torch.cat((bits, bits)), x.sum(), x > 0

    ours, theirs, x = torch.ones(3, 4), torch.ones(3, 4), torch.randn(3, 4)
    found, expected = compiled(step)(ours, x), step(theirs, x)
    for each in (found, expected):
        each[0].add_(1)
        each[2].add_(1)
    assert_close((ours, found), (theirs, expected), check_stride=True)


def test_sizes_that_vary_share_a_kernel() -> None:
    runs: list[str] = []
    model = nn.Sequential(nn.Embedding(10, 4), nn.LayerNorm(4), nn.Flatten(0))
    fast = compiled(model, script=counted(runs))
    for count in (2, 3, 7, 9):
        assert_close(fast(torch.arange(count)), model(torch.arange(count)))
    assert len(runs) == 2
    with pytest.raises(lanecraft.Error):
        fast(torch.tensor([1, 2, 10]))


ODD = torch.tensor([[1, torch.nan, 0, -torch.inf], [-3, 0.25, 7, torch.inf]])
BYTES = torch.tensor([200, 3, 255], dtype=torch.uint8)
TOKENS = torch.linspace(-2, 2, 80).sin().view(2, 5, 8)
PADDING = torch.arange(10).view(2, 5) > 7


def encoder(**options: Any) -> Callable[[Tensor], Tensor]:
    layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True, **options).eval()
    return lambda x: layer(x, src_key_padding_mask=PADDING)


@pytest.mark.parametrize(
    ("function", "x"),
    [
        (lambda x: (x.sum(), x.mean(), x.softmax(0), x.cumsum(0)), torch.ones(4096).bfloat16()),
        (lambda x: (1 / x, x.isfinite(), x.clamp(0, 1), nn.functional.relu6(x)), ODD),
        (lambda x: (x.maximum(x.flip(0)), x.minimum(x.flip(0)), x.logit(0.1)), ODD),
        (lambda x: torch.baddbmm(x / 0, x[..., :5], x, beta=0), TOKENS),
        (lambda x: (x / 255, x * 0.5, x + 1.5, x > 100.5, x.sqrt(), x.sum()), BYTES),
        (lambda x: (x % 16, x // 3, x.abs(), x.argmax(), x >> 4), BYTES),
        (lambda x: nn.functional.group_norm(x.mT, 2, x[0, 0], x[0, 1]), TOKENS),
        (
            lambda x: nn.functional.scaled_dot_product_attention(x, x, x, x[0, 0, :, :5]),
            TOKENS[None],
        ),
        (encoder(), TOKENS),
        (encoder(norm_first=True, activation="gelu"), TOKENS),
    ],
)
def test_ops_that_torch_mlir_lacks_or_gets_wrong(function: Any, x: Tensor) -> None:
    assert_close(compiled(function)(x), function(x), equal_nan=True)


def test_gradients_are_left_to_pytorch() -> None:
    layer = nn.Linear(4, 1)
    fast = compiled(layer)
    with torch.enable_grad(), pytest.warns(FallbackWarning, match="gradients") as caught:
        (fast(torch.ones(4)) + fast(torch.ones(4))).backward()
    assert [it.category for it in caught].count(FallbackWarning) == 1
    assert_close(layer.weight.grad, torch.full((1, 4), 2.0))


@pytest.mark.parametrize(
    ("function", "why"),
    [
        (lambda x: x + torch.rand(3, 3), "random"),
        (torch.linalg.matrix_exp, "no lowering for `aten.linalg_matrix_exp`"),
    ],
)
def test_what_cannot_be_compiled_is_left_to_pytorch(function: Any, why: str) -> None:
    fast, x = compiled(lambda x: function(x) + 1), torch.eye(3)
    torch.manual_seed(1)
    with pytest.warns(FallbackWarning, match=why) as caught:
        found = [fast(x), fast(x)]
    torch.manual_seed(1)
    assert_close(found, [function(x) + 1, function(x) + 1])
    assert [it.category for it in caught].count(FallbackWarning) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"thread": 2}, "no option `thread`"),
        ({"script": lanecraft.Script('payload.named("none");')}, "`none`"),
    ],
)
def test_wrong_options_are_errors(options: dict[str, Any], message: str) -> None:
    with pytest.raises(lanecraft.Error, match=message):
        compiled(nn.Linear(2, 2), **options)(torch.ones(2))


def test_the_manual() -> None:
    run_examples(
        (ROOT / "docs/python.md").read_text().partition("\n## PyTorch")[2].partition("\n## ")[0]
    )
