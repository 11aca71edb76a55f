"""Every sentence of some texts, with its scores and its fate."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from skfairsum.selection.cut import Cut
from skfairsum.selection.fates import REASONS

_NOTEBOOK_TEXTS = 20
# Inline styles survive notebooks. The strike-through means that colour is not the only cue.
_KEPT = "background:#dcecf9;color:#102a43"
_DROPPED = "background:#fde8d4;color:#6b3a10;text-decoration:line-through"
_TEXT = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.6;margin:.8em 0"


class Explanation:
    """Every sentence of some texts, with its scores and its fate.

    :meth:`FairSumTransformer.explain` makes it. A notebook shows it as highlighted text.

    Attributes
    ----------
    texts : list of str
        The texts that were explained.
    summaries : list of str
        Their summaries, as ``transform`` gives them.
    """

    def __init__(self, texts: Sequence[str], summaries: Sequence[str], table: pd.DataFrame) -> None:
        self.texts = list(texts)
        self.summaries = list(summaries)
        self._table = table

    def to_frame(self) -> pd.DataFrame:
        """List the sentences.

        Returns
        -------
        DataFrame
            One row for each sentence, in order: ``document`` (its text's position in ``X``),
            ``start``, ``end``, ``sentence``, ``utility``, ``discrimination``, ``score``,
            ``kept``, and ``reason``, which says what decided: ``"score"``, ``"balance"``,
            ``"always_drop"`` or ``"min_sentences"``. Sentences that ``always_drop`` forbids
            are never scored, so their scores are NaN.
        """
        return self._table.copy()

    def to_html(self, max_texts: int | None = None) -> str:
        """Show the texts with kept sentences highlighted and dropped ones struck through.

        Parameters
        ----------
        max_texts : int, default=None
            Show only this many texts; None shows all.

        Returns
        -------
        str
            An HTML fragment in which the texts are escaped.
        """
        shown = self.texts[:max_texts]
        edges = np.searchsorted(self._table["document"], np.arange(len(shown) + 1))
        parts = [
            f'<p><span style="{_KEPT}">Kept</span> <del style="{_DROPPED}">Dropped</del> '
            "Point at a sentence for its scores.</p>"
        ]
        for number, text in enumerate(shown):
            marked = _mark(text, self._table.iloc[edges[number] : edges[number + 1]])
            parts.append(f'<p dir="auto" style="{_TEXT}"><b>[{number}]</b> {marked}</p>')
        if hidden := len(self.texts) - len(shown):
            parts.append(f"<p>{hidden} more texts are not shown; to_html() shows all.</p>")
        # These classes stop notebooks from typesetting "$5 or $6" as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _repr_html_(self) -> str:
        return self.to_html(_NOTEBOOK_TEXTS)

    def __repr__(self) -> str:
        kept = self._table["kept"]
        return (
            f"<Explanation of {len(self.texts)} texts: {kept.sum()} of {len(kept)} sentences kept>"
        )


def explanation_of(cuts: Sequence[Cut]) -> Explanation:
    """The cuts of consecutive chunks of texts, as one."""
    firsts = np.cumsum([0] + [len(cut.sentences.texts) for cut in cuts[:-1]])
    return Explanation(
        [text for cut in cuts for text in cut.sentences.originals.texts],
        [summary for cut in cuts for summary in cut.summaries()],
        pd.concat(map(_tabulate, cuts, firsts), ignore_index=True),
    )


def _tabulate(cut: Cut, first_document: int) -> pd.DataFrame:
    sentences, originals, fates = cut.sentences, cut.sentences.originals, cut.fates
    return pd.DataFrame(
        {
            "document": first_document + sentences.layout.owner,
            "start": originals.spans[:, 0],
            "end": originals.spans[:, 1],
            "sentence": pd.Series(sentences.strings, dtype=object),
            "utility": fates.utility,
            "discrimination": fates.discrimination,
            "score": fates.score,
            "kept": fates.kept,
            "reason": REASONS[fates.reason],
            "original": pd.Series(originals.strings, dtype=object),
            "part": sentences.part,
            "criterion": pd.Series(cut.criterion, dtype=object),
        }
    )


def _mark(text: str, sentences: pd.DataFrame) -> str:
    parts, position = [], 0
    for row in sentences.itertuples():
        tag, style = ("span", _KEPT) if row.kept else ("del", _DROPPED)
        parts.append(_escape(text[position : row.start]))
        sentence = _escape(text[row.start : row.end])
        parts.append(f'<{tag} style="{style}" title="{_tooltip(row)}">{sentence}</{tag}>')
        position = row.end
    return "".join(parts) + _escape(text[position:])


def _tooltip(row: Any) -> str:
    fate = f"{'kept' if row.kept else 'dropped'} by {row.reason}"
    if np.isnan(row.score):
        return fate
    return (
        f"{fate}: utility {row.utility:.3f}, discrimination {row.discrimination:.3f}, "
        f"score {row.score:.3f}"
    )


def _escape(text: str) -> str:
    return html.escape(text.encode("utf-8", "replace").decode())  # lone surrogates cannot be saved
