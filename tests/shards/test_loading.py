import os

import pytest

import hopyard as hy
import hopyard.ray

SCHEMA = "CREATE NODE n (id INT); CREATE EDGE e FROM n TO n (w FLOAT WEIGHT)"


def test_each_shard_is_an_ordinary_database_with_a_part_of_the_graph(graph, folder, whole):
    parts = [hy.open(path, read_only=True).snapshot() for path in folder.glob("shard-*")]
    assert (len(parts), sum(part.num_nodes("user") for part in parts)) == (
        3,
        whole.num_nodes("user"),
    )
    assert parts[0].schema.nodes["ends of user"].columns == {}
    assert all(0 < part.num_edges("buy") < whole.num_edges("buy") for part in parts)
    with pytest.raises(hy.StorageError, match="already"):
        hopyard.ray.load(folder, SCHEMA, shards=2)


@pytest.mark.parametrize(
    ("edges", "options", "error", "message"),
    [
        ("src,dst,w\n1,2,1\n2,77,1\n", {}, hy.DataError, '"77", which is no "n" node'),
        ("src,dst,w\n1,2,1\n2,1,-1\n", {}, hy.DataError, "edges.csv line 3"),
        ("src,dst,w,edge_id\n1,2,1,5\n", {}, hy.DataError, "map edge_id to null"),
        ("src,dst,w\n", {"on_missing": "skip"}, hy.ArgumentError, "on_missing"),
        ("src,dst,w\n", {"duplicates": "last"}, hy.ArgumentError, "duplicates"),
    ],
)
def test_a_load_that_fails_says_why_and_leaves_no_graph(edges, options, error, message, tmp_path):
    (tmp_path / "nodes.csv").write_text("id\n1\n2\n")
    (tmp_path / "edges.csv").write_text(edges)
    (folder := tmp_path / "graph").mkdir()
    files = {"nodes": {"n": tmp_path / "nodes.csv"}, "edges": {"e": tmp_path / "edges.csv"}}
    with pytest.raises(error, match=message):
        hopyard.ray.load(folder, SCHEMA, shards=2, options={"e": options}, **files)
    assert os.listdir(folder) == []
    with pytest.raises(hy.StorageError, match="no sharded graph"):
        hopyard.ray.open(folder)
