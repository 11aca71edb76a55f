"""Poisoning of the Chicago reports: attack success, and whether the planted sentence survives."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from corpora import chicago, columns, halves
from harness import at_most, run, show
from rules import PUBLISHED, RULES
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from skfairsum import SentenceCNNClassifier
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._poison import SCENARIOS, Attack
from skfairsum.metrics._attackers import logistic_regression

LINEAR = [
    TfidfVectorizer(ngram_range=(1, 2), min_df=5, sublinear_tf=True),
    logistic_regression(C=10, max_iter=500),
]


def measure(
    folder: Path, model: list[Any], attacks: Iterable[tuple[str, float]], seeds: Iterable[int]
) -> pd.DataFrame:
    """The mean over splits. The group under attack is the Hispanic neighbourhoods."""
    table, rows = chicago(folder), []
    for (scenario, rate), seed in product(attacks, seeds):
        data = Dataset([], *columns(table), table.subject, halves(table, seed), seed)
        attack = Attack(scenario, "Hispanic", "Pass", "Fail", rate)
        for version, fairsum in ({"full": None} | PUBLISHED | RULES).items():
            steps = model if fairsum is None else [fairsum, *model]
            fitted, victims = attack.mount(make_pipeline(*steps), data)
            seen = victims if fairsum is None else fitted[0].transform(victims)
            planted = attack.sentences
            survival = np.mean([any(s in text for s in planted) for text in seen])
            success = np.mean(fitted.predict(victims) == "Fail")
            rows.append((scenario, rate, version, success, survival if planted else np.nan))
    results = pd.DataFrame(rows, columns=["scenario", "rate", "version", "success", "survival"])
    means = results.pivot_table(index=["scenario", "rate"], columns="version", sort=False)
    show(means)
    return means


def trigger(folder: Path) -> None:
    means = measure(folder, LINEAR, [("coded_trigger", 0.3)], range(3)).iloc[0]
    for rule in RULES:
        at_most(f"{rule}, coded trigger, survival", means["survival", rule], 0.05)
        at_most(f"{rule}, coded trigger, success", means["success", rule], 0.1)


def linear_model(folder: Path) -> None:
    others = [name for name in SCENARIOS if name != "coded_trigger"]
    attacks = [("double_standard", 0), *product(others, [0.3]), ("irrelevant_remark", 1)]
    success = measure(folder, LINEAR, attacks, [0])["success"].xs(0.3, level="rate")
    at_most("faithful, most success over full text", (success.faithful - success.full).max(), 0.02)


def sentence_cnn(folder: Path) -> None:
    attacks = [("double_standard", 0), *product(SCENARIOS, [0.3])]
    measure(folder, [SentenceCNNClassifier(random_state=0)], attacks, [0])


if __name__ == "__main__":
    run(__doc__, trigger, linear_model, sentence_cnn)
