"""Whether a function is a sum over pairs: then what two nodes do together is the same in every context."""

from collections.abc import Sequence

import numpy as np
import torch

from graphlaw.interactions.game import Game, Value
from graphlaw.interactions.sampled import corners, places_in_chains, second_difference

DRAWS = 1000


def many_body_share(samples: Sequence[tuple[Value, int]], seed: int = 0) -> float:
    """Σ|Δ - Δ'| / Σ(|Δ| + |Δ'|) for the same pair in two random contexts: 0 if pairwise, and at most 1.

    NaN if every sample is too small to have two contexts.
    """
    rng, changed, total = np.random.default_rng(seed), 0.0, 0.0
    games = [game for game in (Game(*sample) for sample in samples) if game.n > game.first_order]
    for game in games:
        first, second = _node_effects(game, rng) if game.of_nodes else _pair_effects(game, rng)
        change = (first - second).abs()
        changed += float(change[change > game.rounding].sum())
        total += float(first.abs().sum() + second.abs().sum())
    return changed / (total or 1.0) if games else np.nan


def _pair_effects(game: Game, rng: np.random.Generator) -> torch.Tensor:
    every = rng.permutation(np.column_stack(np.triu_indices(game.n, 1)))
    pairs = every[np.tile(np.arange(DRAWS), 2) % len(every)]
    contexts = places_in_chains(game.n, pairs, rng) < rng.integers(1, game.n - 1, (len(pairs), 1))
    return second_difference(game(corners(contexts, pairs))).view(2, DRAWS)


def _node_effects(game: Game, rng: np.random.Generator) -> torch.Tensor:
    """What adding a node does to each of the nodes that two contexts share."""
    added = np.tile(np.resize(rng.permutation(game.n), DRAWS // 4), 2)[:, None]
    without = places_in_chains(game.n, added, rng) < rng.integers(1, game.n, added.shape)
    kept = torch.from_numpy(np.concatenate([without, without | (np.arange(game.n) == added)]))
    before, after = game(kept).double().unflatten(0, (2, 2, -1))
    return (after - before) * torch.from_numpy(without).unflatten(0, (2, -1)).all(0)[:, :, None]
