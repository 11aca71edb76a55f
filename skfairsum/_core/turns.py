"""Threads that take turns in Python, and overlap in long native calls.

Left to share the GIL, threads split their texts at one time and then compute at one time, so
half the cores idle through the splitting. In turns, one splits while the others compute.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_held: ContextVar[Any] = ContextVar("held_turn", default=None)


def in_turns(function: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """`function`, run by one thread at a time except where it is `out_of_turn`."""
    turn = Lock()

    def in_turn(item: Item) -> Result:
        with turn:
            token = _held.set(turn)
            try:
                return function(item)
            finally:
                _held.reset(token)

    return in_turn


@contextmanager
def out_of_turn() -> Iterator[None]:
    """Let the next thread go on. For calls that free the GIL for a millisecond or more."""
    turn = _held.get()
    if turn is None:
        yield
        return
    token = _held.set(None)
    turn.release()
    try:
        yield
    finally:
        turn.acquire()
        _held.reset(token)
