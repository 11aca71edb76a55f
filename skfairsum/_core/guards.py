"""Refusals that guard the user from a wrong result, a loss or a leak, and that `force` lifts."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from skfairsum._core.warn import warn

# Under `force`, the message of each refusal so far, and its kind.
_forced: ContextVar[dict[str, str] | None] = ContextVar("forced", default=None)


class RefusalError(ValueError):
    """The run could go on, but its result would probably be wrong, lose data or leak."""


def refuse(kind: str, message: str) -> None:
    """Raise, or under `forcing` warn once and return.

    `message` gives the cause, the rows and the mend. `kind` is a few words for the receipt, which
    must hold nothing from the user's files.
    """
    forced = _forced.get()
    if forced is None:
        raise RefusalError(f"{message} To go on all the same, add --force (force=True in Python).")
    if message not in forced:
        forced[message] = kind
        warn(message)


@contextmanager
def forcing(force: bool) -> Iterator[dict[str, str]]:
    """With `force`, refusals in this thread become warnings. Gives each message and its kind.

    A block within one that forces does so too, and shares its refusals.
    """
    outer = _forced.get()
    forced = {} if outer is None else outer
    token = _forced.set(forced if force else outer)
    try:
        yield forced
    finally:
        _forced.reset(token)


@contextmanager
def peeking() -> Iterator[None]:
    """Neither warn nor refuse, for a first look at a file that is read in earnest elsewhere."""
    token = _forced.set({})
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        _forced.reset(token)
