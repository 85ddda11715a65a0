import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from clouds import Pairwise

import graphlaw
from graphlaw import InputError
from graphlaw.figures.isgr_tables import sheet
from graphlaw.figures.sheet import latex, markdown
from graphlaw.results.isgr_strengths import strengths_by_epoch
from graphlaw.results.rewirings import verdict
from graphlaw.rewiring import trainer
from graphlaw.rewiring.recipe import recipe_named
from graphlaw.rewiring.task import Task
from graphlaw.rewiring.training import Run, Setup
from graphlaw.rewiring.variants import Variant

STORED = Path(__file__).parent / "stored"
train = partial(graphlaw.train, progress=False)


@pytest.fixture(scope="module")
def bodies():
    return {"nodes": graphlaw.simulate("newtonian", 200)["nodes"]}


def test_the_split_is_80_10_10_by_trajectory(bodies):
    parts = vars(Task.open(bodies, "acc").split(0)).values()
    systems = [set(part.system) for part in parts]
    assert list(map(len, systems)) == [32, 4, 4]
    assert len(set.union(*systems)) == 40


def test_the_simulation_conserves_energy():
    energy = graphlaw.simulate("hamiltonian", 50)["graphs"].groupby("graph")["energy"]
    assert (energy.std() / energy.mean()).max() < 1e-3 < energy.mean().std()


@pytest.mark.parametrize("model", ["egnn", "molformer"])
def test_forces_are_learned_and_the_score_is_that_of_predict(model, bodies, tmp_path):
    network = train(bodies, "acc", model=model, connect="full", epochs=12, out=tmp_path)
    assert network.scores["test_error"] < 0.1 * network.scores["constant_error"]
    nodes = bodies["nodes"].sample(frac=1, random_state=0)
    nodes = nodes[nodes["graph"].isin(Task.open(bodies, "acc").split(0).test.system)]
    guess = graphlaw.load_network(tmp_path).predict(nodes.drop(columns=["acc_x", "acc_y"]))
    misses = guess[["acc_x", "acc_y"]].to_numpy() - nodes[["acc_x", "acc_y"]].to_numpy()
    assert np.abs(misses).mean() == pytest.approx(network.scores["test_error"], rel=1e-3)


@pytest.mark.parametrize("rewire", ["none", "fa", "digl", "sdrf"])
def test_tables_with_edges_and_no_positions(rewire):
    network = train(graphlaw.simulate("circuit", 400), "power", rewire=rewire, epochs=4)
    assert network.wiring.edges == "given"
    assert network.scores["test_error"] < network.scores["linear_error"]


def test_test_targets_touch_nothing_but_the_test_error(bodies):
    spoiled = bodies["nodes"].copy()
    spoiled.loc[spoiled["graph"].isin(Task.open(bodies, "acc").split(0).test.system), "acc_x"] = 1e3
    clean, other = (train(data, "acc", rewire="isgr", epochs=3) for data in (bodies, spoiled))
    assert clean.history["validation_error"].equals(other.history["validation_error"])
    assert other.scores["test_error"] > 100


def test_training_stops_early_and_keeps_the_best_epoch_with_its_k(bodies, monkeypatch):
    errors = iter([0.0, 3.0, 2.0, 1.0, *[5.0] * 99])  # the first names the run
    monkeypatch.setattr(trainer.Feed, "error", lambda *_: next(errors))
    monkeypatch.setattr(trainer.ISGR, "step", lambda _, epoch: 2 + epoch % 7)
    network = train(bodies, "acc", model=Pairwise, rewire="isgr", epochs=60)
    assert (len(network.history), network.epoch, network.wiring.k) == (33, 3, 4)
    assert network.module.scale == network.moments[3]["weights"]["scale"] != network.moments[10]["weights"]["scale"]


@pytest.mark.parametrize(("model", "recipe"), [("egnn", "fast"), (Pairwise, "fast"), ("molformer", "paper")])
def test_a_killed_run_resumes_to_the_same_result(model, recipe, bodies, tmp_path, monkeypatch):
    run = partial(train, bodies, "acc", model=model, recipe=recipe, rewire="isgr", settings={"threshold": 0}, epochs=5)
    whole, epoch, seen = run(), trainer.Trainer._epoch, []

    def dying(self, number):
        seen.append(number)
        epoch(self, number)
        if seen == [0, 1, 2, 3]:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "CHECKPOINT_EVERY", 0)
    monkeypatch.setattr(trainer.Trainer, "_epoch", dying)
    with pytest.raises(KeyboardInterrupt):
        run(out=tmp_path)
    run(out=tmp_path, seed=1, epochs=1)  # another run neither takes nor removes the checkpoint
    resumed = run(out=tmp_path)
    assert seen == [0, 1, 2, 3, 0, 3, 4]
    assert resumed.scores == whole.scores
    assert resumed.strengths.equals(whole.strengths)
    assert not list(tmp_path.glob("checkpoint*"))


