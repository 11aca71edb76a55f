"""Sample texts beside their summaries, as plain data."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from skfairsum.review.explanation import Explanation


def samples_of(explanation: Explanation) -> list[dict[str, Any]]:
    """Each has a `summary`, and its text in `pieces` that are "cut", "replaced" or "same"."""
    table = explanation.to_frame()
    return [
        {"summary": summary, "pieces": list(_pieces(text, table[table["document"] == number]))}
        for number, (text, summary) in enumerate(
            zip(explanation.texts, explanation.summaries, strict=True)
        )
    ]


def _pieces(text: str, sentences: Any) -> Iterator[tuple[str, str]]:
    at = 0
    for row in sentences.itertuples():
        yield "same", text[at : row.start]
        original, at = text[row.start : row.end], row.end
        yield from _reworded(original, row.sentence) if row.kept else [("cut", original)]
    yield "same", text[at:]


def _reworded(original: str, sentence: str) -> Iterator[tuple[str, str]]:
    words = original.split(" ")
    for kind, start, end, _, _ in SequenceMatcher(None, words, sentence.split(" ")).get_opcodes():
        if start < end:
            yield "same" if kind == "equal" else "replaced", " ".join(words[start:end])
            yield "same", " " * (end < len(words))
