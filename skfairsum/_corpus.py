"""Texts on their way through the stages. Each stage runs at most once, and only if needed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from skfairsum._cache import Cache, digest, encoder_key
from skfairsum._ragged import Ragged
from skfairsum.encoders import SentenceEncoder
from skfairsum.encoders._vectors import Vectors, encode
from skfairsum.network.attribution import attribute
from skfairsum.network.weights import Network
from skfairsum.selection.features import Features
from skfairsum.text.policy import Rule, forbidden
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter


@dataclass(eq=False)
class Corpus:
    texts: Sequence[str]
    splitter: Splitter
    policy: Sequence[Rule]
    encoder: SentenceEncoder
    n_dimensions: int | None
    cache: Cache
    n_jobs: int | None
    verbose: int

    @cached_property
    def all_sentences(self) -> Sentences:
        if self.splitter.custom is not None:  # its code cannot be hashed, so it always runs
            return Sentences.split(self.texts, self.splitter)

        def split() -> tuple[np.ndarray, np.ndarray]:
            found = Sentences.split(self.texts, self.splitter)
            return found.spans, found.layout.counts

        spans, counts = self.cache.get("spans", lambda: (self._texts_key, self.splitter), split)
        return Sentences(self.texts, spans, Ragged(counts))

    @cached_property
    def allowed(self) -> np.ndarray:
        """Which of `all_sentences` policy allows."""
        if not self.policy:
            return np.ones(len(self.all_sentences.spans), bool)
        return ~forbidden(self.all_sentences.strings, self.policy)

    @cached_property
    def sentences(self) -> Sentences:
        """The allowed sentences: all that the later stages see."""
        return self.all_sentences.filter(self.allowed)

    @cached_property
    def vectors(self) -> Vectors:
        return self.cache.get(
            "vectors",
            lambda: self.key,
            lambda: encode(self.sentences, self.encoder, self.n_dimensions, self.verbose),
        )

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

        return digest((self._texts_key, spans, layout, encoder_key(self.encoder, sample)))

    @cached_property
    def _texts_key(self) -> str:
        return digest(self.texts)

    @cached_property
    def _attributions(self) -> dict[Any, np.ndarray]:
        return {}
