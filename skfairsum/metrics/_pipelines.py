"""Look into Pipelines and other composite estimators: list, split, fit and run their steps."""

from collections.abc import Iterable, Mapping
from copy import copy
from inspect import signature
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing  # documented, despite its name
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from skfairsum._core.validation import as_list, check_texts, is_frame
from skfairsum._redactor import Redactor
from skfairsum._scrubber import TextScrubber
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


def holds(estimator: Any, kind: Any = FairSumTransformer) -> bool:
    """Whether a step is of this kind, or has such an estimator anywhere inside it."""
    steps = working_steps(estimator)
    inside = [part for s in steps if hasattr(s, "get_params") for part in s.get_params().values()]
    return any(isinstance(part, kind) for part in steps + inside)


def parameters_of(estimators: Iterable[Any]) -> dict[str, Any]:
    """The parameters that are set on the estimators' steps or their scrubbers; the first wins."""
    steps = [s for one in estimators for s in working_steps(one) if isinstance(s, BaseEstimator)]
    sources = [step.get_params(deep=False) for step in steps]
    scrubbers = [source.get("scrubber") for source in sources]
    sources += [one.get_params() for one in scrubbers if isinstance(one, TextScrubber)]
    sources += [{"task": vars(step).get("task_")} for step in steps]  # that a fit has chosen
    return {
        name: value
        for source in reversed(sources)
        for name, value in source.items()
        if value is not None and not (isinstance(value, str) and value == "auto")
    }


def text_columns(parameters: Mapping[str, Any]) -> tuple[Any, list[Any]]:
    """The column that holds the texts, if one is named, and the columns that cannot."""
    others = (as_list(parameters.get(name)) for name in ("sensitive_column", "name_column"))
    return parameters.get("text_column"), [column for columns in others for column in columns]


def fit_steps(
    estimator: Any, X: Any, y: Any, groups: Any, last_method: str = "fit", subjects: Any = None
) -> Any:
    """Fit each step in turn, handing on the groups and subjects, routing on or off."""
    steps = steps_of(estimator)
    for step in steps:
        name = last_method if step is steps[-1] else "fit_transform"
        # fairlearn's reductions take the groups among their **kwargs.
        is_reduction = any("fairlearn.reductions" in c.__module__ for c in type(step).__mro__)
        if isinstance(step, FrozenEstimator):
            X = step if name == "fit" else step.transform(X)
        elif is_reduction or has_fit_parameter(step, "sensitive_features"):
            methods = (step.fit, getattr(step, name, step.fit))
            takes_subjects = any("groups" in signature(method).parameters for method in methods)
            more = {"groups": subjects} if takes_subjects else {}
            X = _call(step, name, X, y, sensitive_features=groups, **more)
        elif holds(step):
            with config_context(enable_metadata_routing=True):
                takes_subjects = bool(get_routing_for_object(step).consumes(name, ["groups"]))
                more = {"groups": subjects} if takes_subjects else {}
                X = _call(step, name, X, y, sensitive_features=groups, **more)
        else:
            X = _call(step, name, X, y)
    return X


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
        if not branches and not isinstance(step, FairSumTransformer) and holds(step):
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
    branches = [(b, X) for _, b in step.transformer_list] if isinstance(step, FeatureUnion) else []
    if isinstance(step, ColumnTransformer):
        used = [(b, columns) for _, b, columns in step.transformers_ if b != "drop"]
        branches = [(b, _safe_indexing(X, columns, axis=1)) for b, columns in used]
    return [(b, X) for b, X in branches if not isinstance(b, str) and 0 not in _shape(X)]


def _as_texts(X: Any) -> list[list[str]]:
    """Texts come in one dimension. A table's columns of strings may be categories."""
    are_texts = len(_shape(X)) == 1 and any(isinstance(value, str) for value in X)
    return [check_texts(X)] if are_texts else []


def _shape(X: Any) -> tuple[int, ...]:
    return X.shape if hasattr(X, "shape") else (len(X),)


class Predictor(NamedTuple):
    """A model of the decision. With `reads_frame` it takes X's other columns too."""

    estimator: BaseEstimator
    reads_frame: bool = False


def split_pipeline(estimator: BaseEstimator) -> tuple[Pipeline, Predictor | None]:
    """The steps from texts to summaries, and those from summaries to decisions, if any."""
    steps = steps_of(clone(estimator, safe=False))
    head, tail, reads_frame = _split(steps) if hasattr(steps[-1], "predict") else (steps, [], False)
    if not head or not all(hasattr(step, "transform") for step in head):
        raise TypeError(
            "The summarizer must turn texts into texts, or be a Pipeline that starts with such a "
            f"step, and this {type(estimator).__name__} is neither. Of a search, pass "
            "best_estimator_; a model that reads texts as they are goes in estimator=."
        )
    return make_pipeline(*head), Predictor(make_pipeline(*tail), reads_frame) if tail else None


def _split(steps: list[Any]) -> tuple[list[Any], list[Any], bool]:
    """The summaries end with FairSum, or else where a vectorizer or a predictor reads them."""
    # A Redactor may be followed by the user's own summarizer, so it counts only in a branch.
    ends = [holds(s) or (_has_branches(s) and holds(s, Redactor)) for s in steps]
    if not any(ends):
        reads = [hasattr(step, "build_analyzer") or hasattr(step, "predict") for step in steps]
        return steps[: reads.index(True)], steps[reads.index(True) :], False
    last = np.flatnonzero(ends)[-1]
    before, (step, *after) = steps[:last], steps[last:]
    if not _has_branches(step):
        return [*before, step], after, False
    head, rest = _split_branches(step)
    rewords = TextScrubber | Redactor
    others = [one for one in before if not isinstance(working_steps(one)[0], rewords)]
    return [*before, *head], [*others, rest, *after], True


def _has_branches(step: Any) -> bool:
    return isinstance(working_steps(step)[0], ColumnTransformer | FeatureUnion)


def _split_branches(step: Any) -> tuple[list[Any], Any]:
    """The summarizing steps of a ColumnTransformer's or FeatureUnion's branch, and the rest."""
    is_frozen = isinstance(step, FrozenEstimator)
    rest = copy(working_steps(step)[0])
    places = ("transformers_", "transformers", "transformer_list")
    attribute = next(name for name in places if name in vars(rest))
    branches = vars(rest)[attribute] = list(vars(rest)[attribute])
    at = next(at for at, one in enumerate(branches) if holds(one[1], FairSumTransformer | Redactor))
    name, branch, *columns = branches[at]
    head, tail, _ = _split(steps_of(FrozenEstimator(branch) if is_frozen else branch))
    read = FunctionTransformer(_texts, kw_args={"columns": text_columns(parameters_of(head))})
    branches[at] = name, make_pipeline(read, *tail), *columns
    if columns:
        only, *more = as_list(columns[0])
        head.insert(0, _Columns(columns[0], only if isinstance(only, str) and not more else None))
    return head, FrozenEstimator(rest) if is_frozen else rest


def _texts(X: Any, columns: tuple[Any, list[Any]]) -> np.ndarray:
    return np.array(check_texts(X, *columns), object)


class _Columns(BaseEstimator):
    """What a ColumnTransformer hands to a branch."""

    def __init__(self, columns: Any, text_column: str | None) -> None:
        self.columns, self.text_column = columns, text_column

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> Any:
        return _safe_indexing(X, self.columns, axis=1)
