"""The ways in which the name of a text's subject can be typed."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from skfairsum.scrub import lexicon, titles
from skfairsum.scrub.tokens import WORD
from skfairsum.text.spelling import plain
from skfairsum.text.words import word_set

PARTICLES = word_set("de del della di da van von der den la le bin al el")
SUFFIXES = word_set("jr sr ii iii phd md")
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa", "đ": "dj"})


class OwnName(NamedTuple):
    """In lower-case ASCII."""

    parts: frozenset[str]
    initials: frozenset[str]
    nicknames: frozenset[str]
    is_full: bool  # whether it has two words or more


@lru_cache(maxsize=256)
def own_name(name: str, with_nicknames: bool) -> OwnName:
    """`name` may hold several spellings, joined by semicolons."""
    parts, initials, nicknames, is_full = set[str](), set[str](), set[str](), False
    for spelling in plain(name).replace("İ", "I").lower().replace("_", " ").split(";"):
        found = [w for w in re.findall(WORD, spelling) if w not in titles.ALL | SUFFIXES]
        words = [word for word in found if len(bare(word)) > 1]
        words = [word for word in words if word not in PARTICLES] or words  # "Al" is a name too
        parts.update(*map(spellings, words))
        initials.update(bare(word)[:1] for word in found)
        is_full |= len(words) > 1
        if with_nicknames:
            given = words[1:] if "," in spelling.rstrip(" .") else words[:-1]
            nicknames.update(*(lexicon.nicknames(bare(word)) for word in given or words))
    nicknames |= {short[:-1] + "ie" for short in nicknames if short.endswith("y")}
    return OwnName(frozenset(parts), frozenset(initials), frozenset(nicknames - parts), is_full)


def bare(word: str) -> str:
    """A word in lower case, without special letters or a possessive ending."""
    word = word.removesuffix("'s")
    return word if word.isascii() else anyascii(word).lower()


def spellings(word: str) -> set[str]:
    """ "Müller" is typed as "Muller" or "Mueller", and "O'Neil" as "ONeil"."""
    found = {bare(word)}
    if not word.isascii():
        found.add(bare(unicodedata.normalize("NFC", word).translate(_DIGRAPHS)))
    return found | {spelling.replace("'", "") for spelling in found}
