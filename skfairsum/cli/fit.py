"""`skfairsum fit`."""

from __future__ import annotations

from argparse import Namespace

from skfairsum.cli.console import check_outputs, note, on_terminal
from skfairsum.cli.training import build, read_examples


def run(options: Namespace) -> None:
    check_outputs([options.out], [options.file])
    examples = read_examples(options)
    model = build(options, examples.task)
    model.set_params(verbose=on_terminal()).fit(examples.texts, examples.decisions, examples.groups)
    model.save(options.out)
    note(f"Wrote {options.out}.")
