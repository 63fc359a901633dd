import itertools
import os
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hopyard as hy

EPOCH = 'V("n").where(id < 103).shuffle().alias("s").batch(10).outV("e").sample(3).alias("x")'


@pytest.fixture
def g(graph_of):
    return graph_of(np.random.default_rng(0).integers(0, 200, (8000, 2)))


def contents(batches):
    return [(batch["s"].ids.tolist(), batch["x"].ids.tolist()) for batch in batches]


def test_each_run_has_its_own_parameters(shop):
    query = shop.prepare('V("user", $ids).where(age > $age and city in $cities).values(id)')

    def run(ids, age, cities):
        return query.run({"ids": ids, "age": age, "cities": cities})["id"].tolist()

    cities = np.array(["Oslo"], object)
    assert run([1, 2, 4], 0, cities) == [1, 4]
    cities[0] = "Lima"
    assert run([1, 2, 4], 0, cities) == [2]
    assert run([4, 1], 35.5, "Oslo") == [4]
    assert run([1], 20, "Oslo") == [1]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda age: run([1, 4], age, "Oslo"), [0, 30, 50] * 200)
        assert list(found) == [[1, 4], [4], []] * 200
    with pytest.raises(hy.ArgumentError, match='no parameter "age"'):
        query.run({"ids": 1})


def test_prepare_refuses_what_it_can_at_once(shop):
    with pytest.raises(hy.SchemaError, match='did you mean "buy"'):
        shop.prepare('V("user", $ids).outV("byu")')
    for text in ("SHOW SCHEMA", 'V("user"); V("item")', 'DELETE V("user")', ""):
        with pytest.raises(hy.QueryError, match="single chain"):
            shop.prepare(text)


def test_an_epoch_visits_each_row_once_whatever_the_prefetch(g):
    query = g.prepare(EPOCH)
    batches = query.batches()
    assert len(batches) == 11
    plain = contents(batches)
    assert [len(seeds) for seeds, _ in plain] == [10] * 10 + [3]
    assert sorted(seed for seeds, _ in plain for seed in seeds) == list(range(103))
    for prefetch in (0, 1, 50):
        assert contents(query.batches(seed=batches.seed, prefetch=prefetch)) == plain
    assert contents(query.batches(seed=batches.seed, start=4)) == plain[4:]
    assert contents(query.batches(seed=batches.seed, drop_last=True)) == plain[:10]
    assert contents([query.run(seed=batches.seed)]) == plain[:1]
    assert contents(query.batches()) != plain


def test_each_batch_draws_afresh_and_shows_its_seed(g):
    batches = list(
        g.prepare('V("n", $ids).batch(2).outV("e").sample(9).alias("x")').batches({"ids": [5] * 6})
    )
    drawn = [batch["x"].ids.tolist() for batch in batches]
    assert len({str(own) for own in drawn}) == 3
    assert (
        drawn[2]
        == g.sample_layers([5, 5], "e", [9], seed=batches[2].seed).layer_nodes(1).ids.tolist()
    )


@pytest.mark.parametrize(("drop_last", "sizes"), [(False, [6, 6, 6, 5]), (True, [10] * 4)])
def test_ranks_share_the_rows_in_as_many_batches(g, drop_last, sizes):
    options = {"seed": 3, "world_size": 4, "drop_last": drop_last}
    ranks = [contents(g.prepare(EPOCH).batches(rank=rank, **options)) for rank in range(4)]
    assert {len(own) for own in ranks} == {2 if drop_last else 3}
    assert [len(own[-1][0]) for own in ranks] == sizes
    seeds = [seed for own in ranks for ids, _ in own for seed in ids]
    assert len(seeds) == len(set(seeds)) == (80 if drop_last else 103)


def test_every_order_is_as_likely(g):
    query = g.prepare('V("n", [0, 1, 2, 3]).batch(4).shuffle().values(id)')
    orders = Counter(tuple(query.run(seed=seed)["id"]) for seed in range(12_000))
    chi_square = sum((orders[own] - 500) ** 2 / 500 for own in itertools.permutations(range(4)))
    assert chi_square < 57  # Passed 9,999 times in 10,000, with 23 degrees of freedom.


