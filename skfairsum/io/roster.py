"""A second table about the subjects, which offices keep apart from the texts."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path

import pandas as pd

from skfairsum._core.guards import peeking
from skfairsum._core.validation import listing
from skfairsum.io.ids import pair_up
from skfairsum.io.reading import open_table
from skfairsum.io.tables.headers import MissingColumnError
from skfairsum.io.tables.values import as_texts, first_spellings, is_missing, label_key


def roster_columns(roster: Path, wanted: Sequence[str]) -> list[str]:
    """Those of the wanted columns that the roster has."""
    return [name for name in wanted if _has(roster, name)]


def _has(roster: Path, column: str) -> bool:
    # One at a time, since the name is what finds the header among titles and other sheets.
    try:
        with peeking():
            open_table(roster, [column])
    except MissingColumnError:
        return False
    return True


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
