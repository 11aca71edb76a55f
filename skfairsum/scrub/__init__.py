"""Find what identifies people in a text, and say what is to stand in its place.

Recognizers return scored spans. `spans.settled` resolves their overlaps, and `entities.Cast` says
who is who. Then operators rewrite: `masks` the spans, and `words` pronouns and gendered nouns.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

from skfairsum._core.runtime import cached_property, progress
from skfairsum.scrub import masks, recognition, referents, spelling
from skfairsum.scrub.cues import CUES, cues_left, other_language
from skfairsum.scrub.entities import Cast
from skfairsum.scrub.foreign import foreign_sentences, is_a_hint, lookalikes
from skfairsum.scrub.known import KnownNames, parsed
from skfairsum.scrub.mending import apart, mended
from skfairsum.scrub.spans import NAMED, PERSON, POSSIBLE, Span
from skfairsum.scrub.tokens import Vocabulary, shared_vocabulary
from skfairsum.scrub.trained import Model, Recognizer, recognized
from skfairsum.scrub.words import WordList, Words
from skfairsum.text.findings import Finding, rewritten
from skfairsum.text.rewriting import Rewriting

_NOBODY = KnownNames()


@dataclass(frozen=True)
class Scrubber(WordList):
    """A function of one text, and of the name of the person whom it is about."""

    recognizer: Recognizer | None = None
    kept_kinds: frozenset[str] = frozenset()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """It watches for the words at which any of this scrubber's steps has work."""
        triggers = [self.openers, self.titles, is_a_hint, *spelling.TRIGGERS, *CUES]
        triggers += [*recognition.triggers(), *referents.TRIGGERS] if self.role else []
        return shared_vocabulary(frozenset(triggers), self.token)

    def __getstate__(self) -> dict[str, object]:
        """Without the vocabulary, which holds words of the user's texts."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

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
        plain, tokens = spelling.tokenized(text, self.vocabulary)
        foreign = foreign_sentences(tokens) if is_a_hint in tokens.fired else []
        given = [*recognized(self.recognizer, plain)] if self.recognizer else []
        if self.role:
            spans = recognition.everything(tokens, parsed(name), known, foreign, given)
        else:
            spans = recognition.blatant(tokens, parsed(name), known, self.titles, given)
        words = Words(self, tokens, lookalikes(tokens, foreign) if foreign else ())
        sure = [span for span in spans if span.score >= POSSIBLE] if spans else spans
        findings = mended(tokens.text, self._changes(words, sure, name))
        groups = [findings]
        if cues:
            doubtful = [span for span in spans if span.score < POSSIBLE] if spans else spans
            doubtful = doubtful if self.role else recognition.people(tokens, foreign)
            if left := cues_left(tokens, doubtful, words.foreign, findings):
                groups.append(apart(left))
            for sentence in foreign:
                groups.append([other_language(tokens, sentence)])
        if len(groups) == 1:
            return spelling.in_original(plain, findings)
        found = (finding for group in groups for finding in spelling.in_original(plain, group))
        return sorted(found, key=lambda finding: finding.start)

    def _changes(self, words: Words, spans: list[Span], name: str) -> list[Finding]:
        tokens, role = words.tokens, self.role
        if not (spans or (role and (name or tokens.quotes or referents.may_blur(tokens)))):
            return words.changes()
        taken, named, others = set[int](), list[Span](), list[Span]()
        for span in spans:
            taken.update(tokens.within(span.start, span.end))
            is_named = not span.label and span.kind in (NAMED if role else (PERSON,))
            if span.kind not in self.kept_kinds:
                (named if is_named else others).append(span)
        changes = [*masks.masked(tokens, others)] if others else []
        if role is None:
            return [*changes, *map(words.for_a_name, named), *words.changes(taken)]
        cast = Cast(tokens, named, parsed(name), role)
        if name or cast.has_others or referents.may_blur(tokens):
            words.referents = referents.referents(tokens, cast, taken.union(words.foreign))
        changes += [*masks.renamed(tokens, cast.mentions, role), *words.changes(taken)]
        return [masks.marked(tokens, change) for change in changes] if tokens.quotes else changes
