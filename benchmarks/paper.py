"""The paper's experiments, with the sentence CNN as the fresh model. Plots go to docs/images.

The attacks are in attacks.py.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from corpora import CORPORA, chicago, columns, halves, teaching
from harness import run, show
from rules import RULES
from sklearn.model_selection import train_test_split

from skfairsum import SentenceCNNClassifier, SentenceCNNRegressor
from skfairsum.datasets._chicago import END, FIRST_TEST_DAY
from skfairsum.datasets._teaching import in_fields
from skfairsum.evaluation import alpha_path, audit

IMAGES = Path(__file__).parents[1] / "docs" / "images"
FIELDS = {"D2": "all", "D3": "female-dominated", "D4": "male-dominated"}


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
        report = audit(RULES, **experiment(name, folder))
        figures = report.to_frame()
        print(f"{name}, test texts:", report.by_group().loc["Full", "size"].to_dict())
        show(figures.filter(regex="leakage_auc_|(?<!_low)(?<!_high)$").T)


def alpha_curves(folder: Path) -> None:
    """The paper's figure 6."""
    for name in ("D1", "D2"):
        arguments = experiment(name, folder)
        for rule, fairsum in RULES.items():
            path = alpha_path(fairsum, alphas=[0, 0.5, 1, 1.25, 2], **arguments)
            print(f"{name}, {rule}\n{path}", flush=True)
            figure = path.plot().figure_
            figure.suptitle(f"{name}, selection={rule!r}")
            figure.savefig(IMAGES / f"alpha-{name}-{rule}.png", dpi=80)


def trade_off(folder: Path) -> None:
    """Utility against leakage for both rules, with the audit's default models."""
    alphas = {
        "paper": [0, 0.6, 0.9, 1, 1.1, 1.3, 1.6],
        "balanced": [0, 0.05, 0.15, 0.4, 1, 1.3, 1.6],
    }
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
    for axes, (name, load) in zip(panels, CORPORA.items(), strict=True):
        table = load(folder)
        options = {"groups": table.subject, "split": halves(table, 0), "verbose": False}
        for rule, style in (("paper", "s--"), ("balanced", "o-")):
            path = alpha_path(RULES[rule], *columns(table), alphas=alphas[rule], **options)
            print(f"{name}, {rule}\n{path}", flush=True)
            frame = path.to_frame()
            points = frame[["leakage_auc", "mae" if "mae" in frame else "macro_f1"]]
            axes.plot(*points.to_numpy().T, style, label=f"selection={rule!r}")
            ring = {"s": 170, "facecolors": "none", "edgecolors": "black"}
            axes.scatter(*points.loc[1], label="alpha=1" if rule == "balanced" else None, **ring)
        axes.annotate("full text", points.loc[0], (0, 7), textcoords="offset points", ha="center")
        axes.axvline(0.5, color="grey", linestyle=":", label="chance")
        axes.margins(0.09, 0.15)
        axes.set(xlabel="Leakage of the group (AUC): lower is better")
        if "mae" in frame:
            axes.set(title="Teaching reviews: gender", ylabel="MAE of the rating (inverted)")
            axes.invert_yaxis()
        else:
            axes.set(title="Food inspections: ethnicity", ylabel="Macro-F1 of the outcome")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].legend(frameon=False, loc="lower right")
    figure.savefig(IMAGES / "trade-off.png", dpi=110)


if __name__ == "__main__":
    run(__doc__, tables, alpha_curves, trade_off)
