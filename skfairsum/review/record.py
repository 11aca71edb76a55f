"""An explanation's sentences with their places in a file: the record."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from skfairsum.criteria.serious import serious_remarks
from skfairsum.text.sources import Cell, Source, source_of
from skfairsum.text.spelling import plain_lines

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
    "model_sentence": "string",
    "cues": "string",
    "serious": "string",
}


def sources_of(explanation: Explanation, first_row: int = 1) -> list[Source]:
    return [source_of(text, row) for row, text in enumerate(explanation.texts, first_row)]


def cells_of(explanation: Explanation, first_row: int = 1) -> list[Cell]:
    """The cell that each sentence starts in."""
    table, sources = explanation._table, sources_of(explanation, first_row)
    places = zip(table["document"].tolist(), table["start"].tolist(), strict=True)
    return [sources[document].cell_at(start) for document, start in places]


def serious_of(explanation: Explanation, only_cut: bool = False) -> np.ndarray:
    """For each sentence, the built-in serious criterion that its original matches, or None."""
    table = explanation._table
    asked = ~table["kept"].to_numpy(bool) if only_cut else np.ones(len(table), bool)
    places = table[["document", "start", "end"]].to_numpy()[asked].tolist()
    names = np.full(len(table), None, object)
    names[asked] = serious_remarks(plain_lines([explanation.texts[n][a:b] for n, a, b in places]))
    return names


def places_of(explanation: Explanation, first_row: int = 1) -> pd.DataFrame:
    """`first_row` numbers the first text, where the explanation is one of several in a file."""
    table, cells = explanation._table, cells_of(explanation, first_row)
    places = table.assign(
        row=first_row + table["document"],
        source_row=np.array([cell.row for cell in cells], np.int64),
        source_column=pd.Series([cell.column for cell in cells], table.index, object),
    )
    subjects = [source.subject for source in sources_of(explanation)]
    if any(subject is not None for subject in subjects):
        places["subject"] = pd.Series([subjects[n] for n in table["document"]], table.index, object)
    return places


def record_of(explanation: Explanation, first_row: int = 1) -> pd.DataFrame:
    record = places_of(explanation, first_row)
    record["serious"] = pd.Series(serious_of(explanation, only_cut=True), record.index, object)
    return record.reindex(columns=[*RECORD_TYPES, *{"subject"} & {*record}], fill_value="")


def tally_of(explanation: Explanation, record: pd.DataFrame | None = None) -> Counter[Any]:
    """What the receipt counts. Cues and criteria are under ("cues", kind), ("criteria", name).

    Its `record`, where one was made, saves looking for serious remarks again.
    """
    serious = serious_of(explanation, only_cut=True) if record is None else record["serious"]
    table, kept = explanation._table, explanation._table["kept"].to_numpy(bool)
    is_edited = (table["sentence"] != table["model_sentence"]).to_numpy()
    cues = [{kind for _, _, kind in own} for own in table["cue_spans"][kept & ~is_edited] if own]
    tally: Counter[Any] = Counter(("cues", kind) for kinds in cues for kind in kinds)
    tally.update({("criteria", name): number for name, number in explanation._matches.items()})
    tally.update(
        sentences=len(table),
        kept_sentences=int(kept.sum()),
        overrides=int((kept != table["model_kept"]).sum()),
        edits=int((kept & is_edited).sum()),
        kept_with_cues=len(cues),
        serious_cut=int(pd.notna(serious).sum()),
    )
    return tally
