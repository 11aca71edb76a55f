"""A summarizer that reads the frames of one file."""

from __future__ import annotations

from copy import copy
from typing import Any

from skfairsum._core.validation import as_list
from skfairsum._scrubber import TextScrubber
from skfairsum.tables.columns import distinct


def for_file(summarizer: Any, name: Any) -> Any:
    """A copy that finds the text in the first column, and takes out the names in `name`."""
    if not hasattr(summarizer, "explain"):
        raise ValueError(f"summarizer must be a fitted FairSumTransformer; got {summarizer!r:.80}.")
    summarizer = copy(getattr(summarizer, "best_estimator_", summarizer))
    scrubber = copy(summarizer.scrubber)
    if name:
        scrubber = (scrubber or TextScrubber(words=[])).set_params(name_column=distinct(name))
    if scrubber is not None:
        scrubber.set_params(text_column=None)
    columns = summarizer.get_params(deep=False).keys() & {"text_column", "sensitive_column"}
    return summarizer.set_params(scrubber=scrubber, **dict.fromkeys(columns))


def name_columns(summarizer: Any) -> list[str]:
    return as_list(summarizer.scrubber and summarizer.scrubber.name_column)
