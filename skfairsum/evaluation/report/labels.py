"""What the verdict, the page and the plots call each figure, and how they round it."""

import math
from collections.abc import Callable, Container

LABELS = {
    "mae": "MAE",
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "leakage_auc": "Leakage (AUC)",
    "leakage_micro_f1": "Leakage (micro-F1)",
    "leakage_macro_f1": "Leakage (macro-F1)",
    "leakage_bound": "Leakage bound (AUC)",
    "fitted_leakage_auc": "Leakage among fitted texts (AUC)",
    "worst_leakage_auc": "Leakage of the most exposed group (AUC)",
    "worst_fitted_leakage_auc": "The same among fitted texts",
    "demographic_parity_gap": "Demographic parity gap",
    "true_positive_rate_gap": "True positive rate gap",
    "equalized_odds_gap": "Equalized odds gap",
    "calibration_gap": "Calibration gap",
    "false_pass_rate_gap": "False pass rate gap",
    "false_fail_rate_gap": "False fail rate gap",
    "mae_gap": "MAE gap",
    "words_kept": "Words kept",
    "empty_summaries": "Empty summaries",
    "length_spread": "Spread of length",
    "parts_quoted": "Parts quoted",
    "tone_error": "Error of tone",
    "worst_tone_error": "Error of tone, one text in twenty",
    "dangling": "Dangling sentences",
    "size": "Test texts",
    "error": "Error",
    "mean_rating": "Mean rating",
    "mean_prediction": "Mean predicted rating",
    "selection_rate": "Predicted to pass",
    "false_pass_rate": "Wrongly passed",
    "false_fail_rate": "Wrongly failed",
}
# These are held to a limit, so rounding must not make them look better than they are.
_ROUNDING: dict[str, Callable[[float], int]] = {
    "leakage_bound": math.ceil,
    "empty_summaries": math.ceil,
    "dangling": math.ceil,
    "parts_quoted": math.floor,
}


def decisive_leakage(figures: Container[str]) -> str:
    """Which figure verdicts go by: that of the most exposed group. Two are equally exposed."""
    return "worst_leakage_auc" if "worst_leakage_auc" in figures else "leakage_auc"


def number(name: str, value: float) -> str:
    """A figure as it is shown everywhere."""
    if math.isnan(value):
        return "–"
    if name.startswith(("mae", "mean_")) or name.endswith(("_gap", "error")):
        return f"{value:.3f}"
    hundredths = round(100 * value, 6)
    return f"{_ROUNDING.get(name, round)(hundredths) / 100:.2f}"


def in_100(name: str, value: float) -> str:
    return "–" if math.isnan(value) else f"{100 * float(number(name, value)):.0f}"
