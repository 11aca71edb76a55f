"""Fit the faithful rule: sample the training texts, see what a new probe finds, sample again."""

from dataclasses import replace

import numpy as np

from skfairsum.rules.faithful.choice import Choice
from skfairsum.rules.faithful.examples import Examples
from skfairsum.rules.faithful.fitted import Probes
from skfairsum.rules.faithful.settings import FaithfulSettings
from skfairsum.rules.probes.giveaways import giveaway_probe
from skfairsum.rules.probes.ridge import reading, sizes
from skfairsum.rules.probes.signal import GroupSignal, held_out, luck
from skfairsum.rules.training import Training

# Each round's penalty and focus: the surest signs go first.
_ROUNDS = ((10, 1), (5, 1), (2, 0.6), (1, 0.3), (1, 0), (1, 0), (0.5, 0), (0.5, 0))
_LENGTH = 0.5  # of the summaries that the rounds learn from
_MOST_TURNED = 0.5  # of the signal that the giveaways leave
_LUCK = 1.5  # in standard deviations of the check of leakage
_DECISION_PENALTY = 1.0


def fit_probes(training: Training, settings: FaithfulSettings) -> Probes:
    examples = Examples.in_canonical_order(training, settings)
    design = examples.design
    giveaways = giveaway_probe(design, examples.group)
    free = sizes(design.evidence(giveaways)) <= 1
    decision_probe = examples.decision_probe(free, _DECISION_PENALTY)
    probes = Probes(
        design.phrases,
        design.idf,
        giveaways,
        giveaways[:, None][:, :0],
        decision_probe,
        float(examples.outline.words.mean()),
        settings,
    )
    return _with_rounds(probes, examples, examples.leakage(free))


def first_round_signal(training: Training, settings: FaithfulSettings) -> GroupSignal:
    """What the first round's probe finds in the texts that it was not fitted to."""
    examples = Examples.in_canonical_order(training, settings)
    group, layout = examples.group, examples.outline.layout
    scores = np.zeros((len(layout), group.n_outputs))
    for held in held_out(group, examples.subjects):
        others = replace(group, weights=group.weights * ~held)
        if len(np.unique(others.values[others.known])) == group.n_outputs:
            probe = replace(examples, group=others).group_probe(examples.everything, *_ROUNDS[0])
            found = reading(layout, examples.design.evidence(probe) * examples.emphasis[:, None])
            scores[held] = (np.hstack([-found, found]) if group.n_outputs == 2 else found)[held]
    return GroupSignal.of(group, scores)


def _with_rounds(probes: Probes, examples: Examples, leakage: float) -> Probes:
    """Add group probes, each fitted to the summaries that those before it leave.

    Cancelling a probe's noise as well turns the signal around in the fitted texts, and those are
    what many users hand on. So the round that goes too far is weakened, and is the last.
    """

    def extended(probe: np.ndarray) -> Probes:
        return replace(probes, group_probes=np.hstack([probes.group_probes, probe[:, None]]))

    def sample(probe: np.ndarray) -> np.ndarray:
        evidence = extended(probe).evidence(examples.design, examples.outline.words)
        return Choice(examples.outline, evidence, probes.settings, 1.0, _LENGTH).kept

    turn, kept = _MOST_TURNED * max(leakage - 0.5, 0), examples.everything
    for number, (penalty, focus) in enumerate(_ROUNDS):
        # Among few texts a small turn cannot be told from luck, and the first round gains most.
        floor = 0.5 - (turn if number else max(turn, _LUCK * luck(examples.group)))
        probe = examples.group_probe(kept, penalty, focus)
        if (left := examples.leakage(kept := sample(probe))) < floor:
            root = 1 / 2  # of the probe's strength, found by bisection
            for step in (1 / 4, 1 / 8):
                root += -step if examples.leakage(sample(probe * root**2)) < floor else step
            return extended(probe * root**2)
        probes = extended(probe)
        if left < 0.5 - turn:
            break
    return probes
