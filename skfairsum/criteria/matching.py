"""Apply `always_keep`, `always_drop` and `always_mask` to texts and sentences."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from skfairsum.criteria import patterns, topics
from skfairsum.criteria.doubts import doubt
from skfairsum.criteria.topics import Topic
from skfairsum.text.findings import Action, Finding
from skfairsum.text.rewriting import Edit, Rewriting
from skfairsum.text.sentences import Sentences
from skfairsum.text.spelling import respelled

_WRAP = re.compile(r" ?(?<!\n)\n(?! ?\n) ?")


@dataclass(frozen=True)
class NamedPattern:
    """A regular expression that ignores case, under the name that a criteria file gave it."""

    name: str
    pattern: str


@dataclass(frozen=True)
class _Pattern:
    name: str
    spellings: tuple[re.Pattern[str], ...]  # as typed, and in plain spelling if that differs
    label: str = "masked"  # what a mask shows: never the pattern, which may hold the very words


@dataclass(frozen=True)
class _Function:
    name: str
    holds: Callable[[str], Any]


_Criterion = _Pattern | _Function | Topic


@dataclass(frozen=True, eq=False)
class Matches:
    """For each sentence, what the criteria demand, and the name of the one that does."""

    must_stay: np.ndarray
    must_go: np.ndarray
    names: np.ndarray  # None where none matched
    counts: Mapping[str, int]  # sentences by criterion, whether or not an earlier one matched too


@dataclass(frozen=True)
class Criteria:
    keep: Sequence[_Criterion] = ()
    drop: Sequence[_Criterion] = ()
    mask: Sequence[_Pattern] = ()

    @classmethod
    def of(cls, always_keep: Any, always_drop: Any, always_mask: Any = None) -> Criteria:
        return cls(
            [_criterion(item, "always_keep") for item in listed(always_keep, "always_keep")],
            [_criterion(item, "always_drop") for item in listed(always_drop, "always_drop")],
            [_pattern(item, "always_mask") for item in listed(always_mask, "always_mask")],
        )

    @property
    def names(self) -> list[str]:
        return [criterion.name for criterion in (*self.keep, *self.drop, *self.mask)]

    def check(self) -> None:
        """Warn of each pattern that probably matches nothing, or everything, by mistake."""
        kept = {c.spellings: c.name for c in self.keep if isinstance(c, _Pattern)}
        given = {"always_keep": self.keep, "always_drop": self.drop, "always_mask": self.mask}
        for parameter, criteria in given.items():
            for criterion in (c for c in criteria if isinstance(c, _Pattern)):
                found = doubt(criterion.spellings[0])
                if parameter == "always_drop" and criterion.spellings in kept:
                    found = "is in always_keep too, which outranks it. Remove one of them"
                if found:
                    warnings.warn(
                        f"The pattern of the {parameter} criterion {criterion.name!r} {found}.",
                        stacklevel=3,
                    )

    def match(self, sentences: Sentences) -> Matches:
        """The first criterion to match any form of a sentence decides. Keeping comes first."""
        if not self.keep and not self.drop:
            return self.match_forms([""] * len(sentences.spans))
        return self.match_forms(*sentences.wordings)

    def match_forms(self, forms: Sequence[str], owners: np.ndarray | None = None) -> Matches:
        """`owners` gives each form's sentence, in order. By default each is a sentence."""
        owners = np.arange(len(forms)) if owners is None else owners
        criteria = [*self.keep, *self.drop]
        first = np.full(owners.max(initial=-1) + 1, len(criteria))
        hits, numbers = np.nonzero(_hits(criteria, forms))
        np.minimum.at(first, owners[hits], numbers)
        names = np.array([*(criterion.name for criterion in criteria), None], object)
        must_stay = first < len(self.keep)
        counts = {name: len(set(owners[hits[names[numbers] == name]])) for name in names[:-1]}
        return Matches(must_stay, ~must_stay & (first < len(criteria)), names[first], counts)

    def masks(self, text: str) -> list[Finding]:
        """What `always_mask` finds in the text as it is, or in its plain spelling, in order."""
        if not self.mask:
            return []
        plain = respelled(text)
        if "\n" in plain.text:
            plain = plain.edited(Edit(*wrap.span(), " ") for wrap in _WRAP.finditer(plain.text))
        wordings = [plain] if plain.text == text else [Rewriting(text, text), plain]
        found = (
            Finding(*wording.bare_span(*match.span()), one.name, Action.MASK, f"[{one.label}]")
            for one in self.mask
            for wording, pattern in product(wordings, one.spellings)
            for match in pattern.finditer(wording.text)
            if match[0].strip()
        )
        return sorted(dict.fromkeys(f for f in found if f.start < f.end), key=lambda f: f.start)


