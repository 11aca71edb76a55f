"""Find the sentences that are clearly not English."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import compress, filterfalse

from skfairsum.text import gendered
from skfairsum.text.scrubbing import english, lexicon
from skfairsum.text.scrubbing.tokens import Tokens
from skfairsum.text.words import UNSPACED, word_set

# Everyday words of English that its neighbours have too, and that so tell nothing.
_SHARED = word_set(
    """he son man mama papa dame madame sir gal lass dad bro fiance fiancé fiancée
    a an i in is on no me so to do as at for of was we u us am also die den come per pour par
    plus car fort pas met van de en ben hat war will bin kind dig dog men far bra mine sin con
    tan fin pro dies nun fast mit nett over under all her has had ha mat gut sale dice vote
    hun ton dr mr mrs ms non pre re co ed ii"""
)
_TOO_COMMON = english.GRAMMAR - _SHARED
_IN_AN_ADDRESS = word_set(". @ / :// #")
_LAST_LATIN = "\u024f"


def foreign_sentences(tokens: Tokens) -> list[range]:
    """The words of each. Only a sentence with a word that hints at a language is looked at."""
    found, done = [], 0
    for at in _hints(tokens):
        if at >= done:
            sentence = _sentence(tokens, at)
            done = sentence.stop
            if _is_foreign(tokens, sentence):
                found.append(sentence)
    return found


def lookalikes(tokens: Tokens, sentences: list[range]) -> set[int]:
    """The places where a word may only look English, as none can in another script."""
    latin = (s for s in sentences if not any(_is_other_script(tokens.words[at]) for at in s))
    return {at for sentence in latin for at in sentence}


def _is_other_script(word: str) -> bool:
    return word[0] > _LAST_LATIN and not "Ḁ" <= word[0] <= "ỿ"


def _hints(tokens: Tokens) -> Iterator[int]:
    hints = tokens.vocabulary & _function_words()
    if not tokens.text.isascii():
        hints.update(filterfalse(str.isascii, tokens.vocabulary))
    for at in compress(range(tokens.count), map(hints.__contains__, tokens.words)) if hints else ():
        is_embedded = tokens.before(at) in _TOO_COMMON or tokens.after(at) in _TOO_COMMON
        if not is_embedded:
            yield at


@cache
def _function_words() -> frozenset[str]:
    return frozenset(lexicon.function_words()) - _SHARED


def _sentence(tokens: Tokens, at: int) -> range:
    first, end = at, at + 1
    while not _opens(tokens, first):
        first -= 1
    while end < tokens.count and not _opens(tokens, end):
        end += 1
    return range(first, end)


def _opens(tokens: Tokens, at: int) -> bool:
    gap = tokens.gaps[at]
    if at == 0 or gap == " ":
        return at == 0
    is_short = len(tokens.words[at - 1]) == 1 or tokens.words[at - 1] in gendered.SHORT_TITLES
    return gap != "." and tokens.opens_sentence(at) and not (is_short and gap == ". ")


def _is_foreign(tokens: Tokens, sentence: range) -> bool:
    """Names and mistypings are no English either, so it takes a language's commonest words."""
    known, common = lexicon.english_words(), lexicon.function_words()
    languages: Counter[str] = Counter()
    n_english = n_other = 0.0
    for at in sentence:
        word = tokens.words[at]
        if word in _SHARED or not word[0].isalpha() or (len(word) == 1 and word <= _LAST_LATIN):
            continue
        if tokens.gaps[at].lstrip(" ") in _IN_AN_ADDRESS or tokens.gaps[at + 1] in ("@", "://"):
            continue
        if word in known or (tokens.stems[at] in known and len(tokens.stems[at]) > 2):
            n_english += 2 if word in _TOO_COMMON else 1
        elif _is_other_script(word):
            weight = len(word) / 2 if UNSPACED[0] <= word[0] else 1
            n_other += weight
            languages["another script"] += 1 + (weight > 2)
        elif tokens.has_capital(at) and at > sentence.start:
            n_other += 0.5
        else:
            n_other += 1
            is_written_so = word.isascii() or at == sentence.start
            languages.update(common.get(word, () if is_written_so else ("accented",)))
    accents = languages.pop("accented", 0) > 0
    n_common = max(languages.values(), default=0) + accents
    if n_common > 1:
        return n_other > n_english
    return n_common == 1 and n_other >= 2 + 2 * n_english
