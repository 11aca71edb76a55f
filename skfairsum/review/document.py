"""An explanation as the sections of the document to hand on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from skfairsum.review.packet import About, Quote, Section
from skfairsum.review.record import sources_of
from skfairsum.review.summaries import quotes_of
from skfairsum.tables.values import as_text, is_missing

if TYPE_CHECKING:
    from skfairsum.review.explanation import Explanation, Method


def sections_of(explanation: Explanation) -> Iterator[Section]:
    """One for each text. Without a subject it has no heading, and the document numbers it."""
    for source, quotes in zip(sources_of(explanation), quotes_of(explanation), strict=True):
        is_one_column = len(source.columns) == 1
        parts = [
            Quote(
                text, ", ".join(filter(None, ["" if is_one_column else cell.column, cell.citation]))
            )
            for text, cell in quotes
        ]
        heading = "" if is_missing(source.subject) else as_text(source.subject)
        yield Section(heading, source.details, parts)


def labels_of(explanation: Explanation) -> list[str]:
    """What a key calls each text: its subject, or else its first row in the file."""
    return [
        f"row {source.row}" if is_missing(source.subject) else as_text(source.subject)
        for source in sources_of(explanation)
    ]


def coded(sections: Sequence[Section], codes: Sequence[str]) -> list[Section]:
    """Codes are random, so their order says nothing."""
    headed = (replace(one, heading=code) for one, code in zip(sections, codes, strict=True))
    return sorted(headed, key=lambda section: section.heading)


def about(method: Method, tally: Counter[str], is_coded: bool) -> About:
    kept, dropped, masked = method.criteria
    return About(
        scrubbed=method.scrubbed,
        role=method.role,
        selection=method.selection,
        kept_criteria=kept,
        dropped_criteria=dropped,
        masked_criteria=masked,
        n_sentences=tally["sentences"],
        n_kept=tally["kept_sentences"],
        n_overrides=tally["overrides"],
        n_edits=tally["edits"],
        n_cues=tally["kept_with_cues"],
        n_serious_cut=tally["serious_cut"],
        cut_marker=method.marker,
        coded=is_coded,
    )
