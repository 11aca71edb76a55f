"""Join the kept sentences again: with a person's changes, by column, or part by part."""

from dataclasses import replace

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum.review.result import Result, cells_of
from skfairsum.text.sentences import Sentences
from skfairsum.text.source import Cell

EDITED = "[edited]"


def joined(result: Result, wanted: np.ndarray) -> list[str]:
    """The summaries, were these the texts' only sentences."""
    return _joined(result, _excerpts(result.wording, wanted), wanted)


def quotes_of(result: Result) -> list[list[tuple[str, Cell]]]:
    """For each text, what is kept of each of its parts, and the cell that the part is in."""
    whole, cells = result.wording, cells_of(result)
    places = np.array([whole.layout.owner, whole.part, [cell.start for cell in cells]], np.intp)
    parts = Ragged.starting_at(np.asarray(np.diff(places, prepend=-1).any(axis=0)))
    firsts, lasts = parts.offsets[:-1], parts.offsets[1:] - 1
    owners, starts = whole.layout.owner[firsts].tolist(), whole.spans[firsts, 0]
    edges = zip(owners, starts.tolist(), whole.spans[lasts, 1].tolist(), strict=True)
    texts = [whole.texts[owner][start:end] for owner, start, end in edges]
    apart = Sentences(texts, whole.spans - starts[parts.owner, None], parts)
    quotes: list[list[tuple[str, Cell]]] = [[] for _ in whole.texts]
    found = _joined(result, apart, np.ones(len(cells), bool))
    for owner, first, quote in zip(owners, firsts.tolist(), found, strict=True):
        if quote:
            quotes[owner].append((quote, cells[first]))
    return quotes


def _joined(result: Result, sentences: Sentences, rows: np.ndarray) -> list[str]:
    """`sentences` are those `rows` of the result, in texts of their own."""
    method, table = result.method, result.table
    kept = table["kept"].to_numpy(bool)[rows]
    typed = table["sentence"].to_numpy(object)[rows]
    is_edited = typed != table["model_sentence"].to_numpy(object)[rows]
    is_reworded = is_edited | (typed != np.array(result.wording.strings, object)[rows])
    if result.wording.continues is not None:
        sentences = replace(sentences, continues=result.wording.continues[rows])
        sentences, rows = _with_edits_whole(sentences, kept, is_edited)
        kept, typed, is_edited, is_reworded = (
            values[rows] for values in (kept, typed, is_edited, is_reworded)
        )
    summaries = sentences.join(kept, method.splitter, method.marker)
    # New wordings go in last, since an edit need not be one sentence.
    for text in np.unique(sentences.layout.owner[is_reworded & kept]):
        pieces, rest = [], summaries[text]
        for at in range(*sentences.layout.offsets[text : text + 2]):
            if kept[at]:
                before, _, rest = rest.partition(sentences.strings[at])
                pieces += [before, f"{typed[at]} {EDITED}" if is_edited[at] else typed[at]]
        summaries[text] = "".join(pieces) + rest
    return summaries


def _with_edits_whole(
    sentences: Sentences, kept: np.ndarray, is_edited: np.ndarray
) -> tuple[Sentences, np.ndarray]:
    """Let an edited first piece stand for its sentence if the rest is cut. Gives the rows left."""
    continues = np.asarray(sentences.continues)
    pieces, spans = Ragged.starting_at(~continues), sentences.spans.copy()
    is_whole = (kept & is_edited)[~continues] & (pieces.sum(kept) == 1)
    spans[pieces.offsets[:-1][is_whole], 1] = spans[pieces.offsets[1:][is_whole] - 1, 1]
    rows = ~(continues & is_whole[pieces.owner])
    layout = sentences.layout.filter(rows)
    return Sentences(sentences.texts, spans[rows], layout, continues=continues[rows]), rows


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
