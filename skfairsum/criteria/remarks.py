"""Divide the sentences that hold both a remark and a fact, so that only the remark is dropped."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from skfairsum.criteria import clauses
from skfairsum.criteria.matching import Criteria, Matches
from skfairsum.criteria.patterns import Haystack
from skfairsum.text.rewriting import Span
from skfairsum.text.sentences import Sentences
from skfairsum.text.spelling import respelled
from skfairsum.text.stops import TICK_BOXES


@dataclass(frozen=True, eq=False)
class Pieces:
    """The rows of an explanation: whole sentences, and the pieces of the divided ones."""

    rows: Sentences
    sentence: np.ndarray  # the number of the sentence that each is from
    must_go: np.ndarray
    names: np.ndarray  # of the criterion that decides, or None

    @classmethod
    def of(cls, sentences: Sentences, criteria: Criteria, matches: Matches) -> Pieces:
        patterns = {one.name: one.spellings[-1] for one in criteria.drop if one.cut == "remark"}
        asked = np.flatnonzero(matches.remarks_only).tolist()
        cuts = {at: found for at in asked if (found := _cuts(sentences, at, patterns))}
        if not cuts:
            return cls(sentences, np.arange(len(sentences.spans)), matches.must_go, matches.names)
        rows, sentence, is_cut = sentences.divided(cuts)
        is_whole = ~np.isin(sentence, list(cuts))
        names = matches.names[sentence]
        names[~is_whole] = None
        names[is_cut] = [name for own in cuts.values() for name in own.values()]
        return cls(rows, sentence, is_cut | (is_whole & matches.must_go[sentence]), names)


def _cuts(
    sentences: Sentences, at: int, patterns: Mapping[str, re.Pattern[str]]
) -> dict[Span, str]:
    """What to cut from one sentence, as spans of its text, each with its criterion's name."""
    if any(box in sentences.strings[at] for box in TICK_BOXES):
        return {}  # a cut could leave a box beside another's label
    find = partial(_matches, patterns)
    offset, wording = int(sentences.spans[at, 0]), respelled(sentences.strings[at])
    found = find(wording.text)
    if sentences.rewritings is not None:  # "she is old" matches, and "they are old" does not
        scrubbing = sentences.rewritings[sentences.layout.owner[at]]
        first, stop = scrubbing.original_span(*sentences.spans[at].tolist())
        original = respelled(scrubbing.original[first:stop])
        for span, name in find(original.text).items():
            start, end = scrubbing.new_span(*(first + n for n in original.bare_span(*span)))
            found[wording.new_span(max(start - offset, 0), end - offset)] = name
    cuts = {}
    for span, name in clauses.cuts(wording.text, found, find).items():
        start, end = wording.original_span(*span)
        cuts[offset + start, offset + end] = name
    return cuts


def _matches(patterns: Mapping[str, re.Pattern[str]], sentence: str) -> dict[Span, str]:
    found: dict[Span, str] = {}
    line = sentence.replace("\n", " ")
    whole = Haystack([line])
    for name, pattern in patterns.items():
        # A block with `unless` matches only once, so hide each match and search again.
        rest, haystack = line, whole
        while haystack.candidates(pattern) and (match := pattern.search(rest)):
            start, end = match.start(match.lastindex or 0), match.end()
            if not rest[start:end].strip("~"):
                break
            found.setdefault((start, end), name)
            rest = rest[:start] + "~" * (end - start) + rest[end:]
            haystack = Haystack([rest])
    return found
