"""Everyday PyTorch operators, each with the inputs that it is tried on."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F


@dataclass(frozen=True)
class Operator:
    function: Callable[..., Tensor]
    inputs: tuple[Tensor, ...]


def on(function: Callable[..., Tensor], *inputs: Tensor) -> Operator:
    return Operator(function, inputs)


def floats(*shape: int) -> Tensor:
    return torch.randn(shape)


def below(limit: int, *shape: int) -> Tensor:
    return torch.randint(limit, shape)


def rotate(x: Tensor, by: Tensor) -> Tensor:
    return torch.view_as_real(torch.view_as_complex(x) * torch.view_as_complex(by))


torch.manual_seed(0)
X, Y, ROW = floats(256, 512), floats(256, 512), floats(512)
POSITIVE, MASK, WHOLE = X.abs() + 0.1, Y > 0, below(100, 256, 512)
IMAGE, CHANNELS, HEADS = floats(1, 32, 56, 56), floats(32).abs(), floats(1, 8, 128, 64)
ROWS, COLUMNS, LABELS = below(256, 128), below(512, 256, 64), below(512, 256)
DISTINCT = torch.rand(256, 512).argsort(1)[:, :64].contiguous()
ATTENDING = (HEADS, floats(1, 8, 128, 64), floats(1, 8, 128, 64))
attend = F.scaled_dot_product_attention

OPERATORS = {
    # Elementwise
    "add": on(torch.add, X, Y),
    "mul_broadcast": on(torch.mul, X, ROW),
    "div": on(torch.div, X, POSITIVE),
    "pow": on(torch.pow, POSITIVE, Y),
    "exp": on(torch.exp, X),
    "log": on(torch.log, POSITIVE),
    "log1p": on(torch.log1p, POSITIVE),
    "sqrt": on(torch.sqrt, POSITIVE),
    "rsqrt": on(torch.rsqrt, POSITIVE),
    "sin": on(torch.sin, X),
    "atan2": on(torch.atan2, X, Y),
    "erf": on(torch.erf, X),
    "round": on(torch.round, X),
    "sign": on(torch.sign, X),
    "clamp": on(lambda x: x.clamp(-1, 1), X),
    "maximum": on(torch.maximum, X, Y),
    "remainder": on(torch.remainder, WHOLE, WHOLE.flip(0) + 1),
    "greater": on(torch.gt, X, Y),
    "where": on(torch.where, MASK, X, Y),
    "masked_fill": on(lambda x, mask: x.masked_fill(mask, -1e4), X, MASK),
    "to_half": on(torch.Tensor.half, X),
    "lerp": on(lambda x, y: torch.lerp(x, y, 0.3), X, Y),
    "nan_to_num": on(torch.nan_to_num, X.log()),
    "complex_mul": on(rotate, floats(256, 256, 2), floats(256, 256, 2)),
    "floor_divide": on(torch.floor_divide, WHOLE, WHOLE.flip(0) + 1),
    # Activations
    "relu": on(F.relu, X),
    "leaky_relu": on(F.leaky_relu, X),
    "elu": on(F.elu, X),
    "gelu": on(F.gelu, X),
    "silu": on(F.silu, X),
    "sigmoid": on(torch.sigmoid, X),
    "tanh": on(torch.tanh, X),
    "softplus": on(F.softplus, X),
    "hardswish": on(F.hardswish, X),
    "glu": on(F.glu, X),
    "softmax": on(lambda x: x.softmax(1), X),
    "log_softmax": on(lambda x: x.log_softmax(1), X),
    # Reductions
    "sum": on(torch.sum, X),
    "sum_rows": on(lambda x: x.sum(1), X),
    "mean_columns": on(lambda x: x.mean(0), X),
    "var": on(lambda x: x.var(1), X),
    "prod": on(lambda x: x.prod(1), X / 100 + 1),
    "amax": on(lambda x: x.amax(1), X),
    "argmax": on(lambda x: x.argmax(1), X),
    "argmin_columns": on(lambda x: x.argmin(0), X),
    "any": on(lambda mask: mask.any(1), X > 3),
    "norm": on(lambda x: torch.linalg.vector_norm(x, dim=1), X),
    "std_columns": on(lambda x: x.std(0), X),
    "cumsum": on(lambda x: x.cumsum(1), X),
    "cumprod_columns": on(lambda x: x.cumprod(0), X / 100 + 1),
    "sort": on(lambda x: x.sort(1).values, X),
    "argsort": on(lambda x: x.argsort(dim=1, descending=True), DISTINCT),
    "topk": on(lambda x: x.topk(8).values, X),
    # Normalization and losses
    "layer_norm": on(lambda x, w: F.layer_norm(x, (512,), w, w), X, ROW),
    "rms_norm": on(lambda x, w: F.rms_norm(x, (512,), w, 1e-6), X, ROW),
    "batch_norm": on(lambda x, c: F.batch_norm(x, c, c, c, c), IMAGE, CHANNELS),
    "group_norm": on(lambda x: F.group_norm(x, 8), IMAGE),
    "l1_loss": on(F.l1_loss, X, Y),
    "normalize": on(F.normalize, X),
    "cosine_similarity": on(F.cosine_similarity, X, Y),
    "mse_loss": on(F.mse_loss, X, Y),
    "kl_div": on(lambda x, y: F.kl_div(x, y, reduction="sum"), X, POSITIVE),
    "bce_with_logits": on(F.binary_cross_entropy_with_logits, X, Y.sigmoid()),
    # Contractions, convolutions and pooling
    "matmul": on(torch.matmul, X, floats(512, 256)),
    "matvec": on(torch.mv, X, ROW),
    "bmm": on(torch.bmm, HEADS[0], floats(8, 64, 128)),
    "linear": on(F.linear, X, Y, floats(256)),
    "outer": on(torch.outer, ROW, ROW),
    "einsum": on(lambda q, k: torch.einsum("bhqd,bhkd->bhqk", q, k), *ATTENDING[:2]),
    "attention": on(attend, *ATTENDING),
    "causal_attention": on(lambda q, k, v: attend(q, k, v, is_causal=True), *ATTENDING),
    "conv1d": on(F.conv1d, floats(1, 32, 1024), floats(32, 32, 5)),
    "conv2d": on(lambda x, w: F.conv2d(x, w, padding=1), IMAGE, floats(32, 32, 3, 3)),
    "depthwise_conv2d": on(lambda x, w: F.conv2d(x, w, groups=32), IMAGE, floats(32, 1, 3, 3)),
    "conv_transpose2d": on(
        lambda x, w: F.conv_transpose2d(x, w, stride=2), IMAGE, floats(32, 16, 2, 2)
    ),
    "max_pool2d": on(lambda x: F.max_pool2d(x, 3, 2, 1), IMAGE),
    "avg_pool2d": on(lambda x: F.avg_pool2d(x, 2), IMAGE),
    "adaptive_avg_pool2d": on(lambda x: F.adaptive_avg_pool2d(x, 1), IMAGE),
    "upsample_nearest": on(lambda x: F.interpolate(x, scale_factor=2), IMAGE),
    "upsample_bilinear": on(lambda x: F.interpolate(x, scale_factor=2, mode="bilinear"), IMAGE),
    # Data movement
    "transpose": on(lambda x: x.t().contiguous(), X),
    "permute": on(lambda x: x.permute(0, 2, 3, 1).contiguous(), IMAGE),
    "cat": on(lambda x, y: torch.cat([x, y], 1), X, Y),
    "stack": on(lambda x, y: torch.stack([x, y]), X, Y),
    "strided_slice": on(lambda x: x[:, ::2].contiguous(), X),
    "repeat": on(lambda x: x.repeat(2, 2), X),
    "flip": on(lambda x: x.flip(1), X),
    "roll": on(lambda x: x.roll(3, 1), X),
    "tril": on(torch.tril, X),
    "pad": on(lambda x: F.pad(x, (1, 1, 1, 1)), IMAGE),
    "reflection_pad": on(lambda x: F.pad(x, (2, 2, 2, 2), "reflect"), IMAGE),
    "pixel_shuffle": on(lambda x: F.pixel_shuffle(x, 2), IMAGE),
    # Indexing
    "embedding": on(F.embedding, ROWS, X),
    "index_select": on(lambda x, at: x.index_select(0, at), X, ROWS),
    "gather": on(lambda x, at: x.gather(1, at), X, COLUMNS),
    "one_hot": on(lambda at: F.one_hot(at, 512), LABELS),
    "scatter": on(lambda x, at, y: x.scatter(1, at, y), X, DISTINCT, floats(256, 64)),
    "scatter_add": on(lambda x, at, y: x.scatter_add(1, at, y), X, COLUMNS, floats(256, 64)),
    "index_put": on(lambda x, at, y: x.index_put((at,), y, True), X, ROWS, floats(128, 512)),
    "index_copy": on(
        lambda cache, at, new: cache.index_copy(2, at, new),
        HEADS,
        below(128, 1),
        floats(1, 8, 1, 64),
    ),
}
