"""Say who is who: which spans of a text mean the same person, place or organization.

A name is the subject's only on evidence: it is the name that we were told, or a short form, the
initials or a misspelling of it, and nobody else in the text has a claim to it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

from skfairsum.scrub import english, gendered, lexicon, titles
from skfairsum.scrub.known import Name, generation
from skfairsum.scrub.spans import LIKELY, NAME, NAMED, PERSON, Span
from skfairsum.scrub.tokens import MASKED_NAME, WORD, Tokens, bare, spellings
from skfairsum.text.findings import SUBJECT

_NUMBERED = re.compile(r"\[(\w+ \d{1,9})\]")
_WORDS = english.word_classes("names")
_TITLES = titles.ALL | _WORDS.gendered_ranks
_NOT_OF_A_NAME = _TITLES | titles.SUFFIXES | titles.PARTICLES | {"nee", "ne", "formerly", "ph"}
_NEAR = 120  # characters


@dataclass(eq=False)
class Entity:
    kind: str
    words: list[str]  # of its fullest name
    gender: str = ""  # "m" or "f", where a title or a given name tells
    other_words: set[str] = field(default_factory=set)  # of all its names so far
    label: str = ""  # such as "Person 2"


class Mention(NamedTuple):
    span: Span
    entity: Entity
    uncertain: bool = False


class _Written(NamedTuple):
    """A name as one span has it."""

    words: list[str]  # with initials
    other_words: set[str]
    title: str
    noun: str  # that introduces it, as in "my son Omar"
    generation: str = ""  # "jr" or "sr"

    @property
    def gender(self) -> str:
        by_name = lexicon.gender_of(self.words[0]) if self.words else ""
        is_common = not lexicon.listed("common-given-names").isdisjoint(self.words[:1])
        is_given = len(self.words) > 1 or (
            is_common and not (self.title or self.noun in _WORDS.ranks)
        )
        return gendered.TITLE_GENDERS.get(self.title, by_name if is_given else "")


class Cast:
    """The entities of one text. `mentions` has one for each span that is a proper name."""

    def __init__(self, tokens: Tokens, spans: Sequence[Span], name: Name, role: str) -> None:
        self.name, self.role = name, role.lower().split()[-1]
        self.subject = Entity(PERSON, [], name.gender, label=SUBJECT)
        self._by_word: dict[str, list[Entity]] = {}
        self._titled: set[Entity] = set()  # who else is "Dr." or "Professor"
        self._things: dict[str, Entity] = {}
        self.mentions = [Mention(span, self.subject) for span in spans]
        others = [at for at, span in enumerate(spans) if not _is_masked(tokens, span)]
        self.has_subject = bool(name.parts) or len(others) < len(spans)
        self.has_others = bool(others)
        if not others:
            return
        written = {at: _written(tokens, spans[at]) for at in others}
        for at, following in pairwise(others):  # "Mr. and Mrs. Doe"
            if not written[at].words and written[at].title:
                written[at] = written[at]._replace(words=written[following].words)
        distinct = {(*one.words, one.title, one.generation): one for one in written.values()}
        self._namesakes = [one for one in distinct.values() if name.parts.intersection(one.words)]
        alone = (at for at in reversed(others) if len(written[at].words) == 1)
        self._first_alone = {written[at].words[0]: spans[at].start for at in alone}
        # Full and introduced names come first, since a single word may be short for a later one.
        for at in sorted(others, key=lambda n: len(written[n].words) < 2 and not written[n].noun):
            self.mentions[at] = self._mention(spans[at], written[at])
        self._number(set(_NUMBERED.findall(tokens.text)))

    def _mention(self, span: Span, written: _Written) -> Mention:
        if span.kind not in (PERSON, NAME) or not written.words:
            return Mention(span, self._thing(span.kind, written.words))
        is_word = span.kind == NAME and lexicon.any_words().issuperset(written.words)
        bearers = [] if is_word else self._bearers(written)
        is_exact = all(spellings(word) & self.name.parts for word in written.words)
        is_full = len(written.words) > 1
        has_claim = self.name.parts and not is_word and (is_exact or is_full or not bearers)
        if has_claim and self._is_subject(written):
            has_title = written.title in gendered.PROFESSIONAL_TITLES
            is_called_so = is_full or (has_title and self._titled.isdisjoint(bearers))
            is_alone = is_called_so or not bearers or self._is_usual(span, written, bearers)
            bearers = [self.subject] if is_alone else [self.subject, *bearers]
        if len(bearers) > 1 or (not bearers and span.kind == NAME):
            doubt = bool(bearers) or is_exact
            return Mention(span, self._thing(NAME, written.words), uncertain=doubt)
        entity = bearers[0] if bearers else Entity(PERSON, written.words)
        entity.gender = entity.gender or written.gender
        if written.title in gendered.PROFESSIONAL_TITLES:
            self._titled.add(entity)
        words = written.other_words.union(written.words)
        if entity is self.subject:  # `_is_subject` judges the rest each time
            words = {word for word in words - self.name.parts if not self._is_variant(word)}
        for word in words - entity.other_words:
            self._by_word.setdefault(word, []).append(entity)
        entity.other_words |= words
        is_shared = entity is not self.subject and not self.name.parts.isdisjoint(written.words)
        is_inferred = entity is self.subject and not (is_exact and span.score >= LIKELY)
        return Mention(span, entity, is_shared or is_inferred)

    def _is_usual(self, span: Span, written: _Written, namesakes: list[Entity]) -> bool:
        """Whether a word named the subject before any namesake came in, and none is near."""
        theirs = [mention.span for mention in self.mentions if mention.entity in namesakes]
        is_near = any(0 < span.start - other.end < _NEAR for other in theirs)
        first = min(other.start for other in theirs)
        return not is_near and self._first_alone.get(written.words[0], first) < first

    def _bearers(self, written: _Written) -> list[Entity]:
        """The people so far whom these words can mean."""
        *given, last = written.words
        found = self._by_word.get(last) or self._by_word.get(last.removesuffix("s"), [])
        if len(last) == 1 and not given:  # "Dr. D"
            found = [*{e: 0 for w, all_ in self._by_word.items() if w[0] == last for e in all_}]
        gender = gendered.TITLE_GENDERS.get(written.title, "")
        found = [entity for entity in found if not gender or entity.gender in ("", gender)]
        if given:
            return [e for e in found if any(_is_short_for(given[0], w) for w in e.other_words)]
        return found

    def _is_subject(self, written: _Written) -> bool:
        name, words = self.name, written.words
        exact = [bool(spellings(word) & name.parts) for word in words]
        near = [is_exact or self._is_variant(w) for w, is_exact in zip(words, exact, strict=True)]
        is_told_apart = name.generation or any(not one.generation for one in self._namesakes)
        if written.generation not in ("", name.generation) and is_told_apart:
            return False
        if sum(exact) > 1 and exact[0]:
            return True
        gender = gendered.TITLE_GENDERS.get(written.title)
        genders = {name.gender} if name.gender else {one.gender for one in self._namesakes} - {""}
        if gender and genders != {gender}:
            return False
        if written.noun not in ("", self.role):
            is_other_job = written.noun not in english.ROLES and not any(exact)
            if written.noun in english.RELATIVES or is_other_job:
                return False
        given_names = {one.words[0] for one in self._namesakes if len(one.words) > 1}
        return all(near) or (not name.is_full and exact[-1] and len(given_names) < 2)

    def _is_variant(self, word: str) -> bool:
        """Whether a word is an initial, a short form or a misspelling of the subject's name."""
        name = self.name
        if word in name.nicknames or word == name.initials or word in [*name.initials]:
            return True
        if len(word) > 2 and any(part.startswith(word) for part in name.given):
            return True
        is_another = word in lexicon.listed("common-surnames", "common-given-names")
        return len(word) > 3 and not is_another and name.is_misspelt_as(word)

    def _thing(self, kind: str, words: list[str]) -> Entity:
        """The same for "Alder Clinic", and later "Alder" or "AC"."""
        key = " ".join(words)
        if key not in self._things or (kind != NAME and self._things[key].words != words):
            self._things[key] = entity = Entity(kind, words)
            short_forms = [" ".join(words[:size]) for size in range(1, len(words))]
            for short in [*short_forms, "".join(word[0] for word in words)] * (kind != NAME):
                self._things.setdefault(short, entity)
        return self._things[key]

    def _number(self, used: set[str]) -> None:
        """In order of appearance. The subject counts as the first person."""
        entities = [*dict.fromkeys(mention.entity for mention in self.mentions)]
        for kind in NAMED:
            numbers = count(1 + (kind == PERSON and self.has_subject))
            labels = (label for n in numbers if (label := f"{kind.title()} {n}") not in used)
            for entity in entities:
                if entity.kind == kind and not entity.label:
                    entity.label = next(labels)


