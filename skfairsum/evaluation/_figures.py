"""From what the splits show of one version, its figures with their intervals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.auc import weighted_aucs
from skfairsum.evaluation._bootstrap import Estimate, f1_scores, quantile, resample
from skfairsum.evaluation._data import Dataset
from skfairsum.evaluation._trial import Observation
from skfairsum.metrics._attackers import Guesses, likeliest, strongest
from skfairsum.metrics._bound import ROLES, leakage_bound
from skfairsum.metrics._fidelity import Quotes
from skfairsum.metrics._rates import (
    CLASS_GAPS,
    Rate,
    are_zero_or_one,
    check_outcome_labels,
    gaps,
    rates,
    ratio,
)

_GROUP_RATES = {
    "selection_rate": "demographic_parity",
    "false_pass_rate": "false_pass_rate",
    "false_fail_rate": "false_fail_rate",
}
_LEAST_FAITHFUL = 10


@dataclass(frozen=True, eq=False)
class Measurement:
    figures: dict[str, Estimate]
    leakage_bound: float
    by_group: pd.DataFrame
    least_faithful: pd.DataFrame
    hits: dict[str, int]
    attacker: str
    undefined: list[str]  # the rates that leave a group out


def tabulate(rows: Mapping[Any, Mapping[str, Estimate]], index_name: str) -> pd.DataFrame:
    """Each row's figures, then the ends of their intervals."""
    index = pd.Index(list(rows), name=index_name)
    values = [{name: figure.value for name, figure in row.items()} for row in rows.values()]
    ends = [
        {f"{name}_{end}": getattr(row[name], end) for name in row for end in ("low", "high")}
        for row in rows.values()
    ]
    return pd.DataFrame(values, index).join(pd.DataFrame(ends, index))


def frame_of(measurements: Mapping[Any, Measurement], index_name: str) -> pd.DataFrame:
    frame = tabulate({key: m.figures for key, m in measurements.items()}, index_name)
    bounds = [m.leakage_bound for m in measurements.values()]
    frame.insert(list(frame).index("leakage_macro_f1") + 1, "leakage_bound", bounds)
    return frame


