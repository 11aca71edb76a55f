"""FairSum beside other ways to a fairer classifier of the inspection reports.

The decision is whether an establishment did not fail, and the group is whether its neighbourhood
is mostly White. One half of the establishments trains, and the other is tested against its true
results. Biased labels fail 40% of the training half's passes outside White neighbourhoods.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from corpora import chicago, halves
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.preprocessing import CorrelationRemover
from harness import run
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from skfairsum import FairSumTransformer
from skfairsum._core.auc import weighted_aucs
from skfairsum._transformer import CrossFit
from skfairsum.evaluation._bootstrap import Estimate, Gap, ratio, resample, resampled_rates
from skfairsum.metrics._attackers import (
    Attacker,
    attack,
    default_attackers,
    logistic_regression,
    stratified_folds,
)
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._gaps import rates
from skfairsum.metrics._leakage import ROLES, Exposure

SEED, FAILED_UNFAIRLY, WORDS_DROPPED = 0, 0.4, 0.3
RULES = {"paper": [{}], "balanced": [{}, {"alpha": 0.6}], "faithful": [{}, {"length": 0.3}]}
MODEL = logistic_regression(C=10, max_iter=1000)
DROPPING = "Dropping the telling words"

Figures = dict[str, Estimate]


@dataclass(frozen=True, eq=False)
class Half:
    texts: list[str]
    passed: np.ndarray
    is_white: np.ndarray  # as 0 and 1
    subjects: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame) -> Half:
        passed, is_white = table["decision"] != "Fail", table["group"] == "White"
        subjects = pd.factorize(table["subject"])[0]
        return cls(list(table["text"]), passed.to_numpy(int), is_white.to_numpy(int), subjects)


class Comparison:
    def __init__(self, table: pd.DataFrame, is_biased: bool) -> None:
        self.train, self.test = (Half.of(table.iloc[rows]) for rows in halves(table, SEED))
        is_unlucky = np.random.default_rng(SEED).random(len(self.train.texts)) < FAILED_UNFAIRLY
        self.labels = self.train.passed * ~(is_biased & is_unlucky & (self.train.is_white == 0))
        self.weights = resample(self.test.subjects, np.ones(len(self.test.texts), bool), SEED)

    def rows(self) -> Iterator[tuple[str, Figures]]:
        full = _tfidf(self.train.texts, self.test.texts)
        leakage = self._leakage(default_attackers(Bags(self.test.texts), SEED))
        yield "Full text", leakage | self._plain(*full)
        for constraint in ("demographic_parity", "equalized_odds"):
            name = f"`ThresholdOptimizer`, {constraint.replace('_', ' ')}"
            yield name, leakage | self._thresholded(*full, constraint)
        yield "`CorrelationRemover`", self._decorrelated(*full)
        for name, train, test in self._versions():
            leakage = self._leakage(default_attackers(Bags(test), SEED))
            features = _tfidf(train, test)
            yield name, leakage | self._plain(*features)
            if name != DROPPING:
                figures = self._thresholded(*features, "demographic_parity")
                yield f"{name}, then `ThresholdOptimizer`", leakage | figures

    def _versions(self) -> Iterator[tuple[str, list[str], list[str]]]:
        """What each step before the vectorizer makes of the training and the test texts."""
        train, test = self.train, self.test
        vectorizer = TfidfVectorizer(min_df=3, sublinear_tf=True)
        telling = f_classif(vectorizer.fit_transform(train.texts), train.is_white)[0]
        is_telling = telling > np.quantile(telling, 1 - WORDS_DROPPED)
        dropped = list(vectorizer.get_feature_names_out()[is_telling])
        rest = TfidfVectorizer(stop_words=dropped).build_analyzer()
        yield DROPPING, *([" ".join(rest(text)) for text in half.texts] for half in (train, test))
        for rule, changes in RULES.items():
            fairsum = FairSumTransformer(selection=rule, random_state=SEED)
            # What fit_transform gives, without training again for each length.
            crossed = CrossFit.fit(
                fairsum, train.texts, self.labels, train.is_white, groups=train.subjects
            )
            for change in changes:
                name = ", ".join([rule.capitalize(), *(f"`{k}={v}`" for k, v in change.items())])
                summaries = crossed.explanation(**change).summaries
                yield name, summaries, list(fairsum.set_params(**change).transform(test.texts))

    def _plain(self, train: Any, test: Any) -> Figures:
        return self._outcomes(MODEL.fit(train, self.labels).predict(test))

    def _thresholded(self, train: Any, test: Any, constraint: str) -> Figures:
        """The thresholds are set on held-out scores: the model's own training scores mislead."""
        folds = stratified_folds(self.labels, self.train.subjects, 5, SEED)
        held_out = cross_val_predict(
            MODEL, train, self.labels, cv=folds, method="decision_function"
        )
        scores = MODEL.fit(train, self.labels).decision_function(test)
        optimizer = ThresholdOptimizer(estimator=LogisticRegression(), constraints=constraint)
        optimizer.fit(held_out[:, None], self.labels, sensitive_features=self.train.is_white)
        given = {"sensitive_features": self.test.is_white, "random_state": SEED}
        return self._outcomes(optimizer.predict(scores[:, None], **given))

    def _decorrelated(self, train: Any, test: Any) -> Figures:
        """It gives numbers and no text, so the attackers get those numbers."""
        remover = CorrelationRemover(sensitive_feature_ids=[0])
        train = remover.fit_transform(np.c_[self.train.is_white, train.toarray()])
        test = remover.transform(np.c_[self.test.is_white, test.toarray()])
        models = {
            "linear": logistic_regression(C=3, class_weight="balanced", max_iter=1000),
            "trees": ExtraTreesClassifier(60, min_samples_leaf=3, random_state=SEED),
        }
        attackers = [Attacker(name, model, test) for name, model in models.items()]
        return self._leakage(attackers) | self._plain(train, test)

    def _leakage(self, attackers: list[Attacker]) -> Figures:
        codes = self.test.is_white
        folds = stratified_folds(codes, self.test.subjects, 3, SEED)
        (scores,) = Exposure([attack(attackers, codes, {"": folds})], codes).strongest()[1]
        aucs = weighted_aucs(codes, scores, self.weights)[:, 1]
        return {"Leakage": Estimate(np.clip(aucs[0] + np.sqrt(ROLES) * (aucs - aucs[0]), 0, 1))}

    def _outcomes(self, predicted: np.ndarray) -> Figures:
        test, weights = self.test, self.weights
        is_right = predicted == test.passed
        figures = {"Accuracy": Estimate(ratio(weights, is_right, np.ones(len(is_right))))}
        for name, gap in (("Parity gap", "demographic_parity"), ("Odds gap", "equalized_odds")):
            found = rates(gap, test.passed, predicted)
            members = np.eye(2)[test.is_white]
            tables = [resampled_rates(one, members, test.subjects, weights, SEED) for one in found]
            figures[name] = Gap.of(tables, 1)
        return figures


