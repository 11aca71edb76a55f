"""The words of a sentence that told a fitted rule most about the group."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from skfairsum._core.ragged import Ragged
from skfairsum.rules.probes.features import _phrases
from skfairsum.text.spelling import plain
from skfairsum.text.words import WORD, word_set

_MOST = 3
_LEAST_SHARE = 0.25  # of the evidence from all of the sentence's words
# Naming these would tell a reader nothing.
_EMPTY = ENGLISH_STOP_WORDS - word_set("he him his himself she her hers herself")


def hints(rule: Any, sentences: Sequence[str], originals: Sequence[str]) -> list[list[str]]:
    """For each sentence as the rule read it, its writer's words that carry most of its evidence.

    Only the first probe's weights on phrases are read, not those on a sentence's vector. A rule
    that has no probes gives none.
    """
    if not sentences or not len(getattr(rule, "phrases", ())):
        return [[] for _ in sentences]
    spelled = [plain(sentence) for sentence in sentences]
    rows, hashes = _phrases(spelled, 0)
    hashes = hashes[np.argsort(rows, kind="stable")]  # a sentence's words, and then its pairs
    layout = Ragged(np.bincount(rows, minlength=len(sentences)))
    at = np.minimum(np.searchsorted(rule.phrases, hashes), len(rule.phrases) - 1)
    evidence = rule.group_probes[at, 0] * (rule.idf[at] * (rule.phrases[at] == hashes))[:, None]
    totals = layout.sum(evidence)[layout.owner]
    shares = (evidence * totals).sum(axis=1) / np.maximum(np.square(totals).sum(axis=1), 1e-30)
    by_sentence = np.split(shares, layout.offsets[1:-1])
    return list(map(_strongest, spelled, originals, by_sentence))


def _strongest(sentence: str, original: str, shares: np.ndarray) -> list[str]:
    words = WORD.findall(sentence.lower())
    alone, halves = shares[: len(words)].tolist(), [0, *(shares[len(words) :] / 2).tolist(), 0]
    by_word: Counter[str] = Counter()
    for at, word in enumerate(words):
        by_word[word] += alone[at] + halves[at] + halves[at + 1]
    named = {word for word in WORD.findall(plain(original).lower()) if word not in _EMPTY}
    strong = [word for word, share in by_word.most_common() if share >= _LEAST_SHARE]
    return [word for word in strong if word in named and not _is_ending(word)][:_MOST]


def _is_ending(word: str) -> bool:
    """What an apostrophe leaves, as of "she'll"."""
    return word in ("ll", "ve") or (len(word) == 1 and word.isascii())
