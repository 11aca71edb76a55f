"""Where each sentence's wording differs from its original, and whom it mentions there."""

import re
from typing import NamedTuple
from unicodedata import normalize

from skfairsum.review.result import Result
from skfairsum.text.findings import Action, Finding, rewritten

_SOMEONE = re.compile(r"\[someone \w+\]")  # a pronoun that the scrubber tied to nobody


class Mention(NamedTuple):
    name: str  # as written; for a pronoun, as its person was first named
    entity: str
    kind: str
    uncertain: bool


class Rewrite(NamedTuple):
    """A span of a sentence as the scrubber and the criteria's masks worded it."""

    start: int
    end: int
    original: str
    mention: Mention | None


def rewrites_of(result: Result, number: int) -> list[list[Rewrite]]:
    """Those of each sentence of one text."""
    text, wording = result.texts[number], result.wording
    spans = wording.spans[slice(*wording.layout.offsets[number : number + 2])].tolist()
    findings = [one for one in result.findings[number] if one.action is not Action.SHOW]
    mentions = _mentions(text, findings)
    rewrites: list[list[Rewrite]] = [[] for _ in spans]
    at = 0
    for edit, end in rewritten(text, findings).placed_edits() if spans else ():
        start = end - len(edit.new)
        # Deleted words at a sentence's very end are its own.
        while at + 1 < len(spans) and spans[at][1] < start + bool(edit.new):
            at += 1
        first, stop = spans[at]
        start, end = (min(max(edge, first), stop) - first for edge in (start, end))
        mention = mentions.get((edit.start, edit.end))
        rewrites[at].append(Rewrite(start, end, text[edit.start : edit.end], mention))
    return rewrites


def names_among(rewrites: list[list[Rewrite]]) -> list[str]:
    return [*dict.fromkeys(one.mention.name for own in rewrites for one in own if one.mention)]


def _mentions(text: str, findings: list[Finding]) -> dict[tuple[int, int], Mention]:
    """By their places. What a criterion masks is none, so that no choice can bring it back."""
    findings = list(map(_with_someone, findings))
    masks = [one for one in findings if one.action is Action.MASK and not one.entity]
    first_names = {one.entity: one.entity for one in findings if _SOMEONE.match(one.entity)}
    mentions = {}
    for one in sorted((one for one in findings if one.entity), key=_is_pronoun):
        name = " ".join(normalize("NFC", text[one.start : one.end]).split())
        if _is_pronoun(one):
            name = first_names.get(one.entity, "")
        first_names.setdefault(one.entity, name)
        if name and not any(mask.start < one.end and one.start < mask.end for mask in masks):
            mentions[one.start, one.end] = Mention(name, one.entity, one.kind, one.uncertain)
    return mentions


def _with_someone(finding: Finding) -> Finding:
    """A person can say who that is, so it is in the cast, under its mask."""
    someone = _SOMEONE.match(finding.new)
    return finding._replace(entity=someone[0], uncertain=True) if someone else finding


def _is_pronoun(finding: Finding) -> bool:
    return finding.kind == "pronoun"
