"""Giveaways: sentences that point to the group on their own, such as a planted trigger."""

import numpy as np

from skfairsum._core.targets import Target
from skfairsum.rules.probes.ridge import GIVEAWAY, GROUP_PENALTY, Design, sizes

_SHORTEST_TEXT = 10  # in sentences: on shorter texts a probe's noise would pass for giveaways
_WEAKEST_MARKER = 1 / 3  # of a giveaway's evidence
_MARKERS_WRONG = 0.1


def giveaway_probe(design: Design, group: Target) -> np.ndarray:
    """A probe of the whole texts, scaled so that a giveaway's evidence passes 1."""
    layout = design.features.layout
    probe = design.fit(group, np.ones(len(layout.owner), bool), GROUP_PENALTY)
    probe[-1] -= design.evidence(probe).mean(axis=0, dtype=float)
    probe /= np.sqrt(GIVEAWAY * max(layout.counts.mean(), _SHORTEST_TEXT))

    # Several plain markers in one text share its evidence. So the bar comes down for as long as
    # the sentences that it adds nearly all point to their text's own group.
    evidence = design.evidence(probe)
    guesses = evidence[:, 0] > 0 if evidence.shape[1] == 1 else evidence.argmax(axis=1)
    strength = sizes(evidence)
    is_known = group.known[layout.owner]
    near = np.flatnonzero((strength > _WEAKEST_MARKER) & (strength <= 1) & is_known)
    near = near[np.argsort(-strength[near], kind="stable")]
    texts, guessed = layout.owner[near], guesses[near].astype(int)
    n_right = np.cumsum(guessed == group.values[texts])
    # A guess that the decision already makes likely must be right more often.
    misses = 1 - np.eye(group.n_outputs)[group.values]
    usual = np.average(misses, axis=0, weights=group.weights)
    risk = np.clip(1 + (misses - group.unexplained(misses)) / usual, 0, 1)[texts, guessed]
    markers = near[n_right >= np.arange(1, len(near) + 1) - _MARKERS_WRONG * np.cumsum(risk)]
    return probe / (0.999 * strength[markers].min(initial=1))
