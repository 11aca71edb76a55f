"""Find what identifies people in a text, and say what is to stand in its place.

Recognizers return scored spans. `spans.settled` resolves their overlaps, and `entities.Cast` says
who is who. Then operators rewrite: `masks` the spans, and `words` pronouns and gendered nouns.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from skfairsum._core.runtime import progress
from skfairsum.scrub import masks
from skfairsum.scrub.cues import cues_left, other_language
from skfairsum.scrub.entities import Cast
from skfairsum.scrub.foreign import foreign_sentences, lookalikes
from skfairsum.scrub.known import KnownNames, parsed
from skfairsum.scrub.mending import mended
from skfairsum.scrub.recognition import Recognition
from skfairsum.scrub.referents import pronoun_genders, referents
from skfairsum.scrub.spans import KINDS, NAMED, PERSON, POSSIBLE, Span
from skfairsum.scrub.spelling import tokenized
from skfairsum.scrub.trained import Model, Recognizer, checked_spans
from skfairsum.scrub.words import WordList, Words
from skfairsum.text.findings import Finding, rewritten
from skfairsum.text.rewriting import Rewriting

__all__ = ["KINDS", "Scrubber"]

_NOBODY = KnownNames()


@dataclass(frozen=True)
class Scrubber(WordList):
    """A function of one text, and of the name of the person whom it is about."""

    recognizer: Recognizer | None = None
    kept_kinds: frozenset[str] = frozenset()

    def __call__(self, text: str, name: str = "") -> Rewriting:
        return rewritten(text, self.find(text, name, cues=False))

    def find_all(
        self, texts: Sequence[str], names: Sequence[str], known: KnownNames, cues: bool
    ) -> Iterator[list[Finding]]:
        """`find` for each text. A model is slow, so it shows its progress on a terminal."""
        is_slow = isinstance(self.recognizer, Model) and bool(sys.stderr) and sys.stderr.isatty()
        with progress("Recognizing", len(texts), "texts", is_slow) as bar:
            for text, name in zip(texts, names, strict=True):
                yield self.find(text, name, known, cues=cues)
                bar.update()

    def find(
        self, text: str, name: str = "", known: KnownNames = _NOBODY, *, cues: bool = True
    ) -> list[Finding]:
        """What to change, in order, and with `cues` what stays and may tell a reader too much."""
        spelling, tokens = tokenized(text, self.token)
        sentences = foreign_sentences(tokens)
        given = [*_recognized(self.recognizer, spelling)] if self.recognizer else []
        recognition = Recognition(tokens, parsed(name), known, sentences, given)
        spans = recognition.blatant(self.titles) if self.role is None else recognition.everything()
        words = Words(self, tokens, lookalikes(tokens, sentences))
        sure = [span for span in spans if span.score >= POSSIBLE] if spans else spans
        changes = mended(tokens.text, _apart(self._changes(words, sure, name)))
        findings = _in_original(spelling, changes)
        if not cues:
            return findings
        doubtful = recognition.people_left() if self.role is None else set(spans) - set(sure)
        left = _apart(cues_left(tokens, doubtful, words.foreign, changes))
        findings += _in_original(spelling, left)
        findings += _in_original(spelling, [other_language(tokens, one) for one in sentences])
        return sorted(findings, key=attrgetter("start"))

    def _changes(self, words: Words, spans: list[Span], name: str) -> list[Finding]:
        tokens, role = words.tokens, self.role
        if not (spans or (role and (name or tokens.quotes or len(pronoun_genders(tokens)) > 1))):
            return [*words.changes(set())]
        taken = {at for span in spans for at in tokens.within(span.start, span.end)}
        named, others, kinds = list[Span](), list[Span](), NAMED if role else (PERSON,)
        for span in (span for span in spans if span.kind not in self.kept_kinds):
            (named if span.kind in kinds and not span.label else others).append(span)
        changes = [*masks.masked(tokens, others)] if others else []
        if role is None:
            return [*changes, *map(words.for_a_name, named), *words.changes(taken)]
        cast = Cast(tokens, named, parsed(name), role)
        words.referents = referents(tokens, cast, taken.union(words.foreign))
        changes += [*masks.renamed(tokens, cast.mentions, role), *words.changes(taken)]
        return [masks.marked(tokens, change) for change in changes] if tokens.quotes else changes


def _recognized(recognizer: Recognizer, spelling: Rewriting) -> Iterator[Span]:
    """What the user's recognizer finds, at its place in the plain spelling."""
    for span in checked_spans(recognizer(spelling.original), spelling.original):
        start, end = spelling.new_span(span.start, span.end)
        if any(map(str.isalnum, spelling.text[start:end])):
            yield Span(start, end, span.kind, max(span.score, POSSIBLE))


def _apart(findings: Iterable[Finding]) -> list[Finding]:
    """In order, without those that overlap an earlier one."""
    result: list[Finding] = []
    for finding in sorted(findings, key=attrgetter("start")):
        if not result or finding.start >= result[-1].end:
            result.append(finding)
    return result


def _in_original(spelling: Rewriting, findings: list[Finding]) -> list[Finding]:
    """The findings of the plain spelling, at their places in the user's text."""
    if not spelling.passes:
        return findings.copy()
    result, done = [], 0
    for finding in findings:
        start, end = spelling.bare_span(finding.start, finding.end)
        start, done, new = max(start, done), max(end, done), finding.new
        is_contraction = finding.kind == "verb" or new[:4].lower() == "they"
        if is_contraction and "’" in spelling.original[start:done]:  # the writer's apostrophe
            new = new.replace("'", "’")
        result.append(finding._replace(start=start, end=done, new=new))
    return result
