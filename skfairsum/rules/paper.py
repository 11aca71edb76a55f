"""The published rule: keep a sentence where softmax(U) - alpha * softmax(D) is not negative."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from skfairsum._core.warn import warn
from skfairsum.rules.base import Request, Rule
from skfairsum.rules.corpus import Corpus
from skfairsum.rules.probes.giveaways import giveaway_probe
from skfairsum.rules.probes.ridge import Design, sizes
from skfairsum.rules.selection import Reason, Selection
from skfairsum.rules.training import Training

_ROUNDING = 1e-9
_LENIENCY_FOR_RATINGS, _LENIENCY_IF_SHORT = 0.05, 0.3
_LONG_TEXT = 500  # sentences


@dataclass(frozen=True)
class PaperRule(Rule):
    """All that it learns is in the network."""

    needs_network = True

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
        return self._decide(corpus, request)

    def _decide(self, corpus: Corpus, request: Request) -> Selection:
        utility, discrimination = corpus.sentences.layout.softmax(request.attributions(corpus)).T
        return _by_score(utility, discrimination, request.alpha)


@dataclass(frozen=True, eq=False)
class GuardedPaperRule(PaperRule):
    """Drops the giveaways first, and applies the published rule to the rest.

    The network does not read them, or a dropped trigger would still choose the sentences that stay.
    """

    phrases: np.ndarray
    idf: np.ndarray
    giveaway_probe: np.ndarray
    leniency: float  # the part of softmax(D) that counts against no sentence

    ARRAYS: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "phrases": ("phrases",),
        "idf": ("phrases",),
        "giveaway_probe": ("features", "group columns"),
        "leniency": (),
    }

    @classmethod
    def fit(cls, training: Training, request: Request) -> Self:
        design = training.design
        probe = training.remembered(
            "giveaways", None, lambda: giveaway_probe(design, training.probed_group)
        )
        # A rating rests on all sentences alike, so with no leniency half of each text would go.
        least = _LENIENCY_FOR_RATINGS if training.decision.n_outputs == 1 else 0
        leniency = max(least, _LENIENCY_IF_SHORT * training.brevity)
        return cls(design.phrases, design.idf, probe, float(leniency))

    @property
    def is_sound(self) -> bool:
        return 0 <= self.leniency < 1

    def _decide(self, corpus: Corpus, request: Request) -> Selection:
        design = Design(corpus.features, self.phrases, self.idf)
        giving_away = np.square(sizes(design.evidence(self.giveaway_probe).astype(float)))
        free = request.alpha * giving_away <= 1
        shares = np.column_stack([np.zeros_like(giving_away), giving_away])
        rest = corpus.sentences.layout.filter(free)
        shares[free] = rest.softmax(request.attributions(corpus, free)) * [1, 1 - self.leniency]
        selection = _by_score(shares[:, 0], shares[:, 1], request.alpha)
        reason = np.where(free, selection.reason, Reason.GIVEAWAY)
        return replace(selection, reason=reason, giveaway=giving_away > 1)


def _by_score(utility: np.ndarray, discrimination: np.ndarray, alpha: float) -> Selection:
    score = utility - alpha * discrimination
    n = len(score)
    reason, giveaway, tone = np.full(n, Reason.SCORE), np.zeros(n, bool), np.empty((n, 0))
    return Selection(utility, discrimination, score, score >= -_ROUNDING, reason, giveaway, tone)
