"""EGNN beside egnn-pytorch on one core: python benchmarks/training_speed.py throughput|race LOCAL_DATA OUT.csv

Both get the same split, batches of 32, and the target less its linear fit.
"""

import sys
import time

import numpy as np
import pandas as pd
import torch
from egnn_peer import Peer, give_peer_its_best, padded

import graphlaw
from graphlaw.datasets.isgr_tasks import located, task_tables
from graphlaw.results.provenance import hardware
from graphlaw.rewiring.encoding import Encoding
from graphlaw.rewiring.optimizers import Optimizer
from graphlaw.rewiring.recipe import RECIPES
from graphlaw.rewiring.task import Task, chunks

RACE_EPOCHS = 10
# The peer's optimizer, rate and Fourier features of distance. It is judged by the best of them.
PEER_SETTINGS = [("adam", 1e-3, 0), ("adam", 4e-3, 0), ("adam", 4e-3, 4), ("adam", 1e-2, 4), ("soap", 1e-2, 4)]


def ours(tables, target, epochs):
    start = time.perf_counter()
    history = graphlaw.train(tables, target, epochs=epochs, progress=False).history
    # All that is not an epoch, such as reading the tables, counts as if it came first.
    outside = time.perf_counter() - start - history["seconds"].sum()
    return history[["epoch", "seconds", "validation_error"]].assign(elapsed=outside + history["seconds"].cumsum())


def theirs(tables, target, epochs, optimizer="adam", rate=4e-3, fourier_features=0):
    task = Task.open(tables, target)
    data = task.split(0)
    encoding, spec = Encoding.learn(data.train, task.position, 0.0)
    train, validation = (
        [(padded(encoding.batch(part)), encoding.target(part)) for part in chunks(graphs, 32)]
        for graphs in (data.train, data.validation)
    )
    torch.manual_seed(0)
    peer, steps, rows = Peer(spec.features, spec.equivariant, fourier_features), epochs * len(train), []
    soap = Optimizer(peer, RECIPES["fast"], steps) if optimizer == "soap" else None
    adam = torch.optim.Adam(peer.parameters(), fused=True)
    for epoch in range(epochs):
        start = time.perf_counter()
        for step, place in enumerate(torch.randperm(len(train)).tolist(), epoch * len(train)):
            loss = (peer(*train[place][0]) - train[place][1]).abs().mean()
            if soap:
                soap.update(loss, step)
                continue
            adam.zero_grad()
            loss.backward()
            adam.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1 - step / steps)
            adam.step()
        with torch.no_grad():
            error = float(torch.cat([(peer(*inputs) - wanted).abs() for inputs, wanted in validation]).mean())
        rows.append((epoch + 1, time.perf_counter() - start, error * encoding.target_scale))
    history = pd.DataFrame(rows, columns=["epoch", "seconds", "validation_error"])
    return history.assign(elapsed=history["seconds"].cumsum())


def throughput(folder):
    """Training graphs a second, validation included, in turns so that the machine's drift hits both."""
    for task, atoms in (("qm7", None), ("qm7", 15), ("qm8", None), ("md", None), ("md", 15), ("newtonian", None)):
        tables, source = task_tables(task, folder, None if atoms else 1000), located(task, folder)[0]
        sizes = tables["nodes"].groupby("graph").size()
        kept = sizes.index[(sizes == atoms) | (atoms is None)][:1000]  # with one size, the peer needs no padding
        tables = {name: table[table["graph"].isin(kept)] for name, table in tables.items()}
        graphs = 0.8 * (sizes[kept].sum() / 10 if task == "newtonian" else len(kept))
        turns = [[side(tables, source.target, 4)["seconds"].median() for side in (ours, theirs)] for _ in range(3)]
        mine, peers = graphs / np.median(turns, axis=0)
        row = {"data": source.label, "atoms": atoms, "graphlaw": round(mine), "egnn_pytorch": round(peers)}
        print(row := row | {"ratio": round(mine / peers, 2)}, flush=True)
        yield pd.DataFrame([row])


def race(folder):
    """Validation error against time on all of QM7. graphlaw's shorter runs show what a shorter schedule reaches."""
    tables, target = task_tables("qm7", folder), located("qm7", folder)[0].target
    runs = {f"graphlaw, {epochs} epochs": (ours, [epochs]) for epochs in (RACE_EPOCHS, 5, 2)}
    for settings in PEER_SETTINGS:
        runs["egnn-pytorch, {} {}, {} Fourier features".format(*settings)] = theirs, [RACE_EPOCHS, *settings]
    for name, (side, arguments) in runs.items():
        history = side(tables, target, *arguments).round(3)
        print(name, history.loc[history["validation_error"].idxmin()].to_dict(), flush=True)
        yield history.assign(run=name)


torch.set_num_threads(1)
give_peer_its_best()
parts = {"throughput": throughput, "race": race}[sys.argv[1]](sys.argv[2])
pd.concat(parts).assign(hardware=hardware()).to_csv(sys.argv[3], index=False)
