"""Random chains, each with the same question in SQL and SQLite's answer to it."""

import json
import random
from itertools import count
from typing import NamedTuple

from sql_expressions import Expression, Expressions, literal
from sql_graphs import Type
from sql_script import Script


class Element(NamedTuple):
    """A node or edge of the path. `keys` has the script's column for each of the type's keys."""

    type: Type
    keys: dict[str, str]
    # For an edge, the node types of its ends as it was followed.
    ends: tuple[str, str] | None = None

    @property
    def key(self):
        return self.keys[self.type.key]

    def columns(self, prefix=""):
        for name, kind in self.type.columns.items():
            lookup = f"(SELECT `{name}` FROM {self.type.name} WHERE {self.type.key} = {self.key})"
            spelt = "`desc`" if name == "desc" else name
            yield Expression(prefix + spelt, self.keys.get(name, lookup), kind)


class Question:
    """`text` with `script.parameters` should give `script.rows()`, whose types are in `columns`."""

    def __init__(self, seed, types, sql):
        self.rng = rng = random.Random(seed)
        self.types, self.script = types, Script(rng, sql)
        self.names = (f"x{number}" for number in count())
        # A few are long enough to flow through the executor in pieces.
        self.most_paths = 120_000 if rng.random() < 0.03 else 4_000
        self.text, self.aliases, self.followed, self.columns = "", {}, None, None
        self.source()
        for hop in range(rng.choice([1, 1, 2, 2, 3, 3, 4, 5])):
            if hop:
                self.hop()
            self.some({self.alias: 0.4, self.exclude: 0.4})
            self.some({self.where: 0.4, self.dedup: 0.12, self.order: 0.12, self.limit: 0.05})
        rng.choices([self.ids, self.values, self.count, self.agg, self.group], [1, 4, 2, 2, 4])[0]()

    def some(self, chances):
        for step in self.rng.sample(list(chances), len(chances)):
            if self.rng.random() < chances[step]:
                step()

    def step(self, text, columns="*", clauses="ORDER BY rowid"):
        self.text += text
        self.script.step(f"SELECT {columns} FROM {self.script.table} {clauses}")

    def edges_from(self, node):
        """Each edge name, with its type and its ends in that direction."""
        return [
            (prefix + type.name, type, type.ends[::way])
            for type in self.types.values()
            for prefix, way in (("", 1), ("~", -1))
            if type.ends and type.ends[::way][0] == node.type.name
        ]

    def degree(self, edge, node, alias=None):
        sql = f"coalesce((SELECT n FROM `degree {edge}` WHERE src = {node.key}), 0)"
        return Expression(f'degree("{edge}"{f", {alias}" if alias else ""})', sql, "INT")

    def end(self, which):
        edge = self.here
        return Element(self.types[edge.ends[which == "dst"]], {"id": edge.keys[which]})

    def expressions(self):
        if self.columns:
            return Expressions(self.rng, self.script, self.columns)
        leaves = list(self.here.columns()) * 2
        for alias, element in [(None, self.here), *self.aliases.items()]:
            if alias:
                leaves += element.columns(f"{alias}.")
            if not element.ends:
                leaves += [
                    self.degree(self.rng.choice(self.edges_from(element))[0], element, alias)
                ] * 2
        if self.here.ends:
            which = self.rng.choice(["src", "dst"])
            leaves += self.end(which).columns(f"{which}.")
        elif self.followed:
            leaves += self.followed.columns("edge.")
        return Expressions(self.rng, self.script, leaves)

    def new_element(self, type, ends=None):
        keys = list(type.columns)[: 3 if ends else 1]
        return Element(type, {key: next(self.names) for key in keys}, ends)

    def source(self):
        rng, edges = self.rng, self.rng.random() < 0.3
        types = [type for type in self.types.values() if bool(type.ends) == edges]
        # The types with the most to ask about come up most.
        type = rng.choices(types, [len(type.columns) - 2.5 * edges for type in types])[0]
        self.here = self.new_element(type, type.ends)
        select = "SELECT " + ", ".join(f"t.{key} AS {name}" for key, name in self.here.keys.items())
        self.text = f'{"E" if edges else "V"}("{type.name}"'
        if len(type.rows) <= 2 * self.most_paths and rng.random() < 0.6:
            self.text += ")"
            self.script.step(f"{select} FROM {type.name} t ORDER BY rowid")
            return
        ids = [row[0] for row in rng.choices(type.rows, k=rng.choice([1, 2, 10, 30, 300]))]
        listed = ", ".join(literal(id, type.columns[type.key]) for id in ids)
        if len(ids) > 10 or rng.random() < 0.3:
            self.text += f", {self.script.parameter(ids)})"
        else:
            self.text += f", {listed})" if len(ids) == 1 else f", [{listed}])"
        joined = f"json_each('{json.dumps(ids)}') j JOIN {type.name} t ON t.{type.key} = j.value"
        self.script.step(f"{select} FROM {joined} ORDER BY j.key")

    def hop(self):
        rng, script, node = self.rng, self.script, self.here
        if node.ends:
            which = rng.choice(["src", "dst"])
            self.text += f".{which}()"
            self.here, self.followed = self.end(which), None
            return
        edges = self.edges_from(node)
        for name, type, ends in rng.sample(edges, len(edges)):
            if not 0 < script.value(f"total({self.degree(name, node).sql})") <= self.most_paths:
                continue
            self.here = self.followed = edge = self.new_element(type, ends)
            way, spelt = "out", name
            if rng.random() < (0.7 if name != type.name else 0.1):
                way, spelt = "in", type.name if name != type.name else f"~{name}"
            kind = rng.choice("VVE")
            self.step(
                f'.{way}{kind}("{spelt}")',
                ", ".join(
                    [f"{script.table}.*", *(f"{key} AS {to}" for key, to in edge.keys.items())]
                ),
                f"JOIN `hop {name}` h ON src = {node.key} ORDER BY {script.table}.rowid, h.rowid",
            )
            if kind == "V":
                self.here = self.end("dst")
            if way == "in":
                edge.keys["src"], edge.keys["dst"] = edge.keys["dst"], edge.keys["src"]
                self.followed = Element(type, edge.keys, ends[::-1])
                self.here = self.here if kind == "V" else self.followed
            return

    def alias(self):
        if self.here not in self.aliases.values():
            name = next(self.names).replace("x", "a")
            self.text += f'.alias("{name}")'
            self.aliases[name] = self.here

    def exclude(self):
        pairs = [
            (alias, named.key, last.key)
            for alias, named in self.aliases.items()
            for last in (self.here, self.followed)
            if last and named.type is last.type and named.key != last.key
        ]
        if pairs:
            alias, named, last = self.rng.choice(pairs)
            self.step(f'.except("{alias}")', clauses=f"WHERE {named} != {last} ORDER BY rowid")

    def where(self):
        for _ in range(3):
            condition = self.expressions().condition()
            if self.script.value("true", condition.sql):
                break
        self.step(f".where({condition.text})", clauses=f"WHERE {condition.sql} ORDER BY rowid")

    def argument(self, expression):
        """A column may be named in a string."""
        plain = expression.text.replace(".", "").replace("_", "").isalnum()
        return f'"{expression.text}"' if plain and self.rng.random() < 0.4 else expression.text

    def several(self, most):
        expressions = self.expressions()
        return [expressions.any() for _ in range(self.rng.randint(1, most))]

    def dedup(self):
        keys = self.several(2) if self.columns or self.rng.random() < 0.5 else []
        listed = ", ".join(key.sql for key in keys) or self.here.key
        self.step(
            f".dedup({', '.join(map(self.argument, keys))})",
            clauses=f"WHERE rowid IN (SELECT min(rowid) FROM {self.script.table} GROUP BY {listed})"
            " ORDER BY rowid",
        )

    def order(self):
        keys = [(key, self.rng.choice(["", "asc", "desc", "desc"])) for key in self.several(3)]
        text = ", ".join(self.argument(key) + (way and f", {way}") for key, way in keys)
        terms = "".join(f"{key.sql} {way} NULLS LAST, " for key, way in keys)
        self.step(f".orderBy({text})", clauses=f"ORDER BY {terms}rowid")
        self.some({self.limit: 0.7})

    def limit(self):
        most = self.rng.choice([1, 3, 10, 10, 100, 2500])
        self.step(f".limit({most})", clauses=f"ORDER BY rowid LIMIT {most}")

    def named(self, expressions):
        return {next(self.names): expression for expression in expressions}

    def table(self, text, columns, clauses="ORDER BY rowid"):
        """Goes on to rows with these named expressions as columns."""
        self.step(text, ", ".join(f"{x.sql} AS `{name}`" for name, x in columns.items()), clauses)
        self.columns = [Expression(name, f"`{name}`", x.type) for name, x in columns.items()]

    def ids(self):
        # The end may be a node that an alias names, which the SQL side cannot tell.
        if ".src()" in self.text or ".dst()" in self.text:
            self.alias()
        shown = [next(element.columns()) for element in self.aliases.values()]
        if self.here not in self.aliases.values():
            shown += list(self.here.columns())[: len(self.here.keys)]
        self.table("", self.named(shown))

    def values(self):
        if not self.columns and self.rng.random() < 0.15:
            self.table(".values()", self.named(self.here.columns()))
            return
        columns = self.named(self.several(4))
        self.table(f".values({assignments(columns)})", columns)
        self.after_rows()

    def count(self):
        self.table(".count()", {"count": Expression("", "count(*)", "INT")}, "")

    def aggregates(self):
        """The step, and its columns."""
        rng, expressions = self.rng, self.expressions()
        column = expressions.any(0)
        if column.text.isidentifier() and rng.random() < 0.2:
            aggregate = expressions.aggregate(column)
            function = aggregate.text.partition("(")[0]
            return f'.agg("{column.text}", "{function}")', {column.text: aggregate}
        chosen = [expressions.aggregate() for _ in range(rng.randint(1, 3))]
        if len(chosen) > 1 and chosen[0].type == chosen[1].type == "INT":
            chosen.append(expressions.arithmetic(chosen[0], rng.choice("+-/"), chosen[1]))
        columns = self.named(chosen)
        return f".agg({assignments(columns)})", columns

    def agg(self):
        self.table(*self.aggregates(), "")

    def group(self):
        keys = self.named(self.several(self.rng.choice([1, 1, 3])))
        text, columns = (
            self.rng.choice(["", ".count()"]),
            {"count": Expression("", "count(*)", "INT")},
        )
        if self.rng.random() < 0.75:
            text, columns = self.aggregates()
        self.table(
            f".groupBy({assignments(keys)}){text}",
            keys | columns,
            f"GROUP BY {', '.join(key.sql for key in keys.values())} ORDER BY min(rowid)",
        )
        # An aggregate right after a bare groupBy would be its own.
        self.after_rows(ending=bool(text))

    def after_rows(self, ending=True):
        self.some({self.where: 0.25, self.dedup: 0.08, self.order: 0.35, self.limit: 0.05})
        if ending and self.rng.random() < 0.25:
            self.rng.choice([self.values, self.count, self.agg, self.group])()


def assignments(columns):
    return ", ".join(f"{name} = {expression.text}" for name, expression in columns.items())
