"""How much of the group fresh attackers recover from texts, and how much they might at most."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from scipy import stats
from sklearn.metrics import f1_score
from sklearn.model_selection import check_cv

from skfairsum._core import targets, validation
from skfairsum._core.auc import auc_and_influence, defined_mean, group_aucs, mean_auc
from skfairsum._core.warn import warn
from skfairsum.metrics._attackers import (
    Guesses,
    attack,
    default_attackers,
    fixed_seed,
    stratified_folds,
)
from skfairsum.metrics._bags import Bags

Candidate = TypeVar("Candidate")

AGGREGATES = ("mean", "worst_case")
# A text adds to the AUC's variance twice: when it is tested, and when it trains the attacker.
ROLES = 2
# The shortest summaries need not leak least, so a failure ends the search only past these.
_STARTS = (0, 2, 4)


@dataclass(frozen=True)
class Leakage:
    """The strongest attacker's scores, its name, and the group that is easiest to tell."""

    auc: float
    micro_f1: float
    macro_f1: float
    attacker: str
    most_exposed: Any = None


def demographic_leakage(
    texts: Any,
    sensitive_features: Any,
    *,
    groups: Any = None,
    cv: Any = 3,
    random_state: Any = None,
    agg: str = "mean",
) -> Leakage:
    """Measure how well freshly trained attackers recover the protected group from texts.

    Four attackers are cross-validated: logistic regression on word n-grams and on character
    n-grams, a forest of trees on common words, and one on length alone. The strongest counts,
    also one that is reliably wrong. A better attacker may find more.

    Parameters
    ----------
    texts : list, array or Series of str
        Texts or summaries. Summaries should be of texts that the summarizer was not fitted on.
    sensitive_features : array-like of shape (n_texts,) or (n_texts, n_columns)
        Each text's protected group. Several columns mean their intersections.
    groups : array-like of shape (n_texts,), default=None
        Whom each text is about, so that one subject's texts stay in one fold.
    cv : int or cross-validation splitter, default=3
        The number of folds, which are stratified by protected group.
    random_state : int or RandomState, default=None
        Seeds the folds and the attackers. None means 0, so that scores can be compared.
    agg : {"mean", "worst_case"}, default="mean"
        Each group has an AUC against the rest. ``"mean"`` averages them, which hides one exposed
        group among many. ``"worst_case"`` gives the highest, by whichever attacker reaches it;
        luck lifts that more, above all for a small group. With two groups they are the same.

    Returns
    -------
    Leakage
        With ``auc`` (0.5 is chance), ``micro_f1``, ``macro_f1``, ``attacker`` (the strongest
        one's name) and ``most_exposed`` (the group with the highest AUC; None with two groups).

    Examples
    --------
    >>> from skfairsum.datasets import make_evaluations
    >>> from skfairsum.metrics import demographic_leakage
    >>> texts, _, gender = make_evaluations(300, random_state=0)
    >>> demographic_leakage(texts, gender).auc > 0.8
    True
    """
    validation.check_choice("agg", agg, AGGREGATES)
    strings = np.array(validation.check_texts(texts), object)
    protected = targets.check_groups(sensitive_features, len(strings))
    subjects = targets.check_subjects(groups, len(strings))
    targets.check_several_groups(protected)
    seed = fixed_seed(random_state)

    if hasattr(cv, "split") or np.iterable(cv):
        folds = list(check_cv(cv).split(strings, protected.codes, subjects))
    else:
        rows = _rows_of_large_groups(protected, validation.check_integer("cv", cv, 2))
        strings, protected = strings[rows], protected.take(rows)
        subjects = None if subjects is None else subjects[rows]
        folds = stratified_folds(protected.codes, subjects, cv, seed)
    guesses = attack(default_attackers(Bags(strings.tolist()), seed), protected.codes, {"": folds})
    exposure, codes = Exposure([guesses], protected.codes), protected.codes[guesses.rows]
    name, (scores,) = exposure.strongest(None if agg == "mean" else exposure.group)
    auc = mean_auc(codes, scores) if agg == "mean" else float(exposure.aucs[exposure.group])
    guessed = likeliest(scores, codes)
    micro, macro = (float(f1_score(codes, guessed, average=a)) for a in ("micro", "macro"))
    return Leakage(auc, micro, macro, name, exposure.name_among(protected.names))


