"""`skfairsum redact`, and what the commands with a model share with it."""

from argparse import Namespace
from typing import Any, TypeVar

from skfairsum._core.outputs import check_outputs
from skfairsum._redactor import Redactor
from skfairsum._scrubber import TextScrubber
from skfairsum._summarizer import Summarizer
from skfairsum.cli.arguments import flags
from skfairsum.cli.console import on_terminal
from skfairsum.criteria.file import stacked
from skfairsum.review.copying import write_copy

NO_CRITERIA = "none"
_PASSED_ON = (
    *("text", "subject", "name", "keep", "mean", "cite", "key", "roster", "sheet", "encoding"),
    *("page", "record", "overrides", "receipt", "scheduler", "force"),
)

Model = TypeVar("Model", bound=Summarizer)


def run(options: Namespace) -> None:
    copy_with(new_redactor(options), options)


def new_redactor(options: Namespace) -> Redactor:
    role = "person" if options.role is None else options.role
    scrubber = TextScrubber(mode="role", role=role, **flags(options, "recognizer", "keep_kinds"))
    given = flags(options, "always_keep", "always_drop", "language")
    return add_criteria(Redactor(scrubber=scrubber, **given), options.criteria)


def add_criteria(summarizer: Model, paths: list[str] | None) -> Model:
    for path in paths or []:
        if path != NO_CRITERIA:
            summarizer.set_params(**stacked(summarizer.get_params(), path))
    return summarizer


def copy_with(summarizer: Summarizer, options: Namespace, **more: Any) -> None:
    criteria = options.criteria or []
    check_outputs([options.out, options.record], criteria, options.scheduler is not None)
    check_outputs([options.page, options.key, options.receipt], criteria)
    if options.mark_cuts:
        summarizer.set_params(cut_marker="[…]")
    summarizer.set_params(n_jobs=options.n_jobs)
    given = flags(options, *_PASSED_ON) | more
    write_copy(summarizer, options.file, options.out, verbose=on_terminal(), **given)
