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

from skfairsum._core.lazy import cached_property

Span = tuple[int, int]

MAX_SENTENCE_LENGTH = 1_000
_MAX_WRAPPED_LINE = 120
_MIN_WRAPPED_LINE = 25
_MAX_BLOCK = 20_000

_NEWLINES = "\n\r\v\f\x85\u2028\u2029"
_NEWLINE = re.compile(f"([{_NEWLINES}](?:(?<=\r)\n)?)")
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
_WIDE_SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
# sentencex lets an unclosed quote or bracket swallow the rest, and crashes on lone surrogates
# and on some spaces outside ASCII.
_HIDDEN = re.compile(
    f"[{re.escape(_OPENERS + _CLOSERS + _NEWLINES)}{_WIDE_SPACES}\ud800-\udfff]"
    r"(?:(?<!\w['’])|(?!\w))"
)
_LOWER_CASE_START = re.compile(r"[.!?](?:(?<=[^\W\d_]{2}\.)|(?<=[!?]))\s+[a-z]")
_ABBREVIATION = re.compile(
    r"\b(?:etc|vs|approx|appx|min|mins|hr|hrs|ft|sq|lb|lbs|oz|dept|esp|incl|misc|al|cf|ie|eg|pg)$",
    re.IGNORECASE,
)
# Naming the ASCII letters spares most characters the slow lookup behind \w.
_MAY_SPLIT = re.compile(r"[^A-Za-z0-9\w ,'’\"()/&%$#+=:;-]")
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
            return self._split(text)
        return _locate(self.custom(text), text) if text.strip() else []

    def _split(self, text: str) -> list[Span]:
        spans, known = [], self._known_blocks
        for offset, block in _blocks(text):
            if len(block) == len(text):
                return self._settled(block, is_whole=True)
            if block not in known:
                known[block] = self._settled(block, is_whole=False)
            spans += [(offset + start, offset + end) for start, end in known[block]]
        return spans

    def _settled(self, block: str, is_whole: bool) -> list[Span]:
        """Out of context a sentence may split further; do it now, so that it stays whole later."""
        spans = []
        for start, end in _split_block(block, self.language):
            if _MAY_SPLIT.search(block, start, end - 1) and not (
                is_whole and end - start == len(block)
            ):
                spans += [(start + a, start + b) for a, b in self._split(block[start:end])]
            else:
                spans.append((start, end))
        return spans

    @cached_property
    def _known_blocks(self) -> dict[str, list[Span]]:
        """Forms repeat their headings, and a summary repeats many lines of its text."""
        return {}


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
    """The line breaks that are not hard wraps, from last to first."""
    parts, end = _NEWLINE.split(text), len(text)
    lines, breaks = parts[::2], parts[1::2]
    reaches_stop = False  # whether the lines below run on, at full width, to a full stop
    for number in reversed(range(len(breaks))):
        below = lines[number + 1]
        end -= len(below) + len(breaks[number])
        if below.isupper():
            runs_on = reaches_stop and len(below) >= _MIN_WRAPPED_LINE
            reaches_stop = runs_on or any(stop in below for stop in _STOPS)
        else:
            reaches_stop = False
        opens_paragraph = number == 0 or not lines[number - 1].strip()
        if not _is_wrap(lines[number].rstrip(), below, opens_paragraph, reaches_stop):
            yield end, end + len(breaks[number])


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


def _split_block(block: str, language: str) -> list[Span]:
    masked = _HIDDEN.sub(" ", _LOWER_CASE_START.sub(_capitalize, block))
    spans, last = [], 0
    found = [piece["start_index"] for piece in sentencex.get_sentence_boundaries(language, masked)]
    for cut, following in pairwise([*found[1:], len(block)]):
        if block[cut - 1] != " ":
            cut = _before_opening_marks(block, cut)
        if cut - last < 12 and _ENUMERATOR.fullmatch(block[last:cut].strip()):
            continue
        has_words = (
            cut < following and block[cut].isalnum() and last < cut and block[last].isalnum()
        )
        if has_words or (_WORD.search(block, cut, following) and _WORD.search(block, last, cut)):
            if has_words and cut - last <= MAX_SENTENCE_LENGTH:  # the usual case, done quickly
                spans.append((last, last + len(block[last:cut].rstrip())))
            else:
                spans += _capped(block, last, cut)
            last = cut
    return spans + _capped(block, last, len(block))


def _capped(block: str, start: int, end: int) -> list[Span]:
    spans = []
    while end - start > MAX_SENTENCE_LENGTH:
        cut = _best_cut(block, start, start + MAX_SENTENCE_LENGTH, (". ", "; ", ", ", " "))
        spans += _trimmed(block, start, cut)
        start = cut
    return spans + _trimmed(block, start, end)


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
