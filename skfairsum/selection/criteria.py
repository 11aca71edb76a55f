"""Sentences that must stay or must go, whatever the statistics say."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from skfairsum.text.sentences import Sentences
from skfairsum.text.spelling import in_either_spelling


@dataclass(frozen=True)
class Criterion:
    name: str
    matches: Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True, eq=False)
class Matches:
    """For each sentence, what the criteria demand, and the name of the one that does."""

    must_stay: np.ndarray
    must_go: np.ndarray
    names: np.ndarray  # None where none matched


@dataclass(frozen=True)
class Criteria:
    keep: Sequence[Criterion] = ()
    drop: Sequence[Criterion] = ()

    @classmethod
    def of(cls, always_keep: Any, always_drop: Any) -> Criteria:
        given = {"always_keep": always_keep, "always_drop": always_drop}
        return cls(*([_compile(i, name) for i in listed(v, name)] for name, v in given.items()))

    def match(self, sentences: Sentences) -> Matches:
        """The first criterion that matches either wording counts, and keeping comes first."""
        criteria = [*self.keep, *self.drop]
        first = np.full(len(sentences.spans), len(criteria))
        for number, criterion in reversed(list(enumerate(criteria))):
            forms, owners = sentences.wordings
            first[owners[criterion.matches(forms)]] = number
        names = np.array([*(criterion.name for criterion in criteria), None], object)
        must_stay = first < len(self.keep)
        return Matches(must_stay, ~must_stay & (first < len(criteria)), names[first])


def listed(criteria: Any, parameter: str) -> list[Any]:
    """`always_keep` or `always_drop` as a list."""
    if criteria is None:
        return []
    if isinstance(criteria, str) or not isinstance(criteria, Iterable):
        return [criteria]
    if iter(criteria) is criteria:
        raise ValueError(f"{parameter} is read more than once, so pass a list, not an iterator.")
    return list(criteria)


def _compile(item: Any, parameter: str) -> Criterion:
    if isinstance(item, str) and item:
        try:
            item = re.compile(item, re.IGNORECASE)
        except re.error as error:
            raise ValueError(
                f"{parameter} pattern {item!r} is not a regular expression ({error}). "
                "Put a backslash before a mark that is meant literally."
            ) from None
    if isinstance(item, re.Pattern):
        name, test = item.pattern, in_either_spelling(item)
    elif callable(item):
        name, test = getattr(item, "__name__", type(item).__name__), item
    else:
        raise ValueError(
            f"{parameter} takes regular expressions, or a function from a sentence to True or "
            f"False; got {item!r}."
        )
    return Criterion(name, lambda forms: np.array([bool(test(form)) for form in forms], bool))
