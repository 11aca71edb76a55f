"""Divide the sentences that hold both a remark and a fact, so that only the remark is dropped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skfairsum.criteria import clauses
from skfairsum.criteria.clauses import Remarks
from skfairsum.criteria.matching import Criteria, Matches
from skfairsum.criteria.patterns import Haystack
from skfairsum.text.rewriting import Span
from skfairsum.text.sentences import Sentences
from skfairsum.text.spelling import respelled
from skfairsum.text.stops import TICK_BOXES

_JOINT = r"(?:[,;&]| -|\b(?:and|but|yet|plus|although|though|who)\b)"
_ADDED = re.compile(rf"{_JOINT}(?=( (?:(?!{_JOINT}).)+))", re.IGNORECASE)  # the clause after it


@dataclass(frozen=True, eq=False)
class Pieces:
    """The rows of an explanation: whole sentences, and the pieces of the divided ones."""

    rows: Sentences
    sentence: np.ndarray  # the number of the sentence that each is from
    must_go: np.ndarray
    names: np.ndarray  # of the criterion that decides, or None

    @classmethod
    def of(cls, sentences: Sentences, criteria: Criteria, matches: Matches) -> Pieces:
        asked = np.flatnonzero(matches.remarks_only).tolist()
        cuts = {at: found for at in asked if (found := _cuts(sentences, at, criteria))}
        if not cuts:
            return cls(sentences, np.arange(len(sentences.spans)), matches.must_go, matches.names)
        rows, sentence, is_cut = sentences.divided(cuts)
        is_whole = ~np.isin(sentence, list(cuts))
        names = matches.names[sentence]
        names[~is_whole] = None
        names[is_cut] = [name for own in cuts.values() for name in own.values()]
        return cls(rows, sentence, is_cut | (is_whole & matches.must_go[sentence]), names)


def _cuts(sentences: Sentences, at: int, criteria: Criteria) -> Remarks:
    """What to cut from one sentence, as spans of its text."""
    if any(box in sentences.strings[at] for box in TICK_BOXES):
        return {}  # a cut could leave a box beside another's label
    offset, wording = int(sentences.spans[at, 0]), respelled(sentences.strings[at])
    found, original = _remarks(wording.text, criteria), respelled(sentences.originals.strings[at])
    if sentences.rewritings and original.text != wording.text:  # "they are old" matches nothing
        scrubbing = sentences.rewritings[sentences.layout.owner[at]]
        first = int(sentences.originals.spans[at, 0])
        for span, name in _remarks(original.text, criteria).items():
            start, end = scrubbing.new_span(*(first + n for n in original.bare_span(*span)))
            found[wording.new_span(max(start - offset, 0), end - offset)] = name
    cuts = {}
    for span, name in clauses.cuts(wording.text, found, original.text, criteria.role).items():
        start, end = wording.original_span(*span)
        cuts[offset + start, offset + end] = name
    return cuts


def _remarks(sentence: str, criteria: Criteria) -> Remarks:
    """Also those that share the subject of an earlier one, as "bald" does in "is old and bald"."""
    line, found = sentence.replace("\n", " "), Remarks()
    added = [(m.start(1), own, m[1]) for m in _ADDED.finditer(line) for own in ("he", "he is")]
    readings = [(0, "", line), *added]
    haystack = Haystack([subject + clause for _, subject, clause in readings])
    for one in (one for one in criteria.drop if one.cut == "remark"):
        for offset, subject, clause in (
            readings[n] for n in haystack.candidates(one.spellings[-1])
        ):
            for start, end in _spans(one.spellings[-1], subject + clause):
                if not subject or start < len(subject):
                    found.setdefault((offset + start, offset + end - len(subject)), one.name)
    return found


def _spans(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    """A block with `unless` matches only once, so hide each match and search again."""
    while match := pattern.search(text):
        start, end = match.start(match.lastindex or 0), match.end()
        if not text[start:end].strip("~"):
            return
        yield start, end
        text = text[:start] + "~" * (end - start) + text[end:]
        if not Haystack([text]).candidates(pattern):
            return
