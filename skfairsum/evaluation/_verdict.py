"""Say in plain words what an audit found."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skfairsum.evaluation._bootstrap import Estimate
from skfairsum.evaluation._data import Dataset
from skfairsum.evaluation._luck import Luck
from skfairsum.evaluation._representation import FEWEST_TO_LEARN_FROM, Representation
from skfairsum.evaluation._statistics import Measurement
from skfairsum.evaluation._study import Result

_REASSURING_BOUND = 0.65
_WORTH_MENTIONING = 0.1  # of the leakage above chance
_SMALL_GROUP = 30
_UNEQUAL_CUT = 0.05

_HEADLINES = {
    "too_small": "The sample is too small to tell how much the summaries reveal the group.",
    "no_leak": "No leakage was found in the full texts, so cutting them buys nothing.",
    "reduced_to_chance": "Leakage fell to a level that these attackers cannot tell from chance.",
    "reduced": "Leakage was reduced, but the summaries {}still reveal the group.",
    "not_reduced": "It did not work: leakage was not clearly reduced.",
    "increased": "It did harm: the summaries reveal the group more than the full texts do.",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    """A summarizer's measurement beside its controls'."""

    empty: Measurement
    full: Measurement
    scrubbed: Measurement | None
    cut: Measurement
    random: Measurement


@dataclass(frozen=True)
class Verdict:
    outcome: str
    headline: str
    details: list[str]
    leakage_bound: float
    texts_needed: int | None
    leakage_removed: float | None
    utility_retained: float | None
    beats_random: bool
    beats_scrubbing: bool | None
    fitted_texts_leak_more: bool
    gaps_that_grew: list[str]
    gaps_that_shrank: list[str]
    misrepresents: list[str]  # the figures of fidelity that are too poor
    unequal_cut: bool
    small_groups: list[str]
    # Reports that version 0.2 pickled lack these.
    clearly_leaks: bool | None = None
    most_exposed_group: str | None = None  # among three groups or more
    no_better_than_random: bool | None = None
    poorly_represented: int | None = None  # subjects
    tone_is_measured: bool | None = None
    is_redactor: bool = False
    criteria: dict[str, str] | None = None  # what each does: "keep", "drop" or "mask"


class _Leakage:
    """What became of the leakage of the most exposed group."""

    def __init__(self, found: Comparison, is_fitted_here: bool) -> None:
        self.found, self.luck = found, Luck.of(found.cut)
        before, after = found.full.worst_leakage, found.cut.worst_leakage
        self.before, self.after, self.fitted = before, after, found.cut.worst_fitted_leakage
        self._group = int(np.nanargmax(found.cut.by_group["leakage_auc"]))
        self.by_luck = float(self.luck.reaches[self._group])
        self.shows = bool(self.luck.exceeded(found.cut).any())
        self.fitted_more = (
            is_fitted_here and self.fitted.value > self.by_luck and (self.fitted - after).low > 0
        )
        leaked = self.luck.exceeded(found.full).any()
        removed = min((before - after).value / (before.value - 0.5), 1) if leaked else None
        self.outcome = self._outcome(removed)
        self.removed = None if self.outcome == "too_small" else removed

    def _outcome(self, removed: float | None) -> str:
        full, cut = self.found.full, self.found.cut
        if self.shows and (self.after - self.before).low > 0:
            return "increased"
        if self.luck.hides_all:
            return "too_small"
        if removed is None:
            is_sure = max(full.leakage_bound, cut.leakage_bound) <= _REASSURING_BOUND
            return "no_leak" if is_sure else "too_small"
        if removed < _WORTH_MENTIONING or (self.before - self.after).low <= 0:
            # One small group's noise can hide a fall in all.
            stayed = removed < _WORTH_MENTIONING and self.after.value > self.by_luck
            return "too_small" if self.luck.hides_a_group and not stayed else "not_reduced"
        is_left = self.shows or self.fitted_more or cut.leakage_bound > _REASSURING_BOUND
        return "reduced" if is_left else "reduced_to_chance"

    def beats(self, control: Measurement) -> bool:
        return self.removed is not None and (control.worst_leakage - self.after).low > 0

    @property
    def is_like_random(self) -> bool:
        """Whether it clearly beats random deletion for neither that group nor the mean."""
        random, cut = self.found.random, self.found.cut
        in_the_mean = random.figures["leakage_auc"] - cut.figures["leakage_auc"]
        return in_the_mean.low <= 0 and (random.worst_leakage - self.after).low <= 0


def judge(found: Comparison, result: Result, data: Dataset) -> Verdict:
    cut, is_redactor = found.cut, result.first.is_redactor
    leakage = _Leakage(found, is_fitted_here=not result.is_frozen and not is_redactor)
    is_small = leakage.outcome == "too_small"
    needed = leakage.luck.texts_needed(len(data.texts)) if is_small else None
    retained, cost = _cost(found)
    has_tone = len(data.train) >= FEWEST_TO_LEARN_FROM and retained is not None
    representation = Representation(cut, data, len(result.poorly_represented), has_tone)
    is_like_random = not is_redactor and leakage.is_like_random
    is_unequal, length = _length(cut)
    grew, shrank, gaps = _gaps(found.full, cut)
    sizes = cut.by_group["size"]
    small = [str(group) for group in sizes.index[sizes < _SMALL_GROUP]]

    headline = _headline(leakage, len(data.texts), needed)
    if is_like_random:
        headline += (
            " The summaries are no better than cutting at random, as far as these texts can show, "
            "so use `skfairsum redact` or Redactor, which need no model."
        )
    if retained is not None and retained < 0.5:
        headline += " The summaries lost most of what explains the decision."
    if representation.faults:
        headline += " Warning: the summaries misrepresent their texts."
    details = [
        *_leakage_lines(leakage, result),
        cost,
        length,
        *representation.lines(),
        gaps,
        *_caveats(cut, small, data.n_without_group),
    ]
    return Verdict(
        outcome=leakage.outcome,
        headline=headline,
        details=details,
        leakage_bound=cut.leakage_bound,
        texts_needed=needed,
        leakage_removed=leakage.removed,
        utility_retained=retained,
        beats_random=leakage.beats(found.random),
        beats_scrubbing=None if found.scrubbed is None else leakage.beats(found.scrubbed),
        fitted_texts_leak_more=leakage.fitted_more,
        gaps_that_grew=grew,
        gaps_that_shrank=shrank,
        misrepresents=representation.faults,
        unequal_cut=is_unequal,
        small_groups=small,
        clearly_leaks=leakage.shows,
        most_exposed_group=None if cut.most_exposed is None else str(cut.most_exposed),
        no_better_than_random=is_like_random,
        poorly_represented=representation.n_poor,
        tone_is_measured=has_tone,
        is_redactor=is_redactor,
        criteria=dict(result.first.version.actions),
    )


def _headline(leakage: _Leakage, n_texts: int, needed: int | None) -> str:
    cut = leakage.found.cut
    headline = _HEADLINES[leakage.outcome].format(
        "" if leakage.shows or leakage.fitted_more else "may "
    )
    if cut.most_exposed is not None:
        is_clear = leakage.after.value > leakage.by_luck
        headline += f" The most exposed group is {cut.most_exposed}"
        headline += "." if is_clear else ", though within luck."
    headline += (
        f" With 95% confidence the summaries' AUC is at most "
        f"{math.ceil(100 * cut.leakage_bound) / 100:.2f}"
        f"{' for any group' if len(cut.by_group) > 2 else ''}, "
        f"for these attackers with {n_texts:,} texts."
    )
    if needed:
        headline += f" It would take about {needed:,} texts"
        headline += ", or fewer and larger groups." if len(cut.by_group) > 2 else "."
        headline += " Even so, they clearly reveal the group." if leakage.shows else ""
    if leakage.fitted_more:
        headline += f" The summaries of the fitted texts leak more: {leakage.fitted.value:.2f}."
    return headline


def _with_interval(figure: Estimate) -> str:
    return f"{figure.value:.2f} ({figure.low:.2f} to {figure.high:.2f})"


def _leakage_lines(leakage: _Leakage, result: Result) -> Iterator[str]:
    found, after, removed = leakage.found, leakage.after, leakage.removed
    is_of_many = len(found.cut.by_group) > 2
    yield (
        f"Leakage: the strongest attacker's AUC{' for the most exposed group' * is_of_many} is "
        f"{_with_interval(after)} on the summaries and {_with_interval(leakage.before)} on the "
        f"full texts. Chance is 0.50, and luck reaches {min(leakage.by_luck, 1):.2f} here."
        + ("" if removed is None else f" {1 - removed:.0%} of the leakage above chance is left.")
    )
    if result.is_frozen and not result.first.is_redactor:
        yield (
            "The model was audited as it is. The figures flatter it if it was fitted on these "
            "texts."
        )
    elif not result.first.is_redactor:
        yield f"Among the summaries of the fitted texts it is {_with_interval(leakage.fitted)}."
    if found.scrubbed is not None:
        change = after - found.scrubbed.worst_leakage
        yield (
            f"Scrubbing alone leaks {found.scrubbed.worst_leakage.value:.2f}. Summarizing changes "
            f"that by {change.value:+.2f} ({change.low:+.2f} to {change.high:+.2f})"
            + _conclusion(
                leakage, found.scrubbed, "leak less than", "add nothing clear to", "scrubbing alone"
            )
        )
    if not result.first.is_redactor:
        alike = "" if found.scrubbed is None else ", scrubbed alike,"
        yield (
            f"Random sentences of the same length{alike} leak "
            f"{found.random.worst_leakage.value:.2f}"
            + _conclusion(leakage, found.random, "beat", "do not clearly beat", "random deletion")
        )
    if is_of_many:
        now, then = (one.figures["leakage_auc"].value for one in (found.cut, found.full))
        yield f"The mean over the groups is {now:.2f}, and {then:.2f} on the full texts."


def _conclusion(
    leakage: _Leakage, control: Measurement, better: str, no_better: str, name: str
) -> str:
    if leakage.outcome == "too_small":
        return "."
    return f", so the summaries {better if leakage.beats(control) else no_better} {name}."


def _cost(found: Comparison) -> tuple[float | None, str]:
    is_ratings = "mae" in found.cut.figures
    name, label, sign = ("mae", "MAE", -1) if is_ratings else ("macro_f1", "macro-F1", 1)
    floor, before, after = (m.figures[name] for m in (found.empty, found.full, found.cut))
    change = after - before
    text = (
        f"Cost: the model's {label} goes from {before.value:.3f} to {after.value:.3f} "
        f"(a change of {change.low:+.3f} to {change.high:+.3f})."
    )
    if Estimate(sign * (before - floor).values).low <= 0:
        return None, f"{text} Even the full texts do not clearly beat a constant guess."
    retained = (after - floor).value / (before - floor).value
    share = "all" if retained >= 1 else "none" if retained <= 0 else f"{retained:.0%}"
    return retained, f"{text} It retains {share} of the gain over a constant guess."


def _length(cut: Measurement) -> tuple[bool, str]:
    figures = {name: figure.value for name, figure in cut.figures.items()}
    text = (
        f"The summaries keep {figures['words_kept']:.0%} of the words, and "
        f"{figures['empty_summaries']:.0%} of them are empty. The spread of length is "
        f"{figures['length_spread']:.0%}: the range of the shares that nine in ten keep."
    )
    kept = cut.by_group["words_kept"].dropna()
    if is_unequal := bool(len(kept) and np.ptp(kept.to_numpy()) > _UNEQUAL_CUT):
        text += (
            f" The cut is unequal: {kept.min():.0%} is kept for {kept.idxmin()} and "
            f"{kept.max():.0%} for {kept.idxmax()}."
        )
    return is_unequal, text


def _gaps(full: Measurement, cut: Measurement) -> tuple[list[str], list[str], str]:
    changes = {n: cut.figures[n] - full.figures[n] for n in cut.figures if n.endswith("_gap")}
    if not changes:
        return [], [], "No outcome gaps were measured, since no passing label was given."

    def listed(names: list[str]) -> str:
        return ", ".join(
            f"{name.removesuffix('_gap').replace('_', ' ').replace('mae', 'MAE')} "
            f"({full.figures[name].value:.3f} to {cut.figures[name].value:.3f})"
            for name in names
        )

    grew = [name for name, change in changes.items() if change.low > 0]
    shrank = [name for name, change in changes.items() if change.high < 0]
    kinds = {
        "Gaps that grew": grew,
        "Gaps that shrank": shrank,
        "Gaps whose change cannot be told from noise": [
            n for n in changes if n not in grew + shrank
        ],
    }
    return grew, shrank, " ".join(f"{kind}: {listed(v)}." for kind, v in kinds.items() if v)


def _caveats(cut: Measurement, small: list[str], n_without_group: int) -> list[str]:
    caveats = []
    if n_without_group:
        caveats.append(f"Texts left out because their group is missing: {n_without_group:,}.")
    if small:
        caveats.append(
            f"The sample is too small to tell for {', '.join(small)}: fewer than {_SMALL_GROUP} "
            "test texts each."
        )
    if cut.undefined:
        caveats.append(f"Undefined, and left out of the gaps: {'; '.join(cut.undefined)}.")
    return caveats
