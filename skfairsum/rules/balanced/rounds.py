"""Fit the balanced rule: cut the training texts, see what a new probe still finds, cut again."""

from dataclasses import replace

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum._core.targets import Target
from skfairsum.rules.balanced.choice import Chooser, Evidence
from skfairsum.rules.balanced.settings import BalancedSettings
from skfairsum.rules.probes.ridge import (
    DECISION_PENALTY,
    GIVEAWAY,
    GROUP_PENALTY,
    capped,
    reading,
    sizes,
    standardized,
)
from skfairsum.rules.probes.signal import FoldProbes
from skfairsum.rules.training import Training

# Group evidence is measured in its root mean square over the training sentences.
_FIRM_CUT, _GENTLE_CUT = 0.45, 1.5
_CAP_KEEPS = 0.87  # of the decision probe's R^2
_CAP_SPARES = 0.9  # of the sentences
_TINY = 1e-6


def fit_chooser(
    training: Training, attributions: np.ndarray, settings: BalancedSettings
) -> Chooser:
    design = training.design
    features, layout = design.features, design.features.layout

    probe, found = _group_probe(training, np.ones(len(attributions), bool))
    telling = sizes(found)
    spread = max(float(np.sqrt(np.square(telling).mean())), _TINY)
    giveaway = float(np.sqrt(GIVEAWAY * layout.counts.mean()))
    # Where only a few plain markers leak, the other sentences need not pay for them.
    rest = FoldProbes.fit(design, training.probed_group, training.subjects).signal(_GENTLE_CUT)
    firmness = float(np.interp(rest.deviations, [1, 3], [0.1, 1]))

    # A giveaway must not set the goal, or a planted one would be made up for by others.
    free = telling < giveaway
    text_probe, said, usual = _decision_probe(training, free)
    cap, gain = _choose_cap(layout.filter(free), said[free], training.decision)
    rule = Chooser(
        design.phrases,
        design.idf,
        group_probes=probe[:, None],
        text_probe=text_probe,
        summary_probe=text_probe,
        usual_text=reading(layout.filter(free), capped(said[free], cap)).mean(axis=0),
        usual_summary=usual,
        cap=cap,
        gain=gain,
        typical=spread * float(np.interp(firmness, [0.1, 1], [_GENTLE_CUT, _FIRM_CUT])),
        giveaway=giveaway,
        firmness=firmness,
        usual_share=0,
        settings=settings,
    )

    evidence = Evidence(layout, features.lengths, found[:, None], said, said)
    for done in range(1, settings.n_rounds + 1):
        kept = rule.decide(evidence, attributions, done / settings.n_rounds, balance=False).kept
        probe, found = _group_probe(training, kept)
        rule = replace(rule, group_probes=np.hstack([rule.group_probes, probe[:, None]]))
        evidence = replace(evidence, group=np.hstack([evidence.group, found[:, None]]))
    summary_probe, said, usual = _decision_probe(training, kept)
    rule = replace(rule, summary_probe=summary_probe, usual_summary=usual)
    kept = rule.decide(replace(evidence, summary=said), attributions, 1).kept
    shares = layout.sum(evidence.length * kept) / layout.sum(evidence.length)
    return replace(rule, usual_share=float(shares.mean()))


def _group_probe(training: Training, keep: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A probe whose mean evidence in the kept sentences is 0, and its evidence."""
    probe = training.design.fit(training.probed_group, keep, GROUP_PENALTY)
    evidence = training.design.evidence(probe)
    mean = (evidence[keep].sum(axis=0, dtype=float) / max(keep.sum(), 1)).astype(probe.dtype)
    probe[-1] -= mean
    return probe, evidence - mean


def _decision_probe(
    training: Training, keep: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A probe, its evidence, and its mean reading of the summaries that `keep` makes."""
    design = training.design
    probe = design.fit(training.decision, keep, DECISION_PENALTY, within=training.group)
    evidence = design.evidence(probe)
    usual = reading(design.features.layout.filter(keep), evidence[keep]).mean(axis=0)
    return probe, evidence, usual


def _choose_cap(layout: Ragged, evidence: np.ndarray, decision: Target) -> tuple[float, float]:
    """The lowest cap on a sentence's evidence that costs little, and the gain that offsets it.

    Uncapped, one planted remark meets a summary's goal alone and crowds out the real reasons.
    """
    roots = np.sqrt(decision.weights)[:, None]
    decisions = roots * standardized(decision)

    def centred_reading(cap: float) -> np.ndarray:
        values = reading(layout, capped(evidence, cap))
        return roots * (values - np.average(values, axis=0, weights=decision.weights))

    def explained(values: np.ndarray) -> float:
        return float((values * decisions).sum() ** 2 / max(np.square(values).sum(), _TINY))

    strengths = np.append(sizes(evidence), _TINY)
    cap, floor = float(strengths.max()), max(float(np.quantile(strengths, _CAP_SPARES)), _TINY)
    whole = centred_reading(cap)
    enough = _CAP_KEEPS * explained(whole)
    while (lower := 0.8 * cap) > floor and explained(centred_reading(lower)) >= enough:
        cap = lower
    left = float(np.linalg.norm(centred_reading(cap)))
    return cap, float(np.linalg.norm(whole)) / max(left, _TINY)
