"""The people of one text, and whom each "he" or "she" may mean.

It errs towards more candidates: one too many costs a mask, and one too few a wrong name. No rule
favours a gender, so that a text and its twin come out alike.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import filterfalse, pairwise
from statistics import mode

from skfairsum._core.runtime import cached_property
from skfairsum.scrub import english, gendered, lexicon, nouns, titles
from skfairsum.scrub.entities import Cast, Entity
from skfairsum.scrub.pronouns import object_or_possessive
from skfairsum.scrub.spans import NAME, PERSON
from skfairsum.scrub.tokens import Tokens

WORDS = english.word_classes("referents")
FARTHEST = 300  # words from a noun to its pronoun
_DESCRIBING = english.COPULAS | {"as", "been"}
_BEFORE_A_NOUN = english.DETERMINERS - {"that"}
_STOP = re.compile(r"[.!?](?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)(?<!\bProf\.)(?!\d)")


def between(places: Sequence[int], start: int, end: int) -> Sequence[int]:
    return places[bisect_left(places, start) : bisect_left(places, end)]


def paragraphs(tokens: Tokens) -> Iterator[range]:
    start = 0
    for line_end in re.finditer("\n", tokens.text):
        end = bisect_left(tokens.starts, line_end.end(), hi=tokens.count)
        if not tokens.follows(end):
            yield range(start, end)
            start = end
    yield range(start, tokens.count)


def noun_gender(word: str) -> str:
    is_marked = word in gendered.NOUNS and word not in gendered.UNMARKED
    return "mf"[gendered.NOUNS[word][1]] if is_marked else ""


class Scene:
    """`pronouns` has each pronoun's place and gender. The words at `taken` are no common nouns."""

    def __init__(
        self, tokens: Tokens, cast: Cast, pronouns: dict[int, str], taken: set[int]
    ) -> None:
        self.tokens, self.cast, self.pronouns, self.taken = tokens, cast, pronouns, taken
        self.places, self.genders = [*pronouns], {*pronouns.values()}
        self.main = cast.name.gender or (mode if len(self.genders) > 1 else min)(pronouns.values())
        self.named: dict[int, tuple[range, Entity]] = {}
        for span, entity, _ in cast.mentions:
            is_borne = entity.kind == NAME and any(map(lexicon.is_a_name, entity.words))
            if entity.kind == PERSON or is_borne:
                words = tokens.within(span.start, span.end)
                self.named[words.start] = words, entity
        self.names = [*self.named]
        # A lone name of the other gender is more often misleading than a second person's.
        shown = {entity.gender for _, entity in self.named.values()}
        self.is_mixed = bool(cast.name.parts) or len(self.genders) > 1 or {"m", "f"} <= shown

    @cached_property
    def who(self) -> dict[int, Entity]:
        """At names, and at nouns as in "my wife" or "a welder said", but not "is my nurse"."""
        tokens, by_noun = self.tokens, dict[str, Entity]()
        found = {at: entity for at, (_, entity) in self.named.items()}
        speakers = [at - 1 for at in tokens.places(WORDS.human_verbs) if tokens.follows(at)]
        speakers = [at for at in speakers if tokens.before(at) in _BEFORE_A_NOUN]
        for at in (*tokens.places(nouns.is_a_person), *speakers):
            word, lead = tokens.stems[at], tokens.words[max(at - 4, 0) : at]
            pairs = pairwise([*filterfalse(english.is_adverb, lead)][-3:])
            is_said = any(a in _DESCRIBING and b in english.DETERMINERS for a, b in pairs)
            is_named = at in self.taken or (at + 1 in self.named and "." not in tokens.gaps[at + 1])
            adds_nobody = is_said or is_named or word == self.cast.role or lead[-1:] == ["no"]
            if not adds_nobody and word not in english.GRAMMAR and nouns.is_someone(tokens, at):
                found[at] = by_noun.setdefault(word, Entity(PERSON, [word], noun_gender(word)))
        return found

    @cached_property
    def everyone(self) -> list[int]:
        """The places of all words for people."""
        return sorted({*self.places, *self.who})

    @cached_property
    def known_genders(self) -> dict[Entity, str]:
        """By names, titles and nouns, and by the pronouns that leave no doubt."""
        subject, first, last = self.cast.subject, self.places[0], -1
        known = {one: one.gender for one in (subject, *self.who.values()) if one.gender}
        is_alone = {self.who[at] for at in between(self.everyone, 0, first)} == {subject}
        if is_alone and (not self.is_object(first) or self.sentence(first) > self.names[0]):
            is_belied = known.setdefault(subject, self.pronouns[first]) != self.pronouns[first]
            if is_belied and self.sentence(first) == first:  # a given name can mislead
                del known[subject]
        # In a letter about a woman, "a reviewer said he ..." makes the reviewer a man.
        for at in self.everyone if subject in known else ():
            if at not in self.pronouns:
                last = last if self.who[at] is subject else at
                continue
            is_other = self.pronouns[at] != known[subject] and self.is_subject(at)
            if is_other and last >= self.sentence(at, -1):
                known.setdefault(self.who[last], self.pronouns[at])
        return known

    @cached_property
    def candidates(self) -> dict[int, set[Entity]]:
        """Whom each pronoun may mean: the subject, or anyone since its gender last showed."""
        found, lasting = dict[int, set[Entity]](), dict[int, set[Entity]]()
        since = dict.fromkeys(self.genders, (0, 0))  # the last two sentences that show a gender
        for at in self.everyone:
            gender, here = self.pronouns.get(at) or self.who[at].gender, self.sentence(at)
            if gender in since and since[gender][1] < here:
                since[gender] = since[gender][1], here
            if at in self.pronouns:
                start = max(since[gender][0], at - FARTHEST)
                people, passing = self._antecedents(at, between(self.everyone, start, at), lasting)
                lasting[at] = people or passing
                if not lasting[at] or self._is_unnamed(at):
                    lasting[at] |= {Entity(PERSON, [])}
                found[at] = lasting[at] | passing
        return found

    def _antecedents(
        self, at: int, earlier: Sequence[int], lasting: dict[int, set[Entity]]
    ) -> tuple[set[Entity], set[Entity]]:
        """Those whom later pronouns may go on about, and those who were mentioned in passing."""
        gender, passing, excluded = self.pronouns[at], set[Entity](), set[Entity]()
        people = {self.cast.subject} if self.cast.has_subject else set()
        for other in earlier:
            if other in self.pronouns:
                people |= lasting[other] if self.pronouns[other] == gender else set()
            elif (patient := self._done_to(other)) == at:
                excluded.add(self.who[other])
            elif self.who[other].gender or (
                self.is_subject(at) and self.acts(other) and self.pronouns.get(patient) != gender
            ):
                people.add(self.who[other])
            elif other >= self.sentence(at, -1):
                passing.add(self.who[other])
        known = self.known_genders if self.is_mixed else {}
        excluded.update(one for one in people | passing if known.get(one, gender) != gender)
        return people - excluded, passing - excluded

    def person(self, at: int) -> Entity | None:
        """Whom a pronoun means, if the text leaves just one, and names them."""
        if len(people := self.candidates[at]) != 1 or self.is_another(at):
            return None
        (person,) = people
        is_sure = person in self.known_genders or len(self.genders) == 1
        return person if person.label and person.kind == PERSON and is_sure else None

    def gender_at(self, at: int) -> str:
        return self.pronouns.get(at) or self.known_genders.get(self.who[at], "")

    def sentence(self, at: int, offset: int = 0) -> int:
        """The first word of a word's sentence, or of one before or after that."""
        return self._openings[max(bisect_right(self._openings, at) - 1 + offset, 0)]

    def acts(self, at: int) -> bool:
        """Whether a name or a noun is followed by its verb."""
        verb = self.tokens.after(at := self._last_word(at))
        is_inflected = lexicon.dictionary().verbs.get(verb, verb) != verb or verb in ("hit", "put")
        return (is_inflected or titles.acts(self.tokens, at)) and "'" not in self.tokens.words[at]

    def is_subject(self, at: int) -> bool:
        return self.tokens.stems[at] in WORDS.subjects

    def has_owner(self, places: Sequence[int]) -> bool:
        """Whether any is a name, "he" or "she", to which a later pronoun can refer."""
        return any(at in self.named or self.is_subject(at) for at in places)

    def is_object(self, at: int) -> bool:
        return not self.is_subject(at) and object_or_possessive(self.tokens, at, at) == "them"

    def is_another(self, at: int) -> bool:
        """As the second in "he tackled him" and "she can stay with her"."""
        before = between(self.everyone, max(at - 6, self.sentence(at)), at)
        if not (before and self.is_subject(before[-1]) and self.is_object(at)):
            return False
        is_next = english.PRONOUNS.isdisjoint(self.tokens.words[before[-1] + 1 : at])
        return is_next and self.pronouns[before[-1]] == self.pronouns[at]

    def _done_to(self, doer: int) -> int:
        """The place of the pronoun in "the nurse examined him", who is not the nurse; or -1."""
        at = self._last_word(doer) + 2
        return at if at in self.pronouns and self.is_object(at) and self.acts(doer) else -1

    def _last_word(self, at: int) -> int:
        return self.named[at][0][-1] if at in self.named else at

    def _is_unnamed(self, at: int) -> bool:
        """Whether a text that was given no name may be about someone whom it has not named yet."""
        if self.cast.has_subject or at not in self._firsts:
            return False
        names = between(self.names, 0, at)
        names = [n for n in names if self.tokens.before(n) not in WORDS.comparing]
        return not any(self.acts(n) or (self.is_mixed and self.gender_at(n)) for n in names)

    @cached_property
    def _firsts(self) -> set[int]:
        """The first pronoun of each gender."""
        return {*{gender: at for at, gender in reversed(self.pronouns.items())}.values()}

    @cached_property
    def _openings(self) -> list[int]:
        tokens = self.tokens
        ends = (stop.end() for stop in _STOP.finditer(tokens.text))
        firsts = {bisect_left(tokens.starts, end, hi=tokens.count) for end in ends}
        return sorted({0, *firsts, *(words.stop for words in paragraphs(tokens))})
