"""How the fitted balanced rule weighs sentences and chooses among them."""

from dataclasses import dataclass

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum.rules.balanced.search import Search
from skfairsum.rules.balanced.settings import BalancedSettings
from skfairsum.rules.probes.features import Features
from skfairsum.rules.probes.ridge import Design, capped, reading, sizes, tones
from skfairsum.rules.selection import Reason, Selection


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the probes say of each sentence."""

    layout: Ragged
    length: np.ndarray
    group: np.ndarray  # sentences x probes x columns
    text: np.ndarray  # for the decision, by the probe of whole texts
    summary: np.ndarray  # for the decision, by the probe of summaries


@dataclass(frozen=True, eq=False)
class Chooser:
    """Arrays and numbers only. None depends on alpha, so changing that needs no refit."""

    phrases: np.ndarray
    idf: np.ndarray
    group_probes: np.ndarray  # features x probes x columns
    text_probe: np.ndarray
    summary_probe: np.ndarray
    usual_text: np.ndarray  # the mean reading of each decision probe
    usual_summary: np.ndarray
    cap: float  # the most that one sentence may count towards a summary's goal
    gain: float  # makes up for the cap
    typical: float  # the group evidence that outweighs a sentence of average utility
    giveaway: float  # the group evidence that no utility outweighs
    firmness: float  # how hard to balance, from 0.1 to 1
    usual_share: float  # of a text that is kept at alpha 1; 0 while that is not yet known
    settings: BalancedSettings = BalancedSettings()  # noqa: RUF009 (for pickles that have none)

    def evidence(self, features: Features) -> Evidence:
        design = Design(features, self.phrases, self.idf)
        n_features, *shape = self.group_probes.shape
        probes = [self.group_probes.reshape(n_features, -1), self.text_probe, self.summary_probe]
        ends = np.cumsum([probe.shape[1] for probe in probes])
        group, text, summary = np.hsplit(design.evidence(np.hstack(probes)), ends[:-1])
        group = group.reshape(len(group), *shape)
        return Evidence(features.layout, features.lengths, group, text, summary)

    def decide(
        self,
        evidence: Evidence,
        attributions: np.ndarray,
        alpha: float,
        balance: bool = True,
        strength: float = 1.0,
    ) -> Selection:
        """`strength` scales alpha for all sentences but the giveaways."""
        layout, size = evidence.layout, np.abs(attributions).astype(float) + 1e-12
        utility = (1 + size / layout.mean(size)[layout.owner]) / 2
        telling = sizes(evidence.group[:, : self.settings.n_rounds])
        giving_away = np.square(telling[:, 0] / self.giveaway)
        discrimination = np.maximum(
            strength * telling.max(axis=1) / self.typical, utility * giving_away
        )
        score = utility - alpha * discrimination
        kept = score >= 0
        if alpha > 0:
            free = alpha * giving_away <= 1
            search = self._search(evidence, free, score, alpha * strength, balance)
            kept[free] = search.descend(kept[free])
        reason = np.where(kept == (score >= 0), Reason.SCORE, Reason.BALANCE)
        tone = tones(layout, evidence.text, evidence.length)
        return Selection(utility, discrimination, score, kept, reason, giving_away > 1, tone)

    def _search(
        self, evidence: Evidence, free: np.ndarray, score: np.ndarray, alpha: float, balance: bool
    ) -> Search:
        settings = self.settings
        layout = Ragged.starting_at(evidence.layout.filter(free).position % settings.section == 0)
        group = np.hstack(list(evidence.group[free].swapaxes(0, 1)))
        pull = np.sqrt(settings.balance_weight * self.firmness * alpha)
        # These fade with alpha, so that a small alpha cuts little.
        grip = np.sqrt(self.firmness) * min(settings.n_rounds * alpha, 1)
        hold = np.sqrt(settings.drift_weight) * grip
        goal = reading(layout, capped(evidence.text[free], self.cap)) - self.usual_text
        # Like shares of all texts are like shares of all groups. A lone sentence has no share.
        evenness = np.sqrt(settings.length_weight * (1 - 1 / layout.counts)) * grip
        evenness *= self.usual_share > 0
        length = evidence.length[free]
        return Search(
            settings,
            layout,
            group=group * pull if balance else group[:, :0],
            decision=evidence.summary[free] * hold,
            length=length * (evenness / layout.sum(length))[layout.owner],
            value=settings.score_weight * score[free] / layout.counts[layout.owner],
            usual=self.usual_summary * hold,
            goal=goal * (self.gain * settings.clarity * hold),
            wanted_length=evenness * self.usual_share**alpha,
        )
