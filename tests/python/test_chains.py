"""Chains against the typed calls and against themselves at another pace, on a random graph."""

import datetime
import random
from collections import Counter

import numpy as np
import pytest

import hopyard as hy

NODES = 3000


def fill(db):
    rng = np.random.default_rng(3)
    db.execute(
        "CREATE NODE n (id INT, k INT, w FLOAT WEIGHT, emb FLOAT[5], h HALF[13]);"
        "CREATE EDGE e FROM n TO n (w FLOAT WEIGHT, t INT TIME)"
    )
    columns = {"k": rng.integers(0, 7, NODES), "w": rng.random(NODES)}
    vectors = {"emb": rng.normal(size=(NODES, 5)), "h": rng.normal(size=(NODES, 13))}
    db.import_nodes("n", {"id": np.arange(NODES), **columns, **vectors})

    def edges(count):
        src, dst = (rng.random((2, count)) ** 2 * NODES).astype(int)
        return {"src": src, "dst": dst, "w": rng.random(count), "t": rng.integers(0, 100, count)}

    db.import_edges("e", edges(4 * NODES))
    with db.transaction() as tx:
        tx.add_edges("e", edges(300))
        tx.delete_edges("e", np.arange(0, 4 * NODES, 50))
        tx.delete_nodes("n", np.arange(NODES - 100, NODES, 7))
    return db


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("chains") / "db"
    fill(hy.open(path)).close()
    return path


@pytest.fixture(params=["cpu", "emulated"])
def g(folder, request):
    with hy.open(folder, read_only=True) as db:
        return db.snapshot(request.param)


SEEDS = np.array([0, 5, 5, 70, 900, 2000])
TIMES = np.array([50, 20, 90, 99, 60, 10])


def chain(g, steps, **params):
    return g.query('V("n", $ids)' + steps, {"ids": SEEDS, **params}, seed=11)


def same(a, b):
    assert np.array_equal(np.asarray(a), np.asarray(b))


@pytest.mark.parametrize("strategy", ["uniform", "weighted", "topk", "latest", "labor", "random"])
def test_limited_hops_equal_sample_layers(g, strategy):
    layers = g.sample_layers(
        SEEDS, "e", [3, 2], strategy=strategy, where="k > 1", before=TIMES, window=40, seed=11
    )
    hop = f'.where(k > 1).sample({{}}).by("{strategy}")'
    written = (
        '.before($t, window = 40).outV("e")' + hop.format(3) + '.outV("e")' + hop.format(2),
        '.metapath("e", [3, 2], where = k > 1, before = $t, window = 40).by($how)',
    )
    for steps in written:
        same(
            chain(g, steps + '.alias("x")', t=TIMES, how=strategy)["x"].ids,
            layers.layer(2).nodes.ids,
        )


@pytest.mark.parametrize("strategy", ["uniform", "weighted", "topk", "latest", "labor"])
def test_limits_of_each_path_draw_as_the_same_limits_of_the_call(g, strategy):
    def drawn(limit):
        text = f'V("n", [0, 0, 0]).alias("a").outV("e").sample(1).by("topk").inV("e"){limit}'
        return g.query(text + f'.sample(4).by("{strategy}").alias("x")', seed=2)["x"].ids

    k = int(np.asarray(g.get_nodes("n", [0])["k"])[0])
    same(drawn(".where(k != a.k)"), drawn(f".where(k != {k})"))
    same(drawn('.except("a")'), drawn(".where(id != 0)"))


def test_edges_equal_those_of_a_layer(g):
    layer = g.sample_layers(SEEDS, "~e", [4], seed=11).layer(1)
    edges = chain(g, '.outE("~e").sample(4).alias("x")')["x"]
    arriving = chain(g, '.inE("e").sample(4).alias("x")')["x"]
    assert (edges.edge_type, arriving.edge_type) == ("~e", "e")
    same(arriving.src_ids, edges.dst_ids)
    same(arriving.dst_ids, edges.src_ids)
    for name in ("edge_ids", "src_ids", "dst_ids"):
        same(getattr(edges, name), getattr(layer.edges, name))


