"""A summarizer that reads the frames of one file."""

from __future__ import annotations

from copy import copy
from typing import Any

from skfairsum._core.validation import as_list
from skfairsum._reading import Reader, Reading
from skfairsum._redactor import Redactor
from skfairsum._scrubber import TextScrubber
from skfairsum._transformer import FairSumTransformer
from skfairsum.io.columns import distinct
from skfairsum.review.explanation import Method


def for_file(summarizer: Any, name: Any) -> Any:
    """A copy that finds the text in the first column, and takes out the names in `name`."""
    summarizer = copy(getattr(summarizer, "best_estimator_", summarizer))
    if not isinstance(summarizer, Redactor | FairSumTransformer):
        raise ValueError(
            f"summarizer must be a Redactor or a FairSumTransformer; got {summarizer!r:.80}."
        )
    scrubber = copy(summarizer.scrubber_)
    if name:
        scrubber = (scrubber or TextScrubber(words=[])).set_params(name_column=distinct(name))
    if scrubber is not None:
        scrubber.set_params(text_column=None)
    columns = summarizer.get_params(deep=False).keys() & {"text_column", "sensitive_column"}
    return summarizer.set_params(scrubber=scrubber, **dict.fromkeys(columns))


def name_columns(summarizer: Any) -> list[str]:
    return as_list(summarizer.scrubber and summarizer.scrubber.name_column)


def reader_of(summarizer: Any) -> Reader:
    return summarizer._reader()


def method_of(summarizer: Any) -> Method:
    return Method.of(summarizer, reader_of(summarizer))


def count_matches(summarizer: Any, X: Any) -> dict[str, int]:
    """How many sentences of `X` each criterion matches. It needs no fit."""
    reader = reader_of(summarizer)
    return Reading(summarizer._texts(X), reader).count_matches() if reader.criteria.names else {}
