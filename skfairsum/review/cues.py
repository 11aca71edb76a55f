"""What is left in a sentence that may tell a reader too much."""

from __future__ import annotations

from collections.abc import Sequence

from skfairsum._reading import Reading
from skfairsum.text.findings import Action

Cue = tuple[int, int, str]  # its place in its sentence's wording, and its kind

_LONGEST_QUOTE = 40  # characters: a longer cue is its whole sentence


def cues_in(reading: Reading) -> list[Sequence[Cue]]:
    """Those of each sentence. One that a mask covers is no longer there."""
    sentences = reading.pieces.rows
    cues: list[Sequence[Cue]] = [()] * len(sentences.spans)
    for at, finding in reading.placed(Action.SHOW):
        text, (first, stop) = sentences.layout.owner[at], sentences.spans[at].tolist()
        masks = (other for other in reading.findings[text] if other.action is Action.MASK)
        if reading.rewritings and not (
            reading.reader.criteria.mask
            and any(mask.start <= finding.start and finding.end <= mask.end for mask in masks)
        ):
            start, end = reading.rewritings[text].new_span(finding.start, finding.end)
            cues[at] = (
                *cues[at],
                (max(start, first) - first, min(end, stop) - first, finding.kind),
            )
    return cues


def in_words(sentence: str, cues: Sequence[Cue]) -> str | None:
    """Such as "gendered word: women; pregnancy: pregnant"."""
    shown = (
        kind if end - start > _LONGEST_QUOTE else f"{kind}: {sentence[start:end]}"
        for start, end, kind in cues
    )
    return "; ".join(dict.fromkeys(shown)) if cues else None
