"""Keep people apart where only "he" and "she" did.

A plain "they" is safe in a paragraph that has nobody else whom it could mean. Beside a person of
the other gender, each pronoun gets its person's stand-in, or a mask that claims nothing. Beside a
group it becomes the role, or is marked as singular. No rule here favours a gender, so that a text
and its twin come out alike.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mode

from skfairsum._core.runtime import cached_property
from skfairsum.scrub import english, gendered, lexicon, nouns, titles
from skfairsum.scrub.entities import Cast, Entity
from skfairsum.scrub.pronouns import is_paired, object_or_possessive
from skfairsum.scrub.spans import NAME, PERSON
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

SINGULAR = " [singular]"
_WORDS = english.word_classes("referents")
_MEN, _WOMEN = word_set("he hes him his"), word_set("she shes her hers")
_PLURALS = word_set("they theyre them their")
_VAGUE = word_set("man woman")
_SEXED = english.RELATIVES.intersection(gendered.NOUNS) | _VAGUE | word_set("boy girl male female")
_OPENERS = _WORDS.openers | {""}
_STOP = re.compile(r"[.!?](?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)(?<!\bProf\.)(?!\d)|\n\n")
_FARTHEST, _NEAR = 300, 25  # words from a noun to its pronoun: at the most, and as a rule


def _is_a_group(written: str) -> bool:
    """As in "nurses", "auditors" and "the panel"."""
    word = written.lower()
    is_listed = word in _WORDS.groups or word in gendered.GROUPS
    return is_listed or (word.endswith("s") and nouns.is_a_person(word[:-1]))


TRIGGERS = (_MEN, _WOMEN, _PLURALS, _SEXED, _is_a_group, _WORDS.human_verbs, nouns.is_a_person)


def may_blur(tokens: Tokens) -> bool:
    """Whether a text that names nobody can have any `referents`."""
    fired = tokens.fired
    if (_MEN in fired) == (_WOMEN in fired):
        return _MEN in fired
    has_plurals = _is_a_group in fired or _PLURALS in fired or _WORDS.human_verbs in fired
    return _SEXED in fired or (has_plurals and any(_crowds(tokens, False)))


def referents(tokens: Tokens, cast: Cast, taken: set[int]) -> dict[int, Entity | str]:
    """For each pronoun that cannot be a plain "they", its person, its mask's letter or `SINGULAR`.

    `taken` are the places of words within names and foreign sentences.
    """
    men, women = tokens.places(_MEN), tokens.places(_WOMEN)
    pronouns = {at: "m" if tokens.stems[at] in _MEN else "f" for at in sorted([*men, *women])}
    for at in [at for at in pronouns if at in taken or (men and women and is_paired(tokens, at))]:
        del pronouns[at]
    if not pronouns:
        return {}
    scene, found = _Scene(tokens, cast, pronouns, taken), dict[int, Entity | str]()
    groups, plurals = _crowds(tokens, bool(cast.name.parts))
    groups = sorted({*groups, *scene.couples()} - taken)
    for words in _paragraphs(tokens):
        if not (own := _between(scene.places, words.start, words.stop)):
            continue
        # A letter's paragraph goes on from the last, but the next line of a file is another review.
        start = words.start - _NEAR * ("\n\n" in tokens.gaps[words.start])
        is_crowded = _between(groups, start, own[-1]) or _between(plurals, words.start, words.stop)
        if scene.has_both_genders(range(start, words.stop), own):
            blurred = own if is_crowded else [at for at in own if not scene.is_bound(at)]
            found |= {at: scene.person(at) or scene.letter(at) for at in blurred}
        elif is_crowded:
            for at in own:
                is_subject = cast.has_subject and scene.person(at) is cast.subject
                found[at] = cast.subject if is_subject else SINGULAR
    return found


def _crowds(tokens: Tokens, is_strict: bool) -> tuple[list[int], list[int]]:
    """The groups and the plural pronouns that a singular "they" could be confused with."""
    groups, plurals = [], []
    for at in tokens.places(_is_a_group):
        # Reviews speak of "students" all the time, so those count only where they act or are told.
        is_told = tokens.after(at + (tokens.after(at) == "that")) in _WORDS.subjects
        is_acting = tokens.before(at - (tokens.before(at) in _WORDS.leads)) in _OPENERS
        if is_strict or is_told or is_acting or tokens.words[at] not in _WORDS.public:
            groups.append(at)
    for at in tokens.places(_WORDS.human_verbs):
        noun = tokens.before(at)
        is_plural = noun.endswith("s") and not noun.endswith(("ss", "'s", "us"))
        if is_plural and noun not in english.EVERYDAY and noun not in _WORDS.public:
            groups.append(at - 1)
    for at in tokens.places(_PLURALS):
        is_company = tokens.words[at] == "them" and tokens.before(at) in ("between", "with")
        if is_strict or is_company or tokens.stems[at].startswith("they"):
            plurals.append(at)
    return groups, plurals


def _paragraphs(tokens: Tokens) -> Iterator[range]:
    start = 0
    for line_end in re.finditer("\n", tokens.text):
        end = bisect_left(tokens.starts, line_end.end(), hi=tokens.count)
        if not tokens.follows(end):
            yield range(start, end)
            start = end
    yield range(start, tokens.count)


def _between(places: Sequence[int], start: int, end: int) -> Sequence[int]:
    return places[bisect_left(places, start) : bisect_left(places, end)]


class _Scene:
    """The people of a text, by the places of the words for them."""

    def __init__(
        self, tokens: Tokens, cast: Cast, pronouns: dict[int, str], taken: set[int]
    ) -> None:
        self.tokens, self.cast, self.pronouns, self.places = tokens, cast, pronouns, [*pronouns]
        self.genders = {*pronouns.values()}
        self.main = cast.name.gender or (mode if len(self.genders) > 1 else min)(pronouns.values())
        self.named: dict[int, tuple[range, Entity]] = {}
        for span, entity, _ in cast.mentions:
            is_borne = entity.kind == NAME and any(map(lexicon.is_a_name, entity.words))
            if entity.kind == PERSON or is_borne:
                words = tokens.within(span.start, span.end)
                self.named[words.start] = words, entity
        self.names, self.sexed = [*self.named], [n for n in tokens.places(_SEXED) if n not in taken]
        # A lone name of the other gender is more often misleading than a second person's.
        shown = {entity.gender for _, entity in self.named.values()}
        self.is_mixed = bool(cast.name.parts) or len(self.genders) > 1 or {"m", "f"} <= shown
        self._lettered: dict[str, int] = {}  # the first pronoun of each gender that got a letter

    def couples(self) -> Iterator[int]:
        """The second person in "Ana and Omar" and in "my son and the cashier"."""
        tokens = self.tokens
        for last in [words[-1] for words, _ in self.named.values()] + self.sexed:
            if tokens.words[last + 1] == "and":
                other = last + 2 + (tokens.words[last + 2] in english.DETERMINERS)
                if other in self.named or nouns.is_a_person(tokens.words[other]):
                    yield self.named[other][0].stop if other in self.named else other

    def has_both_genders(self, words: range, pronouns: Sequence[int]) -> bool:
        """Whether a paragraph has anyone but of the text's main gender."""
        if self.genders != {self.main} and {self.pronouns[at] for at in pronouns} != {self.main}:
            return True
        for at in _between(self.names, words.start, pronouns[-1]):
            name, entity = self.named[at]
            if entity.gender not in ("", self.main) and (self.is_mixed or self._meets(name)):
                return True
        others = _between(self.sexed, words.start, pronouns[-1])
        return any(not self._fits(at, self.main) and self._is_a_rival(at) for at in others)

    def _meets(self, name: range) -> bool:
        """As in "Tom Roe hit her" and "Tom met the nurse. She left", which have two people."""
        tokens, later = self.tokens, _between(self.places, name.stop, name.stop + _NEAR)
        if not (later and self._acts(name[-1])) or tokens.after(name[-1]) in ("is", "was"):
            return False
        is_object = len(name) > 1 and tokens.after(name.stop) in gendered.OBJECT_OR_POSSESSIVE
        return is_object or self._has_bearer(name.stop, later[0], self.main)

    def _is_a_rival(self, noun: int) -> bool:
        """As in "My mother came. He was rude", but not "My mother thanked him"."""
        tokens, later = self.tokens, _between(self.places, noun, noun + _NEAR)
        # Nor in "When his wife left, he wept", which goes on about him.
        is_owned = noun - 1 in self.pronouns and not self.cast.name.parts
        if not any(self._stops(noun, at) or not (is_owned or self._is_object(at)) for at in later):
            return False
        # With no name to go by, "the man" may be the very person whom the pronoun means.
        leads = ("a",) if tokens.stems[noun] in _VAGUE else english.DETERMINERS
        is_generic = tokens.after(noun) in ("can", "could", "should", "would", "must", "named")
        is_new = tokens.before(noun) in leads and self._acts(noun) and not is_generic
        return (is_new or bool(self.cast.name.parts)) and nouns.is_someone(tokens, noun)

    def _acts(self, at: int) -> bool:
        """Whether a word is followed by its verb."""
        verb = self.tokens.after(at)
        is_inflected = lexicon.dictionary().verbs.get(verb, verb) != verb or verb in ("hit", "put")
        return (is_inflected or titles.acts(self.tokens, at)) and "'" not in self.tokens.words[at]

    def is_bound(self, at: int) -> bool:
        """As in "Ana says she is" and "He took his bag", whose sentence has nobody else so far."""
        if at == self._everyone[0] and self.pronouns[at] == self.cast.name.gender:
            # A text's first "they" is read as its subject, unless its sentence has a second.
            return all(self._stops(at, other) for other in self.places[1:2])
        others = _between(self._everyone, at - _NEAR, at)
        others = [other for other in others if not self._stops(other, at)]
        genders = {self.pronouns.get(n) or self._gender_at(n) for n in others}
        has_owner = any(n in self.named or self.tokens.stems[n] in _WORDS.subjects for n in others)
        return has_owner and genders == {self.pronouns[at]} and not self._is_object(at)

    def person(self, at: int) -> Entity | None:
        """Whom a pronoun means, if the text leaves just one."""
        tokens, cast, gender = self.tokens, self.cast, self.pronouns[at]
        people = [e for e, name in self._entrances.items() if name.start < at]
        people = [e for e in people if e.gender in ("", gender) or not self.is_mixed]
        if len(people) != 1 or not (people[0].gender or len(self.genders) == 1):
            return None
        if (person := people[0]) is not cast.subject:
            # Whoever comes in after the first such pronoun, or for comparison, is a second person.
            name, first = self._entrances[person], [*self.pronouns.values()].index(gender)
            is_aside = tokens.before(name[0]) in ("unlike", "than", "like", "of", "for")
            is_topic = titles.acts(tokens, name[-1]) or (self.is_mixed and person.gender)
            if name[0] > self.places[first] or is_aside or not is_topic:
                return None
        named = [n for n in _between(self.names, at - _FARTHEST, at) if self.named[n][1] is person]
        start = named[-1] - _NEAR if named else at - _FARTHEST
        return None if self._is_another(at) or self._has_bearer(start, at, gender) else person

    def letter(self, at: int) -> str:
        """One for each gender. It is read as one person, so it says where that is in doubt."""
        gender = self.pronouns[at]
        first = self._lettered.setdefault(gender, at)
        named = map(self._gender_at, _between(self.names, first, at))
        is_doubtful = self._has_bearer(first, at, gender) or not {"", gender}.isdisjoint(named)
        is_doubtful = is_doubtful or (first < at and self._is_another(at))
        return "AB"[[*self._lettered].index(gender)] + " or another" * is_doubtful

    def _is_another(self, at: int) -> bool:
        """As the second in "he tackled him" and "she can stay with her"."""
        if not ((before := _between(self._everyone, at - 6, at)) and self._is_object(at)):
            return False
        is_subject = self.tokens.stems[before[-1]] in _WORDS.subjects
        is_subject &= english.PRONOUNS.isdisjoint(self.tokens.words[before[-1] + 1 : at])
        is_alike = self.pronouns.get(before[-1]) == self.pronouns[at]
        return is_subject and is_alike and not self._stops(before[-1], at)

    def _gender_at(self, at: int) -> str:
        return self.named[at][1].gender if at in self.named else ""

    def _has_bearer(self, start: int, end: int, gender: str) -> bool:
        """Whether a noun between two places brings in a person who may have this gender."""
        bearers = _between(self._bearers, start, end)
        return any(not self.is_mixed or self._fits(at, gender) for at in bearers)

    @cached_property
    def _bearers(self) -> list[int]:
        """As in "my wife", but not "is my nurse", "nurse Kofi" or the role."""
        tokens, found = self.tokens, []
        for at in tokens.places(nouns.is_a_person):
            pairs = pairwise(tokens.words[max(at - 3, 0) : at])
            is_said = any(a in english.COPULAS and b in english.DETERMINERS for a, b in pairs)
            is_named = at in self.named or at + 1 in self.named
            is_role = tokens.stems[at] == self.cast.role
            if not (is_said or is_named or is_role) and nouns.is_someone(tokens, at):
                found.append(at)
        return found

    @cached_property
    def _entrances(self) -> dict[Entity, range]:
        """Where each person is first named. The subject is there from the start."""
        found = {entity: words for words, entity in reversed(self.named.values())}
        return found | {self.cast.subject: range(-1, 0)} if self.cast.has_subject else found

    @cached_property
    def _everyone(self) -> list[int]:
        return sorted({*self.places, *self.names, *self.tokens.places(nouns.is_a_person)})

    def _stops(self, first: int, last: int) -> bool:
        """Whether a sentence ends between two words."""
        tokens = self.tokens
        return bool(_STOP.search(tokens.text, tokens.ends[first], tokens.starts[last]))

    def _is_object(self, at: int) -> bool:
        is_subject = self.tokens.stems[at] in _WORDS.subjects
        return not is_subject and object_or_possessive(self.tokens, at, at) == "them"

    def _fits(self, noun: int, gender: str) -> bool:
        word = self.tokens.stems[noun]
        is_marked = word in gendered.NOUNS and word not in gendered.UNMARKED
        return not is_marked or "mf"[gendered.NOUNS[word][1]] == gender
