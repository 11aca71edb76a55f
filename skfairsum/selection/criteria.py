"""Sentences that must stay or must go, whatever the statistics say."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from skfairsum.selection import topics
from skfairsum.selection.topics import Topic
from skfairsum.text.sentences import Sentences
from skfairsum.text.spelling import in_either_spelling


@dataclass(frozen=True)
class NamedPattern:
    """A regular expression that ignores case, under the name that a criteria file gave it."""

    name: str
    pattern: str


@dataclass(frozen=True)
class _Test:
    name: str
    holds: Callable[[str], Any]


@dataclass(frozen=True, eq=False)
class Matches:
    """For each sentence, what the criteria demand, and the name of the one that does."""

    must_stay: np.ndarray
    must_go: np.ndarray
    names: np.ndarray  # None where none matched


@dataclass(frozen=True)
class Criteria:
    keep: Sequence[_Test | Topic] = ()
    drop: Sequence[_Test | Topic] = ()

    @classmethod
    def of(cls, always_keep: Any, always_drop: Any) -> Criteria:
        given = {"always_keep": always_keep, "always_drop": always_drop}
        return cls(*([_compile(i, name) for i in listed(v, name)] for name, v in given.items()))

    def match(self, sentences: Sentences) -> Matches:
        """The first criterion that matches either wording counts, and keeping comes first."""
        criteria = [*self.keep, *self.drop]
        first = np.full(len(sentences.spans), len(criteria))
        if criteria:
            forms, owners = sentences.wordings
            hits, numbers = np.nonzero(_hits(criteria, forms))
            np.minimum.at(first, owners[hits], numbers)
        names = np.array([*(criterion.name for criterion in criteria), None], object)
        must_stay = first < len(self.keep)
        return Matches(must_stay, ~must_stay & (first < len(criteria)), names[first])


def _hits(criteria: Sequence[_Test | Topic], forms: Sequence[str]) -> np.ndarray:
    """A row for each form, and a column for each criterion. Topics share one encoding."""
    hits = np.zeros((len(forms), len(criteria)), bool)
    for number, criterion in enumerate(criteria):
        if isinstance(criterion, _Test):
            hits[:, number] = [bool(criterion.holds(form)) for form in forms]
    if by_number := {n: topic for n, topic in enumerate(criteria) if isinstance(topic, Topic)}:
        hits[:, list(by_number)] = topics.match(tuple(by_number.values()), forms)
    return hits


def listed(criteria: Any, parameter: str) -> list[Any]:
    """`always_keep` or `always_drop` as a list."""
    if criteria is None:
        return []
    if isinstance(criteria, str) or not isinstance(criteria, Iterable):
        return [criteria]
    if iter(criteria) is criteria:
        raise ValueError(f"{parameter} is read more than once, so pass a list, not an iterator.")
    return list(criteria)


def _compile(item: Any, parameter: str) -> _Test | Topic:
    if isinstance(item, Topic):
        return item
    if isinstance(item, str) and item:
        item = NamedPattern(item, item)
    if isinstance(item, NamedPattern):
        try:
            return _Test(item.name, in_either_spelling(re.compile(item.pattern, re.IGNORECASE)))
        except re.error as error:
            raise ValueError(
                f"{parameter} pattern {item.pattern!r} is not a regular expression ({error}). "
                "Put a backslash before a mark that is meant literally."
            ) from None
    if isinstance(item, re.Pattern):
        return _Test(item.pattern, in_either_spelling(item))
    if callable(item):
        return _Test(getattr(item, "__name__", type(item).__name__), item)
    raise ValueError(
        f"{parameter} takes regular expressions, Topics, or functions from a sentence to True or "
        f"False; got {item!r}."
    )
