"""Find the sentences that are clearly not English."""

from collections import Counter
from functools import partial

from skfairsum.scrub import lexicon
from skfairsum.scrub.english import word_classes
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import UNSPACED

_WORDS = word_classes("foreign")
_LAST_LATIN = "\u024f"


def foreign_sentences(tokens: Tokens) -> list[range]:
    """The words of each. Only a sentence with a word that hints at a language is looked at."""
    found, done = [], 0
    for at in tokens.places(is_a_hint):
        if at >= done and _WORDS.only_english.isdisjoint((tokens.before(at), tokens.after(at))):
            first = next(n for n in range(at, -1, -1) if tokens.surely_opens(n))
            done = next(filter(tokens.surely_opens, range(at + 1, tokens.count)), tokens.count)
            sentence = range(first, done)
            if _is_foreign(tokens, sentence):
                found.append(sentence)
    return found


def lookalikes(tokens: Tokens, sentences: list[range]) -> set[int]:
    """The places where a word may only look English, as none can in another script."""
    latin = (s for s in sentences if not any(_is_other_script(tokens.words[at]) for at in s))
    return {at for sentence in latin for at in sentence}


def _is_other_script(word: str) -> bool:
    return word[0] > _LAST_LATIN and not "Ḁ" <= word[0] <= "ỿ"


def is_a_hint(written: str) -> bool:
    word = written.lower()
    is_english = word in lexicon.english_words() or word in _WORDS.short_forms
    return not word.isascii() or (not is_english and word in lexicon.function_words())


def _is_foreign(tokens: Tokens, sentence: range) -> bool:
    """Names and mistypings are no English either, so it takes a language's commonest words."""
    known, common = lexicon.english_words(), lexicon.function_words()
    words = tokens.words[sentence.start : sentence.stop]
    n_unknown = len(words) - sum(map(known.__contains__, words))
    if n_unknown <= sum(map(_WORDS.only_english.__contains__, words)) and "".join(words).isascii():
        return False
    languages: Counter[str] = Counter()
    english, n_other, has_accent = [], 0.0, False
    for at in filter(partial(_is_a_word, tokens), sentence):
        word, stem = tokens.words[at], tokens.stems[at]
        if word in known or (stem in known and len(stem) > 2):
            english.append(word)
        elif _is_other_script(word):
            weight = len(word) / 2 if UNSPACED[0] <= word[0] else 1
            n_other += weight
            languages["another script"] += 1 + (weight > 2)
        elif tokens.has_capital(at) and at > sentence.start:
            n_other += 0.5
        else:
            n_other += 1
            languages.update(common.get(word, ()))
            has_accent |= not word.isascii() and word not in common and not tokens.has_capital(at)
    for language, n_common in languages.items() or [("", 0)]:
        shared = sum(language in common.get(word, ()) for word in english)  # as "son" or "her"
        n_english = len(english) - shared + sum(word in _WORDS.only_english for word in english)
        n_signs = n_common + has_accent + shared / 2
        is_clear = n_signs >= 2 and n_other > n_english
        if is_clear or (n_signs >= 1 and n_other >= 2 + 2 * n_english):
            return True
    return False


def _is_a_word(tokens: Tokens, at: int) -> bool:
    """Not a number, a letter, a mask, a title or a part of an address."""
    word = tokens.words[at]
    is_letter = len(word) == 1 and word <= _LAST_LATIN
    if word in _WORDS.short_forms or not word[0].isalpha() or is_letter:
        return False
    is_led = tokens.gaps[at].lstrip(" ") in _WORDS.in_an_address
    return not (is_led or tokens.gaps[at + 1] in ("@", "://"))
