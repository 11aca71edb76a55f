"""Find where each sentence of a text starts and ends.

Two properties make summaries split again into the sentences they were made of: a blank line
always ends a sentence, and every sentence, taken alone, splits into just itself.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import sentencex

Span = tuple[int, int]

MAX_SENTENCE_LENGTH = 1_000
_MAX_WRAPPED_LINE = 120
_MIN_WRAPPED_LINE = 25
_MAX_BLOCK = 20_000

_NEWLINES = "\n\r\v\f\x85\u2028\u2029"
_NEWLINE = re.compile(f"\r\n|[{_NEWLINES}]")
_STOPS = ".!?…。！？।؟"
_OPENERS = "([{“‘«‹„（「『【《"
_CLOSERS = ")]}”’»›）」』】》\"'`"
# Forms set their fields apart with " | ", with bullets, or with a dash before a label, as in
# "Floors - Remarks: wet". Lookbehinds follow the first character, so the engine can skip to it.
_FIELD_BREAK = re.compile(
    r"[-|•▪●◦‣](?:(?<=\s\|)(?=\s)|(?<=\S -)(?= [A-Z][A-Za-z]+:)|(?<=\S  -)(?= [A-Z][A-Za-z]+:)"
    r"|(?<![-|]))"
)
_BULLET = re.compile(r"\s*(?:[-*+–—·>]|\(?\d{1,3}[.)]|\(?[a-z]\))\s")
_ENUMERATOR = re.compile(r"\W{0,3}\d{1,3}[.)]")
_WORD = re.compile(r"\w")
# sentencex lets an unclosed quote or bracket swallow the rest, and raises on lone surrogates.
_HIDDEN = re.compile(
    f"[{re.escape(_OPENERS + _CLOSERS + _NEWLINES)}\ud800-\udfff]" r"(?:(?<!\w['’])|(?!\w))"
)
_LOWER_CASE_START = re.compile(r"[.!?](?:(?<=[^\W\d_]{2}\.)|(?<=[!?]))\s+[a-z]")
_ABBREVIATION = re.compile(
    r"\b(?:etc|vs|approx|appx|min|mins|hr|hrs|ft|sq|lb|lbs|oz|dept|esp|incl|misc|al|cf|ie|eg|pg)$",
    re.IGNORECASE,
)
_MAY_SPLIT = re.compile(r"[^\w ,'’\"()/&%$#+=:;-]")
_JOINING_WORDS = frozenset(
    ("a", "an", "the", "and", "or", "but", "of", "to", "for", "with", "from", "by", "at", "that")
)


@dataclass(frozen=True)
class Splitter:
    """The built-in rules for a language, or the user's own function."""

    language: str = "en"
    custom: Callable[[str], Iterable[Any]] | None = None

    def __call__(self, text: str) -> list[Span]:
        if self.custom is None:
            return _split(text, self.language)
        return _locate(self.custom(text), text) if text.strip() else []


