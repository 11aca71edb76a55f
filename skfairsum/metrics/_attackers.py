"""Freshly trained models that try to recover the group from texts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from skfairsum._core.auc import mean_auc
from skfairsum._core.runtime import thread_map
from skfairsum.metrics._bags import Bags, tfidf
from skfairsum.metrics._splits import Fold


@dataclass(frozen=True, eq=False)
class Attacker:
    name: str
    model: Any
    features: Any

    def guess(self, codes: np.ndarray, fold: Fold) -> np.ndarray:
        """Each group's probability in the rows that the fold tests."""
        (train, test), n_groups = fold, codes.max() + 1
        if len(np.unique(codes[train])) < 2 or not len(test):
            return np.full((len(test), n_groups), 1 / n_groups)
        model = clone(self.model).fit(self.features[train], codes[train])
        scores = np.zeros((len(test), n_groups))
        scores[:, model.classes_] = model.predict_proba(self.features[test])
        return scores


@dataclass(frozen=True, eq=False)
class Guesses:
    """The rows that were tested, and each attack's scores for them: a column for each group."""

    rows: np.ndarray
    scores: Mapping[str, np.ndarray]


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


def attack(
    attackers: Sequence[Attacker], codes: np.ndarray, schemes: Mapping[str, Sequence[Fold]]
) -> Guesses:
    """Every attacker's scores under every scheme of folds. The schemes test the same rows, and
    each one's key is appended to the attackers' names."""
    attacks = {a.name + key: (a, schemes[key]) for a, key in product(attackers, schemes)}
    jobs = [(attacker, fold) for attacker, folds in attacks.values() for fold in folds]
    results = iter(thread_map(lambda job: job[0].guess(codes, job[1]), jobs, None))
    scores = {}
    for name, (_, folds) in attacks.items():
        rows = np.concatenate([test for _, test in folds])
        scores[name] = np.vstack([next(results) for _ in folds])[np.argsort(rows, kind="stable")]
    return Guesses(np.sort(rows), scores)


def strongest(splits: Sequence[Guesses], codes: np.ndarray) -> tuple[str, list[np.ndarray]]:
    """The attack whose mean AUC is furthest from chance, and its scores in each split.

    A summarizer can turn a signal around, which gives the group away just as well. Such scores
    are turned back.
    """
    edges = {
        name: np.mean([mean_auc(codes[split.rows], split.scores[name]) for split in splits]) - 0.5
        for name in splits[0].scores
    }
    name = max(edges, key=lambda name: abs(edges[name]))
    return name, [split.scores[name] * (-1 if edges[name] < 0 else 1) for split in splits]


def likeliest(probabilities: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The guessed groups. An attacker with no clue guesses the largest."""
    shares = np.bincount(codes, minlength=probabilities.shape[1]) / len(codes)
    return (probabilities + 1e-5 * shares).argmax(axis=1)
