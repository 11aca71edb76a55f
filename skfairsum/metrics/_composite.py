"""Reach the summarizer inside Pipelines and other composite estimators."""

from __future__ import annotations

from typing import Any

from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import _safe_indexing  # documented, despite its name
from sklearn.utils.validation import has_fit_parameter

from skfairsum._transformer import FairSumTransformer


def steps_of(estimator: Any) -> list[Any]:
    """A Pipeline's steps, nested ones included; anything else is its own only step."""
    if not isinstance(estimator, Pipeline):
        return [estimator]
    active = (step for _, step in estimator.steps if step not in (None, "passthrough"))
    return [inner for step in active for inner in steps_of(step)]


def holds_fairsum(estimator: Any) -> bool:
    parts = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    return any(isinstance(part, FairSumTransformer) for part in (estimator, *parts))


def fit_steps(estimator: Any, X: Any, y: Any, groups: Any, last_method: str) -> Any:
    """Fit each step in turn, handing the groups to those that take them, routing on or off."""
    steps = steps_of(estimator)
    for step in steps:
        method = getattr(step, last_method if step is steps[-1] else "fit_transform")
        if has_fit_parameter(step, "sensitive_features"):
            X = method(X, y, sensitive_features=groups)
        elif holds_fairsum(step):
            with config_context(enable_metadata_routing=True):
                X = method(X, y, sensitive_features=groups)
        else:
            X = method(X, y)
    return X


def transform_steps(steps: list[Any], X: Any) -> Any:
    for step in steps:
        X = step.transform(X)
    return X


def summaries_within(estimator: Any, X: Any) -> Any:
    """What the first FairSumTransformer inside a fitted estimator makes of `X`."""
    steps = steps_of(getattr(estimator, "best_estimator_", estimator))
    for at, step in enumerate(steps):
        if not holds_fairsum(step):
            continue
        X = transform_steps(steps[:at], X)
        if isinstance(step, FairSumTransformer):
            return step.transform(X)
        if isinstance(step, ColumnTransformer):
            branch, columns = next((t, c) for _, t, c in step.transformers_ if holds_fairsum(t))
            return summaries_within(branch, _safe_indexing(X, columns, axis=1))
        if isinstance(step, FeatureUnion):
            return summaries_within(
                next(t for _, t in step.transformer_list if holds_fairsum(t)), X
            )
        break
    raise ValueError(
        f"Found no FairSumTransformer in this {type(estimator).__name__}, so it has no summaries "
        "to score. Make it a step of a Pipeline; for a full-text baseline use alpha=0."
    )
