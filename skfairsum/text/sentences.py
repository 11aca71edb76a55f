"""The sentences of a batch of texts, as one array of spans."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, count, pairwise, repeat
from operator import contains, ne
from typing import Any, Self

import numpy as np

from skfairsum._core.limits import MAX_SENTENCES, TextLimitError
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property
from skfairsum.text import parts
from skfairsum.text.joining import join
from skfairsum.text.rewriting import Edit, Rewriting, Span, trimmed
from skfairsum.text.spelling import plain_lines
from skfairsum.text.splitting import Splitter
from skfairsum.text.words import count_plain_words

CUT = "[…]"  # stands for a piece that was cut from a sentence
_WORDS = re.compile(r"[\w\[](?s:.*[\w\]])?")  # from the first word or mask to the last


@dataclass(frozen=True, eq=False)
class Sentences:
    """Texts, and the (start, end) of each of their sentences."""

    texts: Sequence[str]
    spans: np.ndarray
    layout: Ragged
    rewritings: Sequence[Rewriting] | None = None  # where `texts` are scrubbed
    # Where sentences were divided, each piece is a row, and this is True for all but their first.
    continues: np.ndarray | None = None

    @classmethod
    def split(cls, texts: Sequence[str], splitter: Splitter, first_row: int = 0) -> Sentences:
        """`first_row` is the first text's row in the user's input."""
        edges, counts = list[int](), []
        for row, spans in enumerate(map(splitter, texts), first_row):
            if len(spans) > MAX_SENTENCES:
                excess = f"has {len(spans):,} sentences, over the limit of {MAX_SENTENCES:,}"
                raise TextLimitError(row, excess)
            edges += chain.from_iterable(spans)
            counts.append(len(spans))
        return cls(
            texts, np.array(edges, np.intp).reshape(-1, 2), Ragged(np.array(counts, np.intp))
        )

    @classmethod
    def concatenated(cls, batches: Sequence[Sentences]) -> Sentences:
        """Those of consecutive batches of texts, without the way back to their originals."""
        continues = [
            np.zeros(len(one.spans), bool) if one.continues is None else one.continues
            for one in batches
        ]
        return cls(
            [text for one in batches for text in one.texts],
            np.concatenate([one.spans for one in batches]),
            Ragged(np.concatenate([one.layout.counts for one in batches])),
            continues=np.concatenate(continues) if any(map(np.any, continues)) else None,
        )

    @cached_property
    def strings(self) -> list[str]:
        owners, (starts, ends) = self.layout.owner.tolist(), self.spans.T.tolist()
        return [self.texts[i][a:b] for i, a, b in zip(owners, starts, ends, strict=True)]

    @cached_property
    def plain(self) -> list[str]:
        """`strings` in plain spelling: what encoders and probes read."""
        return [*chain.from_iterable(map(plain_lines, self._by_text(self.strings)))]

    @cached_property
    def n_words(self) -> np.ndarray:
        return count_plain_words(self.plain)

    @cached_property
    def originals(self) -> Sentences:
        """The same sentences in the user's own wording."""
        if self.rewritings is None:
            return self
        owners = map(self.rewritings.__getitem__, self.layout.owner.tolist())
        spans = _array(map(Rewriting.original_span, owners, *self.spans.T.tolist()))
        return Sentences([one.original for one in self.rewritings], spans, self.layout)

    @cached_property
    def wordings(self) -> tuple[list[str], np.ndarray]:
        """Each sentence as scrubbed and as written, raw and plain; and each form's sentence."""
        plain, theirs = self.plain, self.originals
        forms, owners = [*plain], [np.arange(len(plain))]
        pairs = [(self.strings, plain), (theirs.plain, plain), (theirs.strings, theirs.plain)]
        for own, other in pairs[:1] if theirs is self else pairs:
            forms += compress(own, differs := [*map(ne, own, other)])
            owners.append(np.flatnonzero(differs))
        return forms, np.concatenate(owners)

    @cached_property
    def part(self) -> np.ndarray:
        """Each sentence's paragraph or bullet, from 0 in its text. Invalid after `filter`."""
        owners, (starts, ends) = self.layout.owner.tolist(), self.spans.T.tolist()
        gaps = [self.texts[i][a:b] for i, a, b in zip(owners, [0, *ends], starts, strict=False)]
        opens = parts.are_breaks(gaps)
        for text in set(compress(owners, map(contains, self.strings, repeat("\n")))):
            rows = slice(*self.layout.offsets[text : text + 2])
            opens[rows] &= ~parts.follow_wraps(self.texts[text], self.spans[rows])
        opens |= parts.are_bulleted(self.strings)
        number = np.cumsum(opens if self.continues is None else opens & ~self.continues)
        return number - number[self.layout.offsets[self.layout.owner]]

    @cached_property
    def leans(self) -> np.ndarray:
        """Whether each sentence depends on the one before it. Invalid after `filter`."""
        follows = (np.diff(self.part, prepend=0) == 0) & (self.layout.position > 0)
        return follows & parts.are_leaning(self.plain)

    def filter(self, keep: np.ndarray) -> Sentences:
        if keep.all():
            return self
        return Sentences(self.texts, self.spans[keep], self.layout.filter(keep), self.rewritings)

    def divided(self, cuts: Mapping[int, Iterable[Span]]) -> tuple[Self, np.ndarray, np.ndarray]:
        """With a row for each of the `cuts` of some sentences, and for each stretch between them.

        Also gives each row's sentence, and whether it is one of the cuts.
        """
        pieces = []
        counts = np.ones(len(self.spans), np.intp)
        for at, spans in cuts.items():
            text, (first, stop) = self.texts[self.layout.owner[at]], self.spans[at].tolist()
            stretches = enumerate(pairwise([first, *chain.from_iterable(spans), stop]))
            own = [
                [*trimmed(text, start, end), number % 2]
                for number, (start, end) in stretches
                if number % 2 or _WORDS.search(text, start, end)
            ]
            own[0][0], own[-1][1] = first, stop  # a bullet or a stop is no row of its own
            pieces += own
            counts[at] = len(own)
        by_sentence = Ragged(counts)
        table = np.c_[self.spans, np.zeros_like(counts)][by_sentence.owner]
        table[is_piece := np.isin(by_sentence.owner, list(cuts))] = pieces
        layout, continues = Ragged(self.layout.sum(counts)), by_sentence.position > 0
        rows = replace(self, spans=table[:, :2], layout=layout, continues=continues)
        if self.rewritings is not None:  # the way back is slow, so take it only for the pieces
            theirs = self.originals.spans[by_sentence.owner]
            theirs[is_piece] = rows.filter(is_piece).originals.spans
            vars(rows)["originals"] = Sentences(self.originals.texts, theirs, layout)
        return rows, by_sentence.owner, table[:, 2] == 1

    def rejoined(self, keep: np.ndarray) -> tuple[Sentences, np.ndarray]:
        """Whole sentences, with `CUT` for the pieces not in `keep`; and which have a kept piece."""
        if self.continues is None or not self.continues.any():
            return self, keep
        pieces = Ragged.starting_at(~self.continues)
        kept = pieces.sum(keep) > 0
        is_cut, is_last = ~keep & kept[pieces.owner], ~np.r_[self.continues[1:], False]
        opens = is_cut & ~(self.continues & np.roll(is_cut, 1))
        closes = is_cut & (is_last | ~np.roll(is_cut, -1))
        edits: dict[int, list[Edit]] = {}
        for first, last in zip(np.flatnonzero(opens), np.flatnonzero(closes), strict=True):
            owner = self.layout.owner[first]
            text, start, end = self.texts[owner], self.spans[first, 0], self.spans[last, 1]
            if words := _WORDS.search(text, start, end):  # a sentence keeps its bullet and its stop
                start = start if self.continues[first] else words.start()
                end = words.end() if is_last[last] else end
            space = " " * (text[start] in ",;" and bool(self.continues[first]))
            edits.setdefault(owner, []).append(Edit(int(start), int(end), space + CUT))
        texts, layout = list(self.texts), self.layout.filter(~self.continues)
        spans = np.c_[self.spans[~self.continues, 0], self.spans[is_last, 1]]
        for owner, own in edits.items():
            marked = Rewriting(texts[owner], texts[owner]).edited(own)
            rows = slice(*layout.offsets[owner : owner + 2])
            texts[owner] = marked.text
            spans[rows] = [marked.new_span(*span) for span in spans[rows].tolist()]
        return Sentences(texts, spans, layout), kept

    def join(self, keep: np.ndarray, splitter: Splitter, marker: str | None = None) -> list[str]:
        """One summary for each text, of the sentences in `keep`."""
        whole, keep = self.rejoined(keep)
        # Text by text: so many pairs at once would set off Python's garbage collector.
        starts, ends, fates = (whole._by_text(one.tolist()) for one in (*whole.spans.T, keep))
        spans = ([*zip(*own, strict=True)] for own in zip(starts, ends, strict=True))
        kept = ([*compress(count(), own)] for own in fates)
        return [*map(join, whole.texts, spans, kept, repeat(splitter), repeat(marker))]

    def _by_text(self, values: list[Any]) -> Iterator[list[Any]]:
        return (values[a:b] for a, b in pairwise(self.layout.offsets.tolist()))


def _array(spans: Iterable[Span]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(spans), np.intp).reshape(-1, 2)
