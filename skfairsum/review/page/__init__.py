"""The review page: one file in which a person checks the summaries and changes them."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from skfairsum._core.html import render
from skfairsum.review.cells import _VALUE, TRUTHS, text_of
from skfairsum.review.overrides import _STAND_INS, REQUIRED, TIES
from skfairsum.review.page.hints import hints
from skfairsum.review.page.reasons import PLAIN_WORDS
from skfairsum.review.record import places_of, serious_of
from skfairsum.review.result import Result, sources_of
from skfairsum.text.joining import gap_between
from skfairsum.text.sentences import Sentences
from skfairsum.text.words import count_words

# They share one scope, and run in this order.
_SCRIPTS = "state words concerns reasons tables file dom list view editing controls"
_CUT_FOR_THE_GROUP = ["score", "group", "giveaway"]


def page_of(result: Result) -> str:
    """The page. It is never given the groups."""
    sources = sources_of(result)
    style = render("review/page/style.css")
    script = "\n".join(render(f"review/page/{name}.js") for name in _SCRIPTS.split())
    return render(
        "review/page/page.html",
        source=sources[0].file if sources else "",
        style=style,
        script=script,
        hashes={"style": _hash(style), "script": _hash(script)},
        data={
            "columns": list(sources[0].columns) if sources else [],
            "marker": result.method.marker,
            "reasons": PLAIN_WORDS,
            "file": {
                "required": REQUIRED,
                "ties": TIES,
                "truths": list(TRUTHS.items()),
                "value": _VALUE.pattern,
                "standIns": _STAND_INS,
            },
            "subjects": list(_subjects(result)),
        },
    )


def _subjects(result: Result) -> Iterator[dict[str, Any]]:
    table, sources = places_of(result), sources_of(result)
    wording = result.wording
    columns = zip(table["document"], table["source_column"], strict=True)
    tones = result.tone.astype(float).round(2).tolist()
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
        _rare_fields(result),
    ]
    sentences = list(zip(*fields, strict=True))
    for number, (first, stop) in enumerate(pairwise(wording.layout.offsets)):
        subject, cells = sources[number].subject, sources[number].cells
        yield {
            "row": number + 1,
            "sourceRow": sources[number].row,
            "id": None if subject is None else text_of(subject),
            "name": result.names[number],
            "documents": {cell.row: cell.document for cell in cells if cell.document},
            "citations": {cell.row: cell.citation for cell in cells if cell.citation},
            "sentences": sentences[first:stop],
        }


def _rare_fields(result: Result) -> Iterator[dict[str, Any]]:
    """What most sentences lack is left out, to keep the page small."""
    table = result.table
    wordings, continues = table["model_sentence"], result.wording.continues
    fields: dict[str, Iterable[Any]] = {
        "edit": table["sentence"].where(table["sentence"] != wordings, ""),
        "note": table.get("note", [""] * len(table)),
        "criterion": map(text_of, table["criterion"]),
        "serious": serious_of(result),
        "giveaway": table["giveaway"],
        "continues": [False] * len(table) if continues is None else continues.tolist(),
        "cues": map(_in_utf16, table["cue_spans"], wordings),
        "hints": _hints(result),
    }
    for values in zip(*fields.values(), strict=True):
        yield {name: value for name, value in zip(fields, values, strict=True) if value}


def _hints(result: Result) -> list[list[str]]:
    table = result.table
    at = np.flatnonzero(~table["model_kept"] & table["model_reason"].isin(_CUT_FOR_THE_GROUP))
    some = table.iloc[at]
    found = hints(result.rule, list(some["model_sentence"]), list(some["original"]))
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
