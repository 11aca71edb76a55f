"""A second table about the subjects, which offices keep apart from the texts."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

import pandas as pd

from skfairsum._core.files import PathLike
from skfairsum._core.guards import peeking
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.columns import Columns
from skfairsum.io.ids import pair_up
from skfairsum.io.reading import open_table
from skfairsum.io.tables.headers import MissingColumnError, matches
from skfairsum.io.tables.table import Table
from skfairsum.io.tables.values import as_texts, first_spellings, is_missing, label_key


def open_with_roster(
    path: Path,
    columns: Columns,
    wanted: list[str],
    roster: PathLike | None,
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


def roster_columns(roster: Path, wanted: Sequence[str]) -> list[str]:
    """Those of the wanted columns that the roster has."""
    found: list[str] = []
    for name in wanted:  # one at a time, since the name is what finds the header among titles
        with peeking(), suppress(MissingColumnError):
            found += open_table(roster, [name]).columns
    return found


def joined(cells: pd.DataFrame, subject: str, roster: Path, columns: Sequence[str]) -> pd.DataFrame:
    """The cells, with these columns of the roster added. A row with no subject gets no values."""
    columns = [name for name in dict.fromkeys(columns) if name != subject]
    table = open_table(roster, [subject, *columns]).read()
    places = defaultdict(list)
    for place, name in enumerate(as_texts(table[subject])):
        places[label_key(name)].append(place)

    names = as_texts(cells[subject])
    keys = {name: label_key(name) for name in dict.fromkeys(names) if not is_missing(name)}
    pairs = pair_up(keys.values(), places)
    if lacking := {key: name for name, key in keys.items() if key not in pairs}:
        raise ValueError(
            f"The roster {roster} has no row whose {subject} is {listing(lacking.values())}. "
            "Add a row for each, or spell them as the input does."
        )

    result = cells.copy()
    for column in columns:
        as_texts(table[column])  # refuses lists and objects
        listed = table[column].to_numpy(object)
        values = {
            name: first_spellings(filterfalse(is_missing, listed[places[pairs[key]]]))
            for name, key in keys.items()
        }
        if twice := {keys[name]: name for name, own in values.items() if len(own) > 1}:
            rows = table.index[places[pairs[next(iter(twice))]]]
            raise ValueError(
                f"The roster {roster} lists {subject} {listing(twice.values())} more than once, "
                f"with different values of {column!r} (first in rows {listing(rows)}). Keep one "
                "row for each."
            )
        found = [own[0] if (own := values.get(name)) else None for name in names]
        result[column] = pd.Series(found, cells.index, object)
    return result
