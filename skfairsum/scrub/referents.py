"""Keep two people apart where only "he" and "she" did.

"They" is read as the person who was last spoken of. A pronoun that would then be misread gets its
person's stand-in, or a mask that claims nothing. No rule here favours a gender, so that a text and
its twin come out alike.
"""

from bisect import bisect_right
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from skfairsum.scrub import english, gendered, lexicon
from skfairsum.scrub.entities import Cast, Entity
from skfairsum.scrub.pronouns import object_or_possessive
from skfairsum.scrub.spans import NAME, PERSON
from skfairsum.scrub.tokens import Tokens

_PRONOUNS = frozenset(gendered.PRONOUN_GENDERS)
_MEN = frozenset(word for word in _PRONOUNS if gendered.PRONOUN_GENDERS[word] == "m")
_WOMEN = _PRONOUNS - _MEN
TRIGGERS = (_MEN, _WOMEN)
_RELATIVES = english.RELATIVES.intersection(gendered.NOUNS)
_FARTHEST = 300  # words between a noun and its pronoun


class _Reference(NamedTuple):
    at: int
    gender: str
    is_pronoun: bool


def may_blur(tokens: Tokens) -> bool:
    return _MEN in tokens.fired and _WOMEN in tokens.fired


def referents(tokens: Tokens, cast: Cast, taken: set[int]) -> dict[int, Entity | str]:
    """For each pronoun that cannot be "they", its person, or the letter of its mask.

    `taken` are the places of words within names and foreign sentences.
    """
    genders = {
        gender for gender, words in zip("mf", TRIGGERS, strict=True) if words in tokens.fired
    }
    others = _other_references(tokens, cast, genders) if genders else []
    if len(genders.union(other.gender for other in others) - {""}) < 2:
        return {}
    pronouns = [
        _Reference(at, gendered.PRONOUN_GENDERS[tokens.stems[at]], True)
        for at in tokens.places(_PRONOUNS)
        if at not in taken and not _is_paired(tokens, at)
    ]
    found, letters = dict[int, Entity | str](), dict[str, str]()
    named = {tokens.within(m.span.start, m.span.end).start: m.entity for m in cast.mentions}
    entrances = {entity: at for at, entity in reversed(named.items()) if _may_be_a_person(entity)}
    entrances |= {cast.subject: 0} if cast.name.parts else {}
    for at, gender in _misread(tokens, sorted(pronouns + others), cast):
        people = [e for e, first in entrances.items() if first <= at and e.gender in ("", gender)]
        # A noun right before a name, or the role, is nobody new.
        nouns = (n for n in range(max(at - _FARTHEST, 0), at) if n + 1 not in named)
        rivals = (n for n in nouns if tokens.stems[n] != cast.role and _can_be(tokens, n, gender))
        is_settled = len(people) == 1 and people[0].gender and next(rivals, None) is None
        found[at] = people[0] if is_settled else letters.setdefault(gender, "AB"[len(letters) % 2])
    return found


def _other_references(tokens: Tokens, cast: Cast, genders: set[str]) -> list[_Reference]:
    """The names whose gender shows and, beside a subject whom we know, relatives."""
    is_present = cast.name.gender in genders or any(m.entity is cast.subject for m in cast.mentions)
    relatives = tokens.places(_RELATIVES) if cast.name.gender and is_present else []
    found = [_Reference(at, _noun_gender(tokens.stems[at]), False) for at in relatives]
    mentions = [mention for mention in cast.mentions if _may_be_a_person(mention.entity)]
    # Two genders show in the pronouns, in full names, or in any names that stand close together.
    is_mixed = {"m", "f"} in (genders, {e.gender for _, e, _ in mentions if e.words[1:]} - {""})
    for one, other in pairwise(mentions):
        is_close = "." not in tokens.text[one.span.end : other.span.start]
        is_mixed |= is_close and {one.entity.gender, other.entity.gender} == {"m", "f"}
    for span, entity, _ in mentions:
        words = tokens.within(span.start, span.end)
        # With nothing else to go by, a name's gender counts only in "Tom Roe broke her window".
        # Elsewhere it is more often a given name that misleads than a second person.
        owns = tokens.after(words.stop) in ("his", "her") and tokens.after(words[-1]) != "and"
        if is_mixed or cast.name.parts or (owns and len(words) > 1):
            found.append(_Reference(words[0], entity.gender, False))
    return found


