"""A trained network, and its folder. What one release stored, every later one opens."""

import json
import logging
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import nn

from graphlaw.datasets.molecules import is_molecule_file, read_molecules
from graphlaw.errors import InputError
from graphlaw.graphs.assemble import Assembly
from graphlaw.graphs.batch import Floats, Graphs
from graphlaw.graphs.reading import Reading
from graphlaw.graphs.tables import Data, read_parquet, read_tables
from graphlaw.interactions.game import Value
from graphlaw.outputs import predicted_table, result_folder
from graphlaw.repeatable import repeatable
from graphlaw.rewiring.dropping import value_of
from graphlaw.rewiring.encoding import Encoding
from graphlaw.rewiring.feed import predicted
from graphlaw.rewiring.spec import BACKBONES, Factory, Spec, factory_of, name_of
from graphlaw.rewiring.task import assembled, chunks
from graphlaw.rewiring.tensor_file import read_tensors, write_tensors
from graphlaw.rewiring.wiring import Wiring
from graphlaw.storage import NETWORK_FILE, check_format, named_errors, reading_from, stored_number, stored_reading

FORMAT = 1
TABLES = ("history", "strengths")

log = logging.getLogger("graphlaw")


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """`scores` has mean absolute errors, on test data but for `validation_error`, and the edge `density`."""

    module: nn.Module
    reading: Reading
    encoding: Encoding
    spec: Spec
    wiring: Wiring
    scores: Mapping[str, float]
    origin: Mapping[str, Any]
    epoch: int  # the best one, whose weights and k these are
    moments: Mapping[int, Mapping[str, Any]]  # `weights` and `k` at the start, the best epoch, and where ISGR measured
    history: pd.DataFrame | None = None
    strengths: pd.DataFrame | None = None

    def at(self, epoch: int) -> "Network":
        """As it was after so many epochs. At 0 it is untrained, and its strengths are J_D."""
        if epoch not in self.moments:
            raise InputError(f"epoch {epoch} was not kept: choose from {', '.join(map(str, sorted(self.moments)))}")
        module = deepcopy(self.module)
        module.load_state_dict(self.moments[epoch]["weights"])
        return replace(self, module=module, wiring=replace(self.wiring, k=self.moments[epoch]["k"]), epoch=epoch)

    def assemble(self, data: Data) -> Assembly:
        """Other data, read as the training data was."""
        tables = read_tables(read_molecules(data, columns=self.reading.variables) if is_molecule_file(data) else data)
        self.reading.check_dimensions(tables)
        return assembled(tables, self.reading, with_target=False)

    def guess(self, graphs: Graphs) -> Floats:
        """[outputs, rows]"""
        device, outputs = next(self.module.parameters()).device, []
        with torch.no_grad(), repeatable(0):
            for part in chunks(graphs, self.origin["recipe"]["batch"]):
                batch = self.wiring(self.encoding.batch(part).to(device))
                outputs.append(predicted(self.module, batch, (part.rows(part.target_level), self.spec.outputs)))
        return self.encoding.guess(graphs, torch.cat(outputs))

    def predict(self, data: Data, out: str | PathLike[str] | None = None) -> pd.DataFrame:
        """The keys and the target of each row, in the input's order. `out` names a CSV or Parquet file."""
        return predicted_table(self.reading, self.assemble, self.guess, data, out)

    def value(self, snapshot: Graphs) -> Value:
        """The network on the kept nodes of one graph. The linear fit is left out: it holds no interactions."""
        return value_of(self.module, self.encoding.batch(snapshot), self.wiring)

    def save(self, folder: str | PathLike[str]) -> None:
        stored: dict[str, Any] = {"format": FORMAT, "epoch": self.epoch, "origin": self.origin}
        stored["scores"] = {name: stored_number(score) for name, score in self.scores.items()}
        stored |= {name: asdict(getattr(self, name)) for name in ("wiring", "spec", "encoding")}
        stored["reading"] = stored_reading(self.reading)
        with result_folder(folder, {name: getattr(self, name) for name in TABLES}) as scratch:
            (scratch / NETWORK_FILE).write_text(json.dumps(stored, indent=2, ensure_ascii=False) + "\n", "utf-8")
            write_tensors(dict(self.moments), scratch / "weights.npz")

    def __str__(self) -> str:
        scores, wiring = self.scores, self.wiring
        edges = {"knn": f"k = {wiring.k}", "full": "all pairs", "given": "the data's edges"}[wiring.edges]
        trivial = f"a constant: {scores['constant_error']:.4g}, a linear fit: {scores['linear_error']:.4g}"
        trivial = f"zero: {scores['constant_error']:.4g}" if self.spec.equivariant else trivial
        return (
            f"{self.origin['model']} on {edges}{f', {wiring.rewire}' * (wiring.rewire != 'none')}: "
            f"edge density {scores['density']:.2f}, best epoch {self.epoch}\n"
            f"test MAE of {self.reading.target}: {scores['test_error']:.4g} ({trivial})"
        )

    def __repr__(self) -> str:
        return f"<Network {self.origin['model']} of {self.reading.target}>"


def load_network(path: str | PathLike[str], model: str | Factory | None = None, device: str = "cpu") -> Network:
    """Open the folder that `train` wrote. A user's own model must be named again: a stored name is never imported."""
    file = Path(path) / NETWORK_FILE if Path(path).is_dir() else Path(path)
    with named_errors(file, "network"):
        stored = json.loads(file.read_text(encoding="utf-8-sig"))
        check_format(stored, FORMAT)
        if model is None:
            model = str(stored["origin"]["model"])
            if model not in BACKBONES:
                raise InputError(f"it was trained with the model {model!r}: name that with --model")
        if name_of(model) != stored["origin"]["model"]:
            log.warning("the network was trained as %r, and is opened as %r", stored["origin"]["model"], name_of(model))
        spec = Spec(**stored["spec"] | {"distances": tuple(stored["spec"]["distances"])})
        parts = reading_from(stored["reading"]), Encoding(**stored["encoding"]), spec, Wiring(**stored["wiring"])
        scores = {name: np.nan if score is None else float(score) for name, score in stored["scores"].items()}
        moments = read_tensors(file.with_name("weights.npz"), advice="train again")
        weights = moments[stored["epoch"]]["weights"]
    with repeatable(0):
        module = factory_of(model)(spec)
    try:
        module.load_state_dict(weights)
    except RuntimeError:
        raise InputError(f"the weights in {file.parent} do not fit the model {model!r}") from None
    files = [file.with_name(f"{name}.parquet") for name in TABLES]
    history, strengths = (read_parquet(table) if table.exists() else None for table in files)
    module = module.to(device_named(device), torch.float32).eval()
    return Network(module, *parts, scores, stored["origin"], stored["epoch"], moments, history, strengths)


def device_named(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"cannot use the device {name!r}: {str(error).splitlines()[0][:100]}") from None
