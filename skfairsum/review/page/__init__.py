"""The review page: one file in which a person checks the summaries and overrides the model."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from skfairsum._core.html import render
from skfairsum.review.cells import TRUTHS, text_of
from skfairsum.review.overrides import REQUIRED, TIES
from skfairsum.review.page.reasons import PLAIN_WORDS
from skfairsum.review.record import record_of, sources_of
from skfairsum.text.joining import gap_between
from skfairsum.text.sentences import Sentences
from skfairsum.text.sources import source_of
from skfairsum.text.words import count_words

if TYPE_CHECKING:
    from skfairsum.review.explanation import Explanation


def page_of(explanations: Iterable[Explanation]) -> str:
    """The page for consecutive texts. It is never given the groups."""
    subjects: list[dict[str, Any]] = []
    source, marker = source_of("", 0), None
    for explanation in explanations:
        subjects += _subjects(explanation, len(subjects) + 1)
        source, marker = next(iter(sources_of(explanation)), source), explanation._method.marker
    style = render("review/page/style.css")
    script = "\n".join(render(f"review/page/{name}.js") for name in ("state", "file", "view"))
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
            "file": {"required": REQUIRED, "ties": TIES, "truths": list(TRUTHS.items())},
            "subjects": subjects,
        },
    )


def _subjects(explanation: Explanation, first_row: int) -> Iterator[dict[str, Any]]:
    record, sources = record_of(explanation, first_row), sources_of(explanation, first_row)
    table, wording = explanation._table, explanation._wording
    columns = zip(table["document"], record["source_column"], strict=True)
    # In the order in which state.js unpacks them.
    fields: list[Iterable[Any]] = [
        record["sentence"],
        record["original"].where(record["original"] != record["sentence"], ""),
        _gaps_after(wording),
        *(record[name] for name in ("start", "end", "part", "source_row")),
        [sources[document].columns.index(column) for document, column in columns],
        record["model_kept"].astype(int),
        record["kept"].astype(int),
        table["model_reason"],
        list(map(text_of, record["criterion"])),
        record["note"],
        table["giveaway"].astype(int),
        count_words(record["sentence"].tolist()).tolist(),
        [
            t if math.isfinite(sum(t)) else []
            for t in explanation._tone.astype(float).round(2).tolist()
        ],
    ]
    sentences = list(zip(*fields, strict=True))
    for number, (first, stop) in enumerate(pairwise(wording.layout.offsets)):
        subject = sources[number].subject
        yield {
            "row": first_row + number,
            "id": None if subject is None else text_of(subject),
            "sentences": sentences[first:stop],
        }


def _gaps_after(wording: Sentences) -> Iterator[str]:
    for text, (first, stop) in zip(wording.texts, pairwise(wording.layout.offsets), strict=True):
        spans = wording.spans[first:stop].tolist()
        for at in range(len(spans)):
            yield gap_between(text, spans, at, at + 1) if at + 1 < len(spans) else ""


def _hash(code: str) -> str:
    return base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
