"""An upper confidence limit on leakage: a pure function of the attackers' scores."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import stats

from skfairsum._core.auc import auc_and_influence
from skfairsum.metrics._attackers import Guesses

# A text sways the AUC when it is tested, and about as much again when it teaches the attacker.
ROLES = 2


def leakage_bound(
    splits: Sequence[Guesses],
    codes: np.ndarray,
    subjects: np.ndarray | None = None,
    confidence: float = 0.95,
) -> float:
    """A one-sided upper limit on the AUC that the strongest attack has on fresh texts.

    It is the highest of all attacks' own limits, each read both ways round. That is at least the
    limit of the one that is truly strongest, whichever looks so here, so choosing among them
    costs no confidence.
    """
    subjects = np.arange(len(codes)) if subjects is None else subjects
    tested = np.concatenate([split.rows for split in splits])
    members = np.unique(np.c_[codes, subjects][tested], axis=0)[:, 0]
    fewest_subjects = np.unique(members, return_counts=True)[1].min()
    quantile = stats.t.ppf(confidence, max(fewest_subjects - 1, 1))
    limits = []
    for name in splits[0].scores:
        found = [auc_and_influence(codes[split.rows], split.scores[name]) for split in splits]
        aucs, influences = zip(*found, strict=True)
        by_subject = np.bincount(subjects[tested], np.concatenate(influences)) / len(splits)
        luck_of_sample = ROLES * np.sum(by_subject**2)
        luck_of_split = np.var(aucs) / max(len(splits) - 1, 1)
        limits.append(abs(np.mean(aucs) - 0.5) + quantile * np.sqrt(luck_of_sample + luck_of_split))
    return float(min(0.5 + max(limits), 1))
