"""Tell line breaks that only wrap a long line from those that end a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skfairsum.text.stops import CLOSERS, OPENERS, STOPS
from skfairsum.text.words import word_set

_MAX_WRAPPED_LINE = 120
_MIN_WRAPPED_LINE = 25
_MAX_LINE_BELOW = 160  # joining kept sentences makes lines longer
_BULLET = re.compile(r"\s*(?:[-*+·>☐☑☒]|--|\(?\d{1,3}[.)]|\(?[a-z]\))\s")
_JOINING_WORDS = word_set("a an the and or but of to for with from by at that")


def wraps(text: str) -> set[int]:
    """The positions of the line breaks that fall inside a sentence."""
    lines, end, found = text.split("\n"), len(text), set()
    reaches_stop = False  # whether the lines below run on, at full width, to a full stop
    for number in range(len(lines) - 1, 0, -1):
        above, below = lines[number - 1], lines[number]
        end -= len(below) + 1
        runs_on = reaches_stop and len(below) >= _MIN_WRAPPED_LINE
        reaches_stop = below.isupper() and (runs_on or any(stop in below for stop in STOPS))
        if len(above) <= _MAX_WRAPPED_LINE and above[-1:] not in STOPS:
            opens_paragraph = number == 1 or not lines[number - 2].strip()
            if _is_wrap(above.strip(), below.strip(), opens_paragraph, reaches_stop):
                found.add(end)
    return found


def full_lines(text: str) -> Iterator[int]:
    """In a wrapped text, the breaks that are there only because the next word did not fit."""
    lines, end = text.split("\n"), -1
    width = max(map(len, lines))
    if _MIN_WRAPPED_LINE < width <= _MAX_WRAPPED_LINE and wraps(text):
        for above, below in pairwise(lines):
            end += len(above) + 1
            words = below.split()
            if words and len(above) + len(words[0]) >= width and not _BULLET.match(below):
                yield end


def _is_wrap(above: str, below: str, opens_paragraph: bool, capitals_run_on: bool) -> bool:
    if not below or above.rstrip(CLOSERS)[-1:] in STOPS + ":" or _BULLET.match(below):
        return False
    last_word = above.rsplit(None, 1)[-1]
    if above[-1] == "," or (last_word != "A" and last_word.lower() in _JOINING_WORDS):
        return True
    # A first line may be short because its sentence began mid-line in the original.
    if (len(above) < _MIN_WRAPPED_LINE and not opens_paragraph) or len(below) > _MAX_LINE_BELOW:
        return False
    if below.lstrip(OPENERS + "\"'")[:1].islower():
        return True
    return capitals_run_on and not any(map(str.islower, last_word))
