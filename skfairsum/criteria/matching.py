"""Apply `always_keep`, `always_drop` and `always_mask` to texts and sentences."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from skfairsum._core.guards import refuse
from skfairsum._core.warn import warn
from skfairsum.criteria import patterns, topics
from skfairsum.criteria.doubts import doubt
from skfairsum.text.findings import Action, Finding
from skfairsum.text.rewriting import Edit, Rewriting
from skfairsum.text.spelling import respelled

PARAMETERS = ("always_keep", "always_drop", "always_mask")
# The term {subject} matches a person's mask. `Criteria.of` adds the role at the comment.
_ROLE = "(?#role)"
SUBJECT = rf"{_ROLE}(?<=\[)(?:person|name|someone)(?: \w+)?\]?"
_WRAP = re.compile(r" ?(?<!\n)\n(?! ?\n) ?")


@dataclass(frozen=True)
class NamedPattern:
    """A regular expression that ignores case, under the name that a criteria file gave it."""

    name: str
    pattern: str
    cut: str = "sentence"  # or "remark": of a sentence that also tells a fact, only the remark goes


@dataclass(frozen=True)
class Criterion:
    name: str
    label: str  # what a mask shows: never the pattern, which may hold the very words
    spellings: tuple[re.Pattern[str], ...] = ()  # as typed, and in plain spelling if that differs
    cut: str = "sentence"
    test: Any = None  # a topic or a function, in place of a pattern


class Matches(NamedTuple):
    """For each sentence, what the criteria demand, and the name of the one that does."""

    must_stay: np.ndarray
    must_go: np.ndarray
    names: np.ndarray  # None where none matched
    counts: Mapping[str, int]  # sentences by criterion, whether or not an earlier one matched too
    remarks_only: np.ndarray  # it must go, and every criterion that says so cuts only the remark


@dataclass(frozen=True)
class Criteria:
    keep: Sequence[Criterion] = ()
    drop: Sequence[Criterion] = ()
    mask: Sequence[Criterion] = ()
    role: str | None = None  # what the scrubber calls the subject, without "the"

    @classmethod
    def of(
        cls, always_keep: Any, always_drop: Any, always_mask: Any = None, role: str | None = None
    ) -> Self:
        given = zip(PARAMETERS, (always_keep, always_drop, always_mask), strict=True)
        keep, drop, mask = (
            [_criterion(item, parameter, role) for item in listed(items, parameter)]
            for parameter, items in given
        )
        return cls(keep, drop, mask, role)

    @property
    def names(self) -> list[str]:
        return [criterion.name for criterion in (*self.keep, *self.drop, *self.mask)]

    def check(self, refuses: bool = False) -> None:
        """Warn of, or refuse, each pattern that is probably a mistake."""
        complain = partial(refuse, "doubtful pattern") if refuses else warn
        for parameter, criteria in zip(PARAMETERS, (self.keep, self.drop, self.mask), strict=True):
            for one in (one for one in criteria if one.spellings):
                found = doubt(one.spellings[0])
                if criteria is self.drop and any(one.spellings == k.spellings for k in self.keep):
                    found = "is in always_keep too, which outranks it. Remove one of them"
                if found:
                    complain(f"The pattern of the {parameter} criterion {one.name!r} {found}.")

    def match(self, forms: Sequence[str], owners: np.ndarray | None = None) -> Matches:
        """The first criterion to match any form of a sentence decides. Keeping comes first.

        `owners` gives each form's sentence. By default each is a sentence of its own.
        """
        owners = np.arange(len(forms)) if owners is None else owners
        criteria = [*self.keep, *self.drop]
        hits = np.zeros((owners.max(initial=-1) + 1, len(criteria) + 1), bool)
        hits[:, -1] = True  # the last column stands for no criterion
        if criteria:
            _mark(hits, criteria, forms, owners)
        first, names = hits.argmax(axis=1), np.array([*(c.name for c in criteria), None], object)
        must_stay = first < len(self.keep)
        must_go = ~must_stay & (first < len(criteria))
        counts = {name: int(hits[:, names == name].any(axis=1).sum()) for name in names[:-1]}
        goes_whole = hits[:, [*(c.cut != "remark" for c in criteria), False]].any(axis=1)
        return Matches(must_stay, must_go, names[first], counts, must_go & ~goes_whole)

    def masks(self, text: str) -> list[Finding]:
        """What `always_mask` finds in the text as it is, or in its plain spelling, in order."""
        if not self.mask:
            return []
        plain = respelled(text)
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


def _mark(
    hits: np.ndarray, criteria: Sequence[Criterion], forms: Sequence[str], owners: np.ndarray
) -> None:
    """Fill in a row for each sentence and a column for each criterion."""
    haystack = patterns.Haystack(forms)
    own_topics = tuple(one.test for one in criteria if isinstance(one.test, topics.Topic))
    on_topic = iter(topics.match(own_topics, forms).T if own_topics else ())  # encoded only once
    for one, column in zip(criteria, hits.T, strict=False):
        if isinstance(one.test, topics.Topic):
            column[owners[next(on_topic)]] = True
        elif one.test is not None:
            column[owners[[row for row, form in enumerate(forms) if one.test(form)]]] = True
        for pattern in one.spellings:
            for row in haystack.candidates(pattern):
                column[owners[row]] = column[owners[row]] or bool(pattern.search(forms[row]))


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
    if name in PARAMETERS:
        mend = "and what read_criteria returns goes to set_params(**criteria)"
    raise ValueError(
        f"A dict for {parameter} gives each name a regular expression as a string, {mend}; got "
        f"{name!r}: {pattern!r:.80}."
    )


def _criterion(item: Any, parameter: str, role: str | None) -> Criterion:
    if isinstance(item, str) and item:
        item = patterns.compiled(item, f"{parameter} pattern {item!r}")
    if isinstance(item, re.Pattern) and isinstance(item.pattern, str):
        return Criterion(item.pattern, "masked", patterns.spellings(item))
    if isinstance(item, NamedPattern):
        source = item.pattern.replace(_ROLE, f"{re.escape(role)}|") if role else item.pattern
        pattern = patterns.compiled(source, f"{parameter} pattern {source!r} of {item.name!r}")
        return Criterion(item.name, item.name, patterns.spellings(pattern), item.cut)
    if parameter == "always_mask":
        others = "or a dict of them by name, since it replaces only the words that match"
    elif isinstance(item, topics.Topic):
        return Criterion(item.name, item.name, test=item)
    elif callable(item):
        name = getattr(item, "__name__", type(item).__name__)
        return Criterion(name, name, test=item)
    else:
        others = "Topics, or functions from a sentence to True or False"
    raise ValueError(f"{parameter} takes regular expressions, {others}; got {item!r}.")
