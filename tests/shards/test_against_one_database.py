import itertools
import math
import pickle
from collections import Counter

import numpy as np
import pytest
from described import described, outcome

import hopyard as hy

BOUNDS = {2: 18.42, 5: 25.74}  # Of chi-squared at one in 10,000, by degrees of freedom.
SEEDS = [1, -20, 8, 1, 393, -1, 99]
PATH = ["buy", "~buy", "knows"]
HOPS = [
    {"strategy": "full"},
    {"strategy": "topk"},
    {"strategy": "topk", "weight": "at"},
    {"strategy": "latest"},
    {"strategy": "latest", "before": 12, "window": 9, "inclusive": True},
    {"strategy": "latest", "before": [3, 20, 9, 15, 7, 7, 11]},
    {"strategy": "topk", "where": {"buy": "note == 'a'", "knows": "w < 4"}},
    {"strategy": "full", "where": "at > 12", "exclude": {"knows": ([1, 8, 15], [8, 22, 1])}},
]


def assert_same(call, sharded, whole):
    found = outcome(call, sharded, without=["index"])
    assert found == outcome(call, whole, without=["index"])


@pytest.mark.parametrize(
    "call",
    [
        lambda g: g.schema,
        lambda g: [*map(g.num_nodes, g.schema.nodes), *map(g.num_edges, g.schema.edges)],
        lambda g: g.get_nodes("user", np.reshape(SEEDS[:6], (2, 3))),
        lambda g: g.get_nodes("item", ["i03", None, "x", "i24"], missing="pad"),
        lambda g: g.get_nodes("item", []),
        lambda g: g.get_nodes("item", ["i03", "x"]),
        lambda g: g.get_nodes("item", [3]),
        lambda g: sorted(g.get_nodes("user").ids),
        lambda g: g.degrees(SEEDS, "knows"),
        lambda g: g.sample_layers([1, 2], "buy", [2]),
        lambda g: g.sample_layers([1, 2], "buy", [-1], missing="pad"),
        lambda g: g.sample_layers([1], ["buy", "knows"], [2, 2]),
        lambda g: g.sample_subgraph(SEEDS, PATH, [10**9, 65], before=[3, 20, 9, 15, 7, 7, 11]),
        lambda g: g.sample_layers([], "knows", [2, 0, -1]),
        lambda g: g.sample_layers([8], ["seen", "~seen"], [-1, -1]),
        lambda g: g.sample_subgraph({"user": [1], "item": ["x"]}, "knows", [1]),
        lambda g: g.sample_subgraph(SEEDS, "knows", [-1], max_nodes=2),
        lambda g: g.sample_subgraph(
            {"item": ["i01"], "user": [8]},
            PATH,
            dict(zip(PATH, [[-1, 0], [0, -1], [-1, -1]], strict=True)),
        ),
    ],
)
def test_lookups_and_errors(call, sharded, whole):
    assert_same(call, sharded, whole)


@pytest.mark.parametrize("hop", HOPS)
def test_layers(hop, sharded, whole):
    assert len(whole.sample_layers(SEEDS, PATH, [3, 2, 2], **hop)) == 3
    assert_same(lambda g: g.sample_layers(SEEDS, PATH, [3, 2, 2], **hop), sharded, whole)


@pytest.mark.parametrize("layout", [{}, {"disjoint": True}, {"max_nodes": 25}])
@pytest.mark.parametrize("hop", HOPS)
def test_subgraphs(hop, layout, sharded, whole):
    assert len(whole.sample_subgraph(SEEDS, PATH, [3, 2], **hop, **layout).edges["buy"]) > 0
    assert_same(lambda g: g.sample_subgraph(SEEDS, PATH, [3, 2], **hop, **layout), sharded, whole)


@pytest.mark.parametrize("func", ["sum", "mean", "min", "max", "prod"])
@pytest.mark.parametrize(
    ("path", "column"), [(PATH[:2], "emb"), (PATH[:1], "emb"), (["knows"], "age")]
)
def test_aggregates(func, path, column, sharded, whole):
    found, expected = (
        g.aggregate(SEEDS, path, [3] * len(path), column, func, strategy="latest")
        for g in (sharded, whole)
    )
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-6)


def exact_chances(weights, k, replace):
    """Of each multiset of positions."""
    chances = Counter()
    positions = range(len(weights))
    draws = (
        itertools.product(positions, repeat=k) if replace else itertools.permutations(positions, k)
    )
    for drawn in draws:
        taken = [0 if replace else sum(weights[i] for i in drawn[:n]) for n in range(k)]
        chance = math.prod(
            weights[i] / (sum(weights) - gone) for i, gone in zip(drawn, taken, strict=True)
        )
        chances[tuple(sorted(drawn))] += chance
    return +chances


