"""Fairness-aware extractive summaries of written justifications, for scikit-learn."""

import sys
from importlib import import_module
from types import ModuleType

# Not from typing: importing that would be a visible part of `skfairsum --help`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from skfairsum._predictors import SentenceCNNClassifier, SentenceCNNRegressor
    from skfairsum._redactor import Redactor
    from skfairsum._scrubber import TextScrubber
    from skfairsum._search import FairSumCV
    from skfairsum._transformer import FairSumTransformer
    from skfairsum.copying import write_copy
    from skfairsum.review.explanation import Explanation
    from skfairsum.selection.criteria_file import read_criteria
    from skfairsum.selection.topics import Topic
    from skfairsum.tables.texts import read_texts

__version__ = "0.3.0"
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
    "Topic": "selection.topics",
    "read_criteria": "selection.criteria_file",
    "read_texts": "tables.texts",
    "write_copy": "copying",
}
_SUBPACKAGES = ("datasets", "encoders", "evaluation", "metrics")


class _LazyPackage(ModuleType):
    """Imports the public names on first use, so that the command line starts at once."""

    def __getattr__(self, name: str) -> object:
        if name in _SUBPACKAGES:
            return import_module(f"{__name__}.{name}")
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    # A module-level __getattr__ would leave the names out of vars(), dir() and help().
    @property
    def __dict__(self) -> dict[str, object]:  # type: ignore[override]
        globals().update({name: getattr(self, name) for name in __all__})
        return globals()


sys.modules[__name__].__class__ = _LazyPackage
