"""Keep two people apart where only "he" and "she" did.

"They" is read as the person who was last spoken of. A pronoun that would then be misread gets its
person's stand-in, or a mask that claims nothing. No rule here favours a gender, so that a text and
its twin come out alike.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from skfairsum.scrub import english, gendered, lexicon
from skfairsum.scrub.entities import Cast, Entity
from skfairsum.scrub.pronouns import object_or_possessive
from skfairsum.scrub.spans import PERSON
from skfairsum.scrub.tokens import Tokens

_PRONOUNS = frozenset(gendered.PRONOUN_GENDERS)
_RELATIVES = english.RELATIVES.intersection(gendered.NOUNS)
_AGENT_ENDINGS = ("er", "or", "ist", "ant", "ent", "ian", "ee", "man")
_FARTHEST = 300  # words between a noun and its pronoun


class _Reference(NamedTuple):
    at: int
    gender: str
    is_pronoun: bool


def referents(tokens: Tokens, cast: Cast, taken: set[int]) -> dict[int, Entity | str]:
    """For each pronoun that cannot be "they", its person, or the letter of its mask.

    `taken` are the places of words within names and foreign sentences.
    """
    genders = {gendered.PRONOUN_GENDERS[word] for word in tokens.vocabulary & _PRONOUNS}
    is_mixed = len(genders) > 1 or any(
        {one.entity.gender, other.entity.gender} == {"m", "f"}
        and "." not in tokens.text[one.span.end : other.span.start]
        for one, other in pairwise(cast.mentions)
    )
    others = _other_references(tokens, cast, is_mixed) if genders else []
    if len(genders.union(other.gender for other in others)) < 2:
        return {}
    pronouns = [
        _Reference(at, gendered.PRONOUN_GENDERS[tokens.stems[at]], True)
        for at in tokens.places(_PRONOUNS)
        if at not in taken and not _is_paired(tokens, at)
    ]
    found: dict[int, Entity | str] = {}
    letters: dict[str, str] = {}
    for at, gender, _ in _misread(tokens, sorted(pronouns + others), cast):
        person = _person(tokens, at, gender, cast)
        found[at] = person or letters.setdefault(gender, "AB"[len(letters) % 2])
    return found


def _other_references(tokens: Tokens, cast: Cast, is_mixed: bool) -> list[_Reference]:
    """The names whose gender shows and, beside a subject whom we know, relatives."""
    relatives = tokens.places(_RELATIVES) if cast.name.gender else []
    found = [_Reference(at, _noun_gender(tokens.stems[at]), False) for at in relatives]
    for span, entity, _ in cast.mentions:
        words = tokens.within(span.start, span.end)
        # With nothing else to go by, a name's gender counts only right before a pronoun. Farther
        # off it is more often a given name that misleads than a second person.
        is_near = len(words) > 1 and not _PRONOUNS.isdisjoint(
            tokens.stems[words.stop : words.stop + 2]
        )
        if entity.gender and (is_mixed or cast.name.parts or is_near):
            found.append(_Reference(words[0], entity.gender, False))
    return found


def _misread(tokens: Tokens, references: list[_Reference], cast: Cast) -> list[_Reference]:
    paragraphs = [
        [[*sentence] for _, sentence in groupby(paragraph, lambda r: tokens.sentence_of(r.at))]
        for _, paragraph in groupby(references, lambda r: bisect_right(tokens.paragraphs, r.at))
    ]
    # Each paragraph starts afresh with the subject, or with whomever most of them start with.
    openings = Counter(paragraph[0][0].gender for paragraph in paragraphs)
    main = cast.name.gender or max(openings, key=openings.__getitem__, default="")
    found = []
    for paragraph in paragraphs:
        context = {main}
        for sentence in paragraph:
            pronouns = {reference.gender for reference in sentence if reference.is_pronoun}
            seen: set[str] = set()
            for before, reference in pairwise([sentence[0], *sentence]):
                is_clear = (seen or context | pronouns) == {reference.gender}
                if before.gender == reference.gender:
                    is_clear |= _is_own(tokens, before.at, reference.at)
                if reference.is_pronoun and not is_clear:
                    found.append(reference)
                seen.add(reference.gender)
            context = seen
    return found


def _is_own(tokens: Tokens, subject: int, at: int) -> bool:
    """As in "and he took his bag"."""
    is_pair = tokens.stems[subject] in ("he", "she") and tokens.words[at] in ("his", "her")
    return is_pair and object_or_possessive(tokens, at, at) == "their"


def _person(tokens: Tokens, at: int, gender: str, cast: Cast) -> Entity | None:
    """The one person in the text whom a pronoun can mean."""
    candidates = {cast.subject} if cast.name.parts else set()
    candidates |= {m.entity for m in cast.mentions if m.span.start < tokens.starts[at]}
    people = [e for e in candidates if e.kind == PERSON and e.gender in ("", gender)]
    if len(people) != 1 or not people[0].gender:
        return None
    named = {tokens.within(m.span.start, m.span.end).start for m in cast.mentions}
    for noun in range(max(at - _FARTHEST, 0), at):
        is_rival = _is_someone(tokens, noun) and _noun_gender(tokens.stems[noun]) in ("", gender)
        if is_rival and noun + 1 not in named and tokens.stems[noun] != cast.role:
            return None
    return people[0]


def _is_someone(tokens: Tokens, at: int) -> bool:
    """Whether a word brings in a person: "my wife" or "an intruder", but not "is a fine nurse"."""
    word, lead = tokens.stems[at], tokens.words[max(at - 3, 0) : at]
    if not english.COPULAS.isdisjoint(lead[:-1]) and not english.ARTICLES.isdisjoint(lead):
        return False
    if word in english.PEOPLE or word in gendered.NOUNS or word in ("someone", "person", "baby"):
        return word not in gendered.GROUPS and not tokens.is_in_a_heading(at)
    is_led = tokens.before(at) in english.DETERMINERS and word in lexicon.dictionary().nouns
    return is_led and word.endswith(_AGENT_ENDINGS) and not word.endswith("ment")


def _noun_gender(word: str) -> str:
    if word not in gendered.NOUNS or word in gendered.UNMARKED:
        return ""
    return "f" if gendered.NOUNS[word][1] else "m"


def _is_paired(tokens: Tokens, at: int) -> bool:
    """As in "he or she" and "him and her", which one plural replaces."""
    for step in (-1, 1):
        near = at + step * (1 + (tokens.words[at + step] in ("or", "and")))
        joint = tokens.words[at + step] if near != at + step else tokens.gaps[max(at, near)].strip()
        pair = f"{tokens.words[min(at, near)]} {tokens.words[max(at, near)]}"
        if joint in ("or", "and", "/", "&") and pair in gendered.PRONOUN_PAIRS:
            return True
    return False
