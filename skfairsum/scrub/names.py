"""Find a name: after a title, or because the caller knows it."""

from __future__ import annotations

import re
from collections.abc import Set as AbstractSet
from itertools import filterfalse

from skfairsum._core.runtime import cached_property
from skfairsum.scrub import english, gendered, lexicon, titles
from skfairsum.scrub.roster import PARTICLES, SUFFIXES, OwnName, bare, spellings
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.abbreviations import DATES
from skfairsum.text.words import word_set

_SUFFIX = re.compile(
    r"(?:(?<=\b\w)\.|(?<=\b[JS]r)\.)?,? "
    r"(?:(?i:[js]r|esq|ph\.? ?d|m\.d|d\.o|ed\.d|d\.d\.s)"
    r"|II|III|IV(?! \w)|MD|DDS|DMD|RN|MPH|FAC[CPS]|FACOG|PA-C)\b(?!-)"
    r"(?! (?:student|program|degree|candidate|thesis|year)s?\b)"
)
_NOT_BEFORE_A_NAME = (english.DEGREES | english.DETERMINERS) - word_set("so how that her")
_BEFORE_A_SUBJECT = english.CONJUNCTIONS | {"", "think", "know", "feel", "guess", "that"}
_BEFORE_A_PERSON = word_set(
    "take took had ask asked like love loved recommend avoid thanks met told with from by"
)
_ALSO_NOUNS = word_set("professor prof doctor")
_MAX_TITLES, _MAX_NAME_WORDS = 3, 4


def names_a_doer(tokens: Tokens, at: int) -> bool:
    """As in "Bill shouts at us", but not "Long lectures at night" or "Bill payments"."""
    verb = tokens.after(at)
    if not verb.endswith("s") or tokens.after(at + 1) not in english.PREPOSITIONS - {"of"}:
        return False
    known = lexicon.dictionary()
    return verb in known.verbs and tokens.words[at] not in known.adjectives


