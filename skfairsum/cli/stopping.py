"""Let a request to stop unwind the command, so that its scratch files and workers go too."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_STOPS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def interrupted_by_signals() -> Iterator[list[int]]:
    """SIGTERM and SIGHUP act as Ctrl-C does. The list gains each one that arrives."""
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second one must not break off the cleaning
            raise KeyboardInterrupt

    with ExitStack() as stack:
        for number in _STOPS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                stack.callback(signal.signal, number, signal.signal(number, interrupt))
        yield received
