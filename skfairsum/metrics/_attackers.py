"""Freshly trained models that try to recover the group from texts."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from skfairsum._core.runtime import thread_map
from skfairsum.metrics._bags import Bags, tfidf

Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Attacker:
    name: str
    model: Any
    features: Any

    def guess(self, codes: np.ndarray, *schemes: Sequence[Fold]) -> list[np.ndarray]:
        """For each scheme of folds, each group's probability in the rows that it tests."""
        n_groups = codes.max() + 1
        guesses = [np.full((len(codes), n_groups), 1 / n_groups) for _ in schemes]

        def attack(job: tuple[np.ndarray, Fold]) -> None:
            guess, (train, test) = job
            if len(np.unique(codes[train])) > 1 and len(test):
                model = clone(self.model).fit(self.features[train], codes[train])
                guess[test] = 0
                guess[np.ix_(test, model.classes_)] = model.predict_proba(self.features[test])

        jobs = [(g, fold) for g, folds in zip(guesses, schemes, strict=True) for fold in folds]
        thread_map(attack, jobs, None)
        return guesses


def default_attackers(bags: Bags, seed: int) -> list[Attacker]:
    everything = np.arange(len(bags.texts))  # the texts are no secret; only the groups are
    phrases = bags.phrases[0]
    # The tight tolerance matters: a solver that stops at its start would report no leakage.
    linear = LogisticRegression(C=3, class_weight="balanced", tol=1e-5, max_iter=2000)
    shared = {"class_weight": "balanced", "random_state": seed}
    trees = ExtraTreesClassifier(60, min_samples_leaf=3, **shared)
    small_trees = RandomForestClassifier(15, max_leaf_nodes=8, min_samples_leaf=5, **shared)
    return [
        Attacker("words", linear, tfidf(phrases, everything)),
        Attacker("characters", linear, tfidf(bags.characters, everything)),
        Attacker("trees", trees, tfidf(phrases, everything, most_features=1000)),
        Attacker("length", small_trees, bags.lengths),
    ]


def stratified_folds(
    codes: np.ndarray, subjects: np.ndarray | None, n_folds: int, seed: int
) -> list[Fold]:
    """Folds with the groups in like shares, and each subject's texts together."""
    if subjects is not None and len(np.unique(subjects)) < n_folds:
        raise ValueError(
            f"groups has {len(np.unique(subjects))} subjects, too few for {n_folds} folds. It "
            "identifies whom each text is about; the protected group goes in sensitive_features."
        )
    splitter = StratifiedKFold if subjects is None else StratifiedGroupKFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # callers name the group
        folds = splitter(n_folds, shuffle=True, random_state=seed).split(codes, codes, subjects)
        return list(folds)


def likeliest(probabilities: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The guessed groups. An attacker with no clue guesses the largest."""
    shares = np.bincount(codes, minlength=probabilities.shape[1]) / len(codes)
    return (probabilities + 1e-5 * shares).argmax(axis=1)
