"""What `audit` and `fit` learn from."""

from __future__ import annotations

from argparse import Namespace
from typing import NamedTuple

import pandas as pd

from skfairsum._core.targets import find_groups
from skfairsum._reading import Reading
from skfairsum._summarizer import Summarizer
from skfairsum.io.columns import distinct, naming_limits
from skfairsum.io.texts import read_texts
from skfairsum.review.copying.notes import note_matches
from skfairsum.rules.pronouns import pronouns_tell


class Examples(NamedTuple):
    X: pd.DataFrame  # the text, then any names
    decisions: pd.Series
    groups: pd.DataFrame
    labels: pd.Index  # each text's subject, as a report calls it

    @property
    def task(self) -> str:
        return "regression" if self.decisions.dtype.kind == "f" else "classification"

    @property
    def subjects(self) -> pd.Index | None:
        """Only where a subject still has several texts."""
        return None if self.labels.is_unique else self.labels

    def pronouns_tell(self) -> bool:
        groups = find_groups(None, self.groups, None, len(self.X), True)
        if groups is None or len(groups.names) < 2:  # which fit refuses
            return False
        return pronouns_tell(self.X.iloc[:, 0].tolist(), groups)


def read_examples(options: Namespace, model: Summarizer, task: str) -> Examples:
    names = model._name_columns()
    passed_on = ("text", "subject", "decision", "sensitive", "roster", "sheet", "encoding")
    given = {name: getattr(options, name) for name in passed_on}
    table = read_texts(options.file, name=names, task=task, **given)
    labels = table[options.subject] if options.subject else [f"row {row}" for row in table.index]
    X, groups = table[[options.text[0], *names]], table[distinct(options.sensitive)]
    if (reader := model._reader()).criteria.names:
        reader.criteria.check(refuses=True)
        with naming_limits(X.iloc[:, 0], options.subject):
            note_matches(Reading(model._texts(X), reader).count_matches())
    return Examples(X, table[options.decision], groups, pd.Index(list(labels), dtype=object))