def _may_be_a_person(entity: Entity) -> bool:
    is_borne = entity.kind == NAME and any(map(lexicon.is_a_name, entity.words))
    return entity.kind == PERSON or is_borne


def _misread(tokens: Tokens, references: list[_Reference], cast: Cast) -> list[tuple[int, str]]:
    """The place and gender of each pronoun that "they" would blur."""
    breaks = [at for at, gap in enumerate(tokens.gaps) if gap.count("\n") > 1]
    stops = [at for at in range(tokens.count) if tokens.surely_opens(at)]
    paragraphs = [
        [[*sentence] for _, sentence in groupby(paragraph, lambda r: bisect_right(stops, r.at))]
        for _, paragraph in groupby(references, lambda r: bisect_right(breaks, r.at))
    ]
    # Each paragraph starts afresh with the subject, or with whomever most of them start with.
    openings = Counter(filter(None, (paragraph[0][0].gender for paragraph in paragraphs)))
    main = cast.name.gender or max(openings, key=openings.__getitem__, default="")
    found = []
    for paragraph in paragraphs:
        context = {main}
        for sentence in paragraph:
            pronouns = {reference.gender for reference in sentence if reference.is_pronoun}
            seen: set[str] = set()
            for before, (at, gender, is_pronoun) in pairwise([sentence[0], *sentence]):
                # One person so far, who has this gender or none that shows.
                is_clear = (seen or context) in ({gender}, {""}) and (seen or pronouns == {gender})
                is_clear = is_clear or (before.gender == gender and _is_own(tokens, before.at, at))
                if is_pronoun and not is_clear and tokens.after(at) != "own":
                    found.append((at, gender))
                seen = {gender} if is_pronoun and seen == {""} else seen | {gender}
                seen |= {""} if tokens.after(at) in english.PEOPLE else set()  # "her assistant"
            context = seen
    return found


def _is_own(tokens: Tokens, subject: int, at: int) -> bool:
    """As in "and he took his bag"."""
    is_pair = tokens.stems[subject] in ("he", "she") and tokens.words[at] in ("his", "her")
    return is_pair and object_or_possessive(tokens, at, at) == "their"


def _can_be(tokens: Tokens, at: int, gender: str) -> bool:
    """Whether a word brings in such a person: "my wife" or "an intruder", but not "is a nurse"."""
    word, lead = tokens.stems[at], tokens.words[max(at - 3, 0) : at]
    if not english.COPULAS.isdisjoint(lead[:-1]) and not english.ARTICLES.isdisjoint(lead):
        return False
    if word in english.PEOPLE or word in gendered.NOUNS or word in ("someone", "person", "baby"):
        is_one = word not in gendered.GROUPS and not tokens.is_in_a_heading(at)
        return is_one and _noun_gender(word) in ("", gender)
    is_doer = len(word) > 5 and word.endswith(("er", "or"))
    is_doer &= not lexicon.dictionary().verbs.keys().isdisjoint((word[:-2], word[:-1]))
    is_doer |= len(word) > 6 and word.endswith(("ist", "ian", "ant", "ee", "man"))
    return is_doer and not english.DETERMINERS.isdisjoint(lead)


def _noun_gender(word: str) -> str:
    is_marked = word in gendered.NOUNS and word not in gendered.UNMARKED
    return "mf"[gendered.NOUNS[word][1]] if is_marked else ""


def _is_paired(tokens: Tokens, at: int) -> bool:
    """As in "he or she" and "him and her", which one plural replaces."""
    words = tokens.words
    joints = [n for n in (at - 1, at + 1) if words[n] in ("or", "and")]
    slashes = [n for n in (at, at + 1) if tokens.gaps[n] in ("/", " & ")]
    both = [(n - 1, n + 1) for n in joints] + [(n - 1, n) for n in slashes]
    return any(f"{words[one]} {words[other]}" in gendered.PRONOUN_PAIRS for one, other in both)
