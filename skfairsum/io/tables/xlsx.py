"""The table in an Excel workbook, streamed from its XML.

The libraries change or refuse cells that Excel shows. openpyxl reads no Strict workbook, fails on
slight faults in styles, and garbles escaped characters. calamine loses errors and leading zeros,
and refuses a sheet with one far cell. openpyxl serves here to interpret formats and dates.
"""

import errno
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, XMLPullParser
from zipfile import BadZipFile, ZipFile

from openpyxl.styles import numbers
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from skfairsum._core import limits
from skfairsum._core.guards import refuse
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.tables.headers import Header, body, find_header, locate
from skfairsum.io.tables.table import Row, Table, too_long
from skfairsum.io.tables.values import MergedDown, label_key

_BLOCK = 1 << 16
_DAMAGE = (BadZipFile, OSError, UnicodeError, LookupError, SyntaxError, RuntimeError)
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]{1,3})(\d+):[A-Z]+(\d+)\D")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'!|\[[^]]*]""")  # where a formula may hold words
_PROSE = re.compile(r"^\)|^[(\[]$|[^\W\d] +[^\W\d]")
_ESCAPES = re.compile("(?:_x[0-9A-Fa-f]{4}_)+")


class _Error(str):
    """A cell such as #REF!, or "=" for a formula whose value was never stored."""


class _TooLongError(Exception):
    """Its argument is the element that was being read, if any."""


class Sheet(NamedTuple):
    title: str
    part: str
    is_visible: bool
    place: str  # as messages name it


def open_workbook(path: Path, columns: Sequence[str], title: str | None) -> Table:
    with open_book(path) as book:
        sheet, header = book.find_table(columns, title)
    others = [other.title for other in book.sheets if other != sheet]
    aside = f" (--sheet can choose {listing(others)})" if others else ""
    places = locate(header.names, columns, f"The {sheet.place}{aside}")

    def named(numbers: list[int]) -> str:
        return f"{listing(dict.fromkeys(numbers), 5)} of {sheet.place}"

    def rows() -> Iterator[Row]:
        hidden, faulty, lost = list[int](), list[int](), list[int]()
        with open_book(path) as book:
            below = _listed(book.merged_rows(sheet, hidden), header)
            for number, cells in body(below, header, sheet.place):
                wanted = [cells[place] for place in places]
                for at in (at for at, cell in enumerate(wanted) if isinstance(cell, _Error)):
                    if wanted[at] == "=":
                        raise ValueError(
                            f"Row {named([number])} has a formula with no stored value in column "
                            f"{columns[at]!r}. Open the workbook in a spreadsheet program and "
                            "save it again."
                        )
                    (lost if wanted[at] == "#NAME?" else faulty).append(number)
                    wanted[at] = None
                yield number, wanted
        if lost:
            refuse(
                "error cells",
                f"Row {named(lost)} has #NAME?, as Excel shows for text that starts with - or =. "
                "Put an apostrophe before that text, or empty it.",
            )
        if hidden:
            warn(f"Hidden rows are read like the others: row {named(hidden)}.")
        if faulty:
            warn(f"Errors such as #N/A are read as empty cells: row {named(faulty)}.")

    return Table(path, header.names, columns, rows)


def _listed(
    rows: Iterable[tuple[int, dict[int, Any]]], header: Header | None = None
) -> Iterator[Row]:
    """The rows as lists: all of them, or what stands under the header."""
    for number, cells in rows:
        width = len(header.names) if header else max(cells) + 1
        if number > (header.number if header else 0) and min(cells) < width:
            yield number, [cells.get(place) for place in range(width)]


