"""`skfairsum redact`."""

from argparse import Namespace

from skfairsum._redactor import Redactor
from skfairsum._scrubber import TextScrubber
from skfairsum.cli.copying import copy_with
from skfairsum.cli.criteria import add_criteria


def run(options: Namespace) -> None:
    copy_with(new_redactor(options), options)


def new_redactor(options: Namespace) -> Redactor:
    redactor = Redactor(
        scrubber=TextScrubber(
            mode="role",
            role="person" if options.role is None else options.role,
            recognizer=options.recognizer,
            keep_kinds=options.keep_kinds,
        ),
        always_keep=options.always_keep,
        always_drop=options.always_drop,
        language=options.language,
    )
    return add_criteria(redactor, options.criteria)
