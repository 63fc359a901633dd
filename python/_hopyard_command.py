"""Starts the `hopyard` command. It lies outside the package so as not to wait for its import."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "hopyard", "bin", "hopyard"), sys.argv)
