"""PyG's edge types, and the edge names that stand for them."""

from collections.abc import Iterable
from dataclasses import dataclass

from hopyard.errors import SchemaError
from hopyard.schema import EdgeType, Schema

Triple = tuple[str, str, str]


@dataclass(frozen=True)
class Relation:
    """Messages flow from `src` to `dst`."""

    src: str
    name: str
    dst: str
    stored: EdgeType
    is_reversed: bool

    @property
    def triple(self) -> Triple:
        return (self.src, self.name, self.dst)

    @property
    def along(self) -> str:
        """The edge name from `src` to `dst`."""
        return "~" * self.is_reversed + self.stored.name

    @property
    def against(self) -> str:
        """The edge name that a sampler follows, from `dst` to `src`."""
        return "~" * (not self.is_reversed and not self.stored.undirected) + self.stored.name


def long_name(triple: Triple) -> str:
    """For relations that share a name, which the types of a database cannot."""
    return "__".join(triple)


def mirror(triple: Triple) -> Triple:
    src, name, dst = triple
    return (dst, name[4:] if name.startswith("rev_") else f"rev_{name}", src)


def every_relation(schema: Schema) -> dict[Triple, Relation]:
    """Each edge type, and then each backwards, unless a type has that name."""
    found = {}
    for stored in schema.edges.values():
        src, dst = stored.src_type, stored.dst_type
        name = stored.name.removeprefix(f"{src}__").removesuffix(f"__{dst}")
        name = name if long_name((src, name, dst)) == stored.name else stored.name
        found[src, name, dst] = Relation(src, name, dst, stored, is_reversed=False)
    for triple, forward in list(found.items()):
        if not forward.stored.undirected:
            found.setdefault(mirror(triple), Relation(*mirror(triple), forward.stored, True))
    return found


def find_relation(schema: Schema, key: str | Triple) -> Relation:
    """By PyG's triple or its middle, or by an edge name such as "~buy"."""
    relations = every_relation(schema)
    found = [own for own in relations.values() if key in (own.triple, own.along)]
    found = found or [own for own in relations.values() if key == own.name]
    if len(found) != 1:
        raise SchemaError(f"{key!r} is not one of the edge types {list(relations)}")
    return found[0]


def choose_relations(schema: Schema, keys: Iterable[str | Triple] | None) -> list[Relation]:
    """By default all, but backwards only where the ends differ."""
    if keys is not None:
        return [find_relation(schema, key) for key in keys]
    relations = every_relation(schema).values()
    return [own for own in relations if not own.is_reversed or own.src != own.dst]
