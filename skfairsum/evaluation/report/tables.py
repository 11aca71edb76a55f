"""The page's tables, in slices narrow enough for a phone and for paper."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from skfairsum.evaluation.report.labels import LABELS

_MOST_COLUMNS = 5
_FEWEST_LISTED, _MOST_LISTED = 10, 25
_TONE = ("tone_error", "worst_tone_error")
_ACTIONS = {"keep": "always kept", "drop": "always dropped", "mask": "always masked"}


class Cell(NamedTuple):
    value: str
    note: str = ""
    is_poor: bool = False


class Table(NamedTuple):
    corner: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell]]]

    def slices(self) -> list[Table]:
        """Of like widths, each with the rows' headings."""
        n_slices = math.ceil(len(self.columns) / _MOST_COLUMNS)
        spans = np.array_split(np.arange(len(self.columns)), n_slices)
        return [
            Table(
                self.corner,
                [self.columns[at] for at in span],
                [(name, [cells[at] for at in span]) for name, cells in self.rows],
            )
            for span in spans
        ]


def figures_table(document: Mapping[str, Any]) -> Table:
    figures = document["figures"]

    def cell(row: Mapping[str, float], key: str) -> Cell:
        low, high = row.get(f"{key}_low", 0), row.get(f"{key}_high", 0)
        return Cell(_number(row[key]), f"{low:.2f}–{high:.2f}" if low < high else "")

    keys = _shown(figures["Full"], document)
    rows = [(LABELS[key], [cell(row, key) for row in figures.values()]) for key in keys]
    return Table("Figure", list(figures), rows)


def tables_of(document: Mapping[str, Any], name: str) -> dict[str, Table]:
    """Those of one summarizer."""
    own = {
        key: [row for row in document[key] if row["setting"] == name]
        for key in ("by_group", "dropped_phrases", "revealing_phrases")
    }
    dropped = [
        (row["phrase"], [Cell(f"{row['texts']:,}"), Cell(_percent(row["share"]))])
        for row in own["dropped_phrases"]
    ]
    revealing = [
        (
            row["phrase"],
            [Cell(str(row["group"]))]
            + [Cell(f"{row[key]:.1%}") for key in ("share_in_group", "share_in_others")],
        )
        for row in own["revealing_phrases"]
    ]
    return {
        "groups": _groups(document, own["by_group"]),
        "criteria": _criteria(document["verdicts"][name]["criteria"], own["by_group"]),
        "subjects": _subjects(document, name),
        "dropped": Table("Phrase", ["In texts", "Gone from"], dropped),
        "revealing": Table("Phrase", ["Group", "In that group", "In the others"], revealing),
    }


def _shown(row: Mapping[str, Any], document: Mapping[str, Any]) -> list[str]:
    """An error of tone that could not be measured looks small, and would reassure."""
    has_tone = any(map(shows_tone, document["verdicts"].values()))
    return [key for key in row if key in LABELS and (has_tone or key not in _TONE)]


def shows_tone(verdict: Mapping[str, Any]) -> bool:
    return bool(verdict["tone_is_measured"] or "worst_tone_error" in verdict["misrepresents"])


def _groups(document: Mapping[str, Any], own: Sequence[Mapping[str, Any]]) -> Table:
    whole = [row for row in document["by_group"] if row["setting"] == "Full"]

    def cell(row: Mapping[str, Any], full: Mapping[str, Any], key: str) -> Cell:
        if key == "size":
            return Cell(f"{row[key]:,}")
        is_compared = key in ("error", "mean_prediction", "leakage_auc") or key.endswith("_rate")
        return Cell(_number(row[key]), f"full {_number(full[key])}" if is_compared else "")

    keys = sorted(_shown(own[0], document), key=lambda key: not key.startswith(("size", "leakage")))
    rows = [
        (str(row["group"]), [cell(row, full, key) for key in keys])
        for row, full in zip(own, whole, strict=True)
    ]
    return Table("Group", [LABELS[key] for key in keys], rows)


def _criteria(actions: Mapping[str, str] | None, own: Sequence[Mapping[str, Any]]) -> Table:
    rows = []
    for key in own[0]:
        if key.startswith("hits (") and not math.isnan(own[0][key]):
            name, counts = key[len("hits (") : -1], [row[key] for row in own]
            label = f"{name} ({_ACTIONS[actions[name]]})" if actions else name
            rows.append((label, [Cell(f"{count:,.0f}") for count in (sum(counts), *counts)]))
    return Table("Criterion", ["All", *(str(row["group"]) for row in own)], rows)


def _subjects(document: Mapping[str, Any], name: str) -> Table:
    """The poorly represented, and if they are few, the next furthest in tone."""
    verdict = document["verdicts"][name]
    poor, furthest = (
        {
            row["subject"] if isinstance(row["subject"], str) else repr(row["subject"]): row
            for row in document[key]
            if row["setting"] == name
        }
        for key in ("poorly_represented", "least_faithful")
    )
    listed = list((poor | furthest if shows_tone(verdict) else poor).items())
    rows = []
    for subject, row in listed[: np.clip(len(poor), _FEWEST_LISTED, _MOST_LISTED)]:
        is_poor = subject in poor
        cells = [
            Cell("Poorly" if is_poor else "Within limits", is_poor=is_poor),
            Cell(f"{row['tone_error']:.2f}" if shows_tone(verdict) or is_poor else "–"),
            Cell(_percent(row["parts_quoted"])),
            Cell(_percent(row["words_kept"])),
        ]
        rows.append((subject, cells))
    columns = ["Represented", "Error of tone", "Parts quoted", "Words kept"]
    if verdict["poorly_represented"] is None:  # a report from before subjects had limits
        return Table("Subject", columns[1:], [(subject, cells[1:]) for subject, cells in rows])
    return Table("Subject", columns, rows)


def _number(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.3f}"


def _percent(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.0%}"
