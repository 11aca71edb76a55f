"""Choose among a search's candidates by utility first and fairness second."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from skfairsum._core.validation import check_real, listing
from skfairsum._core.warn import warn
from skfairsum.metrics._pipelines import holds

_PREFIX = "mean_test_"


def best_within_tolerance(
    utility: str, fairness: str, tolerance: float
) -> Callable[[Mapping[str, Any]], int]:
    """Make a ``refit=`` callable that picks the fairest candidate that is useful enough.

    A gap or leakage alone is smallest when every summary is empty, so utility must bound it.
    With a callable ``refit`` a search has no ``best_score_``, and beside a ``scoring`` dict no
    ``score``; read ``cv_results_`` at ``best_index_``.

    Parameters
    ----------
    utility : str
        The name in the ``scoring`` dict of the utility scorer.
    fairness : str
        The name of the fairness or leakage scorer. Greater is fairer.
    tolerance : float
        How far below the best utility a candidate may be, in that scorer's own units.

    Returns
    -------
    callable
        From ``cv_results_`` to the chosen candidate's index. Ties go to the more useful one.
        It warns when that one cuts nothing, as with ``alpha=0``.

    Examples
    --------
    >>> from skfairsum.metrics import best_within_tolerance
    >>> results = {"mean_test_f1": [0.90, 0.89, 0.50], "mean_test_leakage": [-0.8, -0.6, -0.5]}
    >>> best_within_tolerance("f1", "leakage", 0.02)(results)
    1
    """
    return _BestWithinTolerance(utility, fairness, check_real("tolerance", tolerance))


@dataclass(frozen=True)
class _BestWithinTolerance:
    utility: str
    fairness: str
    tolerance: float

    def __call__(self, cv_results: Mapping[str, Any]) -> int:
        utility, fairness = _scores(cv_results, self.utility), _scores(cv_results, self.fairness)
        is_useful = utility >= np.nanmax(utility) - self.tolerance - 1e-12
        candidates = np.flatnonzero(is_useful & ~np.isnan(fairness))
        if not len(candidates):
            raise ValueError(
                f"{self.fairness!r} is NaN for every candidate within the tolerance. Widen the "
                'tolerance, or pass error_score="raise" to the search to see why.'
            )
        best = int(max(candidates, key=lambda i: (fairness[i], utility[i])))
        is_like_best = (fairness == fairness[best]) & (utility == utility[best])
        _warn_if_uncut(cv_results.get("params", ()), is_like_best)
        return best


def _warn_if_uncut(candidates: Sequence[Mapping[str, Any]], scores_as_best: np.ndarray) -> None:
    """A candidate that scores exactly like one that cuts nothing has cut nothing either."""
    steps = {key for given in candidates for key, value in given.items() if holds(value)}
    for given in compress(candidates, scores_as_best):
        for key, value in given.items():
            name = key.rpartition("__")[2]
            is_whole = name == "length" and isinstance(value, float) and value == 1
            is_off = key in steps and (not holds(value) or getattr(value, "alpha", 1) == 0)
            if is_whole or is_off or (name == "alpha" and np.array_equal(value, 0)):
                warn(
                    f"The chosen candidate scores like {key}={value!r}, which cuts nothing to "
                    "reduce leakage: no candidate that cuts is both fairer and within the "
                    "tolerance. Widen the tolerance, or search among gentler cuts."
                )
                return


def _scores(cv_results: Mapping[str, Any], name: str) -> np.ndarray:
    if _PREFIX + name not in cv_results:
        names = [key.removeprefix(_PREFIX) for key in cv_results if key.startswith(_PREFIX)]
        raise ValueError(
            f"The search has no scorer named {name!r}. Use a key of its scoring dict: "
            f"{listing(names)}."
        )
    scores = np.asarray(cv_results[_PREFIX + name], float)
    if np.isnan(scores).all():
        raise ValueError(
            f"Every candidate's {name!r} score is NaN, so none can be chosen. Pass "
            'error_score="raise" to the search to see why, and read its warnings.'
        )
    return scores
