"""`skfairsum audit`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

import pandas as pd

from skfairsum.cli.console import check_outputs, note, on_terminal, say
from skfairsum.cli.training import build, read_examples
from skfairsum.evaluation import audit
from skfairsum.tables.values import label_key


def run(options: Namespace) -> None:
    check_outputs([options.out], [options.file])
    ending = Path(options.out).suffix.lower()
    if ending not in (".html", ".htm", ".json"):
        raise ValueError(f"The report's name must end in .html or .json; got {options.out}.")
    examples = read_examples(options)
    fairsum = build(options, examples.task)
    labels = {label_key(label): label for label in pd.unique(examples.decisions)}

    def spelling(given: str | None) -> str | None:
        return given if given is None else labels.get(label_key(given), given)

    usual_pass = {frozenset(("0", "1")): "1", frozenset(("false", "true")): "true"}
    is_ratings = examples.task == "regression"
    passing = options.pos_label or (None if is_ratings else usual_pass.get(frozenset(labels)))
    if passing is None and not is_ratings:
        note("Name the passing decision with --pos-label to get the gaps between groups too.")
    report = audit(
        fairsum,
        examples.texts,
        examples.decisions,
        examples.groups,
        groups=examples.subjects,
        pos_label=spelling(passing),
        neg_label=spelling(options.neg_label),
        random_state=options.seed,
        verbose=on_terminal(),
    )
    if ending == ".json":
        report.to_json(options.out)
    else:
        report.to_html(options.out, samples=not options.no_samples)
    say(report.verdict)
    note(f"Wrote {options.out}.")
