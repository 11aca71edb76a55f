"""What summaries keep of their texts: parts, the thread of sentences, tone and phrases."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binom, false_discovery_control, hypergeom, norm
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import Ridge

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import serial_blas
from skfairsum._core.targets import Decisions, Labels
from skfairsum.metrics._bags import Bags, text_frequency
from skfairsum.text.sentences import Sentences
from skfairsum.text.words import WORD

_FEWEST_WORDS = 3  # that make a part, or a quote of one
_MOSTLY = 0.8
FEWEST_FOR_PHRASES = 100  # test texts, for a page to list any
_MIN_TEXTS = 5  # a rarer phrase could point to one person
_MOST_DROPPED, _MOST_REVEALING = 15, 8
_MIN_Z = 4.0  # thousands of phrases are tested, so a lower bar would list luck
_FALSE_DISCOVERIES = 0.05
# scikit-learn's list has words that do say something here, and lacks the pieces of contractions.
_TELLING = "he she him his her hers himself herself cry sincere serious thick thin fire interest"
_PIECES = "s t d m ll ve don doesn didn isn wasn won does did doing having just really"
_FILLERS = ENGLISH_STOP_WORDS.union(_PIECES.split()).difference(_TELLING.split())


class Quotes(NamedTuple):
    """Counts for each text, or one that stands for all; NaN where nothing can be told."""

    parts: np.ndarray | float = 1
    quoted: np.ndarray | float = 1
    leaning: np.ndarray | float = 1  # kept sentences that lean on the one before
    dangling: np.ndarray | float = 0  # those of them that lost it

    @classmethod
    def of(cls, sentences: Sentences, kept: np.ndarray) -> Self:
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


def dropped_phrases(full: Bags, summaries: Bags, rows: np.ndarray) -> pd.DataFrame:
    """Ranked by how far a phrase is dropped beyond the average, so that "the" does not lead.
    Those that luck would drop as often are left out."""
    before, after = (
        pd.Series(text_frequency(counts[rows]), phrases)
        for counts, phrases in (full.phrases, summaries.phrases)
    )
    before = before[before >= _MIN_TEXTS]
    dropped = (before - after.reindex(before.index, fill_value=0)).clip(lower=0)
    # A common phrase has many chances to survive in a text; compare like with like.
    peers = np.log2(before).astype(int)
    peers_dropped, peers_had = (one.groupby(peers).transform("sum") for one in (dropped, before))
    expected = before * peers_dropped / peers_had
    by_luck = false_discovery_control(binom.sf(dropped - 1, before, (expected / before).clip(0, 1)))
    excess = ((dropped - expected) / np.sqrt(expected + 1))[by_luck < _FALSE_DISCOVERIES]
    table = pd.DataFrame({"texts": before, "dropped_from": dropped, "share": dropped / before})
    return table.loc[_best(excess, _MOST_DROPPED)].rename_axis("phrase").reset_index()


def revealing_phrases(summaries: Bags, protected: Labels, rows: np.ndarray) -> pd.DataFrame:
    counts, phrases = summaries.phrases
    counts, codes = counts[rows], protected.codes[rows]
    overall, found = text_frequency(counts), []
    for code in np.unique(codes):
        n_in, n_out = np.sum(codes == code), np.sum(codes != code)
        within = text_frequency(counts[codes == code])
        inside, outside = within / n_in, (overall - within) / n_out
        # The arcsine keeps the test honest for rare phrases and small groups.
        contrast = 2 * (np.arcsin(np.sqrt(inside)) - np.arcsin(np.sqrt(outside)))
        z = contrast / np.sqrt(1 / n_in + 1 / n_out)
        at = np.flatnonzero((z > _MIN_Z) & (within >= _MIN_TEXTS))
        # In a handful of texts even the arcsine is too sure, so count the ways as well.
        at = at[hypergeom.sf(within[at] - 1, len(codes), overall[at], n_in) < norm.sf(_MIN_Z)]
        clear = pd.DataFrame({"z": z[at], "in": inside[at], "out": outside[at]}, phrases[at])
        for phrase in _best(clear["z"], _MOST_REVEALING):
            found.append((protected.names[code], phrase, *clear.loc[phrase, ["in", "out"]]))
    return pd.DataFrame(found, columns=["group", "phrase", "share_in_group", "share_in_others"])


def _best(scores: pd.Series, most: int) -> list[str]:
    """The phrases that score highest, less those with a filler or with a word of a better one."""
    chosen, used = [], set(_FILLERS)
    for phrase in scores.sort_values(ascending=False, kind="stable").index:
        if used.isdisjoint(phrase.split()):
            chosen.append(phrase)
            used.update(phrase.split())
    return chosen[:most]
