"""Divide the sentences that hold both a remark and a fact, so that only the remark is dropped."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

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


class Pieces(NamedTuple):
    """The rows of an explanation: whole sentences, and the pieces of the divided ones."""

    rows: Sentences
    sentence: np.ndarray  # the number of the sentence that each is from
    must_go: np.ndarray
    names: np.ndarray  # of the criterion that decides, or None

    @classmethod
    def of(cls, sentences: Sentences, criteria: Criteria, matches: Matches) -> Self:
        asked = np.flatnonzero(matches.remarks_only).tolist()
        # A cut could leave a tick box beside another's label.
        asked = [at for at in asked if set(TICK_BOXES).isdisjoint(sentences.strings[at])]
        if not (cuts := {at: own for at, own in _cuts(sentences, asked, criteria) if own}):
            return cls(sentences, np.arange(len(sentences.spans)), matches.must_go, matches.names)
        rows, sentence, is_cut = sentences.divided(cuts)
        is_whole = ~np.isin(sentence, list(cuts))
        names = np.where(is_whole, matches.names[sentence], np.array(None))
        names[is_cut] = [name for own in cuts.values() for name in own.values()]
        return cls(rows, sentence, is_cut | (is_whole & matches.must_go[sentence]), names)


def _cuts(whole: Sentences, asked: list[int], criteria: Criteria) -> Iterator[tuple[int, Remarks]]:
    """What to cut from each of these sentences, as spans of its text.

    "She is old" matches and "they are old" does not, so remarks are sought in both wordings.
    """
    pairs = [(respelled(whole.strings[at]), respelled(whole.originals.strings[at])) for at in asked]
    remarks = _remarks([*{one.text for pair in pairs for one in pair}], criteria)
    for at, (wording, original) in zip(asked, pairs, strict=True):
        offset, first = int(whole.spans[at, 0]), int(whole.originals.spans[at, 0])
        found = dict(remarks[wording.text])
        if whole.rewritings and original.text != wording.text:
            scrubbing = whole.rewritings[whole.layout.owner[at]]
            for span, name in remarks[original.text].items():
                start, end = scrubbing.new_span(*(first + n for n in original.bare_span(*span)))
                found[wording.new_span(max(start - offset, 0), end - offset)] = name
        cuts = clauses.cuts(wording.text, found, original.text, criteria.role)
        placed = ((wording.original_span(*span), name) for span, name in cuts.items())
        yield at, {(offset + start, offset + end): name for (start, end), name in placed}


def _remarks(sentences: Sequence[str], criteria: Criteria) -> dict[str, Remarks]:
    """Also those that share the subject of an earlier one, as "bald" does in "is old and bald"."""
    found, readings = {sentence: Remarks() for sentence in sentences}, []
    for sentence in sentences:
        readings.append((sentence, 0, "", line := sentence.replace("\n", " ")))
        for added in _ADDED.finditer(line):
            readings += [(sentence, added.start(1), own, added[1]) for own in ("he", "he is")]
    haystack = Haystack([subject + clause for _, _, subject, clause in readings])
    for one in (one for one in criteria.drop if one.cut == "remark"):
        for row in haystack.candidates(one.spellings[-1]):
            sentence, at, subject, clause = readings[row]
            for start, end in _spans(one.spellings[-1], subject + clause):
                if not subject or start < len(subject):
                    found[sentence].setdefault((at + start, at + end - len(subject)), one.name)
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
