import numpy as np
import pandas as pd
import pytest
from made_up import trajectories

from graphlaw.crowds.models import SOCIAL_FORCES, STARTS, given_models
from graphlaw.crowds.rollout import misses_by_block, recorded, roll_out
from graphlaw.crowds.runs import read_runs, vector
from graphlaw.crowds.scene import SCHEMA, both_ways, scene
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.results.sr_pedestrians import SUMS, comparison_table

RUN = "bot-300-100-100"


def read(tmp_path, text, name=RUN):
    (tmp_path / "run.txt").write_text(text)
    return read_runs({name: tmp_path / "run.txt"})


@pytest.fixture
def people(tmp_path):
    return read(tmp_path, trajectories(RUN))


def test_a_run_is_turned_and_not_mirrored(tmp_path):
    """Walking along +y at x = 2.5 m of 3, the near wall is on the right."""
    people = read(tmp_path, "".join(f"1 {frame} 250 {-500 + 6 * frame} 170\n" for frame in range(160)))
    graphs = scene(people, 2)
    heading, wall = graphs.values["heading"][:, 0], graphs.values["wall"][:, 0]
    assert graphs.values["gap"] == pytest.approx(0.5)
    assert (heading.tolist(), wall.tolist()) == ([1, 0], [0, 1])
    assert vector(people, "vel")[0] == pytest.approx(0.96)


def test_features_use_only_the_past(people, tmp_path):
    rows = np.array([line.split() for line in trajectories(RUN).splitlines()], dtype=float)
    rows[rows[:, 1] > 96, 2] += 20
    changed = read(tmp_path, "".join("{:.0f} {:.0f} {} {} {}\n".format(*row) for row in rows))
    before, after = (scene(table[table["time"] <= 6], 2) for table in (people, changed))
    assert all(np.array_equal(before.values[name], after.values[name]) for name in SCHEMA)
    assert np.array_equal(before.scored, after.scored)
    assert not np.allclose(before.observed, after.observed)


def test_turning_a_moment_turns_its_vectors_and_keeps_its_scalars(people):
    odd = people[people["moment"] % 2 == 1]
    plain, turned = scene(odd, 2), scene(both_ways(odd), 2)
    for name, column in SCHEMA.items():
        assert turned.values[name] == pytest.approx(plain.values[name] * (-1 if column.dim > 1 else 1))


def test_the_elliptical_force_is_the_gradient_of_its_potential():
    state = {
        "pos_x": [0.0, 0.9],
        "pos_y": [1.5, 1.9],
        "vel_x": [1.0, -0.4],
        "vel_y": [0.1, 0.2],
        "heading_x": [1.0, -1],
    }
    two = pd.DataFrame(state).assign(heading_y=0.0, acc_x=0.0, acc_y=0.0, moment=0, width=3.0)
    constants = STARTS | {"drive": 0, "drag": 0, "push": 0, "A": 1.0, "C": 0}
    force = Evaluator(scene(two, 2), constants)(parse(SOCIAL_FORCES["social_force_ellipse"], SCHEMA, STARTS))[:, 0]

    def potential(away):
        step = np.array([-1.4, 0.1])
        minor = np.sqrt((np.linalg.norm(away) + np.linalg.norm(away - step)) ** 2 - step @ step + 0.01) / 2
        return np.exp(-STARTS["B"] * minor) / STARTS["B"]

    away = np.array([-0.9, -0.4])
    assert force == pytest.approx([(potential(away - h) - potential(away + h)) / 2e-6 for h in 1e-6 * np.eye(2)])


def test_a_planted_social_force_is_fitted_back(people):
    law = parse(SOCIAL_FORCES["social_force"], SCHEMA, STARTS)
    people["acc_x"], people["acc_y"] = Evaluator(scene(people, 5), STARTS | {"A": 0.4, "B": 1.2})(law)
    models = {model.name: model for model in given_models(people, "two_way")}
    assert (models["social_force"].radius, models["social_force"].validation_r2) == (5, pytest.approx(1))
    assert models["constant_velocity"].validation_r2 <= 0


def test_the_true_accelerations_roll_out_to_the_recorded_positions(people):
    scored = scene(people, 2).scored
    pos = next(roll_out(people, lambda graphs: graphs.target, 2))
    assert pos[:, scored] == pytest.approx(recorded(people, 1)[:, scored], abs=1e-3)


def test_a_steady_walker_is_missed_by_the_sum_of_a_wrong_acceleration(tmp_path):
    people = read(tmp_path, "".join(f"1 {frame} 150 {-700 + 6 * frame} 170\n" for frame in range(240)))
    sums = misses_by_block(people, lambda graphs: np.tile([[0], [0.1]], len(graphs.node_graph)), 2).sum()
    assert [sums[f"distance{h}"] / sums[f"people{h}"] for h in (1, 2, 3)] == pytest.approx([0.1, 0.3, 0.6])


def test_gains_are_over_the_force_that_validation_prefers_with_paired_intervals(tmp_path):
    rng = np.random.default_rng(0)
    blocks = pd.DataFrame({"run": np.repeat(["a", "b"], 10), **dict.fromkeys(SUMS, 10.0)}).assign(total=0.0)
    hardness = rng.uniform(1, 9, 20)
    models = {"social_force": (0.1, 0.5), "social_force_view": (0.2, 1.0), "pooled": (0.3, 0.75)}
    about = {"radius": 2, "formula": "", "rounded": "", "size": 1}
    tables = [
        blocks.assign(model=name, validation_r2=r2, misses=factor * hardness, distance1=factor * hardness, **about)
        for name, (r2, factor) in models.items()
    ]
    pd.concat(tables).to_parquet(tmp_path / "blocks.parquet")
    table = comparison_table([{"flow": "one_way", "seed": 0}], [tmp_path / "blocks.parquet"]).set_index(
        ["model", "measure"]
    )
    row = table.loc["pooled", "displacement1"]
    assert row[["gain_low", "gain", "gain_high", "gain_a4", "runs_won"]].tolist() == pytest.approx(
        [0.25] * 3 + [-0.5, 2]
    )
    row = table.loc["pooled", "r2"]
    assert row["value"] == pytest.approx(1 - 0.075 * hardness.mean())
    assert row["value_high"] - row["value_low"] == pytest.approx(3.92 * 0.075 * hardness.std() / 20**0.5, rel=0.1)


def test_an_undefined_model_scores_as_constant_velocity(people):
    sums = misses_by_block(people, lambda graphs: np.full_like(graphs.target, np.nan), 2).sum()
    assert sums["misses"] == pytest.approx(sums["squares"])
