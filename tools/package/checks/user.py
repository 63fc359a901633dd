"""Somebody outside the checkout, who has nothing that `./dev` sets up."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
PACKAGES = SOURCE / "build" / "packages"
DEMO = SOURCE / "docs" / "examples" / "demo.py"
OURS = (str(SOURCE), sys.prefix)


class User:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.variables = {
            name: value
            for name, value in os.environ.items()
            if not re.match("CONDA_(PREFIX|DEFAULT_ENV|SHLVL)|PYTHON|LD_|CCACHE|CUDAHOST", name)
        }
        self.variables["PATH"] = ":".join(p for p in os.get_exec_path() if not p.startswith(OURS))

    def run(self, *command: str | Path, stdin: str = "") -> str:
        done = subprocess.run(
            command,
            input=stdin,
            cwd=self.folder,
            env=self.variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def put_on_path(self, prefix: Path) -> None:
        self.variables["PATH"] = f"{prefix / 'bin'}:{self.variables['PATH']}"

    def try_python(self, *imports: str) -> list[str]:
        """Runs the demo after some imports, and returns the libraries that were loaded."""
        script = Path(__file__).with_name("beside.py")
        shown, _, libraries = self.run("python", script, DEMO, *imports).partition("# Libraries\n")
        assert shown == subprocess.check_output([sys.executable, DEMO], text=True)
        assert not [path for path in libraries.splitlines() if path.startswith(OURS)]
        return libraries.splitlines()

    def try_command(self) -> None:
        """Imports a file of each kind, and reads them back in the shell."""
        (self.folder / "a.csv").write_text("id,city\n1,Oslo\n")
        (self.folder / "b.csv.gz").write_bytes(gzip.compress(b"id,city\n2,Lima\n"))
        (self.folder / "c.csv").write_text("id,city\n3,Malmö\n", encoding="latin1")
        for source in (["n=a.csv"], ["n=b.csv.gz"], ["n=c.csv", "--encoding", "latin1"]):
            self.run("hopyard", "import", "text.hy", "--nodes", *source)
        self.run("hopyard", "query", "text.hy", "EXPORT V('n') TO 'n.parquet'")
        self.run("hopyard", "import", "parquet.hy", "--nodes", "n=n.parquet")
        shell = ("hopyard", "shell", "parquet.hy", "--format", "csv")
        assert self.run(*shell, stdin="V('n').values(city);") == "city\nOslo\nLima\nMalmö\n"
