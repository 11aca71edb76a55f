"""The faithful rule's training texts, and the probes that can be fitted to cuts of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property
from skfairsum._core.targets import Target
from skfairsum.encoders._vectors import Vectors
from skfairsum.rules.faithful.fitted import emphasis
from skfairsum.rules.faithful.settings import FaithfulSettings
from skfairsum.rules.faithful.units import Outline
from skfairsum.rules.probes.features import Features
from skfairsum.rules.probes.reasons import beyond_reasons
from skfairsum.rules.probes.ridge import Design, ridge, standardized
from skfairsum.rules.probes.signal import auc_of, fold_weights
from skfairsum.rules.training import Training

_FREQUENCY_POWER = 0.3
_MIN_SUMMARIES = 3  # with a phrase, for the check of leakage to read it
_TINY = 1e-9
_FEW, _MANY = 150, 2000  # texts
_VECTOR_BOOST = 5


@dataclass(frozen=True, eq=False)
class Examples:
    design: Design
    outline: Outline
    emphasis: np.ndarray
    decision: Target
    group: Target
    subjects: np.ndarray | None

    @classmethod
    def in_canonical_order(cls, training: Training, settings: FaithfulSettings) -> Examples:
        """Texts and parts by their content: the rounds would magnify a difference in rounding."""
        features, whole = training.design.features, Outline.of(training.corpus).take(training.rows)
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
            whole.text_words[texts],
        )
        design = replace(training.design, features=features)
        decision = training.decision.take(texts)
        subjects = None if training.subjects is None else training.subjects[texts]
        group = beyond_reasons(design, decision, training.group.take(texts), subjects)
        weights = emphasis(words, words.mean(), settings)
        return cls(design, outline, weights, decision, group, subjects)

    @property
    def everything(self) -> np.ndarray:
        return np.ones(len(self.emphasis), bool)

    def decision_probe(self, keep: np.ndarray, penalty: float) -> np.ndarray:
        """A probe on the summaries that `keep` makes, which compares texts within each group."""
        summaries, decision = self.design.summaries(keep, self.emphasis), self.decision
        weights = ridge(*summaries, standardized(decision), decision.weights, penalty, self.group)
        return self._centred(weights, keep)

    def group_probe(self, keep: np.ndarray, penalty: float, focus: float) -> np.ndarray:
        """A probe on the summaries that `keep` makes.

        The more `focus`, up to 1, the more it relies on the group's surest signs.
        """
        group, (phrases, vectors) = self.group, self.design.summaries(keep, self.emphasis)
        scale, variation = self._sureness**focus, _variation(phrases, group.weights)
        scale /= np.sqrt(np.average(scale**2, weights=variation)) if len(scale) else 1
        phrases.data *= scale[phrases.indices]
        # Few texts cannot teach phrases one by one, whereas a vector speaks for all that are alike.
        boost = np.float32(_VECTOR_BOOST**self._scarcity)
        problem = phrases, boost * vectors, standardized(group), group.weights
        weights = ridge(*problem, penalty, covariates=group.covariates)
        weights[: len(scale)] *= scale[:, None]
        weights[len(scale) :] *= boost
        return self._centred(weights, keep)

    def _centred(self, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        """The probe with these weights whose mean evidence in the kept sentences is 0."""
        probe = self.design.for_sentences(weights)
        shares = (self.emphasis * keep * self.decision.weights[self.outline.layout.owner])[:, None]
        probe[-1] -= (self.design.evidence(probe) * shares).sum(axis=0) / max(shares.sum(), _TINY)
        return probe

    @property
    def _scarcity(self) -> float:
        """From 0 where many texts have a group, to 1 where few do."""
        return float(np.interp(np.log(self.group.n_examples), np.log([_FEW, _MANY]), [1, 0]))

    @cached_property
    def _sureness(self) -> np.ndarray:
        """High for a phrase that is common, and goes with the group on its own."""
        phrases, group = self.design.summaries(self.everything, self.emphasis)[0], self.group
        variation = _variation(phrases, group.weights)
        agreement = phrases.T @ (group.weights[:, None] * standardized(group))
        squared_z = (
            np.square(agreement).sum(axis=1) / variation * (group.n_examples / group.known.sum())
        )
        return (1 + squared_z / 2) ** ((1 + self._scarcity) / 2) * variation**_FREQUENCY_POWER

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
            scores[held] = fitted[held] - fitted[~held & self.group.known].mean(axis=0)
        return auc_of(self.group, scores)

    @cached_property
    def _counts(self) -> Any:
        features = self.design.features
        return features.counts[:, np.searchsorted(features.hashes, self.design.phrases)]


def _variation(columns: Any, weights: np.ndarray) -> np.ndarray:
    """Each column's sum of squares about its mean."""
    squares = weights @ columns.power(2) - np.square(weights @ columns) / weights.sum()
    return np.maximum(squares, _TINY)