class Yardstick:
    """Measures every version with one set of resamples."""

    def __init__(
        self, splits: Sequence[Dataset], pos_label: Any, neg_label: Any, seed: int
    ) -> None:
        self.data = data = splits[0]
        self.labels = [] if data.decisions.are_ratings else list(pd.unique(data.decisions.values))
        self.outcomes = (pos_label, neg_label)
        self.gaps = self._applicable_gaps()
        self.tested = np.unique(np.concatenate([split.test for split in splits]))
        subjects = data.places if data.subjects is None else data.subjects
        self.weights = resample(subjects, np.isin(np.arange(len(subjects)), self.tested), seed)

    def _applicable_gaps(self) -> tuple[str, ...]:
        is_named = any(label is not None for label in self.outcomes)
        if self.data.decisions.are_ratings:
            if is_named:
                raise ValueError("pos_label and neg_label are for classes, and y holds ratings.")
            return ("mae",)
        if not is_named and not are_zero_or_one(self.labels):
            return ()
        check_outcome_labels(self.labels, *self.outcomes)
        return CLASS_GAPS

    def measure(self, observations: Sequence[Observation]) -> Measurement:
        data, names = self.data, self.data.protected.names
        table = pd.concat([observation.table for observation in observations])
        rows, predicted = table.index.to_numpy(), table.pop("predicted").to_numpy()
        true, codes = data.decisions.values[rows], data.protected.codes[rows]
        # A text counts once, however many splits have tested it.
        weights = self.weights[:, rows] * (len(self.tested) / len(rows))
        members = (codes == np.arange(len(names))[:, None]) * weights[0]

        def mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
            return ratio(weights, values.astype(float), np.ones(len(values)))

        figures: dict[str, Estimate] = {}
        if data.decisions.are_ratings:
            figures["mae"] = Estimate(mean(errors := np.abs(true - predicted), weights))
            outcomes = {"mean_rating": true, "mean_prediction": predicted}
        else:
            figures["micro_f1"], figures["macro_f1"] = f1_scores(weights, true, predicted)
            errors, outcomes = true != predicted, {}

        unseen = [observation.unseen for observation in observations]
        attacker, scores = strongest(unseen, data.protected.codes)
        figures["leakage_auc"] = self._auc(unseen, scores)
        figures["leakage_micro_f1"], figures["leakage_macro_f1"] = f1_scores(
            weights, codes, likeliest(np.vstack(scores), codes)
        )
        fitted = [observation.fitted for observation in observations if observation.fitted]
        figures["fitted_leakage_auc"] = self._auc(
            fitted, strongest(fitted, data.protected.codes)[1]
        )

        found = {
            name: rates(name, true, predicted, *self.outcomes, self.labels) for name in self.gaps
        }

        def by_group(rate: Rate, weights: np.ndarray = weights[:1]) -> np.ndarray:
            return rate.by_group(codes, len(names), weights)

        for name, some in found.items():
            figures[f"{name}_gap"] = Estimate(gaps(by_group(rate, weights) for rate in some))
        undefined = {
            f"{rate.description} for {group}": None
            for some in found.values()
            for rate in some
            for group in names[np.isnan(by_group(rate)[0])]
        }
        hits = pd.concat([observation.hits for observation in observations])

        def fidelity(weights: np.ndarray) -> dict[str, np.ndarray]:
            counts = {f"hits ({name})": (weights @ hits[name].to_numpy()).round() for name in hits}
            return _fidelity(table, weights) | counts

        figures |= {name: Estimate(values) for name, values in fidelity(weights).items()}
        columns = {
            "size": np.bincount(data.protected.codes[self.tested], minlength=len(names)),
            "error": mean(errors, members),
            **fidelity(members),
            **{name: mean(values, members) for name, values in outcomes.items()},
            **{
                name: by_group(found[gap][0])[0]
                for name, gap in _GROUP_RATES.items()
                if gap in found
            },
        }
        return Measurement(
            figures,
            leakage_bound(unseen, data.protected.codes, data.subjects),
            pd.DataFrame(columns, pd.Index(names, name="group")),
            self._least_faithful(table),
            {str(name): round(weights[0] @ hits[name]) for name in hits},
            attacker,
            list(undefined),
        )

    def _auc(self, splits: Sequence[Guesses], scores: Sequence[np.ndarray]) -> Estimate:
        codes = self.data.protected.codes
        aucs = [
            weighted_aucs(codes[split.rows], own, self.weights[:, split.rows])
            for split, own in zip(splits, scores, strict=True)
        ]
        values = np.mean(aucs, axis=0)
        # Resamples retrain no attacker, so they show only one of a text's roles.
        return Estimate(np.clip(values[0] + np.sqrt(ROLES) * (values - values[0]), 0, 1))

    def _least_faithful(self, table: pd.DataFrame) -> pd.DataFrame:
        data, rows = self.data, table.index.to_numpy()
        subjects = pd.Index(data.names[rows], name="subject", tupleize_cols=False)
        means = table.set_axis(subjects).groupby(level=0, sort=False).mean()
        groups = pd.Series(data.protected.values[rows], subjects)
        found = {
            "group": groups[~subjects.duplicated()],
            "tone_error": means["tone_error"],
            "parts_quoted": means["quoted"] / means["parts"],
            "words_kept": means["words"] / means["full_words"],
        }
        return pd.DataFrame(found).nlargest(_LEAST_FAITHFUL, "tone_error")


def _fidelity(table: pd.DataFrame, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Length and fidelity under each row of `weights`: resamples, or the groups' members."""
    words, full_words, tone, parts, quoted, leaning, dangling = (
        table[name].to_numpy(float)
        for name in ("words", "full_words", "tone_error", *Quotes._fields)
    )
    ones, shares, has_words = np.ones(len(table)), words / np.maximum(full_words, 1), full_words > 0
    return {
        "words_kept": ratio(weights, words, full_words),
        "empty_summaries": ratio(weights, words == 0, ones),
        "length_spread": np.subtract(
            *(quantile(weights * has_words, shares, q) for q in (0.95, 0.05))
        ),
        "parts_quoted": ratio(weights, quoted, parts),
        "tone_error": ratio(weights, tone, ones),
        "worst_tone_error": quantile(weights, tone, 0.95),
        "dangling": weights @ dangling / np.maximum(weights @ leaning, 1e-9),
    }
