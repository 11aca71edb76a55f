"""Recognize what identifies a person without a name: ids, addresses, age, origin and fields."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from skfairsum.scrub import english, gendered
from skfairsum.scrub.nouns import PERSONS
from skfairsum.scrub.spans import CERTAIN, LIKELY, Span
from skfairsum.scrub.tokens import Tokens, Trigger
from skfairsum.text.words import word_set

_WORDS = english.word_classes("attributes")
_FILE = tomllib.loads((english.DATA / "patterns.toml").read_text("utf-8"))
_ORIGINS = _WORDS.origins | _WORDS.languages
_PLURALS = {f"{origin}s" for origin in _WORDS.origins | {"black", "white", "german"}}
_PERSONS = PERSONS | gendered.GROUPS | word_set("people children folk speaker")
_AMBIGUOUS = _WORDS.colours | _WORDS.languages
_OPENERS = frozenset(word.partition("-")[0] for word in _ORIGINS | _AMBIGUOUS | _PLURALS)


def triggers() -> list[Trigger]:
    return [_OPENERS, *_forms()]


def attributes(tokens: Tokens) -> Iterator[Span]:
    """The patterns in data/patterns.toml, and words of origin."""
    text, forms = tokens.text, _forms()
    for trigger in tokens.fired.keys() & forms.keys():
        (form, pattern), done = forms[trigger], 0
        for at in tokens.fired[trigger]:
            for start in tokens.starts[max(at - form.get("lead", 0), 0) : at + 1]:
                if start >= done and (match := pattern.match(text, start)):
                    done = match.end()
                    if form["kind"] != "age" or _is_a_persons_age(tokens, match):
                        span = match.span(match.lastgroup or 0)
                        yield Span(*span, form["kind"], CERTAIN, form["mask"])
    if not text.isascii() or "[ ]" in text or "( )" in text or "[]" in text:
        for match in _pattern(_FILE["boxes"]).finditer(text):
            yield Span(*match.span(match.lastgroup or 0), "field", CERTAIN, "withheld")
    if _OPENERS in tokens.fired:
        yield from _origins(tokens)


@cache
def _forms() -> dict[Trigger, tuple[dict[str, Any], re.Pattern[str]]]:
    found: dict[Trigger, Any] = {}
    for form in _FILE["patterns"]:
        trigger = word_set(form.get("words", "")) or re.compile(form["digits"]).search
        found[trigger] = form, _pattern(form["pattern"])
    return found


@cache
def _pattern(source: str) -> re.Pattern[str]:
    source = re.sub(r"\{([a-z]+)\}", lambda part: _FILE["parts"][part[1]], source)
    return re.compile(source, re.VERBOSE | re.MULTILINE)


def _is_a_persons_age(tokens: Tokens, match: re.Match[str]) -> bool:
    """Not that of a book, and not a comparison such as "like a 5 year old"."""
    first, *_, last = [*tokens.within(*match.span())] * 2
    if match.lastgroup == "apposed":  # "Ana, 19,"
        return _is_a_person(tokens.stems[first - 1]) or tokens.has_capital(first - 1)
    if match.lastgroup == "is":  # "Ana is 58"
        return _is_said_of_someone(tokens, first)
    if match.lastgroup != "old" or "like" in tokens.words[max(first - 3, 0) : first]:
        return match.lastgroup != "old"
    if (noun := tokens.after(last)) and noun not in english.EVERYDAY and not noun.endswith("ed"):
        return any(map(_is_a_person, tokens.words[last + 1 : last + 4]))
    return _is_said_of_someone(tokens, first - 1 - (tokens.before(first) in ("about", "over")))


def _origins(tokens: Tokens) -> Iterator[Span]:
    for at in tokens.places(_OPENERS):
        pair = "-".join(tokens.stems[at : at + 2]) if tokens.gaps[at + 1] in (" ", "-") else ""
        is_pair = pair.removesuffix("s") in _ORIGINS or pair.endswith("-american")
        word, last = tokens.stems[at], at + is_pair
        is_origin = is_pair or word in _ORIGINS or word in _AMBIGUOUS
        if tokens.stems[last] in _PLURALS or (is_origin and _describes_someone(tokens, at, last)):
            yield Span(tokens.starts[at], tokens.bare_end(last), "origin", LIKELY, "origin")


def _describes_someone(tokens: Tokens, first: int, last: int) -> bool:
    """As in "a black man" and "she is Greek", but not "a black bag" or "a Greek teacher"."""
    word, following = tokens.words[first], tokens.after(last)
    if following in ("and", "or") and tokens.words[last + 2] in _ORIGINS | _AMBIGUOUS:
        following = tokens.after(last + 2)
    noun = tokens.words[last + 1] if tokens.gaps[last + 1] in ("-", ", ", "/") else following
    if noun in _WORDS.of_a_person or _is_a_person(noun):
        return word not in _WORDS.languages or noun.removesuffix("s") not in _WORDS.teaching
    if following and following not in english.GRAMMAR:  # "an Asian exchange student"
        is_adjective = following in english.TRAITS or word not in _AMBIGUOUS
        is_job = word not in _AMBIGUOUS and following.endswith(("er", "ers", "ist", "ists"))
        return is_job or (is_adjective and _is_a_person(tokens.after(last + 1)))
    verb = first - 1 - (tokens.before(first) in english.DEGREES | {"not", "also", "half"})
    is_predicate = tokens.words[verb] in _WORDS.being and tokens.words[last + 2] != "blue"
    return word not in _AMBIGUOUS or (is_predicate and _is_said_of_someone(tokens, verb))


def _is_said_of_someone(tokens: Tokens, verb: int) -> bool:
    """False where the word at `verb` is a form of "be" whose subject is a thing."""
    if tokens.words[verb] not in ("is", "was", "are", "were"):
        return True
    word = tokens.words[verb - 1]
    is_named = tokens.has_capital(verb - 1) and word not in english.GRAMMAR
    is_pronoun = word in ("he", "she", "i", "who", "we", "you", "[name]")
    return is_pronoun or _is_a_person(word) or (is_named and tokens.before(verb - 1) != "the")


def _is_a_person(noun: str) -> bool:
    return noun in _PERSONS or noun.removesuffix("s") in _PERSONS
