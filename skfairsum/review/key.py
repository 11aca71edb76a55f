"""The key: a random code for each subject, kept in a file of its own."""

import hashlib
import secrets
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from skfairsum._core.files import check_destination, naming_errors
from skfairsum._core.guards import refuse
from skfairsum._core.outputs import Staged, stage
from skfairsum._core.validation import listing
from skfairsum.io.ids import pair_up, retyped
from skfairsum.io.reading import open_table
from skfairsum.io.tables.headers import MissingColumnError, locate
from skfairsum.io.tables.table import kind_of
from skfairsum.io.tables.values import as_text, is_blank, is_missing, label_key, tidy
from skfairsum.io.tables.writing import table_writer, unguarded
from skfairsum.review.result import Result, sources_of

# No vowels and nothing easily misread, so that a code is never a word, a date or a number.
_LETTERS, _DIGITS = "BCDFGHJKMNPQRSTVWXZ", "23456789"
_SYLLABLE = (_LETTERS, _DIGITS, _LETTERS)
_HASH = "text_hash"  # the column that shows whether a row of the input still has its text


class Entry(NamedTuple):
    """What a text can be listed under: its subject, or else its document, or else its row."""

    subject: str
    document: str = ""
    row: int = 0
    text_hash: str = ""


def entries_of(result: Result) -> Iterator[Entry]:
    for source, text in zip(sources_of(result), result.texts, strict=True):
        if is_missing(source.subject):
            digest = hashlib.sha256("".join(text.split()).encode("utf-8", "replace")).hexdigest()
            yield Entry("", source.path, source.row, f"h{digest[:11]}")
        else:
            yield Entry(as_text(source.subject).encode("utf-8", "backslashreplace").decode())


