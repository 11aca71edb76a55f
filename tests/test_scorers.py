import pickle
import warnings
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_validate
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from skfairsum import FairSumCV, FairSumTransformer, SentenceCNNRegressor, TextScrubber, metrics
from skfairsum.metrics import (
    _leakage,
    best_within_tolerance,
    make_fairness_scorer,
    make_leakage_scorer,
)
from skfairsum.metrics._attackers import default_attackers
from tests.audits import quick_attacker  # noqa: F401

GAPS = ["demographic_parity", "equalized_odds", "false_pass_rate", "false_fail_rate"]
ALPHAS = [0, 1]


def pipeline(model, **parameters):
    fairsum = FairSumTransformer(selection="faithful", cv=None, **parameters)
    return Pipeline([("fairsum", fairsum), ("tfidf", TfidfVectorizer()), ("model", model)])


def scorers(**way):
    gaps = {name: make_fairness_scorer(name, pos_label="Pass", **way) for name in GAPS}
    return {"f1": "f1_macro", "leakage": make_leakage_scorer(**way), **gaps}


@pytest.fixture(scope="module")
def by_hand(reports, quick_attacker):  # noqa: F811
    texts, decisions, groups = reports
    scores = {}
    for fold, (train, test) in enumerate(KFold(2).split(texts)):
        for alpha in ALPHAS:
            pipe = pipeline(LogisticRegression(), alpha=alpha)
            pipe.fit(texts[train], decisions[train], fairsum__sensitive_features=groups[train])
            outcomes = (decisions[test], pipe.predict(texts[test]))
            found = {
                name: getattr(metrics, f"{name}_gap")(
                    *outcomes, sensitive_features=groups[test], pos_label="Pass"
                )
                for name in GAPS
            }
            summaries = pipe["fairsum"].transform(texts[test])
            found["leakage"] = metrics.demographic_leakage(summaries, groups[test]).auc
            for name, value in found.items():
                scores.setdefault(f"split{fold}_test_{name}", []).append(-value)
    return scores


@pytest.mark.parametrize("way", ["routing", "column"])
def test_each_folds_score_is_the_metric_on_that_fold(reports, by_hand, way):
    texts, decisions, groups = reports
    column = {"sensitive_column": "group"} if way == "column" else {}
    search = GridSearchCV(
        pipeline(LogisticRegression(), **column),
        {"fairsum__alpha": ALPHAS},
        scoring=pickle.loads(pickle.dumps(scorers(**column))),
        refit=best_within_tolerance("f1", "leakage", 0.05),
        cv=KFold(2),
        error_score="raise",
    )
    if column:
        search.fit(pd.DataFrame({"notes": texts, "group": groups}), decisions)
    else:
        with config_context(enable_metadata_routing=True):
            search.fit(texts, decisions, sensitive_features=groups)
    for name, expected in by_hand.items():
        np.testing.assert_allclose(search.cv_results_[name], expected, err_msg=name)
    assert search.best_params_ == {"fairsum__alpha": 1}


def test_worker_processes_give_the_same_scores(reports, monkeypatch):
    monkeypatch.setattr(_leakage, "default_attackers", default_attackers)  # as in a worker
    texts, decisions, groups = (column[:160] for column in reports)
    options = {"cv": 2, "params": {"sensitive_features": groups}, "error_score": "raise"}
    scoring = {"leakage": make_leakage_scorer(), "gap": scorers()["demographic_parity"]}
    pipe = pipeline(LogisticRegression())
    with config_context(enable_metadata_routing=True):
        here, there = (
            cross_validate(pipe, texts, decisions, scoring=scoring, n_jobs=n_jobs, **options)
            for n_jobs in (None, 2)
        )
    for name in scoring:
        np.testing.assert_allclose(there[f"test_{name}"], here[f"test_{name}"])


def test_subjects_reach_the_leakage_scorer_inside_a_column_transformer(reviews):
    texts, ratings, gender = reviews
    frame, subjects = pd.DataFrame({"notes": texts}), np.arange(400) // 2
    branch = make_pipeline(
        FairSumTransformer(0, selection="faithful", length=1.0, cv=None), TfidfVectorizer()
    )
    with config_context(enable_metadata_routing=True):
        result = cross_validate(
            make_pipeline(ColumnTransformer([("text", branch, "notes")]), Ridge()),
            frame,
            ratings,
            scoring={"leakage": make_leakage_scorer(), "gap": make_fairness_scorer("mae")},
            params={"sensitive_features": gender, "groups": subjects},
            cv=GroupKFold(2),
            error_score="raise",
            return_indices=True,
            return_estimator=True,
        )
    rows = result["indices"]["test"][0]
    leakage = metrics.demographic_leakage(texts[rows], gender[rows], groups=subjects[rows])
    predicted = result["estimator"][0].predict(frame.iloc[rows])
    gap = metrics.mae_gap(ratings[rows], predicted, sensitive_features=gender[rows])
    assert (result["test_leakage"][0], result["test_gap"][0]) == (-leakage.auc, -gap)


