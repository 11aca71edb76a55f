"""Warn where the copy would give the group away by other means than its summaries."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from skfairsum.io.columns import Columns
from skfairsum.io.reading import open_table
from skfairsum.io.tables.table import Table
from skfairsum.io.tables.values import as_text, is_missing, label_key
from skfairsum.review.document import KEY_ADVICE
from skfairsum.review.summarizer import Summarizer

_GROUP_HEADER = re.compile(r"(?:^|[\W_])(?:gender|sex|race|ethnicity|religion)(?:$|[\W_])", re.I)
_SAMPLE = 1_000  # rows
_FEWEST_SORTED = 10  # rows, below which an order may be chance


def warn_of_exposure(
    summarizer: Summarizer,
    path: Path,
    table: Table,
    columns: Columns,
    is_coded: bool,
    **reading: Any,
) -> None:
    """By whole columns, before the run. `reading` has the sheet and the encoding."""
    known = summarizer._known_groups()
    groups = {label_key(part) for group in known for part in as_text(group).split(" & ")}

    def cells(name: str) -> Iterator[str]:
        """A column that cannot be read tells nothing, or is refused later by the run itself."""
        with suppress(ValueError):
            for chunk in open_table(path, [name], **reading).chunks():
                yield from (label_key(cell) for cell in chunk[name] if not is_missing(cell))

    def is_group(name: str) -> bool:
        if _GROUP_HEADER.search(name):
            return True
        return bool(groups) and set() < set(islice(cells(name), _SAMPLE)) <= groups

    def exposures() -> Iterator[str]:
        naming = columns.naming(is_coded)
        for flag, name in columns.shown(is_coded):
            if label_key(name) in map(label_key, columns.text):
                yield (
                    f"{flag} {name} copies the original text. Leave it out: --page shows it to you "
                    "alone, and --key leads back from the copy to each subject"
                )
            elif name in naming:
                mend = "Leave it out" if is_coded else KEY_ADVICE
                yield f"{flag} {name} puts each person's name or id in the copy. {mend}"
            elif is_group(name):
                mend = f"Leave it out; {KEY_ADVICE}"
                yield f"{flag} {name} seems to put the group in the copy. {mend}"
        layout = _layout(path)
        for name in [] if is_coded else dict.fromkeys([*map(as_text, table.header), *layout]):
            may_tell = is_group(name) if name in layout else _GROUP_HEADER.search(name)
            if may_tell and _is_sorted(cells(name)):
                order = f"The copy's rows are in the order of {name}, which gives it away"
                yield f"{order}. {KEY_ADVICE}"

    with warnings.catch_warnings(action="ignore"):  # the run itself warns of the file's faults
        found = list(exposures())
    for exposure in found:
        warnings.warn(f"{exposure}.", stacklevel=3)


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
