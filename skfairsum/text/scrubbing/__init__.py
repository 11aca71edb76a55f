"""Replace or delete gendered words and names in one text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from skfairsum._core.runtime import cached_property
from skfairsum.text import gendered
from skfairsum.text.findings import Action, Finding, rewritten
from skfairsum.text.rewriting import Edit, Rewriting
from skfairsum.text.scrubbing import english, nouns, titles
from skfairsum.text.scrubbing.mending import capitalized, mended
from skfairsum.text.scrubbing.names import Names
from skfairsum.text.scrubbing.pronouns import neutral_pronoun
from skfairsum.text.scrubbing.tokens import WORD, Tokens
from skfairsum.text.spelling import plain_line, respelled


class _Phrase(NamedTuple):
    lead: int  # how many marks come before its first word
    pattern: re.Pattern[str]
    neutral: str


@dataclass(frozen=True)
class Scrubber:
    """`words` maps words and phrases, as `normal` gives them, to their stand-ins; "" deletes."""

    words: Mapping[str, str]
    listed: frozenset[str]  # by the user, who wants them gone in every sense
    titles: frozenset[str]
    delete: bool

    def __call__(self, text: str, name: str = "") -> Rewriting:
        return rewritten(text, self.find(text, name))

    def find(self, text: str, name: str = "") -> list[Finding]:
        """What to change in a text about the person called `name`."""
        spelling = respelled(text)
        changes = _Reading(self, Tokens(spelling.text, self.token), name).changes()
        findings, done = [], 0
        for start, end, new, leads in mended(spelling.text, changes):
            start, end = spelling.bare_span(start, end)
            start, done = max(start, done), max(end, done)
            findings.append(Finding(start, done, "word", Action.REPLACE, new, leads))
        return findings

    @cached_property
    def token(self) -> re.Pattern[str]:
        """A word, or an entry that has none, such as an emoji."""
        symbols = [entry for entry in self.words if entry and not re.search(WORD, entry)]
        return re.compile(f"({'|'.join([WORD, *map(re.escape, sorted(symbols, reverse=True))])})")

    @cached_property
    def phrases(self) -> dict[str, list[_Phrase]]:
        """The entries of several words or with marks, longest first, by their first stem."""
        found: dict[str, list[_Phrase]] = {}
        for entry in sorted(self.listed, key=len, reverse=True):
            if (first := self.token.search(entry)) and first[0] != entry:
                source = r"[ \n-]".join(map(re.escape, re.split(r"(?<=\w)[ -](?=\w)", entry)))
                last_stop = r"(?:\.(?= (?-i:[a-z])))?" if "." in entry else ""  # of "Ph.D."
                pattern = re.compile(rf"{source}(?!(?<=\w)\w){last_stop}", re.IGNORECASE)
                phrase = _Phrase(first.start(), pattern, self.words[entry])
                found.setdefault(first[0].partition("'")[0], []).append(phrase)
        return found

    @cached_property
    def openers(self) -> frozenset[str]:
        return frozenset({*(word.partition("'")[0] for word in self.words), *self.phrases})


def normal(entry: str) -> str:
    return plain_line(entry).lower().strip(" .")


class _Reading:
    """One pass over a text's words."""

    def __init__(self, scrubber: Scrubber, tokens: Tokens, name: str) -> None:
        self.scrubber, self.tokens = scrubber, tokens
        self.names = Names(tokens, scrubber.titles, name)
        self.name_openers, openers = self.names.openers(), scrubber.openers
        stems = enumerate(tokens.stems[: tokens.count])
        self.places = [at for at, stem in stems if stem in openers or stem in self.name_openers]
        self.contrasted = nouns.contrasted(tokens, self.places)

    def changes(self) -> Iterator[Edit]:
        done = 0
        for at in self.places:
            if self.tokens.starts[at] >= done:
                for change in self._name(at) or self._phrase(at) or self._word(at):
                    if change.start >= done:
                        yield change
                        done = change.end

    def _name(self, at: int) -> list[Edit]:
        tokens = self.tokens
        if tokens.stems[at] not in self.name_openers or not (after := self.names.end(at)):
            return []
        end, ending = self._end(after - 1), self.names.possessive(after - 1)
        role, lead = tokens.before(at), tokens.before(at - 1)
        if role in english.ROLES and lead in english.DETERMINERS and not ending:
            return [Edit(tokens.starts[at], end, "")]  # "my teacher Ana" is "my teacher"
        neutral = gendered.PERSON + ("'s" if ending in ("'", "s") else "")
        end += (ending == "'") - 2 * (ending == "'s")
        return [self._change(at, tokens.starts[at], end, neutral, is_name=True)]

    def _phrase(self, at: int) -> list[Edit]:
        tokens = self.tokens
        for lead, pattern, neutral in self.scrubber.phrases.get(tokens.stems[at], ()):
            if found := pattern.match(tokens.text, max(tokens.starts[at] - lead, 0)):
                return [self._change(at, *found.span(), neutral)]
        return []

    def _word(self, at: int) -> list[Edit]:
        tokens, words = self.tokens, self.scrubber.words
        word = tokens.words[at] if tokens.words[at] in words else tokens.stems[at]
        if word not in words or (word == "ms" and not titles.is_title(tokens, at)):
            return []
        neutral, start, last = words[word], tokens.starts[at], self._last_of_pair(at, word)
        if neutral == gendered.NEUTRAL_WORDS.get(word):
            is_listed = word in self.scrubber.listed
            if word in gendered.OBJECT_OR_POSSESSIVE:
                neutral = neutral_pronoun(tokens, at, last)
            elif last > at and neutral in gendered.PAIRS and tokens.after(at) == "and":
                neutral = gendered.PAIRS[neutral]
            elif not is_listed and nouns.carries_meaning(tokens, at, at in self.contrasted):
                return []
            elif spare := nouns.spare_words(tokens, at):
                return [Edit(tokens.starts[other], tokens.ends[other], "") for other in spare]
            else:
                neutral = nouns.idiom(tokens, at) or neutral
        end = self._end(last) if word == tokens.words[at] else start + len(word)
        return [self._change(at, start, end, neutral, is_name=word in self.scrubber.titles)]

    def _last_of_pair(self, at: int, word: str) -> int:
        """Pairs such as "he/she", "his or her" and "mother and father" are one word."""
        tokens, words = self.tokens, self.scrubber.words
        joint = tokens.after(at)
        if joint == "or" or (joint == "and" and words[word] in gendered.PAIRS):
            other, is_joined = at + 2, tokens.follows(at + 2)
        else:
            other, is_joined = at + 1, tokens.gaps[at + 1].strip(" ") == "/"
        is_alike = word == tokens.words[at] and words.get(tokens.words[other]) == words[word]
        return other if is_joined and is_alike else at

    def _end(self, at: int) -> int:
        """Where a word ends, with the full stop that only shortens it."""
        tokens, word = self.tokens, self.tokens.words[at]
        is_short = len(word) == 1 or word in titles.UNMISTAKABLE or word in ("prof", "jr", "sr")
        has_stop = is_short and tokens.gaps[at + 1] in (". ", "., ")
        return tokens.ends[at] + (has_stop and tokens.written[at + 1].islower())

    def _change(self, at: int, start: int, end: int, neutral: str, is_name: bool = False) -> Edit:
        """A stand-in has its word's case, but the capitals of a name or of "HIV" tell nothing."""
        tokens = self.tokens
        if self.scrubber.delete or not neutral:
            return Edit(start, end + 2 * (tokens.text[end : end + 2].lower() == "'s"), "")
        written = tokens.text[start:end]
        is_added = tokens.stems[at] not in gendered.NEUTRAL_WORDS and not is_name
        if written.isupper() and (not is_added or tokens.is_in_one_case(at)):
            return Edit(start, end, neutral.upper())
        is_capital = tokens.written[at][0].isupper()
        if is_name or is_added:
            is_capital &= tokens.opens_sentence(at)
        return Edit(start, end, capitalized(neutral) if is_capital else neutral)
