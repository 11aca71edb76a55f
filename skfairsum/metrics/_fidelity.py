"""How well summaries represent their texts: parts quoted, sentences left dangling, and tone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import serial_blas
from skfairsum._core.targets import Decisions
from skfairsum.metrics._bags import Bags, text_frequency
from skfairsum.text.sentences import Sentences
from skfairsum.text.words import WORD

_FEWEST_WORDS = 3  # that make a part, or a quote of one
_MOSTLY = 0.8


class Quotes(NamedTuple):
    """Counts for each text."""

    parts: np.ndarray
    quoted: np.ndarray
    leaning: np.ndarray  # kept sentences that lean on the one before
    dangling: np.ndarray  # those of them that lost it

    @classmethod
    def of(cls, sentences: Sentences, kept: np.ndarray) -> Quotes:
        layout = sentences.layout
        opens = (layout.position == 0) | (np.diff(sentences.part, prepend=0) != 0)
        parts, texts = Ragged.starting_at(opens), layout.filter(opens)
        leaning = sentences.leans & kept
        return cls(
            texts.sum(parts.sum(sentences.n_words) >= _FEWEST_WORDS),
            texts.sum(parts.sum(sentences.n_words * kept) >= _FEWEST_WORDS),
            layout.sum(leaning),
            layout.sum(leaning & ~np.roll(kept, 1)),
        )

    @classmethod
    def alike(cls, n_texts: int, quoted: float, dangling: float = 0) -> Quotes:
        """For texts that are all whole or all empty; NaN where nothing can be told."""
        return cls(*(np.full(n_texts, count) for count in (1, quoted, 1, dangling)))


def find_kept(sentences: Sentences, summaries: Sequence[str]) -> np.ndarray | None:
    """Which sentences some summaries quote; None if they are mostly in other words."""
    kept = np.zeros(len(sentences.strings), bool)
    wanted = [_spaced(sentence) for sentence in sentences.strings]
    n_words = n_left = 0
    for number, summary in enumerate(map(_spaced, summaries)):
        n_words += len(summary.split())
        own = range(*sentences.layout.offsets[number : number + 2])
        # The longest go first, so that "Great." is not found within "Great teacher."
        for at in sorted(own, key=lambda at: -len(wanted[at])):
            if wanted[at].strip() and wanted[at] in summary:
                kept[at], summary = True, summary.replace(wanted[at], " \n ", 1)
        n_left += len(summary.split())
    return kept if n_words - n_left >= _MOSTLY * n_words else None


def _spaced(text: str) -> str:
    return f" {' '.join(WORD.findall(text.lower()))} "


def tone_errors(
    texts: Bags, summaries: Bags, decisions: Decisions, train: np.ndarray
) -> np.ndarray:
    """How far each summary's tone is from its text's: in rating points, or in a probability.

    A fresh model learns from the texts numbered `train` what decision each word speaks for. It
    reads a summary as if the whole text were worded like it, so brevity alone is no error.
    """
    counts, vocabulary = texts.words
    idf = np.log((1 + len(train)) / (1 + text_frequency(counts[train]))) + 1
    weighted = counts @ sparse.diags(idf)
    norms = np.maximum(sparse.linalg.norm(weighted, axis=1), 1)
    values = decisions.values[train]
    targets = values[:, None] if decisions.are_ratings else pd.get_dummies(values, dtype=float)
    limits = (values.min(), values.max()) if decisions.are_ratings else (0, 1)
    with serial_blas:
        model = Ridge(0.5).fit((sparse.diags(1 / norms) @ weighted)[train], targets)
    weights = pd.DataFrame(np.atleast_2d(model.coef_).T * idf[:, None], vocabulary)

    def tone(bags: Bags) -> np.ndarray:
        counts, words = bags.words
        per_word = counts @ weights.reindex(words, fill_value=0).to_numpy()
        per_word /= np.maximum(bags.n_words, 1)[:, None]
        return (per_word * (texts.n_words / norms)[:, None] + model.intercept_).clip(*limits)

    return np.abs(tone(summaries) - tone(texts)).max(axis=1)
