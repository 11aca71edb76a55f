"""Recognize names inside longer words: "notes_Tessa_Quill.pdf", "TessaQuill" and "tquill2"."""

import re
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from itertools import groupby

from skfairsum.scrub import lexicon
from skfairsum.scrub.spans import LIKELY, PERSON, Span
from skfairsum.scrub.tokens import Tokens, bare, is_unknown

_PIECE = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*")
_SHORTEST, _LONGEST, _MOST_PARTS = 3, 100, 20


def glued_names(
    tokens: Tokens, parts: AbstractSet[str], compounds: AbstractSet[str] | None = None
) -> Iterator[Span]:
    """`parts` are the words of names, and `compounds` those in one piece, such as "tquill"."""
    for at in tokens.places(is_unknown) if parts else ():
        written = tokens.written[at].removesuffix("'s")
        if tokens.stems[at] in parts or not _SHORTEST < len(written) < _LONGEST:
            continue
        joined = compounds
        if joined is None and len(parts) < _MOST_PARTS:
            if not any(map(bare(tokens.stems[at]).__contains__, parts)):
                continue
            joined = compounds_of(parts)
        for start, end in _names_in(written, parts, joined or set()):
            offset = tokens.starts[at]
            yield Span(offset + start, offset + end, PERSON, LIKELY, "name")


def guessed_parts(tokens: Tokens) -> set[str]:
    """The given names inside words with underscores, each with the surname after it."""
    found: set[str] = set()
    for written in tokens.written if "_" in tokens.text else ():
        pieces = _PIECE.findall(written) if "_" in written and len(written) < _LONGEST else []
        for first, last in zip(pieces, [*pieces[1:], ""], strict=False):
            given, family = bare(first.lower()), bare(last.lower())
            if given in lexicon.listed("common-given-names") and given not in lexicon.any_words():
                found |= {given, family} if last.istitle() or lexicon.is_a_name(family) else {given}
    return found


def compounds_of(parts: AbstractSet[str]) -> set[str]:
    pairs = [(whole, other) for whole in parts for other in parts if other != whole]
    short = [(whole, other[0]) for whole, other in pairs if len(whole) > _SHORTEST]
    return {joined for a, b in pairs + short for joined in (a + b, b + a)}


def _names_in(
    written: str, parts: AbstractSet[str], compounds: AbstractSet[str]
) -> Iterator[tuple[int, int]]:
    if written.isalpha() and written[1:].islower() and bare(written.lower()) not in compounds:
        return
    pieces = [*_PIECE.finditer(written)]
    has_pieces = len(pieces) > 1 or not written.partition("'")[0].isalpha()
    if written.startswith(("Mc", "Mac", "De", "O'")) and len(pieces) == 2:  # one surname
        return

    def is_name(piece: re.Match[str]) -> bool:
        word = bare(piece[0].lower())
        if word in parts:
            return has_pieces and len(word) > 1
        return word in compounds and word not in lexicon.english_words() and word[:-1] not in parts

    for are_names, run in groupby(pieces, is_name):
        found = [*run]
        is_word = len(found) == 1 and found[0][0].lower() in lexicon.common_words()  # "long_list"
        if are_names and not is_word:
            yield found[0].start(), found[-1].end()
