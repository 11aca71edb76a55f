"""Keep the group's probes from taking the reasons for the decision as signs of the group.

Where most nurses are women, "nurse" predicts the gender, yet it is the reason for the decision. So
the probes then compare only texts with the same decision. That would be wrong for biased labels,
which go with the group for no reason in the text: it would hide the very words from which a later
model learns the bias. The texts tell the two apart.
"""

from dataclasses import replace

import numpy as np

from skfairsum._core.targets import Target
from skfairsum.rules.probes.ridge import DECISION_PENALTY, Design, ridge, standardized
from skfairsum.rules.probes.signal import held_out

_LEAST_SHARE = 0.02  # of the group's variance that the decision explains, beyond luck
_BORNE_OUT = 0.5  # of that link. It is about 1 where the reasons carry it, and 0 for pure bias.


def beyond_reasons(
    design: Design, decision: Target, group: Target, subjects: np.ndarray | None
) -> Target:
    """The group, with the decision as a covariate if the texts' reasons link the two."""
    controlled = replace(group, covariates=standardized(decision))
    members = standardized(group)
    link = members - standardized(controlled)  # what the decision says of the group

    def overlap(left: np.ndarray, right: np.ndarray) -> float:
        return float(np.average((left * right).sum(axis=1), weights=group.weights))

    if overlap(link, link) < _LEAST_SHARE + 2 * decision.n_outputs / group.n_examples:
        return group
    phrases, vectors = design.summaries(np.ones(len(design.features.layout.owner), bool))
    reasons = np.empty_like(link)
    for held in held_out(group, subjects):
        # Within groups, or a marker of the group would count as a reason.
        weights = ridge(phrases, vectors, link, group.weights * ~held, DECISION_PENALTY, group)
        found = phrases @ weights[: phrases.shape[1]] + vectors @ weights[phrases.shape[1] :]
        reasons[held] = found[held] - found.mean(axis=0)
    return controlled if overlap(reasons, members) > _BORNE_OUT * overlap(reasons, link) else group
