"""Texts as counts of words and of character n-grams, for fresh models to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property
from skfairsum._core.vocabulary import Vocabulary
from skfairsum.text.words import WORD, count_words

_GRAM = 4


@dataclass(frozen=True, eq=False)
class Bags:
    texts: Sequence[str]
    marker: str | None = None  # of a cut: it is no word, but its characters are there to be seen

    @cached_property
    def n_words(self) -> np.ndarray:
        return count_words(self.unmarked)

    @cached_property
    def unmarked(self) -> Sequence[str]:
        marker = self.marker
        return [text.replace(marker, " ") for text in self.texts] if marker else self.texts

    @cached_property
    def words(self) -> tuple[Any, np.ndarray]:
        """Counts of single words, and what they are."""
        layout, numbers, names = self._running_words
        return _count(layout.owner, numbers, len(layout), len(names)), names

    @cached_property
    def phrases(self) -> tuple[Any, np.ndarray]:
        """Counts of the words and pairs of words that two texts share, and what they are."""
        (layout, numbers, names), (singles, _) = self._running_words, self.words
        follows = np.flatnonzero(layout.position > 0)
        codes, pairs = pd.factorize(numbers[follows - 1] * len(names) + numbers[follows])
        counts = _count(layout.owner[follows], codes, len(layout), len(pairs))
        are_shared, pairs_are_shared = text_frequency(singles) > 1, text_frequency(counts) > 1
        are_shared[0] = True  # a model needs a column
        first, second = np.divmod(pairs[pairs_are_shared], len(names))
        return (
            sparse.hstack([singles[:, are_shared], counts[:, pairs_are_shared]], "csr"),
            np.concatenate([names[are_shared], names[first] + " " + names[second]]),
        )

    @cached_property
    def characters(self) -> Any:
        """Counts of 4-grams between spaces, with their case and punctuation."""
        tokens = _tokens(self.texts)
        padded = (f" {token} " for token in tokens.words)
        grams = [[p[at : at + _GRAM] for at in range(max(len(p) - _GRAM + 1, 1))] for p in padded]
        layout, numbers, names = _numbered(grams)
        by_text = _count(tokens.layout.owner, tokens.numbers, len(self.texts), len(grams))
        return by_text @ _count(layout.owner, numbers, len(grams), len(names))

    @cached_property
    def _running_words(self) -> tuple[Ragged, np.ndarray, np.ndarray]:
        tokens = _tokens(self.unmarked)
        within, numbers, names = _numbered([WORD.findall(token.lower()) for token in tokens.words])
        return *tokens.spell(numbers, within.counts), names


def _tokens(texts: Sequence[str]) -> Vocabulary:
    """Cutting up each distinct token once is several times as fast as cutting up the texts."""
    return Vocabulary.of([" ".join(text.split()) for text in texts])


def _numbered(pieces: list[list[str]]) -> tuple[Ragged, np.ndarray, np.ndarray]:
    """How many pieces each list has, their numbers, and the distinct pieces: at least one."""
    known: dict[str, int] = {}
    numbers = np.array([known.setdefault(p, len(known)) for p in chain(*pieces)], np.int64)
    return Ragged(np.array([*map(len, pieces)])), numbers, np.array([*known] or [""], object)


def _count(rows: np.ndarray, columns: np.ndarray, n_rows: int, n_columns: int) -> Any:
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_matrix((ones, (rows, columns)), (n_rows, n_columns))


def text_frequency(counts: Any) -> np.ndarray:
    """In how many texts each column occurs."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def tfidf(counts: Any, rows: np.ndarray, most_features: int | None = None) -> Any:
    """TF-IDF of all texts, with the vocabulary and the weights of the texts numbered `rows`."""
    frequency = text_frequency(counts[rows])
    n_common = max(np.sum(frequency >= np.clip(len(rows) // 600, 2, 5)), 1)
    columns = np.argsort(-frequency, kind="stable")[: min(n_common, most_features or n_common)]
    counts = counts[:, np.sort(columns)]
    return TfidfTransformer(sublinear_tf=True).fit(counts[rows]).transform(counts)
