"""The cells of an .xlsx file, streamed from its XML.

The libraries change or refuse cells that Excel shows. openpyxl reads no Strict workbook, fails on
slight faults in styles, and garbles escaped characters. calamine loses errors and leading zeros,
and refuses a sheet with one far cell. openpyxl serves here to interpret formats and dates.
"""

from __future__ import annotations

import errno
import posixpath
import re
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, XMLPullParser
from zipfile import BadZipFile, ZipFile

from openpyxl.styles import numbers
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from skfairsum._core.limits import (
    MAX_COLUMNS,
    MAX_MERGED_RANGES,
    MAX_NESTING,
    MAX_ROW_BYTES,
    MAX_WORKBOOK_BYTES,
    MAX_WORKBOOK_PACKING,
)
from skfairsum.io.tables.table import too_long

_BLOCK = 1 << 16
_DAMAGE = (BadZipFile, OSError, UnicodeError, LookupError, SyntaxError, RuntimeError)
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]{1,3})(\d+):[A-Z]+(\d+)\D")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'!|\[[^]]*]""")  # where a formula may hold words
_PROSE = re.compile(r"^\)|^[(\[]$|[^\W\d] +[^\W\d]")
_ESCAPES = re.compile("(?:_x[0-9A-Fa-f]{4}_)+")


class ErrorValue(str):
    """Such as #REF!."""


class Uncalculated(str):
    """A formula whose value was never stored."""


class _TooLongError(Exception):
    def __init__(self, element: Element | None = None) -> None:
        self.element = element  # the one that was being read


@dataclass(frozen=True)
class Sheet:
    title: str
    part: str
    is_visible: bool

    def place(self, path: Path) -> str:
        return f"sheet {self.title!r} of {path}"


@contextmanager
def open_book(path: Path) -> Iterator[Book]:
    try:
        with ZipFile(path) as archive:
            _check_size(path, sum(part.file_size for part in archive.infolist()))
            yield Book(path, archive)
    except (*_DAMAGE, _TooLongError) as error:
        if getattr(error, "errno", None) not in (None, errno.EINVAL):  # the disk's fault
            raise
        raise ValueError(
            f"{path} is not a readable .xlsx workbook: it may be damaged, protected by a "
            "password, or another format. Save it again as .xlsx."
        ) from error


