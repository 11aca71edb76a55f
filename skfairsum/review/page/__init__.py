"""The review page: one file in which a person checks the summaries and changes them."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from skfairsum._core.html import render
from skfairsum.review.cells import _VALUE, TRUTHS, text_of
from skfairsum.review.overrides import _STAND_INS, REQUIRED, TIES
from skfairsum.review.page.hints import hints
from skfairsum.review.page.reasons import PLAIN_WORDS
from skfairsum.review.record import places_of, serious_of, sources_of
from skfairsum.text.joining import gap_between
from skfairsum.text.sentences import Sentences
from skfairsum.text.sources import source_of
from skfairsum.text.words import count_words

if TYPE_CHECKING:
    from skfairsum.review.explanation import Explanation

# They share one scope, and run in this order.
_SCRIPTS = "state words concerns reasons tables file dom list view editing controls"
_CUT_FOR_THE_GROUP = ["score", "group", "giveaway"]


def page_of(explanations: Iterable[Explanation]) -> str:
    """The page for consecutive texts. It is never given the groups."""
    subjects: list[dict[str, Any]] = []
    source, marker = source_of("", 0), None
    for explanation in explanations:
        subjects += _subjects(explanation, len(subjects) + 1)
        source, marker = next(iter(sources_of(explanation)), source), explanation._method.marker
    style = render("review/page/style.css")
    script = "\n".join(render(f"review/page/{name}.js") for name in _SCRIPTS.split())
    return render(
        "review/page/page.html",
        source=source.file,
        style=style,
        script=script,
        hashes={"style": _hash(style), "script": _hash(script)},
        data={
            "columns": list(source.columns),
            "marker": marker,
            "reasons": PLAIN_WORDS,
            "file": {
                "required": REQUIRED,
                "ties": TIES,
                "truths": list(TRUTHS.items()),
                "value": _VALUE.pattern,
                "standIns": _STAND_INS,
            },
            "subjects": subjects,
        },
    )


def _subjects(explanation: Explanation, first_row: int) -> Iterator[dict[str, Any]]:
    table, sources = places_of(explanation, first_row), sources_of(explanation, first_row)
    wording = explanation._wording
    columns = zip(table["document"], table["source_column"], strict=True)
    tones = explanation._tone.astype(float).round(2).tolist()
    # In the order in which state.js unpacks them.
    fields: list[Iterable[Any]] = [
        table["model_sentence"],
        table["original"].where(table["original"] != table["model_sentence"], ""),
        _gaps_after(wording),
        *(table[name] for name in ("start", "end", "part", "source_row")),
        [sources[document].columns.index(column) for document, column in columns],
        table["model_kept"].astype(int),
        table["kept"].astype(int),
        table["model_reason"],
        count_words(table["model_sentence"].tolist()).tolist(),
        [tone if math.isfinite(sum(tone)) else [] for tone in tones],
        _rare_fields(explanation),
    ]
    sentences = list(zip(*fields, strict=True))
    for number, (first, stop) in enumerate(pairwise(wording.layout.offsets)):
        subject, cells = sources[number].subject, sources[number].cells
        yield {
            "row": first_row + number,
            "sourceRow": sources[number].row,
            "id": None if subject is None else text_of(subject),
            "name": explanation._names[number],
            "documents": {cell.row: cell.document for cell in cells if cell.document},
            "citations": {cell.row: cell.citation for cell in cells if cell.citation},
            "sentences": sentences[first:stop],
        }


def _rare_fields(explanation: Explanation) -> Iterator[dict[str, Any]]:
    """What most sentences lack is left out, to keep the page small."""
    table = explanation._table
    wordings = table["model_sentence"]
    fields: dict[str, Iterable[Any]] = {
        "edit": table["sentence"].where(table["sentence"] != wordings, ""),
        "note": table.get("note", [""] * len(table)),
        "criterion": map(text_of, table["criterion"]),
        "serious": serious_of(explanation),
        "giveaway": table["giveaway"],
        "cues": map(_in_utf16, table["cue_spans"], wordings),
        "hints": _hints(explanation),
    }
    for values in zip(*fields.values(), strict=True):
        yield {name: value for name, value in zip(fields, values, strict=True) if value}


def _hints(explanation: Explanation) -> list[list[str]]:
    table = explanation._table
    at = np.flatnonzero(~table["model_kept"] & table["model_reason"].isin(_CUT_FOR_THE_GROUP))
    some = table.iloc[at]
    found = hints(explanation._rule, list(some["model_sentence"]), list(some["original"]))
    by_position = dict(zip(at.tolist(), found, strict=True))
    return [by_position.get(position, []) for position in range(len(table))]


def _in_utf16(cues: Iterable[tuple[int, int, str]], wording: str) -> list[tuple[int, int, str]]:
    """JavaScript counts an emoji twice."""

    def units(at: int) -> int:
        return len(wording[:at].encode("utf-16-le", "surrogatepass")) // 2

    return [(units(start), units(end), kind) for start, end, kind in cues]


def _gaps_after(wording: Sentences) -> Iterator[str]:
    for text, (first, stop) in zip(wording.texts, pairwise(wording.layout.offsets), strict=True):
        spans = wording.spans[first:stop].tolist()
        for at in range(len(spans)):
            yield gap_between(text, spans, at, at + 1) if at + 1 < len(spans) else ""


def _hash(code: str) -> str:
    return base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
