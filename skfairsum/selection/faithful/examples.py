"""The faithful rule's training texts, and the probes that can be fitted to cuts of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from skfairsum._core.auc import mean_auc
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property
from skfairsum._core.targets import Target
from skfairsum.encoders._vectors import Vectors
from skfairsum.selection.faithful.fitted import emphasis
from skfairsum.selection.faithful.settings import FaithfulSettings
from skfairsum.selection.faithful.units import Outline
from skfairsum.selection.features import Features
from skfairsum.selection.probes import Design, ridge, standardized
from skfairsum.selection.signal import fold_weights
from skfairsum.selection.training import Training

_FREQUENCY_POWER = 0.3
_MIN_SUMMARIES = 3  # with a phrase, for the check of leakage to read it
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Examples:
    design: Design
    outline: Outline
    emphasis: np.ndarray
    decision: Target
    group: Target

    @classmethod
    def in_canonical_order(cls, training: Training, settings: FaithfulSettings) -> Examples:
        """Texts and parts by their content: the rounds would magnify a difference in rounding."""
        features, whole = training.design.features, Outline.of(training.corpus)
        layout, parts = features.layout, whole.parts
        keys = features.counts.astype(np.int64) @ features.hashes.astype(np.int64)
        texts = np.argsort(layout.sum(keys), kind="stable")
        places = np.argsort(texts)[layout.owner[parts.offsets[:-1]]]
        parts, items = parts.take(np.lexsort((parts.sum(keys), places)))

        layout = Ragged(layout.counts[texts])
        rows, distinct = pd.factorize(features.vectors.rows[items])
        vectors = Vectors(features.vectors.table[distinct], rows, layout)
        features = Features(features.hashes, features.counts[items], vectors)
        words = whole.words[items]
        outline = Outline(
            layout,
            words,
            parts.owner,
            whole.leans[items],
            whole.orphaned[items],
            np.zeros(len(items), bool),
            whole.text_words[training.rows][texts],
        )
        return cls(
            replace(training.design, features=features),
            outline,
            emphasis(words, words.mean(), settings),
            training.decision.take(texts),
            training.group.take(texts),
        )

    @property
    def everything(self) -> np.ndarray:
        return np.ones(len(self.emphasis), bool)

    def probe(
        self, target: Target, keep: np.ndarray, penalty: float, focus: float = 0
    ) -> np.ndarray:
        """A probe on the summaries that `keep` makes, whose mean evidence in them is 0.

        The more `focus`, up to 1, the more it relies on the group's surest signs.
        """
        phrases, vectors = self.design.summaries(keep, self.emphasis)
        scale, variation = self._sureness**focus, _variation(phrases)
        scale /= np.sqrt(np.average(scale**2, weights=variation)) if len(scale) else 1
        phrases.data *= scale[phrases.indices]
        weights = ridge(phrases, vectors, standardized(target), penalty)
        weights[: len(scale)] *= scale[:, None]
        probe, shares = self.design.for_sentences(weights), (self.emphasis * keep)[:, None]
        probe[-1] -= (self.design.evidence(probe) * shares).sum(axis=0) / max(shares.sum(), _TINY)
        return probe

    @cached_property
    def _sureness(self) -> np.ndarray:
        """High for a phrase that is common, and goes with the group on its own."""
        phrases = self.design.summaries(self.everything, self.emphasis)[0]
        variation = _variation(phrases)
        squared_z = np.square(phrases.T @ standardized(self.group)).sum(axis=1) / variation
        return np.sqrt(1 + squared_z / 2) * variation**_FREQUENCY_POWER

    def leakage(self, keep: np.ndarray) -> float:
        """The cross-validated AUC of a probe on the summaries' TF-IDF; under 0.5 if turned around.

        It reads each summary whole, as an attacker would, and not as a sum of sentences.
        """
        layout, codes = self.outline.layout.filter(keep), self.group.values
        members = (np.ones(len(layout.owner), np.float32), np.flatnonzero(keep), layout.offsets)
        phrases = sparse.csr_array(members, shape=(len(layout), len(keep))) @ self._counts
        if not phrases.nnz:
            return 0.5
        frequency = np.bincount(phrases.indices)[phrases.indices]
        idf = (np.log((1 + len(layout)) / (1 + frequency)) + 1) * (frequency >= _MIN_SUMMARIES)
        phrases.data[:] = (1 + np.log(phrases.data)) * idf
        phrases, scores = normalize(phrases), np.empty((len(codes), self.group.n_outputs))
        for held, weights in fold_weights(
            phrases, np.empty((len(codes), 0), np.float32), self.group
        ):
            fitted = phrases @ weights
            scores[held] = fitted[held] - fitted[~held].mean(axis=0)
        return mean_auc(codes, scores)

    @cached_property
    def _counts(self) -> Any:
        features = self.design.features
        return features.counts[:, np.searchsorted(features.hashes, self.design.phrases)]


def _variation(columns: Any) -> np.ndarray:
    """Each column's sum of squares about its mean."""
    squares = columns.power(2).sum(axis=0) - np.square(columns.sum(axis=0)) / columns.shape[0]
    return np.maximum(squares, _TINY)
