"""GridSearchCV over alpha on real text, in each way, against each fold's own metrics."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from corpora import chicago, teaching
from harness import at_most, run, show
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score, mean_absolute_error
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer, metrics
from skfairsum.metrics._attackers import logistic_regression

ALPHAS = [0.5, 1]
OUTCOMES = {"pos_label": "Pass", "neg_label": "Fail"}
CLASS_GAPS = ("demographic_parity", "equalized_odds", "false_pass_rate", "false_fail_rate")


def scorers(is_ratings: bool, **column: str) -> dict[str, Any]:
    if is_ratings:
        gap = metrics.make_fairness_scorer("mae", **column)
        return {"utility": "neg_mean_absolute_error", "mae": gap}
    gaps = {name: metrics.make_fairness_scorer(name, **OUTCOMES, **column) for name in CLASS_GAPS}
    return {"utility": "f1_macro", **gaps, "leakage": metrics.make_leakage_scorer(**column)}


def worked_out(pipe: Pipeline, test: pd.DataFrame, is_ratings: bool) -> list[float]:
    pair, group = (test.decision, pipe.predict(test.text)), {"sensitive_features": test.group}
    if is_ratings:
        return [-mean_absolute_error(*pair), -metrics.mae_gap(*pair, **group)]
    gaps = [-getattr(metrics, f"{name}_gap")(*pair, **group, **OUTCOMES) for name in CLASS_GAPS]
    leakage = metrics.demographic_leakage(pipe[0].transform(test.text), **group)
    return [f1_score(*pair, average="macro"), *gaps, -leakage.auc]


def compare(table: pd.DataFrame, is_ratings: bool) -> None:
    folds = list(GroupKFold(3).split(table, None, table.subject))
    model = Ridge() if is_ratings else logistic_regression(C=10, max_iter=1000, tol=1e-6)
    with TemporaryDirectory() as cache:
        fairsum = FairSumTransformer(memory=cache, random_state=0)
        pipe = Pipeline([("fairsum", fairsum), ("tfidf", TfidfVectorizer()), ("model", model)])
        expected = []
        for alpha in ALPHAS:
            for train, test in ([table.iloc[rows] for rows in fold] for fold in folds):
                fitted = clone(pipe).set_params(fairsum__alpha=alpha)
                fitted.fit(train.text, train.decision, fairsum__sensitive_features=train.group)
                expected.append(worked_out(fitted, test, is_ratings))
        show(pd.DataFrame(expected, np.repeat(ALPHAS, len(folds)), list(scorers(is_ratings))))

        for routing, n_jobs in ((True, None), (False, None), (True, 2), (False, 2)):
            column = {} if routing else {"sensitive_column": "group"}
            pipe.set_params(fairsum__sensitive_column=column.get("sensitive_column"))
            scoring = scorers(is_ratings, **column)
            options = {"cv": folds, "refit": False, "n_jobs": n_jobs, "error_score": "raise"}
            search = GridSearchCV(pipe, {"fairsum__alpha": ALPHAS}, scoring=scoring, **options)
            with config_context(enable_metadata_routing=routing):
                if routing:
                    search.fit(table.text, table.decision, sensitive_features=table.group)
                else:
                    search.fit(table[["text", "group"]], table.decision)
            found = [
                [search.cv_results_[f"split{fold}_test_{name}"][candidate] for name in scoring]
                for candidate in range(len(ALPHAS))
                for fold in range(len(folds))
            ]
            way = f"{'routing' if routing else 'sensitive_column'}, n_jobs={n_jobs}"
            at_most(f"{way}, largest difference", np.abs(np.subtract(found, expected)).max(), 1e-6)


def inspections(folder: Path) -> None:
    compare(chicago(folder), is_ratings=False)


def reviews(folder: Path) -> None:
    compare(teaching(folder), is_ratings=True)


if __name__ == "__main__":
    run(__doc__, inspections, reviews)
