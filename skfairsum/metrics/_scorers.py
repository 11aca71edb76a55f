"""Scorers that get each fold's own groups, by metadata routing or from a column."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing  # documented, despite its name
from sklearn.utils.metadata_routing import MetadataRequest

from skfairsum._core import targets, validation
from skfairsum._core.warn import warn
from skfairsum.metrics._composite import predict_steps, texts_read, working_steps
from skfairsum.metrics._gaps import CLASS_AGGREGATES, largest_gap
from skfairsum.metrics._leakage import AGGREGATES, demographic_leakage
from skfairsum.metrics._rates import GAPS, rates
from skfairsum.metrics._stopping import stops_searches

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
) -> _Scorer:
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
            greater_is_better = _name_of(name).endswith(("_ratio", "_group_min"))
        function = partial(name, **metric_arguments)
        return _FairnessScorer(sensitive_column, function, greater_is_better=greater_is_better)
    validation.check_choice("name", name, GAPS)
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


def _name_of(function: Any) -> str:
    """A metric from fairlearn's `make_derived_metric` has no name, only its transform."""
    function = getattr(function, "func", function)  # out of a partial
    return getattr(function, "__name__", None) or f"_{getattr(function, '_transform', '')}"


def make_leakage_scorer(*, sensitive_column: Any = None, agg: str = "mean") -> _LeakageScorer:
    """Make a scorer of the leakage in the text that a fitted model reads: the negated AUC.

    It runs the fold's texts through the Pipeline as far as its vectorizer or model, and calls
    :func:`demographic_leakage` on what arrives: summaries, scrubbed text or the full text. So a
    search can compare FairSum with ``"passthrough"``. Where several branches read text, their
    texts are joined. With metadata routing on, it requests ``sensitive_features`` and ``groups``
    by itself.

    Parameters
    ----------
    sensitive_column : str or list of str, default=None
        The column of a DataFrame ``X`` that holds the group; the way with routing off.
    agg : {"mean", "worst_case"}, default="mean"
        Whether to average the groups' AUCs, or to score the most exposed group.

    Returns
    -------
    callable
        A scorer for ``scoring=``, alone or in a dict.
    """
    validation.check_choice("agg", agg, AGGREGATES)
    return _LeakageScorer(sensitive_column, agg)


@dataclass(frozen=True, eq=False)
class _Scorer:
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

    def _column(self, estimator: Any) -> Any:
        given = (getattr(step, "sensitive_column", None) for step in working_steps(estimator))
        return next((one for one in (self.sensitive_column, *given) if one is not None), None)

    def _with_groups(self, column: Any, X: Any, sensitive_features: Any, *others: Any) -> list[Any]:
        """The groups, and each argument's rows that have one."""
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        found = targets.find_groups(X, sensitive_features, column, n_rows)
        if found is None:
            raise ValueError(_NO_GROUPS)
        given, rows = (X, sensitive_features, *others), np.flatnonzero(found.known)
        if len(rows) == n_rows:
            return [found.values, *given]
        if not len(rows):
            raise ValueError("The group is missing in every row, so there is nothing to score.")
        warn(f"The score leaves out {n_rows - len(rows):,} of {n_rows:,} rows, with no group.")
        taken = (None if one is None else _safe_indexing(one, rows) for one in given)
        return [found.values, *taken]


@dataclass(frozen=True, eq=False)
class _FairnessScorer(_Scorer):
    name: str | Callable[..., float]  # of a gap, or the user's own metric
    pos_label: Any = None
    neg_label: Any = None
    agg: str = "max"
    greater_is_better: bool = False

    _also_requests = "sample_weight"

    @stops_searches
    def __call__(
        self,
        estimator: Any,
        X: Any,
        y_true: Any,
        *,
        sensitive_features: Any = None,
        sample_weight: Any = None,
    ) -> float:
        column = self._column(estimator)
        groups, X, sensitive_features, y_true, sample_weight = self._with_groups(
            column, X, sensitive_features, y_true, sample_weight
        )
        # A mitigator knows the groups as its fit got them, and names intersections its own way.
        if sensitive_features is None:
            sensitive_features = X[validation.as_list(column)]
        predicted = predict_steps(estimator, X, sensitive_features, seed=0)
        if callable(self.name):
            weights = {} if sample_weight is None else {"sample_weight": sample_weight}
            value = float(self.name(y_true, predicted, sensitive_features=groups, **weights))
        else:
            classes = getattr(estimator, "classes_", ())
            found = rates(self.name, y_true, predicted, self.pos_label, self.neg_label, classes)
            value = largest_gap(found, groups, sample_weight, self.agg)
        return value if self.greater_is_better else -value


@dataclass(frozen=True, eq=False)
class _LeakageScorer(_Scorer):
    agg: str = "mean"

    _also_requests = "groups"

    @stops_searches
    def __call__(
        self,
        estimator: Any,
        X: Any,
        y_true: Any = None,
        *,
        sensitive_features: Any = None,
        groups: Any = None,
    ) -> float:
        column = self._column(estimator)
        protected, X, _, groups = self._with_groups(column, X, sensitive_features, groups)
        if not (read := texts_read(estimator, X, column)):
            raise ValueError(
                f"No text reaches a vectorizer or a model in this {type(estimator).__name__}, so "
                "there is no leakage to score. Pass the texts as X, and vectorize in a Pipeline."
            )
        texts = ["\n".join(dict.fromkeys(versions)) for versions in zip(*read, strict=True)]
        return -demographic_leakage(texts, protected, groups=groups, agg=self.agg).auc
