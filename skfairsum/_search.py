"""FairSumCV: the longest summaries that meet a target for leakage."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import TransformerMixin, clone
from sklearn.utils import Tags, _safe_indexing  # documented, despite its name
from sklearn.utils.validation import check_is_fitted

from skfairsum._base import TextEstimator, TextOutputMixin
from skfairsum._core import targets, validation
from skfairsum._core.docstrings import documented_like
from skfairsum._core.runtime import cached_property
from skfairsum._core.warn import warn
from skfairsum._transformer import CrossFit, FairSumTransformer, explanations_of
from skfairsum.metrics._attackers import (
    Fold,
    Guesses,
    attack,
    default_attackers,
    fixed_seed,
    held_out_schemes,
    stratified_folds,
)
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._leakage import Exposure, bounds_in_order
from skfairsum.review.explanation import Explanation
from skfairsum.rules.registry import RULES

# Both from the shortest summaries to the longest.
_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_ALPHAS = (2.0, 1.6, 1.3, 1.1, 1.0, 0.9, 0.75, 0.6, 0.4, 0.25, 0.15, 0.05, 0.0)
_LEAST_SHARE = 0.05  # of the words: emptier summaries would meet any target, and serve nobody
# In the smallest group: for one in every fold of each half, and for attackers worth beating.
_FEWEST_SUBJECTS, _ENOUGH_SUBJECTS = 6, 100


class FairSumCV(
    TextOutputMixin,
    TransformerMixin,
    TextEstimator,
    auto_wrap_output_keys=None,  # type: ignore[call-arg]
):
    """Find the longest summaries whose leakage is bounded by a target.

    It chooses ``length`` under the faithful rule, and ``alpha`` under the others. The summarizer
    is fitted on each half of the texts, and the audit's attackers try its summaries of the other
    half. Candidates are tested in a fixed order, from short to long, so that the confidence
    survives the search. The bound covers those attackers with that much data, and the refit on
    all the texts is not tested again. In the bound every text with a group counts alike, whatever
    its ``sample_weight``.

    Parameters
    ----------
    summarizer : FairSumTransformer
        The settings to use; it is not changed. If its ``length`` is a number of words, so is
        the one found. Its ``random_state`` also seeds the halves, with None as 0.
    max_leakage : float
        The highest AUC to allow the strongest attacker, for any group against the rest: 0.5 is
        chance, and 1 is certainty.
    confidence : float, default=0.95
        How sure to be that the chosen summaries meet the target.

    Attributes
    ----------
    best_estimator_ : FairSumTransformer
        The summarizer, fitted on all the texts and set to the chosen value.
    length_ : float or int
        The chosen length; only under the faithful rule.
    alpha_ : float
        The chosen alpha; only under the other rules.
    leakage_bound_ : float
        The upper limit on the leakage at that value, which is at most ``max_leakage``.
    most_exposed_ : label or None
        The group that leaks most at that value; None with two groups, which leak alike.

    Examples
    --------
    >>> from skfairsum import FairSumCV, FairSumTransformer
    >>> from skfairsum.datasets import make_evaluations
    >>> texts, ratings, gender = make_evaluations(300, random_state=0)
    >>> search = FairSumCV(FairSumTransformer(selection="faithful"), max_leakage=0.75)
    >>> search.fit(texts, ratings, sensitive_features=gender).leakage_bound_ <= 0.75
    True
    """

    __metadata_request__fit: ClassVar[dict[str, bool]] = {
        "sensitive_features": True,
        "groups": True,
        "sample_weight": False,
    }

    _output_name = "summary"

    def __init__(
        self, summarizer: FairSumTransformer, *, max_leakage: float, confidence: float = 0.95
    ) -> None:
        self.summarizer = summarizer
        self.max_leakage = max_leakage
        self.confidence = confidence

    @documented_like(FairSumTransformer.fit)
    def fit(
        self,
        X: Any,
        y: Any,
        sensitive_features: Any = None,
        groups: Any = None,
        sample_weight: Any = None,
    ) -> Self:
        """Fit the summarizer, and choose how much it keeps.

        Returns
        -------
        self
            The fitted search.

        Raises
        ------
        ValueError
            If no candidate meets the target. It gives the best bound reached.
        """
        self._fit(X, y, sensitive_features, groups, sample_weight)
        return self

    @documented_like(FairSumTransformer.fit_transform)
    def fit_transform(
        self,
        X: Any,
        y: Any,
        sensitive_features: Any = None,
        groups: Any = None,
        sample_weight: Any = None,
    ) -> Any:
        """Fit, then summarize the same texts, cross-fitted as the summarizer's ``cv`` says."""
        crossed = self._fit(X, y, sensitive_features, groups, sample_weight)
        return validation.like_input(X, crossed.explanation().summaries, self._output_name)

    @documented_like(FairSumTransformer.transform)
    def transform(self, X: Any) -> Any:
        """Summarize texts with ``best_estimator_``."""
        check_is_fitted(self)
        return self.best_estimator_.transform(X)

    @documented_like(FairSumTransformer.explain)
    def explain(self, X: Any) -> Explanation:
        """Give every sentence's offsets, scores and fate."""
        check_is_fitted(self)
        return self.best_estimator_.explain(X)

    @documented_like(FairSumTransformer.save)
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write ``best_estimator_`` to one file, which :meth:`FairSumTransformer.load` reads."""
        check_is_fitted(self)
        self.best_estimator_.save(path)

    def _for_file(self, name_columns: list[str]) -> FairSumTransformer:
        check_is_fitted(self)
        return self.best_estimator_._for_file(name_columns)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _fit(
        self, X: Any, y: Any, sensitive_features: Any, groups: Any, sample_weight: Any
    ) -> CrossFit:
        self._check_parameters()
        fairsum = clone(self.summarizer)
        crossed = CrossFit.fit(fairsum, X, y, sensitive_features, sample_weight, groups)
        X = X if validation.is_frame(X) else validation.as_objects(X, "X")
        sample = crossed.sample
        halves = _Halves.of(sample.groups, sample.given_subjects, fairsum.random_state)

        name = "length" if RULES[fairsum.selection].takes_length else "alpha"
        changes = [{name: value} for value in _values(fairsum, X, name)]
        models = halves.fitted(fairsum, X, sample.decisions, sample.weights)
        explained = [explanations_of(model, X, changes) for model in models]
        candidates = (
            _Candidate(name, change[name], pair, halves)
            for change, *pair in zip(changes, *explained, strict=True)
        )
        chosen, self.leakage_bound_ = self._choose(filter(_Candidate.has_words, candidates))

        self.__dict__.pop("alpha_" if name == "length" else "length_", None)
        setattr(self, f"{name}_", chosen.value)
        self.most_exposed_ = chosen.most_exposed
        self.best_estimator_ = fairsum.set_params(**{name: chosen.value})
        return crossed

    def _check_parameters(self) -> None:
        if not isinstance(self.summarizer, FairSumTransformer):
            raise ValueError(
                f"summarizer must be a FairSumTransformer; got {type(self.summarizer).__name__}. "
                "Put the search inside a Pipeline, and give a TextScrubber as scrubber=."
            )
        if not 0.5 <= validation.check_real("max_leakage", self.max_leakage) <= 1:
            raise ValueError(
                "max_leakage is an AUC from 0.5 (chance) to 1, such as 0.65; "
                f"got {self.max_leakage!r}."
            )
        if not 0.5 <= validation.check_real("confidence", self.confidence) < 1:
            raise ValueError(
                f"confidence must be from 0.5 to below 1, such as 0.95; got {self.confidence!r}."
            )

    def _choose(self, candidates: Iterator[_Candidate]) -> tuple[_Candidate, float]:
        tested = list(
            bounds_in_order(candidates, _Candidate.bound, self.max_leakage, self.confidence)
        )
        if not tested:
            raise ValueError(
                f"The summaries keep under {_LEAST_SHARE:.0%} of the words even at their longest. "
                "Check what always_drop matches."
            )
        if not (met := [test for test in tested if test[1] <= self.max_leakage]):
            best, bound = min(tested, key=lambda test: test[1])
            mend = "scrub the texts, or add always_drop criteria"
            if best.estimate < self.max_leakage:
                mend = "add texts, which narrows the bound"
            if len(best.halves.names) > 2:
                mend += f". The bound is highest for the group {best.hardest_to_bound}"
            raise ValueError(
                f"No {best.name} meets a leakage of at most {self.max_leakage}. The best bound "
                f"reached was {math.ceil(1000 * bound) / 1000}, at {best.name} {best.value}, where "
                f"the estimate is {best.estimate:.3f}. Allow that much, or {mend}."
            )
        return met[-1]


def _values(fairsum: FairSumTransformer, X: Any, name: str) -> Sequence[float]:
    """What to try. Numbers of words are those that would keep each share of the corpus."""
    if name == "alpha":
        return _ALPHAS
    if isinstance(fairsum.length_, float):
        return _SHARES
    sentences = next(explanations_of(fairsum, X)).wording
    words = np.sort(sentences.layout.sum(sentences.n_words))
    kept = np.cumsum(words) + words * np.arange(len(words))[::-1]  # were each the budget
    budgets = np.interp(_SHARES, [0, *kept / kept[-1]], [0, *words])
    return np.unique(np.ceil(budgets).astype(int)).tolist()


@dataclass(frozen=True, eq=False)
class _Halves:
    """Each half of the subjects teaches a summarizer, and tests the other's."""

    names: np.ndarray
    codes: np.ndarray  # -1 where the group is missing
    subjects: np.ndarray | None
    folds: list[Fold]
    seed: int

    @classmethod
    def of(cls, protected: targets.Labels, subjects: np.ndarray | None, random_state: Any) -> Self:
        codes, seed = protected.codes, fixed_seed(random_state)
        members = codes if subjects is None else np.unique(np.c_[codes, subjects], axis=0)[:, 0]
        counts = np.bincount(members[members >= 0])
        smallest = validation.listing([protected.names[counts.argmin()]])
        size = f"the smallest group, {smallest}, has {counts.min():,} subjects"
        if counts.min() < _FEWEST_SUBJECTS:
            raise ValueError(
                f"Too few texts to bound the leakage: {size}. A useful bound takes "
                f"{_ENOUGH_SUBJECTS} in each group. Add texts, or merge small groups."
            )
        if counts.min() < _ENOUGH_SUBJECTS:
            warn(
                f"These are too few texts to rely on: {size}. The bound is wide, and covers only "
                "attackers who learn from as few; one with more may well exceed the target."
            )
        return cls(
            protected.names, codes, subjects, stratified_folds(codes, subjects, 2, seed), seed
        )

    def fitted(
        self, fairsum: FairSumTransformer, X: Any, decisions: targets.Decisions, weights: np.ndarray
    ) -> list[FairSumTransformer]:
        blank = clone(fairsum).set_params(task=decisions.task, scrubber=fairsum.scrubber_)
        groups = np.where(self.codes >= 0, self.codes, np.array(None))
        with warnings.catch_warnings():
            # The fit on all the texts has said what is true of them.
            warnings.simplefilter("ignore", UserWarning)
            return [
                clone(blank).fit(
                    _safe_indexing(X, rows), decisions.values[rows], groups[rows], weights[rows]
                )
                for rows, _ in self.folds
            ]

    def attacked(self, bags: Bags, fold: Fold) -> Guesses:
        train, test = (rows[self.codes[rows] >= 0] for rows in fold)
        schemes = held_out_schemes((train, test), self.codes, self.subjects, self.seed)
        return attack(default_attackers(bags, self.seed), self.codes, schemes)


@dataclass(frozen=True, eq=False)
class _Candidate:
    name: str
    value: float
    explanations: Sequence[Explanation]  # of all the texts, by each half's summarizer
    halves: _Halves

    def has_words(self) -> bool:
        shares = [
            np.average(one.table["kept"], weights=one.wording.n_words) for one in self.explanations
        ]
        return bool(np.mean(shares) >= _LEAST_SHARE)

    def bound(self, confidence: float) -> float:
        return float(np.nanmax(self._exposure.bounds(self.halves.subjects, confidence)))

    @property
    def estimate(self) -> float:
        return self.bound(0.5)

    @property
    def most_exposed(self) -> Any:
        return self._exposure.name_among(self.halves.names)

    @property
    def hardest_to_bound(self) -> str:
        """The most exposed group, or one that is too small to vouch for."""
        bounds = self._exposure.bounds(self.halves.subjects)
        return validation.listing([self.halves.names[np.nanargmax(bounds)]])

    @cached_property
    def _exposure(self) -> Exposure:
        guesses = [
            self.halves.attacked(Bags(one.summaries, one.method.marker), fold)
            for one, fold in zip(self.explanations, self.halves.folds, strict=True)
        ]
        return Exposure(guesses, self.halves.codes)
