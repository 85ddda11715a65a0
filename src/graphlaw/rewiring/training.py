"""Training one network on a data set."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import nn

from graphlaw.errors import InputError
from graphlaw.files import check_writable
from graphlaw.graphs.sampling import head
from graphlaw.graphs.split import Split
from graphlaw.graphs.tables import Data
from graphlaw.monitor import Monitor
from graphlaw.repeatable import repeatable
from graphlaw.rewiring.encoding import Encoding
from graphlaw.rewiring.feed import Feed
from graphlaw.rewiring.network import Network, device_named
from graphlaw.rewiring.recipe import Recipe, recipe_named
from graphlaw.rewiring.spec import Factory, Spec, factory_of, name_of
from graphlaw.rewiring.task import Task
from graphlaw.rewiring.trainer import Trainer
from graphlaw.rewiring.variants import Variant
from graphlaw.settings import LARGEST


@dataclass(frozen=True)
class Setup:
    """All of a run but its data and its edges."""

    model: str | Factory
    recipe: Recipe
    seed: int = 0
    device: str = "cpu"
    threads: int = 1

    def __post_init__(self) -> None:
        if not (0 <= self.seed <= LARGEST and self.threads >= 1):
            raise InputError(f"the seed must be from 0 to {LARGEST}, and threads at least 1")
        factory_of(self.model)
        device_named(self.device)

    @property
    def attends(self) -> bool:
        return name_of(self.model) == "molformer"


def train(
    data: Data,
    target: str,
    *,
    out: str | PathLike[str] | None = None,
    model: str | Factory = "egnn",
    rewire: str = "none",
    settings: Mapping[str, Any] | None = None,
    directed: bool | None = None,
    connect: str | None = None,
    vectors: Mapping[str, Sequence[str]] | None = None,
    recipe: str = "fast",
    epochs: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    threads: int = 1,
    progress: bool = True,
) -> Network:
    """Train on a molecule file or on tables. With `out`, the same call resumes a run that was killed."""
    setup, variant = (
        Setup(model, recipe_named(recipe, epochs), seed, device, threads),
        Variant(rewire, None, settings or {}),
    )
    folder = None if out is None else Path(out)
    if folder:
        check_writable(folder)
    task = Task.open(data, target, directed, connect, vectors)
    with Monitor(progress) as monitor:
        return Run(task, variant, setup).finish(folder, folder, monitor)


class Run:
    """A network ready to be trained. Other data, settings or weights give another `name`, and so another checkpoint."""

    def __init__(self, task: Task, variant: Variant, setup: Setup) -> None:
        self.task, self.setup, self.wiring = task, setup, task.wiring(setup.attends, variant)
        self.data, self.device = task.split(setup.seed), device_named(setup.device)
        self.recipe = setup.recipe.sized(len(self.data.train.node_graph))
        self.encoding, self.spec = Encoding.learn(self.data.train, task.position, self.recipe.dropout)
        with repeatable(setup.seed):
            self.module = factory_of(setup.model)(self.spec)
            if not (isinstance(self.module, nn.Module) and any(one.requires_grad for one in self.module.parameters())):
                raise InputError(f"{name_of(setup.model)} must return a torch.nn.Module that has parameters to train")
            self.module.to(self.device, torch.float32).train()
            # A first call gives lazy layers their shapes, and its result changes with almost any edit of the model.
            first = Feed(head(self.data.train, 100, 1000), self.encoding, self.recipe.batch, self.device)
            behaviour = f"{first.error(self.module, self.wiring):.5g}"
        identity = (task.digest, self.wiring, self.recipe, setup.seed, str(self.module), behaviour, version("graphlaw"))
        self.name = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]

    def finish(self, out: Path | None, checkpoints: Path | None, monitor: Monitor | None = None) -> Network:
        setup, module, encoding = self.setup, self.module, self.encoding
        checkpoint = checkpoints and checkpoints / f"checkpoint-{self.name}.npz"
        with repeatable(setup.seed, setup.threads):
            trainer = Trainer(module, self.data, encoding, self.wiring, self.recipe, setup.seed)
            found = trainer.run(checkpoint, monitor or Monitor())
            test = Feed(self.data.test, encoding, self.recipe.batch, self.device)
            scores = {
                "validation_error": found.best_error,
                "test_error": test.error(module, trainer.wiring) * encoding.target_scale,
                **_trivial_errors(self.data, encoding, self.spec),
                "density": trainer.validation.density(trainer.wiring),
            }
        origin = {"model": name_of(setup.model), "seed": setup.seed, "recipe": vars(self.recipe)}
        described = self.task.reading, encoding, self.spec, trainer.wiring, scores, origin
        history = pd.DataFrame(found.history).astype({"k": "Int64"})
        strengths = trainer.controller.history if trainer.controller else None
        network = Network(module.eval(), *described, found.best, found.moments, history, strengths)
        if out is not None:
            network.save(out)
        if checkpoint:
            checkpoint.unlink(missing_ok=True)
        return network


def _trivial_errors(data: Split, encoding: Encoding, spec: Spec) -> dict[str, float]:
    """On test data: of the training median, or zero for a vector that turns, and of the linear fit."""
    train, test = (np.atleast_2d(part.target)[:, part.scored] for part in (data.train, data.test))
    constant = 0.0 if spec.equivariant else np.median(train, axis=1, keepdims=True)
    linear = encoding.linear_guess(data.test)[:, data.test.scored]
    return {
        "constant_error": float(np.abs(test - constant).mean()),
        "linear_error": float(np.abs(test - linear).mean()),
    }
