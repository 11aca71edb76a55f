"""The published rule: keep a sentence where softmax(U) - alpha * softmax(D) is not negative."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from skfairsum._core.warn import warn
from skfairsum.rules.base import Request, Rule
from skfairsum.rules.corpus import Corpus
from skfairsum.rules.selection import Reason, Selection
from skfairsum.rules.training import Training

_ROUNDING = 1e-9
_LONG_TEXT = 500  # sentences


@dataclass(frozen=True)
class PaperRule(Rule):
    """All that it learns is in the network."""

    needs_network = True
    cross_fits = False  # as published

    @classmethod
    def fit(cls, training: Training, request: Request) -> Self:
        return cls()

    def warn_of(self, training: Training) -> None:
        if np.mean(training.corpus.sentences.layout.counts[training.rows] == 1) > 0.5:
            warn(
                "Most texts have only one sentence, and the paper's rule keeps such a text up to "
                'alpha 1 and empties it beyond. Use selection="balanced", or merge the texts '
                "about each subject."
            )

    def select(self, corpus: Corpus, request: Request) -> Selection:
        layout = corpus.sentences.layout
        if request.alpha and (layout.counts > _LONG_TEXT).any():
            warn(
                f"A text has over {_LONG_TEXT} sentences, and the paper's rule cuts little from "
                'one so long. Use selection="faithful" or "balanced", or split the text.'
            )
        utility, discrimination = layout.softmax(request.attributions(corpus)).T
        score = utility - request.alpha * discrimination
        n = len(score)
        reason, giveaway, tone = np.full(n, Reason.SCORE), np.zeros(n, bool), np.empty((n, 0))
        return Selection(
            utility, discrimination, score, score >= -_ROUNDING, reason, giveaway, tone
        )
