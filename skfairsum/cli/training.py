"""What `audit` and `fit` share: their table, and their estimators."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from skfairsum._core.targets import check_groups
from skfairsum._core.validation import listing
from skfairsum._scrubber import TextScrubber
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.console import count, note
from skfairsum.cli.subjects import merge_texts, subject_numbers
from skfairsum.tables import values
from skfairsum.tables.reading import open_table


@dataclass(frozen=True, eq=False)
class Examples:
    texts: list[str]
    decisions: np.ndarray
    groups: np.ndarray
    subjects: np.ndarray | None  # only where a subject still has several texts
    task: str


def build(options: Namespace, task: str) -> FairSumTransformer:
    return FairSumTransformer(
        options.alpha,
        selection=options.selection,
        min_sentences=options.min_sentences,
        always_drop=options.always_drop,
        scrubber=TextScrubber() if options.scrub else None,
        task=task,
        encoder=options.encoder,
        language=options.language,
        random_state=options.seed,
    )


def read_examples(options: Namespace) -> Examples:
    columns = [options.text, options.decision, *options.sensitive]
    if options.subject:
        columns.append(options.subject)
    cells = open_table(Path(options.file), columns, options.sheet).read()
    if cells.empty:
        raise ValueError(f"{options.file} has a header but no rows.")
    decisions, task = _decisions(cells[options.decision], options.task)
    groups = {name: values.parse_labels(cells[name]) for name in options.sensitive}
    texts = np.array([values.as_text(cell) for cell in cells[options.text]], object)

    usable = np.ones(len(cells), bool)
    missing = {options.decision: pd.isna(decisions)} | {k: pd.isna(v) for k, v in groups.items()}
    missing[options.text] = np.array([values.is_blank(text) for text in texts])
    for name, is_missing in missing.items():
        if len(rows := cells.index[usable & is_missing]):
            note(f"Left out {count(len(rows), 'row')} with no {name} (row {listing(rows, 5)}).")
        usable &= ~is_missing
    if not usable.any():
        raise ValueError("No row has a text, a decision and a group. Check the column names.")
    protected = check_groups({name: v[usable] for name, v in groups.items()}, int(usable.sum()))
    examples = Examples(list(texts[usable]), decisions[usable], protected.values, None, task)
    if options.subject:
        examples = _merged(examples, cells[options.subject][usable])
    _describe(examples, options)
    return examples


def _decisions(cells: pd.Series, task: str) -> tuple[np.ndarray, str]:
    if task != "regression" and not values.is_mostly_numbers(cells):
        return values.parse_labels(cells), "classification"
    numbers = values.parse_numbers(cells, str(cells.name))
    if task == "regression" or (task == "auto" and pd.Series(numbers).nunique() > 2):
        return numbers, "regression"
    return values.parse_labels(pd.Series(numbers)), "classification"


def _merged(examples: Examples, cells: pd.Series) -> Examples:
    subjects = subject_numbers(cells)
    columns = {"text": examples.texts, "decision": examples.decisions, "group": examples.groups}
    by_subject = pd.DataFrame(columns, dtype=object).groupby(subjects)
    if len(torn := np.flatnonzero(by_subject["group"].nunique() > 1)):
        rows = subjects == torn[0]
        raise ValueError(
            f"Subject {values.as_text(cells[rows].iloc[0])!r} has more than one group "
            f"({listing(pd.unique(examples.groups[rows]))}; rows {listing(cells.index[rows], 5)}). "
            f"Correct {count(len(torn), 'such subject')}, or leave --subject out."
        )
    if examples.task == "regression":
        decisions = by_subject["decision"].mean().to_numpy(float)
    elif (by_subject["decision"].nunique() == 1).all():
        decisions = by_subject["decision"].first().to_numpy(object)
    else:
        note(
            "Some subjects have different outcomes, which have no mean, so rows are not merged. "
            "A subject's rows still stay on one side of the audit's split."
        )
        return Examples(
            examples.texts, examples.decisions, examples.groups, subjects, examples.task
        )
    texts = by_subject["text"].agg(merge_texts).tolist()
    note(f"Merged {count(len(cells), 'row')} into {count(len(texts), 'subject')}.")
    return Examples(
        texts, decisions, by_subject["group"].first().to_numpy(object), None, examples.task
    )


def _describe(examples: Examples, options: Namespace) -> None:
    """Echo what was read, so that a wrong column or a stray label is seen at once."""

    def tally(labels: np.ndarray) -> str:
        counts = pd.Series(labels).value_counts()
        shown = ", ".join(f"{label} {number:,}" for label, number in counts.head(8).items())
        return shown + (f" and {len(counts) - 8} more" if len(counts) > 8 else "")

    decisions = examples.decisions
    if examples.task == "regression":
        kinds = (
            f"ratings from {decisions.min():g} to {decisions.max():g}, mean {decisions.mean():.3f}"
        )
    else:
        kinds = tally(decisions)
    note(
        f"Read {count(len(decisions), 'text')}. {options.decision}: {kinds}. "
        f"{' & '.join(options.sensitive)}: {tally(examples.groups)}."
    )
