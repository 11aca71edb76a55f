"""A reading, with the vectors, features and attributions that the rules need."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from skfairsum._core.cache import digest
from skfairsum._core.runtime import cached_property, limited_threads
from skfairsum._reading import Reading
from skfairsum.encoders import SentenceEncoder
from skfairsum.encoders._vectors import Vectors, encode, encoder_key
from skfairsum.network.attribution import attribute
from skfairsum.network.weights import Network
from skfairsum.rules.probes.features import Features


@dataclass(eq=False, kw_only=True)
class Corpus(Reading):
    encoder: SentenceEncoder
    n_dimensions: int | None = None  # of the vectors, once a fit has fixed it
    verbose: int = 0

    @cached_property
    def vectors(self) -> Vectors:
        def compute() -> Vectors:
            with limited_threads(self.n_jobs):
                return encode(self.sentences, self.encoder, self.n_dimensions, self.verbose)

        return self.cache.get("vectors", lambda: self.key, compute)

    @cached_property
    def features(self) -> Features:
        return Features.of(self.sentences, self.vectors)

    def attributions(
        self, network: Network, target: str, n_steps: int, among: np.ndarray | None = None
    ) -> np.ndarray:
        """Of the sentences that `among` marks, with the others hidden from the network."""
        hidden = [] if among is None else np.flatnonzero(~among).tolist()

        def compute() -> np.ndarray:
            vectors = self.vectors if among is None else self.vectors.filter(among)
            return attribute(network, vectors, target, n_steps, self.n_jobs)

        key = (network, target, n_steps, *hidden)
        if key not in self._attributions:
            self._attributions[key] = self.cache.get(
                "attributions", lambda: (self.key, key), compute
            )
        return self._attributions[key]

    @cached_property
    def key(self) -> str:
        """Changes with the sentences and with the encoder."""
        texts, spans, layout = self.sentences.texts, self.sentences.spans, self.sentences.layout

        def sample() -> list[str]:
            chosen = np.linspace(0, len(spans), min(len(spans), 8), endpoint=False, dtype=int)
            return [texts[layout.owner[i]][slice(*spans[i])] for i in chosen] or ["."]

        return digest((digest(texts), spans, layout, encoder_key(self.encoder, sample)))

    @cached_property
    def _attributions(self) -> dict[Any, np.ndarray]:
        return {}
