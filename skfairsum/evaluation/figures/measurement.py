"""Pool what the splits show of one version of the texts into figures with intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.auc import defined_mean, weighted_aucs
from skfairsum.evaluation.figures.bootstrap import Estimate, f1_scores, quantile, ratio, resample
from skfairsum.evaluation.figures.extremes import Gap, Largest, resampled_rates
from skfairsum.evaluation.protocol.dataset import Dataset
from skfairsum.evaluation.protocol.trial import Observation
from skfairsum.metrics._attackers import Exposure, Guesses, likeliest, strongest
from skfairsum.metrics._bound import ROLES, group_bounds
from skfairsum.metrics._fidelity import Quotes
from skfairsum.metrics._rates import CLASS_GAPS, are_zero_or_one, check_outcome_labels, rates

_GROUP_RATES = {
    "demographic_parity": "selection_rate",
    "false_pass_rate": "false_pass_rate",
    "false_fail_rate": "false_fail_rate",
}
# With no passing label, these set each class in turn against the rest.
_GAPS_OF_EACH_CLASS = ("demographic_parity", "equalized_odds", "true_positive_rate")
_LEAST_FAITHFUL = 10
FEWEST_QUOTED = 0.8  # of a text's parts
_MOST_TONE_ERROR = 0.5  # in standard deviations of the ratings, or in a probability


@dataclass(frozen=True, eq=False)
class Measurement:
    figures: dict[str, Estimate]
    leakage_bound: float
    by_group: pd.DataFrame
    least_faithful: pd.DataFrame
    attacker: str
    undefined: list[str]  # the rates that leave a group out
    most_exposed: Any  # a group's name; None if they are equally exposed, as two are

    @property
    def worst_leakage(self) -> Estimate:
        """The most exposed group's AUC. With two groups it is the mean, and is not listed twice."""
        return self.figures.get("worst_leakage_auc", self.figures["leakage_auc"])

    @property
    def worst_fitted_leakage(self) -> Estimate:
        return self.figures.get("worst_fitted_leakage_auc", self.figures["fitted_leakage_auc"])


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


