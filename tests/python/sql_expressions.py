"""Random expressions, each in Hopyard's language and in SQL."""

from datetime import datetime, timedelta
from typing import NamedTuple

EPOCH = datetime(1970, 1, 1)
# How tightly each form binds. Hopyard's text has only the brackets that this calls for.
OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(8)
NUMBERS = ("INT", "FLOAT", "DOUBLE")
# A sum of DOUBLEs, whose last digits depend on the order of adding. Nothing may tie on it.
ROUGH = "ROUGH"
STRING_TESTS = {
    "starts with": ("startsWith", "substr({0}, 1, length({1})) = {1}"),
    "ends with": ("endsWith", "substr({0}, length({0}) - length({1}) + 1) = {1}"),
    "contains": ("contains", "instr({0}, {1}) > 0"),
}


class Expression(NamedTuple):
    text: str
    sql: str
    type: str
    binding: int = ATOM

    def within(self, binding):
        return self.text if self.binding >= binding else f"({self.text})"


def binary(left, operator, right, type, binding, sql=None):
    text = (
        f"{left.within(binding + (binding == COMPARISON))} {operator} {right.within(binding + 1)}"
    )
    return Expression(text, f"({sql or f'{left.sql} {operator} {right.sql}'})", type, binding)


def literal(value, type):
    if value is None:
        return "null"
    if type == "TIMESTAMP":
        return f"'{EPOCH + timedelta(milliseconds=value)}'"
    if type == "STRING":
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"
    return str(bool(value)).lower() if type == "BOOL" else repr(value)


