"""The key: a random code for each subject, kept in a file of its own."""

from __future__ import annotations

import re
import secrets
import shutil
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd

from skfairsum._core.files import atomic, naming_errors
from skfairsum._core.validation import listing
from skfairsum.io.ids import pair_up
from skfairsum.io.reading import open_table
from skfairsum.io.tables.formats import kind_of
from skfairsum.io.tables.headers import MissingColumnError, locate
from skfairsum.io.tables.values import as_text, is_blank, is_missing, label_key, tidy
from skfairsum.io.tables.writing import table_writer, unguarded

# No vowels and nothing easily misread, so that a code is never a word, a date or a number.
_LETTERS, _DIGITS = "BCDFGHJKMNPQRSTVWXZ", "23456789"
_SYLLABLE = (_LETTERS, _DIGITS, _LETTERS)
_ROUNDED_ID = re.compile(r"\d[.,]\d+e\+\d+")


@dataclass(eq=False)
class Key:
    """Subjects and their codes. Sorting by code shuffles the subjects, the same way each time."""

    _columns: list[str] = field(default_factory=lambda: ["code", "subject"])
    _code: str = "code"  # these two columns, as the file spells them
    _subject: str = "subject"
    _types: dict[str, Any] = field(default_factory=dict)
    _source: Path | None = None
    _is_changed: bool = False
    _rows: list[dict[str, Any]] = field(default_factory=list, repr=False)
    _unclaimed: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)
    _claimed: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)
    _taken: set[str] = field(default_factory=set, repr=False)

    @classmethod
    def read(cls, path: Path) -> Self:
        """The key in that file, or an empty one if there is no such file yet."""
        kind = kind_of(path)
        if not path.exists() or not path.stat().st_size:
            return cls()
        try:
            header = [as_text(name) for name in open_table(path, ["code", "subject"]).header]
        except MissingColumnError as error:
            raise ValueError(f"{error} So it is not a key: name a key, or a new file.") from error
        code, subject = (header[at] for at in locate(header, ["code", "subject"], path))
        if any(map(is_blank, header)):
            raise ValueError(f"The key {path} has a column with no name. Name it, or delete it.")
        table = open_table(path, header)
        types = {name: kind for name, kind in table.types.items() if name not in (code, subject)}
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Left out")  # writing would then lose those rows
            try:
                cells = table.read()
            except UserWarning as warning:
                raise ValueError(f"{warning} A key has one header: delete other lines.") from None
        if kind in ("csv", "tsv"):
            cells = cells.map(unguarded)
        key = cls(header, code, subject, types, path)
        key._take(cells)
        return key

    def codes(self, subjects: Sequence[str]) -> list[str]:
        """Each subject's code, old or new. One with no name gets a new code each time."""
        names = [as_text(name).encode("utf-8", "backslashreplace").decode() for name in subjects]
        keys = [None if is_missing(name) else label_key(name) for name in names]
        if unknown := {key for key in keys if key is not None and key not in self._claimed}:
            for key, listed in pair_up(unknown, self._unclaimed).items():
                self._claimed[key] = self._unclaimed.pop(listed)
        return [self._code_of(name, key) for name, key in zip(names, keys, strict=True)]

    def write(self, path: Path, into: Path | None = None) -> None:
        """Write every row, old and new. `into` is as for `table_writer`."""
        if self._source == path and not self._is_changed:  # so its layout stays too
            with nullcontext(into) if into else atomic(path) as scratch, naming_errors(path):
                shutil.copyfile(path, scratch)
            return
        if self._source == path:
            _check_one_sheet(path)
        with table_writer(path, self._columns, self._types, into) as write:
            write(pd.DataFrame(self._rows, columns=self._columns, dtype=object))

    def _code_of(self, name: str, key: str | None) -> str:
        row = None if key is None else self._claimed.get(key)
        if row is None:
            row = dict.fromkeys(self._columns) | {self._subject: name.strip()}
            self._rows.append(row)
            if key is not None:
                self._claimed[key] = row
        if is_blank(row[self._code]):
            row[self._code], self._is_changed = self._new_code(), True
        return tidy(row[self._code])

    def _new_code(self) -> str:
        alphabets = _SYLLABLE * (2 if len(self._taken) < 1_000_000 else 3)  # two give 8 million
        while label_key(code := "".join(map(secrets.choice, alphabets))) in self._taken:
            pass
        self._taken.add(label_key(code))
        return code

    def _take(self, cells: pd.DataFrame) -> None:
        """Hold the file's rows, once it is sure that codes and subjects are one to one."""
        owners: dict[str, str] = {}
        for number, values in zip(cells.index, cells.to_numpy(object).tolist(), strict=True):
            row = dict(zip(self._columns, values, strict=True))
            self._rows.append(row)
            code, name = row[self._code], row[self._subject]
            if not is_blank(code) and owners.setdefault(label_key(code), label_key(name)) != (
                label_key(name)
            ):
                raise self._fault(f"gives the code {tidy(code)!r} to a second subject", number)
            if is_missing(name):
                continue
            first = self._unclaimed.setdefault(label_key(name), row)
            if is_blank(first[self._code]):
                self._unclaimed[label_key(name)] = row
            elif not is_blank(code) and label_key(first[self._code]) != label_key(code):
                raise self._fault(f"gives {tidy(name)!r} a second code", number)
        self._taken = set(owners)
        if rounded := [name for name in self._unclaimed if _ROUNDED_ID.fullmatch(name)]:
            warnings.warn(
                f"The key {self._source} has ids that a spreadsheet rounded "
                f"({listing(rounded, 3)}), so those subjects get new codes. To keep their old "
                "ones, restore the key or type the ids again as text.",
                stacklevel=3,
            )

    def _fault(self, what: str, row: int) -> ValueError:
        return ValueError(f"The key {self._source} {what} in row {row}. Correct or delete it.")


def _check_one_sheet(path: Path) -> None:
    if kind_of(path) != "xlsx":
        return
    from skfairsum.io.tables.xlsx import open_book

    with open_book(path) as book:
        filled = [s.title for s in book.sheets if any(cells for _, cells, _ in book.rows(s))]
    if len(filled) > 1:
        raise ValueError(
            f"The key {path} has several sheets ({listing(filled)}), and adding the new subjects "
            "would keep only one. Move the others to another workbook."
        )
