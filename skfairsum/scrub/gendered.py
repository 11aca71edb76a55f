"""The English words that the scrubber knows, each with its neutral stand-in."""

from skfairsum.scrub.english import TABLES, word_classes
from skfairsum.text.words import word_set

_WORDS = word_classes("gendered")
# "This person" takes the verb forms of "he" and "she", so the rest of the sentence still agrees.
PERSON = "this person"

OBJECT_OR_POSSESSIVE = word_set("him his her hers")
TITLES = word_set("mr mrs ms mx miss mister sir madam madame dame")
FOREIGN_TITLES = _WORDS.foreign_titles
SHORT_TITLES = word_set("mr mrs ms mx dr prof mme mlle sr sra srta dra dott dhr mevr")
PROFESSIONAL_TITLES = word_set("dr prof professor doctor")
TITLE_GENDERS = dict.fromkeys(_WORDS.mens_titles, "m") | dict.fromkeys(_WORDS.womens_titles, "f")
PRONOUN_PAIRS = {  # the one stand-in for "him her" in "him and her"
    " ".join(pair[::step]): new for new, pair in TABLES["pronoun_pairs"].items() for step in (1, -1)
}
_PRONOUNS = TABLES["pronouns_in_every_mode"]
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
GENDERED = frozenset({*ROLE_WORDS, *_WORDS.unreplaced} - UNMARKED - {"ms"})

SEXES = word_set("male female")
GROUPS = frozenset(w for w, (kind, _) in NOUNS.items() if kind in ("people", "people's", "adults"))
PAIRS: dict[str, str] = TABLES["noun_pairs"]
