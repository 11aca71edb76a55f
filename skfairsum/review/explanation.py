"""The one result: every sentence of some texts, kept or cut. Each output is a function of it.

Its private attributes are for the package's own use.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.html import render
from skfairsum._core.outputs import check_ending, check_outputs, stage, write_text
from skfairsum._core.ragged import Ragged
from skfairsum._reading import Reader, Reading
from skfairsum.review import document
from skfairsum.review.cues import cues_in, in_words
from skfairsum.review.key import Key
from skfairsum.review.overrides import Overrides
from skfairsum.review.packet import write_packet
from skfairsum.review.page import page_of
from skfairsum.review.record import places_of, tally_of
from skfairsum.review.summaries import joined
from skfairsum.rules.selection import REASONS, Reason, Selection
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter

_NOTEBOOK_TEXTS = 20
_PRIVATE_COLUMNS = ["model_reason", "giveaway", "cue_spans"]


@dataclass(frozen=True)
class Method:
    """How the summaries were made."""

    splitter: Splitter = field(default_factory=Splitter)
    marker: str | None = None
    scrubbed: bool = False  # of more than names
    role: str | None = None
    selection: str | None = None  # None where no model chose
    criteria: Sequence[Sequence[str]] = ((), (), ())  # the names of those that keep, drop and mask
    unnamed: frozenset[str] = frozenset()  # those called by their pattern, which may hold a name

    @classmethod
    def of(cls, summarizer: Any, reader: Reader) -> Method:
        scrubber, criteria = summarizer.scrubber_, reader.criteria
        kinds = criteria.keep, criteria.drop, criteria.mask
        return cls(
            reader.splitter,
            summarizer.cut_marker,
            reader.scrubber is not None and bool(reader.scrubber.words),
            scrubber.role if scrubber and scrubber.mode == "role" else None,
            getattr(summarizer, "selection", None),
            [[one.name for one in kind] for kind in kinds],
            frozenset(one.name for kind in kinds for one in kind if _is_unnamed(one)),
        )


def _is_unnamed(criterion: Any) -> bool:
    name: str = criterion.name
    return name == "<lambda>" or getattr(criterion, "label", name) != name


class Explanation:
    """Every sentence of some texts, with its scores and why it is kept or cut.

    :meth:`FairSumTransformer.explain` and :meth:`Redactor.explain` make it.
    A notebook shows it as highlighted text.

    Attributes
    ----------
    texts : list of str
        The texts that were explained.
    summaries : list of str
        Their summaries, as ``transform`` gives them, but for any overrides.
    """

    def __init__(self, texts: Sequence[str], summaries: Sequence[str], table: pd.DataFrame) -> None:
        self.texts = list(texts)
        self.summaries = list(summaries)
        as_chosen = {
            "model_kept": table["kept"],
            "model_sentence": table["sentence"],
            "model_reason": table["reason"],
            "giveaway": False,
            "cue_spans": pd.Series([()] * len(table), table.index, object),
        }
        self._table = table.assign(**{k: v for k, v in as_chosen.items() if k not in table})
        layout = Ragged(np.bincount(table["document"].to_numpy(np.intp), minlength=len(texts)))
        # What summaries quote. A summarizer that scrubs puts its own wording here.
        self._wording = Sentences(self.texts, table[["start", "end"]].to_numpy(np.intp), layout)
        self._method, self._tone = Method(), np.empty((len(table), 0))
        self._names: Sequence[str] = [""] * len(texts)
        self._rule: Any = None  # for the page, which asks it what hinted at the group
        self._matches: dict[str, int] = {}  # sentences, by criterion

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Older pickles hold only the table, or the rest in a ledger."""
        if "_method" in state:
            vars(self).update(state)
            return
        Explanation.__init__(self, state["texts"], state["summaries"], state["_table"])
        if (old := state.get("_ledger")) is not None:
            self._wording, self._tone = old.wording, old.tone
            self._method = Method(old.splitter, old.marker)
            self._table = self._table.assign(
                model_kept=old.chosen["kept"],
                model_reason=old.chosen["reason"],
                giveaway=old.giveaway,
            )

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
            - ``cues``: what a scrubber saw and left that may tell a reader too much, or None.
            - ``model_kept`` and ``model_sentence``: those two before any override.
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
        - ``"rest"``: no criterion matched, and a :class:`Redactor` keeps the rest.
        - ``"override"``: a person decided.
        """
        return self._table.drop(columns=_PRIVATE_COLUMNS).copy()

    def with_overrides(self, frame: pd.DataFrame) -> Explanation:
        """Keep, cut or reword sentences by hand.

        Parameters
        ----------
        frame : DataFrame
            Any rows of :meth:`to_frame`, in any order, with ``kept`` changed where you disagree
            (True, "yes" and 1 read alike), ``sentence`` reworded where you wish and, if you like,
            a column ``note``. It needs ``document``, ``start`` and ``end`` as they were, and an
            edit needs ``model_sentence`` too. Rows are tied to the original text, so they still
            apply under another scrubber. The page's download and the record are taken as well.

        Returns
        -------
        Explanation
            A new one, with new summaries. Where ``kept`` differs from the model's choice, the
            reason is ``"override"``. An edited sentence is followed by ``[edited]``. Sentences that
            ``frame`` leaves out stay as they are.

        Raises
        ------
        ValueError
            If an override does not match the sentence at its place. It names the row.
        """
        if not isinstance(frame, pd.DataFrame):
            raise ValueError(
                f"frame must be the DataFrame from to_frame(), edited; got {type(frame).__name__}."
            )
        key = "row" if "row" in frame and "document" not in frame else "document"
        return overridden(self, Overrides.read(frame, "the frame", key))

    def to_page(self, path: str | os.PathLike[str]) -> None:
        """Write the review page, on which a person checks and changes each summary.

        It holds the original texts, so do not hand it on. Texts from :func:`read_texts` are
        shown under their subjects, with their rows in the file.

        Parameters
        ----------
        path : str or path
            Where to write; it ends in ``.html``.
        """
        check_ending(path, "page", ".html", ".htm")
        write_text(path, page_of([self]))

    def to_document(
        self, path: str | os.PathLike[str], *, key: str | os.PathLike[str] | None = None
    ) -> None:
        """Write the copy to hand on: a first page, then a section for each text.

        It holds only what was kept. Texts from :func:`read_texts` bring their subjects, kept
        columns, means and citations.

        Parameters
        ----------
        path : str or path
            Where to write; it ends in ``.docx`` or ``.html``.
        key : str or path, default=None
            A table that holds a random code for each subject; it is made, or extended. The
            document then has the codes in place of the subjects, in a shuffled order.
        """
        check_ending(path, "document", ".docx", ".html", ".htm")
        check_outputs([path, key], [])
        document.warn_of_names(document.names_shown(self, key is not None))
        sections = list(document.sections_of(self))
        about = document.about(self._method, tally_of(self), key is not None)
        with ExitStack() as stack:
            out, key_file = stage(stack, path), stage(stack, key)
            if key_file:
                codes = Key.read(key_file.path)
                sections = document.coded(sections, codes.codes(document.labels_of(self)))
                codes.write(*key_file)
            write_packet(out.path, sections, about, out.scratch)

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


def explanation_of(reading: Reading, selection: Selection, summarizer: Any) -> Explanation:
    sentences, cues = reading.all_sentences, cues_in(reading)
    method = Method.of(summarizer, reading.reader)
    table = pd.DataFrame(
        {
            "document": sentences.layout.owner,
            "start": sentences.originals.spans[:, 0],
            "end": sentences.originals.spans[:, 1],
            "sentence": pd.Series(sentences.strings, dtype=object),
            "utility": selection.utility,
            "discrimination": selection.discrimination,
            "score": selection.score,
            "kept": selection.kept,
            "reason": REASONS[selection.reason],
            "original": pd.Series(sentences.originals.strings, dtype=object),
            "part": sentences.part,
            "criterion": pd.Series(reading.matches.names, dtype=object),
            "cues": pd.Series(list(map(in_words, sentences.strings, cues)), dtype=object),
            "cue_spans": pd.Series(cues, dtype=object),
            "giveaway": selection.giveaway,
        }
    )
    summaries = sentences.join(selection.kept, method.splitter, method.marker)
    explanation = Explanation(reading.source.strings, summaries, table)
    explanation._wording, explanation._tone = sentences, selection.tone
    explanation._method, explanation._names = method, reading.source.names
    explanation._matches = reading.count_matches()
    return explanation


def concatenated(chunks: Sequence[Explanation], rule: Any = None) -> Explanation:
    """The explanations of consecutive texts, as one that holds nothing of the stages."""
    table = pd.concat([chunk._table for chunk in chunks], ignore_index=True)
    layout = Ragged(np.concatenate([chunk._wording.layout.counts for chunk in chunks]))
    whole = Explanation(
        [text for chunk in chunks for text in chunk.texts],
        [summary for chunk in chunks for summary in chunk.summaries],
        table.assign(document=layout.owner),
    )
    spans = np.concatenate([chunk._wording.spans for chunk in chunks])
    whole._wording = Sentences([t for chunk in chunks for t in chunk._wording.texts], spans, layout)
    whole._method, whole._tone = chunks[0]._method, np.concatenate([c._tone for c in chunks])
    whole._names = [name for chunk in chunks for name in chunk._names]
    whole._matches = {n: sum(c._matches[n] for c in chunks) for n in chunks[0]._matches}
    whole._rule = rule
    return whole


def overridden(explanation: Explanation, overrides: Overrides, first_row: int = 1) -> Explanation:
    """`first_row` is the first text's, for overrides that count rows and not documents."""
    before, table = explanation._table, explanation._table.copy()
    texts = dict(enumerate(explanation.texts, first_row if overrides.key == "row" else 0))
    wishes = overrides.wishes(places_of(explanation, first_row), texts)
    for name in overrides.rows.columns.intersection(["kept", "sentence", "note"]):
        values = (
            table[name].to_numpy(copy=True) if name in table else np.full(len(table), "", object)
        )
        values[list(wishes)] = [wish[name] for wish in wishes.values()]
        table[name] = pd.Series(values, table.index, values.dtype)
    is_changed = table["kept"] != table["model_kept"]
    table["reason"] = table["model_reason"].mask(is_changed, REASONS[Reason.OVERRIDE])

    result, layout = copy(explanation), explanation._wording.layout
    differs = (table["kept"] != before["kept"]) | (table["sentence"] != before["sentence"])
    result._table, touched = table, layout.sum(differs.to_numpy()) > 0
    again = zip(touched, joined(result, touched[layout.owner]), explanation.summaries, strict=True)
    result.summaries = [new if is_touched else old for is_touched, new, old in again]
    return result
