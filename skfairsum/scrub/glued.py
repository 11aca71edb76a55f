"""Find names inside longer words, as in "notes_Tessa_Quill.pdf", "TessaQuill" and "tquill2"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from itertools import groupby

from skfairsum.scrub import english, lexicon
from skfairsum.scrub.roster import bare
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.rewriting import Span

_PIECE = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*")
_ALSO_WORDS = english.NAMES_THAT_ARE_WORDS | english.EVERYDAY
_SHORTEST, _LONGEST = 3, 100


def glued_names(tokens: Tokens, parts: AbstractSet[str]) -> Iterator[Span]:
    """`parts` are the words of the names to look for, as `bare` gives them."""
    holders = {
        word
        for word in tokens.vocabulary.difference(lexicon.english_words(), parts)
        if _SHORTEST < len(word) < _LONGEST and _holds(bare(word), parts)
    }
    for at, word in enumerate(tokens.words) if holders else ():
        if word in holders:
            start = tokens.starts[at]
            yield from ((start + a, start + b) for a, b in _spans(tokens.written[at], parts))


def guessed_parts(tokens: Tokens) -> set[str]:
    """The given names inside words with underscores, each with the surname after it."""
    found: set[str] = set()
    for written in tokens.written if "_" in tokens.text else ():
        pieces = _PIECE.findall(written) if "_" in written and len(written) < _LONGEST else []
        for first, last in zip(pieces, [*pieces[1:], ""], strict=False):
            names, words = lexicon.name_lists(), lexicon.english_words()
            given, family = bare(first.lower()), bare(last.lower())
            if given in names.common_given and given not in words:
                found |= {given, family} if last.istitle() or family in names.family else {given}
    return found


def _holds(word: str, parts: AbstractSet[str]) -> bool:
    if len(parts) < _LONGEST:
        return word not in parts and any(part in word for part in parts)
    return not word.isalpha()  # so that the time stays linear in a text full of names


def _spans(written: str, parts: AbstractSet[str]) -> Iterator[Span]:
    pieces = [*_PIECE.finditer(written.removesuffix("'s"))]
    is_compound = len(pieces) > 1 or not written.partition("'")[0].isalpha()
    for is_name, run in groupby(pieces, lambda piece: _is_name(piece[0], parts, is_compound)):
        found = [*run]
        is_word = found[0][0] in _ALSO_WORDS and len(found) == 1  # "long_list"
        if is_name and not is_word:
            yield found[0].start(), found[-1].end()


def _is_name(piece: str, parts: AbstractSet[str], is_compound: bool) -> bool:
    """A part, two parts, or a part and the initial of another."""
    word = bare(piece.lower())
    if word in parts:
        return is_compound and len(word) > 1
    if word in lexicon.english_words() or word.removesuffix("s") in parts:
        return False
    for cut in range(1, len(word)):
        for whole, rest in ((word[:cut], word[cut:]), (word[cut:], word[:cut])):
            if whole in parts and rest in parts:
                return True
            is_initial = len(rest) == 1 and len(whole) > _SHORTEST and not piece.istitle()
            if is_initial and whole in parts and any(p[0] == rest for p in parts if p != whole):
                return True
    return False
