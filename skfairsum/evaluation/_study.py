"""Measure each summarizer and its controls on the same splits."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.frozen import FrozenEstimator

from skfairsum.evaluation._anatomy import Predictor
from skfairsum.evaluation._data import Dataset
from skfairsum.evaluation._representation import poorly_represented
from skfairsum.evaluation._statistics import Evaluator, Measurement
from skfairsum.evaluation._trial import Trial
from skfairsum.evaluation._versions import Summaries, Version, summarize
from skfairsum.metrics._attackers import MeaningAttacker
from skfairsum.metrics._composite import steps_of


@dataclass(frozen=True, eq=False)
class Result:
    """What one summarizer did."""

    first: Summaries  # those of the first split
    cut: Measurement
    random: Measurement
    poorly_represented: pd.DataFrame
    is_frozen: bool


class Study:
    def __init__(
        self, splits: Sequence[Dataset], evaluator: Evaluator, encoder: Any, seed: int
    ) -> None:
        self.evaluator, self.seed = evaluator, seed
        self.full = Version.whole(splits[0].texts.tolist())
        meaning = None if encoder is None else MeaningAttacker(encoder)
        # The first two splits fit on every text once.
        self.trials = [
            Trial(data, self.full.bags, seed, meaning, attacks_fitted=number < 2)
            for number, data in enumerate(splits)
        ]

    def of_nothing(self) -> Measurement:
        return self.evaluator.measure([trial.observe_empty() for trial in self.trials])

    def of_version(self, version: Version, predictor: Predictor | None) -> Measurement:
        return self.evaluator.measure([trial.observe(version, predictor) for trial in self.trials])

    def of_summarizer(
        self, summarizer: Any, predictor: Predictor | None, on_split: Callable[[], object]
    ) -> Result:
        are_frozen = [isinstance(step, FrozenEstimator) for step in steps_of(summarizer)]
        first = summaries = summarize(summarizer, self.trials[0].data)
        cuts, randoms = [], []
        for number, trial in enumerate(self.trials):
            if number and not all(are_frozen) and not first.is_redactor:
                with warnings.catch_warnings(action="ignore", category=UserWarning):  # said once
                    summaries = summarize(summarizer, trial.data)
            cuts.append(trial.observe(summaries.version, predictor))
            randoms.append(trial.observe(summaries.random_control(self.seed + number), predictor))
            on_split()
        measure = self.evaluator.measure
        poorly = poorly_represented(cuts, self.trials[0].data)
        return Result(first, measure(cuts), measure(randoms), poorly, are_frozen[-1])


def scrubbed_settings(
    results: Mapping[str, Result], data: Dataset
) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Which setting is each summarizer's scrubbing alone, and the texts of those to be added."""
    settings: dict[str, str] = {}
    added: dict[str, list[str]] = {}
    for name, result in results.items():
        if name == "Scrubbed" or not result.first.scrubs_first(data):
            continue
        texts = list(result.first.source.texts)
        fresh = f"Scrubbed ({name})" if added else "Scrubbed"
        settings[name] = next((known for known in added if added[known] == texts), fresh)
        if settings[name] not in results:  # the user's own setting of that name wins
            added[settings[name]] = texts
    return settings, added
