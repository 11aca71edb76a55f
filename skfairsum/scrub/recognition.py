"""Run the recognizers on one text. A new recognizer is a function of `Tokens`, and a line here."""

from __future__ import annotations

from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from skfairsum.scrub import english, glued, known, titles
from skfairsum.scrub.attributes import attributes
from skfairsum.scrub.contacts import contacts
from skfairsum.scrub.entities import name_words
from skfairsum.scrub.proper import is_a_topic, proper_names
from skfairsum.scrub.spans import NAME, NAMED, PERSON, POSSIBLE, Span, settled
from skfairsum.scrub.tokens import MASKED_NAME, Tokens


class Recognition(NamedTuple):
    tokens: Tokens
    name: known.Name  # of the subject
    others: known.KnownNames
    foreign: list[range]  # the sentences that are not English
    given: list[Span]  # by the user's recognizer

    def blatant(self, title_words: frozenset[str]) -> list[Span]:
        """For a model's input: only the names that have a title, or that we were told."""
        tokens, parts = self.tokens, self.name.parts
        spans = [*titles.titled_names(tokens, title_words), *self.given]
        if parts:
            spans += [*known.uses(tokens, parts), *glued.glued_names(tokens, parts)]
        spans = self._whole(span for span in spans if span.kind != NAME or span in self.given)
        if self.others.names:
            strangers = (span._replace(label="name") for span in self.others.spans(tokens, parts))
            spans = settled([*spans, *strangers])
        return spans

    def everything(self) -> list[Span]:
        """For a person to read: every kind."""
        tokens, parts = self.tokens, self.name.parts
        spans = [*titles.titled_names(tokens, titles.ALL)]
        for at in tokens.places({MASKED_NAME}):
            spans.append(Span(tokens.starts[at], tokens.bare_end(at), PERSON))
        if parts:
            spans += [*known.uses(tokens, parts), *known.variants(tokens, self.name)]
        spans += self._proper_names(spans)
        if self.others.names:
            spans += [*self.others.spans(tokens, parts), *self.others.glued(tokens)]
        spans += (span for span in self.given if not self._is_a_topic(span))
        spans = self._whole([*spans, *contacts(tokens.text), *attributes(tokens)])
        # Whoever is named in one place is looked for in all the others.
        people = (span for span in spans if span.kind == PERSON and not span.label)
        found = {word for span in people for word in name_words(tokens, span) if len(word) > 1}
        found -= {MASKED_NAME} | (english.GRAMMAR - {"will", "may"})
        more = [*glued.glued_names(tokens, parts | found | glued.guessed_parts(tokens))]
        if found - parts:
            more += (s._replace(score=min(s.score, 0.9)) for s in known.uses(tokens, found - parts))
        return self._whole([*spans, *more]) if more else spans

    def people_left(self) -> list[Span]:
        """What `everything` would take for a name, for a reviewer to look at."""
        return [span for span in self._proper_names([]) if span.kind in (PERSON, NAME)]

    def _proper_names(self, spans: list[Span]) -> list[Span]:
        sure = (span for span in spans if span.score > POSSIBLE)
        people = {at for span in sure for at in self.tokens.within(span.start, span.end)}
        foreign: AbstractSet[int] = {at for sentence in self.foreign for at in sentence}
        return proper_names(self.tokens, people, foreign)

    def _is_a_topic(self, span: Span) -> bool:
        words = self.tokens.within(span.start, span.end)
        return span.kind in NAMED and bool(words) and is_a_topic(self.tokens, words)

    def _whole(self, spans: Iterable[Span]) -> list[Span]:
        """Settled, with each person's name as one span from its title to its suffix."""
        if not (spans := settled(spans)):
            return spans
        joined = known.joined_names(self.tokens, spans)
        return known.joined_names(self.tokens, settled(titles.completed(self.tokens, joined)))
