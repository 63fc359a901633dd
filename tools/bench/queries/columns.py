"""The columns that the queries filter and group by, cached beside a graph's own."""

import csv
from pathlib import Path

import numpy as np

from tools.bench.graphs.graph import EDGE, NODE, Graph, Relation


def node_columns(graph: Graph) -> dict[str, np.ndarray]:
    return {
        name: graph.mapped(f"{NODE}.{name}") for name in ("id", "level", "region", "score", "emb")
    }


def edge_columns(graph: Graph) -> dict[str, np.ndarray]:
    return {
        **{end: graph.ids(NODE, graph.mapped(f"{EDGE}.{end}")) for end in ("src", "dst")},
        "grade": graph.mapped(f"{EDGE}.grade"),
        "weight": graph.mapped(f"{EDGE}.weight").astype(np.float64),
    }


def add_columns(graph: Graph) -> None:
    """At random: 100 levels, 1,000 regions and 10 grades."""
    if graph.path(f"{EDGE}.grade").exists():
        return
    rng, nodes = np.random.default_rng(0), graph.nodes[NODE]
    regions = np.array([f"region-{number}" for number in range(1000)])
    columns = {
        f"{NODE}.level": rng.integers(100, size=nodes),
        f"{NODE}.region": rng.choice(regions, nodes),
        f"{NODE}.score": rng.random(nodes),
        f"{EDGE}.grade": rng.integers(10, size=graph.relations[0].size),
    }
    graph.save(columns.items())


def air_routes(source: Path, folder: Path) -> Graph:
    """Airports by runways, country, elevation and place on the globe; routes by length."""

    def read(part: str, label: str) -> dict[str, np.ndarray]:
        with open(source / f"air-routes-latest-{part}.csv", encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row["~label"] == label]
        return {name.partition(":")[0]: np.array([row[name] for row in rows]) for name in rows[0]}

    if Graph.is_complete(folder):
        return Graph.open(folder)
    airports, routes = read("nodes", "airport"), read("edges", "route")
    ids, miles = airports["~id"].astype(np.int64), routes["dist"].astype(np.int64)
    lat, lon = (np.radians(airports[name].astype(float)) for name in ("lat", "lon"))
    place = [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
    columns = {
        f"{NODE}.id": ids,
        f"{NODE}.level": airports["runways"].astype(np.int64),
        f"{NODE}.region": airports["country"],
        f"{NODE}.score": airports["elev"].astype(float),
        f"{NODE}.emb": np.stack(place, axis=1, dtype=np.float32),
        f"{EDGE}.src": ids.searchsorted(routes["~from"].astype(np.int64)),
        f"{EDGE}.dst": ids.searchsorted(routes["~to"].astype(np.int64)),
        f"{EDGE}.grade": miles // 1000,
        f"{EDGE}.weight": miles.astype(np.float32),
    }
    folder.mkdir(parents=True, exist_ok=True)
    graph = Graph(folder, {NODE: len(ids)}, [Relation(EDGE, NODE, NODE, len(miles))])
    graph.save(columns.items())
    graph.mark_complete()
    return graph
