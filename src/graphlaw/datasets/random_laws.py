"""Seeded random laws, the test that a drawn one is sound, and their data."""

from contextlib import suppress
from functools import cache, partial

import numpy as np

from graphlaw.datasets.drawing import Draw, Sample, System
from graphlaw.datasets.law_grammar import COLUMNS, LawGrammar, Part, World
from graphlaw.formula.error import relative_error
from graphlaw.formula.simplify import simplify
from graphlaw.formula.text import size, to_text
from graphlaw.formula.tree import AGGREGATORS, FormulaError, const
from graphlaw.graphs.batch import Floats, Level

SIZES = range(6, 21)
LEAST_EFFECT = 0.01  # the relative error that freezing any one part must cause
MOST_TURNS = 3
SIGNED = ("x", "z")  # the others are positive


@cache
def random_system(seed: int) -> System:
    """The seed fixes a size from SIZES and the kind of target; laws are drawn until one has that size and is sound."""
    rng = np.random.default_rng([seed, 2])
    wanted = SIZES[seed % len(SIZES)]
    level = Level(rng.choice(3, p=[0.15, 0.7, 0.15]))
    dim = int(rng.choice([2, 3])) if level == Level.NODE and wanted >= 10 and rng.random() < 0.25 else 1
    worlds = [_world(Draw(rng, 60, nodes, widen), dim) for nodes, widen in ((8, 1.0), (12, 1.5))]
    while True:
        with suppress(FormulaError), np.errstate(all="ignore"):
            law = LawGrammar(rng, dim).law(level, wanted)
            formula = simplify(law.formula)
            on_graph = any(node.level == Level.EDGE or node.op in AGGREGATORS for node in formula.walk())
            if size(formula) == wanted and formula.level == level and on_graph and _is_sound(law, worlds):
                sample = partial(_sample, law=law, level=level, dim=dim)
                return System(sample, "y", to_text(formula), (6, 8, 10), (9, 12, 15), 3000, graphs=300)


def noise_system() -> System:
    """The columns of a random law, with a target that depends on none of them."""

    def sample(draw: Draw) -> Sample:
        noise = Part(const(0), lambda world: draw.rng.standard_normal(world["x"].shape))
        return _sample(draw, noise, Level.NODE, 1)

    return System(sample, "y", "0", (6, 8, 10), (9, 12, 15), 3000, graphs=300)


def _is_sound(law: Part, worlds: list[World]) -> bool:
    """Defined in the wider ranges too, not ruled by a few rows, and with no part that hardly matters."""
    usual, wider = (law.values(world) for world in worlds)
    if not np.isfinite(wider).all() or not np.abs(usual).max() < 1000 * np.median(np.abs(usual)):
        return False
    if not all(_is_tame(part, worlds[0]) for part in (law, *law.walk())):
        return False
    varying = [part for part in law.walk() if part.formula.op != "const"]
    return all(relative_error(law.values(worlds[0], part), usual) > LEAST_EFFECT for part in varying)


def _is_tame(part: Part, world: World) -> bool:
    """No pole inside the data's range, and no wave of more than MOST_TURNS."""
    if len(part.parts) != 1:
        return True
    inner = part.parts[0].values(world)
    if part.formula.op in ("sin", "cos"):
        return bool(np.ptp(np.quantile(inner, [0.05, 0.95])) < 2 * np.pi * MOST_TURNS)
    return not (part.divides and inner.min() < 0 < inner.max())


def _world(draw: Draw, dim: int) -> World:
    count, nodes = draw.snapshots, draw.nodes
    shapes = (count, 1, 1, 1), (count, nodes, 1, 1), (1, nodes, nodes, 1)
    world = {
        name: draw.widen * draw.rng.uniform(-2, 2, shapes[level])
        if name in SIGNED
        else draw.positive(0.5, 2.5, shapes[level])
        for name, level in COLUMNS.items()
    }
    # Directed, with a ring so that every node hears and is heard; one pair goes both ways.
    ring = np.roll(np.eye(nodes), 1, axis=0) + np.eye(nodes, k=1) * (np.arange(nodes) == 1)
    joined = (draw.rng.random((nodes, nodes)) < 0.3) * (1 - np.eye(nodes)) + ring > 0
    return world | {"": joined[None, :, :, None]} | ({"pos": draw.normal(1, dim)} if dim > 1 else {})


def _sample(draw: Draw, law: Part, level: Level, dim: int) -> Sample:
    world = _world(draw, dim)
    columns: list[dict[str, Floats]] = [{}, {}, {}]
    levels = COLUMNS | {"y": level} | ({"pos": Level.NODE} if dim > 1 else {})
    with np.errstate(all="ignore"):  # pairs that are no edge may have no value
        world["y"] = law.values(world)
    for name, values in world.items():
        if levels.get(name) == Level.EDGE:
            matrices = np.broadcast_to(values[..., 0], (len(values), draw.nodes, draw.nodes)).swapaxes(1, 2)
            columns[Level.EDGE][name] = matrices if level == Level.EDGE else matrices[0]
        elif name:
            rows = np.broadcast_to(values[:, :, 0], (draw.snapshots, *values.shape[1::2]))
            rows = rows if rows.shape[-1] > 1 else rows[..., 0]
            columns[levels[name]][name] = rows if levels[name] == Level.NODE else rows[:, 0]
    return Sample(world[""][0, :, :, 0].T, *columns[::-1])
