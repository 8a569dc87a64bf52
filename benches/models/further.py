"""Models of other architectures than those in `zoo.py`: `race --zoo benches/models/further.py`."""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models import shufflenet_v2_x1_0, squeezenet1_1

from models.model import TorchModel
from models.zoo import vision


class GptBlock(nn.Module):
    """One projection for queries, keys and values, with layer norms and the tanh form of GELU."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.project, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        length = x.shape[1]
        query, key, value = (
            part.view(1, length, self.heads, -1).transpose(1, 2)
            for part in self.project(self.first_norm(x)).chunk(3, -1)
        )
        scores = query @ key.transpose(2, 3) * query.shape[-1] ** -0.5
        future = torch.ones(length, length, dtype=torch.bool).triu(1)
        mixed = scores.masked_fill(future, -1e9).softmax(-1) @ value
        x = x + self.out(mixed.transpose(1, 2).reshape(x.shape))
        return x + self.down(functional.gelu(self.up(self.second_norm(x)), approximate="tanh"))


def gpt() -> TorchModel:
    module = nn.Sequential(nn.Embedding(4000, 384), *(GptBlock(384, 6) for _ in range(3)))
    return TorchModel(module.eval(), (torch.randint(0, 4000, (1, 100)),))


def stage(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1), nn.GroupNorm(8, outputs), nn.SiLU()
    )


class Unet(nn.Module):
    """Group norms, skips by concatenation, and both ways of doubling the resolution."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second, self.third = stage(3, 32), stage(32, 64), stage(64, 128)
        self.grow = nn.ConvTranspose2d(128, 64, 2, stride=2)
        self.fourth, self.fifth, self.last = stage(128, 64), stage(96, 32), nn.Conv2d(32, 4, 1)

    def forward(self, x: Tensor) -> Tensor:
        fine = self.first(x)
        middle = self.second(functional.max_pool2d(fine, 2))
        coarse = self.third(functional.max_pool2d(middle, 2))
        x = self.fourth(torch.cat((self.grow(coarse), middle), 1))
        x = functional.interpolate(x, scale_factor=2.0)
        return self.last(self.fifth(torch.cat((x, fine), 1)))


class Speech(nn.Module):
    """Strided 1-D convolutions in front of transformer blocks."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv1d(80, 256, 3, padding=1)
        self.second = nn.Conv1d(256, 256, 3, stride=2, padding=1)
        self.blocks = nn.Sequential(GptBlock(256, 4), GptBlock(256, 4))

    def forward(self, x: Tensor) -> Tensor:
        x = functional.gelu(self.second(functional.gelu(self.first(x))))
        return self.blocks(x.transpose(1, 2))


def perceptron(*widths: int) -> nn.Module:
    layers = ((nn.Linear(a, b), nn.ReLU()) for a, b in itertools.pairwise(widths))
    return nn.Sequential(*(layer for pair in layers for layer in pair))


class Recommender(nn.Module):
    """Embedding tables, the dot products of all pairs of features, and two perceptrons."""

    def __init__(self) -> None:
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(2000, 32) for _ in range(8))
        self.bottom, self.top = perceptron(13, 256, 32), perceptron(32 + 81, 512, 256)
        self.score = nn.Linear(256, 1)

    def forward(self, dense: Tensor, sparse: Tensor) -> Tensor:
        own = self.bottom(dense)
        looked_up = [table(sparse[:, at]) for at, table in enumerate(self.tables)]
        features = torch.stack([own, *looked_up], 1)
        pairs = (features @ features.transpose(1, 2)).flatten(1)
        return self.score(self.top(torch.cat((own, pairs), 1))).sigmoid()


def recommender() -> TorchModel:
    inputs = (torch.randn(128, 13), torch.randint(0, 2000, (128, 8)))
    return TorchModel(Recommender().eval(), inputs)


def mixer() -> TorchModel:
    model = vision("mixer_s32_224")
    # It starts as zeros, which would hide any error.
    nn.init.normal_(model.module.head.weight, 0, 0.05)
    return model


MODELS = {
    "efficientnet": lambda: vision("efficientnet_b0"),
    "convnext": lambda: vision("convnext_atto"),
    "regnet": lambda: vision("regnety_004"),
    "gpt": gpt,
    "unet": lambda: TorchModel(Unet().eval(), (torch.randn(1, 3, 96, 96),)),
    "speech": lambda: TorchModel(Speech().eval(), (torch.randn(1, 80, 500),)),
    "squeezenet": lambda: TorchModel(squeezenet1_1().eval(), (torch.randn(1, 3, 224, 224),)),
    "shufflenet": lambda: TorchModel(shufflenet_v2_x1_0().eval(), (torch.randn(1, 3, 224, 224),)),
    "recommender": recommender,
    "densenet": lambda: vision("densenet121", 128),
    "mixer": mixer,
    "mobilenetv3": lambda: vision("mobilenetv3_large_100"),
}
