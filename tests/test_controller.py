import json
import subprocess
import sys

import pytest
import torch
from clouds import cloud, network

from graphlaw import ISGR, InputError

PROBES = [(torch.ones(9, 1), torch.rand(9, 2, generator=torch.Generator().manual_seed(0)))]


class Kinked:
    """A function of a graph's size, with a kink for each (order, height). Each kink interacts at that order alone."""

    def __init__(self):
        self.kinks = {3: 1.0}

    def __call__(self, batch):
        return sum(height * (batch.sizes - order + 1.0).relu() for order, height in self.kinks.items())


def test_k_becomes_the_order_that_rose_most():
    model = Kinked()
    controller = ISGR(model, PROBES, k=4, threshold=0.1, interval=2)
    assert controller.step(0) == 4
    model.kinks |= {6: 1.0, 7: 0.5}
    assert [controller.step(1), controller.step(2)] == [4, 6]
    model.kinks |= {5: 0.1}  # below the threshold
    assert controller.step(4) == 6
    model.kinks |= {9: 5.0}
    assert controller.step(6) == 8  # n - 1

    history = controller.history.set_index(["epoch", "order"])
    assert history.loc[(2, 6), ["strength", "rise", "best_order", "k"]].tolist() == pytest.approx([0.4, 0.4, 6, 6])
    resumed = ISGR(model, PROBES)
    resumed.load_state_dict(json.loads(json.dumps(controller.state_dict())))
    assert resumed.k == 8
    assert resumed.history.equals(controller.history)


def test_a_new_k_is_not_taken_for_learning():
    model = network("egnn", of_nodes=False, vectors=0)
    graph = cloud([9])
    controller = ISGR(model, [(graph.features, graph.positions)], k=2, threshold=0, interval=1)
    controller.step(0)
    model.embed.weight.data *= -1
    assert controller.step(1) != 2
    assert controller.step(2) == controller.history["k"].iloc[-8]
    assert controller.history["rise"].iloc[-1] == 0


def test_sampling_noise_never_changes_k():
    probe = torch.randn(20, 1), torch.randn(20, 3)
    controller = ISGR(lambda batch: batch.totals(batch.features).sin(), [probe], threshold=0, interval=1, subsets=500)
    assert [controller.step(epoch) for epoch in range(3)] == [8, 8, 8]


def test_probes_of_two_sizes_are_refused():
    with pytest.raises(InputError, match=r"one size.*\[4, 9\]"):
        ISGR(Kinked(), [*PROBES, (torch.ones(4, 1), torch.rand(4, 2))])


def test_the_controller_and_discovery_run_without_dgl():
    script = """
import sys
sys.modules["dgl"] = None
import torch, graphlaw
controller = graphlaw.ISGR(lambda batch: batch.totals(batch.features) ** 3, [(torch.rand(6, 1), torch.rand(6, 2))])
controller.step(0)
print(len(controller.history), graphlaw.discover(graphlaw.simulate("circuit", 300), "power").verdict)
try:
    graphlaw.train(graphlaw.simulate("newtonian", 100), "acc")
except graphlaw.InputError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.startswith("4 exact\nthis model needs DGL"), done.stderr
