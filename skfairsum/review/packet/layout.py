"""A packet's paragraphs as they are shown, the same in Word and in HTML."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from skfairsum.review.packet import wording

_NOT_IN_XML = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_MOST_LISTED_FIRST = 120  # a longer list would push what was done off the first page


@dataclass(frozen=True)
class Quote:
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
    parts: Sequence[Quote] = ()


class Paragraph(NamedTuple):
    text: str
    citation: str
    has_rule: bool  # a line above it, where a review of several paragraphs begins or has ended
    is_serious: bool


class Page(NamedTuple):
    heading: str
    details: list[tuple[str, str]]
    paragraphs: list[Paragraph]
    serious_note: str


class Packet(NamedTuple):
    opening: str
    order: str
    front: dict[str, list[str] | None]  # headings with their points; None for the list of sections
    pages: list[Page]
    title: str = wording.TITLE
    nothing_kept: str = wording.NOTHING_KEPT
    serious: str = wording.SERIOUS


def lay_out(sections: Sequence[Section], about: wording.About) -> Packet:
    pages = [_page(section, number) for number, section in enumerate(sections, 1)]
    text = "\n".join(f"{one.text} {one.citation}" for page in pages for one in page.paragraphs)
    has_means = any(_averaged(section.details) for section in sections)
    explanations = wording.explanations(about, text, has_means).items()
    points = [(heading, [*map(_cleaned, own)]) for heading, own in explanations]
    contents = [("Sections", None)]
    return Packet(
        wording.opening(about, len(pages)),
        wording.order(about, sum(bool(page.serious_note) for page in pages)),
        dict([*contents, *points] if len(pages) <= _MOST_LISTED_FIRST else [*points, *contents]),
        pages,
    )


def _page(section: Section, number: int) -> Page:
    quotes = [quote for quote in section.parts if _cleaned(quote.text)]
    rows = [quote.row for quote in quotes]
    sizes = Counter(rows)
    ruled = [a != b and sizes[a] + sizes[b] > 2 for a, b in pairwise([*rows[:1], *rows])]
    serious = [kind for quote in quotes for kind in quote.serious]
    return Page(
        _cleaned(section.heading) or f"Section {number}",
        [(_cleaned(label), _cleaned(value)) for label, value in _details(section.details)],
        [
            Paragraph(_cleaned(one.text, "\n"), _cleaned(one.citation), has_rule, bool(one.serious))
            for one, has_rule in zip(quotes, ruled, strict=True)
        ],
        wording.serious_note(serious) if serious else "",
    )


def _cleaned(text: str, line_break: str = " ") -> str:
    text = text.encode("utf-8", "replace").decode()  # lone surrogates cannot be saved
    lines = (_NOT_IN_XML.sub("", line).replace("\t", " ").strip() for line in text.splitlines())
    return line_break.join(filter(None, lines))


def _averaged(details: Mapping[str, Any]) -> list[str]:
    """The columns that have a mean and a count."""
    numbers = {str(name) for name, value in details.items() if isinstance(value, Real | None)}
    return [name[5:] for name in numbers if name[:5] == "mean_" and f"count_{name[5:]}" in numbers]


def _details(details: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A label and a value for each. A mean and its count share a line."""
    averaged = _averaged(details)
    for name, value in details.items():
        kind, _, column = str(name).partition("_")
        if kind == "mean" and column in averaged:
            yield f"Average {wording.spaced(column)}", _mean(value, details[f"count_{column}"])
        elif not (kind == "count" and column in averaged) and (shown := _shown(value)):
            label = wording.spaced(name)
            yield label[:1].upper() + label[1:], shown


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