class Evaluator:
    """Measures every version with one set of resamples."""

    def __init__(
        self, splits: Sequence[Dataset], pos_label: Any, neg_label: Any, seed: int
    ) -> None:
        self.splits, self.data = splits, (data := splits[0])
        self.labels = [] if data.decisions.are_ratings else list(pd.unique(data.decisions.values))
        self.codes, self.outcomes = data.protected.codes, (pos_label, neg_label)
        self.gaps = self._applicable_gaps()
        self.tested = np.unique(np.concatenate([split.test for split in splits]))
        self.subjects = data.places if data.subjects is None else data.subjects
        is_tested = np.isin(np.arange(len(self.subjects)), self.tested)
        self.weights, self.seed = resample(self.subjects, is_tested, seed), seed

    def _applicable_gaps(self) -> tuple[str, ...]:
        is_named = any(label is not None for label in self.outcomes)
        if self.data.decisions.are_ratings:
            if is_named:
                raise ValueError("pos_label and neg_label are for classes, and y holds ratings.")
            return ("mae",)
        if not is_named and not are_zero_or_one(self.labels):
            return _GAPS_OF_EACH_CLASS
        check_outcome_labels(self.labels, *self.outcomes)
        return (*CLASS_GAPS, "true_positive_rate")

    def measure(self, observations: Sequence[Observation]) -> Measurement:
        data, names = self.data, self.data.protected.names
        table = pd.concat([observation.table for observation in observations])
        rows, predicted = table.index.to_numpy(), table["predicted"].to_numpy()
        true, codes = data.decisions.values[rows], self.codes[rows]
        # A text counts once, however many splits have tested it.
        weights = self.weights[:, rows] * (len(self.tested) / len(rows))
        members = (codes == np.arange(len(names))[:, None]) * weights[0]

        if data.decisions.are_ratings:
            errors = np.abs(true - predicted)
            figures = {"mae": Estimate(_mean(weights, errors))}
            outcomes = {"error": errors, "mean_rating": true, "mean_prediction": predicted}
        else:
            micro, macro = f1_scores(weights, true, predicted)
            figures, outcomes = {"micro_f1": micro, "macro_f1": macro}, {"error": true != predicted}
        unseen = [observation.unseen for observation in observations]
        fitted = [observation.fitted for observation in observations if observation.fitted]
        attacker, scores = strongest(unseen, self.codes)
        micro, macro = f1_scores(weights, codes, likeliest(np.vstack(scores), codes))
        figures |= {
            "leakage_auc": self._mean_auc(unseen, scores),
            "leakage_micro_f1": micro,
            "leakage_macro_f1": macro,
            "fitted_leakage_auc": self._mean_auc(fitted, strongest(fitted, self.codes)[1]),
        }
        if len(names) > 2:
            figures["worst_leakage_auc"] = self.worst_auc(unseen)
            figures["worst_fitted_leakage_auc"] = self.worst_auc(fitted)
        exposure = Exposure.of(unseen, self.codes)
        bounds = group_bounds(unseen, self.codes, data.subjects)
        gap_figures, group_rates, undefined = self._gaps(true, predicted, rows, weights)
        fidelity = {name: Estimate(v) for name, v in _fidelity(table, weights).items()}
        by_group = {
            "size": np.bincount(self.codes[self.tested], minlength=len(names)),
            "error": _mean(members, outcomes.pop("error")),
            **_fidelity(table, members),
            **{name: _mean(members, values) for name, values in outcomes.items()},
            **group_rates,
            "leakage_auc": exposure.aucs,
            "leakage_bound": bounds,
        }
        return Measurement(
            figures | gap_figures | fidelity,
            float(np.nanmax(bounds)),
            pd.DataFrame(by_group, pd.Index(names, name="group")),
            self._by_subject(table).nlargest(_LEAST_FAITHFUL, "tone_error"),
            attacker,
            undefined,
            exposure.name_among(names),
        )

    def _gaps(
        self, true: np.ndarray, predicted: np.ndarray, rows: np.ndarray, weights: np.ndarray
    ) -> tuple[dict[str, Estimate], dict[str, np.ndarray], list[str]]:
        """The gaps, some of the groups' rates behind them, and the rates that are undefined."""
        names, group_rates, undefined = self.data.protected.names, {}, []
        figures: dict[str, Estimate] = {}
        codes, subjects = self.codes[rows], self.subjects[rows]
        for name in self.gaps:
            found = rates(name, true, predicted, *self.outcomes, self.labels)
            # Every version must give the same classes, or their gaps could not be paired.
            found = [rate for rate in found if rate.label is None or rate.label in set(true)]
            tables = [
                resampled_rates(rate, codes, len(names), subjects, weights, self.seed)
                for rate in found
            ]
            # As in `metrics`, a class that only one group has is left out.
            pairs = list(zip(found, tables, strict=True))
            rare = {rate.label for rate, table in pairs if np.isfinite(table[0]).sum() < 2}
            compared = [table for rate, table in pairs if rate.label not in rare] or tables
            figures[f"{name}_gap"] = Gap.of(compared, np.inf if name == "mae" else 1)
            if name in _GROUP_RATES and found[0].label is None:
                group_rates[_GROUP_RATES[name]] = tables[0][0]
            for rate, table in pairs:
                undefined += [f"{rate.description} for {one}" for one in names[np.isnan(table[0])]]
        return figures, group_rates, list(dict.fromkeys(undefined))

    def _mean_auc(self, splits: Sequence[Guesses], scores: Sequence[np.ndarray]) -> Estimate:
        means = defined_mean(self._aucs(splits, scores), axis=2).mean(axis=0)
        return Estimate(np.clip(_in_both_roles(means), 0, 1))

    def worst_auc(self, splits: Sequence[Guesses]) -> Estimate:
        scores = Exposure.of(splits, self.codes).scores
        return Largest.of(_in_both_roles(defined_mean(self._aucs(splits, scores))), 1)

    def _aucs(self, splits: Sequence[Guesses], scores: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each split, a row for each resample and a column for each group."""
        return [
            weighted_aucs(self.codes[split.rows], own, self.weights[:, split.rows])
            for split, own in zip(splits, scores, strict=True)
        ]

    def poorly_represented(self, observations: Sequence[Observation]) -> pd.DataFrame:
        """The subjects whose own summaries miss a limit, the furthest in tone first."""
        found = self._by_subject(pd.concat([one.table for one in observations]))
        is_poor = (
            (found["tone_error"] > tone_limit(self.data))
            | (found["parts_quoted"].round(9) < FEWEST_QUOTED)
            | (found["words_kept"] == 0)
        )
        poor = found[is_poor].drop(columns="group")
        return poor.sort_values("tone_error", ascending=False, kind="stable")

    def _by_subject(self, table: pd.DataFrame) -> pd.DataFrame:
        data, rows = self.data, table.index.to_numpy()
        subjects = pd.Index(data.names[rows], name="subject", tupleize_cols=False)
        means = table.set_axis(subjects).groupby(level=0, sort=False).mean(numeric_only=True)
        groups = pd.Series(data.protected.values[rows], subjects)
        found = {
            "group": groups[~subjects.duplicated()],
            "tone_error": means["tone_error"],
            "parts_quoted": means["quoted"] / means["parts"],
            "words_kept": means["words"] / means["full_words"],
        }
        return pd.DataFrame(found)


def tone_limit(data: Dataset) -> float:
    decisions = data.decisions
    return _MOST_TONE_ERROR * (float(decisions.values.std()) if decisions.are_ratings else 1)


def _in_both_roles(aucs: np.ndarray) -> np.ndarray:
    """Widen the resamples' spread. A text also sways the AUC by teaching the attacker, which a
    resample leaves out, since it retrains nothing."""
    return aucs[0] + np.sqrt(ROLES) * (aucs - aucs[0])


def _mean(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    return ratio(weights, values.astype(float), np.ones(len(values)))


def _fidelity(table: pd.DataFrame, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Length and fidelity under each row of `weights`: resamples, or the groups' members."""
    words, full_words, tone, parts, quoted, leaning, dangling = (
        table[name].to_numpy(float)
        for name in ("words", "full_words", "tone_error", *Quotes._fields)
    )
    shares, has_words = words / np.maximum(full_words, 1), full_words > 0
    return {
        "words_kept": ratio(weights, words, full_words),
        "empty_summaries": _mean(weights, words == 0),
        "length_spread": np.subtract(
            *(quantile(weights * has_words, shares, q) for q in (0.95, 0.05))
        ),
        "parts_quoted": ratio(weights, quoted, parts),
        "tone_error": _mean(weights, tone),
        "worst_tone_error": quantile(weights, tone, 0.95),
        "dangling": weights @ dangling / np.maximum(weights @ leaning, 1e-9),
        **{name: (weights @ table[name]).round() for name in table.filter(like="hits (")},
    }
