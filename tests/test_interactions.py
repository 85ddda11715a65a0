from itertools import combinations, permutations
from math import comb, sqrt

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import graphlaw
from graphlaw import InputError, multi_order, strength
from graphlaw.interactions.bodies import many_body_share
from graphlaw.interactions.measurement import Measurement, pooled
from graphlaw.interactions.strengths import measure

seeded = settings(max_examples=12)
games = given(n=st.integers(3, 7), seed=st.integers(0, 10**6))


def tabled(table):
    """The game that looks up each subset by its bits."""
    return lambda kept: table[(kept.long() << torch.arange(kept.shape[1])).sum(1)]


def random_table(n, seed, *shape):
    return torch.from_numpy(np.random.default_rng(seed).normal(size=(2**n, *shape)))


def code(nodes):
    return sum(1 << node for node in nodes)


def by_definition(table, n):
    """Eq. 1 or Eq. 4, one context at a time."""
    found = np.zeros((n + 1, n, n))
    for m in range(2, n + 1):
        for context in combinations(range(n), m):
            s = code(context)
            for i, j in permutations(context, 2):
                if table.ndim == 1:
                    found[m, i, j] += table[s] - table[s - (1 << i)] - table[s - (1 << j)] + table[s - code([i, j])]
                else:
                    found[m, i, j] += np.abs(table[s, i] - table[s - (1 << j), i]).sum()
        found[m] /= comb(n - 2, m - 2)
    return found


@seeded
@games
@pytest.mark.parametrize("of_nodes", [False, True])
def test_exact_strengths_match_brute_force(of_nodes, n, seed):
    table = random_table(n, seed, *[n, 2] * of_nodes)
    expected = by_definition(table.numpy(), n)
    np.testing.assert_allclose(multi_order(tabled(table), n), expected, atol=1e-12)

    first = 2 if of_nodes else 3
    ours, authors = np.abs(expected[first:]).sum((1, 2)), np.abs(expected[first:].sum((1, 2)))
    found = strength(tabled(table), n)
    assert list(found["order"]) == list(range(first, n + 1))
    np.testing.assert_allclose(found["strength"], ours / ours.sum(), atol=1e-12)
    np.testing.assert_allclose(found["strength_authors"], authors / authors.sum(), atol=1e-12)
    assert not found["stderr"].any()


def test_samples_are_averaged_before_they_are_normalised():
    tables = [random_table(5, 0), 10 * random_table(5, 1)]
    each = [by_definition(table.numpy(), 5)[3:] for table in tables]
    ours = sum(np.abs(one).sum((1, 2)) for one in each)
    authors = [np.abs(one.sum((1, 2))) for one in each]
    found = strength([tabled(table) for table in tables], 5)
    np.testing.assert_allclose(found["strength"], ours / ours.sum())
    np.testing.assert_allclose(found["strength_authors"], sum(one / one.sum() for one in authors) / 2)


def test_samples_of_different_sizes_are_pooled_by_ratio():
    ramps = [Measurement.exact(n, np.arange(2, n + 1) / n, np.ones(n - 1)) for n in (5, 10, 20)]
    np.testing.assert_allclose(pooled(ramps, 5)["strength"], np.array([2, 3, 4, 5]) / 14)


@seeded
@games
def test_linearity_and_commutativity(n, seed):
    first, second = random_table(n, seed), random_table(n, seed + 1)
    both = multi_order(tabled(first + second), n)
    np.testing.assert_allclose(both, multi_order(tabled(first), n) + multi_order(tabled(second), n), atol=1e-12)
    np.testing.assert_allclose(both, both.mT, atol=1e-12)


@seeded
@games
def test_nullity_and_symmetry(n, seed):
    game = tabled(random_table(n, seed))
    dummy = multi_order(lambda kept: game(kept[:, 1:]) + 3.0 * kept[:, 0], n)
    assert dummy[:, 0].abs().max() < 1e-12 < dummy[:, 1].abs().max()
    swapped = [1, 0, *range(2, n)]
    twins = multi_order(lambda kept: game(kept) + game(kept[:, swapped]), n)
    np.testing.assert_allclose(twins[:, 0, 2:], twins[:, 1, 2:], atol=1e-12)


@seeded
@games
def test_efficiency(n, seed):
    """Eq. 6, whose m is two less than the order, over ordered pairs."""
    table = random_table(n, seed)
    found = multi_order(tabled(table), n)
    alone = sum(table[1 << i] - table[0] for i in range(n))
    together = sum((n - 1 - m) / (n * (n - 1)) * found[m + 2].sum() for m in range(n - 1))
    assert float(alone + together) == pytest.approx(float(table[-1] - table[0]), abs=1e-10)


def test_the_mean_over_orders_is_shapiqs_interaction_index():
    from shapiq import ExactComputer

    n, game = 6, tabled(random_table(6, 0))
    index = ExactComputer(n_players=n, game=lambda kept: game(torch.from_numpy(kept)).numpy())("SII", order=2)
    ours = multi_order(game, n)[2:].sum(0) / (n - 1)  # Eq. 9
    for i, j in combinations(range(n), 2):
        assert ours[i, j] == pytest.approx(index[i, j], abs=1e-9)


def test_each_subset_is_evaluated_once_and_the_empty_one_never():
    asked = []
    strength(lambda kept: asked.append(kept) or kept.sum(1) ** 2, 12)
    asked = torch.cat(asked[1:])  # the first call tells the level
    assert len(asked) == len(asked.unique(dim=0)) == 2**12 - 1
    assert asked.any(1).all()


