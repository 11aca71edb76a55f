"""Describe the estimators and the data, so that an audit can be repeated."""

import math
import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from skfairsum._core.cache import digest
from skfairsum._core.validation import as_list, is_frame
from skfairsum._core.versions import versions
from skfairsum._scrubber import TextScrubber, described
from skfairsum.criteria.matching import NamedPattern
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._fidelity import FEWEST_FOR_PHRASES
from skfairsum.evaluation._measurement import FEWEST_QUOTED, tone_limit
from skfairsum.evaluation._verdict import FEWEST_TO_LEARN_FROM
from skfairsum.metrics._pipelines import parameters_of, steps_of

_LONGEST_PATTERN = 200


def provenance_of(
    settings: dict[str, Any], splits: Sequence[Dataset], source: Any, attribute: str | None
) -> dict[str, Any]:
    data = splits[0]
    labels = (data.decisions.values.tolist(), data.protected.values.tolist())
    about = {
        "source": source and os.fspath(source),
        "attribute": attribute,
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
    limits = {
        "tone_error": tone_limit(data),
        "parts_quoted": FEWEST_QUOTED,
        "texts_to_learn_from": FEWEST_TO_LEARN_FROM,
        "texts_for_phrases": FEWEST_FOR_PHRASES,
    }
    found = {"date": date.today().isoformat(), "settings": settings, "data": about}
    return plain(found | {"limits": limits, "versions": versions()})


def attribute_name(sensitive_features: Any, summarizers: Sequence[BaseEstimator]) -> str | None:
    """What the user calls the protected attribute."""
    if is_frame(sensitive_features):
        names = list(sensitive_features.columns)
    elif isinstance(sensitive_features, Mapping):
        names = list(sensitive_features)
    else:
        name = getattr(sensitive_features, "name", None)  # of a pandas or Polars Series
        names = as_list(name or parameters_of(summarizers).get("sensitive_column"))
    return " & ".join(map(str, names)) or None


def describe(estimator: BaseEstimator) -> list[dict[str, Any]]:
    steps = (s.estimator if isinstance(s, FrozenEstimator) else s for s in steps_of(estimator))
    return [*map(_step, steps)]


def _step(step: Any) -> dict[str, Any]:
    parameters = step.get_params(deep=False) if isinstance(step, BaseEstimator) else {}
    if isinstance(step, TextScrubber):
        parameters = described(step)  # without the names that it was given
    return plain({"class": type(step).__name__} | parameters)


def plain(value: Any) -> Any:
    """As JSON can hold it; anything else by its repr."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, BaseEstimator):
        return _step(value)
    if isinstance(value, NamedPattern) and len(value.pattern) > _LONGEST_PATTERN:
        return f"{value.name} (hash {digest(value.pattern)[:12]})"  # it could fill pages
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else repr(value)
