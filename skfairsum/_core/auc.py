"""The AUC for a group against the rest, and how high it can get by luck."""

from __future__ import annotations

import numpy as np


def mean_auc(codes: np.ndarray, scores: np.ndarray) -> float:
    """The mean over the groups that occur. `scores` has a column for each group."""
    return float(weighted_aucs(codes, scores, np.ones((1, len(codes))))[0])


def weighted_aucs(codes: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`mean_auc` under each row of `weights`: a whole bootstrap for one sort."""
    total, n_defined = np.zeros(len(weights)), np.zeros(len(weights))
    for group in np.unique(codes):
        order = np.argsort(scores[:, group], kind="stable")
        ties = np.unique(scores[order, group], return_index=True)[1]
        is_member, ordered = codes[order] == group, weights[:, order]
        members = np.add.reduceat(ordered * is_member, ties, axis=1, dtype=float)
        others = np.add.reduceat(ordered * ~is_member, ties, axis=1, dtype=float)
        wins = (members * (others.cumsum(axis=1) - others / 2)).sum(axis=1)
        pairs = members.sum(axis=1) * others.sum(axis=1)
        total += wins / np.where(pairs > 0, pairs, 1)
        n_defined += pairs > 0
    return np.where(n_defined > 0, total / np.maximum(n_defined, 1), np.nan)


def auc_and_influence(codes: np.ndarray, scores: np.ndarray) -> tuple[float, np.ndarray]:
    """`mean_auc`, and how far each text moves it. The squares add up to DeLong's variance."""
    groups = np.unique(codes)
    aucs, influence = [], np.zeros(len(codes))
    for group in groups:
        is_member = codes == group
        members, others = scores[is_member, group], scores[~is_member, group]
        wins, losses = _share_below(members, others), _share_below(others, members)
        aucs.append(wins.mean())
        influence[is_member] += (wins - wins.mean()) / len(wins)
        influence[~is_member] -= (losses - losses.mean()) / len(losses)
    return float(np.mean(aucs)), influence / len(groups)


def _share_below(values: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """The share of `rivals` that each value beats; a tie counts half."""
    rivals = np.sort(rivals)
    below, not_above = rivals.searchsorted(values), rivals.searchsorted(values, "right")
    return (below + not_above) / (2 * len(rivals))


def chance_spread(codes: np.ndarray) -> float:
    """The standard deviation of a cross-validated `mean_auc` when scores say nothing."""
    sizes = np.unique(codes, return_counts=True)[1]
    variances = (len(codes) + 1) / (12 * sizes * (len(codes) - sizes))  # Mann and Whitney's
    # The groups' AUCs move together, and two groups' are the same.
    spread = np.sqrt(variances.mean() / (len(sizes) - 1))
    # Under cross-validation each pair of texts counts twice, once in each direction.
    return float(spread * np.sqrt(2))
