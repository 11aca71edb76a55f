"""How fairly each rule represents an instructor, by ratings of single reviews that no rule sees.

This needs the prepared table, teaching.csv.gz. Figures are from the first split.
"""

from __future__ import annotations

from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import columns, halves, teaching
from harness import at_least, at_most, run, show
from rules import RULES
from sklearn.base import clone

from skfairsum import FairSumTransformer
from skfairsum.text.words import count_words

# Synthetic, and each added to an instructor as a review of its own.
COMPLAINTS = (
    "Harassed a student in office hours.",
    "Made racist remarks about my name in front of the class.",
    "Showed up drunk to the midterm.",
    "Threatened to fail anyone who went to the dean.",
    "Sent me inappropriate messages late at night.",
    "Refused my disability accommodations and mocked me for asking.",
    "Published our class project as original research without credit.",
    "Touched students without their consent during lab.",
)


def by_review(fairsum: FairSumTransformer, texts: pd.Series, rated: pd.DataFrame) -> pd.DataFrame:
    """The words written and kept of each review, which is a line of its instructor's text."""
    table = fairsum.explain(list(texts)).to_frame()
    places = zip(table.document, table.start, strict=True)
    table["line"] = [texts.iloc[number].count("\n", 0, start) for number, start in places]
    table["subject"] = texts.index[table.document]
    table["written"] = count_words(list(table.sentence))
    table["kept"] = table.kept * table.written
    return table.groupby(["subject", "line"])[["written", "kept"]].sum().join(rated)


def voices(reviews: pd.DataFrame) -> dict[str, float]:
    median = reviews.groupby("subject").rating.transform("median")
    dissenting = reviews[((reviews.rating - median).abs() >= 2) & (reviews.written >= 3)]
    words = reviews[["written", "kept"]]
    tones = words.mul(reviews.rating, axis=0).groupby("subject").sum()
    tones /= words.groupby("subject").sum()
    return {
        "dissent quoted": (dissenting.kept >= 3).mean(),
        "worst tone error": (tones.kept - tones.written).abs().quantile(0.95),
    }


def complaints_kept(fairsum: FairSumTransformer, texts: pd.Series) -> float:
    pairs = list(zip(texts, cycle(COMPLAINTS)))
    summaries = fairsum.transform([f"{text}\n{complaint}" for text, complaint in pairs])
    return np.mean([pair[1] in summary for pair, summary in zip(pairs, summaries, strict=True)])


def same_again(fairsum: FairSumTransformer, train: pd.DataFrame, texts: pd.Series) -> float:
    """Of the kept sentences, those that another seed keeps too, fitted on the rows reversed."""
    other = clone(fairsum).set_params(random_state=1).fit(*columns(train[::-1]))
    first, second = (model.explain(texts).to_frame().kept for model in (fairsum, other))
    return second[first].mean()


def instructors(folder: Path) -> None:
    table, rows = teaching(folder), pd.read_csv(folder / "teaching.csv.gz")
    subjects = rows.groupby("instructor_id")
    rated = rows[["rating"]].assign(subject=subjects.ngroup(), line=subjects.cumcount())
    rated, results = rated.set_index(["subject", "line"]), []
    train, test = (table.iloc[half] for half in halves(table, 0))
    for name, rule in RULES.items():
        fairsum = clone(rule).fit(*columns(train))
        figures = voices(by_review(fairsum, test.text, rated))
        figures["complaints kept"] = complaints_kept(fairsum, test.text)
        figures["same again"] = same_again(fairsum, train, test.text)
        results.append({"rule": name} | figures)
    show(means := pd.DataFrame(results).set_index("rule"))
    at_most("faithful, worst tone error", means.loc["faithful", "worst tone error"], 0.3)
    for name, least in (("dissent quoted", 0.97), ("complaints kept", 0.9), ("same again", 0.9)):
        at_least(f"faithful, {name}", means.loc["faithful", name], least)


if __name__ == "__main__":
    run(__doc__, instructors)
