from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest

import hopyard as hy


def test_a_transaction_belongs_to_the_thread_that_began_it(db, shop):
    db.execute("BEGIN; UPSERT user {id: 5}")
    with ThreadPoolExecutor(1) as pool:
        assert not pool.submit(lambda: db.in_transaction).result()
        pool.submit(db.execute, "UPSERT user {id: 6}").result()
        pool.submit(db.execute, "BEGIN; UPSERT user {id: 7}").result()
    with pytest.raises(hy.StateError, match="commit of its own"):
        db.import_nodes("user", {"id": [8]})
    assert db.in_transaction
    assert db.snapshot().get_nodes("user").ids.tolist() == [1, 2, 3, 4, 6]
    assert db.execute("COMMIT").message == "committed"
    assert db.snapshot().get_nodes("user").ids.tolist() == [1, 2, 3, 4, 6, 5]


@pytest.mark.parametrize("bad", ["UPSERT user {id: 5, agee: 1}", "UPSERT user {id 5}"])
def test_a_failed_write_lets_nothing_after_it_commit(db, shop, bad):
    db.execute('BEGIN; DELETE V("user", 1)')
    with pytest.raises(hy.Error, match="end it with ROLLBACK"):
        db.execute(bad)
    for text in ('DELETE V("user", 2)', "COMMIT"):
        with pytest.raises(hy.StateError, match="earlier statement failed"):
            db.execute(text)
    assert not db.in_transaction
    assert db.snapshot().version == shop.version


def test_a_change_passes_over_what_has_taken_the_keys_that_it_read(db, shop):
    with db.transaction() as tx:
        tx.execute('DELETE E("knows"); DELETE V("user", 1); UPDATE V("user", [2, 4]) SET age = 0')
        db.execute(
            'DROP knows; CREATE EDGE knows FROM user TO user; DELETE V("user", [1, 2]);'
            "UPSERT user {id: [1, 2], age: 9}; INSERT knows {src: 1, dst: 2}"
        )
    assert db.execute('V("user").values(id, age)').rows() == [(3, None), (4, 0), (1, 9), (2, 9)]
    assert db.snapshot().num_edges("knows") == 1


def test_updates_of_many_threads_are_not_lost(db, shop):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(db.execute, ['UPDATE V("user", 1) SET age = age + 1'] * 100))
    assert db.execute('V("user", 1).values(age)').rows() == [(130,)]


def test_statements_join_a_typed_transaction(db, shop):
    with db.transaction() as tx:
        tx.execute("UPSERT user {id: $ids, emb: $emb}", {"ids": [8, 9], "emb": np.eye(2)})
        tx.add_edges("knows", {"src": [8], "dst": [9]})
        tx.execute('UPDATE V("item") SET kind = "gift", emb = [1, 0.5]')
        with pytest.raises(hy.StateError, match="transaction already"):
            tx.execute("COMMIT")
    g = db.snapshot()
    assert g.query('V("user", 8).outV("knows").values(emb)').rows() == [([0, 1],)]
    assert g.query('V("item").values(kind, emb).dedup()').rows() == [("gift", [1, 0.5])]
    assert g.get_nodes("item").labels.tolist() == [2, 2, 2]


@pytest.mark.parametrize("text", ["BEGIN", "UPSERT user {id: 5}", 'DELETE V("user")', "DROP buy"])
def test_what_only_reads_refuses_writes(shop, tmp_path, text):
    with pytest.raises(hy.StateError, match="snapshot cannot be changed"):
        shop.query(text)
    with pytest.raises(hy.StateError, match="read-only"):
        hy.open(tmp_path / "test.hy", read_only=True).execute(text)


@pytest.mark.parametrize("rows", ["user", "NODES user", 'V("user").where(id > 0)'])
def test_an_export_has_every_column_and_replaces_nothing_unasked(db, shop, tmp_path, rows):
    params = {"path": str(tmp_path / "users.parquet")}
    assert shop.query(f"EXPORT {rows} TO $path", params).message.startswith("exported 4 rows")
    with pytest.raises(hy.Error, match="overwrite = true"):
        shop.query("EXPORT item TO $path", params)
    db.execute('DELETE V("user"); IMPORT NODES user FROM $path', params)
    assert pa.table(db.snapshot().get_nodes("user")) == pa.table(shop.get_nodes("user"))
    shop.query("EXPORT knows TO $path (overwrite = true, format = 'csv')", params)
    assert (tmp_path / "users.parquet").read_text() == "edge_id,src,dst\n0,1,2\n1,3,1\n2,3,3\n"
