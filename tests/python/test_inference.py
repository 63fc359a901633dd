"""Types that an import creates from its source."""

import datetime
import decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hopyard as hy

LONG = "1234567890123456789012345"


@pytest.fixture
def file(tmp_path):
    def write(text, name="t.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def rows(db, text):
    return db.execute(text).rows()


@pytest.mark.parametrize(
    ("cells", "declared", "values"),
    [
        (["1", "-2", "", "NA", str(2**63 - 1)], "INT", [1, -2, None, None, 2**63 - 1]),
        (["1", "2.5", "1e-3"], "DOUBLE", [1, 2.5, 0.001]),
        (["33.6366996765137", "inf"], "DOUBLE", [33.6366996765137, np.inf]),
        (['"0,5"', '"1,250"'], "DOUBLE", [0.5, 1.25]),
        (['"1,234,567"', "5"], "INT", [1234567, 5]),
        (["TRUE", "false"], "BOOL", [True, False]),
        (["Y", "n"], "BOOL", [True, False]),
        (['"[1, 2]"', "", '"[0.5,4]"'], "FLOAT[2]", [[1, 2], None, [0.5, 4]]),
        (["0.5 1 2", "2 3 4"], "FLOAT[3]", [[0.5, 1, 2], [2, 3, 4]]),
        (["0.100000000000000005551"], "DOUBLE", [0.1]),
        *(
            (cells, "STRING", [cell.strip('"') for cell in cells])
            for cells in [
                ["7", "007"],
                ["7", LONG],
                ["7", "+4712345678"],
                ["7", "0x1F"],
                ["7", "12E3"],
                ["0.5", str(2**53 + 1)],
                ["0.5", "00.5"],
                ["0.5", "1e999"],
                ["0.5", "1e-400"],
                ["0.5", "1700000000.123456789"],
                ["0.5", '"3,10"'],
                ['"59.9138688,10.7522454"'],
                ["(100)"],
                ["F", "F"],
                ["NO", "NA"],
                ["true", "1"],
                ["2026-01-01", "2026-02-30"],
                ["555 1234", "555 4321"],
                ["12:30", "13:45"],
                ["10.0.0.1", "10.0.0.2"],
                ['"[1, 2]"', '"[1, 2, 3]"'],
                ['"[1, 2]"', '"[1, 16777217]"'],
            ]
        ),
    ],
)
@pytest.mark.parametrize("rows_before", [0, 60_000], ids=["early", "late"])
def test_no_value_is_lost(db, file, cells, declared, values, rows_before):
    cells = cells[:1] * rows_before + cells
    text = "id,x\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells))
    report = db.import_nodes("n", file(text))
    assert report.created == [f"CREATE NODE n (id INT, x {declared})"]
    found = [x for (x,) in rows(db, f"V('n').where(id >= {rows_before}).values(x)")]
    assert [x.tolist() if isinstance(x, np.ndarray) else x for x in found] == values


@pytest.mark.parametrize("late", ["007", LONG, "-1", "7.5", "x"])
def test_a_late_id_of_another_kind_makes_all_ids_strings(db, file, late):
    text = "src,dst\n" + "".join(f"{i},7\n" for i in range(100_000)) + f"7,{late}\n"
    report = db.import_edges("e", file(text))
    assert report.created == ["CREATE NODE node (id STRING)", "CREATE EDGE e FROM node TO node"]
    assert (report.rows_loaded, report.nodes_created) == (100_001, 100_001)
    assert rows(db, "V('node', '7').outV('e')") == [("7",), (late,)]


CLEAN = [["id", "name", "score"], ["1", "Ann Lee", "0.5"], ["2", "Bø", "1.5"], ["3", "C", "2"]]


def table(delimiter=",", end="\n", header=CLEAN[0], cell=str):
    return "".join(delimiter.join(map(cell, row)) + end for row in [header, *CLEAN[1:]])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((table(delimiter), "utf-8") for delimiter in [",", ";", "\t", "|", ", "]),
        (table(end="\r\n"), "utf-8-sig"),
        (table("\t"), "utf-16"),
        (table(end="\n\n,,\n"), "utf-8"),
        (table(cell='"{}"'.format) + '"","",""\n', "utf-8"),
        (table(";").replace(".", ","), "utf-8"),
        ("Members\nas of May, 2026\n\n" + table(), "utf-8"),
        ("Members,,\n,,\n" + table(header=["number", "name", "score"]), "utf-8"),
        ("# A comment\n" + table(header=[" ID ", " name", "score "]), "utf-8"),
        (table(header=["~id", "name:string", "score:double"]), "utf-8"),
        (table(header=["", "name", "score"]), "utf-8"),
    ],
)
def test_saved_files_give_the_type_of_a_clean_one(db, file, text, encoding):
    report = db.import_nodes("n", file(text, encoding=encoding))
    assert report.created == ["CREATE NODE n (id INT, name STRING, score DOUBLE)"]
    assert rows(db, "V('n').values(id, name, score)") == [
        (1, "Ann Lee", 0.5),
        (2, "Bø", 1.5),
        (3, "C", 2),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,at\n1,03/04/2026\n", "time_format"),
        ('id,x\n1,"1,234"\n', "option decimal"),
        ("id,name\n1,Bø\n", "option encoding"),
        ("id,prénom\n1,Bo\n", "option encoding"),
        ("name,city\nAnn,Oslo\n", "option header"),
        ("1;a|3\n", "option delimiter"),
        ("id,x,x\n1,2,3\n", "another name"),
        ("id,x\n1,2\nid,x\n3,4\n", "line 3"),
        ("0.1,0.2\n0.3,0.4\n", "fractions"),
        ("land,2019,2020\nNO,1,2\n", "option header"),
        ('id,a,b\n1,"1,5",1.250\n', "option decimal"),
        ("1::Toy Story::Animation|Comedy\n", "tabs"),
        ("%%MatrixMarket matrix\n4 4 1\n1 2 3\n", "Matrix Market"),
        ("1 2 {'a': 4, 'b': 5}\n", "NetworkX"),
        ('[{"id": 1}]', "JSON"),
        ("", "is empty"),
    ],
)
def test_what_is_ambiguous_names_its_option_and_creates_nothing(db, file, text, message):
    with pytest.raises(hy.DataError, match=message):
        db.import_nodes("n", file(text, encoding="latin1"))
    assert rows(db, "SHOW SCHEMA") == []


