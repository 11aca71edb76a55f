"""The balanced rule's constants. A fitted rule keeps its own, so these may change."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BalancedSettings:
    n_rounds: int
    balance_weight: float
    drift_weight: float
    length_weight: float
    score_weight: float
    clarity: float  # a summary has less to go on than its text, so it aims to say it more clearly
    empty_cost: float
    overshoot: float  # a summary that is clearer than its goal drifts only this much
    least_gain: float  # for which the search still makes a move
    section: int  # the search is quadratic, so a longer text goes section by section


# What models ran on before they stored their settings. Never change these.
FORMAT_1 = BalancedSettings(
    n_rounds=3,
    balance_weight=8.0,
    drift_weight=4.0,
    length_weight=5.0,
    score_weight=0.3,
    clarity=1.3,
    empty_cost=1.5,
    overshoot=0.4,
    least_gain=1e-6,
    section=256,
)
FOR_NEW_FITS = FORMAT_1