def _check_size(path: Path, unpacked: int) -> None:
    plausible = max(MAX_WORKBOOK_PACKING * path.stat().st_size, MAX_WORKBOOK_BYTES // 5)
    if unpacked > (limit := min(plausible, MAX_WORKBOOK_BYTES)):
        raise ValueError(
            f"{path} unpacks to {unpacked:,} bytes, over the limit of {limit:,} for a workbook of "
            "its size. Save the sheet as .csv."
        )


class Book:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path, self._archive = path, archive
        main = self._links("")["officeDocument"]
        self._parts = self._links(main)
        self.sheets: list[Sheet] = []
        settings: dict[str, str] = {}
        kinds = ("sheets/sheet", "workbook/workbookPr", "workbook/calcPr")
        for element in self._elements(main, *kinds):
            given = {_local(key): value for key, value in element.items()}
            if _local(element.tag) == "sheet":
                is_visible = given.get("state", "visible") == "visible"
                self.sheets.append(Sheet(given["name"], self._parts[given["id"]], is_visible))
            else:
                settings |= given
        self._epoch = MAC_EPOCH if _is_true(settings.get("date1904")) else WINDOWS_EPOCH
        self._awaits_calculation = _is_true(settings.get("fullCalcOnLoad"))
        self._shared_text = lru_cache(maxsize=16)(self._shared_string)

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, dict[int, Any], bool]]:
        """Each row's number, its filled cells by their place, and whether it is hidden."""
        number = 0
        try:
            for row in self._elements(sheet.part, "sheetData/row"):
                number = int(float(row.get("r", number + 1)))
                yield number, self._cells(row), _is_true(row.get("hidden"))
        except (ValueError, OverflowError) as error:
            raise BadZipFile from error
        except _TooLongError as error:
            at = number if error.element is None else error.element.get("r", number + 1)
            raise too_long(f"Row {at} of {sheet.place(self.path)}") from None

    def merged_down(self, sheet: Sheet) -> dict[tuple[int, int], int]:
        """Each merged range's last row, by its first cell. A sheet lists them after its rows."""
        ranges, text = {}, b""
        with self._archive.open(sheet.part) as file:
            while block := file.read(_BLOCK):
                text = text[-100:] + block
                for column, first, last in _MERGED.findall(text) if b"mergeCell" in text else ():
                    ranges[int(first), column_index_from_string(column.decode()) - 1] = int(last)
                if len(ranges) > MAX_MERGED_RANGES:
                    raise ValueError(
                        f"The {sheet.place(self.path)} is over the limit of "
                        f"{MAX_MERGED_RANGES:,} merged ranges. Unmerge its cells."
                    )
        return ranges

    def _cells(self, row: Element) -> dict[int, Any]:
        space, cells, place, size = row.tag.removesuffix("row"), {}, -1, 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            place = column_index_from_string(letters) - 1 if letters else place + 1
            value = self._value(cell, space) if len(cell) else ""
            if isinstance(value, str):
                if (size := size + len(value)) > MAX_ROW_BYTES:
                    raise _TooLongError
                if not value.strip():
                    continue
            cells[place] = value
        return cells

    def _value(self, cell: Element, space: str) -> Any:
        kind, stored = cell.get("t", "n"), cell.findtext(space + "v")
        if kind == "inlineStr":
            return "".join(map(_text, cell.findall(space + "is")))
        if (formula := cell.findtext(space + "f")) is not None:
            # Libraries that write formulas leave the value out, or put a zero in its place.
            is_placeholder = stored == "0" and kind == "n" and self._awaits_calculation
            if stored is None or is_placeholder or (not stored and kind != "str"):
                # They also take any text that starts with "=" for a formula, such as "=) Thanks".
                is_prose = _PROSE.search(_QUOTED.sub("", formula))
                return f"={formula}" if is_prose else Uncalculated("=")
        if not stored:
            return ""
        if kind == "s":
            return self._shared_text(int(stored))
        if kind == "n":
            return self._number(stored, self._formats.get(int(cell.get("s") or 0), ""))
        return {"b": _is_true, "e": ErrorValue, "d": from_ISO8601}.get(kind, _unescaped)(stored)

    def _number(self, stored: str, layout: str) -> Any:
        number = int(stored) if stored.lstrip("-").isdigit() else float(stored)
        if layout and numbers.is_date_format(layout):
            with suppress(OverflowError, ValueError):
                return from_excel(number, self._epoch, numbers.is_timedelta_format(layout))
        # An id such as 00123 is often the number 123 with the format 00000.
        if number % 1 == 0 and re.fullmatch("00+", layout):
            return str(int(number)).zfill(len(layout))
        return number

    @cached_property
    def _formats(self) -> dict[int, str]:
        """The number formats other than General, by style."""
        part, layouts = self._parts.get("styles"), {**numbers.BUILTIN_FORMATS, 0: ""}
        styles = []
        for element in self._elements(part, "numFmts/numFmt", "cellXfs/xf"):
            if "formatCode" in element.attrib:
                layouts[int(element.attrib["numFmtId"])] = element.attrib["formatCode"]
            else:
                styles.append(int(element.get("numFmtId", 0)))
        return {style: layouts.get(layout, "") for style, layout in enumerate(styles)}

    @cached_property
    def _shared(self) -> tuple[bytearray, array[int], bool]:
        """The shared strings as one run of UTF-8, their bounds, and whether that is all."""
        content, bounds = bytearray(), array("I", [0])
        try:
            for item in self._elements(self._parts.get("sharedStrings"), "sst/si"):
                content += _text(item).encode()
                bounds.append(len(content))
        except _TooLongError:  # refused at the row that uses it
            return content, bounds, False
        return content, bounds, True

    def _shared_string(self, index: int) -> str:
        content, bounds, is_whole = self._shared
        if not is_whole and index + 1 >= len(bounds):
            raise _TooLongError
        return content[bounds[index] : bounds[index + 1]].decode()

    def _links(self, part: str) -> dict[str, str]:
        """The parts that this one refers to, both by their id and by their kind."""
        folder, name = posixpath.split(part)
        links = {}
        listed = posixpath.join(folder, "_rels", f"{name}.rels")
        for link in self._elements(listed, "Relationships/Relationship"):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            links[link.attrib["Id"]] = links[posixpath.basename(link.attrib["Type"])] = target
        return links

    def _elements(self, part: str | None, *kinds: str) -> Iterator[Element]:
        """The part's elements of these kinds ("parent/tag"), holding one at a time in memory."""
        if part is None:
            return
        parser: Any = XMLPullParser(("start", "end"))
        outer: list[Element] = []  # what is open around the current one
        current, depth, n_pending = None, 0, 0
        with self._archive.open(part) as file:
            while block := file.read(_BLOCK):
                is_too_wide = current is not None and len(current) > MAX_COLUMNS
                if is_too_wide or depth > MAX_NESTING or (depth == 0 and b"<!DOCTYPE" in block):
                    raise BadZipFile  # no spreadsheet writes these, and they can exhaust memory
                try:
                    parser.feed(block)
                except ValueError as error:  # an encoding that no spreadsheet writes
                    raise BadZipFile from error
                n_pending += len(block)
                for event, element in parser.read_events():
                    depth += 1 if event == "start" else -1
                    if current is not None and element is not current:
                        continue
                    n_pending = 0
                    if element is current:
                        yield current
                        current = None
                    elif event == "end":
                        outer.pop()
                    elif outer and f"{_local(outer[-1].tag)}/{_local(element.tag)}" in kinds:
                        current = element
                    else:
                        outer.append(element)
                for element in outer:
                    del element[:]
                if n_pending > MAX_ROW_BYTES:
                    raise _TooLongError(current)
        parser.close()


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _is_true(flag: str | None) -> bool:
    return flag in ("1", "true")


def _text(item: Element) -> str:
    """A string's runs, without its phonetic guide."""
    runs = (run for child in item if _local(child.tag) != "rPh" for run in child.iter())
    return _unescaped("".join(run.text or "" for run in runs if _local(run.tag) == "t"))


def _unescaped(text: str) -> str:
    def characters(escapes: re.Match[str]) -> str:
        return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", "replace")

    return _ESCAPES.sub(characters, text) if "_x" in text else text
