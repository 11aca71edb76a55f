"""Probes: ridge regressions from a text to its group or its decision.

A text's features are the sum of its sentences' over the root of their count, so a probe gives
each sentence additive evidence, and what it will say of any summary is known in advance.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property, serial_blas
from skfairsum._core.targets import Target
from skfairsum.network.weights import row_by_row
from skfairsum.rules.probes.features import Features

GROUP_PENALTY = 1.0
DECISION_PENALTY = 0.7
GIVEAWAY = 0.07  # of the group's variance, from one sentence in a text of average length
_VECTOR_WEIGHT = 0.25  # beside the phrases' TF-IDF, which has unit length
_MIN_SENTENCES = 5  # rarer phrases are noise, and would point to single texts
_MAX_PHRASES = 200_000
_MAX_ITERATIONS = 40


def choose_phrases(features: Features) -> tuple[np.ndarray, np.ndarray]:
    """The sorted hashes of the phrases worth a weight, and their inverse frequencies."""
    frequency = np.bincount(features.counts.indices, minlength=len(features.hashes))
    commonest = np.sort(np.argsort(-frequency, kind="stable")[:_MAX_PHRASES])
    chosen = commonest[frequency[commonest] >= _MIN_SENTENCES]
    idf = np.log((1 + features.counts.shape[0]) / (1 + frequency[chosen])) + 1
    return features.hashes[chosen], idf.astype(np.float32)


def standardized(target: Target) -> np.ndarray:
    """A probe's targets, centred, with a total variance of 1 shared evenly among the classes."""
    if target.n_outputs <= 2:
        columns = target.values[:, None].astype(float)
    else:
        columns = np.eye(target.n_outputs)[target.values]
    columns -= np.average(columns, axis=0, weights=target.weights)
    variances = np.average(np.square(columns), axis=0, weights=target.weights)
    return target.unexplained(columns / np.sqrt(variances * columns.shape[1]))


def sizes(evidence: np.ndarray) -> np.ndarray:
    return np.linalg.norm(evidence, axis=-1)


def capped(evidence: np.ndarray, cap: float) -> np.ndarray:
    return evidence * (cap / np.maximum(sizes(evidence), cap))[:, None]


def reading(layout: Ragged, evidence: np.ndarray) -> np.ndarray:
    """What a probe says of each text, from its sentences' evidence."""
    return layout.sum(evidence) / np.sqrt(np.maximum(layout.counts, 1))[:, None]


