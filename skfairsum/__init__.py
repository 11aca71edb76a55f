"""Fairness-aware extractive summaries of written justifications, for scikit-learn."""

import sys
from importlib import import_module
from types import ModuleType

from skfairsum.io.upgrade import find_moved_modules as _find_moved_modules

# Not from typing: importing that would be a visible part of `skfairsum --help`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from skfairsum._predictors import SentenceCNNClassifier, SentenceCNNRegressor
    from skfairsum._redactor import Redactor
    from skfairsum._scrubber import TextScrubber
    from skfairsum._search import FairSumCV
    from skfairsum._transformer import FairSumTransformer
    from skfairsum.criteria.file import read_criteria
    from skfairsum.criteria.topics import Topic
    from skfairsum.io.texts import read_texts
    from skfairsum.review.copying import write_copy
    from skfairsum.review.explanation import Explanation

__version__ = "0.4.0"
__all__ = [
    "Explanation",
    "FairSumCV",
    "FairSumTransformer",
    "Redactor",
    "SentenceCNNClassifier",
    "SentenceCNNRegressor",
    "TextScrubber",
    "Topic",
    "read_criteria",
    "read_texts",
    "write_copy",
]

_HOMES = {
    "Explanation": "review.explanation",
    "FairSumCV": "_search",
    "FairSumTransformer": "_transformer",
    "Redactor": "_redactor",
    "SentenceCNNClassifier": "_predictors",
    "SentenceCNNRegressor": "_predictors",
    "TextScrubber": "_scrubber",
    "Topic": "criteria.topics",
    "read_criteria": "criteria.file",
    "read_texts": "io.texts",
    "write_copy": "review.copying",
}
_SUBPACKAGES = ("datasets", "encoders", "evaluation", "metrics")


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that the command line starts at once."""
    if name in _SUBPACKAGES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


class _Listed(ModuleType):
    """Shows the lazy names to `vars`, `dir` and `help`, which do not call `__getattr__`."""

    @property
    def __dict__(self) -> dict[str, object]:  # type: ignore[override]
        globals().update({name: __getattr__(name) for name in __all__})
        return globals()


sys.modules[__name__].__class__ = _Listed
_find_moved_modules()
