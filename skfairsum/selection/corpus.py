"""Texts on their way through the stages. Each stage runs at most once, and only if needed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from skfairsum._core.cache import Cache, digest
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property, limited_threads
from skfairsum.encoders import SentenceEncoder
from skfairsum.encoders._vectors import Vectors, encode, encoder_key
from skfairsum.network.attribution import attribute
from skfairsum.network.weights import Network
from skfairsum.selection.criteria import Criteria, Matches
from skfairsum.selection.features import Features
from skfairsum.text.rewriting import Rewriting
from skfairsum.text.scrubbing import Scrubber
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter


@dataclass(frozen=True, eq=False)
class Texts:
    """The user's texts, and the name of the person whom each is about, or ""."""

    strings: Sequence[str]
    names: Sequence[str]
    first_row: int = 0  # in the user's input

    def __getitem__(self, run: slice) -> Texts:
        return Texts(self.strings[run], self.names[run], self.first_row + run.start)


@dataclass(frozen=True, eq=False)
class Stages:
    splitter: Splitter
    encoder: SentenceEncoder
    cache: Cache
    scrubber: Scrubber | None = None
    criteria: Criteria = field(default_factory=Criteria)
    n_dimensions: int | None = None  # of the vectors, once a fit has fixed it


@dataclass(eq=False)
class Corpus:
    source: Texts
    stages: Stages
    n_jobs: int | None = None
    verbose: int = 0

    @property
    def splitter(self) -> Splitter:
        return self.stages.splitter

    @property
    def cache(self) -> Cache:
        return self.stages.cache

    @cached_property
    def rewritings(self) -> list[Rewriting] | None:
        if (scrubber := self.stages.scrubber) is None:
            return None
        return list(map(scrubber, self.source.strings, self.source.names))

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

    @cached_property
    def matches(self) -> Matches:
        with limited_threads(self.n_jobs):
            return self.stages.criteria.match(self.all_sentences)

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
    def vectors(self) -> Vectors:
        def compute() -> Vectors:
            stages = self.stages
            with limited_threads(self.n_jobs):
                return encode(self.sentences, stages.encoder, stages.n_dimensions, self.verbose)

        return self.cache.get("vectors", lambda: self.key, compute)

    @cached_property
    def features(self) -> Features:
        return Features.of(self.sentences, self.vectors)

    def attributions(self, network: Network, target: str, n_steps: int) -> np.ndarray:
        def compute() -> np.ndarray:
            return attribute(network, self.vectors, target, n_steps, self.n_jobs)

        key = (network, target, n_steps)
        if key not in self._attributions:
            self._attributions[key] = self.cache.get(
                "attributions", lambda: (self.key, key), compute
            )
        return self._attributions[key]

    @cached_property
    def key(self) -> str:
        """Changes with the sentences and with the encoder."""
        spans, layout = self.sentences.spans, self.sentences.layout

        def sample() -> list[str]:
            chosen = np.linspace(0, len(spans), min(len(spans), 8), endpoint=False, dtype=int)
            return [self.texts[layout.owner[i]][slice(*spans[i])] for i in chosen] or ["."]

        return digest((self._texts_key, spans, layout, encoder_key(self.stages.encoder, sample)))

    @cached_property
    def _texts_key(self) -> str:
        return digest(self.texts)

    @cached_property
    def _attributions(self) -> dict[Any, np.ndarray]:
        return {}