def test_a_weighted_search_weights_the_gap():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.random(60), "group": rng.integers(2, size=60)})
    y, weights = rng.random(60), rng.random(60)
    scorer = make_fairness_scorer("mae", sensitive_column="group")
    train, test = np.arange(30), np.arange(30, 60)
    search = GridSearchCV(Ridge(), {}, scoring=scorer, cv=[(train, test)], error_score="raise")
    model = clone(Ridge()).fit(X[:30], y[:30], weights[:30])
    expected = metrics.mae_gap(
        y[30:], model.predict(X[30:]), sensitive_features=X.group[30:], sample_weight=weights[30:]
    )
    assert search.fit(X, y, sample_weight=weights).best_score_ == pytest.approx(-expected)


@pytest.mark.parametrize("scorer", [make_fairness_scorer("mae"), make_leakage_scorer()])
def test_a_scorer_with_no_groups_shows_both_ways(reviews, scorer):
    search = GridSearchCV(pipeline(Ridge()), {}, scoring=scorer, cv=2, error_score="raise")
    with pytest.raises(ValueError, match=r"(?s)enable_metadata_routing.*sensitive_column"):
        search.fit(*reviews[:2], fairsum__sensitive_features=reviews[2])


def test_misuse_is_refused(reviews):
    with pytest.raises(ValueError, match="'demographic_parity'"):
        make_fairness_scorer("parity")
    with pytest.raises(TypeError, match="pos_label"):
        make_fairness_scorer("calibration", positive="Pass")
    with pytest.raises(ValueError, match="'worst_case'"):
        make_leakage_scorer(agg="max")
    with pytest.raises(ValueError, match="No text reaches"):
        make_leakage_scorer()(Ridge(), np.ones((400, 2)), sensitive_features=reviews[2])
    hidden = TransformedTargetRegressor(pipeline(Ridge()))
    with pytest.raises(ValueError, match="out of reach inside this TransformedTargetRegressor"):
        make_leakage_scorer()(hidden, reviews[0], sensitive_features=reviews[2])


@pytest.mark.parametrize(("tolerance", "chosen"), [(0, 0), (0.02, 1), (0.1, 2), (9, 3)])
def test_best_within_tolerance(tolerance, chosen):
    results = {
        "mean_test_error": [-0.30, -0.32, -0.40, -0.90, np.nan, -0.30],
        "mean_test_gap": [-0.3, -0.2, -0.1, 0, 0, np.nan],
    }
    refit = pickle.loads(pickle.dumps(best_within_tolerance("error", "gap", tolerance)))
    assert refit(results) == chosen


@pytest.mark.parametrize(
    ("key", "uncut", "cutting"),
    [
        ("fairsum__alpha", 0, 1),
        ("fairsum__length", 1.0, 0.5),
        ("fairsum", "passthrough", FairSumTransformer()),
    ],
)
def test_choosing_a_candidate_that_cuts_nothing_warns(key, uncut, cutting):
    params = [{key: uncut}, {key: cutting}]
    results = {"params": params, "mean_test_f1": [0.9, 0.8], "mean_test_gap": [-0.2, -0.1]}
    with pytest.warns(UserWarning, match="cuts nothing"):
        assert best_within_tolerance("f1", "gap", 0.05)(results) == 0
    with warnings.catch_warnings(action="error"):
        assert best_within_tolerance("f1", "gap", 0.2)(results) == 1


def test_the_leakage_scorer_reaches_into_frozen_steps_and_searches(reviews):
    fairsum = FairSumTransformer(selection="faithful")
    search = FairSumCV(fairsum, max_leakage=0.9)
    search.best_estimator_ = fairsum.fit(*reviews)
    texts, _, gender = (column[:100] for column in reviews)
    expected = -metrics.demographic_leakage(search.transform(texts), gender).auc
    pipe = Pipeline([("fairsum", FrozenEstimator(search)), ("model", Ridge())])
    assert make_leakage_scorer()(pipe, texts, sensitive_features=gender) == expected


def test_best_within_tolerance_refuses_to_guess():
    results = {"mean_test_f1": [0.9, 0.8], "mean_test_gap": [np.nan, np.nan]}
    with pytest.raises(ValueError, match="NaN"):
        best_within_tolerance("f1", "gap", 0.1)(results)
    with pytest.raises(ValueError, match="'f1', 'gap'"):
        best_within_tolerance("accuracy", "gap", 0.1)(results)


class RoutedGradient(ExponentiatedGradient):
    __metadata_request__fit: ClassVar = {"sensitive_features": True}


