"""Utility, leakage, gaps and length over alpha, from one fit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from skfairsum._core.docstrings import documented_like
from skfairsum._core.runtime import progress
from skfairsum._core.validation import check_real
from skfairsum._core.warn import warn
from skfairsum._transformer import CrossFit, FairSumTransformer, explanations_of
from skfairsum.evaluation._audit import audit
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._measurement import Evaluator, frame_of
from skfairsum.evaluation._trial import observe
from skfairsum.evaluation._versions import Version
from skfairsum.evaluation.report import AuditReport
from skfairsum.evaluation.report.labels import decisive_leakage
from skfairsum.evaluation.report.plots import AlphaPathDisplay
from skfairsum.metrics._pipelines import Predictor, steps_of, transform_steps, working_steps

_ALPHAS = (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2)


@documented_like(audit)
def alpha_path(
    summarizer: FairSumTransformer | Pipeline,
    X: Any,
    y: Any,
    sensitive_features: Any = None,
    *,
    alphas: Iterable[float] | None = None,
    groups: Any = None,
    split: Any = None,
    estimator: Any = None,
    pos_label: Any = None,
    neg_label: Any = None,
    random_state: Any = None,
    verbose: bool = True,
) -> AlphaPath:
    """Run the audit's measurements at each of several alphas, with no new fit for each.

    Parameters
    ----------
    summarizer : FairSumTransformer, or a Pipeline that ends in one
        A clone is fitted on the training rows.
    alphas : sequence of float, default=None
        The values to try; by default, eight from 0 to 2.
    split : (train_rows, test_rows), default=None
        As for :func:`audit`, but random halves are drawn only once.

    Returns
    -------
    AlphaPath
        The figures, their plot, and the smallest alpha that meets a target.
    """
    if not isinstance(working_steps(summarizer)[-1], FairSumTransformer):
        raise TypeError("alpha_path needs a FairSumTransformer, or a Pipeline that ends in one.")
    grid = sorted({check_real("alpha", alpha) for alpha in (_ALPHAS if alphas is None else alphas)})
    if not grid:
        raise ValueError("alphas is empty. Pass some values, such as [0, 0.5, 1].")
    data = Dataset([summarizer], X, y, sensitive_features, groups, split, random_state)
    evaluator = Evaluator([data], pos_label, neg_label)
    predictor = None if estimator is None else Predictor(estimator)
    with progress("Alpha path", 1 + len(grid), "steps", verbose) as bar:
        *before, fairsum = working_steps(data.fitted_clone(summarizer)[0])
        inputs = transform_steps(before, data.X)
        explained = explanations_of(fairsum, inputs, [{"alpha": a} for a in grid])
        crossed = None
        if not isinstance(steps_of(summarizer)[-1], FrozenEstimator):
            # As in a Pipeline, the model of the decision learns from cross-fitted summaries.
            train = transform_steps(before, data.rows_of_X(data.train))
            sample = fairsum._sample(train, *data.training_labels, None, data.training_subjects)
            crossed = CrossFit(fairsum, sample)
        bar.update()
        measurements = {}
        with data.naming_rows():
            for alpha, explanation in zip(grid, explained, strict=True):
                version = Version.of(explanation, fairsum)
                if crossed:
                    summaries = crossed.explanation(alpha=alpha).summaries
                    version = version.with_training_rows(summaries, data.train)
                measurements[alpha] = evaluator.measure([observe(version, data, predictor)])
                bar.update()
    return AlphaPath(frame_of(measurements, "alpha"))


class AlphaPath:
    """The result of :func:`alpha_path`."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame

    def to_frame(self) -> pd.DataFrame:
        """Give the figures at each alpha.

        Returns
        -------
        DataFrame
            Indexed by alpha, with the columns of :meth:`AuditReport.to_frame`.
        """
        return self._frame.copy()

    def smallest_alpha(self, max_leakage: float) -> float | None:
        """Find the smallest alpha tried whose leakage meets a target.

        Read its utility too: empty summaries meet any target.

        Parameters
        ----------
        max_leakage : float
            The highest acceptable AUC for the most exposed group: ``leakage_auc`` for two
            groups, and ``worst_leakage_auc`` for more.

        Returns
        -------
        float or None
            The alpha; or None, with a warning that says how near the best came.
        """
        leakage = self._frame[decisive_leakage(self._frame)]
        if len(meeting := np.flatnonzero(leakage <= check_real("max_leakage", max_leakage))):
            return float(leakage.index[meeting[0]])
        warn(
            f"No alpha that was tried brings leakage down to {max_leakage}. The lowest is "
            f"{leakage.min():.3f}, at alpha {leakage.idxmin():g}."
        )
        return None

    @documented_like(AuditReport.plot)
    def plot(self, ax: Any = None) -> AlphaPathDisplay:
        """Plot leakage, utility, gaps and length over alpha, with 95% bands.

        Parameters
        ----------
        ax : sequence of four matplotlib Axes, default=None
            Where to draw; by default, on a new figure.
        """
        return AlphaPathDisplay(self.to_frame()).plot(ax)

    def __repr__(self) -> str:
        shown = [name for name in self._frame if not name.endswith(("_low", "_high"))]
        return self._frame[shown].round(3).to_string()
