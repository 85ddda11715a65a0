"""Eq. 1 and Eq. 4 from sampled subsets. One random order of the nodes gives a context of every size: a chain."""

from itertools import pairwise

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from graphlaw.graphs.batch import Floats, Ints
from graphlaw.interactions.game import Game
from graphlaw.interactions.measurement import Measurement

FEWEST_CHAINS = 8
MOST_CONTEXTS = 8  # for each pair, unless there are enough for all pairs
UNIFORM_SHARE = 0.25  # of the chance to draw a pair, so that none is ruled out


def measure_by_sampling(game: Game, subsets: int, rng: Generator, guided: bool) -> Measurement:
    """Unless `guided` by the values, the subsets depend on `rng` alone."""
    return _of_nodes(game, subsets, rng) if game.of_nodes else _of_graph(game, subsets, rng, guided)


def looks_additive(game: Game, rng: Generator) -> bool:
    """Whether f(S) + f(T) = f(S ∪ T) + f(S ∩ T) for some random sets, which tries all pairs at once."""
    first, second = torch.from_numpy(
        (rng.random((2, 32, game.n)) < 0.7) | (np.arange(game.n) == rng.integers(game.n, size=(32, 1)))
    )
    values = game(torch.stack([first & second, first, second, first | second], dim=1).flatten(0, 1))
    return bool(second_difference(values).abs().max() <= 4 * game.rounding)


def corners(contexts: NDArray[np.bool_], pairs: Ints) -> torch.Tensor:
    """Δf's four subsets for each context and pair, next to each other: with neither, with i, with j, with both."""
    kept, rows = np.repeat(contexts[:, None], 4, axis=1), np.arange(len(pairs))
    kept[rows, :, pairs[:, 0]], kept[rows, :, pairs[:, 1]] = [False, True, False, True], [False, False, True, True]
    return torch.from_numpy(kept).flatten(0, 1)


def second_difference(values: torch.Tensor) -> torch.Tensor:
    """Δf from the values of `corners`."""
    neither, first, second, both = values.double().view(-1, 4).T
    return both - first - second + neither


def places_in_chains(n: int, last: Ints, rng: Generator) -> Ints:
    """For each row of `last`, every node's place in a random order that ends with those nodes."""
    keys = rng.random((len(last), n))
    np.put_along_axis(keys, last, 2, axis=1)
    return keys.argsort(axis=1).argsort(axis=1)


def _of_nodes(game: Game, subsets: int, rng: Generator) -> Measurement:
    """The node that joins a chain is j, and each node before it is an i."""
    chains = max(FEWEST_CHAINS, subsets // game.n)
    places = torch.from_numpy(places_in_chains(game.n, np.empty((chains, 0), dtype=np.int64), rng))
    values = game.each(places < size for size in range(1, game.n + 1))
    changes = [
        ((after - before).abs().sum(2, dtype=torch.float64) * (places < earlier)).sum(1) / earlier
        for earlier, (before, after) in enumerate(pairwise(values), 1)
    ]
    draws = torch.stack(changes, dim=1).numpy()
    mean = draws.mean(axis=0)
    return Measurement(game.n, mean, mean, _covariance_of_mean(draws - mean, chains - 1), np.zeros_like(mean))


def _of_graph(game: Game, subsets: int, rng: Generator, guided: bool) -> Measurement:
    n, pairs = game.n, np.column_stack(np.triu_indices(game.n, 1))
    chain = 4 * (n - 2)
    census = subsets >= chain * len(pairs) * MOST_CONTEXTS // 2
    if census:
        contexts, weight = subsets // chain // len(pairs), np.ones(len(pairs))
    else:
        chance, spent = _chances(game, pairs, subsets // 3 * guided, rng)
        chains = max(FEWEST_CHAINS, (subsets - spent) // chain)
        contexts = int(np.clip((chains / 8) ** 0.5, 2, MOST_CONTEXTS))
        drawn = rng.choice(len(pairs), chains // contexts, p=chance)
        pairs, weight = pairs[drawn], 1 / (chance[drawn] * len(pairs))
    repeated = np.repeat(pairs, contexts, axis=0)
    places = places_in_chains(n, repeated, rng)
    values = game.each(corners(places < size, repeated) for size in range(1, n - 1))
    draws = torch.stack(list(map(second_difference, values)), dim=1).numpy().reshape(len(pairs), contexts, n - 2)
    draws = draws * weight[:, None, None]

    # |mean| is too large on average, and the mean with each sign taken from the other contexts too small.
    mean = draws.mean(axis=1)
    high, low = np.abs(mean), (draws * np.sign(draws.sum(axis=1, keepdims=True) - draws)).mean(axis=1)
    estimate = (high + low) / 2
    if census:
        deviations = (np.sign(mean)[:, None] * (draws - mean[:, None])).reshape(-1, n - 2)
        covariance = _covariance_of_mean(deviations, len(pairs) * (contexts - 1))
    else:
        covariance = _covariance_of_mean(estimate - estimate.mean(axis=0), len(pairs) - 1)
    return Measurement(n, estimate.mean(axis=0).clip(0), mean.mean(axis=0), covariance, (high - low).mean(axis=0) / 2)


def _chances(game: Game, pairs: Ints, subsets: int, rng: Generator) -> tuple[Floats, int]:
    """How often to draw each pair, and the subsets spent to tell.

    Few pairs may hold all the interaction, so all are tried around a middling, the full and a small context.
    """
    n, uniform = game.n, np.full(len(pairs), 1 / len(pairs))
    cost = 1 + n + len(pairs)
    sizes = [max(3, n // 2), n, 3][: subsets // cost]
    hints, single = [], np.eye(n, dtype=bool)
    for size in sizes:
        flips = np.concatenate([np.zeros((1, n), dtype=bool), single, single[pairs[:, 0]] | single[pairs[:, 1]]])
        base, one, two = np.split(
            game(torch.from_numpy(flips ^ (rng.permutation(n) < size))).double().numpy(), [1, 1 + n]
        )
        hint = np.abs(two - one[pairs].sum(axis=1) + base)
        if hint.max() > game.rounding:
            hints.append(hint / hint.sum())
    return UNIFORM_SHARE * uniform + (1 - UNIFORM_SHARE) * np.mean(hints or [uniform], axis=0), cost * len(sizes)


def _covariance_of_mean(deviations: Floats, freedom: int) -> Floats:
    return deviations.T @ deviations / (freedom * len(deviations))
