"""Eq. 1 and Eq. 4 in full. Each of the 2^n subsets is evaluated once, and arrays give every order and pair."""

from collections.abc import Iterator
from itertools import pairwise
from math import comb

import numpy as np
import torch
from torch import Tensor

from graphlaw.errors import InputError
from graphlaw.interactions.game import Game, Value
from graphlaw.interactions.measurement import Measurement

MOST_NODES = 22


def multi_order(value: Value, n: int) -> Tensor:
    """I[m, i, j] for each order m from 2 to n, in float64; the entries for m = 0 and 1 are zero.

    At graph level this is Eq. 1 with its sign, and order 2 asks for the value of no nodes. At node level it is Eq. 4,
    for the effect of j on i.
    """
    game = Game(value, n)
    return _of_nodes(game) if game.of_nodes else _of_graph(game, 2)


def measure_exactly(game: Game) -> Measurement:
    found = (_of_nodes(game) if game.of_nodes else _of_graph(game, game.first_order))[game.first_order :].numpy()
    pairs = game.n * (game.n - 1)
    return Measurement.exact(game.n, np.abs(found).sum(axis=(1, 2)) / pairs, found.sum(axis=(1, 2)) / pairs)


def _by_size(game: Game, smallest: int) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """For each size in turn, its subsets as rising bit codes and as masks, and their values."""
    if game.n > MOST_NODES:
        raise InputError(f"exact interactions are limited to {MOST_NODES} nodes, and there are {game.n}")
    counts = np.bitwise_count(np.arange(2**game.n))
    codes = [torch.from_numpy(np.flatnonzero(counts == size)) for size in range(smallest, game.n + 1)]
    masks = [code[:, None] & (1 << torch.arange(game.n)) > 0 for code in codes]
    return zip(codes, masks, game.each(masks), strict=True)


def _of_graph(game: Game, first_order: int) -> Tensor:
    n = game.n
    # Sums of the value over the subsets of each size that hold both of a pair, one of it, or neither.
    both, one, neither, found = torch.zeros(4, n + 1, n, n, dtype=torch.float64)
    for size, (_, kept, values) in enumerate(_by_size(game, first_order - 2), first_order - 2):
        inside, outside = kept.double(), (~kept).double()
        valued, unvalued = inside.T * values.double(), outside.T * values.double()
        both[size], one[size], neither[size] = valued @ inside, valued @ outside + unvalued @ inside, unvalued @ outside
    for m in range(first_order, n + 1):
        found[m] = ((both[m] - one[m - 1] + neither[m - 2]) / comb(n - 2, m - 2)).fill_diagonal_(0)
    return found


def _of_nodes(game: Game) -> Tensor:
    n = game.n
    found = torch.zeros(n + 1, n, n, dtype=torch.float64)
    for m, ((_, fewer, without), (_, kept, values)) in enumerate(pairwise(_by_size(game, 1)), 2):
        for j in range(n):
            # Adding j keeps the codes' order, so the two selections line up.
            change = values[kept[:, j]].sub_(without[~fewer[:, j]]).abs_()
            found[m, :, j] = change.sum(0, dtype=torch.float64).sum(1) / comb(n - 2, m - 2)
        found[m].fill_diagonal_(0)
    return found
