"""Training a classifier, and measuring its interactions between an image's patches on the way."""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, interpolate, pad
from torch.utils.data import DataLoader

from graphlaw.images.classifiers import CLASSIFIERS
from graphlaw.images.folder import Images, read_folder
from graphlaw.interactions.game import Value
from graphlaw.interactions.strengths import strength
from graphlaw.repeatable import repeatable
from graphlaw.rewiring.network import device_named
from graphlaw.rewiring.tensor_file import read_tensors, write_tensors

MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's, by custom
MEASURED_AT = (0, 0.05, 0.25, 1)  # shares of the training; the paper's 0, 10, 50 and 200 epochs
BATCH = {True: 64, False: 256}  # for small classifiers, and for the printed ones
RATE = {True: 4e-3, False: 1e-3}
WARM_UP = 0.05  # of the training
PIXELS_A_CALL = 256 * 32 * 32  # on a CPU; a GPU gets a hundred times as many


@dataclass(frozen=True)
class Plan:
    reduced_scale: bool  # small classifiers
    images: int | None
    side: int
    epochs: int
    grid: int  # patches along a side
    probes: int
    subsets: int | None
    threads: int


def strengths_in_training(
    folder: Path, name: str, plan: Plan, seed: int, device: str = "cpu", checkpoints: Path | None = None
) -> pd.DataFrame:
    """Eq. 2 on the first held-out images, before training and at a few epochs, with the held-out accuracy.

    An interrupted run resumes from its file in `checkpoints`, and ends as it would have.
    """
    train, held_out = read_folder(folder, plan.side, plan.images)
    place, small = device_named(device), plan.reduced_scale

    def batches(images: Any, **how: Any) -> DataLoader:
        return DataLoader(images, min(BATCH[small], len(images)), num_workers=plan.threads - 1, **how)

    with repeatable(seed):
        model = CLASSIFIERS[name](1 + max(*train.labels, *held_out.labels), plan.side, small).to(place)
    optimizer, loader = (
        torch.optim.AdamW(model.parameters(), weight_decay=0.05),
        batches(train, shuffle=True, drop_last=True),
    )
    identity = hashlib.sha256(repr((train, held_out, name, plan, seed)).encode()).hexdigest()[:16]
    checkpoint, done, rows = checkpoints and checkpoints / f"checkpoint-{identity}.npz", -1, []
    if checkpoint and checkpoint.exists():
        done, rows, weights, moments = read_tensors(checkpoint, advice="delete it")
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    for epoch in range(done + 1, plan.epochs + 1):
        with repeatable(seed + (epoch << 20)):
            model.train()
            for step, (pixels, labels) in enumerate(loader if epoch else (), 1):
                optimizer.param_groups[0]["lr"] = RATE[small] * _pace((epoch - 1 + step / len(loader)) / plan.epochs)
                optimizer.zero_grad()
                logits = model(_shifted(_scaled(pixels.to(place))))
                cross_entropy(logits, labels.to(place), label_smoothing=0.1).backward()
                optimizer.step()
            if epoch in {round(share * plan.epochs) for share in MEASURED_AT}:
                table = _strengths(model.eval(), held_out, plan, place)
                rows += table.assign(epoch=epoch, accuracy=_accuracy(model, batches(held_out), place)).to_dict(
                    "records"
                )
        if checkpoint:
            write_tensors([epoch, rows, model.state_dict(), optimizer.state_dict()], checkpoint)
    if checkpoint:
        checkpoint.unlink()
    return pd.DataFrame(rows).assign(images=len(train), side=plan.side)


def _pace(progress: float) -> float:
    """A warm-up, then a cosine decay."""
    return min(progress / WARM_UP, 1) * (1 + math.cos(math.pi * progress)) / 2


def masked_value(model: nn.Module, image: Tensor, label: int, grid: int) -> Value:
    """The log odds of the true class, with dropped patches set to the mean colour (Deng et al. 2021)."""
    rows = max(1, PIXELS_A_CALL * (100 if image.is_cuda else 1) // image[0].numel())

    def value(kept: Tensor) -> Tensor:
        masks = (interpolate(part.to(image).view(-1, 1, grid, grid), image.shape[1:]) for part in kept.split(rows))
        logits = torch.cat([model(image * mask) for mask in masks])
        return logits[:, label] - torch.cat([logits[:, :label], logits[:, label + 1 :]], dim=1).logsumexp(dim=1)

    return value


def _strengths(model: nn.Module, held_out: Images, plan: Plan, device: torch.device) -> pd.DataFrame:
    probes = [held_out[place] for place in range(min(plan.probes, len(held_out)))]
    values = [masked_value(model, _scaled(torch.tensor(one, device=device)), label, plan.grid) for one, label in probes]
    return strength(values, plan.grid**2, subsets=plan.subsets).assign(samples=len(probes))


def _accuracy(model: nn.Module, loader: DataLoader, device: torch.device) -> float:
    with torch.no_grad():
        right = [model(_scaled(pixels.to(device))).argmax(dim=1).cpu() == labels for pixels, labels in loader]
    return float(torch.cat(right).double().mean())


def _scaled(pixels: Tensor) -> Tensor:
    mean, spread = (torch.tensor(values, device=pixels.device).view(3, 1, 1) for values in (MEAN, SPREAD))
    return (pixels / 255 - mean) / spread


def _shifted(images: Tensor) -> Tensor:
    """A batch moved by up to an eighth of its side, with half of its images mirrored."""
    side = images.shape[-1]
    top, left = torch.randint(side // 4 + 1, (2,)).tolist()
    moved = pad(images, [side // 8 + 1] * 4)[..., top : top + side, left : left + side]
    return torch.where(torch.rand(len(images), 1, 1, 1).to(images.device) < 0.5, moved.flip(-1), moved)