def test_other_samplers_equal_the_typed_calls(g):
    same(
        chain(g, '.outNeg("e").sample(6, match = {k: 0.5}).by("in_degree").alias("x")')["x"].ids,
        g.sample_negatives(SEEDS, "e", 6, "in_degree", match={"k": 0.5}, seed=11).ids,
    )
    same(
        chain(g, '.walk("e", 9, p = 0.5, q = 2, weighted = true)')["walk"].ids,
        g.random_walk(SEEDS, "e", 9, p=0.5, q=2, weighted=True, seed=11).ids,
    )
    same(
        chain(g, '.outV("e").sample(3).outV("e").sample(2).embeddingAgg(h, "max")')["h"],
        g.aggregate(SEEDS, "e", [3, 2], "h", "max", seed=11),
    )
    edges = g.get_edges("e", [1, 2, 303])
    links = g.query('E("e", $e).before(t).links("e", [3, 3], 2)', {"e": edges}, 11)["subgraph"]
    ends = (edges.src_nodes, edges.dst_nodes)
    typed = g.sample_links("e", *ends, "e", [3, 3], 2, before=np.asarray(edges["t"]), seed=11)
    same(links.pairs, typed.pairs)
    for ours, theirs in [
        (links, typed),
        (chain(g, '.induced("e")')["subgraph"], g.induced_subgraph(SEEDS, "e")),
        (
            chain(g, '.subgraph(["e", "~e"], [3, 2], true, 40).by("labor")')["subgraph"],
            g.sample_subgraph(SEEDS, ["e", "~e"], [3, 2], True, 40, strategy="labor", seed=11),
        ),
    ]:
        same(ours.nodes["n"].ids, theirs.nodes["n"].ids)
        same(ours.edge_index["e"], theirs.edge_index["e"])


def test_branches_draw_independently(g):
    twice = 'V("n", 0).each({0}.alias("a"), {0}.alias("b"))'.format
    for steps in ('outV("e").sample(9)', 'neg("n").sample(9)', 'walk("e", 9)'):
        result = g.query(twice(steps), seed=1)
        assert np.asarray(result["a"].ids).tolist() != np.asarray(result["b"].ids).tolist()


STEPS = [
    '.outV("e")',
    '.inE("e").where(t < 50).src()',
    '.outV("e").sample(3)',
    '.inV("e").sample(2).by("weighted")',
    '.outV("e").sample(2).by("labor")',
    '.outV("e").where(k >= s.k).sample(2)',
    '.inV("e").except("s").sample(2, before = s.k * 15)',
    '.metapath(["e", "~e"], [2, 2])',
    '.outNeg("e").sample(2)',
    ".where(k > 2)",
    ".where(id % 3 != s.k)",
    ".dedup()",
    ".dedup(k, s.id)",
    ".limit(1500)",
    ".orderBy(k, desc).limit(900)",
]


@pytest.mark.parametrize("device", ["cpu", "emulated"])
def test_pieces_give_what_whole_steps_give(folder, device):
    def snapshot(**options):
        with hy.open(folder, read_only=True, **options) as db:
            return db.snapshot(device)

    whole, cramped = snapshot(), snapshot(memory_limit=700_000)
    rng = random.Random(1)
    compared = 0
    for seed in range(80):
        text = 'V("n").where(id % 3 == 0).alias("s")' + "".join(
            rng.sample(STEPS, rng.randint(1, 3))
        )
        nodes = whole.query(text + '.alias("x")', seed=seed)["x"]
        real = np.asarray(nodes.mask).ravel()
        ids, ks = (np.asarray(nodes[name]).ravel()[real].tolist() for name in ("id", "k"))
        try:
            count = cramped.query(text + ".count()", seed=seed).rows()
            groups = cramped.query(text + ".groupBy(k)", seed=seed).rows()
            first = cramped.query(text + ".values(id).limit(2000)", seed=seed)
            best = cramped.query(text + ".orderBy(k).limit(40).values(id)", seed=seed)
        except hy.LimitError:
            continue
        compared += 1
        assert count == [(len(ids),)], text
        assert groups == list(Counter(ks).items()), text
        assert first["id"].tolist() == ids[:2000], text
        assert best["id"].tolist() == [ids[i] for i in np.argsort(ks, kind="stable")[:40]], text
    assert compared > 60


def test_an_alias_of_paths_that_flowed_is_whole(g):
    text = 'V("n").alias("a").outV("e").sample(2).alias("b")'
    flowed, kept = g.query(text + ".limit(3).count()", seed=4), g.query(text, seed=4)
    for alias in "ab":
        same(flowed[alias].ids, kept[alias].ids)


def test_what_is_only_counted_or_cut_off_need_not_fit(folder):
    with hy.open(folder, read_only=True, memory_limit=2_000_000) as db:
        g = db.snapshot()
    hops = 'V("n")' + '.outV("e")' * 6
    with pytest.raises(hy.LimitError):
        g.query(hops + ".values(id)")
    assert len(g.query(hops + ".values(id).limit(5)")) == 5
    edges = g.get_edges("e")
    paths = np.ones(NODES, np.int64)
    for _ in range(6):
        paths = np.bincount(edges.dst_ids, paths[edges.src_ids], NODES).astype(np.int64)
    assert g.query(hops + ".count()").rows() == [(paths.sum(),)]
    with pytest.raises(hy.LimitError, match="more paths than"):
        g.query('V("n")' + '.outV("e")' * 40 + ".count()")


