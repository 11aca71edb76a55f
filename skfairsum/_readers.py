"""How a summarizer reads, from the parameters that all of them share."""

from __future__ import annotations

import re
from typing import Any

from skfairsum._core.validation import as_list, check_texts
from skfairsum._reading import Reader, Texts
from skfairsum._scrubber import TextScrubber, compiled, own_names
from skfairsum.criteria.matching import Criteria, NamedPattern, listed
from skfairsum.text.splitting import Splitter


def check_wording(summarizer: Any) -> None:
    scrubber, marker = summarizer.scrubber, summarizer.cut_marker
    if not isinstance(scrubber, TextScrubber | None):
        raise ValueError(
            f"scrubber must be None or a TextScrubber(); got {scrubber!r}. Put any other "
            "transformer before this one in a Pipeline."
        )
    if not isinstance(marker, str | None):
        raise ValueError(f'cut_marker must be None or text, such as "[…]"; got {marker!r}.')


def texts_for(summarizer: Any, X: Any, other_columns: Any = None) -> Texts:
    scrubber = summarizer.scrubber or TextScrubber()
    column = scrubber.text_column if summarizer.text_column is None else summarizer.text_column
    texts = check_texts(X, column, [*as_list(other_columns), *as_list(scrubber.name_column)])
    return Texts(texts, own_names(scrubber, X, len(texts)))


def has_only_patterns(summarizer: Any) -> bool:
    """Such criteria are safe on threads. Users' functions need not be."""
    given = {"always_keep": summarizer.always_keep, "always_drop": summarizer.always_drop}
    criteria = [one for name, own in given.items() for one in listed(own, name)]
    return all(isinstance(one, str | re.Pattern | NamedPattern) for one in criteria)


def reader_for(summarizer: Any, splitter: Splitter) -> Reader:
    scrubber = None if summarizer.scrubber is None else compiled(summarizer.scrubber)
    criteria = Criteria.of(summarizer.always_keep, summarizer.always_drop, summarizer.always_mask)
    return Reader(splitter, scrubber, criteria)
