"""The words of one text in plain spelling, and what stands between them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, compress

from skfairsum._core.runtime import cached_property
from skfairsum.text.lines import wraps

# "[NAME]" is a name that someone masked, and "(s)he" is one word.
WORD = r"(?:\w+(?:(?<=\b[sS])/[hH][eE]\b)?|\[[A-Z]+\]|\([sS]\)[hH][eE]\b)(?:'\w+)?"
_ANY = f"({WORD})"
# The same, and faster, for a text with no "s/he".
_SIMPLE = re.compile(r"([\w\[](?:(?<=\w)\w*+|[A-Z]++\])(?:'\w++)?)")
_EITHER = re.compile(r"[/)][hH]")
_IN_A_WORD = re.compile(r"'(?=\w)")
_OPENS = re.compile(r"[.!?\n|•。]|[\u2600-\u27bf\U0001f000-\U0001faff]")
_BLANKS = [""] * 8


class Tokens:
    """Parallel lists. Blanks pad them, so that a look past either end finds no word."""

    def __init__(self, text: str, word: re.Pattern[str]) -> None:
        if word.pattern == _ANY and not _EITHER.search(text):
            word = _SIMPLE
        pieces = word.split(text)
        edges = [*accumulate(map(len, pieces))]
        self.text, self.count = text, len(pieces) // 2
        self.starts, self.ends = edges[::2], edges[1::2]
        self.gaps = pieces[::2] + _BLANKS  # before each word
        self.written = pieces[1::2] + _BLANKS
        self.words = [*map(str.lower, self.written)]
        self.vocabulary = set(self.words)
        self.stems = self.words.copy()
        for mark in _IN_A_WORD.finditer(text) if "'" in text else ():
            at = bisect_right(self.ends, mark.start())
            self.stems[at] = stem = self.words[at].partition("'")[0]
            self.vocabulary.add(stem)

    def follows(self, at: int) -> bool:
        """Whether only a space or a line wrap parts a word from the one before."""
        if not 0 < at < self.count:
            return False
        gap = self.gaps[at]
        if gap == " ":
            return True
        return gap.strip(" ") == "\n" and self.ends[at - 1] + gap.index("\n") in self._wraps

    def before(self, at: int) -> str:
        """The word before, if nothing parts the two."""
        return self.words[at - 1] if self.follows(at) else ""

    def after(self, at: int) -> str:
        """The word after, if nothing parts the two."""
        return self.words[at + 1] if self.follows(at + 1) else ""

    def opens_sentence(self, at: int) -> bool:
        if at == 0:
            return True
        return bool(_OPENS.search(self.gaps[at])) and not self.follows(at)

    def within(self, start: int, end: int) -> range:
        """The words that a span of the text touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end, hi=self.count))

    def places(self, stems: frozenset[str] | set[str]) -> list[int]:
        """Where the words with these stems are."""
        if not (present := self.vocabulary & stems):
            return []
        return [*compress(range(self.count), map(present.__contains__, self.stems))]

    def has_capital(self, at: int) -> bool:
        """Whether a word starts with a capital, and is not all capitals."""
        written = self.written[at]
        return written[:1].isupper() and not written.isupper()

    def is_in_one_case(self, at: int) -> bool:
        """Whether a word's line has no capitals, or nothing else, so that case tells nothing."""
        ends, in_one_case = self._lines
        return in_one_case[bisect_right(ends, self.starts[at])]

    @cached_property
    def in_lower_case(self) -> set[str]:
        return {*filter(str.islower, self.written)}

    @cached_property
    def _lines(self) -> tuple[list[int], list[bool]]:
        lines = self.text.splitlines(keepends=True)
        return [*accumulate(map(len, lines))], [line.islower() or line.isupper() for line in lines]

    @cached_property
    def _wraps(self) -> set[int]:
        return wraps(self.text)