@pytest.mark.parametrize("way", ["routing", "column", "two columns"])
@pytest.mark.parametrize("mitigator", ["thresholds", "gradient"])
def test_a_pipeline_may_end_in_a_mitigator(reviews, mitigator, way):
    texts, ratings, gender = (column[:160] for column in reviews)
    frame = pd.DataFrame({"notes": texts, "gender": gender, "site": np.arange(160) % 2})
    y, columns = 1 * (ratings > np.median(ratings)), ["gender", "site"][: 1 + ("two" in way)]
    if mitigator == "thresholds":
        with config_context(enable_metadata_routing=True):
            model = ThresholdOptimizer(estimator=LogisticRegression())
            model.set_fit_request(sensitive_features=True)
    else:
        model = RoutedGradient(LogisticRegression(), DemographicParity(), max_iter=2)
    vectors = ColumnTransformer([("text", TfidfVectorizer(), "notes")])
    dense = FunctionTransformer(lambda X: X.toarray() if hasattr(X, "toarray") else X)
    pipe = Pipeline([("vectors", vectors), ("dense", dense), ("model", model)])
    is_routed, groups = way == "routing", frame[columns]
    scorer = make_fairness_scorer("equalized_odds", sensitive_column=None if is_routed else columns)
    search = GridSearchCV(pipe, {}, scoring=scorer, cv=[(np.arange(160),) * 2], error_score="raise")
    with config_context(enable_metadata_routing=is_routed):
        search.fit(frame, y, **{"model__" * (not is_routed) + "sensitive_features": groups})
    asked = {"sensitive_features": groups} if mitigator == "thresholds" else {}
    predicted = search.best_estimator_.predict(frame, random_state=0, **asked)
    expected = -metrics.equalized_odds_gap(y, predicted, sensitive_features=groups)
    assert search.best_score_ == expected < 0
    assert scorer(FrozenEstimator(search), frame, y, sensitive_features=groups) == expected


def test_a_search_compares_fairsum_with_passthrough(reviews):
    texts, ratings, gender = reviews
    train, test = np.arange(250), np.arange(250, 400)
    fairsum = FairSumTransformer(selection="faithful", sensitive_column="gender")
    steps = ["passthrough", TextScrubber(text_column="notes"), fairsum]
    notes = FunctionTransformer(lambda X: X["notes"] if X.ndim == 2 else X)
    search = GridSearchCV(
        make_pipeline("passthrough", notes, TfidfVectorizer(), Ridge()),
        {"passthrough": steps},
        scoring=make_leakage_scorer(sensitive_column="gender"),
        cv=[(train, test)],
        refit=False,
        error_score="raise",
    )
    search.fit(pd.DataFrame({"notes": texts, "gender": gender}), ratings)
    full, scrubbed, cut = -search.cv_results_["mean_test_score"]
    assert full == metrics.demographic_leakage(texts[test], gender[test]).auc
    assert (
        scrubbed
        == metrics.demographic_leakage(TextScrubber().transform(texts[test]), gender[test]).auc
    )
    assert cut < full - 0.1


def lengths(texts):
    return np.array([[len(text)] for text in texts])


@pytest.mark.parametrize(
    ("steps", "is_read"),
    [
        ([("plain", TfidfVectorizer(), "plain"), ("city", OneHotEncoder(), ["telling"])], False),
        ([("plain", TfidfVectorizer(), "plain"), ("telling", TfidfVectorizer(), "telling")], True),
        ([("plain", TfidfVectorizer(), "plain"), ("none", OneHotEncoder(), [])], False),
        ([("own", FunctionTransformer(lengths), "telling")], True),
        ([("both", make_union(TfidfVectorizer(), "drop", TfidfVectorizer()), "telling")], True),
    ],
    ids=["a category", "a second text", "dropped", "an embedding", "a union"],
)
def test_the_leakage_scorer_reads_every_text_that_the_model_does(steps, is_read):
    groups = np.arange(60) % 2
    frame = pd.DataFrame({"plain": "all is well", "telling": np.where(groups, "north", "east")})
    pipe = make_pipeline(ColumnTransformer(steps), Ridge()).fit(frame, np.arange(60))
    assert make_leakage_scorer()(pipe, frame, sensitive_features=groups) == (
        -1 if is_read else -0.5
    )


def test_the_leakage_scorer_reads_a_text_models_column_and_takes_the_worst_case():
    groups = np.arange(60) % 3
    frame = pd.DataFrame({"notes": np.where(groups, "north", "east"), "group": groups})
    mean, worst = (
        make_leakage_scorer(sensitive_column="group", agg=agg)(SentenceCNNRegressor(), frame)
        for agg in ("mean", "worst_case")
    )
    assert worst == -1 < mean < -0.7


@pytest.mark.parametrize("make", [make_leakage_scorer, partial(make_fairness_scorer, "mae")])
def test_rows_with_no_group_are_left_out_with_a_count(reviews, make):
    texts, ratings, gender = (column[:100] for column in reviews)
    pipe = make_pipeline(TfidfVectorizer(), Ridge()).fit(texts, ratings)
    expected = make()(pipe, texts[7:], ratings[7:], sensitive_features=gender[7:])
    with pytest.warns(UserWarning, match="leaves out 7 of 100 rows"):
        assert (
            make()(pipe, texts, ratings, sensitive_features=[None] * 7 + [*gender[7:]]) == expected
        )
    with pytest.raises(ValueError, match="missing in every row"):
        make()(pipe, texts, ratings, sensitive_features=[None] * 100)