def test_pieces_of_long_strings_fit_the_limit(tmp_path):
    with hy.open(tmp_path / "db", memory_limit=16 << 20) as db:
        db.execute("CREATE NODE n (id INT, s STRING); CREATE EDGE e FROM n TO n")
        db.import_nodes("n", {"id": range(60), "s": [f"{i:02}" * 10_000 for i in range(60)]})
        db.import_edges("e", {"src": np.arange(3600) // 60, "dst": np.arange(3600) % 60})
        assert db.execute('V("n").outV("e").agg(max(s))').rows() == [("59" * 10_000,)]


@pytest.mark.parametrize("column", ["emb", "h"])
def test_nearest_vectors_are_exact(g, column):
    nodes = g.get_nodes("n")
    vectors = np.asarray(nodes[column]).astype(np.float64)
    taste = np.random.default_rng(1).normal(size=vectors.shape[1]).astype(np.float32)
    lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(taste.astype(np.float64))
    for name, scores in [
        ("dot", vectors @ taste),
        ("cosine", vectors @ taste / lengths),
        ("l2", np.linalg.norm(vectors - taste, axis=1)),
    ]:
        score = f"{name}({column}, $taste)"
        text = f'V("n").orderBy({score}).limit(10).values(id, score = {score})'
        result = g.query(text, {"taste": taste})
        same(result["id"], np.asarray(nodes.ids)[np.argsort(scores)[:10]])
        assert result["score"] == pytest.approx(np.sort(scores)[:10], rel=1e-12)


def test_order_and_groups_at_the_edges_of_each_type(db):
    db.execute("CREATE NODE n (id INT, i INT, d DOUBLE, s STRING)")
    columns = {
        "i": [None, 2**63 - 1, -(2**63), 0, -1, 0, None],
        "d": [None, np.nan, np.inf, -0.0, -np.inf, 0.0, -np.nan],
        "s": [None, "abcdefgh2", "", "abcdefgh1", "é", "abcdefgh", "abcdefgh1"],
    }
    db.import_nodes("n", {"id": range(7), **columns})

    def ids(steps):
        return db.execute(f'V("n").{steps}.values(id)')["id"].tolist()

    assert ids("orderBy(i)") == [2, 4, 3, 5, 1, 0, 6]
    assert ids("orderBy(i, desc)") == [1, 3, 5, 4, 2, 0, 6]
    assert ids("orderBy(d)") == [4, 3, 5, 2, 1, 6, 0]
    assert ids("orderBy(d, desc, id, desc)") == [2, 5, 3, 4, 6, 1, 0]
    assert ids("orderBy(s)") == [2, 5, 3, 6, 1, 4, 0]
    assert ids("orderBy(s, desc)") == [4, 1, 3, 6, 5, 2, 0]
    assert ids("dedup(d)") == [0, 1, 2, 3, 4]
    assert ids("dedup(s)") == [0, 1, 2, 3, 4, 5]


def test_a_long_sort_is_stable(db):
    keys = np.random.default_rng(2).integers(0, 1000, 300_000)
    db.execute("CREATE NODE n (id INT, k INT)")
    db.import_nodes("n", {"id": np.arange(len(keys)), "k": keys})
    same(db.execute('V("n").orderBy(k).values(id)')["id"], np.argsort(keys, kind="stable"))


def test_a_window_may_be_a_duration_of_python(shop):
    text = 'V("user", 1).before($now, window = $length).outV("buy")'
    params = {"now": datetime.date(2026, 3, 4), "length": datetime.timedelta(days=2)}
    assert shop.query(text, params).rows() == [("c",), ("a",)]


def test_a_view_hides_edges_from_every_step(shop):
    view = shop.view(before="2026-03-02")
    assert view.query('E("buy").values(edge_id)').rows() == [(1,)]
    assert view.query('V("user").outV("buy").inV("buy").count()').rows() == [(1,)]
    assert view.query('V("user").agg(sum(degree("buy")))').rows() == [(1,)]


def test_edges_that_arrive_keep_their_ends(shop):
    edges = shop.query('V("user", 1).inE("knows").alias("e")')["e"]
    for own in (edges, edges.to_dense()):
        assert (own.src_ids.ravel().tolist(), own.dst_ids.ravel().tolist()) == ([2, 3], [1, 1])
    result = shop.query('V("item", "a").inE("buy").links("buy", [1], 0).alias("g")')
    assert result["g"].nodes["user"].ids.tolist() == [1]
    assert "g" in result
    assert list(result) == result.rows()


def test_profile_counts_the_rows_that_leave_each_step(shop):
    result = shop.query('PROFILE V("user").where(age < 45).outV("buy").sample(2).groupBy(id != "")')
    assert result["rows"].tolist() == [4, 2, 3, 1]
    assert (result["milliseconds"] >= 0).all()
