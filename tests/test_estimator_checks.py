"""scikit-learn's estimator checks, for estimators whose input is text."""

import inspect
import pickle
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks, estimator_html_repr, get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from skfairsum import (
    FairSumTransformer,
    Redactor,
    SentenceCNNClassifier,
    SentenceCNNRegressor,
    TextScrubber,
)
from skfairsum.datasets import make_evaluations
from tests.helpers import BRIEF, QUICK

TEXTS, RATINGS, GENDER = make_evaluations(150, random_state=0)
ESTIMATORS = {
    "paper": FairSumTransformer(**BRIEF),
    "balanced": FairSumTransformer(selection="balanced", **BRIEF),
    "faithful": FairSumTransformer(selection="faithful", scrubber=TextScrubber()),
    "classifier": SentenceCNNClassifier(**QUICK),
    "regressor": SentenceCNNRegressor(**QUICK),
    "scrubber": TextScrubber(extra_words=["beard"]),
    "redactor": Redactor(always_drop="beard", always_mask={"work": "exam"}),
}


def labels(estimator):
    y = np.where(RATINGS > 3, "good", "poor") if is_classifier(estimator) else RATINGS.copy()
    return (y, GENDER.copy()) if has_fit_parameter(estimator, "sensitive_features") else (y,)


def fit(estimator, X=TEXTS):
    return estimator.fit(X, *labels(estimator))


def output(estimator, X=TEXTS):
    name = next(n for n in ("transform", "predict_proba", "predict") if hasattr(estimator, n))
    return np.asarray(getattr(estimator, name)(X))


@pytest.fixture(scope="module", params=ESTIMATORS)
def fitted(request):
    return fit(clone(ESTIMATORS[request.param]))


@pytest.fixture
def estimator(fitted):
    return clone(fitted)


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_mixin_order",
        "check_valid_tag_types",
    ],
)
def test_scikit_learns_checks_that_need_no_data(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


def test_tags_and_signature(estimator):
    assert get_tags(estimator).input_tags.string
    assert list(inspect.signature(estimator.fit).parameters)[:2] == ["X", "y"]
    assert type(estimator).__name__ in estimator_html_repr(estimator)


def test_unfitted_use_raises(estimator):
    if get_tags(estimator).requires_fit:
        with pytest.raises(NotFittedError):
            output(estimator)
    else:
        assert len(output(estimator)) == len(TEXTS)


def test_fit_changes_only_fitted_attributes(estimator):
    parameters, X, given = estimator.get_params(), TEXTS.copy(), labels(estimator)
    pickled = pickle.dumps(parameters)
    generators = pickle.dumps((np.random.get_state(), random.getstate()))  # noqa: NPY002
    assert estimator.fit(X, *given) is estimator
    check_is_fitted(estimator)
    assert pickle.dumps(estimator.get_params()) == pickled
    assert all(n in parameters or n[0] == "_" or n[-1] == "_" for n in vars(estimator))
    np.testing.assert_equal((X, *given), (TEXTS, *labels(estimator)))
    assert pickle.dumps((np.random.get_state(), random.getstate())) == generators  # noqa: NPY002


def test_a_refit_forgets_the_last_fit_and_repeats_exactly(estimator, fitted):
    fit(fit(estimator, TEXTS[::-1]))
    np.testing.assert_array_equal(output(estimator), output(fitted))


def test_use_changes_nothing(fitted):
    before = dict(vars(fitted))
    output(fitted)
    assert vars(fitted).keys() == before.keys()
    assert all(value is before[name] for name, value in vars(fitted).items())


def test_pickles_are_faithful_and_hold_no_text(fitted):
    content = pickle.dumps(fitted)
    np.testing.assert_array_equal(output(pickle.loads(content)), output(fitted))
    assert b"textbook" not in content
    assert len(content) < 500_000


def test_order_and_batch_do_not_matter(fitted):
    expected = output(fitted)
    np.testing.assert_array_equal(output(fitted, TEXTS[::-1]), expected[::-1])
    for row in range(10):
        np.testing.assert_array_equal(output(fitted, TEXTS[[row]]), expected[[row]])


CONTAINERS = [
    list,
    tuple,
    lambda texts: texts.astype(str),
    lambda texts: texts[:, None],
    lambda texts: pd.Series(texts, index=np.arange(len(texts))[::-1]),
    lambda texts: pd.Series(texts, dtype="string"),
    lambda texts: pd.Series(texts, dtype="category"),
    lambda texts: pd.DataFrame({"notes": texts}),
    lambda texts: pl.Series(list(texts)),
    lambda texts: pl.DataFrame({"notes": list(texts)}),
]


@pytest.mark.filterwarnings("ignore:The group looks independent")
def test_containers_are_equivalent(estimator):
    """On few texts and in one epoch, since nothing need be learned."""
    texts, given = TEXTS[:40], [column[:40] for column in labels(estimator)]
    if "max_epochs" in estimator.get_params() and getattr(estimator, "selection", "") != "faithful":
        estimator.set_params(max_epochs=1)
    expected = output(estimator.fit(texts, *given), texts)
    for container in CONTAINERS:
        X = container(texts)
        np.testing.assert_array_equal(output(clone(estimator).fit(X, *given), X), expected)


def test_missing_and_blank_texts_keep_their_places(fitted):
    results = output(fitted, [None, np.nan, pd.NA, "", TEXTS[0]])
    np.testing.assert_array_equal(results, output(fitted, ["", "", "", "", TEXTS[0]]))
    assert len(output(fitted, [])) == 0


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("One text.", "single string"),
        (np.arange(150.0), "must hold texts"),
        (np.ones((150, 3)), "has shape"),
        (pd.DataFrame({"a": TEXTS, "b": TEXTS}), "text_column"),
        (["x" * 2_000_001] * 150, "limit of 2,000,000"),
    ],
)
def test_bad_texts_are_refused(estimator, fitted, X, message):
    with pytest.raises(ValueError, match=message):
        fit(estimator, X)
    with pytest.raises(ValueError, match=message):
        output(fitted, X)


def test_each_kind_keeps_its_contract(estimator, fitted):
    y = labels(estimator)[0]
    if is_classifier(fitted):
        probabilities = fitted.predict_proba(TEXTS)
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)
        assert list(fitted.predict(TEXTS)) == list(fitted.classes_[probabilities.argmax(axis=1)])
        assert fitted.score(TEXTS, y) > 0.85
    elif is_regressor(fitted):
        assert fitted.score(TEXTS, y) > 0.7
    else:
        if isinstance(estimator, FairSumTransformer):
            estimator.set_params(cv=None)
        assert list(estimator.fit_transform(TEXTS, *labels(estimator))) == list(output(fitted))
        assert len(fitted.get_feature_names_out()) == 1
