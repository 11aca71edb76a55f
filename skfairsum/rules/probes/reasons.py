"""Keep the group's probes from taking the reasons for the decision as signs of the group.

Where most nurses are women, "nurse" predicts the gender, yet it is the reason for the decision. So
the group's probes control for the decision. They control for what the text says of it, and not for
the label: a biased label goes with the group for no reason in the text, and controlling for it
would hide the very words by which a later model learns that bias.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from skfairsum._core.targets import Target
from skfairsum.rules.probes.ridge import DECISION_PENALTY, Design, ridge, standardized
from skfairsum.rules.probes.signal import held_out

_LEAST_SHARE = 0.02  # of the group's variance that the decision explains, to be worth the control


def beyond_reasons(
    design: Design, decision: Target, group: Target, subjects: np.ndarray | None
) -> Target:
    """The group, with each text's cross-validated evidence for the decision as covariates."""
    decisions, members = standardized(decision), standardized(group)
    left = replace(group, covariates=decisions).unexplained(members)
    explained = 1 - np.average(np.square(left).sum(axis=1), weights=group.weights)
    by_luck = 2 * decisions.shape[1] / group.n_examples
    if explained < _LEAST_SHARE + by_luck:
        return group
    phrases, vectors = design.summaries(np.ones(len(design.features.layout.owner), bool))
    evidence = np.empty_like(decisions)
    for held in held_out(group, subjects):
        shares = decision.weights * ~held
        # Within groups, or a marker of the group would count as a reason.
        weights = ridge(phrases, vectors, decisions, shares, DECISION_PENALTY, within=group)
        found = phrases @ weights[: phrases.shape[1]] + vectors @ weights[phrases.shape[1] :]
        evidence[held] = found[held] - found.mean(axis=0)
    return replace(group, covariates=evidence)
