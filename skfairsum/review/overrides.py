"""Read a person's changes from the page's download or an edited record, and apply them."""

from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from pathlib import Path
from typing import NoReturn, Self, TypeVar
from unicodedata import normalize

import numpy as np
import pandas as pd

from skfairsum._core.guards import refuse
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.reading import open_table
from skfairsum.io.tables.writing import unguarded
from skfairsum.review import cells
from skfairsum.review.cells import OPTIONAL, REQUIRED, Row, could_be, edit_in, truth_of
from skfairsum.review.record import places_of
from skfairsum.review.result import Result, continues_of
from skfairsum.review.summaries import joined
from skfairsum.review.wording import cues_left, in_words, reworded
from skfairsum.rules.selection import REASONS, Reason
from skfairsum.scrub.known import KnownNames

CHOICE_ADVICE = 'Begin each line with "subject:", "Person 2:", "no name:" or "mask:"'
ALTERED = (
    "has another original or model_sentence than it was written with, as after Replace All. "
    "Put those back, and replace in the column sentence alone"
)
_NO_EDIT = (
    "the wording is not today's. With no model_sentence column that cannot be told from an older "
    "scrubber's, so it is not taken as an edit: make edits in a new record"
)
_MOVED = "sentences now end elsewhere, so each override covers all that it touches"

AnyResult = TypeVar("AnyResult", bound=Result)


def read_file(path: Path) -> "Overrides":
    """The page's download, or an edited record."""
    return Overrides.read(open_table(path, REQUIRED, optional=OPTIONAL).read(), str(path))


def overridden(result: AnyResult, overrides: "Overrides", first: int = 1) -> AnyResult:
    """`first` is the number that the overrides give the result's first text."""
    table, (wishes, followed) = result.table.copy(), overrides.wishes(result, first)
    for name in overrides.rows.columns.intersection(["kept", "sentence", "note"]):
        values = np.array(table.get(name, np.full(len(table), "", object)))
        values[list(wishes)] = [wish[name] for wish in wishes.values()]
        table[name] = pd.Series(values, table.index, values.dtype)
    is_changed = table["kept"] != table["model_kept"]
    table["reason"] = table["model_reason"].mask(is_changed, REASONS[Reason.OVERRIDE])

    choices, checked = list(result.choices), list(result.checked)
    for row in followed:
        number = row[overrides.key] - first
        choices[number] = {**choices[number], **overrides.choices_of(row)}
        checked[number] |= bool(truth_of(row.get("checked")))
    changed = replace(result, table=table, choices=choices, checked=checked)
    changed = replace(changed, table=_reworded(changed))

    columns, layout = ["kept", "sentence", "model_sentence"], result.wording.layout
    touched = layout.sum((changed.table[columns] != result.table[columns]).any(axis=1).to_numpy())
    again = zip(touched, joined(changed, touched[layout.owner] > 0), result.summaries, strict=True)
    return replace(changed, summaries=[new if is_new else old for is_new, new, old in again])


def _reworded(result: Result) -> pd.DataFrame:
    """With the choices made in each wording, the masks in each edit, and the cues that are left."""
    table, columns = result.table.copy(), ["model_sentence", "sentence"]
    wordings, known = table[columns].to_numpy(object, copy=True), KnownNames(result.names)
    for number, rows in enumerate(starmap(slice, pairwise(result.wording.layout.offsets))):
        edits = [None if typed == written else typed for written, typed in wordings[rows]]
        if any(edits) or (edits and result.choices[number]):
            wordings[rows] = list(reworded(result, number, edits, known))
    table[columns] = pd.DataFrame(wordings, table.index, columns, dtype=object)
    cues = in_words(cues_left(replace(result, table=table)), len(table))
    return table.assign(cues=pd.Series(cues, table.index, object))


