"""What a run keeps of its sentences: a row for each in the record, and their counts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from skfairsum.criteria.serious import serious_remarks
from skfairsum.review.cells import cell_of, fingerprint_of
from skfairsum.review.result import Result, cells_of, sources_of
from skfairsum.review.wording import cues_left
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
    originals = plain_lines([result.texts[n][a:b] for n, a, b in places])
    names[asked] = serious_remarks(originals, result.method.role)
    return names


def places_of(result: Result, first_row: int = 1) -> pd.DataFrame:
    """`first_row` numbers the first text, where the result is one of several in a file."""
    table, cells = result.table, cells_of(result)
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


@dataclass(frozen=True)
class Counts:
    """The receipt holds these fields under their names."""

    input_rows: int = 0
    copy_rows: int = 0
    empty_summaries: int = 0
    sentences: int = 0
    kept_sentences: int = 0
    overrides: int = 0
    edits: int = 0
    choices: int = 0  # kept sentences that a choice in the cast, or a masked word, changed
    serious_cut: int = 0
    kept_with_cues: int = 0
    cues: Mapping[str, int] = field(default_factory=dict)  # kept sentences, by the kind of cue
    criteria: Mapping[str, int] = field(default_factory=dict)  # sentences that each one matched
    texts_without_name: int = 0  # though a column of names was given
    last_check_masks: int = 0

    def __add__(self, other: Self) -> "Counts":
        return Counts(**{name: _sum(own, vars(other)[name]) for name, own in vars(self).items()})


def _sum(left: Any, right: Any) -> Any:
    if isinstance(left, int):
        return left + right
    return {name: left.get(name, 0) + right.get(name, 0) for name in left | right}


def counts_of(result: Result, record: pd.DataFrame | None = None) -> Counts:
    """Its `record`, where one was made, saves looking for serious remarks again."""
    serious = serious_of(result, only_cut=True) if record is None else record["serious"]
    table, kept = result.table, result.table["kept"].to_numpy(bool)
    chosen = table["model_sentence"].to_numpy(object)
    is_edited = table["sentence"].to_numpy(object) != chosen
    cues = [{kind for _, kind in own} for at, own in cues_left(result).items() if own and kept[at]]
    return Counts(
        copy_rows=len(result.texts),
        empty_summaries=result.summaries.count(""),
        sentences=len(table),
        kept_sentences=int(kept.sum()),
        overrides=int((kept != table["model_kept"]).sum()),
        edits=int((kept & is_edited).sum()),
        choices=int((kept & (chosen != np.array(result.wording.strings, object))).sum()),
        serious_cut=int(pd.notna(serious).sum()),
        kept_with_cues=len(cues),
        cues=dict(Counter(sorted(kind for kinds in cues for kind in kinds))),
        criteria=dict(result.matches),
    )
