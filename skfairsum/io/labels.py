"""Each text's decision and group, from the cells that people typed."""

import logging
import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from skfairsum._core.targets import check_labels
from skfairsum._core.validation import count, listing
from skfairsum.io.columns import Columns
from skfairsum.io.subjects import Subjects
from skfairsum.io.tables import values

_log = logging.getLogger(__name__)

# Among this many whole numbers, ratings would repeat.
_FEWEST_IDS = 50
_ID_HEADER = re.compile(r"(?:^|[\W_])(?i:id)\s*$|[a-z]I[dD]$")


def labelled(
    cells: pd.DataFrame, columns: Columns, decision: str, sensitive: list[str], task: str
) -> pd.DataFrame:
    """A row for each text that has a decision and a group."""
    decisions, found_task = _decisions(cells[decision], task)
    subject, subjects = columns.subject, columns.subjects(cells)
    groups = {name: _group_of_each(subjects, cells, name, subject) for name in sensitive}
    labels = columns.labels(cells, subjects)
    if found_task == "regression":
        decisions = subjects.mean(decisions)[0]
    elif all(len(own) <= 1 for own in subjects.distinct(decisions)):
        decisions = _only(subjects.distinct(decisions))
    else:
        _log.info(
            "Some subjects have different outcomes, which have no mean, so rows are not merged. "
            "A subject's rows still stay on one side of the audit's split."
        )
        labels, columns = labels[subjects.numbers], replace(columns, subject=None)
        groups = {name: own[subjects.numbers] for name, own in groups.items()}
        subjects = columns.subjects(cells)
    if columns.subject:
        _log.info(f"Merged {count(len(cells), 'row')} into {count(len(subjects), 'subject')}.")

    table = columns.frame(cells, subjects)
    if subject:
        table[subject] = pd.Series(labels, table.index, object)
    for name, column in {decision: decisions, **groups}.items():
        table[name] = pd.Series(column, table.index, column.dtype)
    texts = np.array([text.strip() or None for text in table[columns.text[0]]], object)
    needed = {decision: decisions, **groups, " or ".join(columns.text): texts}
    table = table[_usable(needed, table.index, "subject" if columns.subject else "row")]
    if found_task == "regression" and task == "auto":
        _check_not_ids(table[decision])
    _describe(table[decision], table[sensitive])
    return table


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


def _usable(needed: Mapping[str, np.ndarray], index: pd.Index, noun: str) -> np.ndarray:
    usable = np.ones(len(index), bool)
    for name, column in needed.items():
        if len(rows := index[usable & pd.isna(column)]):
            _log.info(f"Left out {count(len(rows), noun)} with no {name} (row {listing(rows, 5)}).")
        usable &= ~pd.isna(column)
    if not usable.any():
        raise ValueError("No row has a text, a decision and a group. Check the column names.")
    return usable


def _describe(decisions: pd.Series, groups: pd.DataFrame) -> None:
    """Echo what was read, so that a wrong column or a stray label is seen at once."""

    def tally(labels: np.ndarray) -> str:
        counts = pd.Series(labels).value_counts()
        shown = ", ".join(f"{label} {number:,}" for label, number in counts.head(8).items())
        return shown + (f" and {len(counts) - 8} more" if len(counts) > 8 else "")

    if decisions.dtype.kind == "f":
        kinds = (
            f"ratings from {decisions.min():g} to {decisions.max():g}, mean {decisions.mean():.3f}"
        )
    else:
        kinds = tally(decisions.to_numpy())
    said = f"Read {count(len(decisions), 'text')}. {decisions.name}: {kinds}."
    if len(groups.columns):
        crossed = [" & ".join(own) for own in groups.dropna().to_numpy()]
        said += f" {' & '.join(groups)}: {tally(np.array(crossed, object))}."
    _log.info(said)