def _tfidf(train: list[str], test: list[str]) -> tuple[Any, Any]:
    vectorizer = TfidfVectorizer(min_df=3, sublinear_tf=True)
    return vectorizer.fit_transform(train), vectorizer.transform(test)


def _print(name: str, figures: Figures) -> None:
    """A row of a Markdown table: the AUC as it is, and the rest in points."""
    cells = []
    for column, figure in figures.items():
        scale, digits = (1, 2) if column == "Leakage" else (100, 1)
        numbers = (f"{scale * x:.{digits}f}" for x in (figure.value, figure.low, figure.high))
        cells.append("{} ({} to {})".format(*numbers))
    print("|", " | ".join([name, *cells]), "|", flush=True)


def _compare(folder: Path, is_biased: bool) -> None:
    comparison, rows = Comparison(chicago(folder), is_biased), {}
    test = comparison.test
    true_gap = np.ptp([test.passed[test.is_white == group].mean() for group in (0, 1)])
    print(f"{len(test.texts):,} test texts, whose true parity gap is {100 * true_gap:.1f}.\n")
    print("| | Leakage | Accuracy | Parity gap | Odds gap |\n" + "| --- " * 5 + "|")
    for name, figures in comparison.rows():
        _print(name, figures)
        rows[name] = figures
    print(f"\nEach less the row {DROPPING!r}, with paired intervals:")
    baseline = rows.pop(DROPPING)
    for name, figures in rows.items():
        _print(name, {column: figures[column] - baseline[column] for column in figures})


def true_labels(folder: Path) -> None:
    _compare(folder, is_biased=False)


def biased_labels(folder: Path) -> None:
    _compare(folder, is_biased=True)


if __name__ == "__main__":
    run(__doc__, true_labels, biased_labels)
