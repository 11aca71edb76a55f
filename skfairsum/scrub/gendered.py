"""The English words that the scrubber knows, each with its neutral stand-in."""

from __future__ import annotations

from skfairsum.scrub.classes import TABLES, word_class
from skfairsum.text.words import word_set

# "This person" takes the verb forms of "he" and "she", so the rest of the sentence still agrees.
PERSON = "this person"

OBJECT_OR_POSSESSIVE = word_set("him his her hers")
TITLES = word_set("mr mrs ms mx miss mister sir madam madame dame")
FOREIGN_TITLES = word_class("gendered.foreign_titles")
SHORT_TITLES = word_set("mr mrs ms mx dr prof mme mlle sr sra srta dra dott dhr mevr")
PROFESSIONAL_TITLES = word_set("dr prof professor doctor")
TITLE_GENDERS = dict.fromkeys(word_set("mr mister sir monsieur herr senor signor"), "m")
TITLE_GENDERS |= dict.fromkeys(word_set("mrs ms miss madam madame mme mlle frau senora sra"), "f")
PRONOUN_GENDERS = dict.fromkeys(word_set("he hes him his"), "m")
PRONOUN_GENDERS |= dict.fromkeys(word_set("she shes her hers"), "f")
# The one stand-in for two pronouns that "and" joins.
PRONOUN_PAIRS = {
    pair: neutral
    for neutral, pairs in {
        "these people": ("he she", "she he"),
        "them both": ("him her", "her him"),
        "their": ("his her", "her his"),
        "theirs": ("his hers", "hers his"),
        "themselves": ("himself herself", "herself himself"),
    }.items()
    for pair in pairs
}

_PRONOUNS = {
    PERSON: "he she s/he (s)he mr mrs ms mister sir madam madame ma'am maam",
    f"{PERSON}'s": "he's she's hes shes",
    f"{PERSON} will": "he'll she'll s/he'll",
    f"{PERSON} would": "he'd she'd s/he'd",
    "them": "him his her hers",
    "theirs": "her's",
    "themself": "himself herself hisself",
}
_NOUNS, _FURTHER_NOUNS = TABLES["nouns_in_every_mode"], TABLES["nouns_for_readers"]
# Each noun's stand-in, and whether it is feminine.
NOUNS = {
    word: (neutral, is_feminine)
    for neutral, both in (*_NOUNS.items(), *_FURTHER_NOUNS.items())
    for is_feminine, words in zip((False, True), both, strict=True)
    for word in words.split()
}
NEUTRAL_WORDS = {word: neutral for neutral, words in _PRONOUNS.items() for word in words.split()}
PRONOUNS = frozenset(NEUTRAL_WORDS) - TITLES - {"ma'am", "maam"}
NEUTRAL_WORDS |= {w: neutral for neutral, both in _NOUNS.items() for w in " ".join(both).split()}
ROLE_WORDS = NEUTRAL_WORDS | {word: neutral for word, (neutral, _) in NOUNS.items()}
# These are said of anyone.
UNMARKED = frozenset(word for word, (neutral, _) in NOUNS.items() if word == neutral)
# These hint at a gender, and no neutral word means the same.
UNREPLACED = word_class("gendered.unreplaced")
GENDERED = frozenset({*ROLE_WORDS, *UNREPLACED} - UNMARKED - {"ms"})

SEXES = word_set("male female")
GROUPS = frozenset(w for w, (kind, _) in NOUNS.items() if kind in ("people", "people's", "adults"))
# "Mother and father" is "parents".
PAIRS = {
    "parent": "parents",
    "grandparent": "grandparents",
    "child": "children",
    "children": "children",
    "sibling": "siblings",
    "siblings": "siblings",
    "relative": "relatives",
}
# These name no person.
TERMS = word_class("gendered.terms")