class Expressions:
    """Over `leaves`, with constants from the rows of a Script's latest table."""

    def __init__(self, rng, script, leaves):
        self.rng, self.script, self.leaves = rng, script, leaves

    def leaf(self, *types):
        """None if there is none of these types."""
        fitting = [leaf for leaf in self.leaves if leaf.type in types]
        return self.rng.choice(fitting) if fitting else None

    def any(self, depth=2):
        """Never a bare constant, nor ROUGH."""
        leaf = self.leaf(*NUMBERS, "STRING", "TIMESTAMP", "BOOL")
        if depth == 0 or self.rng.random() < 0.6:
            return leaf
        return (self.rng.random() < 0.8 and self.number(depth)) or self.condition(depth - 1)

    def constant(self, value, type):
        sql = self.script.parameter(value)
        if type in ("TIMESTAMP", "BOOL") or self.rng.random() < 0.8:
            return Expression(literal(value, type), sql, type, SIGN)
        return Expression(sql, sql, type)

    def drawn(self, expression):
        """A value that it takes, or failing that any of its type."""
        values = (self.script.draw(expression.sql) for _ in range(4))
        fallback = "a" if expression.type == "STRING" else 1
        return next((value for value in values if value is not None), fallback)

    def number(self, depth):
        """None if the leaves give none."""
        rng = self.rng
        if depth == 0 or rng.random() < 0.3:
            leaf = self.leaf(*NUMBERS, "TIMESTAMP")
            if leaf is None or leaf.type != "TIMESTAMP":
                return leaf
            part, code = rng.choice([("year", "Y"), ("month", "m"), ("day", "d")])
            sql = f"CAST(strftime('%{code}', {leaf.sql} / 1000.0, 'unixepoch') AS INT)"
            return Expression(f"{part}({leaf.text})", sql, "INT")
        if (left := self.number(depth - 1)) is None:
            return None
        if rng.random() < 0.1:
            type = "INT" if left.type == "INT" else "DOUBLE"
            return Expression(f"-{left.within(ATOM)}", f"(-{left.sql})", type, SIGN)
        if rng.random() < 0.5:
            right = self.number(depth - 1)
        else:
            value = rng.choice([0, 1, 2, 3, 7, -5, 100, 0.5, -2.25])
            right = self.constant(value, "INT" if isinstance(value, int) else "DOUBLE")
        if rng.random() < 0.3:
            left, right = right, left
        return self.arithmetic(left, rng.choice("+-*/%"), right)

    def arithmetic(self, left, operator, right):
        type = "INT" if left.type == right.type == "INT" else "DOUBLE"
        if operator == "*" and not self.small(f"1.0 * {left.sql} * {right.sql}"):
            operator = "-"
        if operator == "/" or (operator == "%" and type != "INT"):
            return binary(left, "/", right, "DOUBLE", PRODUCT, f"1.0 * {left.sql} / {right.sql}")
        return binary(left, operator, right, type, SUM if operator in "+-" else PRODUCT)

    def small(self, sql):
        """Whether the sum over all rows is exact as a DOUBLE, and so far from overflow."""
        return self.script.value(f"total(abs({sql}))") < 2**53

    def condition(self, depth=2):
        rng = self.rng
        if depth == 0 or rng.random() < 0.45:
            test = rng.choices(
                [self.comparison, self.membership, self.match, self.null], [8, 2, 3, 1]
            )
            return test[0](depth) or self.comparison(depth)
        left = self.condition(depth - 1)
        if rng.random() < 0.25:
            return Expression(f"not {left.within(NOT)}", f"(NOT {left.sql})", "BOOL", NOT)
        operator, binding = rng.choice([("and", AND), ("or", OR)])
        return binary(left, operator, self.condition(depth - 1), "BOOL", binding)

    def comparison(self, depth):
        rng = self.rng
        if (left := self.leaf(ROUGH)) and rng.random() < 0.5:
            right = self.constant(self.drawn(left) * 1.00123 + 0.00123, "DOUBLE")
            return binary(left, rng.choice("<>"), right, "BOOL", COMPARISON)
        left, right = self.any(depth), None
        if rng.random() < 0.25:
            right = self.leaf(*NUMBERS) if left.type in NUMBERS else self.leaf(left.type)
        right = right or self.constant(self.drawn(left), left.type)
        if rng.random() < 0.2:
            left, right = right, left
        operator = rng.choice(["==", "!=", "<>", "<", "<=", "<=", ">", ">=", ">="])
        return binary(left, operator, right, "BOOL", COMPARISON)

    def membership(self, depth):
        rng, left = self.rng, self.any(depth)
        values = [self.drawn(left) for _ in range(rng.choice([1, 2, 3, 20]))]
        values += [None] * (rng.random() < 0.1)
        text = f"[{', '.join(literal(value, left.type) for value in values)}]"
        if left.type not in ("TIMESTAMP", "BOOL") and rng.random() < 0.3:
            text = self.script.parameter(values)
        listed = Expression(text, f"({', '.join(map(self.script.parameter, values))})", left.type)
        return binary(left, rng.choice(["in", "in", "not in"]), listed, "BOOL", COMPARISON)

    def match(self, _):
        rng = self.rng
        if (left := self.leaf("STRING")) is None:
            return None
        operator, (function, pattern) = rng.choice(list(STRING_TESTS.items()))
        text, size = self.drawn(left), rng.choice([0, 1, 1, 2, 3, 8])
        start = {"starts with": 0, "ends with": max(len(text) - size, 0)}.get(
            operator, len(text) // 2
        )
        right = self.constant(text[start : start + size], "STRING")
        if rng.random() < 0.15:
            right = self.leaf("STRING")
        sql = pattern.format(left.sql, right.sql)
        if rng.random() < 0.2:
            return Expression(f"{function}({left.text}, {right.text})", f"({sql})", "BOOL")
        if rng.random() < 0.25:
            operator, sql = f"not {operator}", f"NOT ({sql})"
        return binary(left, operator, right, "BOOL", COMPARISON, sql)

    def null(self, depth):
        left = self.any(depth)
        some = self.script.value(f"max({left.sql} IS NULL)")
        operator = "is" if self.rng.random() < (0.6 if some else 0.1) else "is not"
        return binary(left, operator, Expression("null", "NULL", left.type), "BOOL", COMPARISON)

    def aggregate(self, operand=None):
        rng, x = self.rng, operand or self.any()
        if operand is None and rng.random() < 0.2:
            return Expression("count()", "count(*)", "INT")
        forms = {
            "count": ("count({})", "INT"),
            "countDistinct": ("count(DISTINCT {})", "INT"),
            "min": ("min({})", x.type),
            "max": ("max({})", x.type),
        }
        adding = {}
        if x.type in (*NUMBERS, "BOOL") and self.small(x.sql):
            whole = x.type in ("INT", "BOOL")
            mean = "avg({})", "DOUBLE" if whole else ROUGH
            adding = {"sum": ("sum({})", "INT" if whole else ROUGH), "mean": mean, "avg": mean}
        name, (pattern, type) = rng.choice([*forms.items(), *adding.items(), *adding.items()])
        return Expression(f"{name}({x.text})", pattern.format(x.sql), type)
