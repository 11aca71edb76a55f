"""How much of the group a fresh attacker recovers from texts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import check_cv

from skfairsum._core import targets, validation
from skfairsum._core.auc import mean_auc
from skfairsum._core.warn import warn
from skfairsum.metrics._attackers import Exposure, attack, default_attackers, likeliest, strongest
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._splits import fixed_seed, stratified_folds

AGGREGATES = ("mean", "worst_case")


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
        folds = stratified_folds(
            protected.codes, None if subjects is None else subjects[rows], cv, seed
        )
    attackers = default_attackers(Bags(strings.tolist()), seed)
    guesses = attack(attackers, protected.codes, {"": folds})
    exposure, codes = Exposure.of([guesses], protected.codes), protected.codes[guesses.rows]
    if agg == "worst_case":
        name = exposure.attacks[exposure.group]
        guesses = replace(guesses, scores={name: guesses.scores[name]})
    name, (scores,) = strongest([guesses], protected.codes)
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
