"""The paper's protocol: train fresh models on one version of the texts, and test them on it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge

from skfairsum._base import SentenceCNNBase
from skfairsum._core.auc import chance_spread, weighted_aucs
from skfairsum._core.runtime import serial_blas
from skfairsum._core.targets import Labels
from skfairsum._predictors import SentenceCNNClassifier
from skfairsum.evaluation import _bootstrap as bootstrap
from skfairsum.evaluation._bootstrap import Estimate
from skfairsum.evaluation._data import Dataset
from skfairsum.metrics._attackers import Attacker, attack, default_attackers, likeliest, strongest
from skfairsum.metrics._bags import Bags, tfidf
from skfairsum.metrics._rates import CLASS_GAPS, are_zero_or_one, check_outcome_labels, rates
from skfairsum.metrics._splits import held_out_schemes

_WORD = re.compile(r"\w+")
# The strongest of several attackers is a little lucky even when there is nothing to find.
_STANDARD_DEVIATIONS = 2.2


@dataclass(frozen=True, eq=False)
class Measurement:
    figures: dict[str, Estimate]
    by_group: pd.DataFrame
    attacker: str
    undefined: list[str]  # the rates that leave a group out


def count_words(texts: Sequence[str]) -> np.ndarray:
    return np.array([len(_WORD.findall(text)) for text in texts], float)


def tabulate(measurements: Mapping[Any, Measurement], index_name: str) -> pd.DataFrame:
    """A row for each measurement: its figures, then the ends of their intervals."""
    rows = [
        {name: figure.value for name, figure in m.figures.items()}
        | {
            f"{name}_{end}": getattr(figure, end)
            for name, figure in m.figures.items()
            for end in ("low", "high")
        }
        for m in measurements.values()
    ]
    return pd.DataFrame(rows, pd.Index(list(measurements), name=index_name))


class Trial:
    """Measures any version of a corpus on one split, with one set of resamples."""

    def __init__(
        self, data: Dataset, estimator: Any, pos_label: Any, neg_label: Any, seed: int
    ) -> None:
        self.data, self.estimator, self.seed = data, estimator, seed
        self.labels = [] if data.decisions.are_ratings else list(pd.unique(data.decisions.values))
        self.outcomes = (pos_label, neg_label)
        self.gaps = self._applicable_gaps()
        test = data.test
        self.codes = data.protected.codes[test]
        subjects = None if data.subjects is None else data.subjects[test]
        self.weights = bootstrap.resample(test if subjects is None else subjects, seed)
        split = (data.train, test)
        self.schemes = held_out_schemes(split, data.protected.codes, data.subjects, seed)
        self.full_words = count_words(data.texts[test].tolist())
        self.chance_limit = 0.5 + _STANDARD_DEVIATIONS * chance_spread(self.codes)

    def _applicable_gaps(self) -> tuple[str, ...]:
        is_named = any(label is not None for label in self.outcomes)
        if self.data.decisions.are_ratings:
            if is_named:
                raise ValueError("pos_label and neg_label are for classes, and y holds ratings.")
            return ("mae",)
        if not is_named and not are_zero_or_one(self.labels):
            return ()
        check_outcome_labels(self.labels, *self.outcomes)
        return CLASS_GAPS

    def measure_empty(self) -> Measurement:
        """No text at all: the best constant guess of the decision and of the group."""
        data, n_test = self.data, len(self.codes)
        known = data.decisions.values[data.train]
        if data.decisions.are_ratings:
            predicted = np.full(n_test, np.median(known))
        else:
            labels = Labels.of(known)
            predicted = labels.names[np.full(n_test, labels.counts.argmax())]
        no_clue = np.zeros((n_test, len(data.protected.names)))
        return self._measurement([""] * n_test, predicted, no_clue, "none")

    def measure(self, bags: Bags) -> Measurement:
        attacker, guesses = self._strongest_attack(bags)
        test_texts = [bags.texts[row] for row in self.data.test]
        return self._measurement(test_texts, self._predict(bags), guesses, attacker)

    def _predict(self, bags: Bags) -> np.ndarray:
        data = self.data
        if self.estimator is not None:
            model, features = clone(self.estimator), np.array(bags.texts, object)
        else:
            is_ratings = data.decisions.are_ratings
            model = Ridge(0.5) if is_ratings else LogisticRegression(C=10, max_iter=1000)
            features = tfidf(bags.phrases[0], data.train)
        with serial_blas:
            model.fit(features[data.train], data.decisions.values[data.train])
            return np.asarray(model.predict(features[data.test]))

    def _strongest_attack(self, bags: Bags) -> tuple[str, np.ndarray]:
        data, attackers = self.data, default_attackers(bags, self.seed)
        if isinstance(self.estimator, SentenceCNNBase):  # the paper's attacker is its CNN too
            network = SentenceCNNClassifier(**self.estimator.get_params(deep=False))
            attackers.append(Attacker("sentence CNN", network, np.array(bags.texts, object)))
        guesses = attack(attackers, data.protected.codes, self.schemes)
        name, (scores,) = strongest([guesses], data.protected.codes)
        return name, scores

    def _measurement(
        self, texts: list[str], predicted: np.ndarray, guesses: np.ndarray, attacker: str
    ) -> Measurement:
        weights, names = self.weights, self.data.protected.names
        true, ones = self.data.decisions.values[self.data.test], np.ones(len(texts))
        members = self.codes[:, None] == np.arange(len(names))
        figures: dict[str, Estimate] = {}
        if self.data.decisions.are_ratings:
            errors = np.abs(true - predicted)
            figures["mae"] = Estimate(bootstrap.ratio(weights, errors, ones))
        else:
            errors = (true != predicted).astype(float)
            figures["micro_f1"], figures["macro_f1"] = bootstrap.f1_scores(weights, true, predicted)

        figures["leakage_auc"] = Estimate(weighted_aucs(self.codes, guesses, weights))
        figures["leakage_micro_f1"], figures["leakage_macro_f1"] = bootstrap.f1_scores(
            weights, self.codes, likeliest(guesses, self.codes)
        )
        undefined: dict[str, None] = {}
        for name in self.gaps:
            found = rates(name, true, predicted, *self.outcomes, self.labels)
            figures[f"{name}_gap"] = bootstrap.gap(weights, found, members)
            for rate in found:
                for group in names[~members[rate.among].any(axis=0)]:
                    undefined[f"{rate.description} for {group}"] = None

        words = count_words(texts)
        shares = {
            "words_kept": (words, self.full_words),
            "empty_summaries": ((words == 0).astype(float), ones),
        }
        figures |= {k: Estimate(bootstrap.ratio(weights, *parts)) for k, parts in shares.items()}
        by_group = {"size": members.sum(axis=0)} | {
            name: bootstrap.ratio(members.T, *parts)
            for name, parts in {"error": (errors, ones), **shares}.items()
        }
        table = pd.DataFrame(by_group, pd.Index(names, name="group"))
        return Measurement(figures, table, attacker, list(undefined))
