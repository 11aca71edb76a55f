"""Word lists from other packages. Each is read once, when it is first needed."""

from __future__ import annotations

import gzip
import pkgutil
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import distribution
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from anyascii import anyascii

from skfairsum.text.scrubbing import english

Result = TypeVar("Result")

_LOADING = RLock()
_LATIN = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ']{2,}")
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
    return gzip.decompress(path.read_bytes()).decode()


@_once
def english_words() -> frozenset[str]:
    listed = re.findall(r"(?m)^[a-z]+(?=,)", _lemma_table())
    return frozenset(listed) | english.EVERYDAY | english.UNINFLECTED | english.INFORMAL


@_once
def dictionary() -> Dictionary:
    kinds: dict[str, dict[str, str]] = {k: {} for k in ("noun", "adj", "adv", "verb", "aux")}
    proper: dict[str, set[str]] = {kind: set() for kind in kinds}
    for word, kind, lemma in re.findall(r"(?m)^([A-Za-z]+),(\w+),([^/\n]+)", _lemma_table()):
        if word.islower():
            kinds[kind][word] = lemma
        else:
            proper[kind].add(word.lower())
    return Dictionary(
        words=english_words(),
        proper=frozenset(proper["noun"] | proper["adj"]),
        proper_adjectives=frozenset(proper["adj"]),
        nouns=frozenset(kinds["noun"]),
        adjectives=frozenset(kinds["adj"]),
        adverbs=frozenset(kinds["adv"]),
        verbs=kinds["verb"],
    )


@_once
def name_lists() -> NameLists:
    locales = pkgutil.iter_modules(import_module("faker.providers.person").__path__)
    everywhere = [locale.name for locale in locales]
    given = _faker("person", everywhere, "first_") | {
        name for names in _nicknames().values() for name in names if len(name) > 2
    }
    return NameLists(
        given=given,
        family=_faker("person", everywhere, "last_"),
        common_given=_faker("person", _ENGLISH_SPEAKING, "first_"),
        common_family=_faker("person", _ENGLISH_SPEAKING, "last_"),
        places=frozenset(map(str.lower, _places())),
    )


def nicknames(name: str) -> frozenset[str]:
    """The short forms of a given name, and the names of which it is one."""
    return frozenset(_nicknames().get(name, ()))


@_once
def function_words() -> dict[str, frozenset[str]]:
    """The languages in which each word that English lacks is among the commonest."""
    import stopwordsiso

    found: dict[str, frozenset[str]] = {}
    for language in stopwordsiso.langs() - {"en"}:
        alone = frozenset([language])
        for word in stopwordsiso.stopwords(language) - english_words():
            if _LATIN.fullmatch(word):
                found[word] = found[word] | alone if word in found else alone
    return found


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
    yield from _provider("address", "en").countries
    yield from _provider("address", "en_US").states
    yield from _provider("address", "en_CA").provinces
    yield from (anyascii(place[2]) for place in _provider("geo", "en_US").land_coords)
    for country in _provider("date_time", "en_US").countries:
        yield from (country.name, country.capital, country.continent)
        yield from (zone.rpartition("/")[2].replace("_", " ") for zone in country.timezones)


def _provider(topic: str, locale: str) -> Any:
    return import_module(f"faker.providers.{topic}.{locale}").Provider
