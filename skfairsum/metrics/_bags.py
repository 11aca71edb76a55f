"""Texts as counts of words and of character n-grams, for fresh models to learn from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer


@dataclass(frozen=True, eq=False)
class Bags:
    texts: Sequence[str]

    @cached_property
    def phrases(self) -> tuple[Any, np.ndarray]:
        """Counts of single words and of pairs, and what they are."""
        return _count(self.texts, ngram_range=(1, 2), token_pattern=r"\w+", min_df=2)

    @cached_property
    def characters(self) -> Any:
        """Counts of 4-grams within words, with their case and punctuation."""
        # Cutting up each distinct word once is several times as fast as cutting up the texts.
        words, names = _count(self.texts, analyzer=str.split)
        grams, _ = _count(names, analyzer="char_wb", ngram_range=(4, 4), lowercase=False)
        return (words @ grams).tocsr()

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each text's number of words and of characters."""
        return np.array([(len(text.split()), len(text)) for text in self.texts], float)


def _count(texts: Any, **options: Any) -> tuple[Any, np.ndarray]:
    vectorizer = CountVectorizer(dtype=np.float32, **options)
    try:
        return vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    except ValueError:  # no vocabulary: all are blank, or no word occurs twice
        return sparse.csr_matrix((len(texts), 1), dtype=np.float32), np.array([""], object)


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
