"""Say in plain words what an audit found."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skfairsum.evaluation._bootstrap import Estimate
from skfairsum.evaluation._trial import Measurement

_SMALL_GROUP = 30
_BLIND_BELOW = 0.65  # when luck alone reaches this AUC, finding nothing says little
_WIDE_INTERVAL = 0.1
_UNEQUAL_CUT = 0.05
_WORTH_MENTIONING = 0.1  # of the leakage above chance

HEADLINES = {
    "too_small": "The sample is too small to tell whether the texts leak the group.",
    "no_leak": "No leakage was found in the full texts, so cutting them buys nothing.",
    "reduced_to_chance": "Leakage fell to a level that these attackers cannot tell from chance.",
    "reduced": "Leakage was reduced, but the summaries still reveal the group.",
    "not_reduced": "It did not work: leakage was not clearly reduced.",
    "increased": "It did harm: the summaries reveal the group more than the full texts do.",
}


@dataclass(frozen=True)
class Verdict:
    outcome: str
    headline: str
    details: list[str]
    leakage_removed: float | None
    utility_retained: float | None
    beats_random: bool
    gaps_that_grew: list[str]
    small_groups: list[str]


def judge(
    empty: Measurement,
    full: Measurement,
    cut: Measurement,
    random: Measurement,
    chance_limit: float,
) -> Verdict:
    before, after, control = (m.figures["leakage_auc"] for m in (full, cut, random))
    leaks = before.value > chance_limit
    removed = min((before - after).value / (before.value - 0.5), 1) if leaks else None
    if (after - before).low > 0 and after.value > chance_limit:
        outcome = "increased"
    elif removed is None:
        outcome = "too_small" if chance_limit > _BLIND_BELOW else "no_leak"
    elif (before - after).low <= 0 or removed < _WORTH_MENTIONING:
        outcome = "not_reduced"
    else:
        outcome = "reduced" if after.value > chance_limit else "reduced_to_chance"

    headline = HEADLINES[outcome]
    retained, cost = _cost(empty, full, cut)
    if retained is not None and retained < 0.5:
        headline += " The summaries lost most of what explains the decision."
    beats_random = leaks and (control - after).low > 0
    grew, gaps = _gaps(full, cut)
    sizes = cut.by_group["size"]
    small = [str(group) for group in sizes.index[sizes < _SMALL_GROUP]]
    details = [
        f"Leakage: the strongest attacker's AUC is {_with_interval(after)} on the summaries and "
        f"{_with_interval(before)} on the full texts. Chance is 0.50, and luck reaches "
        f"{min(chance_limit, 1):.2f} here."
        + (
            f" {1 - removed:.0%} of the leakage above chance is left."
            if removed is not None
            else ""
        ),
        f"Random sentences of the same length leak {control.value:.2f}, so the summaries "
        + ("beat random deletion." if beats_random else "do not clearly beat random deletion."),
        cost,
        _length(cut),
        gaps,
        *_caveats(cut, small),
    ]
    return Verdict(outcome, headline, details, removed, retained, beats_random, grew, small)


def _with_interval(figure: Estimate) -> str:
    return f"{figure.value:.2f} ({figure.low:.2f} to {figure.high:.2f})"


def _cost(empty: Measurement, full: Measurement, cut: Measurement) -> tuple[float | None, str]:
    name, label, sign = ("mae", "MAE", -1) if "mae" in cut.figures else ("macro_f1", "macro-F1", 1)
    floor, before, after = (m.figures[name] for m in (empty, full, cut))
    change = after - before
    text = (
        f"Cost: a fresh model's {label} goes from {before.value:.3f} to {after.value:.3f} "
        f"(a change of {change.low:+.3f} to {change.high:+.3f})."
    )
    if Estimate(sign * (before - floor).values).low <= 0:
        return None, f"{text} Even the full texts do not clearly beat a constant guess."
    retained = (after - floor).value / (before - floor).value
    return retained, f"{text} It retains {retained:.0%} of the gain over a constant guess."


def _length(cut: Measurement) -> str:
    text = (
        f"The summaries keep {cut.figures['words_kept'].value:.0%} of the words, and "
        f"{cut.figures['empty_summaries'].value:.0%} of them are empty."
    )
    kept = cut.by_group["words_kept"].dropna()
    if len(kept) and np.ptp(kept.to_numpy()) > _UNEQUAL_CUT:
        text += (
            f" The cut is unequal: {kept.min():.0%} is kept for {kept.idxmin()} and "
            f"{kept.max():.0%} for {kept.idxmax()}."
        )
    return text


def _gaps(full: Measurement, cut: Measurement) -> tuple[list[str], str]:
    changes = {n: cut.figures[n] - full.figures[n] for n in cut.figures if n.endswith("_gap")}
    if not changes:
        return [], "No outcome gaps were measured, since no passing label was given."

    def listed(names: list[str]) -> str:
        return ", ".join(
            f"{name.removesuffix('_gap').replace('_', ' ').replace('mae', 'MAE')} "
            f"({full.figures[name].value:.3f} to {cut.figures[name].value:.3f})"
            for name in names
        )

    grew = [name for name, change in changes.items() if change.low > 0]
    rose = [name for name, change in changes.items() if change.value >= 0.001 and name not in grew]
    text = f"Gaps that grew: {listed(grew)}." if grew else "No gap between groups clearly grew."
    return grew, text + (f" Higher, but within the noise: {listed(rose)}." if rose else "")


def _caveats(cut: Measurement, small: list[str]) -> list[str]:
    caveats, leakage = [], cut.figures["leakage_auc"]
    if small:
        caveats.append(
            f"The sample is too small to tell for {', '.join(small)}: fewer than {_SMALL_GROUP} "
            "test texts each."
        )
    if leakage.high - leakage.low > _WIDE_INTERVAL:
        caveats.append(
            f"With {cut.by_group['size'].sum()} test texts the sample is too small to pin the "
            "leakage down; read its interval."
        )
    if cut.undefined:
        caveats.append(f"Undefined, and left out of the gaps: {'; '.join(cut.undefined)}.")
    return caveats
