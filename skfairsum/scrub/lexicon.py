"""Word lists from other packages. Each is read once, when it is first needed."""

from __future__ import annotations

import gzip
import pkgutil
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from anyascii import anyascii

from skfairsum.scrub import english
from skfairsum.text.words import word_set

Result = TypeVar("Result")

_LOADING = RLock()
_LATIN = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ']{2,}")
_ENDING = re.compile(r"...(?:ology|ics|graphy|metry|tions?|ately|ally|ment|ence|itis|osis|ial)$")
_PREFIXES = word_set("pre bio geo web micro macro neuro psycho physio multi non")
_ENGLISH_SPEAKING = ("en_US", "en_GB")


class Dictionary(NamedTuple):
    """English in lower case, with every inflection."""

    words: frozenset[str]
    proper: frozenset[str]  # written with a capital
    proper_adjectives: frozenset[str]
    nouns: frozenset[str]
    adjectives: frozenset[str]
    adverbs: frozenset[str]
    verbs: dict[str, str]  # each form's infinitive


class NameLists(NamedTuple):
    """In lower-case ASCII."""

    given: frozenset[str]
    family: frozenset[str]
    common_given: frozenset[str]  # where English is spoken
    common_family: frozenset[str]
    familiar: frozenset[str]  # the nicknames of those
    places: frozenset[str]


def _once(load: Callable[[], Result]) -> Callable[[], Result]:
    """Threads wait for the first to load a list."""
    cached = cache(load)

    @cache
    def loaded() -> Result:
        with _LOADING:
            return cached()

    return loaded


def _lemma_table() -> str:
    # Importing lemminflect would import spaCy and register extensions with it.
    path = distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")
    return gzip.decompress(Path(str(path)).read_bytes()).decode()


@_once
def english_words() -> frozenset[str]:
    listed = re.findall(r"(?m)^[a-z]+(?=,)", _lemma_table())
    return (
        frozenset(listed)
        | english.EVERYDAY
        | english.UNINFLECTED
        | english.INFORMAL
        | english.NEW_NOUNS
    )


@_once
def dictionary() -> Dictionary:
    kinds: dict[str, dict[str, str]] = {k: {} for k in ("noun", "adj", "adv", "verb", "aux")}
    proper: dict[str, set[str]] = {kind: set() for kind in kinds}
    for word, kind, lemma in re.findall(r"(?m)^([A-Za-z]+),(\w+),([^/\n]+)", _lemma_table()):
        if word.islower():
            kinds[kind][word] = lemma
        else:
            proper[kind].add(word.lower())
    plurals = (f"{noun}s" for noun in kinds["noun"] if f"{noun}s" in kinds["verb"])  # it lacks some
    return Dictionary(
        words=english_words(),
        proper=frozenset(proper["noun"] | proper["adj"]),
        proper_adjectives=frozenset(proper["adj"]),
        nouns=english.NEW_NOUNS.union(kinds["noun"], plurals),
        adjectives=frozenset(kinds["adj"]),
        adverbs=frozenset(kinds["adv"]),
        verbs=kinds["verb"],
    )


@_once
def name_lists() -> NameLists:
    locales = pkgutil.iter_modules(import_module("faker.providers.person").__path__)
    everywhere = [locale.name for locale in locales]
    common_given = _faker("person", _ENGLISH_SPEAKING, "first_")
    short = {name for full in common_given for name in nicknames(full) if len(name) > 2}
    everyone = _faker("person", everywhere, "first_")
    return NameLists(
        given=everyone | short,
        family=_faker("person", everywhere, "last_"),
        common_given=common_given | (short & _faker("person", ["en"], "first_") - english_words()),
        familiar=frozenset(short),
        common_family=_faker("person", _ENGLISH_SPEAKING, "last_"),
        places=frozenset(map(str.lower, _places())),
    )


def is_wordlike(word: str) -> bool:
    """Whether a word that the dictionary lacks is short for one, or is built like one."""
    ordered, words = _ordered_words(), english_words()
    at = bisect_left(ordered, word)
    if "".join(ordered[at : at + 1]).startswith(word) or _ENDING.search(word):
        return True
    cuts = range(3, min(len(word) - 3, 12))
    return any(
        word[cut:] in words and (word[:cut] in words or word[:cut] in _PREFIXES) for cut in cuts
    )


def nicknames(name: str) -> frozenset[str]:
    """The short forms of a given name, and the names of which it is one."""
    return frozenset(_nicknames().get(name, ()))


@_once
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


@_once
def _ordered_words() -> list[str]:
    return sorted(english_words())


@_once
def _nicknames() -> dict[str, set[str]]:
    from nicknames import name_triplets

    found: dict[str, set[str]] = {}
    for name, relation, other in name_triplets():
        if relation == "has_nickname":
            found.setdefault(name, set()).add(other)
            found.setdefault(other, set()).add(name)
    return found


def _faker(topic: str, locales: Any, prefix: str) -> frozenset[str]:
    names: set[str] = set()
    for locale in locales:
        for title, listed in vars(_provider(topic, locale)).items():
            if title.startswith(prefix) and isinstance(listed, tuple | list | dict):
                names.update(name for name in listed if isinstance(name, str))
    return frozenset(anyascii(name).lower() for name in names if _LATIN.fullmatch(name))


def _places() -> Iterator[str]:
    yield from ("America", "England", "Britain", "Scotland", "Wales", "Korea", "Holland")
    yield from _provider("address", "en").countries
    yield from _provider("address", "en_US").states
    yield from _provider("address", "en_CA").provinces
    for country in _provider("date_time", "en_US").countries:
        yield from (country.name, country.capital, country.continent)
        yield from (zone.rpartition("/")[2].replace("_", " ") for zone in country.timezones)


def _provider(topic: str, locale: str) -> Any:
    return import_module(f"faker.providers.{topic}.{locale}").Provider