@contextmanager
def open_book(path: Path) -> Iterator["Book"]:
    try:
        with ZipFile(path) as archive:
            unpacked, most = sum(m.file_size for m in archive.infolist()), limits.MAX_WORKBOOK_BYTES
            plausible = max(limits.MAX_WORKBOOK_PACKING * path.stat().st_size, most // 5)
            if unpacked > (limit := min(plausible, most)):
                raise ValueError(
                    f"{path} unpacks to {unpacked:,} bytes, over the limit of {limit:,} for a "
                    "workbook of its size. Save the sheet as .csv."
                )
            yield Book(path, archive)
    except (*_DAMAGE, _TooLongError) as error:
        if getattr(error, "errno", None) not in (None, errno.EINVAL):  # the disk's fault
            raise
        raise ValueError(
            f"{path} is not a readable .xlsx workbook: it may be damaged, protected by a "
            "password, or another format. Save it again as .xlsx."
        ) from error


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
                title, is_visible = given["name"], given.get("state", "visible") == "visible"
                place = f"sheet {title!r} of {path}"
                self.sheets.append(Sheet(title, self._parts[given["id"]], is_visible, place))
            else:
                settings |= given
        self._epoch = MAC_EPOCH if _is_true(settings.get("date1904")) else WINDOWS_EPOCH
        self._awaits_calculation = _is_true(settings.get("fullCalcOnLoad"))

    def find_table(self, columns: Sequence[str], title: str | None) -> tuple[Sheet, Header]:
        if title is None:
            sheets = [sheet for sheet in self.sheets if sheet.is_visible]
        elif not (sheets := [s for s in self.sheets if label_key(s.title) == label_key(title)]):
            titles = listing(sheet.title for sheet in self.sheets)
            raise ValueError(f"{self.path} has no sheet {title!r}. Its sheets are {titles}.")
        headers = ((s, find_header(_listed(self.merged_rows(s, [])), columns)) for s in sheets)
        found = [(sheet, header) for sheet, header in headers if header]
        if not found:
            raise ValueError(f"{self.path} is empty. It needs a header row and rows of data.")
        if len(complete := [s.title for s, header in found if header.n_wanted == len(columns)]) > 1:
            raise ValueError(
                f"Several sheets of {self.path} have these columns: {listing(complete)}. "
                "Choose one with --sheet."
            )
        return max(found, key=lambda candidate: (candidate[1].n_wanted, candidate[1].n_filled))

    def merged_rows(self, sheet: Sheet, hidden: list[int]) -> Iterator[tuple[int, dict[int, Any]]]:
        """The rows that have cells of their own, each with the cells merged down into it."""
        last_rows = self._merged_down(sheet)
        carried: dict[int, tuple[Any, int]] = {}
        for number, cells, is_hidden in self.rows(sheet):
            carried = {place: merged for place, merged in carried.items() if merged[1] >= number}
            if cells := {place: cell for place, cell in cells.items() if place not in carried}:
                from_above = {place: cell for place, (cell, _) in carried.items()}
                for place, cell in cells.items():
                    if last := last_rows.get((number, place)):
                        carried[place] = MergedDown(cell) if type(cell) is str else cell, last
                cells |= from_above
                if is_hidden:
                    hidden.append(number)
                yield number, cells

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
            at = number if (current := error.args[0]) is None else current.get("r", number + 1)
            raise too_long(f"Row {at} of {sheet.place}") from None

    def _merged_down(self, sheet: Sheet) -> dict[tuple[int, int], int]:
        """Each merged range's last row, by its first cell. A sheet lists them after its rows."""
        ranges, text = {}, b""
        with self._archive.open(sheet.part) as file:
            while block := file.read(_BLOCK):
                text = text[-100:] + block
                for column, first, last in _MERGED.findall(text) if b"mergeCell" in text else ():
                    ranges[int(first), column_index_from_string(column.decode()) - 1] = int(last)
                if len(ranges) > (limit := limits.MAX_MERGED_RANGES):
                    excess = f"is over the limit of {limit:,} merged ranges"
                    raise ValueError(f"The {sheet.place} {excess}. Unmerge its cells.")
        return ranges

    def _cells(self, row: Element) -> dict[int, Any]:
        space, cells, place, size = row.tag.removesuffix("row"), {}, -1, 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            place = column_index_from_string(letters) - 1 if letters else place + 1
            value = self._value(cell, space) if len(cell) else ""
            size += len(value) if isinstance(value, str) else 0
            if value is None or size > limits.MAX_ROW_BYTES:
                raise _TooLongError(None)
            if not isinstance(value, str) or value.strip():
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
                return f"={formula}" if is_prose else _Error("=")
        if not stored:
            return ""
        if kind == "s":
            is_unread = self._shared[-1] is None and int(stored) >= len(self._shared)
            return None if is_unread else self._shared[int(stored)]
        if kind == "n":
            return self._number(stored, self._formats.get(int(cell.get("s") or 0), ""))
        return {"b": _is_true, "e": _Error, "d": from_ISO8601}.get(kind, _unescaped)(stored)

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
    def _shared(self) -> list[str | None]:
        """The shared strings. One that is too long ends them as None, for its row to be named."""
        strings: list[str | None] = []
        try:
            strings += map(_text, self._elements(self._parts.get("sharedStrings"), "sst/si"))
        except _TooLongError:
            strings.append(None)
        return strings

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
                is_too_wide = current is not None and len(current) > limits.MAX_COLUMNS
                has_entities = depth == 0 and b"<!DOCTYPE" in block
                if is_too_wide or has_entities or depth > limits.MAX_NESTING:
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
                if n_pending > limits.MAX_ROW_BYTES:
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
