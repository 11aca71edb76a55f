"""Every sentence of some texts, with its scores and its fate."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from skfairsum._core.html import render
from skfairsum.review.ledger import Ledger
from skfairsum.review.overrides import Overrides
from skfairsum.selection.cut import Cut

_NOTEBOOK_TEXTS = 20


class Explanation:
    """Every sentence of some texts, with its scores and its fate.

    :meth:`FairSumTransformer.explain` makes it. A notebook shows it as highlighted text.

    Attributes
    ----------
    texts : list of str
        The texts that were explained.
    summaries : list of str
        Their summaries, as ``transform`` gives them, but for any overrides.
    """

    _ledger: Ledger | None = None

    def __init__(self, texts: Sequence[str], summaries: Sequence[str], table: pd.DataFrame) -> None:
        self.texts = list(texts)
        self.summaries = list(summaries)
        self._table = table

    def to_frame(self) -> pd.DataFrame:
        """List the sentences.

        Returns
        -------
        DataFrame
            One row for each sentence, in order, with the columns:

            - ``document``: its text's position in ``X``.
            - ``start``, ``end`` and ``original``: its place and wording in that text.
            - ``sentence``: its wording in a summary, which a ``scrubber`` may have changed.
            - ``part``: which review, paragraph or bullet of the text it is in, from 0.
            - ``utility``, ``discrimination`` and ``score``: NaN where ``always_drop`` forbids it.
            - ``kept``, and ``reason``, which says what decided.
            - ``criterion``: the entry of ``always_keep`` or ``always_drop`` that matched, or None.
            - ``note``, if one came with :meth:`with_overrides`.

        Notes
        -----
        The reasons, and what each says of a kept sentence or of a cut one:

        - ``"score"``: it says more of the decision than of the group, or less.
        - ``"balance"``: keeping or cutting it offsets what the rest says of the group.
        - ``"length"``: it fits in the sample, or no room was left.
        - ``"part"``: it is its part's only quote.
        - ``"tone"``: it keeps the text's tone, or would tilt it.
        - ``"context"``: it goes with a neighbour, since one of them leans on the other.
        - ``"group"``: it says more of the group than the others.
        - ``"giveaway"``: it alone gives the group away.
        - ``"always_keep"``, ``"always_drop"`` and ``"min_sentences"``: that parameter decided.
        - ``"override"``: a person decided.
        """
        return self._table.copy()

    def with_overrides(self, frame: pd.DataFrame) -> Explanation:
        """Keep or cut sentences by hand.

        Parameters
        ----------
        frame : DataFrame
            Any rows of :meth:`to_frame`, in any order, with ``kept`` changed where you disagree
            (True, "yes" and 1 read alike) and, if you like, a column ``note``. It needs
            ``document``, ``start``, ``end`` and ``sentence`` as they were.

        Returns
        -------
        Explanation
            A new one, with new summaries. Where ``kept`` differs from the model's choice, the
            reason is ``"override"``. Sentences that ``frame`` leaves out stay as they are.

        Raises
        ------
        ValueError
            If an override does not match the sentence at its place. It names the row.
        """
        if not isinstance(frame, pd.DataFrame):
            raise ValueError(
                f"frame must be the DataFrame from to_frame(), edited; got {type(frame).__name__}."
            )
        overrides = Overrides.read(frame, "the frame", "document")
        return _explanation(ledger_of(self).overridden(overrides, self._table))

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
        rows = self._table.iloc[: edges[-1]].to_dict("records")
        return render(
            "review/explanation.html",
            texts=zip(shown, (rows[a:b] for a, b in pairwise(edges)), strict=True),
            n_hidden=len(self.texts) - len(shown),
        )

    def _repr_html_(self) -> str:
        return self.to_html(_NOTEBOOK_TEXTS)

    def __repr__(self) -> str:
        kept = self._table["kept"]
        return (
            f"<Explanation of {len(self.texts)} texts: {kept.sum()} of {len(kept)} sentences kept>"
        )


def explanation_of(cuts: Sequence[Cut]) -> Explanation:
    """The cuts of consecutive chunks of texts, as one."""
    return _explanation(Ledger.of_cuts(cuts))


def ledger_of(explanation: Explanation) -> Ledger:
    return explanation._ledger or Ledger.of_table(
        explanation.texts, explanation.summaries, explanation._table
    )


def _explanation(ledger: Ledger) -> Explanation:
    explanation = Explanation(ledger.texts, ledger.summaries, ledger.to_frame())
    explanation._ledger = ledger
    return explanation
