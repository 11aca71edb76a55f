"""Refuse, before the slow work, a run that would destroy something or give the group away."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from skfairsum._core.files import PathLike
from skfairsum._core.guards import peeking, refuse
from skfairsum._core.outputs import check_ending, check_outputs
from skfairsum._core.validation import listing
from skfairsum.io.columns import Columns
from skfairsum.io.reading import open_table
from skfairsum.io.tables.headers import matches
from skfairsum.io.tables.table import Table, kind_of
from skfairsum.io.tables.values import as_text, is_blank, is_missing, label_key
from skfairsum.io.tables.writing import unguarded
from skfairsum.review.cells import OPTIONAL, REQUIRED, altered_cells, could_be, text_of, truth_of
from skfairsum.review.copying.report import Files
from skfairsum.review.last_check import KEY_ADVICE
from skfairsum.review.packet import is_packet
from skfairsum.review.record import RECORD_TYPES
from skfairsum.text.words import word_set

Edit = tuple[Any, ...]  # its place, and what was put there

_GROUP_HEADER = re.compile(r"(?:^|[\W_])(?:gender|sex|race|ethnicity|religion)(?:$|[\W_])", re.I)
_GENDERS = word_set("f m female male woman man women men non-binary nonbinary mr mrs ms miss")
_PRONOUN = re.compile(r"\b(?:she|her|hers|he|him|his)\b")
_SAMPLE = 1_000  # rows
_LEAST_SHARE = 0.8  # of its cells: others may say "prefer not to say"
_FEWEST_SORTED = 10  # rows, below which an order may be chance


def check_files(files: Files, on_cluster: bool) -> None:
    """Fail before the slow work if an output cannot be written, or would destroy something."""
    out, tables = files.out, [files.out, files.record]
    check_ending(files.page, "page", ".html", ".htm")
    if on_cluster and is_packet(out):
        raise ValueError(f"--scheduler writes a folder of Parquet, so it cannot write {out}.")
    if not on_cluster and not is_packet(out):
        kind_of(out, "For a document, use .docx or .html.")
    check_outputs(tables, files.inputs.values(), folders=on_cluster)
    check_outputs([files.page, files.key, files.receipt], [*files.inputs.values(), *tables])
    for output in (*tables, files.receipt):
        check_replaceable(output, files.overrides)


def check_replaceable(name: PathLike | None, overrides: Path | None = None) -> None:
    """Never write over a key, or over edits, unless `overrides` holds the same ones."""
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


def check_exposure(
    table: Table, reopen: Callable[[list[str]], Table], columns: Columns, groups: Sequence[Any]
) -> None:
    """`reopen` opens other columns of the table's file, and `groups` are those of the model."""
    labels = _GENDERS | {label_key(part) for one in groups for part in as_text(one).split(" & ")}

    def cells(name: str) -> Iterator[str]:
        with suppress(ValueError):  # it tells nothing, or the run itself will refuse it
            for chunk in (table if name in columns.from_roster else reopen([name])).chunks():
                yield from (label_key(cell) for cell in chunk[name] if not is_missing(cell))

    def is_group(name: str) -> bool:
        if _GROUP_HEADER.search(name):
            return True
        sample = list(islice(cells(name), _SAMPLE))
        # Labels such as 1 and 2, or F alone, are those of many a harmless column too.
        found = [cell for cell in sample if cell in labels and not cell.isdigit()]
        are_labels = len(found) > _LEAST_SHARE * len(sample) and len("".join(set(found))) > 1
        return are_labels or any(_PRONOUN.search(cell) and not cell.isalpha() for cell in sample)

    def exposures() -> Iterator[tuple[str, str]]:
        for flag, name in columns.shown():
            if label_key(name) in map(label_key, columns.text):
                mend = "--page shows it to you alone, and --key leads back to each subject"
                yield "the original text", f"{flag} {name} copies the original text. {mend}."
            elif flag == "--cite" and columns.is_coded and name == columns.subject:
                yield "the ids", f"--cite {name} would undo the key. Leave it out."
            elif flag != "--subject" and is_group(name):
                fault = f"{flag} {name} seems to put the group in the copy"
                yield "the group", f"{fault}. Leave it out; {KEY_ADVICE}."
        layout = _layout(table.source)
        for name in [] if columns.is_coded else {*map(as_text, table.header), *layout}:
            may_tell = is_group(name) if name in layout else _GROUP_HEADER.search(name)
            if may_tell and _is_sorted(cells(name)):
                fault = f"The copy's rows would be in the order of {name}, which gives it away"
                yield "the group's order", f"{fault}. {KEY_ADVICE}."

    with peeking():
        found = list(exposures())
    for what, message in found:
        refuse(f"{what} in the copy", message)


def _layout(path: Path) -> list[str]:
    """The columns by which a folder's files are ordered."""
    if not path.is_dir():
        return []
    return ["folder", *sorted({one.name.partition("=")[0] for one in path.rglob("*=*")})]


def _is_sorted(labels: Iterator[str]) -> bool:
    """Whether each of several labels stands in one run. It stops at the first that returns."""
    runs: dict[str, int] = {}
    for label, run in groupby(labels):
        if label in runs:
            return False
        runs[label] = sum(1 for _ in run)
    return len(runs) > 1 and sum(runs.values()) >= max(_FEWEST_SORTED, 2 * len(runs))
