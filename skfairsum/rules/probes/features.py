"""What probes see of a sentence: its hashed words and word pairs, and its vector."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from skfairsum._core.ragged import Ragged, runs
from skfairsum._core.vocabulary import Vocabulary
from skfairsum.encoders._vectors import Vectors
from skfairsum.text.sentences import Sentences
from skfairsum.text.words import UNSPACED

_WORD = re.compile(f"[^\\W{UNSPACED}]+|[{UNSPACED}]")
# In ASCII one translation does the same: lower case, and a space for all that is in no word.
_ASCII_WORDS = bytes(c if _WORD.match(chr(c)) else ord(" ") for c in range(256)).lower()
_SENTENCES_PER_PASS = 32_768


@dataclass(frozen=True, eq=False)
class Features:
    hashes: np.ndarray  # sorted; one for each column of `counts`
    counts: Any  # a sparse row for each sentence
    vectors: Vectors

    @property
    def layout(self) -> Ragged:
        return self.vectors.layout

    @property
    def lengths(self) -> np.ndarray:
        """About each sentence's number of words, and never 0."""
        return (self.counts.sum(axis=1) + 1) / 2

    @classmethod
    def of(cls, sentences: Sentences, vectors: Vectors) -> Features:
        strings = sentences.plain
        passes = list(runs(np.ones(len(strings), int), _SENTENCES_PER_PASS)) or [slice(0, 0)]
        found = [_phrases(strings[run], run.start) for run in passes]
        rows, hashes = (np.concatenate(part) for part in zip(*found, strict=True))
        columns, distinct = pd.factorize(hashes, sort=True)
        counts = sparse.csr_array(
            (np.ones(len(rows), np.float32), (rows, columns.astype(np.int32))),
            shape=(len(strings), len(distinct)),
        )
        return cls(distinct, counts, vectors)

    def take(self, texts: np.ndarray) -> Features:
        """The features of some texts, given in order."""
        if len(texts) == len(self.layout):
            return self
        return Features(
            self.hashes, self.counts[self.layout.take(texts)[1]], self.vectors.take(texts)
        )


def _phrases(sentences: list[str], first_row: int) -> tuple[np.ndarray, np.ndarray]:
    """The sentence and the 32-bit hash of each word and each pair of adjacent words."""
    spaced = [
        sentence.encode().translate(_ASCII_WORDS)
        if sentence.isascii()
        else " ".join(_WORD.findall(sentence.lower())).encode()
        for sentence in sentences
    ]
    vocabulary = Vocabulary.of_array(pa.array(spaced, pa.large_binary()))
    hashes = np.fromiter(map(zlib.crc32, vocabulary.distinct.to_pylist()), np.uint32)
    is_word = pc.binary_length(vocabulary.distinct).to_numpy() > 0
    layout, hashes = vocabulary.spell(hashes[is_word], is_word.astype(np.intp))
    rows = (first_row + layout.owner).astype(np.int32)
    is_pair = rows[:-1] == rows[1:]
    pairs = hashes[:-1] * np.uint32(0x9E3779B1) + hashes[1:]
    return np.concatenate([rows, rows[1:][is_pair]]), np.concatenate([hashes, pairs[is_pair]])
