"""Say in plain words what an audit found."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from skfairsum._core.auc import chance_spread
from skfairsum.evaluation._bootstrap import Estimate
from skfairsum.evaluation._data import Dataset
from skfairsum.evaluation._representation import FEWEST_TO_LEARN_FROM, Representation
from skfairsum.evaluation._statistics import Measurement
from skfairsum.evaluation._study import Result

# The strongest of several attackers is a little lucky even when there is nothing to find.
_STANDARD_DEVIATIONS = 2.2
TOO_WIDE_SPREAD, _USEFUL_SPREAD = 0.06, 0.04  # standard deviations of an AUC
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


def judge(found: Comparison, result: Result, data: Dataset, tested: np.ndarray) -> Verdict:
    is_frozen = result.is_frozen
    full, cut, n_texts = found.full, found.cut, len(data.texts)
    before, after = full.figures["leakage_auc"], cut.figures["leakage_auc"]
    fitted = cut.figures["fitted_leakage_auc"]
    # A subject's texts resemble one another, which only the bound allows for.
    spread = max(
        chance_spread(data.protected.codes[tested]),
        (cut.leakage_bound - after.value) / norm.ppf(0.95),
    )
    luck = 0.5 + _STANDARD_DEVIATIONS * spread
    removed = min((before - after).value / (before.value - 0.5), 1) if before.value > luck else None
    fell = removed is not None and removed >= _WORTH_MENTIONING and (before - after).low > 0
    fitted_more = not is_frozen and fitted.value > luck and (fitted - after).low > 0
    shows = after.value > luck

    if shows and (after - before).low > 0:
        outcome = "increased"
    elif spread > TOO_WIDE_SPREAD:
        outcome = "too_small"
    elif removed is None:
        is_sure = max(full.leakage_bound, cut.leakage_bound) <= _REASSURING_BOUND
        outcome = "no_leak" if is_sure else "too_small"
    elif not fell:
        outcome = "not_reduced"
    elif shows or fitted_more or cut.leakage_bound > _REASSURING_BOUND:
        outcome = "reduced"
    else:
        outcome = "reduced_to_chance"

    needed, bound = None, math.ceil(100 * cut.leakage_bound) / 100
    headline = _HEADLINES[outcome].format("" if shows or fitted_more else "may ") + (
        f" With 95% confidence the summaries' AUC is at most {bound:.2f}, "
        f"for these attackers with {n_texts:,} texts."
    )
    if outcome == "too_small":
        needed = 100 * math.ceil(n_texts * max((spread / _USEFUL_SPREAD) ** 2, 1.5) / 100)
        headline += f" It would take about {needed:,} texts."
        headline += " Even so, they clearly reveal the group." if shows else ""
        removed = None
    if fitted_more:
        headline += f" The summaries of the fitted texts leak more: {fitted.value:.2f}."
    retained, cost = _cost(found)
    if retained is not None and retained < 0.5:
        headline += " The summaries lost most of what explains the decision."
    has_tone = len(data.train) >= FEWEST_TO_LEARN_FROM and retained is not None
    representation = Representation(cut, data, len(result.poorly_represented), has_tone)
    if faults := representation.faults:
        headline += " Warning: the summaries misrepresent their texts."
    is_random = (found.random.figures["leakage_auc"] - after).low <= 0

    def beats(control: Measurement) -> bool:
        return removed is not None and (control.figures["leakage_auc"] - after).low > 0

    beats_scrubbing = None if found.scrubbed is None else beats(found.scrubbed)
    is_unequal, length = _length(cut)
    grew, shrank, gaps = _gaps(full, cut)
    sizes = cut.by_group["size"]
    small = [str(group) for group in sizes.index[sizes < _SMALL_GROUP]]
    details = [
        f"Leakage: the strongest attacker's AUC is {_with_interval(after)} on the summaries and "
        f"{_with_interval(before)} on the full texts. Chance is 0.50, and luck reaches "
        f"{min(luck, 1):.2f} here."
        + ("" if removed is None else f" {1 - removed:.0%} of the leakage above chance is left."),
        "The model was audited as it is. The figures flatter it if it was fitted on these texts."
        if is_frozen
        else f"Among the summaries of the fitted texts it is {_with_interval(fitted)}.",
        *_controls(found, beats(found.random), beats_scrubbing),
        cost,
        length,
        *representation.lines(),
        gaps,
        *_caveats(cut, small),
    ]
    return Verdict(
        outcome=outcome,
        headline=headline,
        details=details,
        leakage_bound=cut.leakage_bound,
        texts_needed=needed,
        leakage_removed=removed,
        utility_retained=retained,
        beats_random=beats(found.random),
        beats_scrubbing=beats_scrubbing,
        fitted_texts_leak_more=fitted_more,
        gaps_that_grew=grew,
        gaps_that_shrank=shrank,
        misrepresents=faults,
        unequal_cut=is_unequal,
        small_groups=small,
        clearly_leaks=shows,
        no_better_than_random=is_random,
        poorly_represented=representation.n_poor,
        tone_is_measured=has_tone,
    )


def _with_interval(figure: Estimate) -> str:
    return f"{figure.value:.2f} ({figure.low:.2f} to {figure.high:.2f})"


def _controls(found: Comparison, beats_random: bool, beats_scrubbing: bool | None) -> list[str]:
    alike = "" if found.scrubbed is None else ", scrubbed alike,"
    random = (
        f"Random sentences of the same length{alike} "
        f"leak {found.random.figures['leakage_auc'].value:.2f}, so the summaries "
        f"{'beat' if beats_random else 'do not clearly beat'} random deletion."
    )
    if found.scrubbed is None:
        return [random]
    alone = found.scrubbed.figures["leakage_auc"]
    change = found.cut.figures["leakage_auc"] - alone
    scrubbing = (
        f"Scrubbing alone leaks {alone.value:.2f}. Summarizing changes that by {change.value:+.2f} "
        f"({change.low:+.2f} to {change.high:+.2f}), so the summaries "
        f"{'add' if beats_scrubbing else 'add nothing clear'} to scrubbing alone."
    )
    return [scrubbing, random]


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


def _caveats(cut: Measurement, small: list[str]) -> list[str]:
    caveats = []
    if small:
        caveats.append(
            f"The sample is too small to tell for {', '.join(small)}: fewer than {_SMALL_GROUP} "
            "test texts each."
        )
    if cut.undefined:
        caveats.append(f"Undefined, and left out of the gaps: {'; '.join(cut.undefined)}.")
    return caveats
