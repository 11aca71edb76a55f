"""Test many candidates against a target, and keep the confidence of one test."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Candidate = TypeVar("Candidate")

# The shortest summaries need not leak least, so a failure ends the search only past these.
_STARTS = (0, 2, 4)


def bounds_in_order(
    candidates: Iterable[Candidate],
    bound: Callable[[Candidate, float], float],
    target: float,
    confidence: float,
) -> Iterator[tuple[Candidate, float]]:
    """The candidates that are tested, each with its upper bound at the confidence it was given.

    The starts share the risk of a wrong pass. A pass hands its risk on to the next candidate,
    and a failure spends it. So the chance that any passes wrongly is at most 1 - `confidence`,
    however the tests depend on one another, provided that the order was fixed beforehand.
    """
    risk = 0.0
    for position, candidate in enumerate(candidates):
        if position in _STARTS:
            risk += (1 - confidence) / len(_STARTS)
        if risk:
            yield candidate, (limit := bound(candidate, 1 - risk))
            risk = risk if limit <= target else 0
        if not risk and position >= _STARTS[-1]:
            return
