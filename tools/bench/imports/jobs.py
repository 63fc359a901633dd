"""A job is one library importing one input."""

from dataclasses import dataclass, replace

from tools.bench.graphs.synthetic import EDGES

# Bytes, both as `memory_limit` and as the cap that the system enforces.
SMALL_MEMORY = 256 * 2**20
STRING_PREFIX = "user_"


@dataclass(frozen=True, kw_only=True)
class Job:
    # A module of ./sides.
    side: str = "hopyard"
    # An environment file of ../peers, or else Hopyard's own environment.
    peer: str | None = None
    # Each is tried once, and the fastest is repeated.
    ways: tuple[str, ...] = ("",)
    # Of the graph with a tenth of the nodes and edges.
    tenth: bool = False
    # It takes this part of the graph's edges, from the start.
    share: float = 1
    # The suffix of the edge file. Without one, nodes and edges are arrays in memory.
    format: str | None = None
    weights: bool = False
    string_ids: bool = False
    # Otherwise the edges create their ends.
    nodes_given: bool = True
    declared: bool = True
    memory_limit: int | None = None


ARRAYS = Job()
DGL = Job(side="dgl", peer="dgl", ways=("int64", "int32"))
PYG = replace(DGL, side="pyg", peer="pyg")

CSV = Job(format="csv", share=20_000_000 / EDGES)
LADYBUG = replace(CSV, side="ladybug", peer="ladybug")
ARROW = replace(CSV, side="arrow")

PARQUET = Job(format="parquet")
CAPPED = replace(PARQUET, side="capped", weights=True)
DISK = Job(side="disk")
