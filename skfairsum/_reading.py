"""The stages that need no model: scrub and mask texts, split them, and apply the criteria."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from skfairsum._core.cache import Cache, digest
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property, limited_threads
from skfairsum.criteria.matching import Criteria, Matches
from skfairsum.criteria.remarks import Pieces
from skfairsum.scrub import Scrubber
from skfairsum.scrub.known import KnownNames
from skfairsum.text.findings import Action, Finding, rewritten
from skfairsum.text.rewriting import Rewriting
from skfairsum.text.sentences import Sentences
from skfairsum.text.source import Source
from skfairsum.text.splitting import Splitter


@dataclass(frozen=True, eq=False)
class Texts:
    """The user's texts, and the name of the person whom each is about, or ""."""

    strings: Sequence[str]
    names: Sequence[str]
    sources: Sequence[Source | None] = ()  # if they were read from a file
    first_row: int = 0  # in the user's input
    known: KnownNames = field(default_factory=KnownNames)  # names to mask in every text

    def __getitem__(self, run: slice) -> Texts:
        first_row = self.first_row + run.start
        return Texts(self.strings[run], self.names[run], self.sources[run], first_row, self.known)


@dataclass(frozen=True, eq=False)
class Reader:
    """The splitter, scrubber and criteria that a summarizer applies to every text."""

    splitter: Splitter
    scrubber: Scrubber | None = None
    criteria: Criteria = field(default_factory=Criteria)


@dataclass(eq=False)
class Reading:
    """A batch of texts and the result of each stage, computed on first use.

    Texts are split after scrubbing. Otherwise the full stop of "Mr.", which "Miss" lacks, could
    give a man's text other sentences than the same text about a woman.
    """

    source: Texts
    reader: Reader
    cache: Cache = field(default_factory=lambda: Cache(None))
    n_jobs: int | None = None
    finds_cues: bool = False  # cues are only shown to a reviewer, so `transform` skips them

    @property
    def splitter(self) -> Splitter:
        return self.reader.splitter

    @cached_property
    def findings(self) -> list[list[Finding]]:
        """A list for each text, or no lists if there is neither a scrubber nor a mask."""
        texts, scrubber, criteria = self.source, self.reader.scrubber, self.reader.criteria
        masks = map(criteria.masks, texts.strings)
        if scrubber is None:
            return [*masks] if criteria.mask else []
        found = scrubber.find_all(texts.strings, texts.names, texts.known, self.finds_cues)
        return [own + more for own, more in zip(found, masks, strict=True)]

    @cached_property
    def rewritings(self) -> list[Rewriting] | None:
        return list(map(rewritten, self.source.strings, self.findings)) or None

    @cached_property
    def _split(self) -> Sentences:
        """Every sentence, after scrubbing and masking."""
        texts = [r.text for r in self.rewritings] if self.rewritings else self.source.strings

        def split() -> tuple[np.ndarray, np.ndarray]:
            found = Sentences.split(texts, self.splitter, self.source.first_row)
            return found.spans, found.layout.counts

        if self.splitter.custom is not None:  # its code cannot be hashed, so it always runs
            spans, counts = split()
        else:
            spans, counts = self.cache.get("spans", lambda: (digest(texts), self.splitter), split)
        return Sentences(texts, spans, Ragged(counts), self.rewritings)

    @cached_property
    def matches(self) -> Matches:
        criteria = self.reader.criteria
        if not criteria.keep and not criteria.drop:
            return criteria.match([""] * len(self._split.spans))
        with limited_threads(self.n_jobs):
            return criteria.match(*self._split.wordings)

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces.of(self._split, self.reader.criteria, self.matches)

    @cached_property
    def all_sentences(self) -> Sentences:
        """Every sentence as a summary would quote it, with a mark for each remark that was cut."""
        return self.pieces.rows.rejoined(~self.pieces.must_go)[0]

    @cached_property
    def allowed(self) -> np.ndarray:
        """Which of `all_sentences` the criteria allow."""
        return np.bincount(self.pieces.sentence, ~self.pieces.must_go) > 0

    def placed(self, action: Action) -> Iterator[tuple[int, Finding]]:
        """Each finding with this action, once for each row of `pieces` that it overlaps."""
        rows = self.pieces.rows
        for text, findings in enumerate(self.findings):
            for finding in findings:
                if finding.action is action:
                    first, stop = rows.layout.offsets[text : text + 2]
                    starts, ends = rows.originals.spans[first:stop].T
                    low = ends.searchsorted(finding.start, "right")
                    for at in range(low, starts.searchsorted(finding.end)):
                        yield first + at, finding

    def count_matches(self) -> dict[str, int]:
        """How many sentences each criterion matches."""
        masks = [criterion.name for criterion in self.reader.criteria.mask]
        masked = {(at, one.kind) for at, one in self.placed(Action.MASK)} if masks else set()
        found = Counter(kind for _, kind in masked)
        return {name: found[name] for name in masks} | dict(self.matches.counts)

    @property
    def must_stay(self) -> np.ndarray:
        """Which of `sentences` the criteria demand."""
        return self.matches.must_stay[self.allowed]

    @cached_property
    def sentences(self) -> Sentences:
        """The allowed sentences: all that the later stages see."""
        return self.all_sentences.filter(self.allowed)
