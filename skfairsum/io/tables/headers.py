"""Find the header of a CSV file or a worksheet, the wanted columns in it, and the data below."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import Any, NamedTuple

from skfairsum._core.guards import refuse
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.tables.table import Row
from skfairsum.io.tables.values import as_text, is_blank, is_number, label_key

_ROWS_TO_SEARCH = 50
_LONGEST_NAME = 2000
# What Qualtrics and SurveyMonkey write under their headers, as loose keys.
_SURVEY_MARK = re.compile(r"importid\w+|responseid|openendedresponse")
_UNIT_OR_RULE = re.compile(r"[(\[].{1,20}[)\]]|[-= ]*")
_TOTALS = {"total", "total:", "totals", "grand total", "subtotal", "sum", "average:", "mean:"}


class MissingColumnError(ValueError):
    """The table is sound, but lacks a column that was asked for."""


class Header(NamedTuple):
    number: int
    names: list[str]  # up to the last one that is filled
    n_filled: int
    n_wanted: int  # how many of the wanted columns it has
    follows_full_row: bool = False


def matches(header: Sequence[Any], name: str) -> list[int]:
    """The columns called `name`: exactly, or else but for case and spaces, or else punctuation."""
    longest = 2 * len(name) + 100  # a row of data may be tried, with whole texts in it
    cells = [(at, text) for at, text in enumerate(map(as_text, header)) if 0 < len(text) < longest]
    for key in (as_text, label_key, _loose_key):
        if (wanted := key(name)) and (found := [at for at, text in cells if key(text) == wanted]):
            return found
    return []


def locate(header: Sequence[Any], names: Sequence[str], source: object) -> list[int]:
    """Each wanted column's place in the header."""
    places = []
    for name in names:
        found = matches(header, name)
        if not found:
            real = listing((as_text(cell)[:40] for cell in header if not is_blank(cell)), 40)
            raise MissingColumnError(
                f"{source} has no column {name!r}. Its columns are {real or 'none'}."
            )
        if len(found) > 1:
            raise ValueError(
                f"{source} has several columns called {name!r} "
                f"({listing(header[i] for i in found)}). Rename all but one."
            )
        places += found
    return places


def find_header(rows: Iterable[Row], wanted: Sequence[str]) -> Header | None:
    """The first row with most of the wanted columns that is wider than a title."""
    top = []
    for number, cells in islice(rows, _ROWS_TO_SEARCH):
        names = _names(cells)
        n_wanted = sum(bool(matches(names, name)) for name in wanted)
        top.append(Header(number, names, sum(not is_blank(name) for name in names), n_wanted))
    if not top:
        return None
    width = median_high([len(row.names) for row in top if row.n_filled > 1] or [1])
    best = max(top, key=lambda row: (row.n_wanted, min(len(row.names), width)))
    least = max(best.n_filled - 1, 2)  # a header may leave one column unnamed
    wide = (row for row in top if len(row.names) >= min(len(best.names), width))
    if not (full := [row for row in wide if row.number < best.number and row.n_filled >= least]):
        return best
    # Under a full row, it is the second line of a header, or data that holds a column's name.
    places = [at for name in wanted for at in matches(best.names, name)]
    others = [row.names for row in top if row.names != best.names]
    recurs = any(names[at : at + 1] == [best.names[at]] for names in others for at in places)
    if any(map(is_number, best.names)) or (recurs and best.n_wanted < 2):
        return full[0]
    return best._replace(follows_full_row=True)


def body(rows: Iterable[Row], header: Header, source: object) -> Iterator[Row]:
    """The rows of data among those below the header."""
    if header.follows_full_row:
        warn(f"Row {header.number} of {source} is read as its header, and those above left out.")
    rows = iter(rows)
    first = list(islice(rows, 2))
    top = [_names(cells) for _, cells in first]
    if extra := first[: _count_extra_rows(header.names, top)]:
        numbers = listing(number for number, _ in extra)
        warn(f"Left out row {numbers} of {source} as more of its header, such as questions.")
    elif len(top) > 1 and _may_be_questions(*top):
        doubt = f"Row {first[0][0]} of {source} may hold questions. If so, delete it."
        refuse("questions as data", doubt)

    # Joined exports and printed pages repeat their headers.
    known = [_keys(cells) for cells in (header.names, *(cells for _, cells in extra))]
    openings = {key for keys in known for key in keys} | _TOTALS
    longest = 2 * max(map(len, openings))
    doubtful = []
    for number, cells in chain(first[len(extra) :], rows):
        opening = as_text(next((cell for cell in cells if not is_blank(cell)), ""))
        if len(opening) > longest or label_key(opening) not in openings:
            yield number, cells
        elif (keys := _keys(cells)) in known or _is_total(cells):
            if header.n_filled == 1 or keys not in known:
                doubtful.append(number)
        elif len({*keys} & {*known[0]} - {""}) > max(header.n_filled / 2, 1):
            raise ValueError(
                f"Row {number} of {source} is another header, with other columns or another "
                "order. Put each table in a file of its own."
            )
        else:
            yield number, cells
    if doubtful:
        warn(f"Left out row {listing(doubtful, 5)} of {source} as totals or a repeated header.")


def _is_total(cells: Sequence[Any]) -> bool:
    label, *rest = (cell for cell in cells if not is_blank(cell))
    return label_key(label) in _TOTALS and all(map(is_number, rest))


def _count_extra_rows(names: list[str], first: list[list[str]]) -> int:
    """How many rows under the header hold the questions' wordings, import ids or units."""
    if len(first) > 1 and any(re.match(r"\{\W*ImportId", cell) for cell in first[1]):
        return 2
    if not first or _keys(first[0]) == _keys(names):
        return 0
    pairs = list(zip(map(_loose_key, names), map(_loose_key, first[0]), strict=False))
    n_repeated_names = sum(name == cell != "" for name, cell in pairs)
    has_no_respondent = ("respondentid", "") in pairs and any(c == "response" for _, c in pairs)
    return int(
        any(_SURVEY_MARK.fullmatch(cell) for _, cell in pairs)
        or has_no_respondent
        or (len(names) > 1 and all(map(_UNIT_OR_RULE.fullmatch, first[0])))
        or n_repeated_names + _has_question(first[0]) > 1
    )


def _has_question(cells: list[str]) -> bool:
    return any(re.search(r"\w ?\?\s*$", cell) for cell in cells)


def _may_be_questions(cells: list[str], below: list[str]) -> bool:
    return _has_question(cells) and any(map(is_number, below)) and not any(map(is_number, cells))


def _names(cells: Sequence[Any]) -> list[str]:
    names = [as_text(cell)[:_LONGEST_NAME] for cell in cells]
    while names and is_blank(names[-1]):
        names.pop()
    return names


def _keys(cells: Sequence[Any]) -> list[str]:
    return [label_key(name) for name in _names(cells)]


def _loose_key(name: Any) -> str:
    return re.sub(r"[\W_]", "", label_key(name))
