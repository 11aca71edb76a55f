"""`skfairsum criteria`, and the flag of that name."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from skfairsum.cli.console import say
from skfairsum.criteria.file import criteria_text, stacked


def run(options: Namespace) -> None:
    say(criteria_text(options.criteria).rstrip("\n"))


def add_criteria(summarizer: Any, paths: list[str] | None) -> Any:
    for path in paths or []:
        summarizer.set_params(**stacked(summarizer.get_params(), path))
    return summarizer
