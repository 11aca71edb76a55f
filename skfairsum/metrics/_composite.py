"""Fit, predict and look for texts inside Pipelines and other composite estimators."""

from inspect import signature
from typing import Any

from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import _safe_indexing  # documented, despite its name
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from skfairsum._core.validation import check_texts, is_frame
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
            methods = (step.fit, getattr(step, name, step.fit))
            takes_subjects = any("groups" in signature(method).parameters for method in methods)
            more = {"groups": subjects} if takes_subjects else {}
            X = _call(step, name, X, y, sensitive_features=groups, **more)
        elif holds_fairsum(step):
            with config_context(enable_metadata_routing=True):
                more = dict.fromkeys(
                    get_routing_for_object(step).consumes(name, ["groups"]), subjects
                )
                X = _call(step, name, X, y, sensitive_features=groups, **more)
        else:
            X = _call(step, name, X, y)
    return X


def _takes_groups(step: Any) -> bool:
    # fairlearn's reductions take **kwargs.
    is_reduction = any(c.__module__.startswith("fairlearn.reductions") for c in type(step).__mro__)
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
    *before, last = working_steps(estimator)
    offered = {"sensitive_features": groups, "random_state": seed}
    asked = {name: offered[name] for name in signature(last.predict).parameters if name in offered}
    if not asked:
        return estimator.predict(X)
    return last.predict(transform_steps(before, X), **asked)


def texts_read(estimator: Any, X: Any, other_columns: Any = None) -> list[list[str]]:
    """The texts as each vectorizer or model inside a fitted estimator gets them from `X`.

    Where no step is known to read texts, they are the last that a step was given or gave.
    """
    found = _as_texts(X)
    for step in working_steps(estimator):
        branches = _branches(step, X)
        if read := [texts for pair in branches for texts in texts_read(*pair, other_columns)]:
            return read
        if not branches and not isinstance(step, FairSumTransformer) and holds_fairsum(step):
            raise ValueError(
                f"The summaries are out of reach inside this {type(step).__name__}. Make FairSum "
                "a step of the Pipeline before it."
            )
        is_reader = hasattr(step, "build_analyzer") or not hasattr(step, "transform")
        if is_reader and is_frame(X) and hasattr(step, "text_column"):
            return [check_texts(X, step.text_column, other_columns)]
        if is_reader:
            break
        X = step.transform(X)
        found = _as_texts(X) or found
    return found


def _branches(step: Any, X: Any) -> list[tuple[Any, Any]]:
    """Each branch of a ColumnTransformer or FeatureUnion, with its input."""
    branches = []
    if isinstance(step, FeatureUnion):
        branches = [(branch, X) for _, branch in step.transformer_list]
    elif isinstance(step, ColumnTransformer):
        used = [(b, columns) for _, b, columns in step.transformers_ if b != "drop"]
        branches = [(b, _safe_indexing(X, columns, axis=1)) for b, columns in used]
    return [(b, X) for b, X in branches if not isinstance(b, str) and 0 not in _shape(X)]


def _as_texts(X: Any) -> list[list[str]]:
    """Texts come in one dimension. A table's columns of strings may be categories."""
    are_texts = len(_shape(X)) == 1 and any(isinstance(value, str) for value in X)
    return [check_texts(X)] if are_texts else []


def _shape(X: Any) -> tuple[int, ...]:
    return X.shape if hasattr(X, "shape") else (len(X),)
