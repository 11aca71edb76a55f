"""Correct sentencex's mistakes by giving it a copy of the text with unambiguous punctuation.

The copy has the same length, so the places where sentencex splits it hold for the text too.
"""

import re
from functools import partial
from itertools import groupby

from skfairsum.text import abbreviations

STOPS = ".!?。।؟"
OPENERS = "([{「『【《"
CLOSERS = ")]}」』】》\"'"
BULLETS = "•▪●◦‣⁃\uf0b7"  # the last is Word's
TICK_BOXES = "☐☑☒"
LAUGHTER = r"(?=[LlHhJjXx])(?i:lol|lmao|haha|jk|xd)\b"

_EMOJI = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_FACE = r"[:;=]['-]?(?:[)(]+|[][DPpOo/\\|3])|\(-?[:;]|</?3+|\^[_.-]?\^|-_-|:[a-z_]{3,30}:"
_TRAILERS = (
    f"[{STOPS}{re.escape(CLOSERS)}†‡]",
    f" ?(?:[{_EMOJI}]|(?:{_FACE})(?![^\\s.!?]))",
    f" {LAUGHTER}(?! [a-z]|,)",
    r" ?\[(?:\^?\d[\d, -]{0,12}|[ivx]{1,5})\]|\(\d\d?\)",  # a footnote's mark
    r" ?\([a-z][^()\n.!?]{1,60}\)| \)",  # an afterthought
)
_AFTER_DOUBTFUL_WORD = "|".join(  # a lookbehind has one width
    f"(?<=\\b(?i:{'|'.join(words)})\\.)"
    for _, words in groupby(sorted(abbreviations.DOUBTFUL_BEFORE_CAPITALS, key=len), len)
)
# One scan finds the stops that sentencex may misread, and the smileys that stand in for a stop.
# Lookbehinds follow the first character, so the engine can skip to it.
_DOUBTFUL = re.compile(
    "(?P<marks>[.!?:;=\u061f-\U0001faff]"  # loose, since one range is quicker to scan for
    f"(?:(?<=[{STOPS}])(?<![{STOPS}]{{2}})"
    f"(?:(?![{STOPS}]*+(?: (?!{LAUGHTER})[A-Z]|\\n|$))|(?=[{STOPS}]++ I)"
    rf"|(?<!\w{{5}}\.)(?= )(?:(?<=\b\w\.)|{_AFTER_DOUBTFUL_WORD}))"
    f"|(?<=[{_EMOJI}])|(?<=[:;=])-?[)(DP]+)"
    f"(?:{'|'.join(_TRAILERS)})*+)"
    r"(?P<space> ?)(?=(?P<following>[\w']{0,20}))(?P<first>[a-z]?)"
)
_BEFORE_A_FINAL_SMILE = re.compile(r"(?<!\bI)(?<!\b[Ww]e)(?<=\w) ?\Z")  # not "I ♥ Math"
# sentencex lets a bullet, an unclosed quote or a bracket swallow the rest. "/" is a word's edge.
_HIDDEN = {code: chr(code) for code in range(128)}  # `translate` is slow to miss a key
_HIDDEN |= str.maketrans(dict.fromkeys(OPENERS + CLOSERS[:-1] + BULLETS + "`<", "/") | {"\n": " "})
_QUOTE = re.compile(r"'(?:(?<!\w')|(?!\w))")


def masked(text: str, is_english: bool) -> str:
    """`text` is in plain spelling. A sure end becomes "!", and a sure non-end becomes ","."""
    if not text.isascii() and any(box in text for box in TICK_BOXES):
        text = "\n".join(map(_mask_labels, text.split("\n")))
    return _QUOTE.sub("/", _DOUBTFUL.sub(partial(_mask, is_english), text)).translate(_HIDDEN)


def _mask_labels(line: str) -> str:
    """Keep each tick box with its label, and with the question just before it.

    No sentence ends within an unticked label, since the rest would read as if it were meant.
    """
    line = re.sub(f"☐[^{TICK_BOXES}]*\\w", lambda label: re.sub(f"[{STOPS}]", ",", label[0]), line)
    labels_come_first = line.rstrip().endswith(tuple(TICK_BOXES))
    line = re.sub(f"[{STOPS if labels_come_first else '?'}](?= *[{TICK_BOXES}])", ",", line)
    return re.sub(f"[{TICK_BOXES}]", "Z", line)


def _mask(is_english: bool, match: re.Match[str]) -> str:
    marks, space, following, first = match.groups()
    if marks == "." and space and following:
        if is_english:
            ends = abbreviations.ends_sentence(match.string, match.start(), following)
        else:  # sentencex knows the language's abbreviations, but needs a capital
            is_word = match.string[max(match.start() - 2, 0) : match.start()].isalpha()
            return ". " + (first.upper() if is_word else first)
    else:
        ends = _marks_end(match, is_english)
    if ends is None:
        return match[0]
    if ends:
        return "!".rjust(len(marks), ",") + space + first.upper()
    return "," * len(marks) + space + first


def _marks_end(match: re.Match[str], is_english: bool) -> bool | None:
    """Whether a stop with its trailers, or a smiley, ends a sentence. None if it is unclear."""
    text, start = match.string, match.start()
    marks, space, following, lower_case = match.groups()
    if marks[0] not in STOPS:
        follows_word = _BEFORE_A_FINAL_SMILE.search(text, max(start - 1, 0), start)
        return bool(follows_word and space and following.istitle()) or None
    if text.startswith((",", ";"), match.end("marks")):
        return False
    if not (trailers := marks.lstrip(STOPS)):
        return bool(space and following and (marks[-1] in "!?" or following[0] == "I")) or None
    if trailers.strip(CLOSERS):
        return True
    if marks[0] != "." or not space:
        return not lower_case  # as in: "Why?" they asked
    if is_english and (lower_case or (following[1:].isupper() and marks[1] == ")")):
        return abbreviations.ends_sentence(text, start, following.lower()) is not False
    return True
