"""Arrow IPC, NumPy and Graph-Learn files, pipes, and what EXPORT writes."""

import os
import threading

import numpy as np
import pyarrow as pa
import pytest

import hopyard as hy

PAIRS = [(0, 1), (0, 2), (3, 1)]


def rows(db, text):
    return [tuple(np.asarray(v).tolist() for v in row) for row in db.execute(text).rows()]


@pytest.mark.parametrize("new", [pa.ipc.new_file, pa.ipc.new_stream])
@pytest.mark.parametrize("compression", [None, "zstd", "lz4"])
def test_arrow_ipc(db, tmp_path, new, compression):
    table = pa.table({"x": [{"a": 1}] * 3, "id": ["a", "b", "c"], "age": [1, None, 3]})
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with new(str(path := tmp_path / "t.bin"), table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=2)
    db.import_nodes("n", path, columns={"x": None})
    assert rows(db, "V('n').values(id, age)") == [("a", 1), ("b", None), ("c", 3)]
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(hy.DataError, match=r"t\.bin"):
        db.import_nodes("n", path)


@pytest.mark.parametrize("dtype", ["i8", "u1", "i4", "f8"])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("turned", [False, True])
def test_npy_edges_in_either_direction(db, tmp_path, dtype, order, turned):
    array = np.array(PAIRS, dtype)
    np.save(tmp_path / "e.npy", np.array(array.T if turned else array, order=order))
    assert db.import_edges("e", tmp_path / "e.npy").created[0] == "CREATE NODE node (id INT)"
    assert rows(db, "E('e').values(src, dst)") == PAIRS


@pytest.mark.parametrize(("dtype", "declared"), [("f4", "FLOAT"), ("f2", "HALF"), ("?", "FLOAT")])
@pytest.mark.parametrize("order", "CF")
def test_a_matrix_has_a_row_for_each_node(db, tmp_path, dtype, declared, order):
    matrix = np.array(np.arange(12).reshape(4, 3), dtype, order=order)
    np.save(tmp_path / "feat.npy", matrix)
    report = db.import_nodes("n", tmp_path / "feat.npy")
    assert report.created == [f"CREATE NODE n (id INT, feat {declared}[3])"]
    assert np.array_equal(db.snapshot().get_nodes("n", range(4))["feat"], matrix)


def test_a_matrix_fills_the_column_of_its_shape_or_as_mapped(db, tmp_path):
    db.execute("CREATE NODE n (id INT, a FLOAT[2], b FLOAT[2], c FLOAT[3], y INT LABEL)")
    db.import_nodes("n", {"id": [1, 0]})
    np.save(wide := tmp_path / "wide.npy", [[1, 2, 3], [0, 5, 6]])
    np.save(narrow := tmp_path / "narrow.npy", [[7, 8], [9, 10]])
    np.save(flat := tmp_path / "labels.npy", [4, 5])
    with pytest.raises(hy.DataError, match="several declared columns"):
        db.import_nodes("n", narrow)
    db.import_nodes("n", narrow, columns={"b": "0:2"})
    db.import_nodes("n", wide)
    db.import_nodes("n", wide, columns={"id": 0, "a": "1:3"})
    db.import_nodes("n", flat)
    assert rows(db, "V('n', 0).values(a, b, c, y)") == [([5, 6], [7, 8], [1, 2, 3], 4)]
    with pytest.raises(hy.DataError, match='"y", which has values already'):
        db.import_nodes("n", flat)


def test_rows_of_a_matrix_are_never_matched_to_other_ids(db, tmp_path):
    db.execute("CREATE NODE n (id INT, emb FLOAT[2]); UPSERT n {id: 1}; UPSERT n {id: 2}")
    np.save(path := tmp_path / "emb.npy", np.ones((2, 2)))
    with pytest.raises(hy.DataError, match="other ids"):
        db.import_nodes("n", path)
    with pytest.raises(hy.DataError, match="by itself"):
        db.import_nodes("m", [path, path])


