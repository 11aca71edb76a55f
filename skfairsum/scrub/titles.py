"""Which words are titles, and which words after a title are a name."""

from __future__ import annotations

import re

from skfairsum.scrub import english, gendered
from skfairsum.scrub.tokens import Tokens
from skfairsum.text import abbreviations
from skfairsum.text.words import word_set

ALL = gendered.TITLES | gendered.PROFESSIONAL_TITLES
UNMISTAKABLE = word_set("mr mrs ms mx dr")
_AFTER_A_VERB = english.TRAITS | english.DEGREES | word_set("to well hard fast every about")
_SHORTENED = UNMISTAKABLE | word_set("prof jr sr esq")
_SHORT_NAME = re.compile(
    r"(?!Ng|Jr|Sr|Mr|Ms|Dr)[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}|Y[aeou]|Geo|Jos|Jas|Chas|Thos|Joh"
)
_ALSO_WORDS = word_set("miss dame doctor")


def is_title(tokens: Tokens, at: int) -> bool:
    """Whether a word is a title, and not a street, a degree, a verb or a plain noun."""
    if (word := tokens.words[at]) not in ALL:
        return False
    written, previous = tokens.written[at], tokens.before(at)
    if word in _ALSO_WORDS and (not written.istitle() or previous == "notre"):
        return False
    if word == "ms":
        # In capitals it is also a product or an illness, so a stop and a name must follow.
        is_thing = written == "MS" and not (
            tokens.gaps[at + 1].startswith(".") and _may_follow_capitals(tokens, at + 1)
        )
        return not (is_thing or abbreviations.is_degree_or_unit(previous, written))
    is_noun = previous in abbreviations.BEFORE_A_COMMON_NOUN
    if word != "dr":
        return word in gendered.TITLES or not is_noun
    if abbreviations.follows_street(tokens.text, tokens.starts[at]):
        return False
    is_noun |= bool(previous) and tokens.has_capital(at - 1) and not tokens.opens_sentence(at - 1)
    opens_clause = abbreviations.opens_clause(tokens.text, tokens.starts[at + 1])
    return not (is_noun and (tokens.written[at + 1].islower() or opens_clause))


def _may_follow_capitals(tokens: Tokens, at: int) -> bool:
    is_near = at < tokens.count and "\n" not in tokens.gaps[at]
    return is_near and tokens.words[at] not in english.GRAMMAR | english.EVERYDAY


def is_name(tokens: Tokens, first: int, at: int) -> bool:
    """Whether a word is part of the name that starts at `first`, just after a title."""
    word = tokens.words[at].removesuffix("'s")
    if word.startswith("["):
        return True
    if len(word) == 1 and word.isalpha():
        is_initial = tokens.written[at].isupper() and tokens.gaps[at + 1].startswith(".")
        return is_initial or word not in "aiu"
    if not word.replace("'", "").isalpha() or "'" in word[2:]:
        return False
    return _continues_name(tokens, at, word) if at > first else _starts_name(tokens, at, word)


def is_short_name(tokens: Tokens, at: int) -> bool:
    """Whether a word is an initial of several letters, as in "Th. Quill" and "Wm. Quill"."""
    if not (_SHORT_NAME.fullmatch(tokens.written[at]) and tokens.gaps[at + 1] in (".", ". ", ".-")):
        return False
    following = tokens.stems[at + 1]
    may_be_name = following not in english.EVERYDAY or following in english.NAMES_THAT_ARE_WORDS
    is_capital = tokens.written[at + 1][:1].isupper() and following not in english.GRAMMAR
    return (
        is_capital
        and may_be_name
        and not abbreviations.opens_clause(tokens.text, tokens.starts[at + 1])
    )


def end_of(tokens: Tokens, at: int) -> int:
    """Where a word ends, with the full stop that only shortens it."""
    if tokens.gaps[at + 1] not in (". ", "., "):
        return tokens.ends[at]
    is_short = len(tokens.words[at]) == 1 or tokens.words[at] in _SHORTENED
    return tokens.ends[at] + (is_short and tokens.written[at + 1].islower())


def acts(tokens: Tokens, at: int) -> bool:
    """Whether a word acts like a person: "Long is fair" and "Long's", but not "Long exams"."""
    if tokens.words[at].endswith("'s"):
        return True
    at += english.is_adverb(tokens.after(at))
    verb, following = tokens.after(at), tokens.after(at + 1)
    if verb in english.AUXILIARIES:
        return verb not in ("be", "been", "have", "do", "are", "were")
    if verb in english.VERBS:
        return verb.endswith("s") or verb in ("gave", "made", "taught", "took", "said", "told")
    has_object = following in english.DETERMINERS or following in english.PRONOUNS
    goes_on = following in _AFTER_A_VERB or following.endswith("s") or english.is_adverb(following)
    is_present = verb.endswith("s") and verb not in english.GRAMMAR and (has_object or goes_on)
    return is_present or (verb.endswith("ed") and verb not in ("winded", "haired", "minded"))


def _starts_name(tokens: Tokens, at: int, word: str) -> bool:
    is_certain, has_capital = tokens.words[at - 1] in UNMISTAKABLE, tokens.has_capital(at)
    if not is_certain and "." in tokens.gaps[at]:  # "a fine math prof. Grades fairly"
        lead = tokens.before(at - 1) and tokens.before(at - 2)
        is_noun = tokens.written[at - 1].islower() or lead in abbreviations.BEFORE_A_COMMON_NOUN
        if is_noun or word == "he" or (english.is_adverb(word) and not acts(tokens, at)):
            return False
    if word in english.EVERYDAY or word in gendered.NEUTRAL_WORDS:
        may_be_name = has_capital and word in english.NAMES_THAT_ARE_WORDS
        return may_be_name and (is_certain or acts(tokens, at))
    if is_certain or has_capital:
        return True
    is_verb = word.endswith(("ed", "ly", "ing")) or word in tokens.in_lower_case
    return tokens.written[at].isupper() and not is_verb


def _continues_name(tokens: Tokens, at: int, word: str) -> bool:
    if not tokens.has_capital(at) or word in english.GRAMMAR or tokens.words[at - 1][0] == "[":
        return False
    if tokens.opens_sentence(at) and abbreviations.opens_clause(tokens.text, tokens.starts[at]):
        return False
    is_common = word in english.EVERYDAY or word in gendered.NEUTRAL_WORDS
    if acts(tokens, at):
        return not is_common or word in english.NAMES_THAT_ARE_WORDS
    return not (is_common or word in tokens.in_lower_case or tokens.after(at).isdigit())
