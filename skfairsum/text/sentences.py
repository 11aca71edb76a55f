"""The sentences of many texts, held flat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from skfairsum._ragged import Ragged
from skfairsum.text.joining import join
from skfairsum.text.splitting import Splitter


@dataclass(frozen=True, eq=False)
class Sentences:
    """Texts, and the (start, end) of each of their sentences."""

    texts: Sequence[str]
    spans: np.ndarray
    layout: Ragged

    @classmethod
    def split(cls, texts: Sequence[str], splitter: Splitter) -> Sentences:
        found = [splitter(text) for text in texts]
        edges = np.fromiter(chain.from_iterable(chain.from_iterable(found)), np.intp)
        return cls(texts, edges.reshape(-1, 2), Ragged(np.array([*map(len, found)], np.intp)))

    @cached_property
    def strings(self) -> list[str]:
        owners, (starts, ends) = self.layout.owner.tolist(), self.spans.T.tolist()
        return [self.texts[i][a:b] for i, a, b in zip(owners, starts, ends, strict=True)]

    def filter(self, keep: np.ndarray) -> Sentences:
        if keep.all():
            return self
        return Sentences(self.texts, self.spans[keep], self.layout.filter(keep))

    def join(self, keep: np.ndarray, splitter: Splitter) -> list[str]:
        """One summary for each text, of the sentences in `keep`."""
        offsets = self.layout.offsets.tolist()
        return [
            join(text, self.spans[a:b].tolist(), np.flatnonzero(keep[a:b]).tolist(), splitter)
            for text, a, b in zip(self.texts, offsets[:-1], offsets[1:], strict=True)
        ]
