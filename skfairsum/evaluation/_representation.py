"""Whether the summaries represent their texts: on the whole, and for each subject."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from skfairsum.evaluation._data import Dataset
from skfairsum.evaluation._statistics import Measurement
from skfairsum.evaluation._trial import Observation

FEWEST_QUOTED, _MOST_DANGLING = 0.8, 0.2
_MOST_TONE_ERROR = 0.5  # in standard deviations of the ratings, or in a probability
# A word model that has learnt from fewer reads all texts alike, and so finds no error of tone.
FEWEST_TO_LEARN_FROM = 100


def tone_limit(data: Dataset) -> float:
    decisions = data.decisions
    return _MOST_TONE_ERROR * (float(decisions.values.std()) if decisions.are_ratings else 1)


def poorly_represented(observations: Sequence[Observation], data: Dataset) -> pd.DataFrame:
    """The subjects whose own summaries miss a limit, the furthest in tone first."""
    table = pd.concat([one.table.drop(columns="predicted") for one in observations])
    subjects = pd.Index(data.names[table.index], name="subject", tupleize_cols=False)
    means = table.set_axis(subjects).groupby(level=0, sort=False).mean()
    found = means[["tone_error"]].assign(
        parts_quoted=means["quoted"] / means["parts"],
        words_kept=means["words"] / means["full_words"],
    )
    is_poor = (
        (found["tone_error"] > tone_limit(data))
        | (found["parts_quoted"].round(9) < FEWEST_QUOTED)
        | (found["words_kept"] == 0)
    )
    return found[is_poor].sort_values("tone_error", ascending=False, kind="stable").reset_index()


@dataclass(frozen=True)
class Representation:
    cut: Measurement
    data: Dataset
    n_poor: int
    is_tone_measured: bool

    @property
    def faults(self) -> list[str]:
        """The figures that are too poor."""
        figures = {name: figure.value for name, figure in self.cut.figures.items()}
        is_poor = {
            "parts_quoted": figures["parts_quoted"] < FEWEST_QUOTED,
            "worst_tone_error": figures["worst_tone_error"] > tone_limit(self.data),
            "dangling": figures["dangling"] > _MOST_DANGLING,
        }
        return [name for name, poor in is_poor.items() if poor]

    def lines(self) -> list[str]:
        lines = [f"Fidelity: {self._tone()} {self._quotes()}"]
        if self.n_poor:
            lines.append(
                f"Subjects who are poorly represented: {self.n_poor:,}. Their tone is off by over "
                f"{tone_limit(self.data):.2f}, or under {FEWEST_QUOTED:.0%} of their parts are "
                "quoted."
            )
        if self.cut.hits:
            counts = ", ".join(f"{name!r} {count:,}" for name, count in self.cut.hits.items())
            lines.append(f"Sentences that each criterion matched: {counts}.")
        return lines

    def _mark(self, name: str) -> str:
        return " (a poor figure)" if name in self.faults else ""

    def _tone(self) -> str:
        if not self.is_tone_measured and "worst_tone_error" not in self.faults:
            return "tone cannot be judged, since these texts teach a model too little of it."
        mean, worst = (self.cut.figures[name].value for name in ("tone_error", "worst_tone_error"))
        are_ratings = self.data.decisions.are_ratings
        unit = "rating points" if are_ratings else "in the probability of a decision"
        return (
            f"the tone is off by {mean:.2f} {unit} on average, and by over {worst:.2f} for one "
            f"text in twenty{self._mark('worst_tone_error')}."
        )

    def _quotes(self) -> str:
        quoted, dangling = (self.cut.figures[name].value for name in ("parts_quoted", "dangling"))
        if math.isnan(dangling):
            return (
                "The summaries are not in their texts' own sentences, so quoted parts cannot be "
                "counted."
            )
        return (
            f"{quoted:.0%} of the parts are quoted{self._mark('parts_quoted')}, and {dangling:.0%} "
            'of the kept sentences like "But ..." dangle without the one before'
            f"{self._mark('dangling')}."
        )
