"""`skfairsum audit`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.frozen import FrozenEstimator

from skfairsum._core.outputs import check_ending, check_outputs
from skfairsum.cli.arguments import refuse
from skfairsum.cli.console import note, on_terminal, say
from skfairsum.cli.models import Examples, new_model, read_examples, saved_model
from skfairsum.cli.redact import new_redactor
from skfairsum.evaluation import AuditReport, audit
from skfairsum.io.columns import distinct, naming_limits
from skfairsum.io.tables.values import label_key

_TRAINING_FLAGS = (
    *("--selection", "--scrub", "--no-scrub", "--role", "--always-keep", "--always-drop"),
    *("--min-sentences", "--task", "--language"),
)
_MODEL_FLAGS = (
    *("--model", "--selection", "--length", "--alpha", "--scrub", "--no-scrub"),
    *("--min-sentences", "--encoder"),
)
_USUAL_PASS = {frozenset(("0", "1")): "1", frozenset(("false", "true")): "true"}


def run(options: Namespace) -> None:
    say(written_report(options).verdict)
    note(f"Wrote {options.out}.")


def written_report(options: Namespace, split: Any = None) -> AuditReport:
    check_outputs(
        [options.out], [options.file, options.roster, options.model, *(options.criteria or [])]
    )
    check_ending(options.out, "report", ".html", ".htm", ".json")
    if options.redact:
        refuse(options, _MODEL_FLAGS, "--redact audits no model")
        model: Any = new_redactor(options)._for_file(distinct(options.name))
        examples = read_examples(options, model, options.task)
        summarizer = {"Redaction": model}
    elif options.model:
        refuse(options, _TRAINING_FLAGS, "--model audits a model as it was fitted")
        model = saved_model(options)
        examples = read_examples(options, model, model.task_)
        summarizer = FrozenEstimator(model)
    else:
        model, examples = new_model(options)
        summarizer = model
    redactor = None if options.redact else new_redactor(options)._for_file(model._name_columns())
    passing, failing = _outcomes(options, examples)
    with naming_limits(examples.X.iloc[:, 0], options.subject):
        report = audit(
            summarizer,
            examples.X.set_axis(examples.labels),
            examples.decisions,
            examples.groups,
            groups=examples.subjects,
            split=split,
            pos_label=passing,
            neg_label=failing,
            redactor=redactor,
            random_state=options.seed,
            source=Path(options.file).resolve().name,
            verbose=on_terminal(),
        )
    if Path(options.out).suffix.lower() == ".json":
        report.to_json(options.out)
    else:
        report.to_html(options.out, samples=options.samples and not options.no_samples)
    return report


def _outcomes(options: Namespace, examples: Examples) -> list[str | None]:
    """The passing and the failing decision, as the file spells them."""
    labels = {label_key(label): label for label in pd.unique(examples.decisions)}
    passing = options.pos_label
    if passing is None and examples.task != "regression":
        passing = _USUAL_PASS.get(frozenset(labels))
        if passing is None:
            note(
                "Name the passing decision with --pos-label to get the wrong passes and fails too."
            )
    return [given and labels.get(label_key(given), given) for given in (passing, options.neg_label)]
