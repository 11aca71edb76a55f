"""A page's lines, from where its words stand. Lengths are in points, down and to the right."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from skfairsum.io.documents.symbols import BOXES
from skfairsum.text.stops import BULLETS

MARKER = re.compile(rf"[{BULLETS}*–·-]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)]")  # of a list's item
# Latin, Greek or Cyrillic letters, but not a scale's "A B C D" or a row of marks.
_SPACED = re.compile(r"(?i)(?!abcd|(.)\1\1)[a-zÀ-ӿ]{2}[a-zÀ-ӿ.,:'’&-]+")
_BLANK = re.compile(r"_{3,}")  # a line to write on


class Line(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_aside: bool = False  # it is no part of the paragraph that runs past it
    words: Sequence["Line"] = ()  # while its page is being ordered

    @property
    def height(self) -> float:
        return self.bottom - self.top


Word = Line  # its text is empty where it is hidden, and only takes room


class Page(NamedTuple):
    height: float
    lines: list[Line]  # in the order of reading


def are_level(one: Line, other: Line) -> bool:
    if one.bottom < other.top or other.bottom < one.top:  # the usual case, done quickly
        return False
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    return overlap >= 0.4 * min(one.bottom - one.top, other.bottom - other.top)


def rows_of(words: list[Word]) -> list[list[Word]]:
    """Words that are drawn one after another on the same level."""
    rows: list[list[Word]] = []
    may_go_left = any(_is_right_to_left(word.text) for word in words if not word.text.isascii())
    whole: list[Word] = []
    for word in _unspaced(words):
        if whole and (joined := _joined(whole, word)):
            whole[-1] = joined
        else:
            whole.append(word)
    for word in whole:
        row = rows[-1] if rows else []
        if row and are_level(row[-1], word) and (may_go_left or word.left >= row[-1].left):
            row.append(word)
        else:
            rows.append([word])
    return rows


def _unspaced(words: list[Word]) -> Iterator[Word]:
    """Letters that are evenly spaced out, as in a heading or a letterhead's name, are one word."""
    for is_letter, run in groupby(words, lambda word: len(word.text) == 1):
        own = list(run)
        if not is_letter or len(own) < 4 or not _SPACED.fullmatch("".join(w.text for w in own)):
            yield from own
            continue
        gaps = [b.left - a.right if are_level(a, b) else math.inf for a, b in pairwise(own)]
        widest = min(1.3 * median(gaps), 0.6 * own[0].height)
        cuts = [at for at, gap in enumerate(gaps, 1) if not 0 < gap < widest]
        for first, stop in pairwise([0, *cuts, len(own)]):
            text = "".join(word.text for word in own[first:stop])
            yield own[first]._replace(text=text, right=own[stop - 1].right)


def _joined(earlier: list[Word], word: Word) -> Word | None:
    """One word of the last and this one, if they are a drop cap's word or a fraction."""
    last = earlier[-1]
    if len(last.text) == 1 and last.text.isupper() and last.height > 1.8 * word.height:
        is_beside = are_level(last, word) and abs(word.left - last.right) < word.height
        if is_beside and word.bottom < last.bottom - word.height:
            return word._replace(text=last.text + word.text, left=last.left)
    elif len(earlier) > 1 and last.text.isdigit() and word.text[:1].isdigit():
        before = earlier[-2]
        is_stacked = last.bottom + 1 < before.bottom < word.bottom - 1 and word.left < last.right
        if is_stacked and 0 < word.left - before.right + 1 < before.height:
            return before._replace(
                text=f"{last.text}/{word.text}", left=last.left, right=word.right
            )
    return None


def cells_of(words: list[Word]) -> Iterator[Line]:
    """A row, cut where a gap parts two cells. Justified text has wide gaps too, but all alike."""
    height = max(word.height for word in words)
    gaps = [max(b.left - a.right, a.left - b.right) for a, b in pairwise(words)]
    start = int(bool(MARKER.fullmatch(words[0].text)))
    least = min(gaps[start:], default=0)
    has_box = any(word.text[:1] in BOXES or word.text[-1:] in BOXES for word in words)
    widest = max(0.7 * height, 2.5 * min(least, height))
    cuts = [at for at, gap in enumerate(gaps, 1) if gap > widest and at > start]
    for first, stop in pairwise([0, *([] if has_box else cuts), len(words)]):
        yield line_of(words[first:stop])


def _is_right_to_left(text: str) -> bool:
    return unicodedata.bidirectional(text[:1] or " ") in ("R", "AL")


def line_of(words: Sequence[Word]) -> Line:
    if len(words) == 1 and words[0].text.isalnum():  # a table's usual cell, done quickly
        return Line(*words[0][:5], words=words)
    # Words that run from right to left may be drawn from the left.
    ordered = words
    if not all(word.text.isascii() for word in words):
        runs = groupby(words, lambda word: _is_right_to_left(word.text))
        turned = (sorted(run, key=lambda w: -w.left) if is_back else run for is_back, run in runs)
        ordered = [word for run in turned for word in run]
    texts, lefts, tops, rights, bottoms, _, _ = zip(*ordered, strict=True)
    text = " ".join(filter(None, _BLANK.sub(" ", " ".join(texts)).split(" ")))
    if not text.isascii():
        text = re.sub("^\ufffd( |$)", "• ", text)  # an unknown symbol that opens a line
        # PDFium gives a character past U+FFFF as its two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Line(text, min(lefts), median(tops), max(rights), median(bottoms), words=words)
