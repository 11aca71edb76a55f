"""Sentences that policy forbids, whatever the statistics say."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

Rule = Callable[[str], Any]


def policy_items(always_drop: Any) -> list[Any]:
    """`always_drop` as a list of patterns and callables."""
    if always_drop is None:
        return []
    if isinstance(always_drop, str) or not isinstance(always_drop, Iterable):
        return [always_drop]
    if iter(always_drop) is always_drop:
        raise ValueError("always_drop is read more than once, so pass a list, not an iterator.")
    return list(always_drop)


def compile_policy(always_drop: Any) -> list[Rule]:
    return [_compile(item) for item in policy_items(always_drop)]


def _compile(item: Any) -> Rule:
    if isinstance(item, re.Pattern):
        return item.search
    if callable(item):
        return item
    if not isinstance(item, str) or not item:
        raise ValueError(
            "always_drop takes regular expressions, or a function from a sentence to True or "
            f"False; got {item!r}."
        )
    try:
        return re.compile(item, re.IGNORECASE).search
    except re.error as error:
        raise ValueError(
            f"always_drop pattern {item!r} is not a regular expression ({error}). "
            "Put a backslash before a mark that is meant literally."
        ) from None


def forbidden(sentences: Sequence[str], rules: Sequence[Rule]) -> np.ndarray:
    def matches(sentence: str) -> bool:
        # A line wrap or a second space must not hide a phrase from its pattern.
        forms = {sentence, " ".join(sentence.split())}
        return any(rule(form) for rule in rules for form in forms)

    return np.fromiter(map(matches, sentences), bool, len(sentences))
