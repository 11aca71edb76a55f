"""The `skfairsum` command. A command's own imports wait until it runs, so `--help` is instant."""

import atexit
import gc
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from skfairsum.cli.arguments import build_parser, parse
from skfairsum.cli.stopping import interrupted_by_signals

__all__ = ["build_parser", "main"]

_COMMANDS = {
    "demo": "demo:run",
    "redact": "redact:run",
    "criteria": "console:print_criteria",
    "audit": "audit:run",
    "fit": "models:fit",
    "summarize": "models:summarize",
}
_EXPECTED = (OSError, ValueError, ImportError)
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = parse(sys.argv[1:] if argv is None else argv)
    # These import logging and inspect, which would slow --help.
    from pkgutil import resolve_name

    from skfairsum._core.guards import forcing
    from skfairsum.cli.console import showing_notes

    with warnings.catch_warnings(), showing_notes(), interrupted_by_signals() as received:
        warnings.simplefilter("default", UserWarning)  # these are the command's own notes
        warnings.showwarning = lambda message, *_, **__: _say("warning", message)
        for repeat in vars(options).get("repeats", ()):
            _say("warning", repeat)
        try:
            with _collecting_seldom(), forcing(options.force):
                resolve_name(f"skfairsum.cli.{_COMMANDS[options.command]}")(options)
        except (KeyboardInterrupt, Exception) as error:
            # A library that is interrupted half-way may fail in its own cleaning.
            if received or isinstance(error, KeyboardInterrupt):
                _say("stopped", "unfinished files were not written")
                return 128 + (received[0] if received else signal.SIGINT)
            if not isinstance(error, _EXPECTED) and sys.flags.dev_mode:
                raise
            if not isinstance(error, BrokenPipeError):  # such as `| head`
                _say("error", _described(error))
            return 1
    return 0


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Words and findings are many and small. Searching them for cycles took a tenth of a run."""
    atexit.register(gc.freeze)  # or Python's exit searches the libraries' objects several times
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _described(error: Exception) -> object:
    if isinstance(error, OSError) and error.filename:
        return f"{error.strerror}: {error.filename}"
    if isinstance(error, _EXPECTED):
        return error
    return f"{type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)"


def _say(kind: str, message: object) -> None:
    print(f"skfairsum: {kind}: {' '.join(str(message).split())}", file=sys.stderr)