@pytest.mark.parametrize("declared", [False, True])
def test_a_late_date_settles_the_order_of_all(db, file, declared):
    if declared:
        db.execute("CREATE NODE n (id INT, at TIMESTAMP)")
    text = "id,at\n" + "".join(f"{i},03/04/2026\n" for i in range(50_000)) + "50000,25/04/2026\n"
    db.import_nodes("n", file(text))
    assert db.snapshot().get_nodes("n", [0])["at"][0] == np.datetime64("2026-04-03")


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n",
        "# From\tTo\n1\t2\n# More\tof it\n",
        "% sym unweighted\n% 1 2 2\n1 2\n",
        "1 2 0,5\n",
        "1.000000000000000000e+00 2.000000000000000000e+00\n",
        "src,dst\n1,2.0\n",
        '"","from","to"\n"1",1e+00,2\n',
        "a,b\n1,2\n",
        "b,user\n2,1\n",
        "film_id,user_id,stars\n2,1,5\n",
        ":START_ID(User),role,:END_ID(Item)\n1,x,2\n",
        "src,dst\n1,2\n",
        "Target,Source\n2,1\n",
        "to,from\n2,1\n",
        "dst_id,src_id\n2,1\n",
        ":END_ID,:START_ID\n2,1\n",
        "itemId,userId\n2,1\n",
        "item,user\n2,1\n",
        "User.id|Item.id\n1|2\n",
    ],
)
def test_ends_are_found_under_their_usual_names_and_again_once_declared(db, file, text):
    db.import_edges("buy", file(text), src_type="user", dst_type="item")
    db.import_edges("buy", file(text), mode="append", src_type="user", dst_type="item")
    assert rows(db, "E('buy').values(src, dst)") == [(1, 2), (1, 2)]