def test_cut_offs_follow_their_ids_into_batches(graph_of):
    g = graph_of([(node, t) for node in range(6) for t in range(6)], at=list(range(6)) * 6)
    query = g.prepare(
        'V("n", $ids).before($t).shuffle().batch(4).alias("s").outV("e").sample(1).by("latest")'
    )
    params = {"ids": np.arange(6), "t": np.arange(6) + 1}
    batches = query.batches(params, prefetch=0)
    params["t"][:] = params["ids"][:] = 0
    assert sorted(row for batch in batches for row in batch.rows()) == [(i, i) for i in range(6)]


def test_a_batch_keeps_its_padding_and_a_late_shuffle_mixes_all_batches(g):
    query = g.prepare('V("n", [1, 404, 2], missing = "pad").batch(2).alias("s")')
    assert [batch["s"].ids.tolist() for batch in query.batches()] == [[1, -1], [2]]
    assert query.run()["s"].ids.tolist() == [1, -1]
    late = g.prepare('V("n").batch(5).alias("s").shuffle()')
    assert next(late.batches(seed=1))["s"].ids.max() > 4


def test_wrong_options_are_refused(g):
    query = g.prepare(EPOCH)
    for options, message in [
        ({"world_size": 2}, "give a seed"),
        ({"start": 1}, "give a seed"),
        ({"seed": 1, "start": 12}, "there are 11 batches"),
        ({"seed": 1, "rank": 1}, "not below"),
        ({"prefetch": -1}, "a count"),
    ]:
        with pytest.raises(hy.ArgumentError, match=message):
            query.batches(**options)
    with pytest.raises(hy.QueryError, match="no batches"):
        g.prepare('V("n")').batches()


@pytest.mark.parametrize("prefetch", [0, 3])
def test_a_batch_that_fails_is_passed_over(g, prefetch):
    text = 'V("n", [0, 2, 1]).batch(1).values(id * 9223372036854775807)'
    batches = g.prepare(text).batches(prefetch=prefetch)
    assert next(batches).rows() == [(0,)]
    with pytest.raises(hy.ArgumentError, match="overflows"):
        next(batches)
    assert [batch.rows() for batch in batches] == [[(2**63 - 1,)]]


def test_a_forked_child_goes_on_with_an_epoch(g):
    expected = contents(g.prepare(EPOCH).batches(seed=1))
    batches = g.prepare(EPOCH).batches(seed=1)
    next(batches)
    if (child := os.fork()) == 0:
        is_same = contents(batches) == expected[1:]
        del batches
        os._exit(0 if is_same else 1)
    assert os.waitpid(child, 0)[1] == 0
    assert contents(batches) == expected[1:]


HOPS = '.alias("s")' + '.outV("e")' * 9 + ".where(id == s.id + 1000)"
ENDLESS = 'V("n")' + HOPS


def test_a_time_limit_or_an_event_stops_a_chain_and_changes_nothing(db, g):
    with pytest.raises(hy.Interrupted, match="time limit"):
        g.query(ENDLESS + ".count()", timeout=0.01)
    cancel = threading.Event()
    threading.Timer(0.01, cancel.set).start()
    with pytest.raises(hy.Interrupted, match="cancelled"):
        db.execute(f"BEGIN; UPSERT n {{id: 999}}; DELETE {ENDLESS}; COMMIT", cancel=cancel)
    with pytest.raises(hy.Interrupted):
        g.prepare('V("n")').run(cancel=cancel)
    with pytest.raises(hy.ArgumentError):
        g.query('V("n")', timeout=-1)
    assert not db.in_transaction
    assert db.snapshot().version == g.version


def test_ctrl_c_stops_a_chain_and_the_wait_for_a_batch(g):
    batches = g.prepare('V("n").batch(5)' + HOPS + ".count()").batches()
    for call in (lambda: g.query(ENDLESS + ".count()"), lambda: next(batches)):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            call()


def test_a_time_limit_stops_an_import(db, tmp_path):
    (tmp_path / "n.csv").write_text("id\n" + "\n".join(map(str, range(300_000))))
    db.execute("CREATE NODE n (id INT)")
    with pytest.raises(hy.Interrupted):
        db.execute("IMPORT NODES n FROM $path", {"path": str(tmp_path / "n.csv")}, timeout=1e-3)
    assert db.snapshot().num_nodes("n") == 0
