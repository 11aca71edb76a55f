"""Never write over a key, or over a person's edits."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from skfairsum._core.files import PathLike
from skfairsum._core.guards import peeking, refuse
from skfairsum._core.validation import listing
from skfairsum.io.reading import open_table
from skfairsum.io.tables.headers import matches
from skfairsum.io.tables.values import as_text, is_blank, label_key
from skfairsum.io.tables.writing import unguarded
from skfairsum.review.cells import OPTIONAL, REQUIRED, altered_cells, could_be, text_of, truth_of
from skfairsum.review.record import RECORD_TYPES

Edit = tuple[Any, ...]  # its place, and what was put there


def check_replaceable(name: PathLike | None, overrides: Path | None = None) -> None:
    """Edits that `overrides` holds too are not lost, as in the record of an earlier such run."""
    if name is None or not (path := Path(name).expanduser()).is_file():
        return
    with peeking():
        header = _header(path, ["code", "subject"])
        if header and not any(label_key(column).startswith("summary") for column in header):
            raise ValueError(
                f"{name} is a key, the only way back from a copy's codes. Choose another name."
            )
        edits = _edits(path)
        applied = set().union(*_edits(overrides).values()) if edits and overrides else set()
    if lost := [row for row, own in edits.items() if not own <= applied]:
        refuse(
            "edits written over",
            f"{name} holds edits (row {listing(lost, 5)}), which would be lost. Choose another "
            f"name for the output; to apply them, add --overrides {name}.",
        )


def _header(path: Path, needed: Any) -> list[str]:
    with suppress(ValueError):  # no table, or one without those columns
        return [as_text(name) for name in open_table(path, needed).header if not is_blank(name)]
    return []


def _edits(path: Path) -> dict[Any, set[Edit]]:
    """What a person changed or added in a record or an overrides file, by row."""
    if not (header := _header(path, REQUIRED)):
        return {}
    known = [name for name in {*RECORD_TYPES, *OPTIONAL, "last_seen"} if matches(header, name)]
    added = [name for name in header if not any(matches([name], own) for own in known)]
    try:
        cells = open_table(path, [*known, *added]).read()
    except ValueError:  # we would not have written it so
        return {1: {("unreadable",)}}
    rows = cells.map(lambda cell: unguarded(text_of(cell)).strip()).to_dict("index")
    return {number: edit for number, row in rows.items() if (edit := set(_edits_in(row, added)))}


def _edits_in(row: dict[str, str], added: list[str]) -> Iterator[Edit]:
    kept, sentence, place = truth_of(row["kept"]), row["sentence"], (row["row"], row["start"])
    yield from ((*place, row[name]) for name in ("note", *added) if row.get(name))
    if kept is not truth_of(row.get("model_kept")):  # without that column, any row may be a change
        yield *place, kept
    if not could_be(sentence, row.get("model_sentence", sentence)) or _is_replaced(row):
        yield *place, sentence
    # These two are about the whole text, and may stand in any of its rows.
    if row.get("choices"):
        yield row["row"], row["choices"]
    if truth_of(row.get("checked")):
        yield row["row"], "checked"


def _is_replaced(row: dict[str, str]) -> bool:
    """Find-and-replace changes every wording alike. An older record shows it only by a length."""
    if row.get("fingerprint"):
        return bool(altered_cells(row))
    original = row.get("original", "")
    if not (original.isascii() and original.isprintable() and " " in original):
        return False  # saving may have changed it
    return row["start"].isdigit() and row["end"] != str(int(row["start"]) + len(original))
