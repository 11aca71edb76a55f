"""The process around a command: what it prints, and how it is stopped.

Each setting lasts until its `undo` closes, since `main` may be called from Python.
"""

import atexit
import gc
import logging
import signal
import sys
import threading
import warnings
from argparse import Namespace
from contextlib import ExitStack
from typing import Any

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_STOPS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
_AGAIN_SECONDS = 0.05


def on_terminal() -> bool:
    return sys.stderr.isatty()


def say(result: str) -> None:
    """Print to standard output, whose encoding may lack the letters of a group's name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(result.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def note(message: str) -> None:
    print(message, file=sys.stderr)


def complain(kind: str, message: object) -> None:
    note(f"skfairsum: {kind}: {' '.join(str(message).split())}")


def criteria(options: Namespace) -> None:
    from skfairsum.criteria.file import criteria_text

    say(criteria_text(options.criteria).rstrip("\n"))


def show_notes(undo: ExitStack) -> None:
    """Print the package's warnings, and what it logs of its work."""
    undo.enter_context(warnings.catch_warnings(action="default", category=UserWarning))
    warnings.showwarning = lambda message, *_, **__: complain("warning", message)
    log, handler = logging.getLogger("skfairsum"), logging.StreamHandler(sys.stderr)
    undo.callback(log.removeHandler, handler)
    undo.callback(log.setLevel, log.level)
    undo.callback(setattr, log, "propagate", log.propagate)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False


def collect_seldom(undo: ExitStack) -> None:
    """Words and findings are many and small. Searching them for cycles took a tenth of a run."""
    undo.callback(gc.set_threshold, *gc.get_threshold())
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python's exit searches the libraries' objects several times


def heed_signals(undo: ExitStack) -> list[int]:
    """SIGTERM and SIGHUP act as Ctrl-C does, so that scratch files and workers go too.

    The list gains each one that arrives.
    """
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second one must not break off the cleaning
            raise KeyboardInterrupt

    def repeat_if_lost(lost: Any) -> None:
        """Python discards what is raised in a finalizer or a fork hook, and would work on."""
        if lost.exc_type is not KeyboardInterrupt:
            usual_hook(lost)
            return
        number = received[0] if received else signal.SIGINT
        received.clear()
        again = threading.Timer(_AGAIN_SECONDS, signal.raise_signal, [number])
        undo.callback(again.cancel)
        again.start()

    usual_hook = sys.unraisablehook
    if threading.current_thread() is threading.main_thread():
        undo.callback(setattr, sys, "unraisablehook", usual_hook)
        sys.unraisablehook = repeat_if_lost
        for number in _STOPS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                undo.callback(signal.signal, number, signal.signal(number, interrupt))
    return received
