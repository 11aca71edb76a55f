"""The faithful rule. docs/method.md gives the reasons for each step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from skfairsum.rules.base import Request, Rule
from skfairsum.rules.corpus import Corpus
from skfairsum.rules.faithful.choice import Choice
from skfairsum.rules.faithful.fitted import Probes
from skfairsum.rules.faithful.rounds import first_round_signal, fit_probes
from skfairsum.rules.faithful.settings import FaithfulSettings
from skfairsum.rules.faithful.units import Outline
from skfairsum.rules.probes.ridge import Design, tones
from skfairsum.rules.selection import Selection
from skfairsum.rules.training import Training

FOR_NEW_FITS = FaithfulSettings()


@dataclass(frozen=True, eq=False)
class FaithfulRule(Probes, Rule):
    needs_network = False
    takes_length = True
    SETTINGS = FaithfulSettings
    ARRAYS: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "phrases": ("phrases",),
        "idf": ("phrases",),
        "giveaway_probe": ("features", "group columns"),
        "group_probes": ("features", "rounds", "group columns"),
        "decision_probe": ("features", "decision columns"),
        "usual_words": (),
    }

    @classmethod
    def fit(cls, training: Training, request: Request) -> Self:
        return training.remembered(
            "faithful rule", FOR_NEW_FITS, lambda: cls(**vars(fit_probes(training, FOR_NEW_FITS)))
        )

    @classmethod
    def beats_random(cls, training: Training) -> bool:
        """Its first probe learns from fewer texts than a plain one does."""
        return (
            super().beats_random(training)
            or training.remembered(
                "faithful signal", FOR_NEW_FITS, lambda: first_round_signal(training, FOR_NEW_FITS)
            ).beats_chance
        )

    def select(self, corpus: Corpus, request: Request) -> Selection:
        outline = Outline.of(corpus)
        evidence = self.evidence(Design(corpus.features, self.phrases, self.idf), outline.words)
        choice = Choice(outline, evidence, self.settings, request.alpha, request.length)
        return Selection(
            choice.utility,
            choice.discrimination,
            choice.score,
            choice.kept,
            choice.reason,
            choice.giveaway | (evidence.giving_away > 1),
            tones(outline.layout, evidence.decision, outline.words),
        )

    @property
    def is_sound(self) -> bool:
        return min(self.group_probes.shape[1], self.settings.telling_rounds, self.usual_words) >= 1
