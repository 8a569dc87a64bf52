"""Writes `tests/models`: a small network of each kind, as the front end leaves it.

The weights are left out, and the test draws its own. Run it from `benches/`, with the race's
Python, as `python -m models.small`.
"""

import re
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from common import front_end
from common.environment import PROJECT

from .zoo import Int4Linear, LlamaBlock, Sizes, tokens

DECODER = Sizes(heads=4, kv_heads=2, head=16, hidden=88)
WIDTH, HEADS = 48, 3


class Encoder(nn.Module):
    """An embedding and one layer of BERT."""

    def __init__(self) -> None:
        super().__init__()
        self.words, self.norm = nn.Embedding(50, WIDTH), nn.LayerNorm(WIDTH)
        self.query, self.key, self.value = (nn.Linear(WIDTH, WIDTH) for _ in range(3))
        self.up = nn.Linear(WIDTH, 72)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        x = self.words(ids)
        query, key, value = (
            layer(x).view(1, -1, HEADS, WIDTH // HEADS).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        mixed = (
            functional.softmax(query @ key.transpose(2, 3) / 4 + mask[:, None, None], -1) @ value
        )
        return functional.gelu(self.up(self.norm(x + mixed.transpose(1, 2).reshape(1, -1, WIDTH))))


class Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


def residual_net() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 24, 5, stride=2, padding=2),
        nn.ReLU(),
        nn.MaxPool2d(3, stride=2, padding=1),
        Residual(nn.Conv2d(24, 24, 3, padding=1, bias=False), nn.BatchNorm2d(24)),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(24, 10),
    )


def depthwise_net() -> nn.Module:
    return nn.Sequential(
        Residual(
            nn.Conv2d(16, 40, 1),
            nn.ReLU6(),
            nn.Conv2d(40, 40, 3, padding=1, groups=40),
            nn.Conv2d(40, 16, 1),
        ),
        nn.Conv2d(16, 16, 3, stride=2, padding=1, groups=16),
    )


def through_onnx(
    module: nn.Module, inputs: tuple[Tensor, ...], to: Path, quantize: bool = False
) -> None:
    """The second dim of each input is dynamic."""
    file, names = to.with_suffix(".onnx"), [f"input{at}" for at in range(len(inputs))]
    axes = {name: {1: "length"} for name in names}
    torch.onnx.export(
        module, inputs, file, dynamo=False, opset_version=17, input_names=names, dynamic_axes=axes
    )
    if quantize:
        quantize_dynamic(file, file)
    model = onnx.load(file)
    model.graph.name = "main"
    onnx.save(model, file)
    front_end.import_onnx(file, to)


def without_weights(text: str) -> str:
    """Each constant but a short list or a splat becomes a resource that the file does not hold."""
    text, numbers = text.partition("\n{-#")[0], iter(range(len(text)))
    weight = r'dense_resource<[^>]*>|dense<"0x\w*">|dense<\[[^>]{100,}>'
    return re.sub(weight, lambda _: f"dense_resource<w{next(numbers)}>", text).strip() + "\n"


def main() -> None:
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    static = {
        "decoder_step": (LlamaBlock(DECODER), tokens(DECODER, 1, past=20)),
        "decoder_bf16": (LlamaBlock(DECODER, torch.bfloat16, True), tokens(DECODER, 19)),
        "int4": (Int4Linear(72, 2), (torch.randn(1, 256),)),
        "residual": (residual_net(), (torch.randn(1, 3, 27, 27),)),
        "depthwise": (depthwise_net(), (torch.randn(1, 16, 9, 9),)),
    }
    layers = nn.Sequential(nn.Linear(WIDTH, 72), nn.ReLU(), nn.Linear(72, 40))
    dynamic = {
        "encoder": (Encoder(), (torch.randint(50, (1, 7)), torch.randn(1, 7))),
        "int8": (layers, (torch.randn(1, 7, WIDTH),)),
    }
    with tempfile.TemporaryDirectory() as scratch:
        front, lowered = Path(scratch, "front.mlir"), Path(scratch, "linalg.mlir")
        for name, (module, inputs) in (static | dynamic).items():
            if name in static:
                front_end.import_torch(module.eval(), inputs, front)
            else:
                through_onnx(module.eval(), inputs, front, quantize=name == "int8")
            pipeline = front_end.FROM_TORCH if name in static else front_end.FROM_ONNX
            front_end.lower(front, pipeline, lowered)
            (PROJECT / f"tests/models/{name}.mlir").write_text(without_weights(lowered.read_text()))


if __name__ == "__main__":
    main()
