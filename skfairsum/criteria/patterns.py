"""Search many sentences for a regular expression, with the results of `re` at RE2's speed.

RE2 reads all sentences in one linear pass, with a looser copy of the pattern that matches
wherever the pattern does. `re` then decides on the few that are left.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from re import _parser  # type: ignore[attr-defined]
from threading import Lock
from typing import Any

import re2

from skfairsum.text.spelling import plain_characters

# Escapes, character classes and counts: the parts of a pattern in which | and ( are not syntax.
TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}", re.DOTALL)

_BEYOND_ASCII = re.compile(r"\\?([^\0-\x7f]+)")
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_CATEGORIES |= {f"NOT_{name}": escape.upper() for name, escape in _CATEGORIES.items()}
_UNCOMMON = re.compile(r"[^ -~]")
_FOLDED = {"İ": "i", "ı": "i", "ſ": "s", "\u212a": "k"}  # `re` ignores these differences too
_MORE = "(?:)"  # matches nothing, and stands for a part of the pattern that is still to come
_ONE_BUILDER = Lock()  # or each thread would build the same filter
_OPTIONS = re2.Options()
_OPTIONS.never_nl = True
_OPTIONS.log_errors = False
_OPTIONS.max_mem = 64 << 20  # bytes: with less, RE2 forgets its states and must build them again


def compiled(source: str, name: str = "It") -> re.Pattern[str]:
    """Compile a pattern that ignores case. An error calls it `name`."""
    try:
        return re.compile(source, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        mend = "Put a backslash before a mark that is meant literally."
        if re.search(r"(?:^|[|(])\*", source):
            mend = "A pattern matches anywhere in a sentence, so it needs no * before it."
        raise ValueError(f"{name} is not a regular expression ({error}). {mend}") from None


@lru_cache(maxsize=512)
def spellings(pattern: re.Pattern[str]) -> tuple[re.Pattern[str], ...]:
    """The pattern as it was typed, and with its own characters in plain spelling."""
    typed = unicodedata.normalize("NFC", pattern.pattern).replace(" — ", " - ")
    source = _BEYOND_ASCII.sub(lambda run: re.escape(plain_characters(run[1])), typed)
    try:
        twin = pattern if source == pattern.pattern else re.compile(source, pattern.flags)
    except re.error:  # it was about the characters themselves, as in a range of them
        return (pattern,)
    return (pattern,) if twin is pattern or twin.search("") else (pattern, twin)


class Haystack:
    """Sentences to search for several patterns."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._ends = [*accumulate(len(sentence) + 1 for sentence in sentences)]
        # A line of lower-case ASCII for each, on which RE2 and `re` agree about \w, \s and \d.
        lines = [
            one if one.isascii() and one.isprintable() else _UNCOMMON.sub(_ascii_like, one)
            for one in sentences
        ]
        self._lines = "\n".join(lines).encode().lower()

    def candidates(self, pattern: re.Pattern[str]) -> list[int]:
        """The sentences that RE2 cannot rule out."""
        with _ONE_BUILDER:
            loose = _filter(pattern.pattern, pattern.flags)
        found = loose.finditer(self._lines) if self._ends else ()
        return [bisect_right(self._ends, line.start()) for line in found]


def _ascii_like(match: re.Match[str]) -> str:
    if match[0].isalnum():
        return _FOLDED.get(match[0], "0" if match[0].isdecimal() else "_")
    return "\f" if match[0] == "\n" else " " if match[0].isspace() else "~"


@lru_cache(maxsize=256)
def _filter(source: str, flags: int) -> Any:
    """An RE2 pattern that matches each line of a `Haystack` where `source` may find something."""
    tree = [] if flags & re.ASCII else _parser.parse(source, flags)
    try:  # without the anchor RE2 tells apart where a match may start, and builds more states
        return re2.compile(f"(?m)^.*{_loose(tree, '')}".encode(), _OPTIONS)
    except re2.error:  # too large for RE2
        return re2.compile(b"(?m)^.*", _OPTIONS)


def _loose(nodes: Any, rest: str = _MORE) -> str:
    """A parsed pattern for RE2, followed by `rest`."""
    for kind, value in reversed(nodes):
        is_last = rest in ("", r"\b")  # RE2 cannot look ahead, but at the end it can read on
        match kind.name, value:
            case "LITERAL", _:
                rest = (_member(kind, value) or ".") + rest
            case "IN", members:
                pieces = [_member(*member) for member in members]
                rest = (f"[{''.join(pieces)}]" if all(pieces) else ".") + rest
            case "NOT_LITERAL" | "ANY", _:
                rest = f".{rest}"
            case "AT", place if place.name == "AT_BOUNDARY":
                rest = rf"\b{rest}"
            case "AT", place if is_last and place.name == "AT_END":
                rest = r"(?:$|\f)"  # which stands for a line break within a sentence
            case "ASSERT", (1, ahead) if is_last:
                rest = _loose(ahead, "")
            case "AT" | "ASSERT" | "ASSERT_NOT", _:
                pass
            case "BRANCH", (_, branches):  # sorted, since RE2 merges neighbours' common starts
                loose = sorted(_loose(one, rest if is_last else _MORE) for one in branches)
                rest = f"(?:{'|'.join(loose)}){'' if is_last else rest}"
            case "SUBPATTERN", (_, flags, _, inner) if not flags & re.ASCII:
                rest = _loose(inner, rest)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT", (least, most, inner):
                times = f"{{{least},{most}}}" if most <= 4 else "+" if least else "*"
                rest = f"(?:{_loose(inner)}){times}{rest}"
            case _:
                rest = f".*{rest}"
    return rest


def _member(kind: Any, value: Any) -> str:
    """One member of a character class for RE2, or "" if it could match beyond ASCII."""
    match kind.name, value:
        case "LITERAL", code if 32 <= code < 127:
            return f"\\x{ord(chr(code).lower()):02x}"
        case "RANGE", (low, high) if low >= 32 and high < 127:
            return re.escape("".join(map(chr, range(low, high + 1))).lower())
        case "CATEGORY", category:
            return _CATEGORIES[category.name.removeprefix("CATEGORY_")]
    return ""
