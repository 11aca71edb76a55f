"""Apply `always_keep`, `always_drop` and `always_mask` to texts and sentences."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, TypeGuard

import numpy as np

from skfairsum._core.guards import refuse
from skfairsum._core.warn import warn
from skfairsum.criteria import patterns, topics
from skfairsum.criteria.doubts import doubt
from skfairsum.criteria.topics import Topic
from skfairsum.text.findings import Action, Finding
from skfairsum.text.rewriting import Edit, Rewriting
from skfairsum.text.sentences import Sentences
from skfairsum.text.spelling import respelled

_WRAP = re.compile(r" ?(?<!\n)\n(?! ?\n) ?")
# The term {subject} matches a person's mask. `Criteria.of` adds the role at the comment.
_ROLE = "(?#role)"
SUBJECT = rf"{_ROLE}(?<=\[)(?:person|name|someone)(?: \w+)?\]?"


@dataclass(frozen=True)
class NamedPattern:
    """A regular expression that ignores case, under the name that a criteria file gave it."""

    name: str
    pattern: str
    cut: str = "sentence"  # or "remark": of a sentence that also tells a fact, only the remark goes


@dataclass(frozen=True)
class _Pattern:
    name: str
    spellings: tuple[re.Pattern[str], ...]  # as typed, and in plain spelling if that differs
    label: str = "masked"  # what a mask shows: never the pattern, which may hold the very words
    cut: str = "sentence"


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
    remarks_only: np.ndarray  # it must go, and every criterion that says so cuts only the remark


@dataclass(frozen=True)
class Criteria:
    keep: Sequence[_Criterion] = ()
    drop: Sequence[_Criterion] = ()
    mask: Sequence[_Pattern] = ()

    @classmethod
    def of(
        cls, always_keep: Any, always_drop: Any, always_mask: Any = None, role: str | None = None
    ) -> Criteria:
        """`role` is what the scrubber calls the subject, without "the"."""
        given = {"always_keep": always_keep, "always_drop": always_drop, "always_mask": always_mask}
        lists: list[Any] = [
            [_criterion(item, parameter, role) for item in listed(items, parameter)]
            for parameter, items in given.items()
        ]
        return cls(*lists)

    @property
    def names(self) -> list[str]:
        return [criterion.name for criterion in (*self.keep, *self.drop, *self.mask)]

    @property
    def remark_patterns(self) -> dict[str, re.Pattern[str]]:
        """Those that cut only the remark, by name, for text in plain spelling."""
        return {c.name: c.spellings[-1] for c in self.drop if _cuts_remarks(c)}

    def check(self, refuses: bool = False) -> None:
        """Warn of, or refuse, each pattern that is probably a mistake."""
        complain = partial(refuse, "doubtful pattern") if refuses else warn
        kept = {c.spellings: c.name for c in self.keep if isinstance(c, _Pattern)}
        given = {"always_keep": self.keep, "always_drop": self.drop, "always_mask": self.mask}
        for parameter, criteria in given.items():
            for criterion in (c for c in criteria if isinstance(c, _Pattern)):
                found = doubt(criterion.spellings[0])
                if parameter == "always_drop" and criterion.spellings in kept:
                    found = "is in always_keep too, which outranks it. Remove one of them"
                if found:
                    name = criterion.name
                    complain(f"The pattern of the {parameter} criterion {name!r} {found}.")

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
        must_go = ~must_stay & (first < len(criteria))
        cuts_whole = np.array([not _cuts_remarks(criterion) for criterion in criteria], bool)
        remarks_only = must_go & ~np.isin(np.arange(len(first)), owners[hits[cuts_whole[numbers]]])
        return Matches(must_stay, must_go, names[first], counts, remarks_only)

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


def _cuts_remarks(criterion: _Criterion) -> TypeGuard[_Pattern]:
    return isinstance(criterion, _Pattern) and criterion.cut == "remark"


def _hits(criteria: Sequence[_Criterion], forms: Sequence[str]) -> np.ndarray:
    """A row for each form, and a column for each criterion. Topics share one encoding."""
    hits = np.zeros((len(forms), len(criteria)), bool)
    haystack = patterns.Haystack(forms)
    for number, criterion in enumerate(criteria):
        if isinstance(criterion, _Pattern):
            for pattern in criterion.spellings:
                hits[haystack.rows_with(pattern), number] = True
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


def _criterion(item: Any, parameter: str, role: str | None) -> _Criterion:
    if isinstance(item, re.Pattern) and isinstance(item.pattern, str):
        return _Pattern(item.pattern, patterns.spellings(item))
    if isinstance(item, str) and item:
        return _Pattern(item, _spellings(item, f"{parameter} pattern {item!r}"))
    if isinstance(item, NamedPattern):
        source = item.pattern.replace(_ROLE, f"{re.escape(role)}|") if role else item.pattern
        spellings = _spellings(source, f"{parameter} pattern {source!r} of {item.name!r}")
        return _Pattern(item.name, spellings, item.name, item.cut)
    if parameter == "always_mask":
        others = "or a dict of them by name, since it replaces only the words that match"
    elif isinstance(item, Topic):
        return item
    elif callable(item):
        return _Function(getattr(item, "__name__", type(item).__name__), item)
    else:
        others = "Topics, or functions from a sentence to True or False"
    raise ValueError(f"{parameter} takes regular expressions, {others}; got {item!r}.")


def _spellings(source: str, described: str) -> tuple[re.Pattern[str], ...]:
    try:
        return patterns.spellings(patterns.compiled(source))
    except ValueError as error:
        raise ValueError(f"{described} {error}") from None
