"""`skfairsum fit`."""

from __future__ import annotations

from argparse import Namespace

from skfairsum.cli.console import check_outputs, note, on_terminal
from skfairsum.cli.models import name_columns, new_model
from skfairsum.cli.training import read_examples


def run(options: Namespace) -> None:
    check_outputs([options.out], [options.file, *(options.criteria or [])])
    model = new_model(options)
    examples = read_examples(options, name_columns(model), options.task)
    model.set_params(task=examples.task, verbose=on_terminal())
    with examples.cases.naming_limits():
        model.fit(examples.cases.X, examples.decisions, examples.groups)
    model.save(options.out)
    note(f"Wrote {options.out}.")
