"""An upper confidence limit on leakage, and the testing of many candidates against a target."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from scipy import stats

from skfairsum._core.auc import auc_and_influence
from skfairsum.metrics._attackers import Guesses

# A text adds to the AUC's variance twice: when it is tested, and when it trains the attacker.
ROLES = 2
# The shortest summaries need not leak least, so a failure ends the search only past these.
_STARTS = (0, 2, 4)

Candidate = TypeVar("Candidate")


def leakage_bound(
    splits: Sequence[Guesses],
    codes: np.ndarray,
    subjects: np.ndarray | None = None,
    confidence: float = 0.95,
) -> float:
    """A one-sided upper limit on the AUC that the strongest attack has for the most exposed
    group, on fresh texts.

    It is the highest of all attacks' own limits for all groups, each read both ways round. That
    is at least the limit of the pair that is truly strongest, whichever looks so here, so
    choosing among them costs no confidence.
    """
    return float(np.nanmax(group_bounds(splits, codes, subjects, confidence)))


def group_bounds(
    splits: Sequence[Guesses],
    codes: np.ndarray,
    subjects: np.ndarray | None = None,
    confidence: float = 0.95,
) -> np.ndarray:
    """The limit for each group against the rest; NaN for one that no split has tested."""
    subjects = np.arange(len(codes)) if subjects is None else subjects
    groups = range(codes.max() + 1)
    return np.array([_bound(splits, group, codes, subjects, confidence) for group in groups])


def _bound(
    splits: Sequence[Guesses],
    group: int,
    codes: np.ndarray,
    subjects: np.ndarray,
    confidence: float,
) -> float:
    is_member = codes == group
    splits = [split for split in splits if 0 < is_member[split.rows].sum() < len(split.rows)]
    if not splits:
        return np.nan
    tested = np.concatenate([split.rows for split in splits])
    sides = (is_member[tested], ~is_member[tested])
    fewest_subjects = min(len(np.unique(subjects[tested][side])) for side in sides)
    if fewest_subjects < 2 and confidence > 0.5:  # one subject shows no spread
        return 1.0
    quantile = stats.t.ppf(confidence, max(fewest_subjects - 1, 1))
    limits = []
    for name in splits[0].scores:
        found = [auc_and_influence(is_member[s.rows], s.scores[name][:, group]) for s in splits]
        aucs, influences = zip(*found, strict=True)
        by_subject = np.bincount(subjects[tested], np.concatenate(influences)) / len(splits)
        sample_variance = ROLES * np.sum(by_subject**2)
        split_variance = np.var(aucs) / max(len(splits) - 1, 1)
        margin = quantile * np.sqrt(sample_variance + split_variance)
        limits.append(abs(np.mean(aucs) - 0.5) + margin)
    return float(min(0.5 + max(limits), 1))


def bounds_in_order(
    candidates: Iterable[Candidate],
    bound: Callable[[Candidate, float], float],
    target: float,
    confidence: float,
) -> Iterator[tuple[Candidate, float]]:
    """The candidates that are tested, each with its upper bound at the confidence it was given.

    The starts share the risk of a wrong pass. A pass hands its risk on to the next candidate,
    and a failure spends it. So the chance that any passes wrongly is at most 1 - `confidence`,
    however the tests depend on one another, provided that the order was fixed beforehand.
    """
    risk = 0.0
    for position, candidate in enumerate(candidates):
        if position in _STARTS:
            risk += (1 - confidence) / len(_STARTS)
        if risk:
            yield candidate, (limit := bound(candidate, 1 - risk))
            risk = risk if limit <= target else 0
        if not risk and position >= _STARTS[-1]:
            return
