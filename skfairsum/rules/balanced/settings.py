"""The balanced rule's constants. A fitted rule keeps its own."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BalancedSettings:
    """Models of format 1 stored none and run on these defaults, so never change those."""

    n_rounds: int = 3
    balance_weight: float = 8.0
    drift_weight: float = 4.0
    length_weight: float = 5.0
    score_weight: float = 0.3
    clarity: float = 1.3  # a summary has less to go on than its text, so it must be clearer
    empty_cost: float = 1.5
    overshoot: float = 0.4  # a summary that is clearer than its goal drifts only this much
    least_gain: float = 1e-6  # for which the search still makes a move
    section: int = 256  # the search is quadratic, so a longer text goes section by section
