"""Fairness gaps, demographic leakage, and scorers that bring both into a parameter search."""

from skfairsum.metrics._gaps import (
    calibration_gap,
    demographic_parity_gap,
    equalized_odds_gap,
    false_fail_rate_gap,
    false_pass_rate_gap,
    mae_gap,
    true_positive_rate_gap,
)
from skfairsum.metrics._leakage import demographic_leakage
from skfairsum.metrics._refit import best_within_tolerance
from skfairsum.metrics._scorers import make_fairness_scorer, make_leakage_scorer

__all__ = [
    "best_within_tolerance",
    "calibration_gap",
    "demographic_leakage",
    "demographic_parity_gap",
    "equalized_odds_gap",
    "false_fail_rate_gap",
    "false_pass_rate_gap",
    "mae_gap",
    "make_fairness_scorer",
    "make_leakage_scorer",
    "true_positive_rate_gap",
]
