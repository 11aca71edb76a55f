"""Whether texts say anything about the group at all."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from skfairsum._core.auc import chance_spread, defined_mean, weighted_aucs
from skfairsum._core.ragged import Ragged
from skfairsum._core.targets import Target
from skfairsum.rules.probes.ridge import GROUP_PENALTY, Design, reading, ridge, sizes

_FOLDS = 3
_STANDARD_DEVIATIONS = 2.0


@dataclass(frozen=True)
class GroupSignal:
    auc: float
    deviations: float  # above chance, in standard deviations

    @property
    def beats_chance(self) -> bool:
        return self.deviations > _STANDARD_DEVIATIONS

    @classmethod
    def of(cls, group: Target, scores: np.ndarray) -> GroupSignal:
        auc = auc_of(group, scores)
        return cls(auc, (auc - 0.5) / luck(group))


def dealt(strata: np.ndarray, subjects: np.ndarray, n_folds: int) -> np.ndarray:
    """Each text's fold. Subjects are dealt out in turn: by stratum, the largest first, in order.

    Unlike `StratifiedGroupKFold`, it takes strata of any size, and has no loop over subjects.
    """
    _, first, subject, sizes = np.unique(subjects, True, True, True)
    fold = np.empty(len(first), int)
    fold[np.lexsort((first, -sizes, strata[first]))] = np.arange(len(first)) % n_folds
    return fold[subject]


def held_out(group: Target, subjects: np.ndarray | None = None) -> list[np.ndarray]:
    """The texts of each fold. A subject's stay together, if every group has enough subjects."""
    if subjects is None or any(
        len(np.unique(subjects[group.strata == code])) < _FOLDS for code in range(group.n_outputs)
    ):
        subjects = np.arange(len(group.values))
    fold = dealt(group.strata, subjects, _FOLDS)
    return [fold == number for number in range(_FOLDS)]


def auc_of(group: Target, scores: np.ndarray) -> float:
    return float(defined_mean(weighted_aucs(group.values, scores, group.weights[None])[0]))


def luck(group: Target) -> float:
    """The standard deviation of a cross-validated `auc_of` when scores say nothing."""
    codes = group.values[group.known]
    return chance_spread(codes) * float(np.sqrt(len(codes) / group.n_examples))


def fold_weights(
    phrases: Any, vectors: np.ndarray, group: Target, subjects: np.ndarray | None = None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each fold's held-out texts, and the weights of a probe for the group on the others."""
    members = np.eye(group.n_outputs)[group.values]
    shares = np.average(members, axis=0, weights=group.weights)
    members /= np.sqrt(shares * (1 - shares))

    def fitted(rows: np.ndarray) -> np.ndarray:
        problem = phrases[rows], vectors[rows], members[rows], group.weights[rows]
        return ridge(*problem, GROUP_PENALTY, covariates=group.take(rows).covariates)

    return [(held, fitted(group.known & ~held)) for held in held_out(group, subjects)]


@dataclass(frozen=True, eq=False)
class FoldProbes:
    """Cross-validated probes for the group: each fold's held-out texts, and its evidence."""

    layout: Ragged
    group: Target
    held_out: list[np.ndarray]
    evidence: list[np.ndarray]

    @classmethod
    def fit(cls, design: Design, group: Target, subjects: np.ndarray | None) -> FoldProbes:
        layout = design.features.layout
        folds = fold_weights(*design.summaries(np.ones(len(layout.owner), bool)), group, subjects)
        evidence = [design.evidence(design.for_sentences(weights)) for _, weights in folds]
        return cls(layout, group, [held for held, _ in folds], evidence)

    def signal(self, cut: float = np.inf) -> GroupSignal:
        """What the probes find without the sentences whose evidence passes `cut`.

        `cut` is in the root mean square of all evidence. Each fold's own probe picks those
        sentences: one that had seen the held-out texts would take out their true signs and leave
        the false.
        """
        scores = np.empty((len(self.layout), self.evidence[0].shape[1]))
        for held, evidence in zip(self.held_out, self.evidence, strict=True):
            telling = sizes(evidence - evidence.mean(axis=0))
            keep = telling / cut <= np.sqrt(np.square(telling).mean())
            fitted = reading(self.layout.filter(keep), evidence[keep])
            scores[held] = fitted[held] - fitted[~held & self.group.known].mean(axis=0)
        return GroupSignal.of(self.group, scores)
