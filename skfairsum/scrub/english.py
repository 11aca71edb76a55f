"""Classes of everyday English words, which tell what a neighbouring word is doing."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

from skfairsum.text.abbreviations import DATES
from skfairsum.text.words import word_set

DATA = Path(__file__).parent / "data"
TABLES = tomllib.loads((DATA / "classes.toml").read_text("utf-8"))


def word_classes(table: str) -> SimpleNamespace:
    """Each class of a table in data/classes.toml, as a set of words under its name."""
    return SimpleNamespace(**{name: word_set(words) for name, words in TABLES[table].items()})


_WORDS = word_classes("english")
ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | _WORDS.determiners
PREPOSITIONS = _WORDS.prepositions
CONJUNCTIONS = _WORDS.conjunctions
AUXILIARIES = _WORDS.auxiliaries
PRONOUNS = _WORDS.pronouns
ADVERBS = _WORDS.adverbs
# These are hardly ever nouns.
VERBS = _WORDS.verbs
GRAMMAR = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | PRONOUNS | ADVERBS
GRAMMAR_OR_NONE = GRAMMAR | {""}  # "" is what `Tokens` finds beyond a mark
DEGREES = _WORDS.degrees
TRAITS = _WORDS.traits
COPULAS = word_set("is was seems 's he's she's hes shes")
TIMES = _WORDS.times
ROLES = _WORDS.roles
RELATIVES = _WORDS.relatives
# A name may follow these.
PEOPLE = (ROLES | RELATIVES) - {"baby"} | _WORDS.people
EVERYDAY = GRAMMAR | VERBS | DEGREES | TRAITS | TIMES | DATES
EVERYDAY |= word_set("class classes lectures exams tests all one lots every")
# What a dictionary of inflections lacks.
UNINFLECTED = _WORDS.uninflected
INFORMAL = _WORDS.informal
NEW_NOUNS = _WORDS.new_nouns
# Past participles that neither end in "ed" nor are spelled like their infinitive.
PARTICIPLES = _WORDS.participles
_OF_FREQUENCY = word_set("always never also just often sometimes still even")
_INFINITIVES_IN_ED = word_set("need feed speed proceed succeed exceed bleed breed heed shed embed")
_NOUNS_IN_LY = word_set("family reply belly ally assembly supply")


def is_adverb(word: str) -> bool:
    """Whether a word is one that may stand before a verb or an adjective."""
    return word in _OF_FREQUENCY or (word.endswith("ly") and word not in _NOUNS_IN_LY)


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (word.endswith("ed") and word not in _INFINITIVES_IN_ED)
