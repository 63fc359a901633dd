"""A question in SQL, as a table for each step whose rowid is the order of its rows."""


class Script:
    def __init__(self, rng, sql):
        self.rng, self.sql = rng, sql
        self.statements, self.parameters, self.size = [], {}, 0
        for (name,) in sql.execute("SELECT name FROM sqlite_temp_schema").fetchall():
            sql.execute(f"DROP TABLE {name}")

    @property
    def table(self):
        return f"step{len(self.statements)}"

    def parameter(self, value):
        """Its name, which both languages spell alike."""
        name = f"p{len(self.parameters)}"
        self.parameters[name] = value
        return f"${name}"

    def step(self, select):
        self.statements.append(f"CREATE TEMP TABLE step{len(self.statements) + 1} AS {select}")
        self.sql.execute(self.statements[-1], self.parameters)
        self.size = self.value("count(*)")

    def value(self, expression, where="true"):
        select = f"SELECT {expression} FROM {self.table} WHERE {where}"
        return (self.sql.execute(select, self.parameters).fetchone() or [None])[0]

    def draw(self, expression):
        """Its value in a random row."""
        return self.value(expression, f"rowid = {self.rng.randint(1, self.size or 1)}")

    def rows(self):
        return self.sql.execute(f"SELECT * FROM {self.table} ORDER BY rowid").fetchall()
