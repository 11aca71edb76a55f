"""`skfairsum fit` and `summarize`, and the model and examples that their flags ask for."""

from argparse import Namespace
from typing import NamedTuple

import pandas as pd

from skfairsum._core.outputs import check_outputs
from skfairsum._core.targets import check_groups
from skfairsum._core.validation import listing
from skfairsum._reading import Reading
from skfairsum._scrubber import TextScrubber
from skfairsum._summarizer import Summarizer
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.arguments import flags, refuse
from skfairsum.cli.console import note, on_terminal
from skfairsum.cli.redact import NO_CRITERIA, add_criteria, copy_with
from skfairsum.criteria.serious import builtin_keep
from skfairsum.io.columns import distinct, naming_limits
from skfairsum.io.texts import read_texts
from skfairsum.review.copying.checks import check_replaceable
from skfairsum.review.copying.report import note_matches
from skfairsum.rules.pronouns import pronouns_tell
from skfairsum.rules.registry import RULES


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
        groups = check_groups(self.groups, len(self.X), allow_missing=True)
        return pronouns_tell(self.X.iloc[:, 0].tolist(), groups)


def fit(options: Namespace) -> None:
    check_outputs([options.out], [options.file, options.roster, *(options.criteria or [])])
    check_replaceable(options.out)
    sought = "length" if RULES[options.selection].takes_length else "alpha"
    if options.max_leakage is not None:
        refuse(options, [f"--{sought}"], f"--max-leakage chooses the {sought}")
    model, examples = new_model(options)
    model.set_params(verbose=on_terminal())
    with naming_limits(examples.X.iloc[:, 0], options.subject):
        if options.max_leakage is None:
            model.fit(examples.X, examples.decisions, examples.groups)
        else:
            from skfairsum._search import FairSumCV

            search = FairSumCV(model, max_leakage=options.max_leakage)
            search.fit(examples.X, examples.decisions, examples.groups, examples.subjects)
            model = search.best_estimator_
            chosen = f"{search.length_:.0%}" if sought == "length" else f"{search.alpha_:g}"
            note(
                f"Chose --{sought} {chosen}. With {search.confidence:.0%} confidence, the "
                f"attackers that were tried reach an AUC of at most {search.leakage_bound_:.3f} "
                "on this much data."
            )
    model.save(options.out)
    note(f"Wrote {options.out}.")


def summarize(options: Namespace) -> None:
    copy_with(saved_model(options), options, model_file=options.model)


def read_examples(options: Namespace, model: Summarizer, task: str) -> Examples:
    names = model._name_columns()
    given = flags(options, "text", "subject", "roster", "sheet", "encoding")
    given |= flags(options, "decision", "sensitive")
    table = read_texts(options.file, name=names, task=task, **given)
    labels = table[options.subject] if options.subject else [f"row {row}" for row in table.index]
    X, groups = table[[options.text[0], *names]], table[distinct(options.sensitive)]
    if (reader := model._reader()).criteria.names:
        reader.criteria.check(refuses=True)
        with naming_limits(X.iloc[:, 0], options.subject):
            note_matches(Reading(model._texts(X), reader).count_matches())
    return Examples(X, table[options.decision], groups, pd.Index(list(labels), dtype=object))


def new_model(options: Namespace) -> tuple[FairSumTransformer, Examples]:
    """A model for people to read, unless the flags say otherwise, and what it is to learn from."""
    if options.no_scrub:
        refuse(options, ["--scrub", "--role"], "--no-scrub was given")
    serious = [] if NO_CRITERIA in (options.criteria or []) else builtin_keep()
    scrubber = TextScrubber() if options.scrub else None
    if options.role is not None:
        scrubber = TextScrubber(mode="role", role=options.role)
    model = FairSumTransformer(
        options.alpha,
        always_keep=[*(options.always_keep or []), *serious] or None,
        scrubber=scrubber,
        random_state=options.seed,
        **flags(options, "selection", "min_sentences", "always_drop", "encoder", "language"),
    )
    model = _adjusted(model, options)
    examples = read_examples(options, model, options.task)
    if scrubber is None and not options.no_scrub and examples.pronouns_tell():
        note("Pronouns tell the group, so the model scrubs them. --role names the subject.")
        model = _with_scrubber(model, TextScrubber(mode="role"), options)
    return model.set_params(task=examples.task), examples


def saved_model(options: Namespace) -> FairSumTransformer:
    if NO_CRITERIA in (options.criteria or []):
        raise ValueError("A saved model keeps its criteria. Give --criteria none to fit.")
    moved_encoder = options.encoder if "--encoder" in options.given else None
    model = FairSumTransformer.load(options.model, encoder=moved_encoder)
    if model._name_columns() and not options.name:
        note(
            f"The model takes out the names in the column {listing(model._name_columns())}. "
            "If this file calls it otherwise, say so with --name."
        )
    if "--alpha" in options.given:
        model.set_params(alpha=options.alpha)
    return _adjusted(model, options)


def _adjusted(model: FairSumTransformer, options: Namespace) -> FairSumTransformer:
    if not RULES[model.selection].takes_length:
        reason = f"the {model.selection} rule has no length. Only the faithful one has"
        refuse(options, ["--length"], reason)
    if options.length is not None:
        model.set_params(length=options.length)
    return _with_scrubber(add_criteria(model, options.criteria), model.scrubber_, options)


def _with_scrubber(
    model: FairSumTransformer, scrubber: TextScrubber | None, options: Namespace
) -> FairSumTransformer:
    """The flags that ask for names to be found need a scrubber, if only for names."""
    for parameter, value in flags(options, "recognizer", "keep_kinds").items():
        if value is not None:
            scrubber = (scrubber or TextScrubber(words=[])).set_params(**{parameter: value})
    return model.set_params(scrubber=scrubber)._for_file(distinct(options.name))
