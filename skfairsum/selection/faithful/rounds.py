"""Fit the faithful rule: sample the training texts, see what a new probe finds, sample again."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from skfairsum._core.auc import mean_auc
from skfairsum._core.ragged import Ragged
from skfairsum._core.targets import Target
from skfairsum.encoders._vectors import Vectors
from skfairsum.selection.faithful.choice import Choice
from skfairsum.selection.faithful.fitted import Probes, emphasis
from skfairsum.selection.faithful.settings import Settings
from skfairsum.selection.faithful.units import Outline
from skfairsum.selection.features import Features
from skfairsum.selection.probes import GIVEAWAY, GROUP_PENALTY, Design, ridge, sizes, standardized
from skfairsum.selection.signal import fold_weights
from skfairsum.selection.training import Training

_PENALTIES = (10, 5, 3, 2, 1, 1)  # of the rounds' probes: the surest signs go first
_DECISION_PENALTY = 1.0
_SHARPNESS = 0.35
_LENGTH = 0.5  # of the summaries that the rounds learn from
_MOST_TURNED = 0.2  # of the full texts' signal
_HALVINGS = 2
_UTILITY_QUANTILE = 0.95
_SHORTEST_TEXT = 10  # in sentences: on shorter texts a probe's noise would pass for giveaways


def fit_probes(training: Training, settings: Settings) -> Probes:
    examples = _Examples.in_canonical_order(training, settings)
    design, outline = examples.design, examples.outline
    everything = np.ones(len(outline.words), bool)

    giveaway_probe = design.fit(standardized(examples.group), everything, GROUP_PENALTY)
    giveaway_probe[-1] -= design.evidence(giveaway_probe).mean(axis=0, dtype=float)
    giveaway_probe /= np.sqrt(GIVEAWAY * max(outline.layout.counts.mean(), _SHORTEST_TEXT))
    free = sizes(design.evidence(giveaway_probe)) <= 1
    decision_probe = examples.probe(examples.decision, free, _DECISION_PENALTY)
    strengths = sizes(design.evidence(decision_probe)) * examples.emphasis
    probes = Probes(
        design.phrases,
        design.idf,
        giveaway_probe,
        giveaway_probe[:, :0],
        decision_probe,
        float(outline.words.mean()),
        float(np.quantile(strengths, _UTILITY_QUANTILE)),
        settings,
    )

    # Cancelling a probe's noise as well turns the signal around in the fitted texts, and those
    # are what many users hand on. So the round that goes too far is weakened, and is the last.
    floor = 0.5 - _MOST_TURNED * max(examples.leakage(everything) - 0.5, 0)
    kept = everything
    for penalty in _PENALTIES:
        probe = examples.probe(examples.group, kept, penalty)
        kept = examples.sample(_with_round(probes, probe, 1))
        if examples.leakage(kept) < floor:
            strength = 0.5
            for halving in range(_HALVINGS):
                is_turned = (
                    examples.leakage(examples.sample(_with_round(probes, probe, strength))) < floor
                )
                strength += (-0.25 if is_turned else 0.25) / 2**halving
            return _with_round(probes, probe, strength)
        probes = _with_round(probes, probe, 1)
    return probes


def _with_round(probes: Probes, probe: np.ndarray, strength: float) -> Probes:
    return replace(probes, group_probes=np.hstack([probes.group_probes, probe * strength**2]))


@dataclass(frozen=True, eq=False)
class _Examples:
    design: Design
    outline: Outline
    emphasis: np.ndarray
    decision: Target
    group: Target

    @classmethod
    def in_canonical_order(cls, training: Training, settings: Settings) -> _Examples:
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

    def probe(self, target: Target, keep: np.ndarray, penalty: float) -> np.ndarray:
        """A probe on the summaries that `keep` makes, whose mean evidence in them is 0.

        A phrase that goes with the target on its own is penalised less. The probe then leans on
        the few sure signs, and learns less noise.
        """
        phrases, vectors = self.design.summaries(keep, self.emphasis)
        targets = standardized(target)
        variation = np.maximum(
            phrases.power(2).sum(axis=0) - phrases.sum(axis=0) ** 2 / len(targets), 1e-9
        )
        scale = (1 + np.square(phrases.T @ targets).sum(axis=1) / variation / 2) ** _SHARPNESS
        scale /= np.sqrt(scale**2 @ variation / max(variation.sum(), 1e-9))
        phrases.data *= scale[phrases.indices]
        weights = ridge(phrases, vectors, targets, penalty)
        weights[: len(scale)] *= scale[:, None]
        probe = self.design.for_sentences(weights)
        shares = self.emphasis * keep
        probe[-1] -= (self.design.evidence(probe) * shares[:, None]).sum(axis=0) / max(
            shares.sum(), 1
        )
        return probe

    def sample(self, probes: Probes) -> np.ndarray:
        evidence = probes.evidence(self.design, self.outline.words)
        return Choice(self.outline, evidence, probes.settings, 1.0, _LENGTH).kept

    def leakage(self, keep: np.ndarray) -> float:
        """The cross-validated AUC of a new probe on the summaries' phrases; under 0.5 if turned."""
        phrases = self.design.summaries(keep, self.emphasis)[0]
        if not phrases.nnz:
            return 0.5
        phrases, codes = normalize(phrases), self.group.values
        scores = np.empty((len(codes), self.group.n_outputs))
        for held, weights in fold_weights(
            phrases, np.empty((len(codes), 0), np.float32), self.group
        ):
            fitted = phrases @ weights
            scores[held] = fitted[held] - fitted[~held].mean(axis=0)
        return mean_auc(codes, scores)
