"""What was found in a text, and what to do about it."""

from collections.abc import Iterable
from enum import Enum
from itertools import pairwise
from typing import NamedTuple, cast

from skfairsum.text.rewriting import Edit, Rewriting

# Raise it in any release in which the same text can be split or worded otherwise.
# Receipts hold it; one without it had version 1.
TEXT_RULES_VERSION = 3
SUBJECT = "subject"  # the entity whom a text is about


class Action(Enum):
    REPLACE = "replace"  # with other words, or none
    MASK = "mask"  # with a label in brackets
    SHOW = "show"  # to a person, and change nothing


class Finding(NamedTuple):
    """A span of the original text."""

    start: int
    end: int
    kind: str  # such as "person", or a criterion's name
    action: Action
    new: str = ""  # what stands in its place
    leads: bool = False  # what is deleted belongs to the text after it, not before it
    score: float = 1.0  # from 0 to 1: how sure its recognizer was
    entity: str = ""  # whom or what it mentions: `SUBJECT`, or a label such as "Person 2"
    uncertain: bool = False  # whether the new words rest on weak evidence


def rewritten(text: str, findings: Iterable[Finding]) -> Rewriting:
    """The text with its replacements and masks."""
    show = Action.SHOW
    changes = [finding for finding in findings if finding.action is not show]
    for one, other in pairwise(changes):
        if one.end > other.start:
            return Rewriting(text, text).edited(_merged(sorted(changes, key=_place)))
    return Rewriting(text, text).edited(cast("list[Edit]", changes))  # they have an edit's fields


def _merged(changes: list[Finding]) -> list[Edit]:
    """Of changes that overlap nothing may stay, and a mask outranks the others."""
    edits: list[Edit] = []
    mask_end = 0
    for start, end, _, action, new, leads, *_ in changes:
        if not edits or start >= edits[-1].end:
            edits.append(Edit(start, end, new, leads))
        else:
            last = edits[-1]
            takes_over = action is Action.MASK and start >= mask_end
            edits[-1] = Edit(last.start, max(end, last.end), new if takes_over else last.new)
        if action is Action.MASK:
            mask_end = max(end, mask_end)
    return edits


def _place(finding: Finding) -> tuple[int, int, bool]:
    """Of masks that start together the longest wins, and then the user's over a name's."""
    return finding.start, -finding.end * (finding.action is Action.MASK), bool(finding.entity)
