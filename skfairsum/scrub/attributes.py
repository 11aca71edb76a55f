"""Recognize what identifies a person without a name: ids, addresses, age, origin and fields."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skfairsum.scrub import english, gendered
from skfairsum.scrub.classes import word_class
from skfairsum.scrub.spans import CERTAIN, LIKELY, PLACE, Span
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

_FIELDS = word_class("attributes.fields")
_FIELD = re.compile(
    r"(?i)(?:^|(?<=[.,;|(] )|(?<=\()|\b(?-i:(?=[A-Z])))(?:(?:sex|gender|race|ethnicity|nationality"
    r"|citizenship|religion|pronouns|height|weight|hair|eyes|complexion|marital status"
    r"|(?:place|country) of (?:birth|origin)|birthplace) ?/? ?)+[:=] *"
    r"""(?P<value>[\w'"/-]+(?: (?!\w+:)[\w'"/-]+){0,3}?(?=[.,;|)\n]|$| [\w/]+:)|[\w'"/-]+)""",
    re.MULTILINE,
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"\d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}}|(?:{_DAY}[ -](?:of )?)?{_MONTH}[ -](?:{_DAY},? )?\d{{4}}"
    rf"|{_MONTH} {_DAY}|{_DAY} {_MONTH}|(?:19|20)\d\d"
)
_BIRTH = re.compile(
    rf"(?i)\b(?:d\.?o\.?b\b\.?|date of birth|birth ?da(?:te|y)|born(?: in [\w ,]{{2,30}}?)?)"
    rf"(?: (?:is|was|on|in|of))?[ :,-]*(?P<value>{_DATE})\b"
)
_OF_BIRTH = word_set("dob b birth birthdate birthday born")
_NUMBER = r"(?: ?(?:no\b\.?|number|num\b\.?|id\b|#))"
_ID = re.compile(
    rf"(?i:\b(?:(?:badge|id|mrn|ssn|npi|vin|passport|plate|dl){_NUMBER}?|(?:case|report|incident|file"
    r"|licen[sc]e|account|acct|employee|student|patient|member|record|serial|policy|claim|booking|tag"
    rf"|citation|ticket|permit|certificate|shield|security|insurance|nhs|application){_NUMBER})"
    r"(?: is| was)?[ :#]*)(?P<value>(?=[A-Z -]{0,6}\d[\w/-]{2})(?:[A-Z]{1,4}[ -]?)?\d[\dA-Z]*"
    r"(?:[/-][\dA-Z]+| \d{3,4}\b)*)|(?<![\w-])(?:\d{3}-\d\d-\d{4}|[A-Z]{1,3}-?\d{6,})(?![\w-])"
)
_STREET = (
    "street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|court|ct|place|pl|way|terrace"
    "|circle|parkway|pkwy|highway|hwy|square|close|crescent|trail"
)
_ADDRESS = re.compile(
    r"\b(?:\d{1,5}[A-Z]?|\d+00 block of) (?:[NSEW]\.? )?"
    r"(?:(?:[A-Z][A-Za-z']+|\d+(?i:st|nd|rd|th)) ){1,3}"
    rf"(?=[A-Z])(?i:{_STREET})\b(?:\.?,? (?i:apt|apartment|suite|ste|unit)\b\.? ?#?\w+)?"
    r"|\b(?i:p\.? ?o\.? box) \d+|(?<=\b[A-Z]{2} )\d{5}(?:-\d{4})?\b(?=[.,\n]|$)"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
)
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_YEARS = (
    rf"\d\d?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[ -](?:{_UNITS}))?|{_UNITS}|ten|eleven"
    r"|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
)
_AGE = re.compile(
    rf"(?i)\b(?P<old>{_YEARS})(?:[ -]?(?:years?|yrs?\.?)[ -](?:old|of age)|[ -]?y[/.]?o)\b"
    rf"|\b(?:aged?:?|age of|turned|turning) (?P<aged>{_YEARS})\b(?![ -](?:in|degrees|\w+s)\b)"
    r"|\bin (?:his|her|their|my) (?P<decade>(?:(?:early|mid|late)[ -])?(?:\d0'?s|\w+ties|teens))\b"
    r"|(?<=\w)(?:, (?P<apposed>\d\d),| \((?P<bracketed>\d\d)\))(?! ?(?:\d|and \d))"
    r"|\b(?:s?he(?: is|'s| was)|i am|i'm) (?:only |now |about |almost )?"
    r"(?P<is>\d\d)(?=[.,;]| and| but)"
)
_DIGIT = re.compile(r"\d")
_OF_AGE = word_set("old age aged turned twenties thirties forties fifties sixties seventies teens")

_COLOURS, _LANGUAGES = word_class("names.colours"), word_class("names.languages")
_ORIGINS = word_class("names.origins") | _LANGUAGES
_PLURALS = {f"{origin}s" for origin in _ORIGINS - _LANGUAGES} | word_set("blacks whites germans")
_OPENERS = frozenset(word.partition("-")[0] for word in _ORIGINS | _COLOURS | _PLURALS)
_PERSONS = english.PEOPLE.union(gendered.NOUNS, word_set("person people kid baby children folks"))
_OF_A_PERSON = word_class("attributes.of_a_person")
_TEACHING = word_set("professor prof teacher instructor lecturer tutor ta student people")
_BEING = word_set("is was am i'm he's she's hes shes being are were they're because as")
_RACE_AND_SEX = re.compile(r"\b[BWHA]/[MF]\b")


def attributes(tokens: Tokens) -> Iterator[Span]:
    """Each pattern is tried only on a text that has one of its words, or a digit."""
    text, has_digit = tokens.text, bool(_DIGIT.search(tokens.text))
    if (":" in text or "=" in text) and not _FIELDS.isdisjoint(tokens.vocabulary):
        yield from _values(_FIELD, text, "field", "withheld")
    if has_digit:
        if not _OF_BIRTH.isdisjoint(tokens.vocabulary):
            yield from _values(_BIRTH, text, "birthdate", "date of birth")
        yield from _values(_ID, text, "id", "id")
        yield from _values(_ADDRESS, text, PLACE, "address")
    if has_digit or not _OF_AGE.isdisjoint(tokens.vocabulary):
        for match in _AGE.finditer(text):
            if _is_a_persons_age(tokens, match):
                yield Span(*match.span(match.lastgroup or 0), "age", LIKELY, "age")
    if "/" in text:
        yield from _values(_RACE_AND_SEX, text, "origin", "origin")
    yield from _origins(tokens)


def _values(pattern: re.Pattern[str], text: str, kind: str, label: str) -> Iterator[Span]:
    for match in pattern.finditer(text):
        yield Span(*match.span(match.lastgroup or 0), kind, CERTAIN, label)


def _is_a_persons_age(tokens: Tokens, match: re.Match[str]) -> bool:
    """Not that of a book, and not a comparison such as "like a 5 year old"."""
    words = tokens.within(*match.span())
    first, last = words[0], words[-1]
    if match.lastgroup in ("apposed", "bracketed"):
        return _is_a_person(tokens.stems[first - 1]) or tokens.has_capital(first - 1)
    if match.lastgroup != "old":
        return True
    if "like" in tokens.words[max(first - 3, 0) : first]:
        return False
    if tokens.after(last) and tokens.after(last) not in english.GRAMMAR | english.VERBS:
        ahead = tokens.words[last + 1 : last + 4]
        return (
            tokens.has_capital(last + 1) or ahead[0].endswith("ed") or any(map(_is_a_person, ahead))
        )
    subject = first - 2 - (tokens.words[first - 1] in ("about", "over", "only", "almost"))
    is_predicate = tokens.words[subject + 1] in ("is", "was", "are", "were")
    return not is_predicate or _can_be_someone(tokens, subject)


def _origins(tokens: Tokens) -> Iterator[Span]:
    done = 0
    for at in tokens.places(_OPENERS):
        is_pair = tokens.gaps[at + 1] in (" ", "-")
        phrase = "-".join(tokens.stems[at : at + 2]) if is_pair else ""
        is_pair = phrase.removesuffix("s") in _ORIGINS or (is_pair and phrase.endswith("-american"))
        word, last = (phrase, at + 1) if is_pair else (tokens.stems[at], at)
        is_origin = is_pair or word in _ORIGINS or word in _COLOURS
        if at >= done and (
            word in _PLURALS or (is_origin and _describes_someone(tokens, at, last))
        ):
            done = last + 1
            yield Span(tokens.starts[at], tokens.bare_end(last), "origin", LIKELY, "origin")


def _describes_someone(tokens: Tokens, first: int, last: int) -> bool:
    """As in "a black man" and "she is Greek", but not "a black bag" or "a Greek teacher"."""
    word, following = tokens.words[first], tokens.after(last)
    if tokens.gaps[last + 1] in ("-", ", ", "/"):
        following = (
            tokens.words[last + 1] if tokens.words[last + 1] in _PERSONS | _OF_A_PERSON else ""
        )
    elif following in ("and", "or") and tokens.words[last + 2] in _ORIGINS | _COLOURS:
        following = tokens.after(last + 2)
    if following in _OF_A_PERSON or _is_a_person(following):
        return word not in _LANGUAGES or following.removesuffix("s") not in _TEACHING - {"people"}
    if word not in _COLOURS | _LANGUAGES:
        return following in english.GRAMMAR or not following or _is_a_person(tokens.after(last + 1))
    if following and following not in english.GRAMMAR:
        return following in english.TRAITS and _is_a_person(tokens.after(last + 1))
    verb = first - 1 - (tokens.before(first) in english.DEGREES | {"not", "also", "half"})
    if tokens.words[verb] not in _BEING or tokens.words[last + 2] == "blue":
        return False
    return tokens.words[verb] not in ("is", "was", "are", "were") or _can_be_someone(
        tokens, verb - 1
    )


def _is_a_person(noun: str) -> bool:
    return noun in _PERSONS or noun.removesuffix("s") in _PERSONS


def _can_be_someone(tokens: Tokens, at: int) -> bool:
    word = tokens.words[at]
    is_named = tokens.written[at][:1] == "[" or (
        tokens.has_capital(at) and word not in english.GRAMMAR and tokens.before(at) != "the"
    )
    return is_named or word in ("he", "she", "i", "who", "we", "you") or _is_a_person(word)