def assert_distributed(counts, chances):
    """Fails unless it would also notice a chance that is off by 2%."""

    def statistic(observed):
        return sum((observed[key] - total * p) ** 2 / (total * p) for key, p in chances.items())

    total, bound = counts.total(), BOUNDS[len(chances) - 1]
    assert set(counts) <= set(chances)
    assert statistic(counts) < bound
    likeliest = max(chances, key=chances.get)
    assert (
        statistic(
            {key: total * p * (1.02 if key == likeliest else 1) for key, p in chances.items()}
        )
        > bound
    )


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("strategy", ["uniform", "weighted"])
def test_random_draws_follow_the_exact_distribution(strategy, replace, sharded, whole):
    def row(user):
        return whole.sample_layers([user], "buy", [-1]).layer_edges(1)

    user = next(
        own
        for own in whole.get_nodes("user").ids
        if (row(own).weights > 0).sum() == row(own).shape[0] == 3
    )
    edges = row(user)
    counts = Counter()
    for seed in range(3):
        layers = sharded.sample_layers(
            np.full(400_000, user), "buy", [2], strategy=strategy, replace=replace, seed=seed
        )
        drawn = (layers.layer_edges(1).edge_ids[..., None] == edges.edge_ids).argmax(-1)
        counts += {
            divmod(key, 3): n for key, n in enumerate(np.bincount(np.sort(drawn) @ [3, 1]).tolist())
        }
    weights = edges.weights.tolist() if strategy == "weighted" else [1] * 3
    assert_distributed(counts, exact_chances(weights, 2, replace))


def test_shards_and_hops_draw_independently(sharded, whole):
    users = whole.get_nodes("user").ids
    users = users[whole.degrees(users, "buy") == 4]
    rows = whole.sample_layers(users, "buy", [-1]).layer_edges(1).to_dense().edge_ids

    def ranks(seed):
        drawn = sharded.sample_layers(users, "buy", [1], seed=seed).layer_edges(1).edge_ids
        return (drawn == rows).argmax(1)

    drawn = np.array([ranks(seed) for seed in range(200)])
    agreement = [(a == b).mean() for a, b in itertools.combinations(drawn.T, 2)]
    assert len(agreement) >= 6
    assert max(agreement) < 0.45  # A quarter, and six standard deviations.


def test_a_notebook_shows_the_repr(sharded):
    assert sharded._repr_html_() is None
    assert "'user': 60" in repr(sharded)


def test_a_seed_replays_in_any_process(graph, sharded):
    first = sharded.sample_subgraph(SEEDS, PATH, [2, 2])
    again = (
        pickle.loads(pickle.dumps(graph))
        .snapshot()
        .sample_subgraph(SEEDS, PATH, [2, 2], seed=first.seed)
    )
    assert described(first, ["index"]) == described(again, ["index"])


def test_a_hop_is_one_round_and_a_reduction_one_more(graph, sharded):
    def rounds(call):
        before = graph.traffic.rounds
        call()
        return graph.traffic.rounds - before

    assert rounds(lambda: sharded.sample_subgraph(SEEDS, PATH, [3, 3, 3])) == 3
    assert rounds(lambda: sharded.aggregate(SEEDS, PATH[:2], [3, 3], "emb")) == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: g.get_nodes("user", [1]).index, "no index"),
        (lambda g: g.get_nodes("user", index=[1]), "an index"),
        (lambda g: g.sample_layers([1], "buy", [1], where="price > 0"), "conditions on neighbours"),
        (lambda g: g.sample_layers([1], "buy", [1], where="degree('~buy') > 1"), "on neighbours"),
        (lambda g: g.sample_layers([1], "buy", [1], strategy="in_degree"), "weights of neighbours"),
        (lambda g: g.sample_layers([1], "buy", [1], strategy="labor"), "labor"),
        (lambda g: g.sample_subgraph([1], "seen", [1], before=3), "neighbours have a TIME"),
        (lambda g: g.sample_negatives([1], "buy", 1), "negatives"),
        (lambda g: g.query("V('user')"), "queries"),
    ],
)
def test_what_cannot_be_right_is_refused(call, message, sharded):
    with pytest.raises(hy.StateError, match=message):
        call(sharded)
