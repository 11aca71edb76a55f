"""`read_texts`: a file as a frame with a row for each text."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from skfairsum._core.guards import forcing
from skfairsum._core.validation import check_choice
from skfairsum._core.warn import warn
from skfairsum.io.columns import Columns, check_apart, distinct
from skfairsum.io.labels import labelled
from skfairsum.io.reading import open_table
from skfairsum.io.roster import joined, roster_columns
from skfairsum.io.tables.headers import MissingColumnError, matches
from skfairsum.io.tables.table import Table

Names = str | Sequence[str] | None


def read_texts(
    path: str | os.PathLike[str],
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
    roster: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Read a file as the command does, with a row for each text.

    The arguments are the command's flags of the same names, and errors call them so. The frame's
    ``attrs`` hold each text's subject and cells, for :meth:`Explanation.to_page` and
    :meth:`Explanation.to_document`. They last through sorting, filtering, rewording and taking the
    column of texts. After a merge, hand them on: ``merged.attrs = frame.attrs``.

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
        return labelled(cells, columns, decision, groups, task)


def open_with_roster(
    path: Path,
    columns: Columns,
    wanted: list[str],
    roster: str | os.PathLike[str] | None,
    sheet: str | None,
    encoding: str | None,
) -> tuple[Table, Columns]:
    """The wanted columns, and `columns` knowing those that the file lacks and the roster has."""
    if roster is None:
        return open_table(path, wanted, sheet, encoding), columns
    if (subject := columns.subject) is None:
        raise ValueError("--roster is joined on the --subject column. Add --subject.")
    roster, needed = Path(roster).expanduser(), [*columns.text, subject]
    header = open_table(path, needed, sheet, encoding).header
    supplied = roster_columns(roster, [name for name in wanted if not matches(header, name)])
    try:
        table = open_table(path, [name for name in wanted if name not in supplied], sheet, encoding)
    except MissingColumnError as error:
        raise MissingColumnError(f"{error} The roster {roster} lacks it too.") from None
    if not supplied:
        warn(f"The roster {roster} supplies nothing: {path} has every column that was named.")
        return table, columns
    cells = joined(table.read(), subject, roster, supplied)
    rows = list(zip(cells.index, cells.to_numpy(object).tolist(), strict=True))
    table = replace(table, columns=list(cells), rows=lambda: rows)
    return table, replace(columns, from_roster=supplied)
