"""Find every mention of a person by name, with no title and no roster to go by.

Word lists say what a word can be, and its neighbours what it is. A name that is sure in one place
is a name throughout its text.
"""

from __future__ import annotations

from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from functools import cache, lru_cache
from itertools import compress, filterfalse
from typing import NamedTuple

from skfairsum._core.runtime import cached_property
from skfairsum.scrub import english, gendered, lexicon, namesakes, titles
from skfairsum.scrub.names import Names, names_a_doer
from skfairsum.scrub.roster import PARTICLES, SUFFIXES, bare
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.abbreviations import DATES
from skfairsum.text.words import word_set

_ADDRESSING = word_set(
    """thanks thank dear hi hello hey regards sincerely cheers bye congrats congratulations named
    ask asked tell told met hire hired promote emailed"""
)
_CONVERSING = word_set("speak spoke spoken talk talked met meet reports")  # "to" or "with" someone
_OF_A_PERSON = word_set(
    """said says told tells asked asks wrote writes thinks thought believes knows knew cares cared
    teaches taught explains explained listens listened wants wanted loves loved likes liked hates
    tries tried answered replied spoke speaks talks talked yelled smiled laughed refused died
    greeted examined diagnosed prescribed who himself herself"""
)
_NO_PERSON_AFTER = english.ARTICLES | word_set("in at near into my our your their its this")
_NEVER = (
    english.GRAMMAR - {"will", "may"}
    | english.UNINFLECTED
    | english.INFORMAL
    | titles.ALL
    | {*gendered.NOUNS}
)
_PERSONAL = word_set("he she him his her guy man woman lady person kind caring rude friendly")
_RANKS = word_set("father sister brother mother lady lord fr sr rev doc")
_BEFORE_A_JOB = english.ARTICLES | {"my", "our"}
_LONGEST = 6


class Mention(NamedTuple):
    """Places of words. Titles lie between `start` and `first`."""

    start: int
    first: int
    end: int


