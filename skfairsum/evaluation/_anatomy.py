"""Part a user's Pipeline into what summarizes and what predicts."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing  # documented, despite its name

from skfairsum._core.validation import as_list, check_texts
from skfairsum._redactor import Redactor
from skfairsum._scrubber import TextScrubber
from skfairsum.evaluation._data import Dataset, setting
from skfairsum.metrics._composite import holds_fairsum, steps_of, working_steps


@dataclass(frozen=True, eq=False)
class Predictor:
    """A model of the decision. With `reads_frame` it takes X's other columns too."""

    estimator: Any
    reads_frame: bool = False

    def input(self, data: Dataset, texts: np.ndarray, rows: np.ndarray) -> Any:
        if not self.reads_frame or data.text_column is None:
            return texts[rows]
        frame = data.rows_of_X(rows)
        if isinstance(frame, pd.DataFrame):
            frame = frame.copy()
            frame[data.text_column] = texts[rows]
            return frame
        return frame.with_columns(type(frame[data.text_column])(data.text_column, [*texts[rows]]))


def dissect(estimator: Any) -> tuple[Any, Predictor | None]:
    """The steps from texts to summaries, and those from summaries to decisions, if any."""
    steps = steps_of(clone(estimator, safe=False))
    head, tail, reads_frame = (
        _parted(steps) if hasattr(steps[-1], "predict") else (steps, [], False)
    )
    if not head or not all(hasattr(step, "transform") for step in head):
        raise TypeError(
            "The summarizer must turn texts into texts, or be a Pipeline that starts with such a "
            f"step, and this {type(estimator).__name__} is neither. Of a search, pass "
            "best_estimator_; a model that reads texts as they are goes in estimator=."
        )
    return make_pipeline(*head), Predictor(make_pipeline(*tail), reads_frame) if tail else None


def _parted(steps: list[Any]) -> tuple[list[Any], list[Any], bool]:
    """The summaries end with FairSum, or else where a vectorizer or a predictor reads them."""
    holders = [at for at, step in enumerate(steps) if _summarizes(step)]
    if not holders:
        reads = [hasattr(step, "build_analyzer") or hasattr(step, "predict") for step in steps]
        return steps[: reads.index(True)], steps[reads.index(True) :], False
    before, (step, *after) = steps[: holders[-1]], steps[holders[-1] :]
    if not isinstance(working_steps(step)[0], ColumnTransformer | FeatureUnion):
        return [*before, step], after, False
    head, rest = _without_summarizer(step)
    rewords = TextScrubber | Redactor
    others = [one for one in before if not isinstance(working_steps(one)[0], rewords)]
    return [*before, *head], [*others, rest, *after], True


def _summarizes(step: Any) -> bool:
    """A Redactor in a row of steps may be followed by a summarizer, so only a branch's counts."""
    is_branched = isinstance(working_steps(step)[0], ColumnTransformer | FeatureUnion)
    return _holds(step) if is_branched else holds_fairsum(step)


def _holds(step: Any) -> bool:
    parts = working_steps(step)
    parts += [v for one in parts if hasattr(one, "get_params") for v in one.get_params().values()]
    return holds_fairsum(step) or any(isinstance(part, Redactor) for part in parts)


def _without_summarizer(step: Any) -> tuple[list[Any], Any]:
    """The summarizing steps of a ColumnTransformer's or FeatureUnion's branch, and the rest."""
    is_frozen = isinstance(step, FrozenEstimator)
    rest = copy(working_steps(step)[0])
    names = ("transformers_", "transformers", "transformer_list")
    attribute = next(name for name in names if hasattr(rest, name))
    branches = list(getattr(rest, attribute))
    at = next(at for at, entry in enumerate(branches) if _holds(entry[1]))
    name, branch, *columns = branches[at]
    head, tail, _ = _parted(steps_of(FrozenEstimator(branch) if is_frozen else branch))
    others = [c for key in ("sensitive_column", "name_column") for c in as_list(setting(head, key))]
    where = {"text_column": setting(head, "text_column"), "other_columns": others}
    branches[at] = name, make_pipeline(FunctionTransformer(_texts, kw_args=where), *tail), *columns
    setattr(rest, attribute, branches)
    head = [*map(_Columns, columns), *head]
    return head, FrozenEstimator(rest) if is_frozen else rest


def _texts(X: Any, **where: Any) -> np.ndarray:
    return np.array(check_texts(X, **where), object)


class _Columns(TransformerMixin, BaseEstimator):
    """What a ColumnTransformer hands to a branch."""

    def __init__(self, columns: Any) -> None:
        self.columns = columns

    @property
    def text_column(self) -> str | None:
        only, *more = as_list(self.columns)
        return only if isinstance(only, str) and not more else None

    def fit(self, X: Any, y: Any = None) -> _Columns:
        return self

    def transform(self, X: Any) -> Any:
        return _safe_indexing(X, self.columns, axis=1)
