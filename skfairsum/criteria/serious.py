"""The serious remarks among sentences, by the built-in criteria."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from skfairsum.criteria.file import builtin_keep
from skfairsum.criteria.matching import Criteria


def serious_remarks(sentences: Sequence[str]) -> np.ndarray:
    """For each sentence in plain spelling, the first keep criterion that matches, or None."""
    sentences = list(sentences)
    return _criteria().match_forms(sentences, np.arange(len(sentences)), len(sentences)).names


@cache
def _criteria() -> Criteria:
    return Criteria.of(builtin_keep(), None)
