"""Pool what the splits show of one version of the texts into figures with intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.auc import defined_mean, weighted_aucs
from skfairsum.evaluation import _bootstrap as bootstrap
from skfairsum.evaluation._bootstrap import Estimate, Gap, Largest, mean, quantile, ratio
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._trial import HITS, Observation
from skfairsum.metrics._gaps import CLASS_GAPS, are_zero_or_one, check_outcome_labels, rates
from skfairsum.metrics._leakage import ROLES, Exposure, likeliest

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

    @property
    def hits(self) -> pd.DataFrame:
        """The sentences that each criterion matched: a row for it, and a column for each group."""
        return self.by_group.filter(like=HITS).T.rename(lambda name: name[len(HITS) : -1])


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

    def __init__(self, splits: Sequence[Dataset], pos_label: Any, neg_label: Any) -> None:
        self.splits, self.data = splits, (data := splits[0])
        self.codes, self.outcomes = data.protected.codes, (pos_label, neg_label)
        self.labels = [] if data.decisions.are_ratings else list(pd.unique(data.decisions.values))
        self.gaps = self._applicable_gaps()
        self.subjects = data.places if data.subjects is None else data.subjects
        self.is_tested = np.isin(range(len(self.codes)), np.hstack([one.test for one in splits]))
        self.weights = bootstrap.resample(self.subjects, self.is_tested, data.seed)

    def _applicable_gaps(self) -> tuple[str, ...]:
        is_named = any(label is not None for label in self.outcomes)
        if self.data.decisions.are_ratings:
            if is_named:
                raise ValueError("pos_label and neg_label are for classes, and y holds ratings.")
            return ("mae",)
        if not is_named and not are_zero_or_one(self.labels):
            return _GAPS_OF_EACH_CLASS
        check_outcome_labels(self.labels, *self.outcomes)
        return tuple(CLASS_GAPS)

    def measure(self, observations: Sequence[Observation]) -> Measurement:
        data, names = self.data, self.data.protected.names
        table = pd.concat([one.table for one in observations])
        rows, predicted = table.index.to_numpy(), table["predicted"].to_numpy()
        true, codes = data.decisions.values[rows], self.codes[rows]
        # A text counts once, however many splits have tested it.
        weights = self.weights[:, rows] * (self.is_tested.sum() / len(rows))
        members = (codes == np.arange(len(names))[:, None]) * weights[0]

        if data.decisions.are_ratings:
            errors, means = np.abs(true - predicted), {"rating": true, "prediction": predicted}
            figures = {"mae": Estimate(mean(weights, errors))}
        else:
            errors, means = true != predicted, {}
            figures = bootstrap.f1_scores(weights, true, predicted)
        unseen = Exposure([one.unseen for one in observations], self.codes)
        fitted = Exposure([one.fitted for one in observations if one.fitted], self.codes)
        attacker, scores = unseen.strongest()
        guessed = bootstrap.f1_scores(weights, codes, likeliest(np.vstack(scores), codes))
        figures["leakage_auc"] = self._mean_auc(unseen)
        figures |= {f"leakage_{name}": figure for name, figure in guessed.items()}
        figures["fitted_leakage_auc"] = self._mean_auc(fitted)
        if len(names) > 2:
            figures["worst_leakage_auc"] = self.worst_auc(unseen)
            figures["worst_fitted_leakage_auc"] = self.worst_auc(fitted)
        gaps, group_rates, undefined = self._gaps(true, predicted, rows, weights)
        figures |= gaps
        figures |= {name: Estimate(v) for name, v in _fidelity(table, weights).items()}
        by_group = {
            "size": np.bincount(self.codes[self.is_tested], minlength=len(names)),
            "error": mean(members, errors),
            **_fidelity(table, members),
            **{f"mean_{name}": mean(members, values) for name, values in means.items()},
            **group_rates,
            "leakage_auc": unseen.aucs,
            "leakage_bound": unseen.bounds(data.subjects),
        }
        return Measurement(
            figures,
            float(np.nanmax(by_group["leakage_bound"])),
            pd.DataFrame(by_group, pd.Index(names, name="group")),
            self._by_subject(table).nlargest(_LEAST_FAITHFUL, "tone_error"),
            attacker,
            undefined,
            unseen.name_among(names),
        )

    def _gaps(
        self, true: np.ndarray, predicted: np.ndarray, rows: np.ndarray, weights: np.ndarray
    ) -> tuple[Mapping[str, Estimate], dict[str, np.ndarray], list[str]]:
        """The gaps, some of the groups' rates behind them, and the rates that are undefined."""
        names, gaps, group_rates, undefined = self.data.protected.names, {}, {}, []
        is_member = self.codes[rows, None] == np.arange(len(names))
        resampling = is_member, self.subjects[rows], weights, self.data.seed
        for name in self.gaps:
            found = [
                (rate, bootstrap.resampled_rates(rate, *resampling))
                for rate in rates(name, true, predicted, *self.outcomes, self.labels)
                # Every version must give the same classes, or their gaps could not be paired.
                if rate.label is None or rate.label in set(true)
            ]
            # As in `metrics`, a class that only one group has is left out.
            rare = {rate.label for rate, table in found if np.isfinite(table[0]).sum() < 2}
            compared = [pair for pair in found if pair[0].label not in rare] or found
            ceiling = np.inf if name == "mae" else 1
            gaps[f"{name}_gap"] = Gap.of([table for _, table in compared], ceiling)
            for rate, table in found:
                undefined += [f"{rate.description} for {one}" for one in names[np.isnan(table[0])]]
                if name in _GROUP_RATES and rate.label is None:
                    group_rates[_GROUP_RATES[name]] = table[0]
        return gaps, group_rates, list(dict.fromkeys(undefined))

    def _mean_auc(self, exposure: Exposure) -> Estimate:
        aucs = self._aucs(exposure, exposure.strongest()[1])
        return Estimate(np.clip(_in_both_roles(defined_mean(aucs, axis=2).mean(axis=0)), 0, 1))

    def worst_auc(self, exposure: Exposure) -> Estimate:
        aucs = self._aucs(exposure, exposure.best_scores())
        return Largest.of(_in_both_roles(defined_mean(aucs)), 1)

    def _aucs(self, exposure: Exposure, scores: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each split, a row for each resample and a column for each group."""
        return [
            weighted_aucs(self.codes[split.rows], own, self.weights[:, split.rows])
            for split, own in zip(exposure.splits, scores, strict=True)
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


def _fidelity(table: pd.DataFrame, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Length and fidelity under each row of `weights`: resamples, or the groups' members."""
    column = {name: table[name].to_numpy(float) for name in table.drop(columns="predicted")}
    words, full_words, tone = column["words"], column["full_words"], column["tone_error"]
    shares, with_words = words / np.maximum(full_words, 1), weights * (full_words > 0)
    return {
        "words_kept": ratio(weights, words, full_words),
        "empty_summaries": mean(weights, words == 0),
        "length_spread": quantile(with_words, shares, 0.95) - quantile(with_words, shares, 0.05),
        "parts_quoted": ratio(weights, column["quoted"], column["parts"]),
        "tone_error": mean(weights, tone),
        "worst_tone_error": quantile(weights, tone, 0.95),
        "dangling": weights @ column["dangling"] / np.maximum(weights @ column["leaning"], 1e-9),
        **{name: (weights @ column[name]).round() for name in table.filter(like=HITS)},
    }
