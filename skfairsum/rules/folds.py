"""Folds for cross-fitting: each text is summarized by a rule that never saw it."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from skfairsum._core.warn import warn
from skfairsum.rules.probes.signal import dealt
from skfairsum.rules.selection import Selection
from skfairsum.rules.training import Sample

Fold = tuple[np.ndarray, np.ndarray]  # the texts to learn from, and those to summarize
_AUTO_FOLDS = 3


def check_cv(cv: Any) -> None:
    if isinstance(cv, str | bytes):
        is_valid = cv == "auto"
    elif isinstance(cv, Integral):
        is_valid = int(cv) >= 2
    else:
        is_splitter = hasattr(cv, "split") and not isinstance(cv, type)
        is_valid = cv is None or is_splitter or isinstance(cv, Iterable)
    if not is_valid:
        raise ValueError(
            'cv must be "auto", None, a number of folds (2 or more), or a splitter such as '
            f"GroupKFold(3); got {cv!r}."
        )


def folds_of(sample: Sample, cv: Any, seed: int) -> list[Fold]:
    """The folds that `cv` asks for. None at all, with a warning, if one could teach nothing."""
    if isinstance(cv, str):
        cv = int(np.clip(len(np.unique(sample.subjects[sample.rows])), 2, _AUTO_FOLDS))
    folds = _stratified(sample, int(cv), seed) if isinstance(cv, Integral) else _split(sample, cv)
    if folds and all(sample.can_teach(train) for train, _ in folds):
        return folds
    n_subjects = len(np.unique(sample.subjects[sample.rows]))
    warn(
        f"Too few texts for cross-fitting: {len(sample.rows):,} about {n_subjects:,} subjects "
        "leave a fold without enough of each group and decision. So they are summarized by the "
        "rule that was fitted to them, and a model after it can read their labels back. Add texts "
        "or change cv; cv=None silences this warning."
    )
    return []


def _stratified(sample: Sample, n_folds: int, seed: int) -> list[Fold]:
    """A text that teaches nothing goes with its subject, or else is in no fold."""
    rows = np.random.default_rng(seed).permutation(sample.rows)
    fold_of_subject = np.full(len(sample.subjects), -1)
    subjects = sample.subjects[rows]
    fold_of_subject[subjects] = dealt(_strata(sample)[rows], subjects, n_folds)
    if fold_of_subject.max() + 1 < n_folds:
        return []
    fold = fold_of_subject[sample.subjects]
    return [(np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for n in range(n_folds)]


def _strata(sample: Sample) -> np.ndarray:
    """By group, and within it by class, or by whether the rating is above the median."""
    values = sample.decisions.values
    if sample.decisions.are_ratings:
        values = values > np.median(values[sample.rows])
    # Numbered as they first appear, so that renaming them changes no fold.
    decision, group = pd.factorize(values)[0], pd.factorize(sample.groups.codes)[0]
    return group * (decision.max() + 1) + decision


def _split(sample: Sample, cv: Any) -> list[Fold]:
    texts, y = np.array(sample.corpus.source.strings, object), sample.decisions.values
    if sample.decisions.are_ratings and isinstance(cv, StratifiedKFold | StratifiedGroupKFold):
        y = _strata(sample)
    try:
        pairs = list(cv.split(texts, y, sample.given_subjects) if hasattr(cv, "split") else cv)
    except ValueError as error:
        if "n_splits=" not in str(error):  # as scikit-learn's splitters say "too few"
            raise
        return []
    numbers = np.arange(len(texts))
    try:
        folds = [(numbers[train], numbers[held]) for train, held in pairs]
    except (TypeError, ValueError, IndexError):
        raise ValueError(
            f"cv must give pairs of row numbers below {len(texts):,}: the texts to learn from, "
            "and those held out. Pass a number of folds, or a splitter such as KFold(3)."
        ) from None
    held_out = np.sort(np.concatenate([numbers[:0], *(held for _, held in folds)]))
    if not np.array_equal(held_out, numbers) or any(np.isin(*fold).any() for fold in folds):
        raise ValueError(
            "cv must hold each text out exactly once, and not learn from it in that fold. Pass a "
            "number of folds, or a splitter such as KFold(3) or GroupKFold(3)."
        )
    return folds


def replaced(selection: Selection, sentences: np.ndarray, other: Selection) -> Selection:
    """`selection`, with what `other` decided about the sentences that are marked."""
    # A rule that never saw one of the classes has fewer columns of tone.
    width = max(selection.tone.shape[1], other.tone.shape[1])
    ours, theirs = (
        vars(one) | {"tone": np.pad(one.tone, [(0, 0), (0, width - one.tone.shape[1])])}
        for one in (selection, other)
    )
    return Selection(**{name: np.where(sentences, theirs[name].T, ours[name].T).T for name in ours})
