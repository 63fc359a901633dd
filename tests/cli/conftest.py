import contextlib
import os
import pty
import select
import subprocess
import termios
from pathlib import Path

import pytest

PROMPT = "hopyard> "
PATIENCE = 60  # Seconds after which a shell that says nothing has hung.


@pytest.fixture
def shop_files():
    return Path(__file__).resolve().parents[1] / "query" / "shop"


@pytest.fixture
def hopyard(shop_files):
    """Runs the command beside the shop's files, and checks its exit status."""

    def run(*arguments, status=0, stdin="", cwd=shop_files):
        done = subprocess.run(
            ["hopyard", *map(str, arguments)],
            input=stdin.encode(),
            capture_output=True,
            cwd=cwd,
            timeout=120,
        )
        # Decoded here, because text mode would turn \r\n into \n.
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def shop(hopyard, tmp_path):
    path = tmp_path / "shop.hy"
    hopyard("query", path, "--file", "create.hql")
    return path


@pytest.fixture
def endless():
    """A chain on the shop that would run for years, in little memory."""
    return "V('user')" + ".outV('knows')" * 100 + ".alias('end').where(end.age + age < 0).limit(1);"


class Terminal:
    """A shell on a pseudo-terminal."""

    def __init__(self, arguments, history):
        self.keyboard, self.screen = pty.openpty()
        self.resize(80)
        self.unread = b""
        environment = {**os.environ, "TERM": "xterm", "HOPYARD_HISTORY": str(history)}
        environment["EDITRC"] = os.devnull
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self.screen)
        self.process = subprocess.Popen(
            ["hopyard", "shell", *arguments], env=environment, **streams
        )

    def resize(self, columns):
        termios.tcsetwinsize(self.screen, (24, columns))

    def read_to(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.keyboard], [], [], PATIENCE)[0], self.unread
            self.unread += os.read(self.keyboard, 4096)
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode()

    def read_to_prompt(self):
        return self.read_to(PROMPT)

    def type(self, keys):
        # The prompt can appear before the editor has taken the terminal over.
        while termios.tcgetattr(self.screen)[3] & termios.ICANON:
            assert self.process.poll() is None
            os.sched_yield()
        os.write(self.keyboard, keys.encode())

    def enter(self, line, prompt=PROMPT):
        """What is printed between the line and the next prompt."""
        self.type(line + "\n")
        self.read_to("\n")
        return self.read_to(prompt)

    def choices(self, start):
        """What Tab lists after `start`, which is then erased."""
        self.type(start + "\t")
        self.read_to("\n")
        listed = self.read_to("> ").split()[:-1]
        self.enter("\x15")
        return listed

    def complete(self, keys, seen):
        """Types the keys and Tab, and waits for what Tab adds, which the keys must not contain."""
        self.type(keys + "\t")
        self.read_to(seen)

    def status(self):
        return self.process.wait(PATIENCE)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.screen)


@pytest.fixture
def shell(shop, tmp_path):
    with contextlib.ExitStack() as opened:

        def start(*flags, database=shop):
            terminal = Terminal([database, "--format", "csv", *flags], tmp_path / "history")
            opened.callback(terminal.close)
            terminal.read_to(PROMPT)
            return terminal

        yield start
