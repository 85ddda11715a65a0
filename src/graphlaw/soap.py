"""SOAP (Vyas et al. 2024): Adam, run in the eigenbasis of each matrix's gradient covariances.

The networks here are so small that the number of tensor operations sets the time of a step. So matrices
of similar shape are padded into one bank, which their parameters and gradients are views of.
"""

import warnings
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import torch
from torch import nn

MOMENTUM, VARIANCE_DECAY = 0.9, 0.97
REFRESH_EVERY = 20
STATE = ("mean", "variance", "left", "right", "left_covariance", "right_covariance")

# Gradients are views of a padded bank on purpose.
warnings.filterwarnings("ignore", "grad and param do not obey the gradient layout contract")


class _Bank:
    def __init__(self, layers: list[nn.Linear]) -> None:
        height = max(layer.out_features for layer in layers)
        width = max(layer.in_features for layer in layers) + 1
        self.weights, self.gradient, self.mean, self.variance = layers[0].weight.new_zeros(
            4, len(layers), height, width
        )
        for layer, weights, gradient in zip(layers, self.weights, self.gradient, strict=True):
            for parameter, columns in ((layer.weight, slice(layer.in_features)), (layer.bias, layer.in_features)):
                if parameter is not None:
                    parameter.data = weights[: layer.out_features, columns].copy_(parameter.data)
                    parameter.grad = gradient[: layer.out_features, columns]
        self.left, self.right = (torch.eye(size).to(self.mean).repeat(len(layers), 1, 1) for size in (height, width))
        self.left_covariance, self.right_covariance = torch.zeros_like(self.left), torch.zeros_like(self.right)

    def step(self, rate: float, count: int) -> None:
        gradient = self.gradient
        self.left_covariance.baddbmm_(gradient, gradient.mT, beta=VARIANCE_DECAY)
        self.right_covariance.baddbmm_(gradient.mT, gradient, beta=VARIANCE_DECAY)
        if count % REFRESH_EVERY == 1:
            self._refresh()
        rotated = self.left.mT.bmm(gradient).bmm(self.right)
        self.mean.lerp_(rotated, 1 - MOMENTUM)
        self.variance.lerp_(rotated.square_(), 1 - VARIANCE_DECAY)
        step = self.left.bmm(self.mean / self.variance.sqrt().add_(1e-8))
        self.weights.baddbmm_(
            step, self.right.mT, alpha=-rate * (1 - VARIANCE_DECAY**count) ** 0.5 / (1 - MOMENTUM**count)
        )

    def _refresh(self) -> None:
        left, right = _eigenvectors(self.left_covariance), _eigenvectors(self.right_covariance)
        turn_left, turn_right = left.mT.bmm(self.left), self.right.mT.bmm(right)
        self.mean = turn_left.bmm(self.mean).bmm(turn_right)
        self.variance = turn_left.square().bmm(self.variance).bmm(turn_right.square())
        self.left, self.right = left, right


def _eigenvectors(covariance: torch.Tensor) -> torch.Tensor:
    # Distinct tiny values on the diagonal keep padding from being a repeated eigenvalue, which LAPACK can fail on.
    scaled = covariance / covariance.amax(dim=(1, 2), keepdim=True).clamp(min=1e-30)
    return torch.linalg.eigh(scaled + torch.diag(torch.linspace(1e-9, 1e-8, scaled.shape[-1])).to(scaled)).eigenvectors


class Soap:
    """Trains the weights and biases of `layers`. Those with the same `bank` are padded to one shape."""

    def __init__(self, layers: Iterable[nn.Linear], bank: Callable[[nn.Linear], Hashable]) -> None:
        groups: dict[Hashable, list[nn.Linear]] = {}
        for layer in layers:
            groups.setdefault(bank(layer), []).append(layer)
        self.banks = [_Bank(group) for group in groups.values()]
        self.count = 0

    def state_dict(self) -> dict[str, Any]:
        return {"count": self.count, "banks": [{name: getattr(bank, name) for name in STATE} for bank in self.banks]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.count = state["count"]
        for bank, stored in zip(self.banks, state["banks"], strict=True):
            for name in STATE:
                setattr(bank, name, stored[name].to(bank.weights))
            # Column by column, as eigh lays them out, or products with them would round differently.
            bank.left, bank.right = (basis.mT.contiguous().mT for basis in (bank.left, bank.right))

    def zero_grad(self) -> None:
        for bank in self.banks:
            bank.gradient.zero_()

    def step(self, rate: float) -> None:
        """One update, with the gradient clipped to unit length. A gradient that overflowed is passed over."""
        length = sum(float(bank.gradient.norm()) ** 2 for bank in self.banks) ** 0.5
        if not length < float("inf"):
            return
        self.count += 1
        for bank in self.banks:
            if length > 1:
                bank.gradient.div_(length)
            bank.step(rate, self.count)
