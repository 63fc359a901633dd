"""Conditions, edge ids, duplicates, progress and stopping."""

import threading

import numpy as np
import pytest

import hopyard as hy

MIXED = "~id,~label,size,code\n1,town,5,a\nx,version,big,b\n2,town,50,c\n3,town,,d\n"


def rows(db, text):
    return db.execute(text).rows()


@pytest.fixture
def towns(db, tmp_path):
    db.execute("CREATE NODE town (id INT, people INT)")
    (tmp_path / "mixed.csv").write_text(MIXED)
    return tmp_path / "mixed.csv"


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("label == 'town'", [1, 2, 3]),
        ("`~label` == 'town' and code != 'a'", [2, 3]),
        ("label == 'nothing'", []),
    ],
)
def test_where_passes_over_other_rows_even_bad_ones(db, towns, where, ids):
    report = db.import_nodes("town", towns, columns={"people": "size"}, where=where)
    assert (report.rows_loaded, report.rows_skipped) == (len(ids), 0)
    assert db.snapshot().get_nodes("town").ids.tolist() == ids


def test_a_row_whose_condition_cannot_be_told_is_bad(db, towns):
    options = {"columns": {"people": "size"}, "where": "people > 10"}
    with pytest.raises(hy.DataError, match="line 3"):
        db.import_nodes("town", towns, **options)
    report = db.import_nodes("town", towns, on_error="skip", **options)
    assert (report.rows_loaded, report.rows_skipped) == (1, 1)


def test_where_in_a_statement_and_on_a_table(db, towns):
    db.execute("IMPORT NODES town FROM $f (where = code in $c)", {"f": str(towns), "c": ["d"]})
    db.import_nodes("town", {"id": [8, 9], "keep": [False, True]}, where="keep")
    assert rows(db, "V('town')") == [(3,), (9,)]
    with pytest.raises(hy.SchemaError, match='did you mean "label"'):
        db.import_nodes("town", towns, where="lable == 'town'")
    with pytest.raises(hy.DataError, match='"people", which the source lacks'):
        db.import_nodes("town", towns, where="people > 1")


def test_where_sees_a_late_value_as_it_is(db, towns):
    towns.write_text("id,zip\n" + "".join(f"{i},7\n" for i in range(50_000)) + "50000,007\n")
    assert db.import_nodes("town", towns, where="zip == '007'").rows_loaded == 1


