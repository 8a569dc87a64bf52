"""What tracing replaces: the ops that torch-mlir lacks, or lowers to other results than PyTorch's.

A decomposition that gives `NotImplemented` leaves its op as it is.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch._decomp import get_decompositions
from torch.nn import functional
from torch.utils import _pytree as pytree

aten = torch.ops.aten

#: PyTorch has a decomposition of each.
BY_PYTORCH = """
    _adaptive_avg_pool2d _euclidean_dist _log_softmax _native_batch_norm_legit
    _native_batch_norm_legit_functional _native_batch_norm_legit_no_training _prelu_kernel
    _unsafe_index addcdiv addcmul addmm addmv addr alias_copy baddbmm binary_cross_entropy
    block_diag clamp clamp_max clamp_min diagonal_copy dist dot expand_copy grid_sampler_2d
    huber_loss im2col index_add index_copy index_fill log_sigmoid_forward logit logsumexp
    masked_fill nansum narrow_copy native_layer_norm nll_loss2d_forward nll_loss_forward norm
    permute_copy reflection_pad3d replication_pad3d rsub sinc smooth_l1_loss soft_margin_loss
    softshrink split_with_sizes_copy std_mean t take threshold unbind unbind_copy unsafe_split
    upsample_bilinear2d upsample_linear1d upsample_trilinear3d vdot view_copy
"""

#: PyTorch computes these in `float32` for 16-bit floats. torch-mlir would round after each step.
WIDENED = """
    _softmax avg_pool2d avg_pool3d cumprod cumsum floor_divide fmod linalg_vector_norm mean mse_loss
    prod remainder std sum trace var var_mean
"""
HALVES = (torch.float16, torch.bfloat16)


def _widened(op: Any, /, x: Any, *args: Any, **kwargs: Any) -> Any:
    is_binary = args and isinstance(args[0], Tensor)
    narrow = kwargs.get("dtype") or (torch.result_type(x, args[0]) if is_binary else x.dtype)
    if narrow not in HALVES:
        return NotImplemented
    kwargs.pop("dtype", None)
    x, args = pytree.tree_map_only(Tensor, Tensor.float, (x.to(narrow), args))
    return pytree.tree_map_only(Tensor, lambda it: it.to(narrow), op(x, *args, **kwargs))


def _choice(is_first: Callable[[Tensor, Tensor], Tensor], /, x: Tensor, y: Tensor) -> Any:
    """torch-mlir's `maximum` and `minimum` lose a NaN in their first operand."""
    if not x.is_floating_point():
        return NotImplemented
    return torch.where(is_first(x, y) | x.isnan(), x, y)


def _reflexive(x: Tensor, y: Tensor) -> Any:
    """torch-mlir takes a NaN to equal itself."""
    return ~x.isnan() if x is y and x.is_floating_point() else NotImplemented


def _hardtanh(x: Tensor, low: float = -1, high: float = 1) -> Any:
    if not x.is_floating_point():
        return NotImplemented
    return torch.where(x < low, low, torch.where(x > high, high, x))


def _reciprocal(x: Tensor) -> Tensor:
    """torch-mlir asserts that no element is zero."""
    return torch.ones_like(x) / x


def _group_norm(
    x: Tensor, weight: Tensor | None, bias: Tensor | None, *sizes_and_eps: Any
) -> tuple[Tensor, ...]:
    """PyTorch's own decomposition uses `as_strided`."""
    batch, channels, places, groups, eps = sizes_and_eps
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    grouped = wide.reshape(batch, groups, channels // groups * places)
    y, mean, scale = torch.native_layer_norm(grouped, grouped.shape[2:], None, None, eps)
    y = y.reshape(batch, channels, places)
    y = y if weight is None else y * weight[:, None]
    y = y if bias is None else y + bias[:, None]
    return tuple(it.to(x.dtype) for it in (y.reshape(x.shape), mean[..., 0], scale[..., 0]))


def _flash_attention(*args: Any, attn_mask: Tensor | None = None, **kwargs: Any) -> Any:
    """torch-mlir does not broadcast a mask of a lower rank."""
    if attn_mask is None or attn_mask.dim() == args[0].dim():
        return NotImplemented
    op = aten._scaled_dot_product_flash_attention_for_cpu.default
    return op(*args, attn_mask=attn_mask[None], **kwargs)


def _multi_head_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _width: int,
    heads: int,
    weight: Tensor,
    bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    mask: Tensor | None = None,
    need_weights: bool = True,
    average_attn_weights: bool = True,
    mask_type: int | None = None,
) -> tuple[Tensor, Tensor | None]:
    """What `nn.MultiheadAttention` becomes in inference."""
    query, key, value = (
        functional.linear(*each).unflatten(-1, (heads, -1)).transpose(1, 2)
        for each in zip((query, key, value), weight.chunk(3), bias.chunk(3), strict=True)
    )
    scores = query @ key.mT * query.shape[-1] ** -0.5
    if mask is not None:
        is_of_padding = mask_type == 1 and mask.dim() == 2
        scores = scores.masked_fill(
            (mask[:, None, None] if is_of_padding else mask) != 0, -torch.inf
        )
    shares = scores.softmax(-1)
    mixed = functional.linear((shares @ value).transpose(1, 2).flatten(2), out_weight, out_bias)
    return mixed, (shares.mean(1) if average_attn_weights else shares) if need_weights else None


def _encoder_layer(x: Tensor, width: int, heads: int, *rest: Any) -> Tensor:
    """What `nn.TransformerEncoderLayer` becomes in inference."""
    projections, (use_gelu, norm_first, eps) = rest[:4], rest[4:7]
    norms, up, down = (rest[7:9], rest[9:11]), rest[11:13], rest[13:15]
    mask, mask_type = (*rest[15:], None, None)[:2]

    def attend(y: Tensor) -> Tensor:
        arguments: Any = (y, y, y, width, heads, *projections, mask, False, False, mask_type)
        return _multi_head_attention(*arguments)[0]

    def feed(y: Tensor) -> Tensor:
        activation = functional.gelu if use_gelu else functional.relu
        return functional.linear(activation(functional.linear(y, *up)), *down)

    for block, (weight, bias) in zip((attend, feed), norms, strict=True):
        norm = partial(
            functional.layer_norm, normalized_shape=[width], weight=weight, bias=bias, eps=eps
        )
        x = x + block(norm(x)) if norm_first else norm(x + block(x))
    return x


def _packets(names: str) -> list[Any]:
    return [getattr(aten, name) for name in names.split()]


DECOMPOSITIONS: dict[Any, Callable[..., Any]] = {
    **get_decompositions([*_packets(BY_PYTORCH), aten.squeeze.dims]),
    **{op: partial(_widened, op) for packet in _packets(WIDENED) for op in packet.op_overloads()},
    aten._native_multi_head_attention.default: _multi_head_attention,
    aten._scaled_dot_product_flash_attention_for_cpu.default: _flash_attention,
    aten._transformer_encoder_layer_fwd.default: _encoder_layer,
    **dict.fromkeys((aten.eq.Tensor, aten.ge.Tensor, aten.le.Tensor), _reflexive),
    aten.hardtanh.default: _hardtanh,
    aten.maximum.default: partial(_choice, torch.gt),
    aten.minimum.default: partial(_choice, torch.lt),
    aten.native_group_norm.default: _group_norm,
    aten.reciprocal.default: _reciprocal,
}
