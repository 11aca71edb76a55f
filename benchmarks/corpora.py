"""The two real corpora, from a data folder.

The folder may hold these prepared tables:

    chicago.csv.gz    violations, result, majority_group, license, date
    teaching.csv.gz   text, rating, gender, instructor_id, department; a review in each row

Where one is absent, the paper's original is fetched into the folder instead.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupShuffleSplit

from skfairsum import TextScrubber
from skfairsum.datasets import fetch_chicago_inspections, fetch_teaching_evaluations
from skfairsum.datasets._teaching import PRONOUNS_AND_TITLES


def chicago(folder: Path) -> pd.DataFrame:
    """With the columns text, decision, group, subject and date."""
    if (path := folder / "chicago.csv.gz").exists():
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
    else:
        table = fetch_chicago_inspections(data_home=folder).frame
    table = table.rename(
        columns={"violations": "text", "result": "decision", "majority_group": "group"}
    )
    unlicensed = table["license"].isin(["", "0"])
    return table.assign(
        subject=table["license"].mask(unlicensed, "row " + table.index.astype(str)),
        date=pd.to_datetime(table["date"]),
    )


def teaching(folder: Path, pronouns: bool = False) -> pd.DataFrame:
    """A row for each instructor, with text, decision, group, subject and department."""
    if (path := folder / "teaching.csv.gz").exists():
        merges = {"text": "\n".join, "rating": "mean", "gender": "first", "department": "first"}
        table = pd.read_csv(path).groupby("instructor_id", as_index=False).agg(merges)
        if not pronouns:
            scrubber = TextScrubber(mode="delete", words=[*PRONOUNS_AND_TITLES, "[NAME]"])
            table["text"] = scrubber.transform(table["text"])
    else:
        table = fetch_teaching_evaluations(data_home=folder, scrub=not pronouns).frame
    table = table.rename(columns={"rating": "decision", "gender": "group"})
    return table.assign(subject=table.index)


CORPORA = {"chicago": chicago, "teaching": teaching}


def columns(table: pd.DataFrame) -> tuple[pd.Series, pd.Series, pd.Series]:
    """The arguments of `fit`."""
    return table["text"], table["decision"], table["group"]


def halves(table: pd.DataFrame, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Training and test rows, with no subject in both."""
    return next(
        GroupShuffleSplit(1, test_size=0.5, random_state=seed).split(table, None, table.subject)
    )


def tenfold(texts: pd.Series) -> list[str]:
    """Ten copies of each text. Each copy has its own sentences, so that none is a free repeat."""
    return [
        text.replace(" ", f" {mark}", 1).replace(". ", f". {mark}")
        for mark in "0123456789"
        for text in texts
    ]
