"""What the commands tell the user."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager


def on_terminal() -> bool:
    return sys.stderr.isatty()


def say(result: str) -> None:
    """Print to standard output, whose encoding may lack the letters of a group's name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(result.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def note(message: str) -> None:
    print(message, file=sys.stderr)


def print_criteria(options: Namespace) -> None:
    from skfairsum.criteria.file import criteria_text

    say(criteria_text(options.criteria).rstrip("\n"))


@contextmanager
def showing_notes() -> Iterator[None]:
    """Print what the package logs of its work."""
    log, handler = logging.getLogger("skfairsum"), logging.StreamHandler(sys.stderr)
    level, propagates = log.level, log.propagate
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = propagates
