"""A packet's sections as they are shown, the same in Word and in HTML."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

SERIOUS = "†"

_NOT_IN_XML = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_MOST_NAMES = 12


class Quote(NamedTuple):
    """What was kept of one part, and the cells that say where it comes from."""

    text: str
    citation: str = ""
    row: int = 0  # which review or letter it is from
    serious: Sequence[str] = ()  # the names of the patterns that found a serious remark in it


@dataclass(frozen=True)
class Section:
    """One subject. `details` has its columns of the copy, such as mean_rating and count_rating."""

    heading: str
    details: Mapping[str, Any] = field(default_factory=dict)
    quotes: Sequence[Quote] = ()

    @cached_property
    def paragraphs(self) -> list[tuple[Quote, bool]]:
        """Each quote, and whether a line parts it from a review of several paragraphs."""
        quotes = [
            one._replace(text=text, citation=cleaned(one.citation))
            for one in self.quotes
            if (text := cleaned(one.text, "\n"))
        ]
        rows = [quote.row for quote in quotes]
        sizes = Counter(rows)
        ruled = [a != b and sizes[a] + sizes[b] > 2 for a, b in pairwise([*rows[:1], *rows])]
        return list(zip(quotes, ruled, strict=True))

    @cached_property
    def serious_note(self) -> str:
        kinds = listed([kind for quote, _ in self.paragraphs for kind in quote.serious])
        return kinds and f"{SERIOUS} A pattern marked remarks here that may be serious: {kinds}."

    def averaged(self) -> list[str]:
        """The columns that have a mean and a count."""
        names = {str(name) for name, cell in self.details.items() if isinstance(cell, Real | None)}
        return [name[5:] for name in names if name[:5] == "mean_" and f"count_{name[5:]}" in names]

    def lines(self) -> Iterator[tuple[str, str]]:
        """A label and a value for each detail. A mean and its count share a line."""
        averaged = self.averaged()
        for name, value in self.details.items():
            kind, _, column = str(name).partition("_")
            if kind == "mean" and column in averaged:
                mean = _mean(value, self.details[f"count_{column}"])
                yield cleaned(f"Average {_spaced(column)}"), mean
            elif not (kind == "count" and column in averaged) and (shown := _shown(value)):
                label = _spaced(name)
                yield cleaned(label[:1].upper() + label[1:]), cleaned(shown)


def cleaned(text: str, line_break: str = " ") -> str:
    text = text.encode("utf-8", "replace").decode()  # lone surrogates cannot be saved
    lines = (_NOT_IN_XML.sub("", line).replace("\t", " ").strip() for line in text.splitlines())
    return line_break.join(filter(None, lines))


def listed(names: Sequence[str]) -> str:
    shown = list(dict.fromkeys(map(_spaced, names)))
    more = len(shown) - _MOST_NAMES
    return ", ".join(shown[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def _spaced(name: str) -> str:
    return " ".join(str(name).replace("_", " ").split())


def _mean(mean: float | None, count: int | None) -> str:
    if mean is None or not count or pd.isna(mean):
        return "none given"
    figure = f"{mean:.2g}" if 0 < abs(mean) < 0.1 else f"{mean:,.2f}"
    return f"{figure} (from {int(count):,} {'entry' if count == 1 else 'entries'})"


def _shown(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()