@pytest.mark.parametrize("text", ["user1,user2\nuser2,user3\n", "node_1 node_2\nnode_2 node_3\n"])
def test_ids_are_not_taken_for_a_header(db, file, text):
    with pytest.raises(hy.DataError, match="option header"):
        db.import_edges("e", file(text), src_type="user", dst_type="user")
    report = db.import_edges("e", file(text), src_type="user", dst_type="user", header=False)
    assert report.rows_loaded == 2


def test_ends_that_cannot_be_told_are_asked_for(db, file):
    for header in ["year,a,b", "sale_id,buyer_id,seller_id"]:
        with pytest.raises(hy.DataError, match="option columns"):
            db.import_edges("e", file(header + "\n2020,1,2\n"))
    for header in ["userId,movieId", "user,item"]:
        with pytest.raises(hy.DataError, match="different node types"):
            db.import_edges("e", file(header + "\n1,1\n"))
    db.execute("CREATE NODE a (id INT); CREATE NODE b (id INT)")
    with pytest.raises(hy.SchemaError, match="src_type and dst_type"):
        db.import_edges("e", file("1 2\n"))


@pytest.mark.parametrize(
    "text",
    [
        "age,nId\n30,7\n",
        "age,personId:ID(Person)\n30,7\n",
        "age,__index_level_0__\n30,7\n",
    ],
)
def test_an_id_under_another_name_is_found_again_once_declared(db, file, text):
    for _ in range(2):
        db.import_nodes("n", file(text))
        assert rows(db, "V('n').values(id, age)") == [(7, 30)]


def test_the_report_says_what_was_guessed_and_ignored(db, file):
    assert db.import_nodes("n", file("code,age\n7,30\n")).notes == ['id is the column "code"']
    with pytest.raises(hy.DataError, match="option columns"):
        db.import_nodes("n", file(",age\n7,31\n"))
    assert db.import_nodes("n", file("id,b\n7,1\n")).notes == ['not declared, and so ignored: "b"']
    with pytest.raises(hy.DataError, match='did you mean "secret"'):
        db.import_nodes("m", file("id,secret\n7,1\n"), columns={"secert": None})


@pytest.mark.parametrize("cells", [["1.0", "", "0.0"], ["True", "", "False"]])
def test_classes_keep_their_numbers(db, file, cells):
    db.import_nodes(
        "n", file("id,y\n" + "".join(f"{i},{y}\n" for i, y in enumerate(cells))), label="y"
    )
    assert db.snapshot().get_nodes("n").labels.tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("name,age\na,1\n", "age,name\n2,b\n", "option columns"),
        ("id,age\n1,1\n", "2,5\n", "has none"),
    ],
)
def test_files_that_would_be_read_differently_are_refused(db, file, first, second, message):
    with pytest.raises(hy.DataError, match=message):
        db.import_nodes("n", [file(first, "a.csv"), file(second, "b.csv")])


def test_files_share_their_names_and_decimal_mark(db, file):
    db.import_nodes("n", [file("id;V\n1;1.234\n", "a.csv"), file("id;v\n2;0,5\n", "b.csv")])
    assert rows(db, "V('n').values()") == [(1, 1234), (2, 0.5)]


@pytest.mark.parametrize(
    ("early", "late", "kind"),
    [
        (decimal.Decimal("1.00"), decimal.Decimal("1234567890123456.78"), pa.decimal128(20, 2)),
        (1, 2**63 + 5, pa.uint64()),
    ],
)
def test_a_late_value_in_parquet_is_kept_whole(db, tmp_path, early, late, kind):
    values = pa.array([early] * 70_000 + [late], kind)
    pq.write_table(pa.table({"id": range(70_001), "x": values}), tmp_path / "t.parquet")
    db.import_nodes("n", tmp_path / "t.parquet")
    assert rows(db, "V('n', 70000).values(x)") == [(str(late),)]