class Mentions:
    """`sure` and `doubtful` are in order. The words at `skipped` are never names."""

    def __init__(self, names: Names, skipped: AbstractSet[int], foreign: AbstractSet[int]) -> None:
        self.names, self.tokens, self.foreign = names, names.tokens, foreign
        self.lists, self.known = lexicon.name_lists(), lexicon.dictionary()
        self.taken = set(skipped)
        self.sure: list[Mention] = []
        self._doubtful: list[Mention] = []
        self._shared: dict[Mention, Mention] = {}
        self._add(self._titled_or_own())
        self._add(self._guessed())
        if self.sure:
            self._add(self._companions())
            self._add(self._repeated())
            self.sure = sorted(map(self._with_rank, self.sure))

    @property
    def doubtful(self) -> list[Mention]:
        return [m for m in self._doubtful if self.taken.isdisjoint(range(m.start, m.end))]

    @cached_property
    def all_parts(self) -> frozenset[str]:
        """The words of the sure names, without initials and masks."""
        found = (part for mention in self.sure for part in self.parts(mention))
        return frozenset(part for part in found if len(part) > 1 and part[0] != "[")

    def parts(self, mention: Mention) -> list[str]:
        """The words of a name, without titles, suffixes and particles."""
        if mention.first == mention.end:  # the first of "Mr. and Mrs. Doe"
            return self.parts(self._shared[mention])
        words = [*map(bare, self.tokens.words[mention.first : mention.end])]
        if len(words) == 1 and not words[0].endswith("s"):
            return words
        if self.names.possessive(mention.end - 1) == "s":
            words[-1] = words[-1][:-1]
        words = words[:1] + [word for word in words[1:] if word not in SUFFIXES]
        return [word for word in words if word not in PARTICLES] or words

    def _add(self, found: Iterator[Mention]) -> None:
        for mention in found:
            self.sure.append(mention)
            self.taken.update(range(mention.start, mention.end))

    def _with_rank(self, mention: Mention) -> Mention:
        """With a title such as that of "Father Doe", which is no kinship."""
        tokens, at = self.tokens, mention.start - 1
        is_rank = tokens.words[at] in _RANKS and tokens.gaps[at + 1] in (" ", ". ")
        if not is_rank or at in self.taken or not tokens.has_capital(at):
            return mention
        is_kin = tokens.before(at) in english.DETERMINERS or (
            tokens.gaps[at + 1] == ". " and len(tokens.words[at]) > 3
        )
        return mention if is_kin else mention._replace(start=at)

    def _titled_or_own(self) -> Iterator[Mention]:
        tokens, names = self.tokens, self.names
        for at in tokens.places(names.openers() | {"[name]"}):
            if at in self.taken:
                continue
            if tokens.stems[at] == "[name]":
                yield Mention(at, at, at + 1)
                continue
            end = names.end(at)
            if not end and (tokens.gaps[at + 1] != " " or tokens.words[at + 1] in _NEVER):
                continue
            first = max(names.after_titles(at), at + (tokens.words[at] == "doctor"))
            end = end or self._after_title(at, first)
            if end and (first > at or not namesakes.is_eponym(tokens, end - 1)):
                start = at if first > at else self._backwards(at)
                if (further := self._onwards(start, end)) > end:
                    end = names.with_suffix(further)
                yield (mention := Mention(start, first if first > at else start, end))
                other = at - 1 - (tokens.words[at - 1] == "and")
                is_joined = other < at - 1 or "&" in tokens.gaps[at]
                if first > at and is_joined and tokens.words[other] in titles.UNMISTAKABLE - {"dr"}:
                    self._shared[Mention(other, other + 1, other + 1)] = mention
                    yield Mention(other, other + 1, other + 1)

    def _after_title(self, at: int, first: int) -> int | None:
        """The end of a name that only the lists can tell, as in "professor smith"."""
        tokens = self.tokens
        if first == at or not tokens.follows(first) or first in self.taken:
            return None
        word = bare(tokens.words[first])
        if word in self.known.words:
            is_name = word in self.lists.common_family and word not in english.EVERYDAY
            return first + 1 if is_name and titles.acts(tokens, first) else None
        is_subject = word.isalpha() and not english.is_adverb(word) and titles.acts(tokens, first)
        is_name = self._is_listed(word) or (is_subject and not self._is_wordlike(word))
        return first + 1 if len(word) > 2 and is_name else None

    def _guessed(self) -> Iterator[Mention]:
        tokens, done = self.tokens, 0
        openers = {*filter(_may_open_a_name, filterfalse(str.islower, tokens.written))}
        openers.update(filter(_may_open_a_name, tokens.vocabulary & _unmistakable_names()))
        for at in (
            compress(range(tokens.count), map(openers.__contains__, tokens.written))
            if openers
            else ()
        ):
            if at >= done and at not in self.taken and (found := self._guess(at)):
                mention, is_sure = found
                done = mention.end
                if is_sure:
                    yield mention._replace(end=self.names.with_suffix(mention.end))
                elif is_sure is not None:
                    self._doubtful.append(mention)

    def _guess(self, at: int) -> tuple[Mention, bool | None] | None:
        """The run of words from here, and whether it is a sure name, a doubtful one or none."""
        tokens = self.tokens
        word = bare(tokens.words[at])
        is_word = word in self.known.words
        if (
            word in english.EVERYDAY
            and word not in self.lists.common_given
            and not self._follows_role(at)
        ):
            return None
        if tokens.words[at + 1].isdigit() and any(date.startswith(word) for date in DATES):
            return None  # "Jan. 5"
        end = self._onwards(at, at + 1, is_sure=not is_word)
        verdict = self._is_word_a_name(at, end) if is_word else self._is_name(at, end)
        if verdict is None and is_word:
            return None
        start = self._backwards(at) if verdict else at
        if verdict is not None and namesakes.is_a_thing(tokens, start, end):
            verdict = None
        return Mention(start, start, end), verdict

    def _is_name(self, at: int, end: int) -> bool | None:
        """For a run whose first word is not English."""
        tokens, lists = self.tokens, self.lists
        words = [bare(word) for word in tokens.words[at:end]]
        word, is_alone = words[0], end == at + 1
        if not tokens.has_capital(at):
            return self._is_name_in_one_case(at, end)
        if at in self.foreign and is_alone and word not in lists.common_given:
            return (word in lists.given and not tokens.opens_sentence(at)) or None
        if at in self.foreign and word not in lists.given:
            return None
        acts = self._is_a_person(at, end) and (self._is_listed(word) or not self._is_wordlike(word))
        is_place = " ".join(words) in lists.places or namesakes.is_a_people(word, self.known)
        if is_place and (is_alone or " ".join(words) in lists.places):
            may_be_name = is_alone and word in lists.common_given
            return self._is_used_as_a_name(at, end) or None if may_be_name else None
        follows_place = tokens.before(at) in _NO_PERSON_AFTER and not self.names.possessive(end - 1)
        if word in lists.common_given:
            return acts or not (is_alone and follows_place)
        if acts or (job(tokens, end) and not follows_place):
            return True
        if follows_place:
            return False if any(map(self._is_listed, words)) else None
        is_common = word in lists.common_family
        if not is_common and not self._is_listed(words[-1]) and all(map(self._is_wordlike, words)):
            return None
        if is_alone and not is_common and (word in self.known.proper or self._is_wordlike(word)):
            return False if self._is_listed(word) and not tokens.opens_sentence(at) else None
        if not is_alone:
            return (
                word in lists.given
                or self._is_listed(words[-1])
                or not any(word in self.known.words or word in self.known.proper for word in words)
            )
        if self._is_listed(word):
            is_nickname = word in lists.familiar and not self._is_wordlike(word)
            return len(word) > 3 or is_nickname or titles.acts(tokens, at)
        if titles.acts(tokens, at) and self._is_spoken_of(end):
            return True
        if tokens.opens_sentence(at):  # more often mistyped than a name
            return False if titles.acts(tokens, at) else None
        is_label = tokens.after(at).isdigit() or word in tokens.in_lower_case or len(word) < 3
        return None if is_label or not tokens.written[at].istitle() else False

    def _is_name_in_one_case(self, at: int, end: int) -> bool | None:
        """For a word all in small letters or all in capitals."""
        tokens, lists = self.tokens, self.lists
        word = bare(tokens.words[at])
        is_place = word in lists.places or namesakes.is_a_people(word, self.known)
        if at in self.foreign or is_place or tokens.before(at) in _NO_PERSON_AFTER:
            return None
        if word in lists.common_given:
            is_plain = len(word) > 3 and not lexicon.is_wordlike(word)
            return is_plain or end > at + 1 or self._is_used_as_a_name(at, end) or None
        is_long = len(word) > 3 and self._is_listed(word)
        if (is_long or word in lists.familiar) and not lexicon.is_wordlike(word):
            is_full = end > at + 1 and word in lists.given
            is_subject = titles.acts(tokens, at) and self._is_spoken_of(end)
            is_plain = (
                word in lists.common_family and len(word) > 4 and tokens.written[at].islower()
            )
            return is_full or is_subject or is_plain or self._is_a_person(at, end) or None
        return None

    def _is_word_a_name(self, at: int, end: int) -> bool | None:
        """For a run that opens with a word such as "Mark" or "Brown"."""
        tokens, lists = self.tokens, self.lists
        word, last = bare(tokens.words[at]), bare(tokens.words[end - 1])
        if at in self.foreign:
            return None
        is_given = word in lists.common_given or (
            word in lists.given
            and (word in english.NAMES_THAT_ARE_WORDS or word in self.known.proper)
        )
        if tokens.before(at) in _NO_PERSON_AFTER:
            return None
        if end > at + 1 and (is_given or word in lists.familiar) and last not in DATES:
            return last in lists.common_family or not self._is_wordlike(last) or None
        if end > at + 1 or word in DATES or self._is_in_a_heading(at):
            return None
        if not (is_given or word in lists.common_family):
            is_name = word in english.NAMES_THAT_ARE_WORDS and word not in english.EVERYDAY
            return (is_name and self._follows_role(at) and titles.acts(tokens, at)) or None
        if self._is_a_person(at, end) or (is_given and self._is_listed_with_others(at)):
            return True
        if tokens.opens_sentence(at):
            if is_given and word not in english.NAMES_THAT_ARE_WORDS:  # "Tom" is seldom a cat
                return word in lists.common_given or titles.acts(tokens, at)
            if word in english.EVERYDAY:
                return None
            if titles.acts(tokens, at):
                return is_given
            return False if is_given and names_a_doer(tokens, at) else None
        return None if word in english.EVERYDAY else is_given or titles.acts(tokens, at)

    def _companions(self) -> Iterator[Mention]:
        """The listed names that "and" joins to a sure name, as in "Dr. Doe and Sue"."""
        tokens, lists = self.tokens, self.lists
        for start, _, end in self.sure.copy():
            for at, joint in ((start - 2, start - 1), (end + 1, end)):
                if tokens.words[joint] != "and" or at in self.taken:
                    continue
                word = bare(tokens.words[at])
                if word in english.EVERYDAY or not (tokens.before(joint) and tokens.after(joint)):
                    continue
                is_name = word in lists.common_given
                if tokens.has_capital(at):
                    is_name |= self._is_listed(word) and word not in self.known.words
                    is_name &= not namesakes.is_a_people(word, self.known)
                else:
                    is_name &= (
                        tokens.is_in_one_case(at) and word not in english.NAMES_THAT_ARE_WORDS
                    )
                if is_name and not namesakes.is_a_thing(tokens, at, at + 1):
                    yield Mention(at, at, at + 1)

    def _repeated(self) -> Iterator[Mention]:
        """The other places of the names that are sure, in any case."""
        tokens = self.tokens
        if not (parts := self.all_parts - self.names.own):
            return
        names = Names(
            tokens, frozenset(), self.names.own_name._replace(parts=frozenset(parts)), True
        )
        for at in tokens.places(names.openers() - titles.ALL):
            if at not in self.taken and (end := names.end(at)):
                is_free = self.taken.isdisjoint(range(at, end))
                if is_free and not namesakes.is_eponym(tokens, end - 1):
                    yield Mention(at, at, end)

    def _onwards(self, start: int, end: int, is_sure: bool = True) -> int:
        """The end of a name, with the words that go on with it."""
        tokens, names, at = self.tokens, self.names, end
        while at < start + _LONGEST and names.joined(at) and not names.possessive(at - 1):
            word = bare(tokens.words[at])
            if at in self.taken or tokens.words[at - 1] in SUFFIXES or "[" in tokens.words[at - 1]:
                break
            is_initial = len(word) == 1 and tokens.written[at].isupper()
            if is_initial and word not in "ai" and (is_sure or "." in tokens.gaps[at + 1]):
                end = at + 1 if tokens.gaps[at + 1][:1] not in ("+", "-", "/", "&") else end
            elif not (is_initial and "." in tokens.gaps[at + 1]) and word not in PARTICLES:
                if not self._goes_on(at, word):
                    break
                end = at + 1
            at += 1
        return end

    def _goes_on(self, at: int, word: str) -> bool:
        tokens, lists = self.tokens, self.lists
        if (
            len(word) < 2
            or not word.replace("'", "").isalpha()
            or "'" in word[2:]
            or word in _NEVER
        ):
            return False
        is_word, previous = word in self.known.words, bare(tokens.words[at - 1])
        if not tokens.has_capital(at):
            is_alike = tokens.written[at - 1].isupper() == tokens.written[at].isupper()
            is_alike &= not tokens.has_capital(at - 1) and previous in lists.given
            if is_word:
                is_name = word in lists.common_family and word not in english.EVERYDAY
                return is_alike and is_name and titles.acts(tokens, at)
            return is_alike and word in lists.family and at not in self.foreign
        if not is_word:
            return not namesakes.is_a_people(word, self.known) or word in lists.family
        if tokens.opens_sentence(at) and word not in lists.common_family:  # after an initial
            return False
        if tokens.gaps[at] == "-" or word in lists.common_family:
            return word not in namesakes.PLACES or previous in lists.common_given
        if word in namesakes.PLACES or word in DATES or tokens.after(at).isdigit():
            return False
        if previous not in lists.given or word in english.EVERYDAY:
            return False
        is_name = self._is_listed(word) or word in english.NAMES_THAT_ARE_WORDS
        return is_name or (previous not in self.known.words and not self._is_in_a_heading(at, 1))

    def _backwards(self, at: int) -> int:
        """The start of a name, with the initials and given names before it."""
        tokens, start = self.tokens, at
        while start > at - _LONGEST and self.names.joined(start) and start - 1 not in self.taken:
            written, word = tokens.written[start - 1], bare(tokens.words[start - 1])
            if tokens.words[start - 1].endswith("'s") or not written[0].isupper():
                break
            if len(word) == 1:
                is_part = "." in tokens.gaps[start] and word not in "ai"
                is_part &= tokens.before(start - 1) not in english.ARTICLES
            elif word in self.known.words or word in titles.ALL:
                is_part = word in self.lists.common_given and word not in english.EVERYDAY
            else:
                is_part = tokens.has_capital(start - 1) and (
                    word in self.lists.given or word in PARTICLES
                )
            if not is_part:
                break
            start -= 1
        return start

    def _is_listed(self, word: str) -> bool:
        return word in self.lists.given or word in self.lists.family

    def _is_wordlike(self, word: str) -> bool:
        return word in self.known.words or lexicon.is_wordlike(word)

    def _is_spoken_of(self, end: int) -> bool:
        """As in "Kofi is a fine teacher" and "Kofi is fair, and he"."""
        ahead = self.tokens.stems[end : end + _LONGEST + 1]
        return not (english.PEOPLE.isdisjoint(ahead) and _PERSONAL.isdisjoint(ahead))

    def _follows_role(self, at: int) -> bool:
        return self.tokens.before(at) in english.PEOPLE

    def _is_a_person(self, at: int, end: int) -> bool:
        """As in "Thanks, Kofi", "nurse Kofi" and "Kofi said"."""
        tokens = self.tokens
        if tokens.gaps[at] in (" ", ", ") and tokens.words[at - 1] in _ADDRESSING:
            return True
        if tokens.before(at) == "you" and tokens.before(at - 1) == "thank":
            return True
        if tokens.before(at) in ("to", "with") and tokens.before(at - 1) in _CONVERSING:
            return True
        if tokens.before(at) == "is" and tokens.before(at - 1) == "name":
            return True
        verb = end - 1 + english.is_adverb(tokens.after(end - 1))
        if tokens.after(verb) in _OF_A_PERSON and not self.names.possessive(end - 1):
            return tokens.before(at) not in english.DETERMINERS - {"that"}
        is_apposed = tokens.gaps[at] in (", ", " (") and tokens.gaps[end][:1] in (",", ")")
        return self._follows_role(at) or (is_apposed and tokens.words[at - 1] in english.PEOPLE)

    def _is_listed_with_others(self, at: int) -> bool:
        """As in "Mark and I" and "Mark, Ana and Kofi"."""
        tokens = self.tokens
        other = at + 1 if tokens.gaps[at + 1] == ", " else at + 2 * (tokens.after(at) == "and")
        word = tokens.words[other]
        is_name = word in self.lists.common_given and word not in self.known.words
        return other > at and (is_name or (word == "i" and other > at + 1))

    def _is_used_as_a_name(self, at: int, end: int) -> bool:
        """For a name that is a place too: "Austin helps", but not "in Austin"."""
        is_subject = self.tokens.before(at) not in english.PREPOSITIONS | english.DETERMINERS
        return self._is_a_person(at, end) or (is_subject and titles.acts(self.tokens, at))

    def _is_in_a_heading(self, at: int, side: int = 0) -> bool:
        """Whether an ordinary word beside it has a capital too."""
        tokens = self.tokens
        before = not side and tokens.follows(at) and not tokens.opens_sentence(at - 1)
        beside = [at - 1] * before + [at + 1] * tokens.follows(at + 1)
        return any(
            tokens.has_capital(n)
            and tokens.words[n] not in english.PEOPLE
            and len(tokens.stems[n]) > 1
            for n in beside
        )


