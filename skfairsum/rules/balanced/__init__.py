"""The balanced rule. docs/method.md gives the reasons for each step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from skfairsum.rules.balanced.choice import Chooser
from skfairsum.rules.balanced.rounds import fit_chooser
from skfairsum.rules.balanced.settings import BalancedSettings
from skfairsum.rules.base import Request, Rule
from skfairsum.rules.corpus import Corpus
from skfairsum.rules.selection import Selection
from skfairsum.rules.training import Training

FOR_NEW_FITS = BalancedSettings()


@dataclass(frozen=True, eq=False)
class BalancedRule(Chooser, Rule):
    needs_network = True
    SETTINGS = BalancedSettings
    ARRAYS: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "phrases": ("phrases",),
        "idf": ("phrases",),
        "group_probes": ("features", "probes", "group columns"),
        "text_probe": ("features", "decision columns"),
        "summary_probe": ("features", "decision columns"),
        "usual_text": ("decision columns",),
        "usual_summary": ("decision columns",),
        **dict.fromkeys(("cap", "gain", "typical", "giveaway", "firmness", "usual_share"), ()),
    }

    @classmethod
    def fit(cls, training: Training, request: Request) -> Self:
        utility = request.attributions(training.corpus)[training.sentences, 0]
        return training.remembered(
            "balanced rule",
            (utility, FOR_NEW_FITS),
            lambda: cls(**vars(fit_chooser(training, utility, FOR_NEW_FITS))),
        )

    def select(self, corpus: Corpus, request: Request) -> Selection:
        utility = request.attributions(corpus)[:, 0]
        evidence = self.evidence(corpus.features)
        return self.decide(evidence, utility, request.alpha, strength=request.strength)

    @property
    def is_sound(self) -> bool:
        has_all_rounds = self.group_probes.shape[1] == self.settings.n_rounds + 1
        divisors = (self.cap, self.typical, self.giveaway, self.firmness, self.settings.section)
        steps = (self.settings.n_rounds, self.settings.least_gain)  # or the search might not end
        return has_all_rounds and min(*divisors, *steps) > 0
