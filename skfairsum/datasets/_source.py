"""Read a fetcher's table, and count the rows that cannot be used."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from skfairsum.datasets._download import PathLike
from skfairsum.io.reading import open_table
from skfairsum.io.tables.values import as_text


def read_source(path: PathLike, columns: Sequence[str]) -> pd.DataFrame:
    """The columns as stripped strings, indexed by where each row stands in the file."""
    frame = open_table(Path(path).expanduser(), columns).read()
    return frame.map(lambda cell: as_text(cell).strip()).astype(str)


def keep_usable(
    frame: pd.DataFrame, faults: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The rows with no fault, and how many were left out for each; a row's first fault counts."""
    usable, left_out = pd.Series(True, frame.index), {}
    for cause, is_faulty in faults.items():
        left_out[cause] = int((usable & is_faulty).sum())
        usable &= ~is_faulty
    if not usable.any():
        causes = ", ".join(f"{cause}: {count}" for cause, count in left_out.items() if count)
        raise ValueError(
            f"No usable rows are left ({causes or 'no row has text'}). Check that this is the "
            "right file."
        )
    return frame[usable], left_out
