"""The paper's experiments, with the sentence CNN as the fresh model. Plots go to docs/images.

The attacks are in attacks.py.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from corpora import chicago, columns, teaching
from harness import run, show
from rules import PUBLISHED, RULES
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
        report = audit(PUBLISHED | {"default": RULES["paper"]}, **experiment(name, folder))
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


if __name__ == "__main__":
    run(__doc__, tables, alpha_curves)
