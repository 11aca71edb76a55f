"""What the three sentence-CNN estimators share: parameters and training."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from skfairsum._chunks import threads_for
from skfairsum._core.cache import Cache, UnhashableError
from skfairsum._core.targets import Target
from skfairsum._core.validation import check_integer, check_real, check_texts
from skfairsum._reading import Reader, Texts
from skfairsum.encoders._static import StaticEncoder
from skfairsum.encoders._vectors import resolve_encoder
from skfairsum.io.upgrade import Upgraded
from skfairsum.network.training import TrainingSettings, train
from skfairsum.rules.corpus import Corpus
from skfairsum.text.splitting import splitter_for, warn_if_unknown


class TextEstimator(Upgraded, BaseEstimator):
    """Takes one string for each row."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        return tags


class TextOutputMixin:
    """For transformers whose output is one string for each row, as vectorizers expect."""

    _output_name: Any

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output.

        Parameters
        ----------
        input_features : array-like of str, default=None
            Ignored.

        Returns
        -------
        ndarray of str
            The output's column names.
        """
        check_is_fitted(self)
        return np.array([self._output_name], object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Change nothing: a vectorizer that follows needs the texts in one dimension.

        Parameters
        ----------
        transform : str, default=None
            Ignored.

        Returns
        -------
        self
            This transformer.
        """
        return self


class SentenceCNNBase(TextEstimator):
    """Reads texts as sentence vectors, and trains the network on them.

    Parameters
    ----------
    encoder : str, path or SentenceEncoder, default="static"
        ``"static"`` (no download), ``"minilm"``, ``"use"``, a Hugging Face id, a model's folder
        or URL, or any object with ``encode(sentences)``.
    splitter : callable, default=None
        Your own sentence splitter: from a text to its sentences, or to (start, end) pairs.
    language : str, default="en"
        The language code for the built-in splitter.
    window_sizes : sequence of int, default=(2, 3, 4)
        How many sentences each convolution reads at once.
    n_filters : int, default=100
        Filters for each window size.
    n_hidden : int, default=64
        Units in each head's hidden layer.
    dropout : float, default=0.4
        The share of pooled features dropped in training.
    learning_rate : float, default=0.001
        Adam's learning rate.
    batch_size : int, default=32
        Texts in a training batch.
    max_epochs : int, default=30
        The most epochs to train. An epoch repeats a small corpus until it has 16 batches.
    validation_fraction : float, default=0.1
        The share of texts held out for early stopping; 0 turns it off.
    n_iter_no_change : int or None, default=2
        Stop after this many epochs in which no head's validation loss improved; None never does.
    text_column : str, default=None
        The column that holds the texts, when ``X`` is a DataFrame with several.
    memory : str, path or joblib.Memory, default=None
        Where to cache vectors, attributions and, with an integer ``random_state``, the network.
    n_jobs : int, default=None
        None works in this process, on as many threads as NumPy may use, and 1 on one thread. A
        larger number shares the texts among worker processes after ``fit``; -1 means all cores.
    random_state : int or RandomState, default=None
        An integer makes results repeatable.
    verbose : bool, default=False
        Whether to show progress bars.
    """

    network_: Any

    def __init__(
        self,
        *,
        encoder: Any = "static",
        splitter: Callable[[str], Iterable[Any]] | None = None,
        language: str = "en",
        window_sizes: Sequence[int] = (2, 3, 4),
        n_filters: int = 100,
        n_hidden: int = 64,
        dropout: float = 0.4,
        learning_rate: float = 1e-3,
        batch_size: int = 32,
        max_epochs: int = 30,
        validation_fraction: float = 0.1,
        n_iter_no_change: int | None = 2,
        text_column: Any = None,
        memory: Any = None,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        self.encoder = encoder
        self.splitter = splitter
        self.language = language
        self.window_sizes = window_sizes
        self.n_filters = n_filters
        self.n_hidden = n_hidden
        self.dropout = dropout
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.text_column = text_column
        self.memory = memory
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _settings(self) -> TrainingSettings:
        sizes = self.window_sizes
        if not isinstance(sizes, list | tuple | range | np.ndarray) or not len(sizes):
            raise ValueError(f"window_sizes must be a sequence such as (2, 3, 4); got {sizes!r}.")
        patience = self.n_iter_no_change
        return TrainingSettings(
            tuple(check_integer("Each of window_sizes", size, 1) for size in sizes),
            check_integer("n_filters", self.n_filters, 1),
            check_integer("n_hidden", self.n_hidden, 1),
            check_real("dropout", self.dropout, below=1),
            check_real("learning_rate", self.learning_rate, zero=False),
            check_integer("batch_size", self.batch_size, 1),
            check_integer("max_epochs", self.max_epochs, 1),
            check_real("validation_fraction", self.validation_fraction, below=1),
            None if patience is None else check_integer("n_iter_no_change", patience, 1),
        )

    def _reader(self) -> Reader:
        return Reader(splitter_for(self.language, self.splitter))

    def _texts(self, X: Any) -> Texts:
        texts = check_texts(X, self.text_column)
        return Texts(texts, [""] * len(texts))

    def _n_dimensions(self) -> int | None:
        return self.network_.n_dimensions

    def _training_corpus(self, texts: Texts) -> Corpus:
        self._settings()  # a bad parameter should fail before the slow work
        reader = self._reader()
        warn_if_unknown(reader.splitter)
        reading = texts, reader, Cache(self.memory), threads_for(self.n_jobs)
        return Corpus(*reading, encoder=resolve_encoder(self.encoder), verbose=self.verbose)

    def _read(self, texts: Texts, n_threads: int | None = None) -> Corpus:
        reading = texts, self._reader(), Cache(self.memory), n_threads or threads_for(self.n_jobs)
        return Corpus(*reading, encoder=self.encoder_, n_dimensions=self._n_dimensions())

    def _train(self, corpus: Corpus, rows: np.ndarray, targets: Sequence[Target]) -> None:
        """Fit `network_` to the texts numbered `rows`."""
        settings = self._settings()
        # None must not draw from, and so advance, NumPy's global generator.
        unseeded = self.random_state is None
        source = np.random.RandomState() if unseeded else check_random_state(self.random_state)
        seed = int(source.randint(2**31 - 1))

        def key() -> Any:
            if unseeded:
                raise UnhashableError
            return corpus.key, rows, targets, settings, seed

        self.network_, self.n_iter_ = corpus.cache.get(
            "network",
            key,
            lambda: train(corpus.vectors.take(rows), targets, settings, seed, self.verbose),
        )
        self.encoder_ = corpus.encoder

    def _has_thread_safe_encoder(self) -> bool:
        """A user's own need not be, and the other built-in ones bring their own threads."""
        return type(self.encoder_) is StaticEncoder
