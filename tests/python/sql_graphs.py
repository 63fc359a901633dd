"""Public graphs, read with plain Python and loaded into both Hopyard and SQLite."""

import csv
from typing import NamedTuple

import numpy as np

# Times are in milliseconds.
READERS = {
    "INT": int,
    "TIMESTAMP": int,
    "STRING": str,
    "DOUBLE": float,
    "FLOAT": lambda text: float(np.float32(text)),
}
TIMES = {"creationDate", "joinDate", "birthday"}
INTEGERS = {"id", "src", "dst", "length", "classYear", "workFrom"}


class Type(NamedTuple):
    name: str
    # The type of each column, starting with `id`, or with `edge_id`, `src` and `dst`.
    columns: dict[str, str]
    rows: list[tuple]
    ends: tuple[str, str] | None = None
    undirected: bool = False

    @property
    def key(self):
        return next(iter(self.columns))

    @property
    def time(self):
        return next((name for name, kind in self.columns.items() if kind == "TIMESTAMP"), None)


def parsed(name, columns, rows, ends=None, undirected=False):
    readers = [READERS[kind] for kind in columns.values()]
    rows = [
        tuple(read(text) if text else None for read, text in zip(readers, row, strict=True))
        for row in rows
    ]
    if ends:
        columns = {"edge_id": "INT", **columns}
        rows = [(number, *row) for number, row in enumerate(rows)]
    return Type(name, columns, rows, ends, undirected)


def read_csv(path, **dialect):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.reader(file, **dialect))


def ldbc_snb(folder):
    for path in sorted(folder.glob("*/*.csv"), key=lambda path: (path.name.count("_"), path.name)):
        name = path.name.removesuffix("_0_0.csv")
        header, *rows = read_csv(path, delimiter="|", quoting=csv.QUOTE_NONE)
        ends = tuple(name.split("_")[::2]) if "_" in name else None
        columns = {
            column: "TIMESTAMP" if column in TIMES else "INT" if column in INTEGERS else "STRING"
            for column in (["src", "dst", *header[2:]] if ends else header)
        }
        yield parsed(name, columns, rows, ends, undirected="knows" in name)


def air_routes(folder):
    """Countries and continents share the airports' type, which gives its numbers nulls."""
    header, *rows = read_csv(folder / "air-routes-latest-nodes.csv")
    columns = {"id": "STRING"} | {
        name: kind.upper() for name, kind in (column.split(":") for column in header[2:-2])
    }
    yield parsed("place", columns | {"lon": "FLOAT"}, [[row[0], *row[2:-2]] for row in rows])
    _, *rows = read_csv(folder / "air-routes-latest-edges.csv")
    columns, ends = {"src": "STRING", "dst": "STRING", "dist": "INT"}, ("place", "place")
    routes, contains = (
        [(src, dst, dist) for _, src, dst, label, dist in rows if label == wanted]
        for wanted in ("route", "contains")
    )
    yield parsed("route", columns, routes, ends)
    yield parsed("holds", columns, contains, ends)
    # Most routes have one back, so this has parallel edges.
    yield parsed("link", columns, routes[::3], ends, undirected=True)


GRAPHS = {"ldbc-snb": ldbc_snb, "air-routes": air_routes}


def load_hopyard(db, types):
    for type in types.values():
        table = dict(zip(type.columns, map(list, zip(*type.rows, strict=True)), strict=True))
        declared = ", ".join(
            f"`{name}` {kind}" + " TIME" * bool(type.ends and name == type.time)
            for name, kind in list(type.columns.items())[3 if type.ends else 0 :]
        )
        if type.ends:
            db.execute(
                f"CREATE EDGE {type.name} FROM {type.ends[0]} TO {type.ends[1]}"
                + " UNDIRECTED" * type.undirected
                + (declared and f" ({declared})")
            )
            del table["edge_id"]
            db.import_edges(type.name, table, time_format="ms")
        else:
            db.execute(f"CREATE NODE {type.name} ({declared})")
            db.import_nodes(type.name, table, time_format="ms")


def load_sqlite(sql, types):
    """A table for each type, and for each edge name "hop NAME" in row order and "degree NAME"."""
    for type in types.values():
        listed = ", ".join(f"`{name}`" for name in type.columns)
        sql.execute(f"CREATE TABLE {type.name} ({listed}, UNIQUE ({type.key}))")
        slots = ", ".join("?" * len(type.columns))
        sql.executemany(f"INSERT INTO {type.name} VALUES ({slots})", type.rows)
        if not type.ends:
            continue
        forth, back = (
            f"SELECT edge_id, {ends}, {type.time or 0} AS time FROM {type.name}"
            for ends in ("src, dst", "dst AS src, src AS dst")
        )
        if type.undirected:
            forth = back = f"{forth} UNION {back}"
        for edge, rows in {type.name: forth, f"~{type.name}": back}.items():
            sql.executescript(
                f"""
                CREATE TABLE `hop {edge}` AS {rows} ORDER BY time, edge_id;
                CREATE INDEX `hop {edge} by src` ON `hop {edge}` (src);
                CREATE TABLE `degree {edge}` AS SELECT src, count(*) n FROM `hop {edge}` GROUP BY 1;
                CREATE INDEX `degree {edge} by src` ON `degree {edge}` (src);
                """
            )
