"""Which texts a model learns from, and which it is tested on."""

import warnings
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.utils import check_random_state

Fold = tuple[np.ndarray, np.ndarray]

_FOLDS = 3


def fixed_seed(random_state: Any) -> int:
    """A seed for a measurement, which should repeat even when none is given."""
    return int(check_random_state(0 if random_state is None else random_state).randint(2**31 - 1))


def stratified_folds(
    codes: np.ndarray, subjects: np.ndarray | None, n_folds: int, seed: int
) -> list[Fold]:
    """Folds with the groups in like shares, and each subject's texts together."""
    if subjects is not None and len(np.unique(subjects)) < n_folds:
        raise ValueError(
            f"groups has {len(np.unique(subjects))} subjects, too few for {n_folds} folds. It "
            "identifies whom each text is about; the protected group goes in sensitive_features."
        )
    splitter = StratifiedKFold if subjects is None else StratifiedGroupKFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # callers name the group
        folds = splitter(n_folds, shuffle=True, random_state=seed).split(codes, codes, subjects)
        return list(folds)


def held_out_schemes(
    split: Fold, codes: np.ndarray, subjects: np.ndarray | None, seed: int
) -> dict[str, list[Fold]]:
    """Both ways to attack a summarizer's test texts: taught by its training texts, and by
    one another. A summarizer treats the two differently, so either may be the stronger."""
    rows = split[1]
    folds = stratified_folds(
        codes[rows], None if subjects is None else subjects[rows], _FOLDS, seed
    )
    return {
        ", from training texts": [split],
        ", from unseen texts": [(rows[train], rows[test]) for train, test in folds],
    }
