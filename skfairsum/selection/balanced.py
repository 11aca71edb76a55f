"""The balanced rule, once fitted. docs/method.md gives the reasons for each step."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skfairsum._ragged import Ragged
from skfairsum.selection.fates import BALANCE, SCORE, Fates
from skfairsum.selection.features import Features
from skfairsum.selection.probes import Design, capped, reading, sizes
from skfairsum.selection.search import Search, sections

N_ROUNDS = 3
_BALANCE_WEIGHT = 8.0
_DRIFT_WEIGHT = 4.0
_LENGTH_WEIGHT = 5.0
_SCORE_WEIGHT = 0.3
_CLARITY = 1.3  # a summary has less to go on than its text, so it aims to say it more clearly


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the probes say of each sentence."""

    layout: Ragged
    length: np.ndarray
    group: np.ndarray  # sentences x probes x columns
    text: np.ndarray  # for the decision, by the probe of whole texts
    summary: np.ndarray  # for the decision, by the probe of summaries


@dataclass(frozen=True, eq=False)
class BalancedRule:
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

    def select(self, features: Features, attributions: np.ndarray, alpha: float) -> Fates:
        design = Design(features, self.phrases, self.idf)
        n_features, *shape = self.group_probes.shape
        probes = [self.group_probes.reshape(n_features, -1), self.text_probe, self.summary_probe]
        ends = np.cumsum([probe.shape[1] for probe in probes])
        group, text, summary = np.hsplit(design.evidence(np.hstack(probes)), ends[:-1])
        group = group.reshape(len(group), *shape)
        evidence = Evidence(features.layout, features.lengths, group, text, summary)
        return self.decide(evidence, attributions, alpha)

    def decide(
        self, evidence: Evidence, attributions: np.ndarray, alpha: float, balance: bool = True
    ) -> Fates:
        layout, strength = evidence.layout, np.abs(attributions).astype(float) + 1e-12
        utility = (1 + strength / layout.mean(strength)[layout.owner]) / 2
        telling = sizes(evidence.group[:, :N_ROUNDS])
        giving_away = np.square(telling[:, 0] / self.giveaway)
        discrimination = np.maximum(telling.max(axis=1) / self.typical, utility * giving_away)
        score = utility - alpha * discrimination
        kept = score >= 0
        if alpha > 0:
            free = alpha * giving_away <= 1
            kept[free] = self._search(evidence, free, score, alpha, balance).descend(kept[free])
        reason = np.where(kept == (score >= 0), SCORE, BALANCE)
        return Fates(utility, discrimination, score, kept, reason)

    def _search(
        self, evidence: Evidence, free: np.ndarray, score: np.ndarray, alpha: float, balance: bool
    ) -> Search:
        layout = sections(evidence.layout.filter(free))
        group = np.hstack(list(evidence.group[free].swapaxes(0, 1)))
        pull = np.sqrt(_BALANCE_WEIGHT * self.firmness * alpha)
        # These fade with alpha, so that a small alpha cuts little.
        grip = np.sqrt(self.firmness) * min(N_ROUNDS * alpha, 1)
        hold = np.sqrt(_DRIFT_WEIGHT) * grip
        goal = reading(layout, capped(evidence.text[free], self.cap)) - self.usual_text
        # Like shares of all texts are like shares of all groups. A lone sentence has no share.
        evenness = np.sqrt(_LENGTH_WEIGHT * (1 - 1 / layout.counts)) * grip
        evenness *= self.usual_share > 0
        length = evidence.length[free]
        return Search(
            layout,
            group=group * pull if balance else group[:, :0],
            decision=evidence.summary[free] * hold,
            length=length * (evenness / layout.sum(length))[layout.owner],
            value=_SCORE_WEIGHT * score[free] / layout.counts[layout.owner],
            usual=self.usual_summary * hold,
            goal=goal * (self.gain * _CLARITY * hold),
            wanted_length=evenness * self.usual_share**alpha,
        )