def tones(layout: Ragged, evidence: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Each sentence's evidence, scaled so that its mean by words is the text's reading."""
    scale = layout.sum(words) / np.sqrt(np.maximum(layout.counts, 1))
    return evidence * (scale[layout.owner] / words)[:, None]


@dataclass(frozen=True, eq=False)
class Design:
    """Some sentences, in the columns of a fitted vocabulary and then of the vectors."""

    features: Features
    phrases: np.ndarray
    idf: np.ndarray

    @cached_property
    def tfidf(self) -> Any:
        hashes, counts = self.features.hashes, self.features.counts
        places = self.phrases.searchsorted(hashes).astype(counts.indices.dtype)
        is_known = np.append(self.phrases, -1)[places] == hashes
        entries = np.flatnonzero(is_known[counts.indices])
        columns = places[counts.indices[entries]]
        rows = entries.searchsorted(counts.indptr).astype(columns.dtype)
        shape = counts.shape[0], len(self.phrases)
        weighted = sparse.csr_array(
            (counts.data[entries] * self.idf[columns], columns, rows), shape
        )
        lengths = np.sqrt(weighted.power(2) @ np.ones(len(self.phrases), np.float32))
        weighted.data /= np.repeat(lengths, np.diff(weighted.indptr))
        return weighted

    def evidence(self, weights: np.ndarray) -> np.ndarray:
        """Each sentence's evidence under some probes. The last row of `weights` is the offset."""
        vectors, n_phrases = self.features.vectors, len(self.phrases)
        with serial_blas:
            from_vectors = row_by_row(vectors.table, weights[n_phrases:-1])[vectors.rows]
            return self.tfidf @ weights[:n_phrases] + from_vectors + weights[-1]

    def fit(
        self, target: Target, keep: np.ndarray, penalty: float, within: Target | None = None
    ) -> np.ndarray:
        """Weights of a probe on the summaries that `keep` makes, as `evidence` takes them."""
        summaries, weights, covariates = self.summaries(keep), target.weights, target.covariates
        found = ridge(*summaries, standardized(target), weights, penalty, within, covariates)
        probe = self.for_sentences(found)
        if covariates is None:
            return probe
        # No text corrects what the vectors suggest of a sentence that stands for a covariate, as
        # "nurse" resembles words for women. So take out the evidence that goes with theirs.
        theirs = self.for_sentences(ridge(*summaries, covariates, weights, penalty, target))
        overlap = np.linalg.lstsq(self.evidence(theirs)[keep], self.evidence(probe)[keep], 1e-3)[0]
        return probe - theirs @ overlap

    def for_sentences(self, weights: np.ndarray) -> np.ndarray:
        """Weights for the features of `summaries`, as `evidence` takes them."""
        for_phrases, for_vectors = np.vsplit(weights, [len(self.phrases)])
        for_vectors = for_vectors * self._vector_scale
        offset = -np.einsum("d,dc->c", self._mean_vector, for_vectors)
        return np.vstack([for_phrases, for_vectors, offset])

    def summaries(
        self, keep: np.ndarray, emphasis: np.ndarray | None = None
    ) -> tuple[Any, np.ndarray]:
        """The features of each text's summary: its phrases, and its centred vectors."""
        vectors, layout = self.features.vectors, self.features.layout.filter(keep)
        weights = np.ones(len(layout.owner)) if emphasis is None else emphasis[keep]
        exact = weights / np.sqrt(layout.sum(np.square(weights)))[layout.owner]
        shares = exact.astype(np.float32)

        def gather(columns: np.ndarray, width: int) -> Any:
            return sparse.csr_array((shares, columns, layout.offsets), shape=(len(layout), width))

        summed = gather(vectors.rows[keep], len(vectors.table)) @ vectors.table
        summed -= layout.sum(exact).astype(np.float32)[:, None] * self._mean_vector
        return gather(np.flatnonzero(keep), len(keep)) @ self.tfidf, summed * self._vector_scale

    @cached_property
    def _mean_vector(self) -> np.ndarray:
        vectors = self.features.vectors
        uses = np.bincount(vectors.rows, minlength=len(vectors.table)) / len(vectors.rows)
        return np.einsum("s,sd->d", uses.astype(np.float32), vectors.table)

    @cached_property
    def _vector_scale(self) -> np.float32:
        """Gives the vectors the same say, whatever length the encoder makes them."""
        table, rows = self.features.vectors.table, self.features.vectors.rows
        length = np.sqrt(np.einsum("sd,sd->s", table, table)[rows].mean())
        return np.float32(_VECTOR_WEIGHT / (length or 1))


def ridge(
    words: Any,
    vectors: np.ndarray,
    targets: np.ndarray,
    sample_weights: np.ndarray,
    penalty: float,
    within: Target | None = None,
    covariates: np.ndarray | None = None,
) -> np.ndarray:
    """Ridge weights for `[words, vectors]`, by conjugate gradients on all targets at once.

    Each class of `within` has an intercept of its own, so a phrase earns nothing for predicting
    the targets by way of that class. The `covariates` likewise have weights with no penalty.

    scikit-learn's solvers want one matrix and take the targets in turn, which is much slower.
    """
    strata = np.zeros(len(targets), int) if within is None else within.strata
    totals = np.maximum(np.bincount(strata, sample_weights), 1e-30)
    shares = (sample_weights / totals[strata]).astype(np.float32)
    averaging = sparse.csr_array((shares, (strata, np.arange(len(strata)))))
    roots = np.sqrt(sample_weights).astype(np.float32)[:, None]

    def centred(values: np.ndarray) -> np.ndarray:
        values = roots * (values - (averaging @ values)[strata])
        return values if basis is None else values - basis @ (basis.T @ values)

    basis = None
    if covariates is not None:
        basis = linalg.orth(centred(covariates), rcond=1e-3).astype(np.float32)

    def to_weights(dual: np.ndarray) -> np.ndarray:
        return np.vstack([words.T @ (roots * dual), vectors.T @ (roots * dual)])

    residual = centred(targets).astype(np.float32)
    dual, direction = np.zeros_like(residual), residual.copy()
    error = initial = np.square(residual).sum(axis=0)
    with serial_blas:
        for _ in range(_MAX_ITERATIONS):
            if (error <= 1e-4 * initial).all():
                break
            weights = to_weights(direction)
            fitted = words @ weights[: words.shape[1]] + vectors @ weights[words.shape[1] :]
            pushed = centred(fitted) + penalty * direction
            step = error / np.maximum((direction * pushed).sum(axis=0), 1e-30)
            dual += step * direction
            residual -= step * pushed
            previous, error = error, np.square(residual).sum(axis=0)
            direction = residual + error / np.maximum(previous, 1e-30) * direction
        return to_weights(dual)
