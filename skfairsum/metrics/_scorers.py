"""Scorers that get each fold's own groups, by metadata routing or from a column."""

import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing  # documented, despite its name
from sklearn.utils.metadata_routing import MetadataRequest

from skfairsum._core import targets, validation
from skfairsum._core.docstrings import documented_like
from skfairsum._core.warn import warn
from skfairsum.metrics._gaps import CLASS_AGGREGATES, CLASS_GAPS, largest_gap, rates
from skfairsum.metrics._leakage import AGGREGATES, demographic_leakage
from skfairsum.metrics._pipelines import predict_steps, texts_read, working_steps

_NO_GROUPS = """This scorer got no groups; fairsum__sensitive_features= never reaches a scorer.
  Use metadata routing:  sklearn.set_config(enable_metadata_routing=True)
                         search.fit(X, y, sensitive_features=groups)
  or a column of X:      pass sensitive_column="group" to FairSumTransformer or to this scorer,
                         and call search.fit(frame, y)"""
_ARGUMENTS = {"mae": (), "true_positive_rate": ("pos_label", "agg")}


def make_fairness_scorer(
    name: str | Callable[..., float],
    *,
    sensitive_column: Any = None,
    greater_is_better: bool | None = None,
    **metric_arguments: Any,
) -> Callable[..., float]:
    """Make a scorer of a fairness gap, negated so that greater is better.

    With metadata routing on, it requests ``sensitive_features`` and ``sample_weight`` by itself.
    An error or an undefined gap stops a search, whatever its ``error_score``.

    The model may be, or end in, a fairlearn mitigator. ``ThresholdOptimizer`` gets the groups in
    ``predict``, and a model that predicts at random gets ``random_state=0``, so that scores repeat.

    Parameters
    ----------
    name : str or callable
        ``"demographic_parity"``, ``"equalized_odds"``, ``"true_positive_rate"``, ``"calibration"``,
        ``"false_pass_rate"``, ``"false_fail_rate"`` or ``"mae"``. Or a function of ``y_true``,
        ``y_pred`` and ``sensitive_features``, such as fairlearn's own.
    sensitive_column : str or list of str, default=None
        The column of a DataFrame ``X`` that holds the group; the way with routing off. By default
        it is that of the model's ``FairSumTransformer``.
    greater_is_better : bool, default=None
        For a function: whether to leave its sign. By default only fairlearn's ratios and minima,
        whose names end in ``_ratio`` or ``_group_min``, keep theirs.
    **metric_arguments : dict
        The gap's ``pos_label``, ``neg_label`` or ``agg``, or any arguments of the function.

    Returns
    -------
    callable
        A scorer for ``scoring=``, alone or in a dict.
    """
    if callable(name):
        if greater_is_better is None:
            inner = getattr(name, "func", name)  # out of a partial
            # A metric from fairlearn's `make_derived_metric` has no name, only its transform.
            called = getattr(inner, "__name__", None) or f"_{getattr(inner, '_transform', '')}"
            greater_is_better = called.endswith(("_ratio", "_group_min"))
        function = partial(name, **metric_arguments)
        return _FairnessScorer(sensitive_column, function, greater_is_better=greater_is_better)
    validation.check_choice("name", name, [*CLASS_GAPS, "mae"])
    validation.check_choice("agg", metric_arguments.get("agg", "max"), CLASS_AGGREGATES)
    if greater_is_better:
        raise ValueError(f"A smaller {name} gap is fairer: leave greater_is_better out.")
    accepted = _ARGUMENTS.get(name, ("pos_label", "neg_label"))
    if unknown := [argument for argument in metric_arguments if argument not in accepted]:
        raise TypeError(
            f"A {name} scorer takes {' and '.join(accepted) or 'no metric arguments'}; got "
            f"{validation.listing(unknown)}. Values for each row go to the search's fit, since "
            "each fold needs its own."
        )
    return _FairnessScorer(sensitive_column, name, **metric_arguments)


@documented_like(make_fairness_scorer)
def make_leakage_scorer(*, sensitive_column: Any = None, agg: str = "mean") -> Callable[..., float]:
    """Make a scorer of the leakage in the text that a fitted model reads: the negated AUC.

    It runs the fold's texts through the Pipeline as far as its vectorizer or model, and calls
    :func:`demographic_leakage` on what arrives: summaries, scrubbed text or the full text. So a
    search can compare FairSum with ``"passthrough"``. Where several branches read text, their
    texts are joined. With metadata routing on, it requests ``sensitive_features`` and ``groups``
    by itself.

    Parameters
    ----------
    agg : {"mean", "worst_case"}, default="mean"
        Whether to average the groups' AUCs, or to score the most exposed group.
    """
    validation.check_choice("agg", agg, AGGREGATES)
    return _LeakageScorer(sensitive_column, agg)


