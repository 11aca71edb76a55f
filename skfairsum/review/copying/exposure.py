"""Refuse a copy that would give the group away by a whole column, or by its order."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from skfairsum._core.guards import peeking, refuse
from skfairsum.io.columns import Columns
from skfairsum.io.tables.table import Table
from skfairsum.io.tables.values import as_text, is_missing, label_key
from skfairsum.review.last_check import KEY_ADVICE
from skfairsum.text.words import word_set

_GROUP_HEADER = re.compile(r"(?:^|[\W_])(?:gender|sex|race|ethnicity|religion)(?:$|[\W_])", re.I)
_GENDERS = word_set("f m female male woman man women men non-binary nonbinary mr mrs ms miss")
_PRONOUN = re.compile(r"\b(?:she|her|hers|he|him|his)\b")
_SAMPLE = 1_000  # rows
_LEAST_SHARE = 0.8  # of its cells: others may say "prefer not to say"
_FEWEST_SORTED = 10  # rows, below which an order may be chance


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
