"""Whether "her" or "his" stands before its noun."""

from __future__ import annotations

import re

from skfairsum.scrub import english
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

_BEFORE_A_NOUN = re.compile(r" [\"'(#$]")  # as in: her "easy" exams
_NO_NOUNS = english.GRAMMAR | english.VERBS
# These may come before a noun ("her very next class") or stand alone ("take her next term").
_MODIFIERS = (
    english.DEGREES
    | english.TRAITS
    | word_set(
        """next last every all only one two three four five many several multiple much online
        outside easy hard early late better wrong happy mad upset sad crazy well fine everyday
        approachable confusing engaging entertaining unfair unhelpful plenty lots half prior"""
    )
)
_GIVING = word_set(
    """ask asks asked asking give gives gave given giving send sends sent sending email emailed
    show showed shown owe wish offer offered tell told bring brought do did pay paid rate rated"""
)
_GIFTS = word_set(
    """questions question emails email credit respect props justice stars attention thanks luck
    ratings reviews"""
)
_WITNESSING = word_set("let lets hear heard hearing watch watched watching see saw help helped")
DOING = word_set(
    "talk lecture look work help try answer talking speaking lecturing reading saying doing"
)
_BEFORE_A_SUBJECT = word_set("but because although though while when if unless since however")
_BEFORE_A_LONE_POSSESSIVE = word_set("of than is was are not like")
_AFTER_A_CLAUSE = (
    english.AUXILIARIES - {"will"}
    | english.CONJUNCTIONS
    | english.PRONOUNS
    | english.ARTICLES
    | word_set("for then again too either")
)
_LEAVING = word_set(
    """left leave leaving wrote write written texted text mailed handed hand bought buy lent lend
    owed owes cost costs charged charge awarded made make called call pays paying sold"""
)
_NUMBERS = word_set(
    "one two three four five six seven eight nine ten eleven twelve twenty several multiple many"
)
_UNITS = english.TIMES | word_set("months hours minutes mins seconds tries quarters")
_TWO_PEOPLE = {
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
_LONGEST_PHRASE = 4


def neutral_pronoun(tokens: Tokens, first: int, last: int) -> str:
    """The stand-in for the pronouns from `first` to `last`, as in "his or her"."""
    words = {tokens.words[first], tokens.words[last]}
    if "him" in words:
        return "them"
    if "hers" in words:
        return "theirs"
    if "his" not in words:
        return "their" if owns(tokens, first, last) else "them"
    following = tokens.after(last)
    is_complete = tokens.before(first) in _BEFORE_A_LONE_POSSESSIVE or following in _AFTER_A_CLAUSE
    goes_on = is_noun(following) or (following != "" and not is_complete)
    return "their" if goes_on or owns(tokens, first, last) else "theirs"


def two_people(tokens: Tokens, at: int) -> str:
    """The one stand-in for "him and her" and its like, or ""."""
    other = at + 1 if tokens.gaps[at + 1] == " & " else at + 2
    if other == at + 2 and not (tokens.after(at) == "and" and tokens.follows(other)):
        return ""
    pair = f"{tokens.words[at]} {tokens.words[other]}"
    if pair == "him her" and owns(tokens, other, other):  # "him and her class"
        return ""
    if pair == "her his" and tokens.after(other) in english.PEOPLE | {""}:  # "her and his TA"
        return ""
    return _TWO_PEOPLE.get(pair, "")


def means_had(tokens: Tokens, at: int) -> bool:
    """Whether "he'd" is "he had", as in "he'd never been" and "he'd better"."""
    while (word := tokens.after(at)) in english.ADVERBS or english.is_adverb(word):
        at += 1
    return english.is_participle(word) or word == "better" or word in english.ARTICLES | {"no"}


def is_a_code(tokens: Tokens, at: int) -> bool:
    """As in the course "HIS 101" and the gene "HER-2"."""
    if tokens.written[at] not in ("HIS", "HER") or tokens.is_in_one_case(at):
        return False
    number = tokens.words[at + 1]
    is_course = tokens.written[at] == "HIS" and tokens.follows(at + 1) and len(number) > 2
    return (
        number.isdigit()
        and (is_course or tokens.gaps[at + 1] == "-")
        and (
            not tokens.written[at + 2].isupper() and tokens.after(at + 1) not in ("class", "course")
        )
    )


def owns(tokens: Tokens, first: int, last: int) -> bool:
    """Whether a noun follows that belongs to the pronoun."""
    if _BEFORE_A_NOUN.fullmatch(tokens.gaps[last + 1]):
        is_aside = tokens.gaps[last + 1] == " (" and not tokens.opens_sentence(first)
        is_aside |= tokens.before(first) in ("call", "called") and not tokens.after(last + 1)
        is_sum = tokens.gaps[last + 1] == " $" and not is_noun(tokens.after(last + 1))
        if is_sum and tokens.before(first) in _GIVING | _LEAVING:
            return False
        return not is_aside and tokens.words[last + 1] not in english.PRONOUNS
    previous, following = tokens.before(first), tokens.after(last)
    if not following:
        return False
    if tokens.gaps[last + 2] == "-":  # "her in-class work", but "meet her one-on-one."
        end = last + 2
        while tokens.gaps[end + 1] == "-" and end < last + _LONGEST_PHRASE:
            end += 1
        is_adverb = following in ("one", "face", "full", "part", "first")
        return not is_adverb or is_noun(tokens.after(end))
    if tokens.opens_sentence(first) or previous in _BEFORE_A_SUBJECT:
        return following not in _AFTER_A_CLAUSE
    is_listening = previous == "to" and tokens.before(first - 1).startswith("listen")
    if (previous in _WITNESSING or is_listening) and following in DOING:
        return is_noun(tokens.after(last + 1))  # "hear her lecture", but "her lecture videos"
    if following == "back":
        return previous in ("has", "with", "on", "behind", "turns", "turned", "hurt")
    head = last
    while head < last + _LONGEST_PHRASE and _is_modifier(tokens.after(head)):
        head += 1
    noun = tokens.after(head)
    if previous in _GIVING and noun in _GIFTS:
        return False
    if _counts_gifts(tokens, first, last):
        return False
    is_length = tokens.words[head].isdigit() and noun in ("week", "day", "year", "month")
    if is_length and tokens.words[head] != "1" and is_noun(tokens.after(head + 1)):
        return True  # "her 2 week trip"
    return is_noun(noun) and not (
        head > last and noun in english.TIMES and tokens.after(head + 1) not in ("class", "course")
    )


def _counts_gifts(tokens: Tokens, first: int, last: int) -> bool:
    """As in "left her 3 messages", but not "took her 3 exams" or "left her 101 class"."""
    number = tokens.after(last)
    if not (number[:1].isdigit() or number in _NUMBERS) or number.endswith(
        ("st", "nd", "rd", "th")
    ):
        return False
    counted = tokens.after(last + 1)
    if number[-1] == "x" and number[:-1].isdigit():
        return True
    if tokens.before(first) in _GIVING or tokens.before(first) in _LEAVING:
        return counted not in ("class", "course", "students", "lecture", "section", "office")
    if counted in ("week", "day", "hour", "year", "month", "minute") and number not in ("1", "one"):
        return False  # "her 3 hour class"
    is_time = counted in _UNITS or (counted == "more" and tokens.after(last + 2) in _UNITS)
    return (
        is_time
        and tokens.before(first) not in english.PREPOSITIONS - {"with", "to"}
        and (not is_noun(tokens.after(last + 2)) or tokens.after(last + 2) in ("ago", "times"))
    )


def _is_modifier(word: str) -> bool:
    may_modify = word in _MODIFIERS or word.isdigit() or english.is_adverb(word)
    return may_modify and word not in english.GRAMMAR


def is_noun(word: str) -> bool:
    return bool(word) and word not in _NO_NOUNS
