"""The `skfairsum` command. A command's own imports wait until it runs, so `--help` is instant."""

import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from skfairsum.cli.arguments import build_parser, parse

__all__ = ["build_parser", "main"]

# Any other command is `run` in the module of its name.
_HOMES = {"criteria": "console:criteria", "fit": "models:fit", "summarize": "models:summarize"}
_EXPECTED = (OSError, ValueError, ImportError)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = parse(sys.argv[1:] if argv is None else argv)
    # These import logging and inspect, which would slow --help.
    from pkgutil import resolve_name

    from skfairsum._core.guards import forcing
    from skfairsum.cli import console

    home = _HOMES.get(options.command, f"{options.command}:run")
    with ExitStack() as undo, forcing(options.force):
        console.show_notes(undo)
        console.collect_seldom(undo)
        received = console.heed_signals(undo)
        for repeat in vars(options).get("repeats", ()):
            console.complain("warning", repeat)
        try:
            resolve_name(f"skfairsum.cli.{home}")(options)
        except (KeyboardInterrupt, Exception) as error:
            # A library that is interrupted half-way may fail in its own cleaning.
            if received or isinstance(error, KeyboardInterrupt):
                console.complain("stopped", "unfinished files were not written")
                return 128 + (received[0] if received else signal.SIGINT)
            if not isinstance(error, _EXPECTED) and sys.flags.dev_mode:
                raise
            if not isinstance(error, BrokenPipeError):  # such as `| head`
                console.complain("error", _described(error))
            return 1
    return 0


def _described(error: Exception) -> object:
    if isinstance(error, OSError) and error.filename:
        return f"{error.strerror}: {error.filename}"
    if isinstance(error, _EXPECTED):
        return error
    return f"{type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)"
