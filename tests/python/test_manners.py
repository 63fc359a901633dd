"""What makes the package feel at home in Python."""

import signal
import threading

import numpy as np
import pytest

import hopyard as hy


def test_notebooks_get_tables_in_which_text_stays_text(db, shop):
    db.import_nodes("note", {"id": range(50), "<b>": ["<script>$x$ & null"] + [None] * 49})
    g = db.snapshot()
    for value in [g.get_nodes("note"), g.query("V('note').values()")]:
        html = value._repr_html_()
        assert "<th>&lt;b&gt;</th>" in html
        assert "<td>&lt;script&gt;<span>$</span>x<span>$</span> &amp; null</td>" in html
        assert (html.count("<i>null</i>"), "50 rows, 20 shown" in html) == (19, True)
    assert "<td>1</td><td>a</td>" in g.get_edges("buy")._repr_html_()
    assert "3 rows" in g.sample_layers([1], "buy", [-1]).layer_edges(1)._repr_html_()
    assert "CREATE EDGE knows" in g._repr_html_()
    assert db.execute("DROP note")._repr_html_() is None


def test_a_database_shows_what_it_holds_or_that_it_is_closed(db, shop):
    assert "'user': 4" in repr(db)
    db.close()
    assert "closed" in repr(db)


@pytest.fixture
def alarm():
    """Starts a signal that soon raises KeyboardInterrupt, as Ctrl-C does."""
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_REAL, 0.1)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


def test_ctrl_c_stops_a_sample_that_would_take_hours_while_other_threads_run(db, alarm):
    db.import_edges("e", {"src": np.zeros(100_000, int), "dst": np.arange(100_000)})
    g, ran = db.snapshot(), threading.Event()
    seeds = np.zeros(5_000_000, int)
    expected = g.sample_layers([0], "e", [3], strategy="labor", seed=1).layer_nodes(1).ids
    threading.Timer(0.01, ran.set).start()
    alarm()
    with pytest.raises(KeyboardInterrupt):
        g.sample_layers(seeds, "e", [1], strategy="labor")
    assert ran.is_set()
    found = g.sample_layers([0], "e", [3], strategy="labor", seed=1).layer_nodes(1).ids
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("ids", [[4, 2], (4, 2), range(4, 1, -2), np.arange(5, dtype="u1")[:1:-2]])
def test_ids_come_in_any_container(shop, ids):
    assert shop.get_nodes("user", ids)["age"].tolist() == [50, 40]
    with pytest.raises(hy.ArgumentError):
        shop.get_nodes("user", np.array(ids) + 0.5)