def name_words(tokens: Tokens, span: Span) -> list[str]:
    """The words of a name, without titles, particles and suffixes."""
    if _is_masked(tokens, span):
        return []
    written = _written(tokens, span)
    return [*written.words, *written.other_words]


def _is_masked(tokens: Tokens, span: Span) -> bool:
    return MASKED_NAME in tokens.text[span.start : span.end].lower()


def _written(tokens: Tokens, span: Span) -> _Written:
    name = tokens.text[span.start : span.end]
    if span.kind != PERSON:
        return _Written(_words(name), set(), "", "")
    return _persons_name(name, _noun(tokens, tokens.within(span.start, span.end)))


@lru_cache(maxsize=1024)
def _persons_name(name: str, noun: str) -> _Written:
    other = titles.OTHER_NAME.search(name)
    aside = other[0].removesuffix(other["surname"] or "") if other else ""
    words = _words(name.replace(aside, "").partition(",")[0])  # after a comma come degrees
    title = words[0] if words and words[0] in _TITLES else ""
    own = [word for word in words if word not in _NOT_OF_A_NAME] or words[bool(title) :][-1:]
    return _Written(own, set(_words(aside)) - _NOT_OF_A_NAME, title, noun, generation(name))


def _words(name: str) -> list[str]:
    return [bare(word.lower()) for word in re.findall(WORD, name)]


def _noun(tokens: Tokens, places: range) -> str:
    """The noun in "nurse Kofi", "my son, Kofi," and "Kofi, the nurse"."""
    first, end = places.start, places.stop
    before, gap = tokens.words[first - 1], tokens.gaps[first]
    is_apposed = gap in (", ", " (") and tokens.gaps[end][:1] != " "
    if before in english.PEOPLE and (gap == " " or is_apposed):
        return before
    is_job = tokens.words[end] == "is" and tokens.words[end + 1] in ("the", "his", "her")
    is_described = tokens.gaps[end] in (", ", " (") and tokens.words[end] in english.DETERMINERS
    noun = tokens.after(end + is_job) if is_job or is_described else ""
    return noun if noun in english.PEOPLE else ""


def _is_short_for(short: str, word: str) -> bool:
    return word.startswith(short) or short in lexicon.nicknames().get(word, ()) or short[0] == word
