"""The paper's protocol: train fresh models on one version of the texts, and test them on it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import OneHotEncoder, SplineTransformer
from sklearn.utils import _safe_indexing  # documented, despite its name

from skfairsum._base import SentenceCNNBase
from skfairsum._core.runtime import serial_blas
from skfairsum._core.targets import Labels
from skfairsum._predictors import SentenceCNNClassifier
from skfairsum.evaluation.protocol.dataset import Dataset
from skfairsum.evaluation.protocol.pipelines import Predictor
from skfairsum.evaluation.protocol.versions import Version
from skfairsum.metrics._attackers import (
    Attacker,
    Guesses,
    MeaningAttacker,
    attack,
    default_attackers,
    logistic_regression,
)
from skfairsum.metrics._bags import Bags, tfidf
from skfairsum.metrics._composite import fit_steps, predict_steps, working_steps
from skfairsum.metrics._fidelity import Quotes, tone_errors
from skfairsum.metrics._splits import Fold, held_out_schemes


class Observation(NamedTuple):
    """What one split shows of one version."""

    table: pd.DataFrame  # a row for each test text: its prediction, length and fidelity
    unseen: Guesses  # the attackers' guesses for the test texts
    fitted: Guesses | None  # and for the texts that the summarizer was fitted on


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
        return Observation(self._table(version, predicted), unseen, fitted)

    def observe(self, version: Version, predictor: Predictor | None) -> Observation:
        data, bags = self.data, version.bags
        attackers = default_attackers(bags, self.seed)
        model: Any = predictor and working_steps(predictor.estimator)[0]
        if isinstance(model, SentenceCNNBase):  # the paper's attacker is its CNN too
            network = SentenceCNNClassifier(**model.get_params(deep=False))
            attackers.append(Attacker("sentence CNN", network, np.array(bags.texts, object)))
        if self.meaning:
            attackers.append(self.meaning(bags))
        return Observation(
            self._table(version, self._predict(version.cross_fitted or bags, predictor)),
            self._attack(attackers, (data.train, data.test)),
            self._attack(attackers, (data.test, data.train)) if self.attacks_fitted else None,
        )

    def guess_from_decision(self) -> Guesses:
        """An attack that sees each text's decision, and none of its words."""
        data, values = self.data, self.data.decisions.values[:, None]
        coder = SplineTransformer() if data.decisions.are_ratings else OneHotEncoder()
        model = LogisticRegression(class_weight="balanced")
        attacker = Attacker("decision", model, coder.fit_transform(values))
        return attack([attacker], data.protected.codes, {"": [(data.train, data.test)]})

    def _attack(self, attackers: list[Attacker], split: Fold) -> Guesses:
        codes, subjects = self.data.protected.codes, self.data.subjects
        return attack(attackers, codes, held_out_schemes(split, codes, subjects, self.seed))

    def _predict(self, bags: Bags, predictor: Predictor | None) -> np.ndarray:
        data = self.data
        if predictor is None:
            is_ratings = data.decisions.are_ratings
            model = Ridge(0.5) if is_ratings else logistic_regression(C=10, max_iter=1000)
            X = tfidf(bags.phrases[0], data.train)
        else:
            model, X = clone(predictor.estimator), np.array(bags.texts, object)
            if predictor.reads_frame and data.text_column is not None:
                X = _with_column(data.X, data.text_column, [*bags.texts])
        train, test = (_safe_indexing(X, rows) for rows in (data.train, data.test))
        with serial_blas:
            fit_steps(model, train, *data.training_labels, "fit")
            groups = data.protected.values[data.test]
            return np.asarray(predict_steps(model, test, groups, self.seed))

    def _table(self, version: Version, predicted: np.ndarray) -> pd.DataFrame:
        data = self.data
        columns = {
            "words": version.bags.n_words,
            "full_words": self.full.n_words,
            "tone_error": tone_errors(version.uncut, version.bags, data.decisions, data.train),
            **version.quotes._asdict(),
            **{f"hits ({name})": counts for name, counts in version.hits.items()},
        }
        return pd.DataFrame(columns).iloc[data.test].assign(predicted=predicted)


def _with_column(frame: Any, name: Any, texts: list[str]) -> Any:
    """A copy of a pandas or Polars frame with other texts."""
    if not isinstance(frame, pd.DataFrame):
        return frame.with_columns(type(frame[name])(name, texts))
    frame = frame.copy()
    frame[name] = texts
    return frame
