"""Searching many sentences for a regular expression, with the results of `re` at RE2's speed.

RE2 reads all sentences in one linear pass, with a looser copy of the pattern that matches
wherever the pattern does. `re` then decides on the few that are left.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skfairsum.text.spelling import plain_characters

# Escapes, character classes and counts: the parts of a pattern in which | and ( are not syntax.
TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}", re.DOTALL)

_BEYOND_ASCII = re.compile(r"\\?([^\0-\x7f]+)")
_FEW_SENTENCES = 32  # RE2 compiles the pattern at each call, which is slower for so few
_ANY = "(?s:.)"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_CATEGORIES |= {f"NOT_{name}": escape.upper() for name, escape in _CATEGORIES.items()}
_UNCOMMON = re.compile(r"[^\t\n\f\r -~]")
_FOLDED = {"İ": "i", "ı": "i", "ſ": "s", "\u212a": "k"}  # `re` ignores these differences too


def compiled(source: str) -> re.Pattern[str]:
    """Compile a pattern that ignores case. The caller puts its name before an error's message."""
    try:
        return re.compile(source, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        mend = "Put a backslash before a mark that is meant literally."
        if re.search(r"(?:^|[|(])\*", source):
            mend = "A pattern matches anywhere in a sentence, so it needs no * before it."
        raise ValueError(f"is not a regular expression ({error}). {mend}") from None


@lru_cache(maxsize=512)
def spellings(pattern: re.Pattern[str]) -> tuple[re.Pattern[str], ...]:
    """The pattern as it was typed, and with its own characters in plain spelling."""
    typed = unicodedata.normalize("NFC", pattern.pattern).replace(" — ", " - ")
    source = _BEYOND_ASCII.sub(lambda run: re.escape(plain_characters(run[1])), typed)
    if source == pattern.pattern:
        return (pattern,)
    try:
        twin = re.compile(source, pattern.flags)
    except re.error:  # it was about the characters themselves, as in a range of them
        return (pattern,)
    return (pattern,) if twin.search("") else (pattern, twin)


class Haystack:
    """Sentences to search for several patterns."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences

    def has(self, pattern: re.Pattern[str]) -> np.ndarray:
        """Whether `pattern.search` finds anything, for each sentence."""
        found = self._candidates(pattern)
        rows = np.flatnonzero(found).tolist()
        found[rows] = [pattern.search(self._sentences[row]) is not None for row in rows]
        return found

    def _candidates(self, pattern: re.Pattern[str]) -> np.ndarray:
        if len(self._sentences) > _FEW_SENTENCES and (loose := _loosened(pattern)):
            try:
                found = pc.match_substring_regex(self._ascii, loose)
                return found.to_numpy(zero_copy_only=False, writable=True)
            except pa.ArrowInvalid:  # too large for RE2
                pass
        return np.ones(len(self._sentences), bool)

    @cached_property
    def _ascii(self) -> pa.Array:
        """The sentences in lower-case ASCII, on which RE2 and `re` agree about \\w, \\s and \\d."""
        common = [
            s if s.isascii() and s.isprintable() else _UNCOMMON.sub(lambda c: _ascii_like(c[0]), s)
            for s in self._sentences
        ]
        return pc.ascii_lower(pa.array(common, pa.large_string())).cast(pa.large_binary())


@lru_cache(maxsize=4096)
def _ascii_like(character: str) -> str:
    if character in _FOLDED:
        return _FOLDED[character]
    if character.isalnum():
        return "0" if character.isdecimal() else "_"
    return " " if character.isspace() else "~"


@lru_cache(maxsize=256)
def _loosened(pattern: re.Pattern[str]) -> str:
    """An RE2 pattern that matches `Haystack._ascii` at least where `pattern` matches, or ""."""
    tree = _parser.parse(pattern.pattern, pattern.flags)
    loose = "" if pattern.flags & re.ASCII else "".join(map(_loose, tree))
    # Without an anchor RE2 tells apart the places where a match may start, and builds more states.
    return loose and f"^{_ANY}*{loose}"


def _loose(node: tuple[Any, Any]) -> str:
    match node[0].name, node[1]:
        case "LITERAL", code if not _UNCOMMON.match(chr(code)):
            return _escaped(code)
        case "IN", members:
            pieces = [*map(_members, members)]
            return f"[{''.join(pieces)}]" if all(pieces) else _ANY
        case "LITERAL" | "NOT_LITERAL" | "ANY", _:
            return _ANY
        case "AT", place:
            return r"\b" if place.name == "AT_BOUNDARY" else ""
        case "ASSERT" | "ASSERT_NOT", _:
            return ""
        case "BRANCH", (_, branches):
            ordered = sorted("".join(map(_loose, branch)) for branch in branches)
            return f"(?:{'|'.join(ordered)})"  # RE2 merges the common starts of neighbours
        case "SUBPATTERN", (_, flags, _, inner) if not flags & re.ASCII:
            return "".join(map(_loose, inner))
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT", (least, most, inner):
            times = f"{{{least},{most}}}" if most <= 4 else "+" if least else "*"
            return f"(?:{''.join(map(_loose, inner))}){times}"
    return f"{_ANY}*"


def _members(node: tuple[Any, Any]) -> str:
    """One member of a character class for RE2, or "" if it could match beyond ASCII."""
    match node[0].name, node[1]:
        case "LITERAL", code if not _UNCOMMON.match(chr(code)):
            return _escaped(code)
        case "RANGE", (low, high) if low >= 32 and high < 127:
            return "".join(map(_escaped, range(low, high + 1)))
        case "CATEGORY", category:
            return _CATEGORIES[category.name.removeprefix("CATEGORY_")]
    return ""


def _escaped(code: int) -> str:
    character = chr(code).lower()
    return character if character.isalnum() else f"\\x{code:02x}"