class Names:
    """The names in one text. Any name is taken after one of `known_titles`."""

    def __init__(
        self, tokens: Tokens, known_titles: frozenset[str], own: OwnName, are_guessed: bool = False
    ) -> None:
        self.tokens, self.known_titles, self.own_name = tokens, known_titles, own
        self.own, self.initials = own.parts | own.nicknames, own.initials
        self.are_guessed = are_guessed
        self.foreign_titles: AbstractSet[int] = frozenset()

    def openers(self) -> frozenset[str]:
        """The stems with which a name in this text can start."""
        foreign = {self.tokens.words[at] for at in self.foreign_titles}
        if not self.own:
            return self.known_titles | foreign if foreign else self.known_titles
        forms = {*self.own, *(f"{part}s" for part in self.own)}
        words = self.tokens.vocabulary
        # A stem is enough to find "Doe's", but not "O'Doe" or "Döe".
        odd = [word for word in words if word[1:2] == "'"] if "'" in self.tokens.text else []
        odd += filterfalse(str.isascii, words) if not self.tokens.text.isascii() else ()
        found = [*(words & forms), *(word for word in odd if not forms.isdisjoint(spellings(word)))]
        stems = (word.partition("'")[0] for word in found)
        return titles.ALL.union(PARTICLES, self.initials, foreign, stems, self._beginnings)

    def after_titles(self, at: int) -> int:
        first = at
        while first < at + _MAX_TITLES and (first == at or self.joined(first)):
            if not (first in self.foreign_titles or titles.is_title(self.tokens, first)):
                break
            first += 1
        return first

    def end(self, at: int) -> int | None:
        """The place after the name that starts here, with its titles."""
        tokens = self.tokens
        if tokens.words[at] in _ALSO_NOUNS and (
            tokens.gaps[at + 1][:1] in ",!" or tokens.written[at + 1] in english.GRAMMAR
        ):
            return None
        first = self.after_titles(at)
        if first > at and not self.joined(first):
            return None
        may_guess = first > at and (
            tokens.words[first - 1] in self.known_titles
            or (first - 1 in self.foreign_titles and tokens.written[first][0].isupper())
        )
        end = first
        while end == first or (self.joined(end) and not self.possessive(end - 1)):
            has_room = end - first < _MAX_NAME_WORDS or tokens.gaps[end] == "-"
            if not (
                (may_guess and has_room and titles.is_name(tokens, first, end))
                or (end > first and tokens.words[end] in SUFFIXES)
                or self._is_own(end, continues=end > at)
                or self._leads_to_name(end, end > at, may_guess)
            ):
                break
            end += 1
        return self.with_suffix(end) if end > first else None

    def with_suffix(self, end: int) -> int:
        """The place after any ", Jr." or "Ph.D." that follows a name."""
        tokens = self.tokens
        while end < tokens.count and not self.possessive(end - 1):
            if not (suffix := _SUFFIX.match(tokens.text, tokens.ends[end - 1])):
                break
            end = tokens.within(*suffix.span()).stop
        return end

    def span(self, start: int, end: int) -> tuple[int, int, str]:
        """Where the words of a name lie in the text, and what its stand-in must end with."""
        tokens, ending = self.tokens, self.possessive(end - 1)
        stop = titles.end_of(tokens, end - 1) + (ending == "'") - 2 * (ending == "'s")
        stop += tokens.gaps[end] == ".'" and tokens.words[end] == "s"  # "Jr.'s"
        has_comma = any(", " in gap for gap in tokens.gaps[start + 1 : end])
        if has_comma and tokens.text.startswith(", ", stop):  # as in "Doe, Jr., is fair"
            following = tokens.words[end]
            stop += (
                following in english.AUXILIARIES
                or following.endswith(("s", "ed", "ly"))
                or following in english.VERBS
            )
        return tokens.starts[start], stop, "'s" if ending in ("'", "s") else ""

    def is_own_word(self, word: str) -> bool:
        """For a word as `bare` gives it."""
        forms = (word, word.replace("'", ""), word.removesuffix("s"))
        return not self.own.isdisjoint(forms)

    def possessive(self, at: int) -> str:
        """The ending of "Doe's", of "Jones'" and of a known name's "Smiths"."""
        if not (word := self.tokens.words[at]).endswith("s"):
            return ""
        if word.endswith("'s"):
            return "'s"
        if self.tokens.gaps[at + 1] == "' ":
            return "'"
        return "s" if bare(word) not in self.own and bare(word[:-1]) in self.own else ""

    def _is_own(self, at: int, continues: bool) -> bool:
        """Whether a word is the known name, and not the everyday word that is spelled like it."""
        tokens = self.tokens
        word, has_capital = self._key(at), tokens.has_capital(at)
        if word not in self.own:
            is_known = self.possessive(at) == "s" and has_capital
            return is_known and not self._is_word(word) and not self._is_word(word[:-1])
        if continues:  # but not in "Will Doe will help"
            return has_capital or word not in english.GRAMMAR
        following = self._key(at + 1) if self.joined(at + 1) else ""
        if following in self.own and following != word and self._is_own(at + 1, continues=True):
            return True
        previous = tokens.before(at)
        if not self._is_word(word) or (has_capital and self._is_mostly_a_name(word)):
            return has_capital or previous not in _NOT_BEFORE_A_NAME
        if has_capital and not tokens.opens_sentence(at):
            is_date = word in DATES and previous in ("in", "until", "since", "last", "next")
            is_place = (
                following and tokens.has_capital(at + 1) and following not in english.EVERYDAY
            )
            return not (is_date or is_place or following.isdigit() or previous in english.ARTICLES)
        if previous in _BEFORE_A_SUBJECT:
            if titles.acts(tokens, at):
                return True
            return has_capital and (self._has_company(at) or names_a_doer(tokens, at))
        is_object = previous in _BEFORE_A_PERSON and (not following or following in english.GRAMMAR)
        return is_object and word not in english.GRAMMAR and tokens.is_in_one_case(at)

    def _has_company(self, at: int) -> bool:
        """As in "Grace, thank you" and "Grace and I", but not "Long, dull" or "Long and dull"."""
        tokens = self.tokens
        if tokens.gaps[at + 1] == ", ":
            return tokens.words[at + 1] in ("you", "you're", "thank", "thanks", "please", "who")
        return tokens.after(at) == "and" and tokens.words[at + 2] in ("i", "his", "her", "the")

    def _leads_to_name(self, at: int, continues: bool, may_guess: bool) -> bool:
        """An initial or a particle before the rest of a name, as in "Ana M. de Souza"."""
        tokens, end = self.tokens, at
        while end < at + _MAX_NAME_WORDS and self.joined(end + 1):
            word = tokens.words[end]
            is_first = (
                word in self.initials and "." in tokens.gaps[end + 1] and word not in "abcdfi"
            )
            is_initial = (
                len(word) == 1 and tokens.written[end].isupper() and (continues or is_first)
            )
            if self._is_short_name(end) and (continues or self._shortens_own(word)):
                if may_guess:
                    return True
                is_initial = True
            if not (is_initial or word in PARTICLES):
                return False
            end += 1
            is_guessed = may_guess and not is_initial and tokens.written[end][0].isupper()
            if is_guessed or self._is_own(end, continues=True):
                return True
        return False

    def joined(self, at: int) -> bool:
        """Whether a word can continue the name before it."""
        tokens = self.tokens
        if not 0 < at < tokens.count:
            return False
        gap, previous = tokens.gaps[at], tokens.words[at - 1]
        if previous in titles.UNMISTAKABLE or (
            at - 1 in self.foreign_titles and previous in gendered.SHORT_TITLES
        ):
            return gap.removeprefix(".").strip(" ") in ("", "\n")
        if gap in (".", ". ", "'", ".-"):
            return previous == "prof" or len(previous) == 1 or self._is_short_name(at - 1)
        return gap == "-" or tokens.follows(at)

    def _is_short_name(self, at: int) -> bool:
        tokens = self.tokens
        if tokens.gaps[at + 1][:1] != ".":
            return False
        is_own = tokens.has_capital(at) and self._shortens_own(tokens.words[at])
        return (is_own and self._key(at + 1) in self.own) or titles.is_short_name(tokens, at)

    def _shortens_own(self, word: str) -> bool:
        return word not in self.own and word in self._beginnings

    @cached_property
    def _beginnings(self) -> set[str]:
        return {part[:length] for part in self.own for length in (2, 3, 4)}

    def _is_word(self, name: str) -> bool:
        if name in english.NAMES_THAT_ARE_WORDS or name in english.EVERYDAY:
            return True
        is_guessed = self.are_guessed or name in self.own_name.nicknames
        return is_guessed and name in lexicon.english_words()

    def _is_mostly_a_name(self, name: str) -> bool:
        """As "Mike" is, though the dictionary has it too."""
        if name in english.NAMES_THAT_ARE_WORDS or name in english.EVERYDAY:
            return False
        lists = lexicon.name_lists()
        return name in lists.common_given or name in lists.familiar or name in lists.common_family

    def _key(self, at: int) -> str:
        """A word as the known name would have it."""
        word = self.tokens.words[at]
        if word.isalpha() and word.isascii():
            return word
        return min(spellings(word) & self.own, default=bare(word))