def job(tokens: Tokens, end: int) -> str:
    """The noun in "Kofi is a fine nurse", for a name that ends at `end`."""
    if tokens.after(end - 1) not in ("is", "was") or tokens.after(end) not in _BEFORE_A_JOB:
        return ""
    for at in range(end + 1, end + _LONGEST):
        if (noun := tokens.after(at)) in english.PEOPLE:
            return "" if tokens.after(at + 1) not in english.GRAMMAR | {""} else noun
        if not noun or noun in english.GRAMMAR:
            break
    return ""


@cache
def _unmistakable_names() -> frozenset[str]:
    """The names that may be found in lower case too."""
    lists = lexicon.name_lists()
    return (lists.given | lists.common_family) - lexicon.english_words()


@cache
def _names_that_are_words() -> frozenset[str]:
    lists, proper = lexicon.name_lists(), lexicon.dictionary().proper
    return english.NAMES_THAT_ARE_WORDS.union(
        lists.common_given, lists.common_family, lists.familiar, lists.given & proper
    )


@lru_cache(maxsize=50_000)
def _may_open_a_name(written: str) -> bool:
    """What a word alone can tell, which rules out nearly all."""
    lists, known, word = lexicon.name_lists(), lexicon.dictionary(), bare(written.lower())
    if len(word) < 2 or word in _NEVER or "'" in word[2:] or not word.replace("'", "").isalpha():
        return False
    has_capital = written[0].isupper() and not written.isupper()
    if word not in known.words:
        is_listed = word in _unmistakable_names() or (written.isupper() and word in lists.family)
        return has_capital or is_listed
    return has_capital and word in _names_that_are_words()
