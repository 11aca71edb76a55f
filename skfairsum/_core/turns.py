"""Threads that take turns in Python, and overlap in long native calls.

Left to share the GIL, threads split their texts at one time and then compute at one time, so
half the cores idle through the splitting. In turns, the thread that began first goes first, and
a later one splits in the pauses that it leaves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from threading import Condition
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Turn:
    """A lock that goes to the lowest rank that waits for it."""

    def __init__(self) -> None:
        self._changed, self._is_taken = Condition(), False
        self._waiting: set[int] = set()

    def is_next(self, rank: int) -> bool:
        with self._changed:
            return rank <= min(self._waiting, default=rank)

    def take(self, rank: int) -> None:
        with self._changed:
            self._waiting.add(rank)
            self._changed.wait_for(lambda: not self._is_taken and self.is_next(rank))
            self._waiting.remove(rank)
            self._is_taken = True

    def give(self) -> None:
        with self._changed:
            self._is_taken = False
            self._changed.notify_all()


_held: ContextVar[tuple[_Turn, int] | None] = ContextVar("held_turn", default=None)


def in_turns(function: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """`function`, run by one thread at a time except where it is `out_of_turn`."""
    turn, ranks = _Turn(), count()

    def in_turn(item: Item) -> Result:
        turn.take(rank := next(ranks))
        token = _held.set((turn, rank))
        try:
            return function(item)
        finally:
            _held.reset(token)
            turn.give()

    return in_turn


@contextmanager
def out_of_turn() -> Iterator[None]:
    """Let the next thread go on. For calls that free the GIL for a millisecond or more."""
    if (held := _held.get()) is None:
        yield
        return
    turn, rank = held
    token = _held.set(None)
    turn.give()
    try:
        yield
    finally:
        turn.take(rank)
        _held.reset(token)


def giving_way(items: Iterable[Item]) -> Iterator[Item]:
    """The items of a long loop in Python, between which an earlier thread may take the turn."""
    held = _held.get()
    for item in items:
        if held and not held[0].is_next(held[1]):
            held[0].give()
            held[0].take(held[1])
        yield item