def test_roles_by_name_and_position(db, file):
    path = file("1 2 0.5 7 1700000000.25\n")
    options = {"weight": 2, "label": "kind", "time": 4, "columns": {"kind": 3}, "time_format": "s"}
    report = db.import_edges("e", path, undirected=True, **options)
    columns = "(weight DOUBLE WEIGHT, kind INT LABEL, time TIMESTAMP TIME)"
    assert report.created[1] == f"CREATE EDGE e FROM node TO node UNDIRECTED {columns}"
    assert db.import_edges("e", path, mode="append", undirected=True, **options).created == []
    times = db.snapshot().get_edges("e").timestamps
    assert times.astype(np.int64).tolist() == [1700000000250000000] * 2
    for option in [{"undirected": False}, {"weight": "kind"}, {"src_type": "user"}]:
        with pytest.raises(hy.SchemaError, match="disagrees"):
            db.import_edges("e", path, mode="append", **option)
    with pytest.raises(hy.DataError, match='did you mean "stars"'):
        db.import_edges("f", file("src,dst,stars,x\n1,2,3,4\n"), weight="star")


def test_columns_are_renamed_joined_and_left_out(db, file):
    path = file("note,code,a,b,secret\nhi,x,1,2,s\n")
    columns = {"id": "code", "emb": "2:4", "text": "note", "secret": None}
    report = db.import_nodes("n", path, columns=columns)
    assert report.created == ["CREATE NODE n (id STRING, text STRING, emb FLOAT[2])"]


def test_all_files_declare_the_type_together(db, file, tmp_path):
    pq.write_table(pa.table({"id": [1], "zip": [1234]}), tmp_path / "a.parquet")
    report = db.import_nodes("n", [tmp_path / "a.parquet", file("id,zip,age\n2,0123,5\n")])
    assert report.created == ["CREATE NODE n (id INT, zip STRING, age INT)"]
    assert rows(db, "V('n').values(zip, age)") == [("1234", None), ("0123", 5)]


@pytest.mark.parametrize("through", ["stream", "parquet", "empty"])
def test_typed_sources_keep_their_types(db, tmp_path, through):
    columns = {
        "id INT": pa.array([1], pa.int32()),
        "a FLOAT": pa.array([0.5], pa.float32()),
        "b DOUBLE": pa.array([None], pa.float64()),
        "c STRING": pa.array(["7"]).dictionary_encode(),
        "d BOOL": pa.array([True]),
        "e TIMESTAMP": pa.array([datetime.date(2026, 1, 2)]),
        "f HALF[2]": pa.FixedSizeListArray.from_arrays(np.float16([1, 2]), 2),
    }
    if through != "empty":
        columns["g FLOAT[3]"] = pa.array([[1, 2, 3]])
        columns["h STRING"] = pa.array([2**64 - 1], pa.uint64())
        columns["i DOUBLE"] = pa.array([decimal.Decimal("1.250")])
    source = pa.table({name.split()[0]: values for name, values in columns.items()})
    if through == "empty":
        source = source.slice(0, 0)
    elif through == "parquet":
        pq.write_table(source, source := tmp_path / "t.parquet")
    assert db.import_nodes("n", source).created == [f"CREATE NODE n ({', '.join(columns)})"]
    assert db.snapshot().num_nodes("n") == (through != "empty")


def test_a_column_that_fits_no_type_is_never_dropped_silently(db):
    source = pa.table({"id": [1], "tags": [["a"]]})
    with pytest.raises(hy.DataError, match=r'"tags".*leave it out'):
        db.import_nodes("n", source)
    assert db.import_nodes("n", source, columns={"tags": None}).rows_loaded == 1


def test_a_statement_shows_what_it_creates(db, file):
    result = db.execute(
        "IMPORT NODES n FROM $path (label = 'x')", {"path": str(file("id,x\n1,a\n"))}
    )
    assert "CREATE NODE n (id INT, x STRING LABEL)" in result.message