def _hits(criteria: Sequence[_Criterion], forms: Sequence[str]) -> np.ndarray:
    """A row for each form, and a column for each criterion. Topics share one encoding."""
    hits = np.zeros((len(forms), len(criteria)), bool)
    haystack = patterns.Haystack(forms)
    for number, criterion in enumerate(criteria):
        if isinstance(criterion, _Pattern):
            for pattern in criterion.spellings:
                hits[:, number] |= haystack.has(pattern)
        elif isinstance(criterion, _Function):
            hits[:, number] = [bool(criterion.holds(form)) for form in forms]
    if by_number := {n: topic for n, topic in enumerate(criteria) if isinstance(topic, Topic)}:
        hits[:, list(by_number)] = topics.match(tuple(by_number.values()), forms)
    return hits


def listed(criteria: Any, parameter: str) -> list[Any]:
    """`always_keep`, `always_drop` or `always_mask` as a list."""
    if criteria is None:
        return []
    if isinstance(criteria, str | bytes) or not isinstance(criteria, Iterable):
        return [criteria]
    if isinstance(criteria, Mapping) and any(v not in (None, True) for v in criteria.values()):
        return [_named(name, pattern, parameter) for name, pattern in criteria.items()]
    if iter(criteria) is criteria:
        raise ValueError(f"{parameter} is read more than once, so pass a list, not an iterator.")
    return list(criteria)


def _named(name: Any, pattern: Any, parameter: str) -> NamedPattern:
    if isinstance(name, str) and name.strip() and isinstance(pattern, str) and pattern:
        return NamedPattern(name, pattern)
    mend = "as in {'course': 'algebra|biology'}"
    if name in ("always_keep", "always_drop", "always_mask"):
        mend = "and what read_criteria returns goes to set_params(**criteria)"
    raise ValueError(
        f"A dict for {parameter} gives each name a regular expression as a string, {mend}; got "
        f"{name!r}: {pattern!r:.80}."
    )


def _criterion(item: Any, parameter: str) -> _Criterion:
    if isinstance(item, Topic):
        return item
    if callable(item):
        return _Function(getattr(item, "__name__", type(item).__name__), item)
    return _pattern(item, parameter)


def _pattern(item: Any, parameter: str) -> _Pattern:
    if isinstance(item, re.Pattern) and isinstance(item.pattern, str):
        return _Pattern(item.pattern, patterns.spellings(item))
    if isinstance(item, NamedPattern):
        name, source, label = item.name, item.pattern, item.name
    elif isinstance(item, str) and item:
        name, source, label = item, item, _Pattern.label
    else:
        others = ", Topics, or functions from a sentence to True or False"
        if parameter == "always_mask":
            others = ", or a dict of them by name, since it replaces only the words that match"
        raise ValueError(f"{parameter} takes regular expressions{others}; got {item!r}.")
    try:
        return _Pattern(name, patterns.spellings(patterns.compiled(source)), label)
    except ValueError as error:
        named = "" if name == source else f" of {name!r}"
        raise ValueError(f"{parameter} pattern {source!r}{named} {error}") from None
