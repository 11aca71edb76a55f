"""A search never chooses among failed scores, and any function can be a scorer."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import demographic_parity_difference, demographic_parity_ratio
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations
from skfairsum.metrics import make_fairness_scorer, make_leakage_scorer, true_positive_rate_gap
from skfairsum.metrics._scorers import ScoringStopped

TEXTS, RATINGS, GENDER = make_evaluations(120, random_state=0)
GOOD = RATINGS > 3
PARITY = make_fairness_scorer("demographic_parity")


def search_with(scoring, fairsum=None, **settings):
    step = FairSumTransformer(selection="faithful", cv=None, **fairsum or {})
    pipe = Pipeline(
        [("fairsum", step), ("tfidf", TfidfVectorizer()), ("clf", LogisticRegression())]
    )
    return GridSearchCV(
        pipe, {"fairsum__alpha": [1]}, scoring=scoring, cv=2, refit=False, **settings
    )


@pytest.mark.parametrize(
    ("scoring", "n_jobs"),
    [(PARITY, 1), (PARITY, 2), (make_leakage_scorer(), 1), ({"a": "accuracy", "b": PARITY}, 1)],
)
def test_a_scorer_without_the_group_stops_the_search(scoring, n_jobs):
    with pytest.raises(ScoringStopped, match=r"search\.fit\(X, y, sensitive_features="):
        search_with(scoring, n_jobs=n_jobs).fit(TEXTS, GOOD, fairsum__sensitive_features=GENDER)


def test_it_is_an_ordinary_error_where_that_is_heard():
    with pytest.raises(ValueError, match="got no groups"):
        search_with(PARITY, error_score="raise").fit(
            TEXTS, GOOD, fairsum__sensitive_features=GENDER
        )


def test_a_scorer_finds_the_transformers_column():
    frame, column = pd.DataFrame({"text": TEXTS, "gender": GENDER}), {"sensitive_column": "gender"}
    scoring = {"found": PARITY, "told": make_fairness_scorer("demographic_parity", **column)}
    results = search_with(scoring, column).fit(frame, GOOD).cv_results_
    assert results["mean_test_found"] == results["mean_test_told"] < 0


@pytest.mark.filterwarnings("ignore:.*fewer than two groups")
def test_an_undefined_gap_stops_the_search():
    scorer = make_fairness_scorer("demographic_parity", sensitive_column="group")
    search = GridSearchCV(DummyClassifier(), {"strategy": ["prior"]}, scoring=scorer, cv=KFold(2))
    with pytest.raises(ScoringStopped, match="undefined in this fold"):
        search.fit(pd.DataFrame({"group": list("aaaabbbb")}), [0, 1] * 4)


def test_a_function_is_scored_so_that_greater_is_fairer():
    model = Pipeline([("tfidf", TfidfVectorizer()), ("clf", LogisticRegression())]).fit(TEXTS, GOOD)
    pair, group = (GOOD, model.predict(TEXTS)), {"sensitive_features": GENDER}

    def score(metric, **arguments):
        return make_fairness_scorer(metric, **arguments)(model, TEXTS, GOOD, **group)

    assert score(demographic_parity_difference) == pytest.approx(score("demographic_parity"))
    ratio = demographic_parity_ratio(*pair, **group)
    assert score(demographic_parity_ratio) == ratio > 0
    assert score(demographic_parity_ratio, greater_is_better=False) == -ratio
    rms = true_positive_rate_gap(*pair, **group, agg="rms")
    assert (
        score("true_positive_rate", agg="rms") == score(true_positive_rate_gap, agg="rms") == -rms
    )
    assert np.isfinite(rms)
