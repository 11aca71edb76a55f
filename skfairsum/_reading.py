"""From texts to findings and sentences, with no estimator and no labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from skfairsum._core.cache import Cache, digest
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property, limited_threads
from skfairsum.criteria.matching import Criteria, Matches
from skfairsum.scrub import Scrubber
from skfairsum.text.findings import Action, Finding, rewritten
from skfairsum.text.rewriting import Rewriting
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter

Finder = Callable[[str, str], Iterable[Finding]]  # of a text, and its subject's name


@dataclass(frozen=True, eq=False)
class Texts:
    """The user's texts, and the name of the person whom each is about, or ""."""

    strings: Sequence[str]
    names: Sequence[str]
    first_row: int = 0  # in the user's input

    def __getitem__(self, run: slice) -> Texts:
        return Texts(self.strings[run], self.names[run], self.first_row + run.start)


@dataclass(frozen=True, eq=False)
class Reader:
    splitter: Splitter
    scrubber: Scrubber | None = None
    criteria: Criteria = field(default_factory=Criteria)

    def finders(self, cues: bool) -> Iterator[Finder]:
        """A new kind of finding is a function in a module of its own, and a line here."""
        if self.scrubber is not None:
            yield partial(self.scrubber.find, cues=cues)
        if self.criteria.mask:
            yield lambda text, _: self.criteria.masks(text)


@dataclass(eq=False)
class Reading:
    """Some texts on their way to sentences. Each stage runs at most once, and only if needed.

    The wording is split, not the original, so that "Mr." and "Miss" cannot part twins.
    """

    source: Texts
    reader: Reader
    cache: Cache = field(default_factory=lambda: Cache(None))
    n_jobs: int | None = None
    finds_cues: bool = False  # which change nothing, so only an explanation needs them

    @property
    def splitter(self) -> Splitter:
        return self.reader.splitter

    @cached_property
    def findings(self) -> list[list[Finding]]:
        """Those of each text, or no lists at all where nothing looks for any."""
        finders = list(self.reader.finders(self.finds_cues))
        texts = zip(self.source.strings, self.source.names, strict=True) if finders else ()
        return [[found for find in finders for found in find(*text)] for text in texts]

    @cached_property
    def rewritings(self) -> list[Rewriting] | None:
        return list(map(rewritten, self.source.strings, self.findings)) or None

    @cached_property
    def texts(self) -> Sequence[str]:
        """In the wording that summaries have."""
        return self.source.strings if self.rewritings is None else [r.text for r in self.rewritings]

    @cached_property
    def all_sentences(self) -> Sentences:
        def split() -> tuple[np.ndarray, np.ndarray]:
            found = Sentences.split(self.texts, self.splitter, self.source.first_row)
            return found.spans, found.layout.counts

        if self.splitter.custom is not None:  # its code cannot be hashed, so it always runs
            spans, counts = split()
        else:
            spans, counts = self.cache.get("spans", lambda: (self._texts_key, self.splitter), split)
        return Sentences(self.texts, spans, Ragged(counts), self.rewritings)

    def placed(self, *actions: Action) -> Iterator[tuple[int, Finding]]:
        """The findings that ask for one of these, with each sentence that they touch."""
        for text, findings in enumerate(self.findings):
            for finding in findings:
                if finding.action in actions:
                    first, stop = self.all_sentences.layout.offsets[text : text + 2]
                    starts, ends = self.all_sentences.originals.spans[first:stop].T
                    touched = (
                        ends.searchsorted(finding.start, "right"),
                        starts.searchsorted(finding.end),
                    )
                    yield from ((first + at, finding) for at in range(*touched))

    @cached_property
    def matches(self) -> Matches:
        """What the criteria and the findings demand of each sentence. Keeping comes first."""
        with limited_threads(self.n_jobs):
            matches = self.reader.criteria.match(self.all_sentences)
        for at, finding in self.placed(Action.KEEP, Action.DROP):
            if not matches.must_stay[at]:
                stays = finding.action is Action.KEEP
                matches.must_stay[at], matches.must_go[at] = stays, not stays
                matches.names[at] = finding.kind
        return matches

    def count_matches(self) -> dict[str, int]:
        """How many sentences each criterion matches."""
        masks = [criterion.name for criterion in self.reader.criteria.mask]
        masked = {(at, one.kind) for at, one in self.placed(Action.MASK)} if masks else set()
        found = Counter(kind for _, kind in masked)
        return {name: found[name] for name in masks} | dict(self.matches.counts)

    @cached_property
    def allowed(self) -> np.ndarray:
        """Which of `all_sentences` the criteria allow."""
        return ~self.matches.must_go

    @property
    def must_stay(self) -> np.ndarray:
        """Which of `sentences` the criteria demand."""
        return self.matches.must_stay[self.allowed]

    @cached_property
    def sentences(self) -> Sentences:
        """The allowed sentences: all that the later stages see."""
        return self.all_sentences.filter(self.allowed)

    @cached_property
    def _texts_key(self) -> str:
        return digest(self.texts)
