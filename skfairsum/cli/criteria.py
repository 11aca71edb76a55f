"""`skfairsum criteria`, and the flag of that name."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, TypeVar

from skfairsum.cli.console import say
from skfairsum.criteria.file import criteria_text, stacked

if TYPE_CHECKING:  # printing the criteria needs no scikit-learn
    from skfairsum._summarizer import Summarizer

NO_CRITERIA = "none"
Model = TypeVar("Model", bound="Summarizer")


def run(options: Namespace) -> None:
    say(criteria_text(options.criteria).rstrip("\n"))


def add_criteria(summarizer: Model, paths: list[str] | None) -> Model:
    for path in paths or []:
        if path != NO_CRITERIA:
            summarizer.set_params(**stacked(summarizer.get_params(), path))
    return summarizer
