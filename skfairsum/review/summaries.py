"""Join the kept sentences again, once a person has changed some or for one column alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from skfairsum.text.sentences import Sentences

if TYPE_CHECKING:
    from skfairsum.review.explanation import Explanation


def joined(explanation: Explanation, wanted: np.ndarray) -> list[str]:
    """The summaries, were these the texts' only sentences."""
    method, table = explanation._method, explanation._table
    excerpts = _excerpts(explanation._wording, wanted)
    return excerpts.join(table["kept"].to_numpy(bool)[wanted], method.splitter, method.marker)


def _excerpts(whole: Sentences, wanted: np.ndarray) -> Sentences:
    """Texts of only the wanted sentences, with a blank line where others stood."""
    layout = whole.layout.filter(wanted)
    is_whole = (layout.counts == whole.layout.counts).tolist()
    texts = [text if keep else "" for text, keep in zip(whole.texts, is_whole, strict=True)]
    owners, edges, spans = whole.layout.owner.tolist(), whole.spans.tolist(), []
    for at in np.flatnonzero(wanted).tolist():
        owner, (start, end) = owners[at], edges[at]
        if is_whole[owner]:
            spans.append((start, end))
            continue
        if texts[owner]:
            texts[owner] += (
                whole.texts[owner][edges[at - 1][1] : start] if wanted[at - 1] else "\n\n"
            )
        spans.append((len(texts[owner]), len(texts[owner]) + end - start))
        texts[owner] += whole.texts[owner][start:end]
    return Sentences(texts, np.array(spans, np.intp).reshape(-1, 2), layout)
