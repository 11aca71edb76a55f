"""An explanation's sentences with their places in a file: the record."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from skfairsum.text.sources import Source, source_of

if TYPE_CHECKING:
    from skfairsum.review.explanation import Explanation

RECORD_TYPES = {
    "row": "int64",
    "start": "int64",
    "end": "int64",
    "sentence": "string",
    "utility": "double",
    "discrimination": "double",
    "score": "double",
    "kept": "bool",
    "reason": "string",
    "note": "string",
    "original": "string",
    "part": "int64",
    "criterion": "string",
    "source_row": "int64",
    "source_column": "string",
    "model_kept": "bool",
}


def sources_of(explanation: Explanation, first_row: int = 1) -> list[Source]:
    return [source_of(text, row) for row, text in enumerate(explanation.texts, first_row)]


def record_of(explanation: Explanation, first_row: int = 1) -> pd.DataFrame:
    """`first_row` numbers the first text, where the explanation is one of several in a file."""
    table, sources = explanation._table, sources_of(explanation, first_row)
    own = [sources[document] for document in table["document"].tolist()]
    cells = list(map(Source.cell_at, own, table["start"].tolist()))
    record = table.assign(
        row=first_row + table["document"],
        source_row=np.array([cell.row for cell in cells], np.int64),
        source_column=pd.Series([cell.column for cell in cells], table.index, object),
    ).reindex(columns=list(RECORD_TYPES), fill_value="")
    if any(source.subject is not None for source in sources):
        record["subject"] = pd.Series([source.subject for source in own], table.index, object)
    return record


def tally_of(explanation: Explanation) -> dict[str, int]:
    """What the receipt counts."""
    table = explanation._table
    return {
        "sentences": len(table),
        "kept_sentences": int(table["kept"].sum()),
        "overrides": int((table["kept"] != table["model_kept"]).sum()),
    }
