"""The Explanation: every sentence of some texts, kept or cut."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from skfairsum._core.files import PathLike
from skfairsum._core.guards import forcing
from skfairsum._core.html import render
from skfairsum._core.outputs import check_ending, check_outputs, stage, write_text
from skfairsum._reading import Reading
from skfairsum.review.key import open_key
from skfairsum.review.last_check import LastCheck
from skfairsum.review.overrides import Overrides, overridden
from skfairsum.review.packet import write_document
from skfairsum.review.page import page_of
from skfairsum.review.record import counts_of
from skfairsum.review.result import PER_TEXT, Method, Result, Summarizer, sources_of
from skfairsum.review.wording import cues_in, in_words, quoted
from skfairsum.rules.selection import REASONS, Selection
from skfairsum.text.sentences import Sentences

_NOTEBOOK_TEXTS = 20
_PRIVATE_COLUMNS = ["model_reason", "giveaway", "cue_spans"]


class Explanation(Result):
    """Every sentence of some texts, with its scores and why it is kept or cut.

    :meth:`FairSumTransformer.explain` and :meth:`Redactor.explain` make it.
    A notebook shows it as highlighted text.

    Parameters
    ----------
    texts : list of str
        The texts that were explained.
    summaries : list of str
        Their summaries, as ``transform`` gives them, but for any overrides.
    table : DataFrame
        The sentences, as :meth:`to_frame` lists them.
    wording : Sentences, default=None
        The scrubbed texts that the summaries quote. This and the rest are for the package's use.
    tone : ndarray, default=None
        What each sentence says of the decision.
    names : list of str, default=()
        The name of each text's subject.
    sources : list of Source, default=()
        Where in a file each text came from.
    method : Method, optional
        How the summaries were made.
    matches : dict, optional
        How many sentences each criterion matched.
    findings : list of list of Finding, default=()
        What was found in each text.
    choices : list of dict, default=()
        What a person chose for each text's names, and the words that they masked.
    checked : list of bool, default=()
        Whether a person has checked each text.
    """

    def to_frame(self) -> pd.DataFrame:
        """List the sentences.

        Returns
        -------
        DataFrame
            One row for each sentence, in order. Where a criterion cuts only a remark, the remark
            and the rest of its sentence are rows of their own. The columns:

            - ``document``: its text's position in ``X``.
            - ``start``, ``end`` and ``original``: its place and wording in that text.
            - ``sentence``: its wording in a summary, which a ``scrubber`` may have changed.
            - ``part``: which review, paragraph or bullet of the text it is in, from 0.
            - ``utility``, ``discrimination`` and ``score``: NaN where ``always_drop`` forbids it.
            - ``kept``, and ``reason``, which says what decided.
            - ``criterion``: the entry of ``always_keep`` or ``always_drop`` that matched, or None.
            - ``cues``: what a scrubber saw and left that may tell a reader too much, or None.
            - ``model_kept`` and ``model_sentence``: those two before any override or edit.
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
        return self.table.drop(columns=_PRIVATE_COLUMNS).copy()

    def with_overrides(self, frame: pd.DataFrame) -> Self:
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
        key, first = ("row", 1) if "row" in frame and "document" not in frame else ("document", 0)
        return overridden(self, Overrides.read(frame, "the frame", key), first)

    def to_page(self, path: PathLike) -> None:
        """Write the review page, on which a person checks and changes each summary.

        It holds the original texts, so do not hand it on. Texts from :func:`read_texts` are
        shown under their subjects, with their rows in the file.

        Parameters
        ----------
        path : str or path
            Where to write; it ends in ``.html``.
        """
        check_ending(path, "page", ".html", ".htm")
        write_text(path, page_of(self))

    def to_document(
        self, path: PathLike, *, key: PathLike | None = None, force: bool = False
    ) -> None:
        """Write the copy to hand on: a first page, then a section for each text.

        It holds only what was kept. Texts from :func:`read_texts` bring their subjects, kept
        columns, means and citations. A last check masks the names and ids that are left.

        Parameters
        ----------
        path : str or path
            Where to write; it ends in ``.docx`` or ``.html``.
        key : str or path, default=None
            A table that holds a random code for each subject; it is made, or extended. The
            document then has the codes in place of the subjects, in a shuffled order.
        force : bool, default=False
            Whether to go on with a warning where the document would leak, in place of raising.
        """
        check_ending(path, "document", ".docx", ".html", ".htm")
        check_outputs([path, key], [])
        sources = sources_of(self)
        names = [*self.names, *(source.name for source in sources)]
        check = LastCheck(names, [source.subject for source in sources] if key else ())
        with forcing(force), ExitStack() as stack:
            check.check_file_name(Path(path))
            check.check_cells(self, None)
            out = stage(stack, path)
            codes = stack.enter_context(open_key(Path(key).expanduser())) if key else None
            write_document(self, counts_of(self), out, codes, check)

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
        edges = np.searchsorted(self.table["document"], np.arange(len(shown) + 1))
        rows = self.table.iloc[: edges[-1]].to_dict("records")
        return render(
            "review/explanation.html",
            texts=zip(shown, (rows[a:b] for a, b in pairwise(edges)), strict=True),
            n_hidden=len(self.texts) - len(shown),
        )

    def _repr_html_(self) -> str:
        return self.to_html(_NOTEBOOK_TEXTS)

    def __repr__(self) -> str:
        kept = f"{self.table['kept'].sum()} of {len(self.table)} sentences kept"
        return f"<Explanation of {len(self.texts)} texts: {kept}>"


def explanation_of(reading: Reading, selection: Selection, summarizer: Summarizer) -> Explanation:
    sentences, cues = reading.pieces.rows, cues_in(reading)
    selection, method = selection.by_piece(reading.pieces), Method.of(summarizer, reading.reader)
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
            "criterion": pd.Series(reading.pieces.names, dtype=object),
            "cues": pd.Series(in_words(quoted(sentences.strings, cues), len(cues)), dtype=object),
            "cue_spans": pd.Series(cues, dtype=object),
            "giveaway": selection.giveaway,
        }
    )
    return Explanation(
        list(reading.source.strings),
        sentences.join(selection.kept, method.splitter, method.marker),
        table,
        wording=sentences,
        tone=selection.tone,
        names=reading.source.names,
        sources=reading.source.sources,
        method=method,
        matches=reading.count_matches(),
        findings=reading.findings,
    )


def concatenated(chunks: Sequence[Explanation]) -> Explanation:
    """The explanations of consecutive texts, as one."""
    wording = Sentences.concatenated([chunk.wording for chunk in chunks])
    table = pd.concat([chunk.table for chunk in chunks], ignore_index=True)
    lists: dict[str, Any] = {
        name: [item for chunk in chunks for item in vars(chunk)[name]]
        for name in ("texts", "summaries", *PER_TEXT)
    }
    return Explanation(
        table=table.assign(document=wording.layout.owner),
        wording=wording,
        tone=np.concatenate([chunk.tone for chunk in chunks]),
        method=chunks[0].method,
        matches={name: sum(chunk.matches[name] for chunk in chunks) for name in chunks[0].matches},
        **lists,
    )
