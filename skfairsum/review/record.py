"""An explanation's sentences with their places in a file: the record."""

import numpy as np
import pandas as pd

from skfairsum.criteria.serious import serious_remarks
from skfairsum.review.cells import fingerprint_of
from skfairsum.review.choices import cell_of
from skfairsum.review.result import Result, cells_of, sources_of
from skfairsum.text.spelling import plain_lines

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
    "choices": "string",
    "checked": "bool",
    "fingerprint": "string",
}


def serious_of(result: Result, only_cut: bool = False) -> np.ndarray:
    """For each sentence, the built-in serious criterion that its original matches, or None."""
    table = result.table
    asked = ~table["kept"].to_numpy(bool) if only_cut else np.ones(len(table), bool)
    places = table[["document", "start", "end"]].to_numpy()[asked].tolist()
    names = np.full(len(table), None, object)
    names[asked] = serious_remarks(plain_lines([result.texts[n][a:b] for n, a, b in places]))
    return names


def places_of(result: Result, first_row: int = 1) -> pd.DataFrame:
    """`first_row` numbers the first text, where the result is one of several in a file."""
    table, cells = result.table, cells_of(result, first_row)
    places = table.assign(
        row=first_row + table["document"],
        source_row=np.array([cell.row for cell in cells], np.int64),
        source_column=pd.Series([cell.column for cell in cells], table.index, object),
    )
    subjects = [source.subject for source in sources_of(result)]
    if any(subject is not None for subject in subjects):
        places["subject"] = pd.Series([subjects[n] for n in table["document"]], table.index, object)
    return places


def record_of(result: Result, first_row: int = 1) -> pd.DataFrame:
    record = places_of(result, first_row)
    record["serious"] = pd.Series(serious_of(result, only_cut=True), record.index, object)
    layout, cells = result.wording.layout, np.array([*map(cell_of, result.choices)], object)
    record["choices"] = np.where(layout.position == 0, cells[layout.owner], "")
    record["checked"] = np.array(result.checked, bool)[layout.owner]
    wordings = zip(record["original"], record["model_sentence"], strict=True)
    record["fingerprint"] = ["".join(map(fingerprint_of, pair)) for pair in wordings]
    return record.reindex(columns=[*RECORD_TYPES, *{"subject"} & {*record}], fill_value="")
