"""What recognizers return, and the step that settles their overlaps."""

from collections.abc import Iterable
from typing import NamedTuple

PERSON, PLACE, ORGANIZATION = "person", "place", "organization"
NAME = "name"  # a proper name that may be any of those
NAMED = (PERSON, PLACE, ORGANIZATION, NAME)
KINDS = (*NAMED, "contact", "id", "birthdate", "age", "origin", "field")

# The scores that rules give. A span below `POSSIBLE` is shown to a person, and not masked.
CERTAIN, LIKELY, POSSIBLE = 1.0, 0.8, 0.5


class Span(NamedTuple):
    start: int
    end: int
    kind: str
    score: float = CERTAIN
    label: str = ""  # of its mask, where a kind has several: "email" or "phone"


def settled(spans: Iterable[Span]) -> list[Span]:
    """In order. Spans that overlap become one, so that no piece of either stays."""
    result: list[Span] = []
    for span in sorted(spans):
        if not result or span.start >= result[-1].end:
            result.append(span)
            continue
        last = result[-1]
        # The longer span knows more: "Quill Street" is a place, and "Dr. Houston" a person.
        other, best = sorted((span, last), key=lambda one: (one.end - one.start, one.score))
        if best.kind == NAME and other.kind == PERSON:
            best = other
        result[-1] = best._replace(start=last.start, end=max(last.end, span.end))
    return result
