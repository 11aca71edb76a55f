"""Whether texts say anything about the group at all."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from skfairsum._core.auc import chance_spread, mean_auc
from skfairsum._core.ragged import Ragged
from skfairsum._core.targets import Target
from skfairsum.selection.probes import GROUP_PENALTY, Design, reading, ridge, sizes

_FOLDS = 3
_STANDARD_DEVIATIONS = 2.0


@dataclass(frozen=True)
class GroupSignal:
    auc: float
    deviations: float  # above chance, in standard deviations

    @property
    def beats_chance(self) -> bool:
        return self.deviations > _STANDARD_DEVIATIONS


def fold_weights(
    phrases: Any, vectors: np.ndarray, group: Target
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each fold's held-out texts, and the weights of a probe for the group on the others."""
    codes = group.values
    fold = np.empty(len(codes), int)
    fold[np.argsort(codes, kind="stable")] = np.arange(len(codes)) % _FOLDS
    members = np.eye(group.n_outputs)[codes]
    members /= members.std(axis=0)
    return [
        (held, ridge(phrases[~held], vectors[~held], members[~held], GROUP_PENALTY))
        for held in (fold == number for number in range(_FOLDS))
    ]


@dataclass(frozen=True, eq=False)
class FoldProbes:
    """Cross-validated probes for the group: each fold's held-out texts, and its evidence."""

    layout: Ragged
    codes: np.ndarray
    held_out: list[np.ndarray]
    evidence: list[np.ndarray]

    @classmethod
    def fit(cls, design: Design, group: Target) -> FoldProbes:
        layout = design.features.layout
        folds = fold_weights(*design.summaries(np.ones(len(layout.owner), bool)), group)
        evidence = [design.evidence(design.for_sentences(weights)) for _, weights in folds]
        return cls(layout, group.values, [held for held, _ in folds], evidence)

    def signal(self, cut: float = np.inf) -> GroupSignal:
        """What the probes find without the sentences whose evidence passes `cut`.

        `cut` is in the root mean square of all evidence. Each fold's own probe picks those
        sentences: one that had seen the held-out texts would take out their true signs and leave
        the false.
        """
        scores = np.empty((len(self.codes), self.evidence[0].shape[1]))
        for held, evidence in zip(self.held_out, self.evidence, strict=True):
            telling = sizes(evidence - evidence.mean(axis=0))
            keep = telling / cut <= np.sqrt(np.square(telling).mean())
            fitted = reading(self.layout.filter(keep), evidence[keep])
            scores[held] = fitted[held] - fitted[~held].mean(axis=0)
        auc = mean_auc(self.codes, scores)
        return GroupSignal(auc, (auc - 0.5) / chance_spread(self.codes))
