"""Each public graph loads as it is published, with no declared types, and gives its answers."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import hopyard as hy

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.exists(), reason=f"the public graphs are not in {DATA}")


@pytest.fixture
def load(hopyard, tmp_path):
    """Runs the manual's command for the graph, with any further flags."""
    manual = (ROOT / "docs" / "import.md").read_text().replace("\\\n", "")

    def run(name, *more):
        [flags] = re.findall(rf"^hopyard import {name}\.hy (.*)$", manual, re.MULTILINE)
        done = hopyard("import", tmp_path / "g.hy", *shlex.split(flags), *more, cwd=DATA / name)
        with hy.open(tmp_path / "g.hy", read_only=True) as db:
            return db.snapshot(), done

    return run


def one(g, text):
    [(value,)] = g.query(text).rows()
    return value


def test_cora(load):
    g, done = load("cora")
    assert done.stdout.splitlines() == [
        "CREATE NODE paper (id INT, topic INT LABEL, split STRING, words FLOAT[1433]);",
        "CREATE EDGE cites FROM paper TO paper UNDIRECTED;",
    ]
    assert (g.num_nodes("paper"), g.num_edges("cites")) == (2708, 5278)
    splits = dict(g.query("V('paper').groupBy(split).count()").rows())
    assert [splits[name] for name in ("train", "val", "test")] == [140, 500, 1000]
    assert g.query("V('paper', 0).outV('cites')").rows() == [(633,), (1862,), (2582,)]
    assert g.aggregate([0], "cites", [-1], "words", "mean").sum() == pytest.approx(17.6667, 1e-5)
    assert one(g, "V('paper', 0).subgraph('cites', [-1, -1]).count()") == 8
    assert g.degrees([1358], "cites").tolist() == [168]


def test_air_routes(load):
    g, austin = load("air-routes")[0], [3]
    assert (g.num_nodes("airport"), g.num_edges("route")) == (3504, 50637)
    assert g.degrees(austin, "route").tolist() == [98]
    two_hops = g.sample_layers(austin, "route", [-1, -1])
    assert two_hops.layer_edges(1).weights.mean() == pytest.approx(1165.2347)
    assert two_hops.layer_size(2) == 8354
    assert len(np.unique(two_hops.layer_nodes(2).ids)) == 1044
    longest = g.sample_layers(austin, "route", [3], strategy="topk").layer_nodes(1)
    assert longest["code"].tolist() == [["FRA", "AMS", "LGW"]]
    assert g.sample_layers(austin, "route", [-1], where="country == 'US'").layer_size(1) == 83
    countries = dict(g.query("V('airport').groupBy(country).count()").rows())
    assert (countries["US"], countries["NA"]) == (586, 5)
    assert g.get_edges("route", [3749])["dist"].tolist() == [809]


def test_openflights(load):
    others = ["--nodes", "country=countries.dat", "--header", "false", "--on-error", "skip"]
    others += ["--nodes", "plane=planes.dat", "--header", "false", "--on-error", "skip"]
    g, done = load("openflights", *others)
    assert (g.num_nodes("airport"), g.num_edges("route")) == (7698, 67663 - 892)
    assert "892 skipped" in done.stderr
    assert one(g, "V('airport').where(iata in ['NAN', 'NUL']).count()") == 2
    assert one(g, "V('airline', '-1').values(column_1)") == "Unknown"
    assert one(g, "V('plane', 'Aerospatiale (Nord) 262').values(column_2)") == "N262"


def test_ldbc_snb(load):
    flags = []
    for path in sorted((DATA / "ldbc-snb").glob("*/*.csv")):
        name = path.name.removesuffix("_0_0.csv")
        if name in ("person", "forum", "person_knows_person", "forum_hasMember_person"):
            continue
        src, *rest = name.split("_")
        flags += (
            ["--edges", f"{name}:{src}:{rest[1]}={path}"] if rest else ["--nodes", f"{name}={path}"]
        )
    g, _ = load("ldbc-snb", *flags)
    schema = g.query("SHOW SCHEMA").rows()
    nodes, edges = ([row[2] for row in schema if row[0] == kind] for kind in ("node", "edge"))
    assert (len(nodes), sum(nodes), len(edges), sum(edges)) == (8, 34735, 23, 70842)
    assert (g.num_nodes("person"), g.num_edges("knows")) == (222, 825)
    assert g.get_edges("knows", [0]).timestamps[0] == np.datetime64(1278777892244, "ms")


def test_collegemsg(load):
    g, cutoff = load("collegemsg")[0], 1085000000
    assert (g.num_nodes("user"), g.num_edges("sent")) == (1899, 59835)
    assert g.sample_layers([9], "sent", [-1], before=cutoff).layer_size(1) == 619
    assert g.view(before=cutoff).degrees([9], "sent").tolist() == [619]
    latest = g.sample_layers([9], "sent", [3], strategy="latest", before=cutoff)
    assert latest.layer_nodes(1).ids.tolist() == [[598, 1132, 142]]


def test_facebook(load):
    g, _ = load("facebook")
    assert (g.num_nodes("page"), g.num_edges("likes")) == (22470, 171002)
    assert one(g, "E('likes').where(src == dst).count()") == 179
    assert one(g, f"V('page').where(facebook_id > {2**53}).count()") == 17
    assert one(g, "V('page', 0).values(page_name)") == "The Voice of China 中国好声音"


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "greatest", "sinks"),
    [("snap-as20", 6474, 26467, 1459, 0), ("web-notredame", 325729, 1497134, 3445, 187788)],
)
def test_snap(load, name, nodes, edges, greatest, sinks):
    g, _ = load(name)
    degrees = g.degrees(g.get_nodes("node"), "link")
    assert (len(degrees), degrees.sum(), degrees.max()) == (nodes, edges, greatest)
    assert (degrees == 0).sum() == sinks
