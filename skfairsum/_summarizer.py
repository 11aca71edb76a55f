"""Summarizer: what FairSumTransformer and Redactor share, from texts to summaries."""

from collections.abc import Callable, Collection
from copy import copy
from dataclasses import replace
from itertools import chain
from typing import Any, Self, TypeVar

from sklearn.base import TransformerMixin

from skfairsum._base import TextEstimator, TextOutputMixin
from skfairsum._chunks import in_chunks
from skfairsum._core import dask
from skfairsum._core.validation import as_list, check_texts, like_input
from skfairsum._reading import Reader, Reading, Texts
from skfairsum._scrubber import TextScrubber, compiled, described, known_names, own_names
from skfairsum.criteria.matching import Criteria
from skfairsum.io.models.parameters import CRITERIA, describe_criteria, describe_parameters
from skfairsum.io.sources import sources_in
from skfairsum.review.explanation import Explanation, concatenated, explanation_of
from skfairsum.rules.selection import Selection
from skfairsum.text.splitting import splitter_for, warn_if_unknown

Result = TypeVar("Result")


class Summarizer(TextOutputMixin, TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Rewords each text, splits it, and keeps the sentences that a subclass selects."""

    scrubber: Any
    always_keep: Any
    always_drop: Any
    always_mask: Any
    cut_marker: str | None
    text_column: Any
    language: str
    n_jobs: int | None
    # A summarizer with no model has no such parameters.
    selection: str | None = None
    splitter: Any = None
    sensitive_column: Any = None
    verbose: bool | int = False

    _output_name = "summary"
    _scrubbers: tuple[str | None, ...] = (None,)  # what may stand in place of a TextScrubber

    @property
    def scrubber_(self) -> TextScrubber | None:
        """The scrubber in use, or None where the words are left alone."""
        return self.scrubber

    def transform(self, X: Any) -> Any:
        """Summarize texts. Their groups are not needed, and each is treated on its own.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts. A Dask Series or DataFrame gives a lazy Dask Series.

        Returns
        -------
        Series or ndarray of shape (n_texts,)
            Each text's kept sentences, in order, and verbatim unless a scrubber or a mask rewords
            them; ``""`` for a missing or blank text. A Series with the same index for pandas
            input, else an object array.
        """
        self._check_ready()
        if dask.is_collection(X):
            return dask.transform_lazily(self, X)
        chunks = self._map(self._summarize, self._texts(X))
        return like_input(X, list(chain.from_iterable(chunks)), self._output_name)

    def explain(self, X: Any) -> Explanation:
        """Give every sentence's offsets, scores and cues, and why it is kept or cut.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.

        Returns
        -------
        Explanation
            A table through ``to_frame()``, and highlighted text in a notebook. Its scores are NaN
            where no model chose.
        """
        self._check_ready()
        texts = self._texts(X)
        chunks = self._map(self._explain_with_cues, texts)
        return concatenated(chunks or [self._explain(self._read(texts))])

    def _check_ready(self) -> None:
        """Raise unless `transform` can run with these parameters."""
        raise NotImplementedError

    def _select(self, reading: Any) -> Selection:
        """Choose among the sentences of what `_read` gave."""
        raise NotImplementedError

    def _known_groups(self) -> list[Any]:
        """The labels of the protected groups that `fit` saw."""
        return []

    def _check_wording(self) -> None:
        if not isinstance(self.scrubber, TextScrubber) and self.scrubber not in self._scrubbers:
            raise ValueError(
                f"scrubber must be {', '.join(map(repr, self._scrubbers))} or a TextScrubber(); "
                f"got {self.scrubber!r}. Put any other transformer before this one in a Pipeline."
            )
        if not isinstance(self.cut_marker, str | None):
            raise ValueError(
                f'cut_marker must be None or text, such as "[…]"; got {self.cut_marker!r}.'
            )

    def _texts(self, X: Any) -> Texts:
        scrubber = self.scrubber if isinstance(self.scrubber, TextScrubber) else TextScrubber()
        column = scrubber.text_column if self.text_column is None else self.text_column
        others = [*as_list(self.sensitive_column), *as_list(scrubber.name_column)]
        texts = check_texts(X, column, others)
        sources = sources_in(X, texts)
        given = zip(own_names(scrubber, X, len(texts)), sources, strict=True)
        names = [name if name.strip() or not source else source.name for name, source in given]
        return Texts(texts, names, sources, known=known_names(scrubber, names))

    def _name_columns(self) -> list[str]:
        return as_list(self.scrubber.name_column) if isinstance(self.scrubber, TextScrubber) else []

    def _for_file(self, name_columns: list[str]) -> Self:
        """A copy for frames of a text and then names, which takes out those in these columns."""
        scrubber = copy(self.scrubber_)
        if name_columns:
            scrubber = (scrubber or TextScrubber(words=[])).set_params(name_column=name_columns)
        if scrubber is not None:
            scrubber.set_params(text_column=None)
        columns = self.get_params(deep=False).keys() & {"text_column", "sensitive_column"}
        return copy(self).set_params(scrubber=scrubber, **dict.fromkeys(columns))

    def _knowing(self, names: Collection[str]) -> Self:
        """A copy that takes these names out of every text."""
        if not names:
            return self
        scrubber = copy(self.scrubber_) or TextScrubber(words=[])
        scrubber.set_params(known_names=[*(scrubber.known_names or ()), *names])
        return copy(self).set_params(scrubber=scrubber)

    def _described(self) -> dict[str, Any]:
        """The parameters in plain values, for a receipt."""
        parameters = self.get_params(deep=False)
        return describe_parameters(parameters) | {
            "scrubber": self.scrubber_ and described(self.scrubber_),
            **{kind: describe_criteria(parameters[kind]) for kind in CRITERIA},
        }

    def _reader(self) -> Reader:
        scrubber = self.scrubber_
        role = scrubber.role if scrubber and scrubber.mode == "role" else None
        return Reader(
            splitter_for(self.language, self.splitter),
            None if scrubber is None else compiled(scrubber),
            Criteria.of(self.always_keep, self.always_drop, self.always_mask, role),
        )

    def _read(self, texts: Texts, n_threads: int | None = None) -> Reading:
        return Reading(texts, self._reader(), n_jobs=n_threads)

    def _works_on_threads(self) -> bool:
        """Scrubbing and splitting are plain Python, which threads only slow down."""
        return False

    def _map(self, work: Callable[[Reading], Result], texts: Texts) -> list[Result]:
        """The results of `work` on each chunk of the texts."""
        warn_if_unknown(splitter_for(self.language, self.splitter))
        return in_chunks(
            work, self._read, texts, self.n_jobs, self._works_on_threads(), self.verbose
        )

    def _summarize(self, reading: Reading) -> list[str]:
        return self._joined(reading, self._select(reading))

    def _joined(self, reading: Reading, selection: Selection) -> list[str]:
        return reading.all_sentences.join(selection.kept, reading.splitter, self.cut_marker)

    def _explain(self, reading: Reading) -> Explanation:
        return explanation_of(reading, self._select(reading), self)

    def _explain_with_cues(self, reading: Reading) -> Explanation:
        return self._explain(replace(reading, finds_cues=True))
