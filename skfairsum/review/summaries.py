"""Join the kept sentences again: with a person's changes, by column, or part by part."""

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum.review.result import Result, cells_of, continues_of
from skfairsum.text.sentences import Sentences
from skfairsum.text.source import Cell

EDITED = "[edited]"


def quotes_of(result: Result) -> list[list[tuple[str, Cell]]]:
    """For each text, what is kept of each of its parts, and the cell that the part is in."""
    whole, cells = result.wording, cells_of(result)
    places = np.array([whole.layout.owner, whole.part, [cell.start for cell in cells]], np.intp)
    parts = Ragged.starting_at(np.asarray(np.diff(places, prepend=-1).any(axis=0)))
    quotes: list[list[tuple[str, Cell]]] = [[] for _ in whole.texts]
    found = joined(result, np.ones(len(cells), bool), parts)
    for first, quote in zip(parts.offsets[:-1].tolist(), found, strict=True):
        if quote:
            quotes[whole.layout.owner[first]].append((quote, cells[first]))
    return quotes


def joined(result: Result, wanted: np.ndarray, parts: Ragged | None = None) -> list[str]:
    """The summary of each text, or of each of `parts`, were the wanted sentences its only ones."""
    method, table, continues = result.method, result.table[wanted], continues_of(result)[wanted]
    kept, typed = table["kept"].to_numpy(bool), table["sentence"].to_numpy(object)
    is_edited = typed != table["model_sentence"].to_numpy(object)
    is_reworded = is_edited | (typed != np.array(result.wording.strings, object)[wanted])
    layout = result.wording.layout.filter(wanted) if parts is None else parts
    texts, spans = _excerpts(result.wording, wanted, layout, whole_texts=parts is None)

    # An edited first piece stands for its whole sentence if the rest is cut.
    pieces = Ragged.starting_at(~continues)
    is_whole = (kept & is_edited)[~continues] & (pieces.sum(kept) == 1)
    spans[pieces.offsets[:-1][is_whole], 1] = spans[pieces.offsets[1:][is_whole] - 1, 1]
    rows = ~(continues & is_whole[pieces.owner])
    sentences = Sentences(texts, spans[rows], layout.filter(rows), continues=continues[rows])
    kept, typed, is_edited, is_reworded = (a[rows] for a in (kept, typed, is_edited, is_reworded))

    summaries = sentences.join(kept, method.splitter, method.marker)
    # New wordings go in last, since an edit need not be one sentence.
    for text in np.unique(sentences.layout.owner[is_reworded & kept]):
        bits, rest = [], summaries[text]
        for at in range(*sentences.layout.offsets[text : text + 2]):
            if kept[at]:
                before, _, rest = rest.partition(sentences.strings[at])
                bits += [before, f"{typed[at]} {EDITED}" if is_edited[at] else typed[at]]
        summaries[text] = "".join(bits) + rest
    return summaries


def _excerpts(
    whole: Sentences, wanted: np.ndarray, layout: Ragged, whole_texts: bool
) -> tuple[list[str], np.ndarray]:
    """Texts of only the wanted sentences, with a blank line where others stood, and their spans."""
    texts, spans, edges = [""] * len(layout), [], whole.spans.tolist()
    for own, at in zip(layout.owner.tolist(), np.flatnonzero(wanted).tolist(), strict=True):
        text, (start, end) = whole.texts[whole.layout.owner[at]], edges[at]
        if whole_texts and layout.counts[own] == whole.layout.counts[own]:
            texts[own] = text  # with what stands before its first sentence and after its last
            spans.append((start, end))
            continue
        if texts[own]:
            texts[own] += text[edges[at - 1][1] : start] if wanted[at - 1] else "\n\n"
        spans.append((len(texts[own]), len(texts[own]) + end - start))
        texts[own] += text[start:end]
    return texts, np.array(spans, np.intp).reshape(-1, 2)
