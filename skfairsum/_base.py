"""What the three sentence-CNN estimators share: parameters, training and chunking."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any, Self, TypeVar

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from skfairsum._core.cache import Cache, UnhashableError
from skfairsum._core.ragged import runs
from skfairsum._core.runtime import count_threads, progress, thread_map
from skfairsum._core.targets import Target
from skfairsum._core.validation import check_integer, check_real, check_texts
from skfairsum.encoders._static import StaticEncoder
from skfairsum.encoders._vectors import resolve_encoder
from skfairsum.network.training import TrainingSettings, train
from skfairsum.selection.corpus import Corpus, Stages, Texts
from skfairsum.text.languages import language_code, warn_if_unknown
from skfairsum.text.splitting import Splitter

Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)

_CHUNK_CHARACTERS = 500_000
_SMALLEST_CHUNK = 50_000  # below this, sharing costs more than it gains
_TEXT_OVERHEAD = 250  # in characters, so that a chunk of tiny texts is bounded too

_SHARED_PARAMETERS = """encoder : str, path or SentenceEncoder, default="static"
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
        Whether to show progress bars."""


def with_shared_parameters(cls: Class) -> Class:
    cls.__doc__ = (cls.__doc__ or "").replace("{shared}", _shared_parameters_for(cls.__doc__))
    return cls


def _shared_parameters_for(docstring: str | None) -> str:
    # Python 3.13 strips a docstring's indentation when it compiles it.
    is_indented = "\n    Parameters" in (docstring or "")
    return _SHARED_PARAMETERS if is_indented else _SHARED_PARAMETERS.replace("\n    ", "\n")


class TextEstimator(BaseEstimator):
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

    def _splitter(self) -> Splitter:
        if self.splitter is not None and not callable(self.splitter):
            raise ValueError(
                f"splitter must be None or a function of one text; got {self.splitter!r}."
            )
        if not isinstance(self.language, str):
            raise ValueError(f'language must be a code such as "en"; got {self.language!r}.')
        return Splitter(language_code(self.language), self.splitter)

    def _stages(self, encoder: Any, n_dimensions: int | None) -> Stages:
        return Stages(self._splitter(), encoder, Cache(self.memory), n_dimensions=n_dimensions)

    def _texts(self, X: Any) -> Texts:
        texts = check_texts(X, self.text_column)
        return Texts(texts, [""] * len(texts))

    def _n_dimensions(self) -> int | None:
        return self.network_.n_dimensions

    def _n_workers(self) -> int:
        if self.n_jobs is None:
            return 1
        if not isinstance(self.n_jobs, Integral) or self.n_jobs == 0:
            raise ValueError(f"n_jobs must be None, -1 or a number of cores; got {self.n_jobs!r}.")
        return effective_n_jobs(self.n_jobs)

    def _n_threads(self) -> int:
        return count_threads(None if self.n_jobs is None else self._n_workers())

    def _training_corpus(self, texts: Texts) -> Corpus:
        self._settings()  # a bad parameter should fail before the slow work
        warn_if_unknown(self._splitter())
        stages = self._stages(resolve_encoder(self.encoder), None)
        return Corpus(texts, stages, self._n_threads(), self.verbose)

    def _corpus(self, texts: Texts, n_threads: int | None = None) -> Corpus:
        stages = self._stages(self.encoder_, self._n_dimensions())
        return Corpus(texts, stages, n_threads or self._n_threads())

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
        self.encoder_ = corpus.stages.encoder

    def _is_thread_safe(self) -> bool:
        """Users' own code need not be, and the other encoders bring their own threads."""
        return self.splitter is None and type(self.encoder_) is StaticEncoder

    def _in_chunks(self, work: Callable[[Corpus], Result], texts: Texts) -> list[Result]:
        """`work` on a bounded amount of text at a time, in order, on the cores that are allowed."""
        warn_if_unknown(self._splitter())
        sizes = np.fromiter(map(len, texts.strings), np.intp) + _TEXT_OVERHEAD
        n_workers, n_threads = self._n_workers(), self._n_threads()
        # Two chunks or more for each thread or process, so that they finish at about one time.
        share = np.clip(sizes.sum() // (2 * n_threads) + 1, _SMALLEST_CHUNK, _CHUNK_CHARACTERS)
        chunks = [texts[run] for run in runs(sizes, share if n_threads > 1 else _CHUNK_CHARACTERS)]
        with progress("Reading", len(sizes), "texts", self.verbose) as bar:

            def counted(result: Result, chunk: Texts) -> Result:
                bar.update(len(chunk.strings))
                return result

            def here(chunk: Texts) -> Result:
                return counted(work(self._corpus(chunk, n_threads)), chunk)

            if n_workers > 1 and sizes.sum() > 2 * _CHUNK_CHARACTERS:
                tasks = (delayed(work)(self._corpus(chunk, 1)) for chunk in chunks)
                return list(map(counted, Parallel(n_workers, return_as="generator")(tasks), chunks))
            if self._is_thread_safe():
                return thread_map(here, chunks, n_threads)
            return list(map(here, chunks))
