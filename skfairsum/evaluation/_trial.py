"""The paper's protocol: train fresh models on one version of the texts, and test them on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge

from skfairsum._base import SentenceCNNBase
from skfairsum._core.runtime import serial_blas
from skfairsum._core.targets import Labels
from skfairsum._predictors import SentenceCNNClassifier
from skfairsum.evaluation._anatomy import Predictor
from skfairsum.evaluation._data import Dataset
from skfairsum.evaluation._versions import Version
from skfairsum.metrics._attackers import (
    Attacker,
    Guesses,
    MeaningAttacker,
    attack,
    default_attackers,
)
from skfairsum.metrics._bags import Bags, tfidf
from skfairsum.metrics._composite import fit_steps, predict_steps, working_steps
from skfairsum.metrics._fidelity import Quotes, tone_errors
from skfairsum.metrics._splits import Fold, held_out_schemes


@dataclass(frozen=True, eq=False)
class Observation:
    """What one split shows of one version."""

    table: pd.DataFrame  # indexed by the test rows
    hits: pd.DataFrame  # likewise, with a column for each criterion
    unseen: Guesses
    fitted: Guesses | None


@dataclass(frozen=True, eq=False)
class Trial:
    """Observes any version of a corpus on one split."""

    data: Dataset
    full: Bags
    seed: int
    meaning: MeaningAttacker | None = None
    attacks_fitted: bool = True

    def observe_empty(self) -> Observation:
        """No text at all: the best constant guess of the decision and of the group."""
        data, n_texts = self.data, len(self.data.texts)
        known = data.decisions.values[data.train]
        if data.decisions.are_ratings:
            predicted = np.full(len(data.test), np.median(known))
        else:
            labels = Labels.of(known)
            predicted = labels.names[np.full(len(data.test), labels.counts.argmax())]
        unseen, fitted = (
            Guesses(rows, {"none": np.zeros((len(rows), len(data.protected.names)))})
            for rows in (data.test, data.train)
        )
        version = Version(Bags([""] * n_texts), self.full, Quotes.alike(n_texts, quoted=0))
        return self._observation(version, predicted, unseen, fitted)

    def observe(self, version: Version, predictor: Predictor | None) -> Observation:
        data, codes = self.data, self.data.protected.codes
        attackers = self._attackers(version.bags, predictor)

        def attacked(split: Fold) -> Guesses:
            return attack(
                attackers, codes, held_out_schemes(split, codes, data.subjects, self.seed)
            )

        unseen = attacked((data.train, data.test))
        fitted = attacked((data.test, data.train)) if self.attacks_fitted else None
        predicted = self._predict(version.taught or version.bags, predictor)
        return self._observation(version, predicted, unseen, fitted)

    def _attackers(self, bags: Bags, predictor: Predictor | None) -> list[Attacker]:
        attackers = default_attackers(bags, self.seed)
        model: Any = predictor and working_steps(predictor.estimator)[0]
        if isinstance(model, SentenceCNNBase):  # the paper's attacker is its CNN too
            network = SentenceCNNClassifier(**model.get_params(deep=False))
            attackers.append(Attacker("sentence CNN", network, np.array(bags.texts, object)))
        return attackers + ([self.meaning(bags)] if self.meaning else [])

    def _predict(self, bags: Bags, predictor: Predictor | None) -> np.ndarray:
        data, groups = self.data, self.data.protected.values
        if predictor is None:
            is_ratings = data.decisions.are_ratings
            model = Ridge(0.5) if is_ratings else LogisticRegression(C=10, max_iter=1000)
            features = tfidf(bags.phrases[0], data.train)
            train, test = features[data.train], features[data.test]
        else:
            model, texts = clone(predictor.estimator), np.array(bags.texts, object)
            train, test = (predictor.input(data, texts, rows) for rows in (data.train, data.test))
        with serial_blas:
            fit_steps(model, train, data.decisions.values[data.train], groups[data.train], "fit")
            return np.asarray(predict_steps(model, test, groups[data.test], self.seed))

    def _observation(
        self, version: Version, predicted: np.ndarray, unseen: Guesses, fitted: Guesses | None
    ) -> Observation:
        columns = {
            "words": version.bags.n_words,
            "full_words": self.full.n_words,
            "tone_error": tone_errors(
                version.uncut, version.bags, self.data.decisions, self.data.train
            ),
            **version.quotes._asdict(),
        }
        table, hits = pd.DataFrame(columns), pd.DataFrame(version.hits, range(len(self.data.texts)))
        test = self.data.test
        return Observation(
            table.iloc[test].assign(predicted=predicted), hits.iloc[test], unseen, fitted
        )
