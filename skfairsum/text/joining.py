"""Put the kept sentences of a text back together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from skfairsum.text.splitting import Span, Splitter

_PLAIN_GAP = re.compile(r"[\s|-]*")
_BLANK_LINE = re.compile(r"\n\s*\n")


def join(
    text: str,
    spans: Sequence[Span],
    kept: Sequence[int],
    splitter: Splitter,
    marker: str | None = None,
) -> str:
    """The sentences numbered `kept`, in the text's layout, so that they split the same again."""
    sentences = [text[slice(*spans[i])] for i in kept]
    if marker and len(kept) < len(spans):
        return _marked(text, spans, kept, marker)
    if len(sentences) <= 1:
        return "".join(sentences)
    gaps = [gap_between(text, spans, *pair) for pair in pairwise(kept)]
    natural, wanted = _assemble(sentences, gaps)
    if natural == text:
        return natural

    summary = natural
    for stronger in ("\n", "\n\n", None):
        found = splitter(summary)
        if found == wanted:
            return summary
        if stronger:
            intact = set(found)
            broken = [span not in intact for span in wanted]
            gaps = [
                stronger if left and right else gap
                for gap, (left, right) in zip(gaps, pairwise(broken), strict=True)
            ]
            summary, wanted = _assemble(sentences, gaps)

    # Blank lines always do for the built-in splitter; the user's own may not know them.
    summary, wanted = _assemble(sentences, ["\n\n"] * len(gaps))
    return summary if splitter.custom is None or splitter(summary) == wanted else natural


def _marked(text: str, spans: Sequence[Span], kept: Sequence[int], marker: str) -> str:
    """The summary with `marker` for each run of dropped sentences. An empty one stays empty."""
    pieces = [f"{marker} "] if kept and kept[0] else []
    for left, right in pairwise([*kept, len(spans)]):
        pieces.append(text[slice(*spans[left])] + f" {marker}" * (right > left + 1))
        pieces.append(gap_between(text, spans, left, right) if right < len(spans) else "")
    return "".join(pieces)


def gap_between(text: str, spans: Sequence[Span], left: int, right: int) -> str:
    """What stood between neighbours, or else the strongest break among the dropped sentences."""
    if right == left + 1:
        gap = text[spans[left][1] : spans[right][0]]
        if gap == " " or _PLAIN_GAP.fullmatch(gap):
            return gap
    skipped = "/".join(text[spans[i][1] : spans[i + 1][0]] for i in range(left, right))
    if "\n" in skipped:
        return "\n\n" if _BLANK_LINE.search(skipped) else "\n"
    return " | " if "|" in skipped else " "


def _assemble(sentences: list[str], gaps: list[str]) -> tuple[str, list[Span]]:
    parts = [""] * (2 * len(sentences))
    parts[2::2], parts[1::2] = gaps, sentences
    edges = list(accumulate(map(len, parts)))
    return "".join(parts), list(zip(edges[::2], edges[1::2], strict=True))
