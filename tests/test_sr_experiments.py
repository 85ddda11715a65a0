from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest

import graphlaw
from graphlaw.datasets.scoring import is_minimal
from graphlaw.flow.candidates import Candidates
from graphlaw.results.sr_curves import TRUE, learning_curves
from graphlaw.results.sr_random_search import race, random_flows
from graphlaw.settings import Settings
from graphlaw.stages import Study

BRIEF = Settings("paper", threads=1, overrides={"search_steps": 3, "final_steps": 20})


def test_the_random_search_can_draw_the_right_flow_and_gets_its_share_of_work(circuit):
    study = Study.open(circuit, "power", BRIEF)
    flows = list(islice(random_flows(study.data.train, np.random.default_rng(0)), 1000))
    summed = [flow.with_layer(replace(flow.output, aggregators=(("e1", "sum"),))) for flow in flows]
    assert len(set(flows)) == 1000
    assert any(is_minimal(flow, "circuit") for flow in summed)
    table = race(Candidates(study.trainer), study.search(), "circuit", 0.1, 2)
    layers = table["flow"].str.count(":").groupby(table["search"]).sum()
    assert 0 <= layers["random"] - 2 * layers["pruning"] < 9
    assert table["score"].tolist() == pytest.approx((table["error"] + 0.1 * table["complexity"]).tolist())


def test_watching_a_training_does_not_change_it():
    trainer = Study.open(graphlaw.simulate("spring", 300), "acc", BRIEF).trainer
    ends = learning_curves(trainer).groupby("case").last()
    assert ends.loc["true flow", "rmse"] == trainer.error(trainer.train(TRUE, 20))
    assert is_minimal(TRUE, "spring")
    assert ends.loc["without V → e1", "flow"] == "e1:2(E) v1:2(sum e1, V)"


@pytest.mark.parametrize("signal", [1, 0])
def test_pooled_finds_a_faint_law_and_none_in_noise(signal):
    rng, n = np.random.default_rng(0), 12_000
    x, z, source, target = *rng.normal(size=(2, n)), rng.integers(n, size=2 * n), np.tile(np.arange(n), 2)
    y = signal * (0.3 * x * z + 0.2 * np.bincount(target, x[source])) + rng.normal(size=n)
    nodes = pd.DataFrame({"node": range(n), "x": x, "z": z, "y": y})
    tables = {"nodes": nodes, "edges": pd.DataFrame({"source": source, "target": target})}
    law = graphlaw.discover(tables, "y", directed=True, method="pooled")
    if signal:
        truth = 0.3 * x * z + 0.2 * np.bincount(target, x[source])
        assert np.std(law.predict(tables)["y"] - truth) < 0.05
        assert law.size <= 12
    else:
        assert (law.verdict, law.size) == ("none", 1)
