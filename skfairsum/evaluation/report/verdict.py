"""What an audit's figures show, as facts. `answers.py` puts them into words."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm

from skfairsum._core.auc import chance_spreads
from skfairsum.evaluation.figures.bootstrap import Estimate
from skfairsum.evaluation.figures.measurement import FEWEST_QUOTED, Measurement, tone_limit
from skfairsum.evaluation.protocol.dataset import Dataset
from skfairsum.evaluation.protocol.versions import Summaries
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


@dataclass(frozen=True)
class Verdict:
    """None stands for what does not apply, or was not measured."""

    outcome: str
    leakage_bound: float
    decision_leakage: float | None
    texts_needed: int | None
    leakage_removed: float | None
    utility_retained: float | None
    beats_random: bool
    beats_scrubbing: bool | None
    no_better_than_random: bool | None
    clearly_leaks: bool | None
    fitted_texts_leak_more: bool
    most_exposed_group: str | None  # among three groups or more
    gaps_that_grew: list[str]
    gaps_that_shrank: list[str]
    misrepresents: list[str]  # the figures of fidelity that are too poor
    poorly_represented: int | None  # subjects
    tone_is_measured: bool | None
    unequal_cut: bool
    small_groups: list[str]
    is_redactor: bool
    is_frozen: bool | None
    replaces_pronouns: bool | None
    criteria: dict[str, str] | None  # what each does: "keep", "drop" or "mask"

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


def judge(
    found: Comparison,
    summaries: Summaries,
    reworded: Iterable[Sequence[str]],
    n_poor: int,
    data: Dataset,
) -> Verdict:
    """`summaries` are the first split's, and `reworded` the uncut texts in each split's wording."""
    full, cut, groups = found.full, found.cut, found.cut.by_group
    after, fitted = cut.worst_leakage, cut.worst_fitted_leakage
    spreads, by_luck = _luck(cut)
    leaked, leaks = (bool((one.by_group["leakage_auc"] > by_luck).any()) for one in (full, cut))
    worst_by_luck = by_luck[np.nanargmax(groups["leakage_auc"])]
    is_fitted_here = not summaries.is_frozen and not summaries.is_redactor
    fitted_more = bool(is_fitted_here and fitted.value > worst_by_luck and (fitted - after).low > 0)
    fall = full.worst_leakage - after
    removed = min(fall.value / (full.worst_leakage.value - 0.5), 1) if leaked else None

    if leaks and fall.high < 0:
        outcome = "increased"
    elif math.sqrt(np.nanmean(spreads**2) / (np.isfinite(spreads).sum() - 1)) > TOO_WIDE_SPREAD:
        outcome = "too_small"  # even for the mean over the groups
    elif removed is None:
        is_sure = max(full.leakage_bound, cut.leakage_bound) <= _REASSURING_BOUND
        outcome = "no_leak" if is_sure else "too_small"
    elif removed < _WORTH_MENTIONING or fall.low <= 0:
        # One small group's noise can hide a fall in all.
        stayed = removed < _WORTH_MENTIONING and after.value > worst_by_luck
        outcome = "not_reduced" if stayed or np.nanmax(spreads) <= TOO_WIDE_SPREAD else "too_small"
    else:
        is_left = leaks or fitted_more or cut.leakage_bound > _REASSURING_BOUND
        outcome = "reduced" if is_left else "reduced_to_chance"

    needed = None
    if outcome == "too_small":
        factor = max((np.nanmax(spreads) / _USEFUL_SPREAD) ** 2, 1.5)
        needed, removed = 100 * math.ceil(len(data.texts) * factor / 100), None
    over_random = found.random.figures["leakage_auc"] - cut.figures["leakage_auc"]
    is_like_random = over_random.low <= 0 and not found.beats(found.random)
    gaps = {n: cut.figures[n] - full.figures[n] for n in cut.figures if n.endswith("_gap")}
    is_poor = {
        "parts_quoted": cut.figures["parts_quoted"].value < FEWEST_QUOTED,
        "worst_tone_error": cut.figures["worst_tone_error"].value > tone_limit(data),
        "dangling": cut.figures["dangling"].value > _MOST_DANGLING,
    }
    retained, alone = found.retained, found.scrubbed
    return Verdict(
        outcome=outcome,
        leakage_bound=cut.leakage_bound,
        decision_leakage=found.decision.value if found.decision else None,
        texts_needed=needed,
        leakage_removed=removed,
        utility_retained=retained.value if retained else None,
        beats_random=removed is not None and found.beats(found.random),
        beats_scrubbing=None if alone is None else removed is not None and found.beats(alone),
        no_better_than_random=is_like_random and not summaries.is_redactor,
        clearly_leaks=leaks,
        fitted_texts_leak_more=fitted_more,
        most_exposed_group=None if cut.most_exposed is None else str(cut.most_exposed),
        gaps_that_grew=[name for name, change in gaps.items() if change.low > 0],
        gaps_that_shrank=[name for name, change in gaps.items() if change.high < 0],
        misrepresents=[name for name, poor in is_poor.items() if poor],
        poorly_represented=n_poor,
        tone_is_measured=len(data.train) >= FEWEST_TO_LEARN_FROM and retained is not None,
        unequal_cut=bool(groups["words_kept"].max() - groups["words_kept"].min() > _UNEQUAL_CUT),
        small_groups=[str(group) for group in groups.index[groups["size"] < SMALL_GROUP]],
        is_redactor=summaries.is_redactor,
        is_frozen=summaries.is_frozen,
        replaces_pronouns=min(map(_pronouns, reworded)) < _pronouns(data.texts),
        criteria=dict(summaries.version.actions),
    )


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
