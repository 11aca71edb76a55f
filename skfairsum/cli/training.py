"""The table that `audit` and `fit` learn from."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from skfairsum._core.targets import check_groups, check_labels
from skfairsum._core.validation import listing
from skfairsum.cli.cases import Cases, Columns, check_apart, distinct
from skfairsum.cli.console import count, note
from skfairsum.tables import values
from skfairsum.tables.reading import open_table
from skfairsum.tables.subjects import Subjects

# Among this many whole numbers, ratings would repeat.
_FEWEST_IDS = 50
_ID_HEADER = re.compile(r"(?:^|[\W_])(?i:id)\s*$|[a-z]I[dD]$")


@dataclass(frozen=True, eq=False)
class Examples:
    cases: Cases
    decisions: pd.Series
    groups: pd.DataFrame
    labels: pd.Index  # each text's subject, as a report calls it
    task: str

    @property
    def subjects(self) -> pd.Index | None:
        """Only where a subject still has several texts."""
        return None if self.labels.is_unique else self.labels


def read_examples(options: Namespace, names: list[str], task: str) -> Examples:
    columns, sensitive = Columns.of(options, names), distinct(options.sensitive)
    labelling = {"--decision": [options.decision], "--sensitive": sensitive}
    for flag, named in (
        ("--text", columns.texts),
        ("--name", names),
        ("--subject", [options.subject]),
    ):
        check_apart({flag: named} | labelling)
    wanted = [*columns.all, options.decision, *sensitive]
    cells = open_table(Path(options.file), wanted, options.sheet, options.encoding).read()
    if cells.empty:
        raise ValueError(f"{options.file} has a header but no rows.")

    decisions, found_task = _decisions(cells[options.decision], task)
    subjects = columns.subjects(cells)
    groups = {name: _group_of_each(subjects, cells, name, options.subject) for name in sensitive}
    labels = columns.labels(cells, subjects)
    if found_task == "regression":
        decisions = subjects.mean(decisions)[0]
    elif all(len(own) <= 1 for own in subjects.distinct(decisions)):
        decisions = _only(subjects.distinct(decisions))
    else:
        note(
            "Some subjects have different outcomes, which have no mean, so rows are not merged. "
            "A subject's rows still stay on one side of the audit's split."
        )
        labels, columns = labels[subjects.numbers], replace(columns, subject=None)
        groups = {name: own[subjects.numbers] for name, own in groups.items()}
        subjects = columns.subjects(cells)
    if columns.subject:
        note(f"Merged {count(len(cells), 'row')} into {count(len(subjects), 'subject')}.")

    cases = columns.cases(cells, subjects)
    texts = np.array([text.strip() or None for text in cases.texts], object)
    needed = {options.decision: decisions, **groups, " or ".join(columns.texts): texts}
    usable = _usable(needed, cases)
    cases = cases[usable]
    examples = Examples(
        cases,
        pd.Series(decisions[usable], name=options.decision),
        pd.DataFrame({name: own[usable] for name, own in groups.items()}),
        pd.Index(labels[usable]),
        found_task,
    )
    if found_task == "regression" and task == "auto":
        _check_not_ids(examples.decisions)
    _describe(examples)
    return examples


def _decisions(cells: pd.Series, task: str) -> tuple[np.ndarray, str]:
    if task != "regression" and not values.is_mostly_numbers(cells):
        return _labels(cells), "classification"
    numbers = values.parse_numbers(cells, str(cells.name))
    if task == "regression" or (task == "auto" and pd.Series(numbers).nunique() > 2):
        return numbers, "regression"
    return _labels(pd.Series(numbers, name=cells.name)), "classification"


def _labels(cells: pd.Series) -> np.ndarray:
    labels = values.parse_labels(cells)
    check_labels(labels[~pd.isna(labels)], f"The column {cells.name!r}")
    return labels


def _check_not_ids(ratings: pd.Series) -> None:
    never_repeat = len(ratings) >= _FEWEST_IDS and ratings.is_unique
    if (never_repeat or _ID_HEADER.search(str(ratings.name))) and (ratings % 1 == 0).all():
        raise ValueError(
            f"The column {ratings.name!r} seems to hold ids. Name the column with the decision, "
            "or add --task regression if these numbers are ratings."
        )


def _group_of_each(
    subjects: Subjects, cells: pd.DataFrame, column: str, subject: str | None
) -> np.ndarray:
    found = subjects.distinct(_labels(cells[column]))
    if conflicting := [number for number, own in enumerate(found) if len(own) > 1]:
        rows = cells[subjects.numbers == conflicting[0]]
        raise ValueError(
            f"Subject {values.as_text(rows[subject].iloc[0])!r} has more than one group "
            f"({listing(found[conflicting[0]])}; rows {listing(rows.index, 5)}). "
            f"Correct {count(len(conflicting), 'such subject')}, or leave --subject out."
        )
    return _only(found)


def _only(labels: list[list[str]]) -> np.ndarray:
    return np.array([own[0] if own else None for own in labels], object)


def _usable(needed: Mapping[str, np.ndarray], cases: Cases) -> np.ndarray:
    usable = np.ones(len(cases), bool)
    noun = "row" if cases.subjects is None else "subject"
    for name, column in needed.items():
        if len(rows := cases.X.index[usable & pd.isna(column)]):
            note(f"Left out {count(len(rows), noun)} with no {name} (row {listing(rows, 5)}).")
        usable &= ~pd.isna(column)
    if not usable.any():
        raise ValueError("No row has a text, a decision and a group. Check the column names.")
    return usable


def _describe(examples: Examples) -> None:
    """Echo what was read, so that a wrong column or a stray label is seen at once."""

    def tally(labels: np.ndarray) -> str:
        counts = pd.Series(labels).value_counts()
        shown = ", ".join(f"{label} {number:,}" for label, number in counts.head(8).items())
        return shown + (f" and {len(counts) - 8} more" if len(counts) > 8 else "")

    decisions, groups = examples.decisions, examples.groups
    if examples.task == "regression":
        kinds = (
            f"ratings from {decisions.min():g} to {decisions.max():g}, mean {decisions.mean():.3f}"
        )
    else:
        kinds = tally(decisions.to_numpy())
    note(
        f"Read {count(len(decisions), 'text')}. {decisions.name}: {kinds}. "
        f"{' & '.join(groups)}: {tally(check_groups(groups, len(groups)).values)}."
    )