def _rows_of_large_groups(protected: targets.Labels, n_folds: int) -> np.ndarray:
    is_large = protected.counts >= n_folds
    if is_large.sum() < 2:
        raise ValueError(
            f"Too few texts: {n_folds}-fold leakage needs two groups with {n_folds} or more each."
        )
    if not is_large.all():
        small = validation.listing(protected.names[~is_large], 20)
        warn(f"Leakage leaves out {small}, with fewer than {n_folds} texts.")
    return np.flatnonzero(is_large[protected.codes])


def likeliest(probabilities: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The guessed groups. An attacker with no clue guesses the largest."""
    shares = np.bincount(codes, minlength=probabilities.shape[1]) / len(codes)
    return (probabilities + 1e-5 * shares).argmax(axis=1)


class Exposure:
    """What the attacks reveal of each group, over some splits.

    A summarizer can turn a signal around, which gives the group away just as well. So an attack is
    as strong as its AUC is far from chance, and scores that are reliably wrong are turned back.
    """

    def __init__(self, splits: Sequence[Guesses], codes: np.ndarray) -> None:
        self.splits, self.codes, self._names = splits, codes, list(splits[0].scores)
        aucs = [[group_aucs(codes[s.rows], own) for own in s.scores.values()] for s in splits]
        self._mean_edges = defined_mean(aucs, axis=2).mean(axis=0) - 0.5  # of each attack
        edges = defined_mean(aucs) - 0.5  # of each attack, on each group
        self._best = np.nan_to_num(np.abs(edges)).argmax(axis=0)
        self._edges = edges[self._best, np.arange(len(self._best))]
        self.aucs = 0.5 + np.abs(self._edges)  # NaN for a group that was not tested

    @property
    def group(self) -> int:
        """The most exposed."""
        return int(np.nanargmax(self.aucs))

    def name_among(self, names: np.ndarray) -> Any:
        """That group's; None if the groups are equally exposed, as two always are."""
        aucs = self.aucs[np.isfinite(self.aucs)]
        return names.tolist()[self.group] if len(aucs) > 2 and np.ptp(aucs) > 0 else None

    def strongest(self, group: int | None = None) -> tuple[str, list[np.ndarray]]:
        """The best attack on a group, or on the mean of all, and its scores in each split."""
        at = np.abs(self._mean_edges).argmax() if group is None else self._best[group]
        name, sign = self._names[at], -1 if self._mean_edges[at] < 0 else 1
        return name, [sign * split.scores[name] for split in self.splits]

    def best_scores(self) -> list[np.ndarray]:
        """For each split: in each group's column, the scores of the best attack on that group."""
        signs, groups = np.where(self._edges < 0, -1, 1), np.arange(len(self._best))
        return [signs * np.dstack([*s.scores.values()])[:, groups, self._best] for s in self.splits]

    def bounds(self, subjects: np.ndarray | None = None, confidence: float = 0.95) -> np.ndarray:
        """For each group, a one-sided upper limit on its AUC on fresh texts; NaN if untested.

        It is the highest of all attacks' own limits, each read both ways round. That is at least
        the limit of the attack that is truly strongest, whichever looks so here, so choosing among
        them costs no confidence. Nor does choosing among the groups.
        """
        subjects = np.arange(len(self.codes)) if subjects is None else subjects
        groups = range(self.codes.max() + 1)
        return np.array([self._bound(group, subjects, confidence) for group in groups])

    def _bound(self, group: int, subjects: np.ndarray, confidence: float) -> float:
        is_member = self.codes == group
        splits = [s for s in self.splits if 0 < is_member[s.rows].sum() < len(s.rows)]
        if not splits:
            return np.nan
        tested = np.concatenate([split.rows for split in splits])
        sides = (is_member[tested], ~is_member[tested])
        fewest_subjects = min(len(np.unique(subjects[tested][side])) for side in sides)
        if fewest_subjects < 2 and confidence > 0.5:  # one subject shows no spread
            return 1.0
        quantile = stats.t.ppf(confidence, max(fewest_subjects - 1, 1))
        limits = []
        for name in self._names:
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
