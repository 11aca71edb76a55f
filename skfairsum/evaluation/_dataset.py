"""A checked corpus with its split into training and test texts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing  # documented, despite its name

from skfairsum._core import targets, validation
from skfairsum._core.limits import TextLimitError
from skfairsum.metrics._attackers import fixed_seed, stratified_folds
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._pipelines import (
    fit_steps,
    parameters_of,
    steps_of,
    text_columns,
    working_steps,
)

_TESTS_WANTED = 3000  # texts tested, summed over splits, for the split's luck to be about 0.01
_MOST_HALVINGS = 5
_FEWEST_TEXTS = 4 * targets.MIN_TEXTS


class Dataset:
    """The texts that have a group. The parameters of `estimators` say what the columns of `X`
    hold, and what the task is; the other arguments are those of `audit`."""

    def __init__(
        self,
        estimators: Sequence[BaseEstimator],
        X: Any,
        y: Any,
        sensitive_features: Any,
        groups: Any,
        split: Any,
        random_state: Any,
        task: str | None = None,
    ) -> None:
        parameters, self.text_column = parameters_of(estimators), None
        if validation.is_frame(X):
            self.text_column = validation.find_text_column(X, *text_columns(parameters))
        texts = np.array(validation.check_texts(X, self.text_column), object)
        n_texts, column = len(texts), parameters.get("sensitive_column")
        decisions = targets.check_decisions(y, n_texts, task or parameters.get("task", "auto"))
        if (protected := targets.find_groups(X, sensitive_features, column, n_texts)) is None:
            raise ValueError(
                "Each text's group is needed: pass sensitive_features, or give the summarizer a "
                "sensitive_column of X."
            )
        known, subjects = np.flatnonzero(protected.known), targets.check_subjects(groups, n_texts)
        if len(known) < _FEWEST_TEXTS:
            raise ValueError(
                f"Too few texts: got {len(known)} with a group, and a test needs at least "
                f"{_FEWEST_TEXTS}."
            )
        decisions.take(known).check_varied()
        targets.check_several_groups(protected)

        self.seed, self.n_without_group = fixed_seed(random_state), n_texts - len(known)
        if split is None:
            folds = stratified_folds(protected.codes[known], _take(subjects, known), 2, self.seed)
            train, test = (known[rows] for rows in folds[0])
        else:
            train, test = (np.intersect1d(rows, known) for rows in _check_split(split, n_texts))
        for side, rows in (("training", train), ("test", test)):
            if len(pd.unique(protected.codes[rows])) < 2:
                raise ValueError(f"The {side} rows hold only one group. Choose another split.")

        self.places = used = np.union1d(train, test)  # each text's position in the user's X
        self.train, self.test = np.searchsorted(used, train), np.searchsorted(used, test)
        self.X = _take(X if validation.is_frame(X) else texts, used)  # as a summarizer wants it
        self.texts, self.bags = texts[used], Bags(texts[used].tolist())
        self.decisions, self.protected = decisions.take(used), protected.take(used)
        self.subjects, self.names = _take(subjects, used), used  # as numbers, and by name
        if groups is not None:
            self.names = validation.check_column(groups, "groups")[used]
        elif isinstance(X, pd.Series | pd.DataFrame) and X.index.is_unique:
            self.names = X.index.to_numpy()[used]

    def rows_of_X(self, rows: np.ndarray) -> Any:
        return _safe_indexing(self.X, rows)

    @property
    def training_labels(self) -> tuple[np.ndarray, np.ndarray]:
        return self.decisions.values[self.train], self.protected.values[self.train]

    @property
    def training_subjects(self) -> np.ndarray | None:
        return _take(self.subjects, self.train)

    @contextmanager
    def naming_rows(self, rows: Any = slice(None)) -> Iterator[None]:
        """If one of these texts is too long, the error names its row in the user's X."""
        try:
            yield
        except TextLimitError as error:
            raise TextLimitError(int(self.places[rows][error.row]), error.excess) from None

    def fitted_clone(self, estimator: BaseEstimator, last_method: str = "fit") -> tuple[Any, Any]:
        """A clone fitted on the training rows, and what `last_method` returned."""
        fitted = clone(estimator, safe=False)
        thawed = (step for step in steps_of(fitted) if not isinstance(step, FrozenEstimator))
        for step in (inner for one in thawed for inner in working_steps(one)):
            # Half of the decisions, stripped of their dtype, might suggest another task.
            if isinstance(step, BaseEstimator) and step.get_params().get("task") == "auto":
                step.set_params(task=self.decisions.task)
        X, labels = self.rows_of_X(self.train), self.training_labels
        with self.naming_rows(self.train):
            return fitted, fit_steps(fitted, X, *labels, last_method, self.training_subjects)

    def repeated(self) -> list[Self]:
        """This split or, on a small corpus, several. Those come in pairs that swap their halves,
        so every text is tested equally often."""
        found: list[Self] = []
        n_texts, labels = len(self.texts), (self.protected.codes, self.decisions.values)
        n_halvings = min(round(_TESTS_WANTED / n_texts), _MOST_HALVINGS)
        for number in range(n_halvings if n_texts <= _TESTS_WANTED else 0):
            pair = stratified_folds(self.protected.codes, self.subjects, 2, self.seed + number)
            if all(len(pd.unique(values[test])) > 1 for values in labels for _, test in pair):
                for fold in pair:
                    found.append(split := copy(self))
                    split.train, split.test = fold
        return found or [self]


def _take(values: Any, rows: np.ndarray) -> Any:
    return None if values is None else _safe_indexing(values, rows)


def _check_split(split: Any, n_rows: int) -> list[np.ndarray]:
    if not isinstance(split, tuple | list) or len(split) != 2:
        raise ValueError("split must be a pair: split=(train_rows, test_rows).")
    sides = []
    for rows in map(np.asarray, split):
        if rows.dtype == bool and rows.shape == (n_rows,):
            rows = np.flatnonzero(rows)
        are_positions = rows.ndim == 1 and rows.dtype.kind in "iu" and len(rows) > 0
        if not are_positions or rows.min() < 0 or rows.max() >= n_rows:
            raise ValueError(
                f"Each side of split must be positions from 0 to {n_rows - 1} (not index labels), "
                f"or a boolean mask of {n_rows} values, and not be empty."
            )
        sides.append(rows)
    if len(shared := np.intersect1d(sides[0], sides[1])):
        raise ValueError(
            f"The two sides of split overlap, in rows {validation.listing(shared, 5)}. Test "
            "texts must be unseen: put each row on one side."
        )
    return sides
