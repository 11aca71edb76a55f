"""The sentences of a batch of texts, as one array of spans."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, pairwise, repeat
from operator import contains
from typing import Self, TypeVar

import numpy as np

from skfairsum._core.limits import MAX_SENTENCES, TextLimitError
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property
from skfairsum.text import parts
from skfairsum.text.joining import join
from skfairsum.text.rewriting import Edit, Rewriting, Span
from skfairsum.text.spelling import plain_lines
from skfairsum.text.splitting import Splitter, trimmed
from skfairsum.text.words import count_plain_words

Value = TypeVar("Value")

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
        edges: list[int] = []
        counts = np.zeros(len(texts), np.intp)
        for number, spans in enumerate(map(splitter, texts)):
            if len(spans) > MAX_SENTENCES:
                excess = f"has {len(spans):,} sentences, over the limit of {MAX_SENTENCES:,}"
                raise TextLimitError(first_row + number, excess)
            edges += chain.from_iterable(spans)
            counts[number] = len(spans)
        return cls(texts, np.array(edges, np.intp).reshape(-1, 2), Ragged(counts))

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
        places = zip(self.layout.owner.tolist(), self.spans.tolist(), strict=True)
        spans = [self.rewritings[text].original_span(*span) for text, span in places]
        texts = [rewriting.original for rewriting in self.rewritings]
        return Sentences(texts, np.array(spans, np.intp).reshape(-1, 2), self.layout)

    @cached_property
    def wordings(self) -> tuple[list[str], np.ndarray]:
        """Each sentence as scrubbed and as written, raw and plain; and each form's sentence."""
        theirs = self.originals
        found = zip(self.plain, self.strings, theirs.plain, theirs.strings, strict=True)
        forms = [*map(dict.fromkeys, found)]
        return list(chain(*forms)), np.repeat(np.arange(len(forms)), [*map(len, forms)] or 0)

    @cached_property
    def part(self) -> np.ndarray:
        """Each sentence's paragraph or bullet, from 0 in its text. Invalid after `filter`."""
        owners, (starts, ends) = self.layout.owner.tolist(), self.spans.T.tolist()
        gaps = [self.texts[i][a:b] for i, a, b in zip(owners, [0, *ends], starts, strict=False)]
        opens = parts.are_breaks(gaps)
        for text in set(compress(owners, map(contains, self.strings, repeat("\n")))):
            rows = slice(*self.layout.offsets[text : text + 2])
            opens[rows] &= ~parts.follow_wraps(self.texts[text], self.spans[rows])
        opens |= parts.match(parts.BULLETED, self.plain)
        count = np.cumsum(opens if self.continues is None else opens & ~self.continues)
        return count - count[self.layout.offsets[self.layout.owner]]

    @cached_property
    def leans(self) -> np.ndarray:
        """Whether each sentence depends on the one before it. Invalid after `filter`."""
        follows = (np.diff(self.part, prepend=0) == 0) & (self.layout.position > 0)
        return follows & parts.match(parts.LEANING, self.plain)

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
                [*trimmed(text, start, end)[0], number % 2]
                for number, (start, end) in stretches
                if number % 2 or _WORDS.search(text, start, end)
            ]
            own[0][0], own[-1][1] = first, stop  # a bullet or a stop is no row of its own
            pieces += own
            counts[at] = len(own)
        by_sentence = Ragged(counts)
        table = np.c_[self.spans, np.zeros_like(counts)][by_sentence.owner]
        table[np.isin(by_sentence.owner, list(cuts))] = pieces
        layout, continues = Ragged(self.layout.sum(counts)), by_sentence.position > 0
        rows = replace(self, spans=table[:, :2], layout=layout, continues=continues)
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
            edits.setdefault(owner, []).append(Edit(start, end, space + CUT))
        texts, layout = list(self.texts), self.layout.filter(~self.continues)
        spans = np.c_[self.spans[~self.continues, 0], self.spans[is_last, 1]]
        for owner, own in edits.items():
            marked = Rewriting(texts[owner], texts[owner]).edited(own)
            rows = slice(*layout.offsets[owner : owner + 2])
            texts[owner], spans[rows] = marked.text, [marked.new_span(*s) for s in spans[rows]]
        return Sentences(texts, spans, layout), kept

    def join(self, keep: np.ndarray, splitter: Splitter, marker: str | None = None) -> list[str]:
        """One summary for each text, of the sentences in `keep`."""
        whole, keep = self.rejoined(keep)
        columns = (whole._by_text(column.tolist()) for column in (*whole.spans.T, keep))
        return [
            join(
                text,
                [*zip(starts, ends, strict=True)],
                [*compress(range(len(kept)), kept)],
                splitter,
                marker,
            )
            for text, starts, ends, kept in zip(whole.texts, *columns, strict=True)
        ]

    def _by_text(self, values: list[Value]) -> Iterator[list[Value]]:
        return (values[a:b] for a, b in pairwise(self.layout.offsets.tolist()))
