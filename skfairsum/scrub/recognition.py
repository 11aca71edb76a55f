"""Run the recognizers on one text. A new recognizer is a function of `Tokens`, and a line here.

`name` is the subject's, `others` are to go from every text, `foreign` are the sentences that are
not English, and `given` are the spans of the user's recognizer.
"""

from collections.abc import Sequence
from itertools import compress

from skfairsum.scrub import attributes, contacts, english, glued, known, titles
from skfairsum.scrub.entities import name_words
from skfairsum.scrub.known import KnownNames, Name
from skfairsum.scrub.proper import may_open_a_name, proper_names
from skfairsum.scrub.spans import NAME, PERSON, POSSIBLE, Span, settled
from skfairsum.scrub.tokens import MASKED_NAME, Tokens, Trigger

_MASKED = frozenset([MASKED_NAME])
_GRAMMAR = english.GRAMMAR - {"will", "may"}


def triggers() -> list[Trigger]:
    """The words at which `everything` has work."""
    return [_MASKED, may_open_a_name, contacts.has_digits, *attributes.triggers()]


def blatant(
    tokens: Tokens, name: Name, others: KnownNames, title_words: frozenset[str], given: list[Span]
) -> list[Span]:
    """For a model's input: only the names that have a title, or that we were told."""
    spans = [*titles.titled_names(tokens, title_words), *given]
    if parts := name.parts:
        spans += [*known.uses(tokens, parts), *glued.glued_names(tokens, parts)]
    if not others.names:
        return spans and _whole(tokens, spans)
    theirs = _whole(tokens, [*others.spans(tokens, parts)])
    return settled([*_whole(tokens, spans), *(span._replace(label="name") for span in theirs)])


def everything(
    tokens: Tokens, name: Name, others: KnownNames, foreign: list[range], given: list[Span]
) -> list[Span]:
    """For a person to read: every kind."""
    parts = name.parts
    spans = [*titles.titled_names(tokens, titles.ALL)] if titles.ALL in tokens.fired else []
    for at in tokens.places(_MASKED):
        spans.append(Span(tokens.starts[at], tokens.bare_end(at), PERSON))
    if parts:
        spans += [*known.uses(tokens, parts), *known.variants(tokens, name)]
    if openers := tokens.places(may_open_a_name):
        spans += _proper_names(tokens, openers, foreign, spans)
    if others.names:
        spans += [*others.spans(tokens, parts), *others.glued(tokens)]
    spans += [*given, *contacts.contacts(tokens), *attributes.attributes(tokens)]
    # Whoever is named in one place is looked for in all the others.
    found: set[str] = set()
    for span in (spans := spans and _whole(tokens, spans)):
        if span.kind == PERSON and not span.label:
            found.update(name_words(tokens, span))
    if not (found or parts or "_" in tokens.text):
        return spans
    found = {word for word in found - _GRAMMAR - parts if len(word) > 1}
    more = [*glued.glued_names(tokens, parts | found | glued.guessed_parts(tokens))]
    more += known.uses(tokens, found) if found else ()
    return _whole(tokens, spans + more) if more else spans


def people(tokens: Tokens, foreign: list[range]) -> list[Span]:
    """What `everything` would take for a name, for a reviewer to look at."""
    openers = [*compress(range(tokens.count), map(may_open_a_name, tokens.written))]
    return [s for s in _proper_names(tokens, openers, foreign, []) if s.kind in (PERSON, NAME)]


def _proper_names(
    tokens: Tokens, openers: Sequence[int], foreign: list[range], spans: list[Span]
) -> list[Span]:
    sure: set[int] = set()
    for span in spans:
        sure.update(tokens.within(span.start, span.end) if span.score > POSSIBLE else ())
    found = [*proper_names(tokens, openers, sure)]
    # In another language any word is unknown, so only the lists of names and places count.
    for words in foreign:
        start, end = tokens.starts[words[0]], tokens.ends[words[-1]]
        found = [span for span in found if span.kind != NAME or not start <= span.start < end]
    return found


def _whole(tokens: Tokens, spans: list[Span]) -> list[Span]:
    """Settled, with each person's name as one span from its title to its suffix."""
    spans = known.joined_names(tokens, spans)
    whole = [titles.completed(tokens, span) if span.kind == PERSON else span for span in spans]
    return spans if whole == spans else known.joined_names(tokens, whole)