def _split(text: str, language: str) -> list[Span]:
    spans = [
        (offset + start, offset + end)
        for offset, block in _blocks(text)
        for start, end in _split_block(block, language)
    ]
    settled = []
    for start, end in spans:
        # Out of context a sentence may split further; do it now, so that it stays whole later.
        if end - start < len(text) and _MAY_SPLIT.search(text, start, end - 1):
            settled += [(start + a, start + b) for a, b in _split(text[start:end], language)]
        else:
            settled.append((start, end))
    return settled


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Stretches that no sentence crosses, with their offsets."""
    gaps = list(_line_breaks(text))
    gaps += [(m.start(), m.start() + (m[0] in "-|")) for m in _FIELD_BREAK.finditer(text)]
    start = 0
    for end, following in [*sorted(gaps), (len(text), len(text))]:
        while end - start > _MAX_BLOCK:  # bounds the time that sentencex takes
            cut = _best_cut(text, start, start + _MAX_BLOCK, (". ", "! ", "? ", "。", " "))
            yield start, text[start:cut]
            start = cut
        if end > start:
            yield start, text[start:end]
        start = following


def _line_breaks(text: str) -> Iterator[Span]:
    """The line breaks that are not hard wraps."""
    lines = _NEWLINE.split(text)
    reaches_stop = False  # whether the lines below run on, at full width, to a full stop
    for number, match in reversed(list(enumerate(_NEWLINE.finditer(text)))):
        below = lines[number + 1]
        if below.isupper():
            runs_on = reaches_stop and len(below) >= _MIN_WRAPPED_LINE
            reaches_stop = runs_on or any(stop in below for stop in _STOPS)
        else:
            reaches_stop = False
        opens_paragraph = number == 0 or not lines[number - 1].strip()
        if not _is_wrap(lines[number].rstrip(), below, opens_paragraph, reaches_stop):
            yield match.span()


def _is_wrap(above: str, below: str, opens_paragraph: bool, capitals_run_on: bool) -> bool:
    if not above or len(above) > _MAX_WRAPPED_LINE or not below.strip():
        return False
    if above.rstrip(_CLOSERS)[-1:] in _STOPS + ":" or _BULLET.match(below):
        return False
    last_word = above.rsplit(None, 1)[-1]
    if above[-1] == "," or (last_word != "A" and last_word.lower() in _JOINING_WORDS):
        return True
    # A first line may be short because its sentence began mid-line in the original.
    if len(above) < _MIN_WRAPPED_LINE and not opens_paragraph:
        return False
    if below.lstrip().lstrip(_OPENERS + "\"'")[:1].islower():
        return True
    return capitals_run_on and not any(map(str.islower, last_word))


def _split_block(block: str, language: str) -> Iterator[Span]:
    masked = _HIDDEN.sub(" ", _LOWER_CASE_START.sub(_capitalize, block))
    cuts = [0]
    found = [piece["start_index"] for piece in sentencex.get_sentence_boundaries(language, masked)]
    for cut, following in pairwise([*found[1:], len(block)]):
        if block[cut - 1] != " ":
            cut = _before_opening_marks(block, cut)
        last = cuts[-1]
        is_number = cut - last < 12 and _ENUMERATOR.fullmatch(block[last:cut].strip())
        if not is_number and _WORD.search(block, cut, following) and _WORD.search(block, last, cut):
            cuts.append(cut)
    for start, end in pairwise([*cuts, len(block)]):
        while end - start > MAX_SENTENCE_LENGTH:
            cut = _best_cut(block, start, start + MAX_SENTENCE_LENGTH, (". ", "; ", ", ", " "))
            yield from _trimmed(block, start, cut)
            start = cut
        yield from _trimmed(block, start, end)


def _capitalize(match: re.Match[str]) -> str:
    """Make "it was fine. take it" look like two sentences; sentencex needs the capital."""
    stop = match.start()
    if match[0][0] == "." and _ABBREVIATION.search(match.string, max(stop - 7, 0), stop):
        return match[0]
    return match[0].upper()


def _before_opening_marks(block: str, cut: int) -> int:
    """Hand the quotes and brackets that open a sentence back to it."""
    moved = cut
    while moved and block[moved - 1] in _OPENERS + "\"'`":
        moved -= 1
    opens = moved == 0 or block[moved - 1].isspace() or block[moved : moved + 1] in _OPENERS
    return moved if opens else cut


def _best_cut(text: str, start: int, limit: int, marks: tuple[str, ...]) -> int:
    """Where to cut a run-on: after the strongest mark in its second half, else between words."""
    for mark in marks:
        if (at := text.rfind(mark, (start + limit) // 2, limit)) >= 0:
            return at + len(mark)
    return next((at for at in range(limit, start, -1) if not _WORD.match(text, at - 1)), limit)


def _trimmed(text: str, start: int, end: int) -> list[Span]:
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return [(start, start + len(piece.rstrip()))] if piece else []


def _locate(pieces: Iterable[Any], text: str) -> list[Span]:
    """Spans for what the user's splitter returned: sentences, or (start, end) pairs."""
    spans: list[Span] = []
    position = 0
    for piece in pieces:
        if isinstance(piece, str):
            start = text.find(piece.strip(), position)
            end = start + len(piece.strip())
        elif isinstance(piece, tuple | list) and len(piece) == 2:
            start, end = map(int, piece)
        else:
            start = end = -1
        if not position <= start <= end <= len(text):
            raise ValueError(
                f"splitter returned {piece!r:.60}, which is not the next part of its text. It must "
                "return the text's own sentences, unchanged and in order, or (start, end) pairs."
            )
        spans += _trimmed(text, start, end)
        position = end
    return spans
