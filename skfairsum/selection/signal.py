"""Whether texts say anything about the group at all."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skfairsum._auc import chance_spread, mean_auc
from skfairsum.network.training import Target
from skfairsum.selection.features import Features
from skfairsum.selection.probes import GROUP_PENALTY, Design, choose_phrases, ridge

_FOLDS = 3
_STANDARD_DEVIATIONS = 2.0


@dataclass(frozen=True)
class GroupSignal:
    auc: float
    deviations: float  # above chance, in standard deviations

    @property
    def beats_chance(self) -> bool:
        return self.deviations > _STANDARD_DEVIATIONS


def measure_signal(features: Features, group: Target) -> GroupSignal:
    design = Design(features, *choose_phrases(features))
    return signal_in(design, np.ones(len(features.vectors.rows), bool), group)


def signal_in(design: Design, keep: np.ndarray, group: Target) -> GroupSignal:
    """Cross-validate a probe for the group on the sentences in `keep`."""
    words, vectors = design.summaries(keep)
    codes = group.values
    fold = np.empty(len(codes), int)
    fold[np.argsort(codes, kind="stable")] = np.arange(len(codes)) % _FOLDS
    members = np.eye(group.n_outputs)[codes]
    scores = np.empty_like(members)
    for held in (fold == number for number in range(_FOLDS)):
        weights = ridge(words[~held], vectors[~held], members[~held], GROUP_PENALTY)
        fitted = words @ weights[: words.shape[1]] + vectors @ weights[words.shape[1] :]
        scores[held] = fitted[held] - fitted[~held].mean(axis=0)
    auc = mean_auc(codes, scores)
    return GroupSignal(auc, (auc - 0.5) / chance_spread(codes))
