"""ResNet (He et al. 2016) and MLP-Mixer (Tolstikhin et al. 2021): Appendix B's sizes, or small ones."""

from torch import Tensor, nn


class _Sum(nn.Module):
    def __init__(self, branch: nn.Module, shortcut: nn.Module | None = None) -> None:
        super().__init__()
        self.branch, self.shortcut = branch, shortcut or nn.Identity()

    def forward(self, values: Tensor) -> Tensor:
        return self.branch(values) + self.shortcut(values)


class _Swap(nn.Module):
    """Between [images, patches, channels] and [images, channels, patches]."""

    def forward(self, values: Tensor) -> Tensor:
        return values.transpose(1, 2)


def resnet(classes: int, side: int, small: bool) -> nn.Module:
    """ResNet-50, or one of eight layers."""
    width = 16 if small else 64
    layers = [_convolution(3, width, 3 if small else 7, 2), nn.ReLU(), *[nn.MaxPool2d(3, 2, 1)] * (not small)]
    stages = [(16, 1, 2), (32, 1, 2), (64, 1, 2)] if small else [(256, 3, 1), (512, 4, 2), (1024, 6, 2), (2048, 3, 2)]
    for out, blocks, first_stride in stages:
        for stride in [first_stride] + [1] * (blocks - 1):
            if small:
                branch = [_convolution(width, out, 3, stride), nn.ReLU(), _convolution(out, out, 3)]
            else:
                branch = [_convolution(width, out // 4, 1), nn.ReLU(), _convolution(out // 4, out // 4, 3, stride)]
                branch += [nn.ReLU(), _convolution(out // 4, out, 1)]
            shortcut = None if (width, stride) == (out, 1) else _convolution(width, out, 1, stride)
            layers += [_Sum(nn.Sequential(*branch), shortcut), nn.ReLU()]
            width = out
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, classes))


def mixer(classes: int, side: int, small: bool) -> nn.Module:
    """Mixer-S/16, or two narrow blocks on 4 by 4 patches."""
    patch, depth, width, across, within = (side // 4, 2, 48, 32, 96) if small else (16, 8, 512, 256, 2048)
    layers: list[nn.Module] = [nn.Conv2d(3, width, patch, patch), nn.Flatten(2), _Swap()]
    for _ in range(depth):
        layers += [_Sum(nn.Sequential(nn.LayerNorm(width), _Swap(), _mlp((side // patch) ** 2, across), _Swap()))]
        layers += [_Sum(nn.Sequential(nn.LayerNorm(width), _mlp(width, within)))]
    head = [nn.LayerNorm(width), _Swap(), nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(width, classes)]
    return nn.Sequential(*layers, *head)


CLASSIFIERS = {"resnet": resnet, "mixer": mixer}


def _convolution(fan_in: int, out: int, kernel: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(fan_in, out, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(out))


def _mlp(size: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(size, hidden), nn.GELU(), nn.Linear(hidden, size))
