"""The paper's protocol: train fresh models on one version of the texts, and test them on it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import OneHotEncoder, SplineTransformer
from sklearn.utils import _safe_indexing  # documented, despite its name

from skfairsum._base import SentenceCNNBase
from skfairsum._core.runtime import serial_blas
from skfairsum._predictors import SentenceCNNClassifier
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._fidelity import Quotes, tone_errors
from skfairsum.evaluation._versions import Version
from skfairsum.metrics._attackers import (
    Attacker,
    Guesses,
    MeaningAttacker,
    attack,
    default_attackers,
    held_out_schemes,
    logistic_regression,
)
from skfairsum.metrics._bags import Bags, tfidf
from skfairsum.metrics._pipelines import Predictor, fit_steps, predict_steps, working_steps

HITS = "hits ("  # opens the name of a criterion's column


class Observation(NamedTuple):
    """What one split shows of one version."""

    table: pd.DataFrame  # a row for each test text: its prediction, length and fidelity
    unseen: Guesses  # the attackers' guesses for the test texts
    fitted: Guesses | None = None  # and for the texts that the summarizer was fitted on


def observe(
    version: Version,
    data: Dataset,
    predictor: Predictor | None,
    meaning: MeaningAttacker | None = None,
    attacks_fitted: bool = True,
) -> Observation:
    bags, codes = version.bags, data.protected.codes
    attackers = default_attackers(bags, data.seed)
    model: Any = predictor and working_steps(predictor.estimator)[0]
    if isinstance(model, SentenceCNNBase):  # the paper's attacker is its CNN too
        network = SentenceCNNClassifier(**model.get_params(deep=False))
        attackers.append(Attacker("sentence CNN", network, np.array(bags.texts, object)))
    if meaning:
        attackers.append(meaning(bags))
    table = _table(version, data, _predict(version.cross_fitted or bags, data, predictor))
    sides = [(data.train, data.test), (data.test, data.train)][: 1 + attacks_fitted]
    schemes = (held_out_schemes(side, codes, data.subjects, data.seed) for side in sides)
    return Observation(table, *(attack(attackers, codes, one) for one in schemes))


def observe_empty(data: Dataset) -> Observation:
    """No text at all: the best constant guess of the decision and of the group."""
    model = DummyRegressor(strategy="median") if data.decisions.are_ratings else DummyClassifier()
    predicted = model.fit(data.train, data.decisions.values[data.train]).predict(data.test)
    version = Version(Bags([""] * len(data.texts)), data.bags, Quotes(quoted=0))
    guesses = (
        Guesses(rows, {"none": np.zeros((len(rows), len(data.protected.names)))})
        for rows in (data.test, data.train)
    )
    return Observation(_table(version, data, predicted), *guesses)


def guess_from_decision(data: Dataset) -> Guesses:
    """An attack that sees each text's decision, and none of its words."""
    coder = SplineTransformer() if data.decisions.are_ratings else OneHotEncoder()
    features = coder.fit_transform(data.decisions.values[:, None])
    attacker = Attacker("decision", LogisticRegression(class_weight="balanced"), features)
    return attack([attacker], data.protected.codes, {"": [(data.train, data.test)]})


def _predict(bags: Bags, data: Dataset, predictor: Predictor | None) -> np.ndarray:
    if predictor is None:
        is_ratings = data.decisions.are_ratings
        model = Ridge(0.5) if is_ratings else logistic_regression(C=10, max_iter=1000)
        X = tfidf(bags.phrases[0], data.train)
    else:
        model, X = clone(predictor.estimator), np.array(bags.texts, object)
        if predictor.reads_frame and data.text_column is not None:
            X = _with_column(data.X, data.text_column, [*bags.texts])
    with serial_blas:
        fit_steps(model, _safe_indexing(X, data.train), *data.training_labels)
        groups = data.protected.values[data.test]
        return np.asarray(predict_steps(model, _safe_indexing(X, data.test), groups, data.seed))


def _with_column(frame: Any, name: Any, texts: list[str]) -> Any:
    """A copy of a pandas or Polars frame with other texts."""
    if not isinstance(frame, pd.DataFrame):
        return frame.with_columns(type(frame[name])(name, texts))
    frame = frame.copy()
    frame[name] = texts
    return frame


def _table(version: Version, data: Dataset, predicted: np.ndarray) -> pd.DataFrame:
    columns = {
        "words": version.bags.n_words,
        "full_words": data.bags.n_words,
        "tone_error": tone_errors(version.uncut, version.bags, data.decisions, data.train),
        **version.quotes._asdict(),
        **{f"{HITS}{name})": counts for name, counts in version.hits.items()},
    }
    return pd.DataFrame(columns).iloc[data.test].assign(predicted=predicted)
