"""What an audit's figures show, as facts. `report/answers.py` puts them into words."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm

from skfairsum._core.auc import chance_spreads
from skfairsum.evaluation._bootstrap import Estimate
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._measurement import FEWEST_QUOTED, Measurement, tone_limit
from skfairsum.evaluation._versions import Summaries
from skfairsum.review.explanation import Explanation

# The strongest of several attackers is a little lucky even when there is nothing to find.
_LUCK = 2.2  # standard deviations
TOO_WIDE_SPREAD, _USEFUL_SPREAD = 0.06, 0.04  # standard deviations of an AUC
_REASSURING_BOUND = 0.65
_WORTH_MENTIONING = 0.1  # of the leakage above chance
SMALL_GROUP = 30  # test texts
_UNEQUAL_CUT = 0.05  # between two groups' shares of words kept
_MOST_DANGLING = 0.2
# A word model that has learnt from fewer reads all texts alike, and so finds no error of tone.
FEWEST_TO_LEARN_FROM = 100


class Comparison(NamedTuple):
    """A summarizer's measurement beside its controls'."""

    empty: Measurement
    full: Measurement
    cut: Measurement
    random: Measurement
    scrubbed: Measurement | None
    redacted: Measurement | None = None
    decision: Estimate | None = None  # the leakage of the decision alone

    @property
    def utility(self) -> str:
        return "mae" if "mae" in self.cut.figures else "macro_f1"

    @property
    def retained(self) -> Estimate | None:
        """The share that the summaries keep of the full texts' gain over a constant guess.

        None if there is no clear gain.
        """
        empty, full, cut = (one.figures[self.utility] for one in (self.empty, self.full, self.cut))
        gain = empty - full if self.utility == "mae" else full - empty
        return None if gain.low <= 0 else Estimate(1 + (cut - full).values / (full - empty).value)

    def beats(self, control: Measurement) -> bool:
        """Whether the summaries clearly leak less."""
        return (control.worst_leakage - self.cut.worst_leakage).low > 0


class Verdict:
    """The facts that the JSON lists. None stands for what does not apply, or was not measured."""

    def __init__(
        self, found: Comparison, summaries: Sequence[Summaries], n_poor: int, data: Dataset
    ) -> None:
        """`summaries` are those of each split."""
        full, cut, groups, first = found.full, found.cut, found.cut.by_group, summaries[0]
        after, fitted, retained = cut.worst_leakage, cut.worst_fitted_leakage, found.retained
        spreads, by_luck = _luck(cut)
        leaked, leaks = (bool((one.by_group["leakage_auc"] > by_luck).any()) for one in (full, cut))
        worst_by_luck = by_luck[np.nanargmax(groups["leakage_auc"])]
        is_fitted_here = not first.is_frozen and not first.is_redactor
        fitted_more = is_fitted_here and fitted.value > worst_by_luck and (fitted - after).low > 0
        fall = full.worst_leakage - after
        removed = min(fall.value / (full.worst_leakage.value - 0.5), 1) if leaked else None

        if leaks and fall.high < 0:
            self.outcome = "increased"
        elif math.sqrt(np.nanmean(spreads**2) / (np.isfinite(spreads).sum() - 1)) > TOO_WIDE_SPREAD:
            self.outcome = "too_small"  # even for the mean over the groups
        elif removed is None:
            is_sure = max(full.leakage_bound, cut.leakage_bound) <= _REASSURING_BOUND
            self.outcome = "no_leak" if is_sure else "too_small"
        elif removed < _WORTH_MENTIONING or fall.low <= 0:
            # One small group's noise can hide a fall in all.
            stayed = removed < _WORTH_MENTIONING and after.value > worst_by_luck
            is_sure = stayed or np.nanmax(spreads) <= TOO_WIDE_SPREAD
            self.outcome = "not_reduced" if is_sure else "too_small"
        else:
            is_left = leaks or fitted_more or cut.leakage_bound > _REASSURING_BOUND
            self.outcome = "reduced" if is_left else "reduced_to_chance"

        self.leakage_bound = cut.leakage_bound
        self.decision_leakage = found.decision.value if found.decision else None
        self.texts_needed: int | None = None
        if self.outcome == "too_small":
            factor = max((np.nanmax(spreads) / _USEFUL_SPREAD) ** 2, 1.5)
            self.texts_needed, removed = 100 * math.ceil(len(data.texts) * factor / 100), None
        self.leakage_removed = removed
        self.utility_retained = retained.value if retained else None
        self.beats_random = removed is not None and found.beats(found.random)
        alone = found.scrubbed
        self.beats_scrubbing = None if alone is None else removed is not None and found.beats(alone)
        over_random = found.random.figures["leakage_auc"] - cut.figures["leakage_auc"]
        is_like_random = over_random.low <= 0 and not found.beats(found.random)
        self.no_better_than_random = is_like_random and not first.is_redactor
        self.clearly_leaks, self.fitted_texts_leak_more = leaks, bool(fitted_more)
        self.most_exposed_group = None if cut.most_exposed is None else str(cut.most_exposed)

        gaps = {n: cut.figures[n] - full.figures[n] for n in cut.figures if n.endswith("_gap")}
        self.gaps_that_grew = [name for name, change in gaps.items() if change.low > 0]
        self.gaps_that_shrank = [name for name, change in gaps.items() if change.high < 0]
        is_poor = {
            "parts_quoted": cut.figures["parts_quoted"].value < FEWEST_QUOTED,
            "worst_tone_error": cut.figures["worst_tone_error"].value > tone_limit(data),
            "dangling": cut.figures["dangling"].value > _MOST_DANGLING,
        }
        self.misrepresents = [name for name, poor in is_poor.items() if poor]
        self.poorly_represented = n_poor  # subjects
        self.tone_is_measured = len(data.train) >= FEWEST_TO_LEARN_FROM and retained is not None
        kept = groups["words_kept"]
        self.unequal_cut = bool(kept.max() - kept.min() > _UNEQUAL_CUT)
        self.small_groups = [str(group) for group in groups.index[groups["size"] < SMALL_GROUP]]

        self.is_redactor, self.is_frozen = first.is_redactor, first.is_frozen
        fewest = min(_pronouns(one.source.texts) for one in summaries)
        self.replaces_pronouns = fewest < _pronouns(data.texts)
        self.criteria = dict(first.version.actions)  # what each does: "keep", "drop" or "mask"

    @property
    def shows_tone(self) -> bool:
        """An error of tone that could not be measured looks small, and would reassure."""
        return self.tone_is_measured or "worst_tone_error" in self.misrepresents


@dataclass(frozen=True, eq=False)
class Finding:
    """All that an audit found of one summarizer."""

    verdict: Verdict
    comparison: Comparison
    controls: dict[str, str | None]  # their settings' names
    dropped: pd.DataFrame
    revealing: pd.DataFrame
    samples: Explanation | None
    poorly_represented: pd.DataFrame


def _luck(cut: Measurement) -> tuple[np.ndarray, np.ndarray]:
    """For each group: the standard deviation of its AUC, and the AUC that luck can reach."""
    groups = cut.by_group
    # A subject's texts resemble one another, which only the bound allows for.
    margins = (groups["leakage_bound"] - groups["leakage_auc"]).to_numpy() / norm.ppf(0.95)
    spreads = np.maximum(chance_spreads(groups["size"].to_numpy()), margins)
    # The more groups, the luckier the luckiest. Two groups share one AUC.
    n_groups = np.isfinite(spreads).sum()
    return spreads, 0.5 + norm.isf(norm.sf(_LUCK) / (n_groups if n_groups > 2 else 1)) * spreads


def _pronouns(texts: Iterable[str]) -> int:
    return sum(len(re.findall(r"(?i)\b(?:s?he|hi[sm]|her)\b", text)) for text in texts)
