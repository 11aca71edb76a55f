"""Run the recognizers on one text. A new recognizer is a function of `Tokens`, and a line here."""

from collections.abc import Iterable
from typing import NamedTuple

from skfairsum.scrub import english, glued, known, titles
from skfairsum.scrub.attributes import attributes
from skfairsum.scrub.contacts import contacts
from skfairsum.scrub.entities import name_words
from skfairsum.scrub.proper import proper_names
from skfairsum.scrub.spans import NAME, PERSON, POSSIBLE, Span, settled
from skfairsum.scrub.tokens import MASKED_NAME, Tokens

_GRAMMAR = english.GRAMMAR - {"will", "may"}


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
        if not self.others.names:
            return self._whole(spans)
        others = self._whole(self.others.spans(tokens, parts))
        return settled([*self._whole(spans), *(span._replace(label="name") for span in others)])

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
        spans = self._whole([*spans, *self.given, *contacts(tokens.text), *attributes(tokens)])
        # Whoever is named in one place is looked for in all the others.
        people = [span for span in spans if span.kind == PERSON and not span.label]
        found = {word for span in people for word in name_words(tokens, span) if len(word) > 1}
        found -= _GRAMMAR
        if not (found or parts or "_" in tokens.text):
            return spans
        more = [*glued.glued_names(tokens, parts | found | glued.guessed_parts(tokens))]
        return self._whole([*spans, *more, *known.uses(tokens, found - parts)])

    def people_left(self) -> list[Span]:
        """What `everything` would take for a name, for a reviewer to look at."""
        return [span for span in self._proper_names([]) if span.kind in (PERSON, NAME)]

    def _proper_names(self, spans: list[Span]) -> list[Span]:
        sure = (span for span in spans if span.score > POSSIBLE)
        people = {at for span in sure for at in self.tokens.within(span.start, span.end)}
        found = proper_names(self.tokens, people)
        # In another language any word is unknown, so only the lists of names and places count.
        foreign = [(self.tokens.starts[one[0]], self.tokens.ends[one[-1]]) for one in self.foreign]
        return [s for s in found if s.kind != NAME or not any(a <= s.start < b for a, b in foreign)]

    def _whole(self, spans: Iterable[Span]) -> list[Span]:
        """Settled, with each person's name as one span from its title to its suffix."""
        if not (spans := settled(spans)):
            return spans
        spans = known.joined_names(self.tokens, spans)
        if (whole := [*titles.completed(self.tokens, spans)]) == spans:
            return spans
        return known.joined_names(self.tokens, settled(whole))
