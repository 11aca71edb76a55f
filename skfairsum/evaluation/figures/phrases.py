"""The phrases that a summarizer drops most, and those that still give a group away."""

import numpy as np
import pandas as pd
from scipy.stats import binom, false_discovery_control, hypergeom, norm
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from skfairsum._core.targets import Labels
from skfairsum.metrics._bags import Bags, text_frequency

FEWEST_FOR_PHRASES = 100  # test texts, for a page to list any
_MIN_TEXTS = 5  # a rarer phrase could point to one person
_MOST_DROPPED, _MOST_REVEALING = 15, 8
_MIN_Z = 4.0  # thousands of phrases are tested, so a lower bar would list luck
_FALSE_DISCOVERIES = 0.05
# scikit-learn's list has words that do say something here, and lacks the pieces of contractions.
_TELLING = "he she him his her hers himself herself cry sincere serious thick thin fire interest"
_PIECES = "s t d m ll ve don doesn didn isn wasn won does did doing having just really"
_FILLERS = ENGLISH_STOP_WORDS.union(_PIECES.split()).difference(_TELLING.split())


def dropped_phrases(full: Bags, summaries: Bags, rows: np.ndarray) -> pd.DataFrame:
    """Ranked by how far a phrase is dropped beyond the average, so that "the" does not lead.
    Those that luck would drop as often are left out."""
    before, after = (_text_counts(bags, rows) for bags in (full, summaries))
    before = before[before >= _MIN_TEXTS]
    dropped = (before - after.reindex(before.index, fill_value=0)).clip(lower=0)
    # A common phrase has many chances to survive in a text; compare like with like.
    peers = np.log2(before).astype(int)
    expected = (
        before * dropped.groupby(peers).transform("sum") / before.groupby(peers).transform("sum")
    )
    by_luck = false_discovery_control(binom.sf(dropped - 1, before, (expected / before).clip(0, 1)))
    excess = ((dropped - expected) / np.sqrt(expected + 1))[by_luck < _FALSE_DISCOVERIES]
    table = pd.DataFrame({"texts": before, "dropped_from": dropped, "share": dropped / before})
    ranked = _without_overlaps(excess.sort_values(ascending=False, kind="stable"), _MOST_DROPPED)
    return table.loc[ranked].rename_axis("phrase").reset_index()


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
        z = pd.Series(contrast / np.sqrt(1 / n_in + 1 / n_out), phrases)
        clear = z[(z > _MIN_Z) & (within >= _MIN_TEXTS)].sort_values(ascending=False, kind="stable")
        at = z.index.get_indexer(clear.index)
        # In a handful of texts even the arcsine is too sure, so count the ways as well.
        clear = clear[hypergeom.sf(within[at] - 1, len(codes), overall[at], n_in) < norm.sf(_MIN_Z)]
        for at in z.index.get_indexer(_without_overlaps(clear, _MOST_REVEALING)):
            found.append((protected.names[code], phrases[at], inside[at], outside[at]))
    return pd.DataFrame(found, columns=["group", "phrase", "share_in_group", "share_in_others"])


def _text_counts(bags: Bags, rows: np.ndarray) -> pd.Series:
    counts, phrases = bags.phrases
    return pd.Series(text_frequency(counts[rows]), phrases)


def _without_overlaps(ranked: pd.Series, most: int) -> list[str]:
    """The best phrases, less those with a filler or with a word of a better one."""
    chosen: list[str] = []
    used: set[str] = set(_FILLERS)
    for phrase in ranked.index:
        if len(chosen) == most:
            break
        if used.isdisjoint(phrase.split()):
            chosen.append(phrase)
            used.update(phrase.split())
    return chosen
