"""The review page: one file in which a person checks the summaries and overrides the model."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from skfairsum._core.html import render
from skfairsum.review.cells import TRUTHS, text_of
from skfairsum.review.overrides import REQUIRED, TIES
from skfairsum.review.page.reasons import PLAIN_WORDS
from skfairsum.review.record import Record
from skfairsum.text.joining import gap_between
from skfairsum.text.sentences import Sentences
from skfairsum.text.words import count_words


class ReviewPage:
    """Gathers records as plain data. It is never given the groups."""

    def __init__(self, source: str, columns: Sequence[str]) -> None:
        self.source, self.columns = source, list(columns)
        self.marker: str | None = None
        self.subjects: list[dict[str, Any]] = []

    def add(self, record: Record) -> None:
        ledger, table = record.ledger, record.to_frame()
        self.marker = ledger.marker
        tones = ledger.tone.astype(float).round(2).tolist()
        # In the order in which state.js unpacks them.
        fields: list[Iterable[Any]] = [
            table["sentence"],
            table["original"].where(table["original"] != table["sentence"], ""),
            _gaps_after(ledger.wording),
            *(table[name] for name in ("start", "end", "part", "source_row")),
            table["source_column"].map(self.columns.index),
            table["model_kept"].astype(int),
            table["kept"].astype(int),
            ledger.chosen["reason"],
            list(map(text_of, table["criterion"])),
            table["note"],
            ledger.giveaway.astype(int).tolist(),
            count_words(table["sentence"].tolist()).tolist(),
            [tone if math.isfinite(sum(tone)) else [] for tone in tones],
        ]
        sentences = list(zip(*fields, strict=True))
        for number, (first, stop) in enumerate(pairwise(ledger.wording.layout.offsets)):
            self.subjects.append(
                {
                    "row": record.first_row + number,
                    "id": None if record.subjects is None else text_of(record.subjects[number]),
                    "sentences": sentences[first:stop],
                }
            )

    def to_html(self) -> str:
        style = render("review/page/style.css")
        script = "\n".join(render(f"review/page/{name}.js") for name in ("state", "file", "view"))
        return render(
            "review/page/page.html",
            source=self.source,
            style=style,
            script=script,
            hashes={"style": _hash(style), "script": _hash(script)},
            data={
                "columns": self.columns,
                "marker": self.marker,
                "reasons": PLAIN_WORDS,
                "file": {"required": REQUIRED, "ties": TIES, "truths": list(TRUTHS.items())},
                "subjects": self.subjects,
            },
        )


def _gaps_after(wording: Sentences) -> Iterator[str]:
    for text, (first, stop) in zip(wording.texts, pairwise(wording.layout.offsets), strict=True):
        spans = wording.spans[first:stop].tolist()
        for at in range(len(spans)):
            yield gap_between(text, spans, at, at + 1) if at + 1 < len(spans) else ""


def _hash(code: str) -> str:
    return base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
