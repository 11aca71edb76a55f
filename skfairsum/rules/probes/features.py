"""What probes see of a sentence: its hashed words and word pairs, and its vector."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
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
_SPACED = re.sub(rb"[^\w\n\x80-\xff]", b" ", bytes(range(256))).lower()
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
        # One sort brings together each phrase's uses, and within those each sentence's.
        uses, counts = np.unique(np.concatenate(found), return_counts=True)
        hashes, rows = (uses >> 32).astype(np.uint32), uses.astype(np.int32)
        firsts = np.flatnonzero(np.r_[True, hashes[1:] != hashes[:-1]][: len(uses)])
        columns = counts.astype(np.float32), rows, np.r_[firsts, len(uses)].astype(np.int32)
        shape = len(strings), len(firsts)
        return cls(hashes[firsts], sparse.csc_array(columns, shape).tocsr(), vectors)

    def take(self, texts: np.ndarray) -> Features:
        """The features of some texts, given in order."""
        if len(texts) == len(self.layout):
            return self
        return Features(
            self.hashes, self.counts[self.layout.take(texts)[1]], self.vectors.take(texts)
        )


def _phrases(sentences: list[str], first_row: int) -> np.ndarray:
    """Each word and each pair of adjacent words: 32 bits of its hash, then 32 of its sentence."""
    lines = [
        one if one.isascii() and "\n" not in one else " ".join(_WORD.findall(one.lower()))
        for one in sentences
    ]
    spaced = pa.array(["\n".join(lines).encode().translate(_SPACED)], pa.large_binary())
    vocabulary = Vocabulary.of_array(pc.split_pattern(spaced, "\n").flatten())
    hashes = np.fromiter(map(zlib.crc32, vocabulary.distinct.to_pylist()), np.uint32)
    is_word = pc.binary_length(vocabulary.distinct).to_numpy() > 0
    layout, hashes = vocabulary.spell(hashes[is_word], is_word.astype(np.intp))
    rows = (first_row + layout.owner).astype(np.uint64)
    is_pair = rows[:-1] == rows[1:]
    pairs = hashes[:-1] * np.uint32(0x9E3779B1) + hashes[1:]
    return np.r_[hashes, pairs[is_pair]].astype(np.uint64) << 32 | np.r_[rows, rows[1:][is_pair]]
