"""Sentences as numbered words, so that the work on a word is done once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A word here is whatever stands between two spaces."""

    distinct: pa.Array  # each word once
    numbers: np.ndarray  # of each sentence's words, in order
    layout: Ragged

    @classmethod
    def of(cls, sentences: Sequence[str]) -> Vocabulary:
        # As bytes, since Arrow's strings cannot hold a lone surrogate.
        encoded = [sentence.encode("utf-8", "surrogatepass") for sentence in sentences]
        return cls.of_array(pa.array(encoded, pa.large_binary()))

    @classmethod
    def of_array(cls, sentences: pa.Array) -> Vocabulary:
        split = pc.split_pattern(sentences, " ")
        found = split.flatten().dictionary_encode()
        layout = Ragged(np.diff(split.offsets.to_numpy()))
        return cls(found.dictionary, found.indices.to_numpy(), layout)

    @cached_property
    def words(self) -> list[str]:
        encoded = self.distinct.cast(pa.large_binary()).to_pylist()
        return [word.decode("utf-8", "surrogatepass") for word in encoded]

    def spell(self, pieces: np.ndarray, counts: np.ndarray) -> tuple[Ragged, np.ndarray]:
        """Each sentence's pieces, from those of `words` and how many each word has."""
        by_word, places = Ragged(counts).take(self.numbers)
        return Ragged(np.diff(by_word.offsets[self.layout.offsets])), pieces[places]
