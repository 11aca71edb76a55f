"""The published rule: keep a sentence where softmax(U) - alpha * softmax(D) is not negative."""

from __future__ import annotations

import numpy as np

from skfairsum._ragged import Ragged
from skfairsum.selection.fates import SCORE, Fates

_ROUNDING = 1e-9


def select(attributions: np.ndarray, layout: Ragged, alpha: float) -> Fates:
    utility, discrimination = layout.softmax(attributions).T
    score = utility - alpha * discrimination
    return Fates(utility, discrimination, score, score >= -_ROUNDING, np.full(len(score), SCORE))
