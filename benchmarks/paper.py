"""The paper's experiments, with the sentence CNN as the fresh model. Plots go to docs/images.

The attacks are in attacks.py.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from corpora import CORPORA, chicago, columns, halves, teaching
from harness import run, show
from rules import PUBLISHED, RULES
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from skfairsum import SentenceCNNClassifier, SentenceCNNRegressor
from skfairsum.datasets._chicago import END, FIRST_TEST_DAY
from skfairsum.datasets._teaching import in_fields
from skfairsum.evaluation import alpha_path, audit

IMAGES = Path(__file__).parents[1] / "docs" / "images"
FIELDS = {"D2": "all", "D3": "female-dominated", "D4": "male-dominated"}
TITLES = {"chicago": "Food inspections: ethnicity", "teaching": "Teaching reviews: gender"}
SWEEPS = {
    "paper": ("alpha", [1.3, 1.1, 1, 0.9, 0.6], "s--"),
    "balanced": ("alpha", [1.3, 1, 0.4, 0.15, 0.05], "^-."),
    "faithful": ("length", [0.15, 0.3, 0.5, 0.7, 0.85], "o-"),
}


def experiment(name: str, folder: Path) -> dict[str, Any]:
    """The arguments of `audit` for one of the paper's corpora."""
    if name == "D1":
        table = chicago(folder).query(f"date < '{END}'")
        is_test = (table.date >= FIRST_TEST_DAY).to_numpy()
        options = {"split": (~is_test, is_test), "pos_label": "Pass", "neg_label": "Fail"}
        options["estimator"] = SentenceCNNClassifier(random_state=0)
    else:
        table = teaching(folder)
        table = table[in_fields(table.department, FIELDS[name])]
        # The paper splits 70-15-15; the networks here hold out their own validation texts.
        rows = np.arange(len(table))
        split = train_test_split(rows, test_size=0.15, stratify=table.group, random_state=0)
        options = {"split": split, "estimator": SentenceCNNRegressor(random_state=0)}
    data = dict(zip(("X", "y", "sensitive_features"), columns(table), strict=True))
    return data | options | {"groups": table.subject, "verbose": False}


def tables(folder: Path) -> None:
    for name in ("D1", *FIELDS):
        report = audit(PUBLISHED | RULES, **experiment(name, folder))
        figures = report.to_frame()
        print(f"{name}, test texts:", report.by_group().loc["Full", "size"].to_dict())
        show(figures.filter(regex="leakage_auc_|(?<!_low)(?<!_high)$").T)


def alpha_curves(folder: Path) -> None:
    """The paper's figure 6."""
    for name in ("D1", "D2"):
        arguments = experiment(name, folder)
        path = alpha_path(PUBLISHED["published"], alphas=[0, 0.5, 1, 1.25, 2], **arguments)
        print(f"{name}\n{path}", flush=True)
        figure = path.plot().figure_
        figure.suptitle(f"{name}, FairSum as published")
        figure.savefig(IMAGES / f"alpha-{name}-paper.png", dpi=80)


def along_lengths(table: pd.DataFrame) -> pd.DataFrame:
    """The audit's figures on the first split, for each rule from short summaries to long."""
    summarizers = {
        f"{rule} {value}": clone(RULES[rule]).set_params(**{parameter: value})
        for rule, (parameter, values, _) in SWEEPS.items()
        for value in values
    }
    options = {"groups": table.subject, "split": halves(table, 0), "verbose": False}
    return audit(summarizers, *columns(table), **options).to_frame()


def trade_off(folder: Path) -> None:
    """Leakage and utility against the share of words kept."""
    figure, panels = plt.subplots(2, 2, figsize=(9, 5.6), sharex=True, layout="constrained")
    for (leakage, utility), (name, load) in zip(panels.T, CORPORA.items(), strict=True):
        frame = along_lengths(load(folder))
        measures = {leakage: "leakage_auc", utility: "mae" if "mae" in frame else "macro_f1"}
        show(frame[["words_kept", *measures.values()]])
        # Only these controls take the same share of every text.
        random = frame[frame.index.str.match("Random .faithful|Full")].sort_values("words_kept")
        for axes, measure in measures.items():
            axes.plot("words_kept", measure, ":", data=random, color="grey", label="random")
            for rule, (_, _, style) in SWEEPS.items():
                rows = frame[frame.index.str.match(f"{rule}|Full")].sort_values("words_kept")
                axes.plot("words_kept", measure, style, data=rows, markersize=4, label=rule)
            axes.spines[["top", "right"]].set_visible(False)
        leakage.set(title=TITLES[name], ylabel="Leakage (AUC; 0.5 is chance)", ylim=(0.5, None))
        utility.set(xlabel="Share of words kept", xlim=(0, 1.02), ylabel="Macro-F1 of the outcome")
        if "mae" in frame:
            utility.set(ylabel="MAE of the rating (inverted)")
            utility.invert_yaxis()
    panels[1, 0].legend(frameon=False, loc="lower right")
    figure.savefig(IMAGES / "trade-off.png", dpi=100)


if __name__ == "__main__":
    run(__doc__, tables, alpha_curves, trade_off)
