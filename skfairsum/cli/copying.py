"""What `summarize` and `redact` share."""

from argparse import Namespace
from typing import Any

from skfairsum._core.outputs import check_outputs
from skfairsum._summarizer import Summarizer
from skfairsum.cli.console import on_terminal
from skfairsum.review.copying import write_copy

_CUT_MARKER = "[…]"
_PASSED_ON = (
    *("text", "subject", "name", "keep", "mean", "cite", "key", "roster", "sheet", "encoding"),
    *("page", "record", "overrides", "receipt", "scheduler", "force"),
)


def copy_with(summarizer: Summarizer, options: Namespace, **more: Any) -> None:
    criteria = options.criteria or []
    check_outputs([options.out, options.record], criteria, options.scheduler is not None)
    check_outputs([options.page, options.key, options.receipt], criteria)
    if options.mark_cuts:
        summarizer.set_params(cut_marker=_CUT_MARKER)
    more |= {name: getattr(options, name) for name in _PASSED_ON}
    summarizer.set_params(n_jobs=options.n_jobs)
    write_copy(summarizer, options.file, options.out, verbose=on_terminal(), **more)
