"""Training one network on a data set."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import nn

from graphlaw.errors import InputError
from graphlaw.files import check_writable
from graphlaw.graphs.split import Split
from graphlaw.graphs.tables import Data
from graphlaw.monitor import Monitor
from graphlaw.repeatable import repeatable
from graphlaw.rewiring.encoding import Encoding
from graphlaw.rewiring.network import Network, device_named
from graphlaw.rewiring.recipe import Recipe, recipe_named
from graphlaw.rewiring.spec import Factory, Spec, factory_of, name_of, source_of
from graphlaw.rewiring.task import Task
from graphlaw.rewiring.trainer import Feed, Trainer
from graphlaw.rewiring.variants import Variant
from graphlaw.rewiring.wiring import Wiring
from graphlaw.settings import LARGEST


@dataclass(frozen=True)
class Setup:
    """What the runs of a comparison share."""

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
        return run(task, task.wiring(setup.attends, variant), setup, folder, folder, monitor)


def run_name(task: Task, wiring: Wiring, setup: Setup) -> str:
    """Other data or other settings get another name, and so neither read nor replace this run's checkpoint."""
    identity = (task.digest, wiring, name_of(setup.model), setup.recipe, setup.seed, source_of(setup.model))
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def run(
    task: Task,
    wiring: Wiring,
    setup: Setup,
    out: Path | None = None,
    checkpoints: Path | None = None,
    monitor: Monitor | None = None,
) -> Network:
    data, name = task.split(setup.seed), run_name(task, wiring, setup)
    recipe = setup.recipe.sized(len(data.train.node_graph))
    encoding, spec = Encoding.learn(data.train, task.position, recipe.dropout)
    checkpoint = checkpoints and checkpoints / f"checkpoint-{name}.npz"
    with repeatable(setup.seed, setup.threads):
        module = _built(setup, spec)
        trainer = Trainer(module, data, encoding, wiring, recipe, setup.seed)
        found = trainer.run(checkpoint, monitor or Monitor())
        test = Feed(data.test, encoding, recipe.batch, device_named(setup.device))  # its only use
        scores = {"validation_error": found.best_error}
        scores |= {"test_error": test.error(module, trainer.wiring) * encoding.target_scale}
        scores |= _trivial_errors(data, encoding, spec) | {"density": trainer.validation.density(trainer.wiring)}
    origin = {"model": name_of(setup.model), "seed": setup.seed, "recipe": vars(recipe), "run": name}
    history = pd.DataFrame(found.history).astype({"k": "Int64"})
    strengths = trainer.controller.history if trainer.controller else None
    network = Network(
        module.eval(),
        task.reading,
        encoding,
        spec,
        trainer.wiring,
        scores,
        origin,
        found.best,
        found.moments,
        history,
        strengths,
    )
    if out is not None:
        network.save(out)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return network


def _built(setup: Setup, spec: Spec) -> nn.Module:
    module = factory_of(setup.model)(spec)
    if not (isinstance(module, nn.Module) and any(one.requires_grad for one in module.parameters())):
        raise InputError(f"{name_of(setup.model)} must return a torch.nn.Module that has parameters to train")
    return module.to(device_named(setup.device), torch.float32).train()


def _trivial_errors(data: Split, encoding: Encoding, spec: Spec) -> dict[str, float]:
    """On test data: of the training median, or zero for a vector that turns, and of the linear fit."""
    train, test = (np.atleast_2d(part.target)[:, part.scored] for part in (data.train, data.test))
    constant = 0.0 if spec.equivariant else np.median(train, axis=1, keepdims=True)
    linear = encoding.linear_guess(data.test)[:, data.test.scored]
    return {
        "constant_error": float(np.abs(test - constant).mean()),
        "linear_error": float(np.abs(test - linear).mean()),
    }
