"""The word lists in data/ and in pinned packages. Each is read once, when it is first needed."""

import gzip
import lzma
import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from skfairsum.scrub import english
from skfairsum.text.words import word_set

_LATIN = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ']{2,}")
_ENDING = re.compile(r"...(?:ology|ics|graphy|metry|tions?|ately|ally|ment|ence|itis|osis|ial)$")
_PREFIXES = word_set("pre bio geo web micro macro neuro psycho physio multi non")
# The lists that are part of another, whose own file therefore leaves their entries out.
PARTS = {
    "given-names": ("male-names", "female-names", "common-given-names"),
    "surnames": ("common-surnames",),
    "places": ("large-places",),
    "proper-nouns": ("given-names", "surnames", "places"),
}


class Dictionary(NamedTuple):
    """English in lower case, with every inflection."""

    nouns: frozenset[str]
    adjectives: frozenset[str]
    adverbs: frozenset[str]
    verbs: dict[str, str]  # each form's infinitive


@cache
def listed(*names: str) -> frozenset[str]:
    """The entries of these lists in data/, such as "surnames", in lower-case ASCII."""
    if len(names) > 1:
        return frozenset[str]().union(*map(listed, names))
    entries = lzma.decompress((english.DATA / f"{names[0]}.txt.xz").read_bytes()).decode()
    return frozenset(entries.split("\n")).union(*map(listed, PARTS.get(names[0], ())))


@cache
def english_words() -> frozenset[str]:
    return common_words().union(*_inflections().values())


@cache
def any_words() -> frozenset[str]:
    """With the rare ones, which a capital does not make a name either."""
    return english_words() | listed("words")


@cache
def common_words() -> frozenset[str]:
    """Those that are more often the word than a name, such as "long" but not "quill"."""
    others = (english.EVERYDAY, english.UNINFLECTED, english.INFORMAL, english.NEW_NOUNS)
    return listed("common-words").union(*others)


@cache
def dictionary() -> Dictionary:
    kinds = _inflections()
    plurals = (f"{noun}s" for noun in kinds["noun"] if f"{noun}s" in kinds["verb"])  # it lacks some
    return Dictionary(
        nouns=english.NEW_NOUNS.union(kinds["noun"], plurals),
        adjectives=frozenset(kinds["adj"]),
        adverbs=frozenset(kinds["adv"]),
        verbs=kinds["verb"],
    )


@cache
def _inflections() -> dict[str, dict[str, str]]:
    """For each part of speech, each form with its lemma."""
    # Importing lemminflect would import spaCy and register extensions with it.
    path = distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")
    table = gzip.decompress(Path(str(path)).read_bytes()).decode()
    kinds: dict[str, dict[str, str]] = {k: {} for k in ("noun", "adj", "adv", "verb", "aux")}
    for word, kind, lemma in re.findall(r"\n([a-z]++),([a-z]++),([^/\n]++)", f"\n{table}"):
        kinds[kind][word] = lemma
    return kinds


def is_a_name(word: str) -> bool:
    """Whether anyone is known to bear it, as a given name or a surname."""
    return word in listed("given-names") or word in listed("surnames")


def gender_of(given_name: str) -> str:
    """ "m" or "f" for a name that hardly anyone of the other gender bears, else ""."""
    if given_name in listed("male-names"):
        return "m"
    return "f" if given_name in listed("female-names") else ""


@lru_cache(maxsize=10_000)
def is_wordlike(word: str) -> bool:
    """Whether a word that no dictionary has is short for one, built like one, or one mistyped."""
    ordered, words = _ordered_words(), english_words()
    at = bisect_left(ordered, word)
    if "".join(ordered[at : at + 1]).startswith(word) or _ENDING.search(word):
        return True
    for cut in range(3, min(len(word) - 3, 12)):
        if word[cut:] in words and (word[:cut] in words or word[:cut] in _PREFIXES):
            return True
    if not 5 < len(word) < 20:
        return False
    # A slip comes no later than where the word stops being the start of any.
    near = ordered[max(at - 1, 0) : at + 1]
    right = sum(any(one.startswith(word[: cut + 1]) for one in near) for cut in range(len(word)))
    return not common_words().isdisjoint(typos(word, right))


@lru_cache(maxsize=64)
def typos(word: str, right: int) -> set[str]:
    """The word with one letter added, dropped, changed or swapped, after up to `right` others."""
    cuts = [(word[:cut], word[cut:]) for cut in range(1, right + 1)]
    found = {head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts}
    ends = [(head, rest) for head, tail in cuts for rest in (tail, tail[1:])]
    found |= {f"{head}{letter}{rest}" for head, rest in ends for letter in ("", *ascii_lowercase)}
    return found - {word}


@cache
def function_words() -> dict[str, frozenset[str]]:
    """The languages other than English in which each word is among the commonest."""
    import stopwordsiso

    found: dict[str, frozenset[str]] = {}
    for language in stopwordsiso.langs() - {"en"}:
        alone = frozenset([language])
        for word in stopwordsiso.stopwords(language):
            if _LATIN.fullmatch(word):
                found[word] = found[word] | alone if word in found else alone
    return found


@cache
def nicknames() -> dict[str, set[str]]:
    """The short forms of each given name, and the names of which it is one."""
    from nicknames import name_triplets

    found: dict[str, set[str]] = {}
    for name, relation, other in name_triplets():
        if relation == "has_nickname":
            found.setdefault(name, set()).update((other, re.sub("y$", "ie", other)))
            found.setdefault(other, set()).add(name)
    return found


@cache
def _ordered_words() -> list[str]:
    return sorted(english_words())
