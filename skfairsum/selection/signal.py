"""Whether texts say anything about the group at all."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skfairsum._auc import chance_spread, mean_auc
from skfairsum.network.training import Target
from skfairsum.selection.features import Features
from skfairsum.selection.probes import GROUP_PENALTY, Design, choose_phrases, reading, ridge, sizes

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
    return signal_in(Design(features, *choose_phrases(features)), group)


def signal_in(design: Design, group: Target, cut: float = np.inf) -> GroupSignal:
    """Cross-validate a probe for the group, without the sentences whose evidence passes `cut`.

    `cut` is in the root mean square of all evidence. Each fold's own probe picks those sentences:
    one that had seen the held-out texts would take out their true signs and leave the false.
    """
    layout, codes = design.features.layout, group.values
    words, vectors = design.summaries(np.ones(len(layout.owner), bool))
    fold = np.empty(len(codes), int)
    fold[np.argsort(codes, kind="stable")] = np.arange(len(codes)) % _FOLDS
    members = np.eye(group.n_outputs)[codes]
    members /= members.std(axis=0)
    scores = np.empty_like(members)
    for held in (fold == number for number in range(_FOLDS)):
        weights = ridge(words[~held], vectors[~held], members[~held], GROUP_PENALTY)
        evidence = design.evidence(design.for_sentences(weights))
        telling = sizes(evidence - evidence.mean(axis=0))
        keep = telling / cut <= np.sqrt(np.square(telling).mean())
        fitted = reading(layout.filter(keep), evidence[keep])
        scores[held] = fitted[held] - fitted[~held].mean(axis=0)
    auc = mean_auc(codes, scores)
    return GroupSignal(auc, (auc - 0.5) / chance_spread(codes))
