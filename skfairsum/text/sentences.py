"""The sentences of many texts, held flat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from skfairsum._core.lazy import cached_property
from skfairsum._core.ragged import Ragged
from skfairsum.text import parts
from skfairsum.text.joining import join
from skfairsum.text.rewriting import Rewriting
from skfairsum.text.splitting import Splitter
from skfairsum.text.words import count_words


@dataclass(frozen=True, eq=False)
class Sentences:
    """Texts, and the (start, end) of each of their sentences."""

    texts: Sequence[str]
    spans: np.ndarray
    layout: Ragged
    rewritings: Sequence[Rewriting] | None = None  # where `texts` are scrubbed

    @classmethod
    def split(cls, texts: Sequence[str], splitter: Splitter) -> Sentences:
        found = [splitter(text) for text in texts]
        edges = np.fromiter(chain.from_iterable(chain.from_iterable(found)), np.intp)
        return cls(texts, edges.reshape(-1, 2), Ragged(np.array([*map(len, found)], np.intp)))

    @cached_property
    def strings(self) -> list[str]:
        owners, (starts, ends) = self.layout.owner.tolist(), self.spans.T.tolist()
        return [self.texts[i][a:b] for i, a, b in zip(owners, starts, ends, strict=True)]

    @cached_property
    def n_words(self) -> np.ndarray:
        return count_words(self.strings)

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
        """Every form of a sentence that a criterion should see, and the sentence of each."""
        pairs = zip(self.strings, self.originals.strings, strict=True)
        # A line wrap or a second space must not hide a phrase from its pattern.
        forms = [dict.fromkeys([*pair, *(" ".join(s.split()) for s in pair)]) for pair in pairs]
        return list(chain(*forms)), np.repeat(np.arange(len(forms)), [*map(len, forms)] or 0)

    @cached_property
    def part(self) -> np.ndarray:
        """Each sentence's part, counted from 0 in its text. Ask before filtering."""
        owners, (starts, ends) = self.layout.owner.tolist(), self.spans.T.tolist()
        gaps = (self.texts[i][a:b] for i, a, b in zip(owners, [0, *ends], starts, strict=False))
        count = np.cumsum(np.fromiter(map(parts.opens_part, gaps, self.strings), bool))
        return count - count[self.layout.offsets[self.layout.owner]]

    @cached_property
    def leans(self) -> np.ndarray:
        """Whether each sentence leans on the one before it, in its part. Ask before filtering."""
        follows = (np.diff(self.part, prepend=0) == 0) & (self.layout.position > 0)
        return follows & np.fromiter(map(parts.leans, self.strings), bool)

    def filter(self, keep: np.ndarray) -> Sentences:
        if keep.all():
            return self
        return Sentences(self.texts, self.spans[keep], self.layout.filter(keep), self.rewritings)

    def join(self, keep: np.ndarray, splitter: Splitter, marker: str | None = None) -> list[str]:
        """One summary for each text, of the sentences in `keep`."""
        offsets = self.layout.offsets.tolist()
        return [
            join(
                text, self.spans[a:b].tolist(), np.flatnonzero(keep[a:b]).tolist(), splitter, marker
            )
            for text, a, b in zip(self.texts, offsets[:-1], offsets[1:], strict=True)
        ]