def test_an_edited_model_is_another_run(bodies):
    class Edited(Pairwise):
        def __init__(self, spec, factor):
            super().__init__(spec)
            self.factor, self.lazy = factor, torch.nn.LazyLinear(1)

        def forward(self, batch):
            return self.factor * self.lazy(batch.features) * super().forward(batch)

    task = Task.open(bodies, "acc")
    runs = [Run(task, Variant(), Setup(partial(Edited, factor=k), recipe_named("fast", 1))) for k in (1, 1, 2)]
    assert runs[0].name == runs[1].name != runs[2].name
    assert runs[0].finish(None, None).epoch == 1


def test_a_model_that_writes_into_its_batch_is_stopped(bodies):
    class Careless(Pairwise):
        def forward(self, batch):
            batch.features.mul_(2)
            return super().forward(batch)

    with pytest.raises(InputError, match="in place"):
        train(bodies, "acc", model=Careless)


def test_figures_measure_graphs_past_18_nodes_where_there_are_no_others():
    rng = np.random.default_rng(0)
    nodes = pd.DataFrame(rng.normal(size=(570, 3)), columns=["pos_x", "pos_y", "y"])
    nodes["graph"], nodes["node"] = np.divmod(np.arange(570), 19)
    table = strengths_by_epoch(train(nodes, "y", epochs=1), Task.open(nodes, "y").split(0).validation, 2, 200)
    assert table.groupby("epoch")["order"].max().to_dict() == {0: 19, 1: 19}


def test_a_stored_name_is_never_imported(bodies, tmp_path):
    network = train(bodies, "acc", model="clouds:Pairwise", epochs=1, out=tmp_path)
    with pytest.raises(InputError, match="'clouds:Pairwise': name that with --model"):
        graphlaw.load_network(tmp_path)
    with pytest.raises(InputError, match="do not fit the model 'egnn'"):
        graphlaw.load_network(tmp_path, "egnn")
    assert graphlaw.load_network(tmp_path, Pairwise).predict(bodies).equals(network.predict(bodies))


@pytest.mark.parametrize("model", ["egnn", "molformer"])
def test_a_network_in_format_1_predicts_as_it_did(model):
    folder = STORED / "network1"
    expected = pd.read_csv(folder / model / "expected.csv")
    guess = graphlaw.load_network(folder / model).predict(pd.read_csv(folder / "nodes.csv"))
    pd.testing.assert_frame_equal(guess, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "gnn"}, "unknown model 'gnn'"),
        ({"model": "nowhere:make"}, "no module 'nowhere'"),
        ({"model": "clouds:Nothing"}, "no function or class 'Nothing'"),
        ({"model": lambda spec: 3}, "must return a torch.nn.Module"),
        ({"rewire": "magic"}, "unknown rewiring"),
        ({"rewire": "digl", "settings": {"tau": 1}}, "no setting 'tau': it has alpha"),
        ({"rewire": "digl", "settings": {"alpha": 2}}, "alpha must be"),
        ({"rewire": "fa", "model": "molformer"}, "changes nothing"),
        ({"device": "abacus"}, "cannot use the device 'abacus'"),
        ({"epochs": 0}, "epochs must be"),
    ],
)
def test_bad_settings_are_refused(options, message, bodies, tmp_path):
    with pytest.raises(InputError, match=message):
        train(bodies, "acc", out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_users_model_goes_through_the_whole_comparison_once(bodies, tmp_path):
    compare = partial(graphlaw.compare, bodies, "acc", model=Pairwise, seeds=2, epochs=8, out=tmp_path, progress=False)
    table = compare()
    chosen = table[table["chosen"]]
    assert chosen.groupby("method").size().to_dict() == dict.fromkeys(
        ["none", "fa", "digl", "sdrf", "isgr", "fixed", "full"], 2
    )
    best = table.groupby(["method", "seed"])["validation_error"].min()
    assert chosen.set_index(["method", "seed"])["validation_error"].sort_index().equals(best)
    assert chosen.groupby("method")["density"].mean()[["none", "full"]].tolist() == pytest.approx([8 / 9, 1])
    assert json.loads(table.loc[table["method"] == "isgr", "settings"].iloc[1]) == {"threshold": 0.1}
    assert compare()["seconds"].equals(table["seconds"])

    hostile = table.assign(task=r"a|b \input{x} <i>")
    assert r"a\|b \\input{x} \<i\>" in markdown(sheet(hostile))
    assert r"\input" not in latex(sheet(hostile))


@pytest.mark.parametrize(
    ("isgr", "expected"), [([0.9, 1.9], "yes"), ([0.5, 1.9], "unclear"), ([1.0, 2.0], "no"), ([0.5, 2.9], "no")]
)
def test_whether_isgr_beats_the_controls(isgr, expected):
    errors = {"isgr": isgr, "fixed": [1.0, 2.0], "full": [3.0, 4.0]}
    rows = (
        pd.DataFrame(errors).rename_axis("seed").reset_index().melt("seed", var_name="method", value_name="test_error")
    )
    assert verdict(rows.assign(chosen=True)) == expected
