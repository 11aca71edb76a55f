"""The AUC for a group against the rest, and how high it can get by luck."""

import numpy as np
from numpy.typing import ArrayLike


def mean_auc(codes: np.ndarray, scores: np.ndarray) -> float:
    """The mean over the groups that occur. `scores` has a column for each group."""
    return float(defined_mean(group_aucs(codes, scores)))


def group_aucs(codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each group's AUC against the rest; NaN where either is absent."""
    return weighted_aucs(codes, scores, np.ones((1, len(codes))))[0]


def weighted_aucs(codes: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`group_aucs` under each row of `weights`: a whole bootstrap for one sort."""
    aucs = np.full((len(weights), scores.shape[1]), np.nan)
    for group in np.unique(codes):
        order = np.argsort(scores[:, group], kind="stable")
        ties = np.unique(scores[order, group], return_index=True)[1]
        is_member, ordered = codes[order] == group, weights[:, order]
        members = np.add.reduceat(ordered * is_member, ties, axis=1, dtype=float)
        others = np.add.reduceat(ordered * ~is_member, ties, axis=1, dtype=float)
        wins = (members * (others.cumsum(axis=1) - others / 2)).sum(axis=1)
        pairs = members.sum(axis=1) * others.sum(axis=1)
        aucs[:, group] = wins / np.where(pairs > 0, pairs, np.nan)
    return aucs


def defined_mean(values: ArrayLike, axis: int = 0) -> np.ndarray:
    """`np.nanmean`, without its warning where nothing is defined."""
    counts = np.isfinite(values).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(counts > 0, counts, np.nan)


def auc_and_influence(is_member: np.ndarray, scores: np.ndarray) -> tuple[float, np.ndarray]:
    """One group's AUC, and how far each text moves it. The squares add up to DeLong's variance."""
    members, others = scores[is_member], scores[~is_member]
    wins, losses = _share_below(members, others), _share_below(others, members)
    influence = np.empty(len(scores))
    influence[is_member] = (wins - wins.mean()) / len(wins)
    influence[~is_member] = (losses.mean() - losses) / len(losses)
    return float(wins.mean()), influence


def _share_below(values: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """The share of `rivals` that each value beats; a tie counts half."""
    rivals = np.sort(rivals)
    below, not_above = rivals.searchsorted(values), rivals.searchsorted(values, "right")
    return (below + not_above) / (2 * len(rivals))


def chance_spreads(sizes: np.ndarray) -> np.ndarray:
    """The standard deviation of each group's cross-validated AUC when scores say nothing."""
    pairs = sizes * (sizes.sum() - sizes)
    variances = (sizes.sum() + 1) / (12 * np.where(pairs > 0, pairs, np.nan))  # Mann and Whitney's
    # Under cross-validation each pair of texts counts twice, once in each direction.
    return np.sqrt(2 * variances)


def chance_spread(codes: np.ndarray) -> float:
    """The same for `mean_auc`."""
    spreads = chance_spreads(np.unique(codes, return_counts=True)[1])
    # The groups' AUCs move together, and two groups' are the same.
    return float(np.sqrt(np.mean(spreads**2) / (len(spreads) - 1)))
