"""Redactor: scrub, mask and apply criteria, with no model."""

from __future__ import annotations

from copy import copy
from functools import partial
from itertools import chain
from typing import Any, Self

from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from skfairsum._base import TextEstimator, TextOutputMixin
from skfairsum._chunks import in_chunks
from skfairsum._core import dask, validation
from skfairsum._readers import check_wording, has_only_patterns, reader_for, texts_for
from skfairsum._reading import Reading, Texts
from skfairsum._scrubber import TextScrubber
from skfairsum.review.explanation import Explanation, concatenated, explanation_of
from skfairsum.rules.selection import Selection
from skfairsum.text.languages import splitter_for, warn_if_unknown


class Redactor(TextOutputMixin, TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Scrub each text, mask and drop what the criteria say, and keep all the rest.

    It needs no decision, no group, no fit and no download. It reduces what a reader learns of the
    person; it does not anonymise, and a determined reader can still often guess the group.

    Parameters
    ----------
    scrubber : TextScrubber, default=None
        None stands for ``TextScrubber(mode="role")``.
    always_keep : str, pattern, callable, Topic or list of them, default=None
        Sentences that must stay, even where ``always_drop`` matches them.
    always_drop : str, pattern, callable, Topic or list of them, default=None
        Sentences that must go, as for :class:`FairSumTransformer`.
    always_mask : str, pattern, list of them or dict, default=None
        Words to replace by their criterion's name, as in ``{"course": "algebra|biology"}``.
    cut_marker : str, default=None
        What to put where sentences were left out, such as ``"[…]"``.
    text_column : str, default=None
        The column that holds the texts, when ``X`` is a DataFrame with several.
    language : str, default="en"
        The language code for splitting sentences.
    n_jobs : int, default=None
        How many worker processes share the texts; -1 means all cores, and None this process.

    Examples
    --------
    >>> from skfairsum import Redactor
    >>> Redactor(always_drop="dress").transform(["She explains well. Nice dresses."]).tolist()
    ['They explain well.']
    """

    _output_name = "summary"

    def __init__(
        self,
        *,
        scrubber: TextScrubber | None = None,
        always_keep: Any = None,
        always_drop: Any = None,
        always_mask: Any = None,
        cut_marker: str | None = None,
        text_column: Any = None,
        language: str = "en",
        n_jobs: int | None = None,
    ) -> None:
        self.scrubber = scrubber
        self.always_keep = always_keep
        self.always_drop = always_drop
        self.always_mask = always_mask
        self.cut_marker = cut_marker
        self.text_column = text_column
        self.language = language
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the input. Nothing is learned.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.
        y : None
            Ignored.

        Returns
        -------
        self
            This transformer.
        """
        if dask.is_collection(X):
            X = getattr(X, "_meta", [])
        self._checked()._read(texts_for(self, X))
        return self

    def transform(self, X: Any) -> Any:
        """Redact texts, each on its own.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts. A Dask Series or DataFrame gives a lazy Dask Series.

        Returns
        -------
        Series or ndarray of shape (n_texts,)
            A Series with the same index for pandas input, else an object array.
        """
        if dask.is_collection(X):
            return dask.transform_lazily(self, X)
        ready = self._checked()
        chunks = ready._in_chunks(ready._redact, texts_for(self, X))
        return validation.like_input(X, list(chain.from_iterable(chunks)), self._output_name)

    def explain(self, X: Any) -> Explanation:
        """Give every sentence's offsets and cues, and why it is kept or cut.

        Parameters
        ----------
        X : list, array, Series or DataFrame of str
            The texts.

        Returns
        -------
        Explanation
            Its scores are NaN, since no model scored anything.
        """
        ready, texts = self._checked(), texts_for(self, X)
        chunks = ready._in_chunks(ready._explain, texts, finds_cues=True)
        return concatenated(chunks or [ready._explain(ready._read(texts))])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _checked(self) -> Self:
        """A copy that has a scrubber, once the parameters are known to be sound."""
        check_wording(self)
        ready = copy(self).set_params(scrubber=scrubber_of(self))
        reader = ready._read(Texts([], [])).reader
        warn_if_unknown(reader.splitter)
        reader.criteria.check()
        return ready

    def _read(
        self, texts: Texts, n_threads: int | None = None, finds_cues: bool = False
    ) -> Reading:
        reader = reader_for(self, splitter_for(self.language))
        return Reading(texts, reader, n_jobs=n_threads, finds_cues=finds_cues)

    def _in_chunks(self, work: Any, texts: Texts, finds_cues: bool = False) -> list[Any]:
        read = partial(self._read, finds_cues=finds_cues)
        return in_chunks(work, read, texts, self.n_jobs, has_only_patterns(self))

    def _redact(self, reading: Reading) -> list[str]:
        return reading.all_sentences.join(reading.allowed, reading.splitter, self.cut_marker)

    def _explain(self, reading: Reading) -> Explanation:
        selection = Selection.of_all(len(reading.sentences.spans)).within_criteria(reading)
        return explanation_of(reading, selection, self)


def scrubber_of(summarizer: Any) -> TextScrubber | None:
    """The scrubber that a summarizer uses."""
    if summarizer.scrubber is None and isinstance(summarizer, Redactor):
        return TextScrubber(mode="role")
    return summarizer.scrubber