@pytest.mark.parametrize(
    ("array", "cut", "message"),
    [
        (np.ones((2, 2), int), 0, "rows or its columns"),
        (np.ones((3, 2, 2), int), 0, "reshape"),
        (np.eye(20, dtype=int), 0, "adjacency"),
        (np.ones(3, int), 0, "too few"),
        (np.ones((3, 2), ">i8"), 0, "astype"),
        (np.array([[None, 1]]), 0, "astype"),
        (np.ones((3, 2), int), 1, "cut short"),
        (np.full((3, 2), 0.5), 0, "row 0.*not a whole number"),
    ],
)
def test_an_npy_file_that_holds_no_edges_says_why(db, tmp_path, array, cut, message):
    np.save(path := tmp_path / "e.npy", array)
    os.truncate(path, path.stat().st_size - cut)
    with pytest.raises(hy.DataError, match=message):
        db.import_edges("e", path)


def test_graph_learn_files(db, tmp_path):
    db.execute(
        """CREATE NODE n (id INT, age INT, y INT LABEL, emb FLOAT[2], name STRING, w FLOAT WEIGHT);
        CREATE EDGE e FROM n TO n (at INT TIME, stars FLOAT WEIGHT, note STRING)"""
    )
    header = "id:int64\tweight:float\tlabel:int32\tattribute:string\n"
    (nodes := tmp_path / "nodes").write_text(
        header + '1\t0.5\t3\t30:1:2.5:"Al" B\n2\t1\t4\t:0:0:\n'
    )
    (edges := tmp_path / "edges").write_text(
        "a:int64\tb:int64\tc:float\td:int64\te:string\n1\t2\t5\t9\tx:y\n"
    )
    db.import_nodes("n", nodes)
    db.import_edges("e", edges)
    assert rows(db, "V('n').values(w, y, age, emb, name)") == [
        (0.5, 3, 30, [1, 2.5], '"Al" B'),
        (1, 4, None, [0, 0], None),
    ]
    assert rows(db, "E('e').values(src, dst, stars, at, note)") == [(1, 2, 5, 9, "x:y")]
    for cell in ["30:1:Al", "30:1:2:Al:B", "30"]:
        nodes.write_text(f"{header}1\t1\t1\t{cell}\n")
        with pytest.raises(hy.DataError, match=f'line 2.*"{cell}".*colons'):
            db.import_nodes("n", nodes)
    nodes.write_text("id:int\tage:int\tnote:string\n2\t7\tnot a name\n")
    db.import_nodes("n", nodes)
    assert rows(db, "V('n', 2).values(age, name)") == [(7, None)]


