"""Describe the estimators and the data, so that an audit can be repeated."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from skfairsum._core.cache import digest
from skfairsum._core.validation import as_list, is_frame
from skfairsum._scrubber import TextScrubber, described
from skfairsum.criteria.matching import NamedPattern
from skfairsum.evaluation.protocol.dataset import Dataset
from skfairsum.metrics._composite import steps_of

_LONGEST_PATTERN = 200


def attribute_name(sensitive_features: Any, parameters: Mapping[str, Any]) -> str | None:
    """What the user calls the protected attribute."""
    if is_frame(sensitive_features):
        names = list(sensitive_features.columns)
    elif isinstance(sensitive_features, Mapping):
        names = list(sensitive_features)
    else:
        name = getattr(sensitive_features, "name", None)  # of a pandas or Polars Series
        names = as_list(name or parameters.get("sensitive_column"))
    return " & ".join(map(str, names)) or None


def describe(estimator: BaseEstimator) -> list[dict[str, Any]]:
    steps = (s.estimator if isinstance(s, FrozenEstimator) else s for s in steps_of(estimator))
    return [*map(_step, steps)]


def _step(step: Any) -> dict[str, Any]:
    parameters = step.get_params(deep=False) if isinstance(step, BaseEstimator) else {}
    if isinstance(step, TextScrubber):
        parameters = described(step)  # without the names that it was given
    return {"class": type(step).__name__} | _briefly(parameters)


def _briefly(value: Any) -> Any:
    """The patterns of a criteria file can fill pages, so a long one stands as its hash."""
    if type(value) is dict:
        return {key: _briefly(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [*map(_briefly, value)]
    if isinstance(value, BaseEstimator):
        return _step(value)
    if isinstance(value, NamedPattern) and len(value.pattern) > _LONGEST_PATTERN:
        return f"{value.name} (hash {digest(value.pattern)[:12]})"
    return value


def describe_data(splits: Sequence[Dataset]) -> dict[str, Any]:
    data = splits[0]
    labels = (data.decisions.values.tolist(), data.protected.values.tolist())
    return {
        "training_texts": len(data.train),
        "test_texts": len(data.test),
        "subjects": len(pd.unique(data.names)),
        "tested_subjects": len(pd.unique(data.names[np.hstack([one.test for one in splits])])),
        "texts_without_group": data.n_without_group,
        "splits": len(splits),
        "task": data.decisions.task,
        "sha256": digest((data.texts, *labels, data.subjects)),
        "split_sha256": digest(tuple(rows for one in splits for rows in (one.train, one.test))),
    }
