"""The sentence CNN as ordinary estimators that take text."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from skfairsum._base import SentenceCNNBase
from skfairsum._chunks import in_chunks
from skfairsum._core.docstrings import documented_like
from skfairsum._core.targets import Decisions, Labels, Target, check_decisions, check_enough_texts
from skfairsum._core.validation import check_weights
from skfairsum.network.weights import predict
from skfairsum.rules.corpus import Corpus


class _Predictor(SentenceCNNBase):
    _task: str

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the network.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts. Blank ones count: summaries can be empty.
        y : array-like of shape (n_texts,)
            The decisions.
        sample_weight : array-like of shape (n_texts,), default=None
            Each text's weight in the loss.

        Returns
        -------
        self
            The fitted estimator.
        """
        texts = self._texts(X)
        decisions = check_decisions(y, len(texts.strings), self._task)
        weights = check_weights(sample_weight, len(texts.strings))
        rows = np.flatnonzero(weights)
        check_enough_texts(len(rows))
        decisions, weights = decisions.take(rows), weights[rows]
        decisions.check_varied()
        self._fit(self._training_corpus(texts), rows, decisions, weights / weights.mean())
        return self

    def _fit(self, corpus: Corpus, rows: np.ndarray, y: Decisions, weights: np.ndarray) -> None:
        raise NotImplementedError

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        on_threads = self.splitter is None and self._has_thread_safe_encoder()
        chunks = in_chunks(
            self._chunk_outputs, self._read, self._texts(X), self.n_jobs, on_threads, self.verbose
        )
        return np.concatenate([np.empty((0, len(self.network_.heads[0].output_bias))), *chunks])

    def _chunk_outputs(self, corpus: Corpus) -> np.ndarray:
        return predict(self.network_, corpus.vectors, corpus.n_jobs)


@documented_like(SentenceCNNBase)
class SentenceCNNClassifier(ClassifierMixin, _Predictor):
    """The paper's sentence CNN as a classifier of texts.

    Attributes
    ----------
    classes_ : ndarray
        The class labels.
    n_iter_ : int
        The number of epochs that were run.

    Examples
    --------
    >>> from skfairsum import SentenceCNNClassifier
    >>> from skfairsum.datasets import make_inspections
    >>> texts, decisions, _ = make_inspections(300, random_state=0)
    >>> SentenceCNNClassifier(random_state=0).fit(texts, decisions).predict_proba(texts).shape
    (300, 2)
    """

    _task = "classification"

    def _fit(self, corpus: Corpus, rows: np.ndarray, y: Decisions, weights: np.ndarray) -> None:
        labels = Labels.of(y.values)
        if y.values.dtype.kind == "f" and len(labels.names) > 2 and (labels.names % 1).any():
            raise ValueError(
                "Unknown label type: y is continuous. Use SentenceCNNRegressor for ratings."
            )
        self._train(corpus, rows, [Target(labels.codes, len(labels.names), weights)])
        self.classes_ = labels.names

    def predict_proba(self, X: Any) -> np.ndarray:
        """Estimate each class's probability.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.

        Returns
        -------
        ndarray of shape (n_texts, n_classes)
            Probabilities, in the order of ``classes_``.
        """
        return softmax(self._outputs(X), axis=1)

    @documented_like(predict_proba)
    def predict(self, X: Any) -> np.ndarray:
        """Predict each text's class.

        Returns
        -------
        ndarray of shape (n_texts,)
            The likeliest labels.
        """
        likeliest = self._outputs(X).argmax(axis=1)
        return self.classes_[likeliest]


@documented_like(SentenceCNNBase)
class SentenceCNNRegressor(RegressorMixin, _Predictor):
    """The paper's sentence CNN as a predictor of ratings from texts.

    Ratings are standardised for training and the output is linear, so they may be negative.

    Attributes
    ----------
    n_iter_ : int
        The number of epochs that were run.

    Examples
    --------
    >>> from skfairsum import SentenceCNNRegressor
    >>> from skfairsum.datasets import make_evaluations
    >>> texts, ratings, _ = make_evaluations(300, random_state=0)
    >>> SentenceCNNRegressor(random_state=0).fit(texts, ratings).predict(texts).shape
    (300,)
    """

    _task = "regression"

    def _fit(self, corpus: Corpus, rows: np.ndarray, y: Decisions, weights: np.ndarray) -> None:
        mean, scale = float(y.values.mean()), float(y.values.std())
        self._train(corpus, rows, [Target((y.values - mean) / scale, 1, weights)])
        self._y_mean, self._y_scale = mean, scale

    @documented_like(SentenceCNNClassifier.predict)
    def predict(self, X: Any) -> np.ndarray:
        """Predict each text's rating.

        Returns
        -------
        ndarray of shape (n_texts,)
            The ratings.
        """
        return self._outputs(X)[:, 0] * self._y_scale + self._y_mean