def test_a_named_pipe(db, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    text = "id\n" + "".join(f"{i}\n" for i in range(400_000)) + "007\n"
    writer = threading.Thread(target=pipe.write_text, args=[text])
    writer.start()
    report = db.import_nodes("n", pipe)
    writer.join()
    assert (report.rows_loaded, report.created) == (400_001, ["CREATE NODE n (id STRING)"])
    with pytest.raises(hy.Interrupted):
        db.import_nodes("n", pipe, timeout=0.01)


TEXTS = [
    "",
    " ",
    "\t",
    "NA",
    "\\N",
    "007",
    "# x",
    "id",
    ' a,"b"\r\n',
    "\r",
    "=1+1",
    "é;|\0",
    "\ufeff",
]


def awkward_columns(random, count):
    def bits(dtype, *shape):
        values = np.frombuffer(random.bytes(count * 16), dtype)[
            : count * (shape[0] if shape else 1)
        ]
        return np.where(np.isnan(values), np.nan, values).astype(dtype)

    def some_null(values, **options):
        return pa.array(values, mask=random.random(count) < 0.3, **options)

    def vectors(dtype):
        mask = pa.array(random.random(count) < 0.3)
        return pa.FixedSizeListArray.from_arrays(pa.array(bits(dtype, 2)), 2, mask=mask)

    edges = [-(2**63) + 1, 2**63 - 1, 0, -1, 1]
    return {
        "i": some_null(random.choice([*edges, -(2**63)], count)),
        "f": some_null(bits("f4")),
        "d": some_null(random.choice([*bits("f8"), *[np.nan, np.inf, -0.0, 1.234] * count], count)),
        "b": some_null(random.random(count) < 0.5),
        "s": some_null([TEXTS[i] for i in random.integers(0, len(TEXTS), count)]),
        "t": some_null(random.choice(edges, count).astype("datetime64[ns]")),
        "v": vectors("f4"),
        "h": vectors("f2"),
    }


@pytest.mark.parametrize("format", ["csv", "parquet"])
@pytest.mark.parametrize("count", [0, 40, 30_000])
def test_export_and_import_give_back_every_value_and_edge_id(tmp_path, format, count):
    columns = "i INT, f FLOAT, d DOUBLE, b BOOL, s STRING, t TIMESTAMP, v FLOAT[2], h HALF[2]"
    declare = f"""CREATE NODE bare (id STRING); CREATE NODE n (id STRING, {columns});
                  CREATE EDGE e FROM bare TO n ({columns})"""
    random = np.random.default_rng(count)

    def contents(db):
        g = db.snapshot()
        found = [g.get_nodes("bare").ids.tolist(), g.get_nodes("n").ids.tolist()]
        edges = g.get_edges("e")
        found += [ids.tolist() for ids in (edges.edge_ids, edges.src_ids, edges.dst_ids)]
        for elements in (g.get_nodes("n"), edges):
            found += [elements["s"].tolist(), *(elements[name].tobytes() for name in "ifdbtvh")]
            found += [elements.is_null(name).tolist() for name in "ifdbstvh"]
        return found

    with hy.open(tmp_path / "a.hy", memory_limit=1 << 24) as a, hy.open(tmp_path / "b.hy") as b:
        a.execute(declare)
        b.execute(declare)
        a.import_nodes("bare", {"id": TEXTS})
        with np.errstate(invalid="ignore"):
            a.import_nodes("n", pa.table({"id": TEXTS, **awkward_columns(random, len(TEXTS))}))
            if count:
                ends = {
                    end: [TEXTS[i] for i in random.integers(0, len(TEXTS), count)]
                    for end in ("src", "dst")
                }
                a.import_edges("e", pa.table(ends | awkward_columns(random, count)))
        a.execute("DELETE E('e').where(edge_id % 3 == 0)")
        for kind, name in [("NODES", "bare"), ("NODES", "n"), ("EDGES", "e")]:
            path = {"path": str(tmp_path / f"{name}.{format}")}
            a.execute(f"EXPORT {name} TO $path", path)
            b.execute(f"IMPORT {kind} {name} FROM $path", path)
        assert contents(b) == contents(a)


@pytest.mark.parametrize(
    "chain",
    [
        "E('e').values(src, dst)",
        "V('node').alias('a').outV('e').sample(9).alias('b').outV('e').sample(9).alias('c')",
        "V('node').outV('e').outV('e').dedup().values(id)",
        "E('e').orderBy(dst).limit(5).values(edge_id)",
        "E('e').groupBy(src).count()",
    ],
)
def test_an_export_in_pieces_has_the_rows_of_its_query(db, tmp_path, chain):
    src, dst = np.random.default_rng(1).integers(0, 5000, (2, 140_000))
    db.import_edges("e", {"src": src, "dst": dst})
    with hy.open(tmp_path / "test.hy", read_only=True, memory_limit=1 << 22) as small:
        small.execute(f"EXPORT {chain} TO $path", {"path": str(tmp_path / "out.csv")}, seed=1)
    found = np.loadtxt(tmp_path / "out.csv", np.int64, delimiter=",", skiprows=1, ndmin=2)
    assert np.array_equal(found, db.execute(chain, seed=1).rows())