class Key:
    """Subjects and their codes. Sorting by code shuffles the subjects, the same way each time."""

    def __init__(self, file: Staged) -> None:
        self.file, self._bytes = file, _bytes_of(file.path)
        self._columns = ["code", "subject"]
        self._code, self._subject = self._columns  # as the file spells them
        self._types: dict[str, Any] = {}
        self._rows: list[dict[str, Any]] = []
        self._listed: dict[str, dict[str, Any]] = {}  # the rows, by their subjects' label keys
        self._owners: dict[str, str] = {}  # the subjects, by their codes, both as label keys
        self._is_changed = not self._bytes
        if self._bytes:
            self._read()

    def codes(self, entries: Sequence[Entry]) -> list[str]:
        """Each text's code, old or new. Ask once, for all the texts of a copy."""
        labels = self._labels(entries)
        keys = list(map(label_key, labels))
        pairs = pair_up(keys, self._listed)
        new, unused = set(keys) - pairs.keys(), self._listed.keys() - pairs.values()
        if doubtful := sorted(retyped(new, unused)):
            shown = ", ".join(f"{old!r} for {today!r}" for today, old in doubtful[:3])
            refuse(
                "retyped ids in the key",
                f"A spreadsheet seems to have retyped ids: the key {self.file.path} has {shown}, "
                "so those subjects would get second codes. Type them alike in both files, as text.",
            )
        rows = []
        for key, label in zip(keys, labels, strict=True):
            if (row := self._listed.get(pairs.get(key, key))) is None:
                row = self._listed[key] = {self._subject: label.strip()}
                self._rows.append(row)
            if is_blank(row.get(self._code)):
                row[self._code], self._is_changed = self._new_code(key), True
            rows.append(row)
        by_row = zip(rows, labels, entries, strict=True)
        self._check_texts([(row, e) for row, label, e in by_row if label == f"row {e.row}"])
        return [tidy(row[self._code]) for row in rows]

    def write(self) -> Staged:
        """Fill the scratch file, once. A key with nothing new keeps its bytes and layout."""
        path, scratch = self.file
        if _bytes_of(path) != self._bytes:
            raise OSError(f"The key {path} changed during the run. Close it, and run this again.")
        if not self._is_changed:
            with naming_errors(path):
                scratch.write_bytes(self._bytes)
        elif not scratch.stat().st_size:
            if self._bytes:
                _check_one_sheet(path)
            with table_writer(path, self._columns, self._types, scratch) as write:
                write(pd.DataFrame(self._rows, columns=self._columns, dtype=object))
        return self.file

    def _labels(self, entries: Sequence[Entry]) -> list[str]:
        """A document goes by its path, which no late one changes, unless two have that path."""
        times = Counter(label_key(entry.document) for entry in entries)
        n_documents = sum(bool(entry.document) for entry in entries)
        n_by_row = sum(key.startswith("row ") for key in self._listed)
        # Version 0.3 listed documents by their rows.
        is_older = n_by_row and not any(key.startswith("document ") for key in self._listed)
        if is_older and n_documents not in (0, n_by_row):
            refuse(
                "a key made for other rows",
                f"The key {self.file.path} lists {n_by_row:,} documents by their order, and "
                f"there are now {n_documents:,}, so codes could go to the wrong ones. Give the "
                "late documents a folder and a key of their own.",
            )
        alone = {key for key, n in times.items() if n == 1 and not is_older}
        return [
            subject or (f"document {path}" if path and label_key(path) in alone else f"row {row}")
            for subject, path, row, _ in entries
        ]

    def _check_texts(self, by_row: list[tuple[dict[str, Any], Entry]]) -> None:
        """A code that goes by a row's number is right only while that row has the same text."""
        if moved := [e.row for row, e in by_row if tidy(row.get(_HASH)) not in ("", e.text_hash)]:
            refuse(
                "a key made for other rows",
                f"The key {self.file.path} was made for other texts in row {listing(moved, 5)}, so "
                "codes could go to the wrong people. Add late rows at the end, or use a new key.",
            )
            self._is_changed = True
        for row, entry in by_row:
            row[_HASH] = entry.text_hash
        if by_row and _HASH not in self._columns:
            self._columns.append(_HASH)

    def _new_code(self, subject: str) -> str:
        alphabets = _SYLLABLE * (2 if len(self._owners) < 1_000_000 else 3)  # two give 8 million
        while label_key(code := "".join(map(secrets.choice, alphabets))) in self._owners:
            pass
        self._owners[label_key(code)] = subject
        return code

    def _read(self) -> None:
        path = self.file.path
        try:
            header = [as_text(name) for name in open_table(path, self._columns).header]
        except MissingColumnError as error:
            raise ValueError(f"{error} So it is not a key: name a key, or a new file.") from error
        if any(map(is_blank, header)):
            raise ValueError(f"The key {path} has a column with no name. Name it, or delete it.")
        own = self._code, self._subject = [header[at] for at in locate(header, self._columns, path)]
        table, self._columns = open_table(path, header), header
        self._types = {name: kind for name, kind in table.types.items() if name not in own}
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Left out")  # writing would then lose those rows
            try:
                cells = table.read()
            except UserWarning as warning:
                raise ValueError(f"{warning} A key has one header: delete other lines.") from None
        if kind_of(path) in ("csv", "tsv"):
            cells = cells.map(unguarded)
        for number, values in zip(cells.index, cells.to_numpy(object).tolist(), strict=True):
            if fault := self._add(dict(zip(header, values, strict=True))):
                raise ValueError(f"The key {path} {fault} in row {number}. Correct or delete it.")

    def _add(self, row: dict[str, Any]) -> str | None:
        """Hold one of the file's rows, or say why codes and subjects are not one to one."""
        self._rows.append(row)
        code, subject = label_key(row[self._code]), label_key(row[self._subject])
        if code and self._owners.setdefault(code, subject) != subject:
            return f"gives the code {tidy(row[self._code])!r} to a second subject"
        if is_missing(subject):
            return None
        first = label_key(self._listed.setdefault(subject, row)[self._code])
        if not first:
            self._listed[subject] = row
        elif code and code != first:
            return f"gives {tidy(row[self._subject])!r} a second code"
        return None


@contextmanager
def open_key(path: Path) -> Iterator[Key]:
    """The key, for this run alone. The file takes the new codes if the block succeeds."""
    from filelock import FileLock, Timeout

    kind_of(path)
    check_destination(path)
    lock = path.resolve().with_name(f".{path.resolve().name}.lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, timeout=0))
        except Timeout:
            raise OSError(f"Another run is using the key {path}. Let it end first.") from None
        stack.callback(_remove_lock, lock)
        key = Key(stage(stack, path))
        yield key
        key.write()


def _remove_lock(lock: Path) -> None:
    with suppress(OSError):  # Windows does so itself, once the file is closed
        lock.unlink()


def _bytes_of(path: Path) -> bytes:
    with naming_errors(path, "read"):
        return path.read_bytes() if path.exists() else b""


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