@pytest.mark.parametrize("n", [6, 14, 40])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_an_additive_function_has_no_strength(n, dtype):
    weights = torch.from_numpy(np.random.default_rng(0).normal(size=n)).to(dtype)
    for value in (
        lambda kept: kept.to(dtype) @ weights + 7,
        lambda kept: (kept.to(dtype) @ weights).double(),
        lambda kept: torch.where(kept, weights, torch.nan)[:, :, None],  # a dropped node's value is never read
    ):
        assert not strength(value, n, subsets=2**14)[["strength", "stderr", "strength_authors"]].any(axis=None)


@pytest.mark.parametrize(
    "value",
    [
        lambda kept: 0.1 * kept.double().sum(1) + 1e-8 * kept[:, :2].all(1).double(),
        lambda kept: 1e6 + kept[:, :2].all(1).double(),
        lambda kept: 10**7 + kept[:, :2].all(1),
        lambda kept: [1e3 + 1e-4 * bool(row[:2].all()) for row in kept],
    ],
)
def test_a_weak_interaction_is_not_taken_for_rounding(value):
    np.testing.assert_allclose(strength(value, 8)["strength"], 1 / 6, atol=1e-5)


def small_network(n, of_nodes):
    rng = torch.Generator().manual_seed(1)
    first, second = torch.randn(n, 6, generator=rng), torch.randn(6, 2 * n if of_nodes else 1, generator=rng)
    return lambda kept: (torch.tanh(kept.float() @ first / 2) @ second).view(len(kept), *([n, 2] if of_nodes else []))


@pytest.mark.parametrize(("of_nodes", "subsets"), [(True, 600), (False, 8000), (False, 30_000)])
def test_sampled_intervals_cover_the_exact_value(of_nodes, subsets):
    """At graph level the smaller budget draws pairs, and the larger takes them all."""
    value = small_network(15, of_nodes)
    exact = strength(value, 15)["strength"]
    tables = [strength(value, 15, subsets=subsets, seed=seed) for seed in range(60)]
    misses = np.array([(table["strength"] - exact).abs() / table["stderr"] for table in tables])
    assert 0.9 < (misses < 1.96).mean() < 0.985
    assert 0.6 < (misses < 1).mean() < 0.78
    assert all(table["strength"].sum() == pytest.approx(1) for table in tables)


def test_sampling_finds_the_one_triple_among_a_hundred_nodes():
    """Its third node is in a context of order m with the chance (m - 2) / (n - 2)."""
    found = strength(lambda kept: kept[:, [5, 50, 77]].all(1), 100)
    exact = (found["order"] - 2) / (found["order"] - 2).sum()
    assert (found["strength"] - exact).abs().sum() < 0.15


def test_unguided_subsets_do_not_depend_on_the_function():
    def asked_of(value):
        asked = []
        measure([(lambda kept: asked.append(kept) or value(kept), 15)], subsets=2000, guided=False)
        return torch.cat(asked)

    assert torch.equal(asked_of(small_network(15, False)), asked_of(lambda kept: kept.sum(1) ** 2))


def test_a_sum_over_pairs_has_no_many_body_share():
    pairs = torch.rand(9, 9, generator=torch.Generator().manual_seed(0))
    of_nodes = lambda kept: (kept.float() @ pairs)[:, :, None]  # noqa: E731
    of_graph = lambda kept: (of_nodes(kept)[:, :, 0] * kept).sum(1)  # noqa: E731
    for value in (of_nodes, of_graph):
        assert many_body_share([(value, 9)]) == 0
        assert many_body_share([(lambda kept, value=value: value(kept) ** 2, 9)]) > 0.1
    assert np.isnan(many_body_share([(lambda kept: kept.all(1), 3)]))


def test_expected_strength():
    found = graphlaw.expected_strength(10, first_order=2)
    exact = [(11 - m) / 90 / sqrt(comb(8, m - 2)) for m in range(2, 11)]
    np.testing.assert_allclose(np.exp(found["log_f"]), exact)
    assert found["strength"].iloc[0] / found["strength"].iloc[-1] == pytest.approx(9)
    assert np.isfinite(graphlaw.expected_strength(20_000)["log_f"]).all()


def test_normality_tells_normal_slopes_from_others():
    rng = torch.Generator().manual_seed(0)
    weights, slopes = torch.zeros(3000, requires_grad=True), torch.randn(3000, generator=rng)
    p_values = [
        graphlaw.normality(lambda kept, own=own: kept.sum(1) ** 2 * (weights @ own), 6, [weights])["p_value"]
        for own in (slopes, slopes**3)
    ]
    assert len(p_values[0]) == 4
    assert p_values[0].min() > 0.01 > p_values[1].max()


@pytest.mark.parametrize(
    ("value", "n", "message"),
    [
        (lambda kept: kept.sum(), 5, "must have shape"),
        (lambda kept: kept.sum(1).half(), 5, "half precision"),
        (lambda kept: kept[:, :2].all(1), 260, "not additive, but none of the sampled pairs"),
        (lambda kept: kept.sum(1), 2, "at least 3 nodes"),
        (lambda kept: kept.sum(1), 5000, "from 2 to 1000 nodes"),
        (lambda kept: 1 / (kept.sum(1) - 1), 5, r"not finite when the nodes \[0\] are kept"),
    ],
)
def test_a_bad_value_function_is_refused(value, n, message):
    with pytest.raises(InputError, match=message):
        strength(value, n)
