"""What stands in the place of a name in the mode "role"."""

from __future__ import annotations

from skfairsum.scrub import english
from skfairsum.scrub.mending import capitalized
from skfairsum.scrub.mentions import Mention
from skfairsum.scrub.names import Names
from skfairsum.scrub.people import SUBJECT
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.findings import Action, Finding
from skfairsum.text.words import word_set

_DETERMINERS = english.ARTICLES | word_set("my our your another dear")


def stand_in(names: Names, mention: Mention, number: int, role: str) -> Finding:
    tokens, at = names.tokens, mention.start
    start, end, ending = names.span(at, mention.end)
    if number != SUBJECT:
        return Finding(start, end, "name", Action.REPLACE, f"[Person {number}]{ending}")
    *modifiers, head = role.lower().split()
    is_set_off = tokens.gaps[at] == ", " and tokens.gaps[mention.end][:1] in (",", ".")
    noun_at = at - 1  # where the job before the name starts, as in "social worker Ana"
    if tokens.words[max(noun_at - len(modifiers), 0) : at] == [*modifiers, head]:
        noun_at -= len(modifiers)
    is_led = tokens.before(noun_at) in english.DETERMINERS
    is_a_job = tokens.words[at - 1] in english.ROLES or tokens.words[at - 1] == head
    if is_set_off and is_a_job and is_led and not ending:  # "my doctor, Dr. Doe, is"
        end += tokens.text.startswith(",", end)
        return Finding(tokens.ends[at - 1], end, "name", Action.REPLACE)
    noun = tokens.before(at)
    if noun in english.PEOPLE or noun == head:
        if not _has_determiner(tokens, noun_at, reach=2):  # "Nurse Kofi" is one name
            at, start = noun_at, tokens.starts[noun_at]
        elif is_led and not names.possessive(mention.end - 1):
            return Finding(start, end, "name", Action.REPLACE)  # "my teacher Ana" is "my teacher"
    new = (role if _has_determiner(tokens, at) else f"the {role}") + ending
    if tokens.text[start:end].isupper() and tokens.is_in_one_case(at):
        new = new.upper()
    elif tokens.opens_sentence(at) and not tokens.is_in_one_case(at):
        new = capitalized(new)
    return Finding(start, end, "name", Action.REPLACE, new)


def _has_determiner(tokens: Tokens, at: int, reach: int = 0) -> bool:
    """As in "a Doe exam" and "the great Dr. Doe". `reach` words of any kind may lie between."""
    while tokens.before(at) in english.TRAITS or (
        reach and tokens.before(at) not in english.GRAMMAR
    ):
        if not tokens.follows(at):
            return False
        at, reach = at - 1, max(reach - 1, 0)
    is_grade = tokens.written[at - 1] == "A" and not tokens.opens_sentence(at - 1)
    return tokens.before(at) in (english.DETERMINERS if reach else _DETERMINERS) and not is_grade
