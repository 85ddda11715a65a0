"""The two recipes' optimizers, each with its schedule."""

from collections import Counter
from typing import Any

import torch
from torch import Tensor, nn

from graphlaw.rewiring.recipe import Recipe
from graphlaw.soap import Soap

WARM_UP = 50  # steps
WEIGHT_DECAY = 0.02
WIDEST = 256  # past this, SOAP's eigenvectors cost more than they gain
PLATEAU: dict[str, Any] = {"factor": 0.6, "patience": 10, "min_lr": 5e-6}  # C.2


class Optimizer:
    """SOAP takes the plain linear layers, and Adam whatever else a network has."""

    def __init__(self, network: nn.Module, recipe: Recipe, steps: int) -> None:
        self._recipe, self._steps = recipe, steps
        uses = Counter(id(one) for part in network.modules() for one in part.parameters(recurse=False))
        layers = [
            layer
            for layer in network.modules()
            if type(layer) is nn.Linear
            and not recipe.printed
            and 0 < min(layer.weight.shape) <= max(layer.weight.shape) <= WIDEST
            and isinstance(layer.weight, nn.Parameter)
            and all(one.requires_grad and uses[id(one)] == 1 for one in layer.parameters())
        ]
        taken = {id(one) for layer in layers for one in layer.parameters()}
        self._rest = [one for one in network.parameters() if one.requires_grad and id(one) not in taken]
        self._soap = Soap(layers, lambda layer: ((layer.out_features - 1) // 40, (layer.in_features - 1) // 40))
        self._adam = torch.optim.Adam(self._rest, recipe.learning_rate, foreach=True) if self._rest else None
        self._plateau = None
        if self._adam and recipe.printed:
            self._plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(self._adam, **PLATEAU)

    def update(self, loss: Tensor, step: int) -> None:
        self._soap.zero_grad()
        if self._adam:
            self._adam.zero_grad()
        loss.backward()
        if not self._recipe.printed:
            rate = self._recipe.learning_rate * min((step + 1) / min(WARM_UP, self._steps / 5), 1 - step / self._steps)
            self._soap.step(rate)
            for bank in self._soap.banks:
                bank.weights.mul_(1 - rate * WEIGHT_DECAY)
            if self._adam:
                self._adam.param_groups[0]["lr"] = rate / 3  # Adam bears less than SOAP
                nn.utils.clip_grad_norm_(self._rest, 1.0)
        if self._adam:
            self._adam.step()

    def end_epoch(self, validation_error: float) -> None:
        if self._plateau:
            self._plateau.step(validation_error)

    def state_dict(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        parts = {"soap": self._soap, "adam": self._adam, "plateau": self._plateau}
        return {name: part for name, part in parts.items() if part is not None}
