"""Find a name: after a title, or because the caller knows it."""

from __future__ import annotations

import re
import unicodedata

from skfairsum.text.abbreviations import DATES
from skfairsum.text.scrubbing import english, titles
from skfairsum.text.scrubbing.tokens import WORD, Tokens
from skfairsum.text.spelling import plain
from skfairsum.text.words import word_set

_PARTICLES = word_set("de del della di da van von der den la le bin al el")
_SUFFIXES = word_set("jr sr ii iii phd md")
_NOT_BEFORE_A_NAME = (english.DEGREES | english.DETERMINERS) - word_set("so how that her")
_BEFORE_A_SUBJECT = english.CONJUNCTIONS | {"", "think", "know", "feel", "guess", "that"}
_BEFORE_A_PERSON = word_set(
    "take took had ask asked like love loved recommend avoid thanks met told with from by"
)
_MAX_TITLES, _MAX_NAME_WORDS = 3, 4


class Names:
    """The names in one text. Any name is taken after one of `known_titles`."""

    def __init__(self, tokens: Tokens, known_titles: frozenset[str], own_name: str) -> None:
        self.tokens, self.known_titles = tokens, known_titles
        parts = set(re.findall(WORD, _bare(plain(own_name).lower()))) - titles.ALL - _SUFFIXES
        words = {part for part in parts if len(part) > 1}
        self.own = words - _PARTICLES or words  # "Al" and "Le" are names too
        self.initials = {part[0] for part in parts}

    def openers(self) -> frozenset[str]:
        """The stems with which a name in this text can start."""
        if not self.own:
            return self.known_titles
        forms = {*self.own, *(f"{part}s" for part in self.own)}
        found = (word for word in set(self.tokens.words) if _bare(word) in forms)
        return titles.ALL.union(_PARTICLES, self.initials, (w.partition("'")[0] for w in found))

    def end(self, at: int) -> int | None:
        """The place after the name that starts here, with its titles."""
        tokens, first = self.tokens, at
        while first < at + _MAX_TITLES and titles.is_title(tokens, first):
            first += 1
            if not self._joined(first):
                return None
        may_guess = first > at and tokens.words[first - 1] in self.known_titles
        end = first
        while end == first or (self._joined(end) and not self.possessive(end - 1)):
            has_room = end - first < _MAX_NAME_WORDS or tokens.gaps[end] == "-"
            if not (
                (may_guess and has_room and titles.is_name(tokens, first, end))
                or (end > first and tokens.words[end] in _SUFFIXES)
                or self._is_own(end, continues=end > at)
                or self._leads_to_name(end, end > at, may_guess)
            ):
                break
            end += 1
        return end if end > first else None

    def possessive(self, at: int) -> str:
        """The ending of "Doe's", of "Jones'" and of a known name's "Smiths"."""
        if not (word := self.tokens.words[at]).endswith("s"):
            return ""
        if word.endswith("'s"):
            return "'s"
        if self.tokens.gaps[at + 1] == "' ":
            return "'"
        return "s" if _bare(word) not in self.own and _bare(word[:-1]) in self.own else ""

    def _is_own(self, at: int, continues: bool) -> bool:
        """Whether a word is the known name, and not the everyday word that is spelled like it."""
        tokens = self.tokens
        word, has_capital = _bare(tokens.words[at]), tokens.has_capital(at)
        if word not in self.own:
            is_known = self.possessive(at) == "s" and has_capital
            return is_known and not _is_word(word) and not _is_word(word[:-1])
        if continues:  # but not in "Will Doe will help"
            return has_capital or word not in english.GRAMMAR
        following = _bare(tokens.words[at + 1]) if self._joined(at + 1) else ""
        if following in self.own and following != word and self._is_own(at + 1, continues=True):
            return True
        previous = tokens.before(at)
        if not _is_word(word):
            return has_capital or previous not in _NOT_BEFORE_A_NAME
        if has_capital and not tokens.opens_sentence(at):
            is_date = word in DATES and previous in ("in", "until", "since", "last", "next")
            is_place = (
                following and tokens.has_capital(at + 1) and following not in english.EVERYDAY
            )
            return not (is_date or is_place or following.isdigit() or previous in english.ARTICLES)
        if previous in _BEFORE_A_SUBJECT:
            return titles.acts(tokens, at) or (has_capital and self._has_company(at))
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
        while end < at + _MAX_NAME_WORDS and self._joined(end + 1):
            word = tokens.words[end]
            is_first = (
                word in self.initials and "." in tokens.gaps[end + 1] and word not in "abcdfi"
            )
            is_initial = (
                len(word) == 1 and tokens.written[end].isupper() and (continues or is_first)
            )
            if not (is_initial or word in _PARTICLES):
                return False
            end += 1
            is_guessed = may_guess and not is_initial and tokens.written[end][0].isupper()
            if is_guessed or self._is_own(end, continues=True):
                return True
        return False

    def _joined(self, at: int) -> bool:
        """Whether a word can continue the name before it."""
        tokens = self.tokens
        if not 0 < at < tokens.count:
            return False
        gap, previous = tokens.gaps[at], tokens.words[at - 1]
        if previous in titles.UNMISTAKABLE:
            return gap.removeprefix(".").strip(" ") in ("", "\n")
        if gap in (".", ". ", "'"):
            return previous == "prof" or len(previous) == 1
        return gap == "-" or tokens.follows(at)


def _is_word(name: str) -> bool:
    return name in english.NAMES_THAT_ARE_WORDS or name in english.EVERYDAY


def _bare(word: str) -> str:
    """Without accents or a possessive ending."""
    if not word.isascii():
        word = "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )
    return word.removesuffix("'s")
