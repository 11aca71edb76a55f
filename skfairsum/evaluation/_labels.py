"""What plots and pages call each figure."""

LABELS = {
    "mae": "MAE",
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "leakage_auc": "Leakage (AUC)",
    "leakage_micro_f1": "Leakage (micro-F1)",
    "leakage_macro_f1": "Leakage (macro-F1)",
    "demographic_parity_gap": "Demographic parity gap",
    "equalized_odds_gap": "Equalized odds gap",
    "calibration_gap": "Calibration gap",
    "false_pass_rate_gap": "False pass rate gap",
    "false_fail_rate_gap": "False fail rate gap",
    "mae_gap": "MAE gap",
    "words_kept": "Words kept",
    "empty_summaries": "Empty summaries",
}
