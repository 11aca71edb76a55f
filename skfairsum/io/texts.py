"""`read_texts`: a file as a frame with a row for each text."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.files import PathLike
from skfairsum._core.guards import forcing
from skfairsum._core.targets import check_labels
from skfairsum._core.validation import check_choice, count, listing
from skfairsum.io.columns import Columns, check_apart, distinct
from skfairsum.io.roster import open_with_roster
from skfairsum.io.subjects import Subjects
from skfairsum.io.tables import values

_log = logging.getLogger(__name__)

# Among this many whole numbers, ratings would repeat.
_FEWEST_IDS = 50
_ID_HEADER = re.compile(r"(?:^|[\W_])(?i:id)\s*$|[a-z]I[dD]$")

Names = str | Sequence[str] | None


def read_texts(
    path: PathLike,
    *,
    text: str | Sequence[str],
    subject: str | None = None,
    name: Names = None,
    keep: Names = None,
    mean: Names = None,
    cite: Names = None,
    decision: str | None = None,
    sensitive: Names = None,
    task: str = "auto",
    roster: PathLike | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Read a file as the command does, with a row for each text.

    The arguments are the command's flags of the same names, and errors call them so. With
    ``subject``, ``name`` or ``cite``, the frame has one more column, ``skfairsum_source_TEXT``. It
    holds each text's subject, name and cells, for the scrubber, :meth:`Explanation.to_page` and
    :meth:`Explanation.to_document`, and lasts through sorting, rewording, ``merge`` and ``concat``.
    The column of texts alone knows them too, unless it comes from a ``merge`` or a ``concat``.

    Parameters
    ----------
    path : str or path
        A CSV, TSV, JSON Lines, xlsx or Parquet file, a folder of Parquet, or a folder of
        ``.docx``, ``.pdf`` and ``.txt`` files, whose columns are ``text``, ``file`` and ``folder``.
    text : str or list of str
        The column with the texts. Several are parts of one text.
    subject : str, default=None
        Merge the rows that share this column: whom they are about.
    name : str or list of str, default=None
        The columns with the subject's name, for a scrubber's ``name_column``.
    keep : str or list of str, default=None
        Other columns to have. A subject's different values are joined by semicolons.
    mean : str or list of str, default=None
        Columns of numbers that give ``mean_NAME`` and ``count_NAME`` for each subject.
    cite : str or list of str, default=None
        Columns whose cells stand beside each quote in a document.
    decision : str, default=None
        The column to learn from. Ratings are averaged for each subject. Where a subject has
        different classes, rows are not merged. Texts without one are left out.
    sensitive : str or list of str, default=None
        The columns with the protected group; they need ``decision``.
    task : {"auto", "classification", "regression"}, default="auto"
        With ``"auto"``, three or more different numbers are ratings, and all else is classes.
    roster : str or path, default=None
        A second table, joined on ``subject``, with the columns that ``path`` lacks.
    sheet : str, default=None
        The workbook's sheet, if several have these columns.
    encoding : str, default=None
        A text file's encoding, such as ``"cp1250"``.
    force : bool, default=False
        Whether to go on with a warning where the result would probably be wrong or leak, in place
        of raising.

    Returns
    -------
    DataFrame
        The columns that were named, indexed by each text's first row in the file. The texts are
        under the first name in ``text``. Ratings are floats, and classes are strings.
    """
    path, groups = Path(path).expanduser(), distinct(sensitive)
    columns = Columns.of(path, text, subject, name, keep, mean, cite)
    check_choice("task", task, ("auto", "classification", "regression"))
    if groups and decision is None:
        raise ValueError("sensitive is read together with decision. Name that too, or use keep.")
    roles: dict[str, Any] = {"--text": columns.text, "--name": columns.name, "--subject": [subject]}
    for flag, own in roles.items():
        check_apart({flag: own, "--decision": [decision], "--sensitive": groups})
    wanted = [*columns.wanted, *distinct(decision), *groups]
    with forcing(force):
        table, columns = open_with_roster(path, columns, wanted, roster, sheet, encoding)
        cells = table.read()
        if decision is None:
            return columns.frame(cells, columns.subjects(cells))
        if cells.empty:
            raise ValueError(f"{path} has a header but no rows.")
        return _labelled(cells, columns, decision, groups, task)


def _labelled(
    cells: pd.DataFrame, columns: Columns, decision: str, sensitive: list[str], task: str
) -> pd.DataFrame:
    """A row for each text that has a decision and a group."""
    decisions, found_task = _decisions(cells[decision], task)
    subject, subjects = columns.subject, columns.subjects(cells)
    about = {name: _group_of_each(subjects, cells, name, subject) for name in sensitive}
    if subject:
        about[subject] = subjects.labels(cells[subject])
    if found_task == "regression":
        decisions = subjects.mean(decisions)[0]
    elif all(len(own) <= 1 for own in subjects.distinct(decisions)):
        decisions = _only(subjects.distinct(decisions))
    else:
        _log.info(
            "Some subjects have different outcomes, which have no mean, so rows are not merged. "
            "A subject's rows still stay on one side of the audit's split."
        )
        columns = replace(columns, subject=None)
        about = {name: own[subjects.numbers] for name, own in about.items()}
        subjects = columns.subjects(cells)
    if columns.subject:
        _log.info(f"Merged {count(len(cells), 'row')} into {count(len(subjects), 'subject')}.")

    table = columns.frame(cells, subjects)
    for name, column in {decision: decisions, **about}.items():
        table[name] = pd.Series(column, table.index, column.dtype)
    texts = np.array([text.strip() or None for text in table[columns.text[0]]], object)
    needed = table[[decision, *sensitive]].assign(**{" or ".join(columns.text): texts})
    table = table[needed.notna().all(axis=1)]
    for name in needed:
        if len(rows := needed.index[needed[name].isna()]):
            left_out = count(len(rows), "subject" if columns.subject else "row")
            _log.info(f"Left out {left_out} with no {name} (row {listing(rows, 5)}).")
            needed = needed.dropna(subset=name)
    if table.empty:
        raise ValueError("No row has a text, a decision and a group. Check the column names.")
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


def _describe(decisions: pd.Series, groups: pd.DataFrame) -> None:
    """Echo what was read, so that a wrong column or a stray label is seen at once."""

    def tally(labels: pd.Series) -> str:
        counts = labels.value_counts()
        shown = ", ".join(f"{label} {number:,}" for label, number in counts.head(8).items())
        return shown + (f" and {len(counts) - 8} more" if len(counts) > 8 else "")

    said = f"Read {count(len(decisions), 'text')}. {decisions.name}: "
    if decisions.dtype.kind == "f":
        low, high, mean = decisions.agg(["min", "max", "mean"])
        said += f"ratings from {low:g} to {high:g}, mean {mean:.3f}."
    else:
        said += f"{tally(decisions)}."
    if len(groups.columns):
        said += f" {' & '.join(groups)}: {tally(pd.Series(map(' & '.join, groups.to_numpy())))}."
    _log.info(said)
