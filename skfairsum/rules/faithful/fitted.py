"""The faithful rule's fitted probes, and what they say of sentences."""

from dataclasses import dataclass

import numpy as np

from skfairsum.rules.faithful.choice import Evidence
from skfairsum.rules.faithful.settings import FaithfulSettings
from skfairsum.rules.probes.ridge import Design, sizes


@dataclass(frozen=True, eq=False)
class Probes:
    """None depends on alpha or length, so changing those needs no refit."""

    phrases: np.ndarray
    idf: np.ndarray
    giveaway_probe: np.ndarray  # scaled so that a giveaway's evidence passes 1
    group_probes: np.ndarray  # features x rounds x columns
    decision_probe: np.ndarray
    usual_words: float  # in a training sentence
    settings: FaithfulSettings

    def evidence(self, design: Design, words: np.ndarray) -> Evidence:
        rounds = list(self.group_probes.swapaxes(0, 1))
        probes = [self.giveaway_probe, self.decision_probe, *rounds]
        ends = np.cumsum([probe.shape[1] for probe in probes])
        giving_away, *found = np.hsplit(design.evidence(np.hstack(probes)).astype(float), ends[:-1])
        weight = emphasis(words, self.usual_words, self.settings)[:, None]
        decision, *group = (weight * evidence for evidence in found)
        utility = sizes(decision) ** self.settings.utility_power
        # The later rounds are too noisy to judge one sentence by, and count only in sums.
        telling = np.square(np.hstack(group[: self.settings.telling_rounds])).sum(axis=1)
        return Evidence(np.square(sizes(giving_away)), np.hstack(group), telling, decision, utility)


def emphasis(words: np.ndarray, usual_words: float, settings: FaithfulSettings) -> np.ndarray:
    """A long sentence counts for more, as it does for a model that reads the whole text."""
    return (words / usual_words) ** settings.emphasis
