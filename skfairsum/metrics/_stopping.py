"""Stop a search whose scorer fails. scikit-learn would score it NaN, and still pick a winner."""

import inspect
import math
import traceback
from collections.abc import Callable
from functools import wraps
from typing import Any


class ScoringStopped(BaseException):
    """A scorer's error. It is no `Exception`, since scikit-learn turns each of those into NaN."""


def stops_searches(score: Callable[..., float]) -> Callable[..., float]:
    """Let no error or NaN of a scorer pass for a score in scikit-learn's cross-validation."""

    @wraps(score)
    def checked(*args: Any, **kwargs: Any) -> float:
        error_score = _error_score()
        try:
            value = score(*args, **kwargs)
            if math.isnan(value) and error_score is not None:
                raise ValueError(
                    "The score is undefined in this fold, since fewer than two groups have rows "
                    "to count. Use fewer folds, folds stratified by group, or another measure."
                )
        except Exception as error:
            if error_score in (None, "raise"):
                raise
            raise ScoringStopped(str(error)) from error
        return value

    return checked


def _error_score() -> Any:
    """The `error_score` of the cross-validation that is running, which no scorer is handed."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        is_validation = frame.f_globals.get("__name__", "").startswith("sklearn.model_selection")
        if is_validation and "error_score" in frame.f_code.co_varnames:
            return frame.f_locals.get("error_score")
    return None
