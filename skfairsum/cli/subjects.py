"""Merge the rows about one subject."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from skfairsum.cli.console import count, note
from skfairsum.tables.values import as_text, is_blank, label_key


def subject_numbers(cells: pd.Series) -> np.ndarray:
    """A number for each row's subject, as they first appear. A row with none stands alone."""
    keys = [label_key(cell) or row for row, cell in enumerate(cells)]
    if n_alone := sum(isinstance(key, int) for key in keys):
        note(f"{count(n_alone, 'row')} with no {cells.name} could not be merged, and stand alone.")
    return pd.factorize(np.array(keys, object))[0]


def merge_texts(cells: Iterable[Any]) -> str:
    # A blank line, since a lone line break could be read as a wrap within one sentence.
    return "\n\n".join(as_text(cell).strip() for cell in cells if not is_blank(cell))
