"""Classes of everyday English words, which tell what a neighbouring word is doing."""

from __future__ import annotations

from skfairsum.scrub.classes import word_class
from skfairsum.text.abbreviations import DATES
from skfairsum.text.words import word_set

ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_class("english.determiners")
PREPOSITIONS = word_class("english.prepositions")
CONJUNCTIONS = word_class("english.conjunctions")
AUXILIARIES = word_class("english.auxiliaries")
PRONOUNS = word_class("english.pronouns")
ADVERBS = word_class("english.adverbs")
# These are hardly ever nouns.
VERBS = word_class("english.verbs")
GRAMMAR = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | PRONOUNS | ADVERBS
DEGREES = word_class("english.degrees")
TRAITS = word_class("english.traits")
COPULAS = word_set("is was seems 's he's she's hes shes")
TIMES = word_class("english.times")
ROLES = word_class("english.roles")
RELATIVES = word_class("english.relatives")
# A name may follow these.
PEOPLE = (ROLES | RELATIVES) - {"baby"} | word_class("english.people")
EVERYDAY = GRAMMAR | VERBS | DEGREES | TRAITS | TIMES | DATES
EVERYDAY |= word_set("class classes lectures exams tests all one lots every")
# What a dictionary of inflections lacks.
UNINFLECTED = word_class("english.uninflected")
INFORMAL = word_class("english.informal")
NEW_NOUNS = word_class("english.new_nouns")
# Past participles that neither end in "ed" nor are spelled like their infinitive.
PARTICIPLES = word_class("english.participles")
_OF_FREQUENCY = word_set("always never also just often sometimes still even")
_INFINITIVES_IN_ED = word_set("need feed speed proceed succeed exceed bleed breed heed shed embed")
_NOUNS_IN_LY = word_set("family reply belly ally assembly supply")


def is_adverb(word: str) -> bool:
    """Whether a word is one that may stand before a verb or an adjective."""
    return word in _OF_FREQUENCY or (word.endswith("ly") and word not in _NOUNS_IN_LY)


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (word.endswith("ed") and word not in _INFINITIVES_IN_ED)
