"""Find where each sentence of a text starts and ends.

Two properties make summaries split again into the sentences they were made of: a blank line
always ends a sentence, and every sentence, taken alone, splits into just itself.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import sentencex

from skfairsum._core.warn import warn
from skfairsum.text import lines, stops
from skfairsum.text.rewriting import Span, trimmed
from skfairsum.text.spelling import respelled

MAX_SENTENCE_LENGTH = 1_000
_MAX_BLOCK = 20_000  # bounds the time that sentencex takes
_MAX_ENUMERATOR = 10  # characters, as in "10.12.3. "

# Forms set their fields apart with " | ", with bullets, or with a dash before a label, as in
# "Floors - Remarks: wet". Lookbehinds follow the first character, so the engine can skip to it.
_BREAKS = {
    "\n": re.compile(r"\n"),
    "|": re.compile(r"\|(?<!\S\|)(?!\S)"),
    ":": re.compile(r"-(?<=\S -)(?= [A-Z][A-Za-z]+:)"),
    **{bullet: re.compile(f"(?={bullet})") for bullet in stops.BULLETS},
}
_ENUMERATOR = re.compile(r"\W{0,3}(?:\d{1,3}(?:\.\d\d?){0,2}|[ivx]{1,5}|[IVX]{1,5})[.)]")
_WORD = re.compile(r"\w")
# sentencex lists no languages, and gives English rules to any that it lacks. No other rules
# split this as those do.
_PROBE = "See Calif. Doe and Messrs. Roe. Got an A. The end: no. 5; or Jan. Then 3. Mai z.B. so."
_NEED_NO_RULES = ("en", "zh")  # Chinese has a full stop of its own, which all rules know


@dataclass(frozen=True)
class Splitter:
    """The built-in rules for a language, or the user's own function."""

    language: str = "en"
    custom: Callable[[str], Iterable[Any]] | None = None

    def __call__(self, text: str) -> list[Span]:
        if self.custom is not None:
            return _locate(self.custom(text), text) if text.strip() else []
        spelling = respelled(text)
        spans = self._split(spelling.text)
        return [spelling.original_span(*span) for span in spans] if spelling.passes else spans

    def _split(self, text: str) -> list[Span]:
        masked, wraps, spans = stops.masked(text, self.language == "en"), lines.wraps(text), []
        for start, end in _blocks(text, wraps):
            spans += _sentences(text, masked, start, end, self.language)
        if not wraps or spans == [(0, len(text))]:
            return spans
        return [settled for span in spans for settled in self._alone(text, *span)]

    def _alone(self, text: str, start: int, end: int) -> list[Span]:
        """Split a wrapped sentence again on its own, as it would be split in a summary."""
        if text.find("\n", start, end) < 0:
            return [(start, end)]
        return [(start + a, start + b) for a, b in self._split(text[start:end])]


def splitter_for(language: Any, custom: Any = None) -> Splitter:
    if custom is not None and not callable(custom):
        raise ValueError(f"splitter must be None or a function of one text; got {custom!r}.")
    if not isinstance(language, str):
        raise ValueError(f'language must be a code such as "en"; got {language!r}.')
    code = language.strip().lower().replace("_", "-").partition("-")[0]  # "de" for "de_AT.UTF-8"
    return Splitter(code, custom)


def warn_if_unknown(splitter: Splitter) -> None:
    if (code := splitter.language) in _NEED_NO_RULES or splitter.custom is not None:
        return
    if sentencex.segment(code, _PROBE) == sentencex.segment("en", _PROBE):
        warn(
            f"There are no sentence rules for language={code!r}, so the English ones are used. "
            'Give a code such as "de" or "pt-BR", or pass your own splitter=.'
        )


def _blocks(text: str, wraps: set[int]) -> Iterator[Span]:
    """Stretches that no sentence crosses."""
    start, gaps = 0, [(len(text), len(text))]
    for sign in filter(text.__contains__, "\n|:" if text.isascii() else _BREAKS):
        gaps += [gap.span() for gap in _BREAKS[sign].finditer(text) if gap.start() not in wraps]
    for end, following in sorted(gaps):
        if end - start > _MAX_BLOCK:
            yield from _within(_MAX_BLOCK, (". ", "! ", "? ", "。", " "), text, start, end)
        elif end > start:
            yield start, end
        start = following


def _sentences(text: str, masked: str, start: int, end: int, language: str) -> list[Span]:
    spans: list[Span] = []
    cut = start
    for piece in sentencex.segment(language, masked[start:end]):
        here, cut = cut, cut + len(piece)
        is_usual = here == start and _MAX_ENUMERATOR < cut - here <= MAX_SENTENCE_LENGTH
        if is_usual and piece[0].isalnum():
            spans.append((start, start + len(piece.rstrip())))
        elif _WORD.search(text, here, cut):
            if cut < end and _ENUMERATOR.fullmatch(text[start:cut].strip()):
                continue
            spans += _capped(text, start, cut)
        elif spans and here == start and cut - spans[-1][0] <= MAX_SENTENCE_LENGTH:
            spans[-1] = trimmed(text, spans[-1][0], cut)  # stray marks trail the sentence before
        else:
            continue
        start = cut
    return spans if start == end else spans + _capped(text, start, end)


def _capped(text: str, start: int, end: int) -> list[Span]:
    spans = _within(MAX_SENTENCE_LENGTH, (". ", "; ", ", ", " "), text, start, end)
    return [trimmed(text, a, b) for a, b in spans if text[a:b].strip()]


def _within(most: int, marks: Sequence[str], text: str, start: int, end: int) -> Iterator[Span]:
    """Cut a run-on after the strongest mark in the second half of each piece, or between words."""
    while (limit := start + most) < end:
        found = ((text.rfind(mark, start + most // 2, limit), len(mark)) for mark in marks)
        edges = (at for at in range(limit, start, -1) if not _WORD.match(text, at - 1))
        cut = next(chain((at + size for at, size in found if at >= 0), edges), limit)
        yield start, cut
        start = cut
    if end > start:
        yield start, end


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
        spans.append(trimmed(text, start, end))
        position = end
    return [(start, end) for start, end in spans if start < end]
