"""Split a user's Pipeline into the steps that summarize and the steps that predict."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing  # documented, despite its name

from skfairsum._core.validation import as_list, check_texts
from skfairsum._redactor import Redactor
from skfairsum._scrubber import TextScrubber
from skfairsum.metrics._composite import holds_fairsum, steps_of, working_steps


class Predictor(NamedTuple):
    """A model of the decision. With `reads_frame` it takes X's other columns too."""

    estimator: BaseEstimator
    reads_frame: bool = False


def parameters_of(estimators: Iterable[BaseEstimator]) -> dict[str, Any]:
    """The parameters that are set on the estimators' steps or their scrubbers; the first wins."""
    steps = [s for one in estimators for s in working_steps(one) if isinstance(s, BaseEstimator)]
    sources = [step.get_params(deep=False) for step in steps]
    sources += [p["scrubber"].get_params() for p in sources if _is_scrubber(p.get("scrubber"))]
    sources += [{"task": vars(step).get("task_")} for step in steps]  # that a fit has chosen
    return {
        name: value
        for source in reversed(sources)
        for name, value in source.items()
        if value is not None and not (isinstance(value, str) and value == "auto")
    }


def _is_scrubber(step: Any) -> bool:
    return isinstance(step, TextScrubber)


def text_columns(parameters: Mapping[str, Any]) -> tuple[Any, list[Any]]:
    """The column that holds the texts, if one is named, and the columns that cannot."""
    others = (as_list(parameters.get(name)) for name in ("sensitive_column", "name_column"))
    return parameters.get("text_column"), [column for columns in others for column in columns]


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
    ends = [holds_fairsum(s) or (_has_branches(s) and _holds_summarizer(s)) for s in steps]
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


def _holds_summarizer(step: Any) -> bool:
    parts = working_steps(step)
    parts += [v for s in parts if isinstance(s, BaseEstimator) for v in s.get_params().values()]
    return holds_fairsum(step) or any(isinstance(part, Redactor) for part in parts)


def _split_branches(step: Any) -> tuple[list[Any], Any]:
    """The summarizing steps of a ColumnTransformer's or FeatureUnion's branch, and the rest."""
    is_frozen = isinstance(step, FrozenEstimator)
    rest = copy(working_steps(step)[0])
    attribute = next(
        name for name in ("transformers_", "transformers", "transformer_list") if name in vars(rest)
    )
    branches = vars(rest)[attribute] = list(vars(rest)[attribute])
    at = next(at for at, entry in enumerate(branches) if _holds_summarizer(entry[1]))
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

    def fit(self, X: Any, y: Any = None) -> _Columns:
        return self

    def transform(self, X: Any) -> Any:
        return _safe_indexing(X, self.columns, axis=1)
