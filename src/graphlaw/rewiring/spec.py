"""What a network must fit, and making one by name."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from torch import nn

from graphlaw.errors import InputError

BACKBONES = {"egnn": "graphlaw.rewiring.egnn:EGNN", "molformer": "graphlaw.rewiring.molformer:Molformer"}


@dataclass(frozen=True)
class Spec:
    """A factory is given this. Its network maps a `Batch` to [nodes, outputs] if `of_nodes`, else [graphs, outputs]."""

    features: int
    edge_features: int
    vectors: int
    dim: int
    outputs: int
    of_nodes: bool
    equivariant: bool  # the output is a vector that turns with the positions
    nodes: int  # in a typical graph
    distances: tuple[float, float, float]  # the shortest, a nearest neighbour's usual one, and the longest
    dropout: float = 0.0


Factory = Callable[[Spec], nn.Module]


def name_of(model: str | Factory) -> str:
    if not isinstance(model, str):
        return f"{model.__module__}:{getattr(model, '__qualname__', type(model).__name__)}"
    return model.lower() if model.lower() in BACKBONES else model


def factory_of(model: str | Factory) -> Factory:
    """A built-in name, or module:factory with the module installed or in the working folder."""
    if isinstance(model, nn.Module):
        raise InputError(
            "give a function that makes the network from a Spec, not the network: each run needs a new one"
        )
    if not isinstance(model, str):
        return model
    module, _, name = BACKBONES.get(name_of(model), model).partition(":")
    if not (name.isidentifier() and all(part.isidentifier() for part in module.removesuffix(".py").split("."))):
        raise InputError(f"unknown model {model!r}: choose from {', '.join(BACKBONES)}, or give module:factory")
    sys.path.append(folder := str(Path.cwd()))
    try:
        factory = getattr(import_module(module.removesuffix(".py")), name, None)
    except ModuleNotFoundError as error:
        raise InputError(f"cannot import the model {model!r}: there is no module {error.name!r}") from None
    finally:
        sys.path.remove(folder)
    if not callable(factory):
        raise InputError(f"the module {module!r} has no function or class {name!r}")
    return factory
