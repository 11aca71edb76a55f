"""Find the names and gendered words in one text, and say what is to stand in their place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from skfairsum.scrub.mending import mended
from skfairsum.scrub.reading import Reading
from skfairsum.scrub.tokens import Tokens
from skfairsum.scrub.words import WordList
from skfairsum.text.findings import Finding
from skfairsum.text.rewriting import Edit, Rewriting
from skfairsum.text.spelling import damaged_apostrophes, plain_line, respelled

# Every kind of finding. Of two changes that start at one place, the earlier kind is made.
_CHANGES = (Reading.contacts, Reading.names, Reading.glued_names, Reading.words)
_CUES = (Reading.pregnancy, Reading.doubtful_names, Reading.gendered_words)


@dataclass(frozen=True)
class Scrubber(WordList):
    """A function of one text, and of the name of the person whom it is about."""

    def __call__(self, text: str, name: str = "") -> Rewriting:
        changes = self.find(text, name, cues=False)
        return Rewriting(text, text).edited([Edit(c.start, c.end, c.new, c.leads) for c in changes])

    def find(self, text: str, name: str = "", *, cues: bool = True) -> list[Finding]:
        """What to change, in order, and with `cues` what stays and may tell a reader too much."""
        spelling = respelled(text, damaged_apostrophes(text))
        reading = Reading(self, Tokens(spelling.text, self.token), name)
        changes = [*mended(spelling.text, _apart(kind(reading) for kind in _CHANGES))]
        findings = [*_in_original(spelling, changes)] if spelling.passes else changes.copy()
        if not cues:
            return findings
        left = _untouched(_apart(kind(reading) for kind in _CUES), changes)
        findings += [*_in_original(spelling, left), *_in_original(spelling, reading.languages())]
        return sorted(findings, key=attrgetter("start"))


def normal(entry: str) -> str:
    return plain_line(entry).lower().strip(" .")


def _apart(kinds: Iterable[Iterable[Finding]]) -> Iterator[Finding]:
    """In order, without those that overlap an earlier one."""
    done = 0
    for finding in sorted(chain.from_iterable(kinds), key=attrgetter("start")):
        if finding.start >= done:
            yield finding
            done = finding.end


def _untouched(cues: Iterable[Finding], changes: list[Finding]) -> Iterator[Finding]:
    """Pregnancy shows through a change of one of its words, as in "had her baby"."""
    at = 0
    for cue in cues:
        while at < len(changes) and changes[at].end <= cue.start:
            at += 1
        end = cue.start + 1 if cue.kind == "pregnancy" else cue.end
        if at == len(changes) or changes[at].start >= end:
            yield cue


def _in_original(spelling: Rewriting, findings: Iterable[Finding]) -> Iterator[Finding]:
    done = 0
    for finding in findings:
        start, end = spelling.bare_span(finding.start, finding.end)
        start, done, new = max(start, done), max(end, done), finding.new
        is_ours = finding.kind == "verb" or new[:4].lower() == "they"
        if is_ours and "’" in spelling.original[start:done]:  # as the writer's are
            new = new.replace("'", "’")
        yield finding._replace(start=start, end=done, new=new)