@pytest.mark.parametrize("seed", range(12))
def test_ids_and_duplicates_agree_with_a_plain_model(tmp_path, seed):
    random = np.random.default_rng(seed)
    undirected = seed % 2 == 1
    model, next_id = {}, 0
    with hy.open(tmp_path / "g.hy", memory_limit=1 << 24) as db:
        db.execute(
            "CREATE NODE n (id INT); CREATE EDGE e FROM n TO n (note STRING, at INT TIME)"
            + " UNDIRECTED" * undirected
        )
        for step in range(6):
            count = int(random.choice([3, 200, 70_000 if seed < 2 else 50]))
            src, dst = random.integers(0, 2 + count // 9, (2, count)).tolist()
            source = {"src": src, "dst": dst, "note": [f"{step}-{i}" for i in range(count)]}
            source["at"] = random.integers(0, 5, count).tolist()
            edges = list(zip(*source.values(), strict=True))
            mode = "replace" if random.random() < 0.2 else "append"
            model = {} if mode == "replace" else model
            ids = None
            if random.random() < 0.6:
                spread = int(random.choice([1, 1000, 2**40]))
                free = np.setdiff1d(np.arange(3 * count + len(model)) * spread, list(model))
                ids = random.choice(free, count, replace=False).astype(np.int64)
                source["edge_id"] = ids = (np.sort(ids) if random.random() < 0.5 else ids).tolist()
            duplicates = str(random.choice(["keep", "first", "last"]))
            report = db.import_edges(
                "e", source, mode=mode, duplicates=duplicates, on_missing="create"
            )

            def pair(edge):
                return tuple(sorted(edge[:2])) if undirected else edge[:2]

            kept = range(count)
            if duplicates == "last":
                winners = {pair(edge): i for i, edge in enumerate(edges)}
                kept = sorted(winners.values())
                model = {id: edge for id, edge in model.items() if pair(edge) not in winners}
            elif duplicates == "first":
                winners = {pair(edges[i]): i for i in reversed(kept)}
                kept = sorted(winners[own] for own in winners.keys() - map(pair, model.values()))
            added = {(ids[i] if ids else next_id + n): edges[i] for n, i in enumerate(kept)}
            model |= added
            next_id = max([next_id, *(id + 1 for id in added)])
            assert (report.rows_loaded, report.rows_skipped) == (len(kept), count - len(kept))
            found = rows(db, "E('e').values(edge_id, src, dst, note, at)")
            assert found == [(id, *model[id]) for id in sorted(model)]
            if step == 3:
                db.execute("DELETE E('e', $id)", {"id": (gone := min(model))})
                del model[gone]
        assert db.check().rebuilt == []
        db.backup(tmp_path / "copy.hy")
    with hy.open(tmp_path / "copy.hy") as db:
        db.execute("INSERT e {src: 0, dst: 0, at: 0} (on_missing = 'create')")
        assert db.snapshot().get_edges("e").edge_ids.tolist() == [*sorted(model), next_id]


@pytest.mark.parametrize("bad", ["5", "7", "-2", "", str(2**62 + 1)])
def test_an_edge_id_that_is_used_or_impossible_is_a_bad_row(db, tmp_path, bad):
    db.import_edges("e", {"edge_id": [5], "src": [1], "dst": [2]})
    (path := tmp_path / "e.csv").write_text(f"edge_id,src,dst\n7,1,2\n{bad},1,3\n")
    options = {"mode": "append", "on_missing": "create"}
    with pytest.raises(hy.DataError, match=r"line 3.*edge_id.*number the edges anew"):
        db.import_edges("e", path, **options)
    assert db.import_edges("e", path, on_error="skip", **options).nodes_created == 0
    db.import_edges("e", path, columns={"edge_id": None}, **options)
    assert rows(db, "E('e').values(edge_id)") == [(5,), (7,), (8,), (9,)]


@pytest.fixture
def many_edges():
    return dict(
        zip(["src", "dst"], np.random.default_rng(0).integers(0, 999, (2, 300_000)), strict=True)
    )


def test_progress_runs_through_each_stage_on_the_calling_thread(db, many_edges):
    told = []
    db.import_edges("e", many_edges, progress=lambda p: told.append((p, threading.get_ident())))
    assert {thread for _, thread in told} == {threading.get_ident()}
    for stage in ["reading", "indexing"]:
        own = [p for p, _ in told if p.stage == stage]
        assert [p.fraction for p in own] == sorted(p.fraction for p in own)
        assert (own[-1].rows, own[-1].fraction) == (300_000, 1)


@pytest.mark.parametrize("stage", ["reading", "storing", "indexing"])
@pytest.mark.parametrize("how", ["raise", "cancel"])
def test_a_stopped_import_leaves_the_database_as_it_was(db, tmp_path, many_edges, stage, how):
    cancel = threading.Event()

    def progress(told):
        if told.stage == stage and how == "raise":
            raise KeyboardInterrupt
        if told.stage == stage:
            cancel.set()

    files = sorted(tmp_path.rglob("*"))
    with pytest.raises(KeyboardInterrupt if how == "raise" else hy.Interrupted):
        db.import_edges("e", many_edges, progress=progress, cancel=cancel)
    assert (db.snapshot().version, rows(db, "SHOW SCHEMA")) == (0, [])
    assert sorted(tmp_path.rglob("*")) == files
    assert db.import_edges("e", many_edges).rows_loaded == 300_000
