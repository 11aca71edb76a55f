"""A PDF's lines, rejoined as the paragraphs that were typed."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from skfairsum.io.documents.pdf.lines import MARKER, Line, Page, are_level
from skfairsum.io.documents.symbols import BOXES
from skfairsum.scrub.lexicon import english_words
from skfairsum.text.stops import BULLETS
from skfairsum.text.words import UNSPACED, word_set

_ENDS = re.compile(r"[.!?:…。।؟][\"'”’)\]]*[\d⁰¹²³⁴-⁹]{0,2}$")
_UNFINISHED = re.compile(r"\b(?:Dr|Prof|Mr|Mrs|Ms|Mx|St|vs|e\.g|i\.e|[A-HJ-Z])\.$")
_JOINING_WORDS = word_set("a an the and or but of to for with from by at that in on as")
_NO_SPACES = re.compile(f"[{UNSPACED}、。，]")
_NARROWEST = 15  # a block of prose, in heights of its lines; an address is narrower
_SHORTEST_COLUMN = 15  # likewise; a table's row is shorter
_LETTERS = r"[^\W\d_]+"
_HYPHENS = "-‐"
_PREFIXES = word_set("anti co cross ex mid non post pre self semi well")
_SUFFIXES = word_set("able age ally ant ate er ers est ful ing ion ions ism ist less ly ness ship")
_CONJUNCTIONS = word_set("and or to")  # as in "first- and second-year"


def paragraphs(pages: list[Page]) -> Iterator[str]:
    layout = _Layout(pages)
    hyphens = Hyphens(" ".join(line.text for page in pages for line in page.lines))
    pieces: list[str] = []
    asides: list[str] = []  # they wait for the end of the paragraph that runs past them
    last: tuple[int, Line] | None = None
    for number, below in ((n, line) for n, page in enumerate(pages) for line in page.lines):
        if below.is_aside:
            asides.append(below.text)
            continue
        if last and layout.runs_on(last[1], below, last[0] == number, len(pieces) == 1):
            if not (_NO_SPACES.match(pieces[-1][-1]) and _NO_SPACES.match(below.text)):
                pieces[-1] = hyphens.ending(pieces[-1], below.text)
        else:
            yield from _tidied(["".join(pieces), *asides])
            pieces, asides = [], []
        pieces.append(below.text)
        last = number, below
    yield from _tidied(["".join(pieces), *asides])


def _tidied(texts: list[str]) -> Iterator[str]:
    return filter(None, (text.replace("\xad", "").lstrip(BULLETS + " ") for text in texts))


class _Layout:
    def __init__(self, pages: list[Page]) -> None:
        pairs = [pair for page in pages for pair in pairwise(page.lines) if _is_below(*pair)]
        steps = [_step(*pair) for pair in pairs]
        wraps = Counter(round(_step(*pair), 1) for pair in pairs if _is_mid_sentence(*pair))
        # From one line of a paragraph to the next, in heights of the line.
        self.leading = max(wraps, key=wraps.__getitem__, default=min([1.3, *steps]))
        self.has_gaps = any(step > 1.2 * self.leading for step in steps)  # between paragraphs
        self.edges: dict[int, float] = {}  # how far right the lines reach, by where they start
        for line in (line for page in pages for line in page.lines):
            start = round(line.left / 10)
            self.edges[start] = max(self.edges.get(start, line.right), line.right)

    def runs_on(self, line: Line, below: Line, is_same_page: bool, is_first: bool) -> bool:
        """Whether the break between two lines is only the layout's."""
        is_under = is_same_page and _is_below(line, below)
        if is_under and _step(line, below) > 1.2 * self.leading:
            return False
        if is_same_page and not is_under and line.top - below.top < _SHORTEST_COLUMN * line.height:
            return False  # another cell of a table
        if not BOXES.isdisjoint(below.text) or line.text[-1] in BOXES:
            return False
        is_ended = _is_ended(line)
        slack = 0.03 if is_ended and not self.has_gaps else 0.15
        is_full = self._is_full(line, below, slack, _NARROWEST if is_first else 0)
        if MARKER.fullmatch(below.text.split()[0]) and (is_ended or not is_full):
            return False
        if _is_mid_sentence(line, below):
            return True
        is_indented = is_under and below.left > line.left + line.height
        is_resized = not 0.8 < below.height / max(line.height, 1) < 1.25
        is_new = is_resized or (is_indented and is_ended and not MARKER.match(line.text))
        return is_full and not is_new and below.text[0] not in BULLETS

    def _is_full(self, line: Line, below: Line, slack: float, narrowest: float) -> bool:
        """Whether the next word had no room. Lines wrapped by their letters need the slack."""
        start = round(line.left / 10)
        edge = max(self.edges.get(at, line.right) for at in range(start - 4, start + 2))
        word = 1 if _NO_SPACES.match(below.text) else len(below.text.split()[0]) + 1
        needed = (below.right - below.left) * word / len(below.text)
        width = edge - line.left
        return width > narrowest * line.height and line.right + needed > edge - slack * width


def _is_below(line: Line, below: Line) -> bool:
    overlaps = below.left < line.right and line.left < below.right + 4 * line.height
    return overlaps and below.top > line.top and not are_level(line, below)


def _step(line: Line, below: Line) -> float:
    return (below.bottom - line.bottom) / max(below.height, 1)


def _is_ended(line: Line) -> bool:
    return bool(_ENDS.search(line.text[-8:])) and not _UNFINISHED.search(line.text[-8:])


def _is_mid_sentence(line: Line, below: Line) -> bool:
    return not _is_ended(line) and (
        below.text.lstrip("(\"'“‘")[:1].islower()
        or line.text.split()[-1] in _JOINING_WORDS
        or bool(re.search(r"\w[-‐\xad]$", line.text[-2:]))
    )


class Hyphens:
    """Whether a hyphen that ends a line is the word's, by the document and then the dictionary."""

    def __init__(self, text: str) -> None:
        text = text.lower().replace("‐", "-")
        self._words = set(re.findall(_LETTERS, text))
        self._pairs = set(re.findall(rf"\b(?=({_LETTERS}-{_LETTERS}))", text))

    def ending(self, line: str, below: str) -> str:
        """The line, ending as it must for the one below to follow it."""
        if line[-1] == "\xad":
            return line[:-1]
        if line[-1] not in _HYPHENS + "–—/" or line[-2:-1] in ("", " ", "-"):
            return line + " "
        left = re.search(rf"({_LETTERS})[{_HYPHENS}]$", line[-50:])
        right = re.match(_LETTERS, below)
        if not left or not right:
            return line
        if self._is_one_word(left[1], right[0]):
            return line[:-1]
        return line + " " * (right[0] in _CONJUNCTIONS and below[right.end() :][:1] == " ")

    def _is_one_word(self, left: str, right: str) -> bool:
        is_capitalised = right[0].isupper() and not (left + right).isupper()
        left, right = left.lower(), right.lower()
        if f"{left}-{right}" in self._pairs:
            return False
        if left + right in self._words:
            return True
        words = english_words()
        if is_capitalised or left + right in words:
            return not is_capitalised
        if right in _SUFFIXES:
            return True
        is_whole = right in words and (len(right) > 2 or right in ("in", "on", "up", "to", "of"))
        return not (len(left) == 1 or (is_whole and (left in words or left in _PREFIXES)))
