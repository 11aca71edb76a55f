"""One text, with what its kinds of finding share. Each method gives the findings of one kind."""

from __future__ import annotations

from collections.abc import Iterator

from skfairsum._core.runtime import cached_property
from skfairsum.scrub import cues, english, gendered, glued, people, roles, titles
from skfairsum.scrub.contacts import contacts
from skfairsum.scrub.foreign import foreign_sentences, lookalikes
from skfairsum.scrub.mentions import Mentions
from skfairsum.scrub.names import Names
from skfairsum.scrub.roster import own_name
from skfairsum.scrub.tokens import Tokens
from skfairsum.scrub.words import WordList, Words
from skfairsum.text.findings import Action, Finding


class Reading:
    def __init__(self, listing: WordList, tokens: Tokens, name: str) -> None:
        self.listing, self.tokens, self.role = listing, tokens, listing.role
        self._sentences = foreign_sentences(tokens)
        self._foreign = {at for sentence in self._sentences for at in sentence}
        self._names = Names(tokens, listing.titles, own_name(name, self.role is not None))
        if self._foreign and listing.titles:
            found = self._foreign.intersection(tokens.places(gendered.FOREIGN_TITLES))
            self._names.foreign_titles = found
        self._words = Words(listing, tokens, lookalikes(tokens, self._sentences))
        self._taken: set[int] = set()  # the words that an earlier kind has changed

    def contacts(self) -> list[Finding]:
        found = [] if self.role is None else contacts(self.tokens.text)
        for finding in found:
            self._taken.update(self.tokens.within(finding.start, finding.end))
        return found

    def names(self) -> Iterator[Finding]:
        if self.role is None:
            yield from self._titled_or_own()
        elif (mentions := self._mentions).sure:
            for mention, number in zip(
                mentions.sure, people.numbers(mentions, self.role), strict=True
            ):
                self._taken.update(range(mention.start, mention.end))
                yield roles.stand_in(self._names, mention, number, self.role)

    def glued_names(self) -> Iterator[Finding]:
        parts = self._names.own_name.parts
        if self.role is not None:
            parts |= glued.guessed_parts(self.tokens)
            if self._mentions.sure:
                parts |= self._mentions.all_parts
        for start, end in glued.glued_names(self.tokens, parts) if parts else ():
            yield Finding(start, end, "name", Action.MASK, "[name]")

    def words(self) -> Iterator[Finding]:
        done, starts = 0, self.tokens.starts
        for at in self._words.places:
            if starts[at] >= done and at not in self._taken:
                for change in self._words.changes(at):
                    yield change
                    done = done if change.kind == "verb" else change.end

    def pregnancy(self) -> Iterator[Finding]:
        return cues.pregnancy(self.tokens)

    def doubtful_names(self) -> Iterator[Finding]:
        """Outside the mode "role", also the sure names that only it replaces."""
        tokens, mentions = self.tokens, self._mentions
        for start, first, end in mentions.doubtful + (mentions.sure if self.role is None else []):
            if tokens.stems[first] != "[name]":
                yield cues.cue(tokens.starts[start], tokens.ends[end - 1], "doubtful name")

    def gendered_words(self) -> Iterator[Finding]:
        return cues.gendered_words(self.tokens, self._words.foreign)

    def languages(self) -> list[Finding]:
        return [cues.sentence(self.tokens, words) for words in self._sentences]

    @cached_property
    def _mentions(self) -> Mentions:
        names = self._names
        if self.role is None:  # then the user's list may lack some titles
            names = Names(self.tokens, titles.ALL, names.own_name)
            names.foreign_titles = self._names.foreign_titles
        return Mentions(names, self._taken, self._foreign)

    def _titled_or_own(self) -> Iterator[Finding]:
        tokens, names = self.tokens, self._names
        for at in tokens.places(names.openers()):
            if at not in self._taken and (after := names.end(at)):
                self._taken.update(range(at, after))
                start, end, ending = names.span(at, after)
                is_apposed = tokens.before(at) in english.ROLES and not names.possessive(after - 1)
                if is_apposed and tokens.before(at - 1) in english.DETERMINERS:
                    yield Finding(start, end, "name", Action.REPLACE)  # "my teacher Ana"
                else:
                    yield self._words.change(at, start, end, gendered.PERSON + ending, "name")
