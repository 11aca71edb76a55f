"""The sentences of a batch of texts, as one array of spans."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, pairwise, repeat
from operator import contains
from typing import TypeVar

import numpy as np

from skfairsum._core.limits import MAX_SENTENCES, TextLimitError
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property
from skfairsum.text import parts
from skfairsum.text.joining import join
from skfairsum.text.rewriting import Rewriting
from skfairsum.text.spelling import plain_lines
from skfairsum.text.splitting import Splitter
from skfairsum.text.words import count_plain_words

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Sentences:
    """Texts, and the (start, end) of each of their sentences."""

    texts: Sequence[str]
    spans: np.ndarray
    layout: Ragged
    rewritings: Sequence[Rewriting] | None = None  # where `texts` are scrubbed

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
        count = np.cumsum(opens | parts.match(parts.BULLETED, self.plain))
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

    def join(self, keep: np.ndarray, splitter: Splitter, marker: str | None = None) -> list[str]:
        """One summary for each text, of the sentences in `keep`."""
        columns = (self._by_text(column.tolist()) for column in (*self.spans.T, keep))
        return [
            join(
                text,
                [*zip(starts, ends, strict=True)],
                [*compress(range(len(kept)), kept)],
                splitter,
                marker,
            )
            for text, starts, ends, kept in zip(self.texts, *columns, strict=True)
        ]

    def _by_text(self, values: list[Value]) -> Iterator[list[Value]]:
        return (values[a:b] for a, b in pairwise(self.layout.offsets.tolist()))
