"""Let a request to stop unwind the command, so that its scratch files and workers go too."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_STOPS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
_AGAIN_SECONDS = 0.05


@contextmanager
def interrupted_by_signals() -> Iterator[list[int]]:
    """SIGTERM and SIGHUP act as Ctrl-C does. The list gains each one that arrives."""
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
        stack.callback(again.cancel)
        again.start()

    usual_hook = sys.unraisablehook
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(setattr, sys, "unraisablehook", usual_hook)
            sys.unraisablehook = repeat_if_lost
            for number in _STOPS:
                if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                    stack.callback(signal.signal, number, signal.signal(number, interrupt))
        yield received