@dataclass(frozen=True, eq=False)
class Overrides:
    """Rows of an edited record. Only what differs from the model's choice and wording counts."""

    rows: pd.DataFrame  # in the order of their texts, with the `number` that the user knows
    source: str
    key: str  # the column that numbers the texts

    @classmethod
    def read(cls, frame: pd.DataFrame, source: str, key: str = "row") -> Self:
        required = [key, *REQUIRED[1:]]
        if missing := [name for name in required if name not in frame]:
            raise ValueError(
                f"There is no column {missing[0]!r} in {source}. Overrides need the columns "
                f"{', '.join(required)}: change kept or sentence, and leave the others as they are."
            )
        names = [*required, *(name for name in OPTIONAL if name in frame)]
        texts = {name: list(map(cells.text_of, frame[name])) for name in names}
        for name in texts.keys() & {"note", "sentence", "model_sentence"}:
            texts[name] = list(map(unguarded, texts[name]))
        rows = pd.DataFrame(texts, frame.index, dtype=object)
        rows = rows[rows[required].ne("").any(axis=1)].copy()
        values = {name: pd.to_numeric(rows[name], errors="coerce") for name in required[:3]}
        values = {name: n.where(n.between(0, 2**53) & (n % 1 == 0)) for name, n in values.items()}
        values["kept"] = rows["kept"].map(truth_of)
        for name, read in values.items():
            if len(unread := rows[name][read.isna()]):
                mend = "Write TRUE or FALSE" if name == "kept" else "Put its number back"
                raise ValueError(
                    f"Row {unread.index[0]} of {source} has {unread.iloc[0]!r:.40} for {name}. "
                    f"{mend}, or delete the row."
                )
            rows[name] = read.to_numpy(bool if name == "kept" else np.int64)
        return cls(rows.assign(number=rows.index).sort_values(key, kind="stable"), source, key)

    def between(self, first: int, stop: int) -> Self:
        """Those about the texts numbered from `first`, and below `stop`."""
        edges = self.rows[self.key].searchsorted([first, stop])
        return replace(self, rows=self.rows.iloc[slice(*edges)])

    def check_within(self, n_texts: int) -> None:
        """Refuse those about texts that never came, counting from 1."""
        outside = self.rows[~self.rows[self.key].between(1, n_texts)].to_dict("records")
        asked = [row for row in outside if cells.asks_for_change(row, None) or row.get("choices")]
        self._refuse_strays(asked)

    def choices_of(self, row: Row) -> dict[str, str]:
        choices, cell = {}, normalize("NFC", row.get("choices", ""))
        for line in filter(None, (" ".join(line.split()) for line in cell.splitlines())):
            if not (match := cells.CHOICE.fullmatch(line)):
                self._refuse(row, f"has the choice {line!r}. {CHOICE_ADVICE}.")
            choices[match[2]] = match[1].lower().replace("person", "Person")
        return choices

    def wishes(self, result: Result, first: int) -> tuple[dict[int, Row], list[Row]]:
        """The `kept`, `sentence` and `note` that are asked for, by position in the result's table,
        and the rows that still match their texts."""
        texts, places = dict(enumerate(result.texts, first)), places_of(result, first)
        places = places.assign(at=range(len(places)), continues=continues_of(result))
        sentences: dict[int, dict[tuple[int, int], Row]] = {}
        for one in places[places["row"].isin(self.rows[self.key])].to_dict("records"):
            sentences.setdefault(one["row"], {})[one["start"], one["end"]] = one
        wishes: dict[int, Row] = {}
        followed, strays, moved, outdated, unmarked = [], [], [], list[int](), list[int]()
        for row in self.rows.to_dict("records"):
            own, text = sentences.get(row[self.key], {}), texts.get(row[self.key], "")
            exact, original = own.get((row["start"], row["end"])), text[row["start"] : row["end"]]
            row = self._restored(row, exact, original)
            is_change = cells.asks_for_change(row, exact)
            found, fits = cells.sentences_for(row, own)
            if not found or not cells.is_tied(row, found, original):
                strays += [row] * (is_change or bool(row.get("choices")))
                # The page gives a text without sentences a blank row, to say that it is checked.
                followed += [row] * (row[self.key] in texts and not own and not row["end"])
                continue
            followed.append(row)
            moved += [row["number"]] * (is_change and not fits)
            wording = row["sentence"]
            if exact and "model_sentence" not in row and not could_be(wording, exact["sentence"]):
                is_ours = cells.could_be_scrubbed(wording, original, found)
                (outdated if is_ours else unmarked).append(row["number"])
            for sentence in found if fits or is_change else ():
                wish = self._wish(row, sentence, wishes.get(sentence["at"]))
                if not exact and edit_in(row):  # the first piece carries the edit, and the rest go
                    is_first = sentence is found[0]
                    wish["kept"] = is_first and row["kept"]
                    wish["sentence"] = wish["sentence"] if is_first else sentence["model_sentence"]
                wishes[sentence["at"]] = wish
        self._refuse_strays(strays)
        if unmarked:
            refuse("lost edits", f"In row {listing(unmarked, 5)} of {self.source}, {_NO_EDIT}.")
        for numbers, what in (outdated, _NO_EDIT), (moved, _MOVED):
            if numbers:
                warn(f"In row {listing(numbers, 5)} of {self.source}, {what}.")
        return wishes, followed

    def _restored(self, row: Row, sentence: Row | None, original: str) -> Row:
        """Replace All changes `original` and `model_sentence` too. With those put back, the new
        wording counts as an edit."""
        today = {"original": original, "model_sentence": (sentence or {}).get("model_sentence", "")}
        was = row.get("fingerprint", "")
        altered = cells.altered_cells(row) if sentence or was else []
        changed = {name: today[name] for name in altered if not could_be(row[name], today[name])}
        if changed and not (sentence and was.startswith(f"{cells.fingerprint_of(original)}x")):
            self._refuse(row, f"{ALTERED}.")
        return row | changed

    def _wish(self, row: Row, sentence: Row, earlier: Row | None) -> Row:
        edit = edit_in(row)
        if edit == "" and row["kept"]:
            self._refuse(row, "has an empty sentence. To cut it, write FALSE for kept.")
        if earlier:
            other = earlier["row"]
            if other["kept"] != row["kept"] or (edit and edit_in(other) not in (None, edit)):
                self._refuse(other, f"is contradicted by row {row['number']}. Delete one of them.")
        is_untouched = truth_of(row.get("model_kept")) == row["kept"]
        earlier = earlier or {"sentence": sentence["model_sentence"], "note": ""}
        return {
            "row": row,
            "kept": sentence["model_kept"] if is_untouched else row["kept"],
            "sentence": edit or earlier["sentence"],
            "note": row.get("note") or earlier["note"],  # of two for one sentence, the last counts
        }

    def _refuse_strays(self, rows: list[Row]) -> None:
        if rows:
            others = f", nor do {len(rows) - 1:,} more rows" if len(rows) > 1 else ""
            self._refuse(
                rows[0],
                f"no longer matches a sentence at that place{others}. Use the texts and settings "
                "that it was made from, or delete the row and make the change again.",
            )

    def _refuse(self, row: Row, fault: str) -> NoReturn:
        whose = f"subject {row['subject']}" if row.get("subject") else f"{self.key} {row[self.key]}"
        about = row["sentence"] or row.get("original", "")
        raise ValueError(
            f"Row {row['number']} of {self.source}, about {about[:200]!r} ({whose}), {fault}"
        )
