"""The code under which sentencex knows a language."""

from __future__ import annotations

import warnings
from typing import Any

import sentencex

from skfairsum.text.splitting import Splitter

# sentencex lists no languages, and gives English rules to any that it lacks. No other rules
# split this as those do.
_PROBE = "See Calif. Doe and Messrs. Roe. Got an A. The end: no. 5; or Jan. Then 3. Mai z.B. so."
_NEED_NO_RULES = ("en", "zh")  # Chinese has a full stop of its own, which all rules know


def language_code(language: str) -> str:
    """Gives "de" for "DE", "de-DE" and "de_AT.UTF-8"."""
    return language.strip().lower().replace("_", "-").partition("-")[0]


def splitter_for(language: Any, custom: Any = None) -> Splitter:
    if custom is not None and not callable(custom):
        raise ValueError(f"splitter must be None or a function of one text; got {custom!r}.")
    if not isinstance(language, str):
        raise ValueError(f'language must be a code such as "en"; got {language!r}.')
    return Splitter(language_code(language), custom)


def warn_if_unknown(splitter: Splitter) -> None:
    if (code := splitter.language) in _NEED_NO_RULES or splitter.custom is not None:
        return
    if sentencex.segment(code, _PROBE) == sentencex.segment("en", _PROBE):
        warnings.warn(
            f"There are no sentence rules for language={code!r}, so the English ones are used. "
            'Give a code such as "de" or "pt-BR", or pass your own splitter=.',
            stacklevel=5,
        )