class ScoringStopped(BaseException):
    """A scorer's error. scikit-learn would score an `Exception` as NaN, and still pick a winner."""


def _error_score() -> Any:
    """The `error_score` of the cross-validation that is running, which no scorer is handed."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        is_validation = frame.f_globals.get("__name__", "").startswith("sklearn.model_selection")
        if is_validation and "error_score" in frame.f_code.co_varnames:
            return frame.f_locals.get("error_score")
    return None


class _Fold:
    """The rows to score: those that have a group, by `sensitive_features` or else by `column`."""

    def __init__(self, X: Any, y: Any, sensitive_features: Any, column: Any) -> None:
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        if (found := targets.find_groups(X, sensitive_features, column, n_rows)) is None:
            raise ValueError(_NO_GROUPS)
        if n_missing := np.sum(~found.known):
            if n_missing == n_rows:
                raise ValueError("The group is missing in every row, so there is nothing to score.")
            warn(f"The score leaves out {n_missing:,} of {n_rows:,} rows, with no group.")
        self._rows = np.flatnonzero(found.known) if n_missing else None
        self.X, self.y, self.sensitive_features = map(self.known, (X, y, sensitive_features))
        self.column, self.groups = column, found.values

    def known(self, given: Any) -> Any:
        return given if given is None or self._rows is None else _safe_indexing(given, self._rows)


@dataclass(frozen=True, eq=False)
class _Scorer:
    """Asks for the groups, and lets no error or NaN pass for a score in a search."""

    sensitive_column: Any

    _also_requests = ""

    def get_metadata_routing(self) -> MetadataRequest:
        request = MetadataRequest(owner=type(self).__name__)
        for parameter in ("sensitive_features", self._also_requests):
            request.score.add_request(param=parameter, alias=True)
        return request

    def _accept_sample_weight(self) -> bool:
        # A search that is given sample_weight with routing off calls this on every scorer.
        return self._also_requests == "sample_weight"

    def __call__(self, estimator: Any, X: Any, y_true: Any = None, **metadata: Any) -> float:
        error_score = _error_score()
        columns = (getattr(step, "sensitive_column", None) for step in working_steps(estimator))
        column = next((one for one in (self.sensitive_column, *columns) if one is not None), None)
        try:
            fold = _Fold(X, y_true, metadata.pop("sensitive_features", None), column)
            value = self._score(estimator, fold, **{k: fold.known(v) for k, v in metadata.items()})
            if np.isnan(value) and error_score is not None:
                raise ValueError(
                    "The score is undefined in this fold, since fewer than two groups have rows "
                    "to count. Use fewer folds, folds stratified by group, or another measure."
                )
        except Exception as error:
            if error_score in (None, "raise"):
                raise
            raise ScoringStopped(str(error)) from error
        return value

    def _score(self, estimator: Any, fold: _Fold) -> float:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class _FairnessScorer(_Scorer):
    name: str | Callable[..., float]  # of a gap, or the user's own metric
    pos_label: Any = None
    neg_label: Any = None
    agg: str = "max"
    greater_is_better: bool = False

    _also_requests = "sample_weight"

    def _score(self, estimator: Any, fold: _Fold, sample_weight: Any = None) -> float:
        # A mitigator knows the groups as its fit got them, and names intersections its own way.
        if (given := fold.sensitive_features) is None:
            given = fold.X[validation.as_list(fold.column)]
        predicted = predict_steps(estimator, fold.X, given, seed=0)
        if callable(self.name):
            weights = {} if sample_weight is None else {"sample_weight": sample_weight}
            value = float(self.name(fold.y, predicted, sensitive_features=fold.groups, **weights))
        else:
            classes = getattr(estimator, "classes_", ())
            found = rates(self.name, fold.y, predicted, self.pos_label, self.neg_label, classes)
            value = largest_gap(found, fold.groups, sample_weight, self.agg)
        return value if self.greater_is_better else -value


@dataclass(frozen=True, eq=False)
class _LeakageScorer(_Scorer):
    agg: str = "mean"

    _also_requests = "groups"

    def _score(self, estimator: Any, fold: _Fold, groups: Any = None) -> float:
        if not (read := texts_read(estimator, fold.X, fold.column)):
            raise ValueError(
                f"No text reaches a vectorizer or a model in this {type(estimator).__name__}, so "
                "there is no leakage to score. Pass the texts as X, and vectorize in a Pipeline."
            )
        texts = ["\n".join(dict.fromkeys(versions)) for versions in zip(*read, strict=True)]
        return -demographic_leakage(texts, fold.groups, groups=groups, agg=self.agg).auc
