"""Times interaction strengths on one core: python benchmarks/strength_speed.py LOCAL_DATA OUT.csv"""

import itertools
import math
import resource
import sys
import time

import numpy as np
import pandas as pd
import torch
from egnn_peer import Peer, give_peer_its_best, padded

import graphlaw
from graphlaw.datasets.isgr_tasks import located, task_tables
from graphlaw.graphs.batch import Level
from graphlaw.results.provenance import hardware


def literal(peer, features, positions):
    """Eq. 1 context by context. One batch holds a context, and the context less each node and each pair."""
    n = len(positions)
    found = torch.zeros(n + 1, n, n, dtype=torch.float64)
    for m in range(3, n + 1):
        (first, second), one = torch.triu_indices(m, m, 1), torch.eye(m, dtype=torch.bool)
        mask = ~torch.cat([torch.zeros(1, m, dtype=torch.bool), one, one[first] | one[second]])
        for context in map(torch.tensor, itertools.combinations(range(n), m)):
            with torch.no_grad():
                values = peer(*(part[context].expand(len(mask), -1, -1) for part in (features, positions)), mask)
            whole, less_one, less_two = values.double().flatten().split([1, m, len(first)])
            found[m, context[first], context[second]] += whole - less_one[first] - less_one[second] + less_two
        found[m] /= math.comb(n - 2, m - 2)
    totals = found[3:].abs().sum((1, 2))
    return (totals / totals.sum()).numpy()


def timed(case, work, repeats=1):
    """The median time. The memory is the process's peak so far, so cases run from the leanest on."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    rows.append({"case": case, "seconds": round(float(np.median(times)), 3), "peak_megabytes": megabytes})
    if isinstance(result, pd.DataFrame):
        rows[-1]["median_relative_stderr"] = round((result["stderr"] / result["strength"]).median(), 3)
    print(rows[-1], flush=True)
    return result


def trained(task, model):
    """A briefly trained network, and a molecule of each size."""
    tables = task_tables(task, sys.argv[1], 500)
    network = graphlaw.train(tables, located(task, sys.argv[1])[0].target, model=model, epochs=5, progress=False)
    graphs = network.assemble(tables).graphs
    sizes, first = np.unique(graphs.counts(Level.NODE, Level.GRAPH), return_index=True)
    return network, {size: graphs.take(place) for size, place in zip(sizes, first[:, None], strict=True)}


def time_strength(case, value, n, repeats=1):
    return timed(case, lambda: graphlaw.strength(value, n), repeats)


torch.set_num_threads(1)
torch.manual_seed(0)
rows = []
for task, level in (("md", "node"), ("qm7", "graph")):
    network, molecules = trained(task, "egnn")
    time_strength(f"18 atoms, EGNN, {level} level", network.value(molecules[18]), 18)
    elements = torch.eye(network.spec.features)[torch.randint(1, network.spec.features, (100,))]
    cloud = graphlaw.dropping(network.module, elements, 2.5 * torch.randn(100, 3))
    time_strength(f"100 nodes sampled, EGNN, {level} level", cloud, 100)

give_peer_its_best()
molecule = network.encoding.batch(molecules[14])
peer = Peer(network.spec.features, vector_output=False).eval()
for weight in peer.parameters():  # its own start is so near zero that rounding would hide its interactions
    torch.nn.init.normal_(weight, std=0.15)
time_strength("14 atoms, EGNN", network.value(molecules[14]), 14, repeats=5)
slow = timed("14 atoms, egnn-pytorch, literal", lambda: literal(peer, molecule.features, molecule.positions))
time_strength("14 atoms, EGNN, again", network.value(molecules[14]), 14, repeats=5)
value = graphlaw.dropping(peer, molecule.features, molecule.positions, None, lambda net, batch: net(*padded(batch)))
fast = time_strength("14 atoms, egnn-pytorch through graphlaw", value, 14, repeats=3)
rows[-1]["largest_difference_from_literal"] = np.abs(fast["strength"] - slow).max()

network, molecules = trained("qm7", "molformer")
time_strength("18 atoms, Molformer, graph level", network.value(molecules[18]), 18)
pd.DataFrame(rows).assign(hardware=hardware()).to_csv(sys.argv[2], index=False)
