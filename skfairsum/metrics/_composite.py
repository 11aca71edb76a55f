"""Reach the summarizer inside Pipelines and other composite estimators."""

from __future__ import annotations

from inspect import signature
from typing import Any

from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import _safe_indexing  # documented, despite its name
from sklearn.utils.validation import has_fit_parameter

from skfairsum._transformer import FairSumTransformer


def steps_of(estimator: Any) -> list[Any]:
    """What to fit in turn: a Pipeline's steps, nested ones included, each frozen if it is.
    Anything else is its own only step, also a subclass, which may fit in its own way."""
    if isinstance(estimator, FrozenEstimator):
        return [FrozenEstimator(step) for step in working_steps(estimator)]
    if type(estimator) is not Pipeline:
        return [estimator]
    return [inner for step in _active(estimator) for inner in steps_of(step)]


def working_steps(estimator: Any) -> list[Any]:
    """The steps that do the work, out of their Pipelines, FrozenEstimators and searches."""
    if isinstance(estimator, FrozenEstimator):
        return working_steps(estimator.estimator)
    if hasattr(estimator, "best_estimator_"):
        return working_steps(estimator.best_estimator_)
    if hasattr(estimator, "max_leakage"):  # a FairSumCV before its fit
        return working_steps(estimator.summarizer)
    if not isinstance(estimator, Pipeline):
        return [estimator]
    return [inner for step in _active(estimator) for inner in working_steps(step)]


def _active(pipeline: Pipeline) -> list[Any]:
    return [step for _, step in pipeline.steps if step not in (None, "passthrough")]


def holds_fairsum(estimator: Any) -> bool:
    return any(
        isinstance(part, FairSumTransformer)
        for step in working_steps(estimator)
        for part in (step, *(step.get_params().values() if hasattr(step, "get_params") else ()))
    )


def fit_steps(
    estimator: Any, X: Any, y: Any, groups: Any, last_method: str, subjects: Any = None
) -> Any:
    """Fit each step in turn, handing on the groups and subjects, routing on or off."""
    steps = steps_of(estimator)
    for step in steps:
        name = last_method if step is steps[-1] else "fit_transform"
        if isinstance(step, FrozenEstimator):
            X = step if name == "fit" else step.transform(X)
        elif _takes_groups(step):
            more = {"groups": subjects} if has_fit_parameter(step, "groups") else {}
            X = _call(step, name, X, y, sensitive_features=groups, **more)
        elif holds_fairsum(step):
            with config_context(enable_metadata_routing=True):
                X = _call(step, name, X, y, sensitive_features=groups)
        else:
            X = _call(step, name, X, y)
    return X


def _takes_groups(step: Any) -> bool:
    is_reduction = type(step).__module__.startswith("fairlearn.reductions")  # they take **kwargs
    return is_reduction or has_fit_parameter(step, "sensitive_features")


def _call(step: Any, name: str, X: Any, y: Any, **metadata: Any) -> Any:
    if hasattr(step, name):
        return getattr(step, name)(X, y, **metadata)
    return step.fit(X, y, **metadata).transform(X)  # a Pipeline asks no more of a step


def transform_steps(steps: list[Any], X: Any) -> Any:
    for step in steps:
        X = step.transform(X)
    return X


def predict_steps(estimator: Any, X: Any, groups: Any, seed: int) -> Any:
    """Predict, with the groups and the seed that fairlearn's mitigators ask for."""
    *before, last = steps_of(estimator)
    offered = {"sensitive_features": groups, "random_state": seed}
    asked = {name: offered[name] for name in signature(last.predict).parameters if name in offered}
    return last.predict(transform_steps(before, X), **asked)


def summaries_within(estimator: Any, X: Any) -> Any:
    """What the first FairSumTransformer inside a fitted estimator makes of `X`."""
    steps = working_steps(estimator)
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
