"""The transformer that the flags ask for: a new one, or a saved one with their changes."""

from __future__ import annotations

from argparse import Namespace

from skfairsum._core.validation import listing
from skfairsum._scrubber import TextScrubber
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.arguments import refuse
from skfairsum.cli.console import note
from skfairsum.cli.criteria import add_criteria
from skfairsum.io.columns import distinct
from skfairsum.rules.registry import RULES


def new_model(options: Namespace) -> FairSumTransformer:
    model = FairSumTransformer(
        options.alpha,
        selection=options.selection,
        min_sentences=options.min_sentences,
        always_keep=options.always_keep,
        always_drop=options.always_drop,
        scrubber=_scrubber(options),
        encoder=options.encoder,
        language=options.language,
        random_state=options.seed,
    )
    return _adjusted(model, options)


def saved_model(options: Namespace) -> FairSumTransformer:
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
        reason = f"the {model.selection} rule has no length. Fit with --selection faithful"
        refuse(options, ["--length"], reason)
    if options.length is not None:
        model.set_params(length=options.length)
    for parameter in ("recognizer", "keep_kinds"):
        if (value := getattr(options, parameter)) is not None:
            scrubber = model.scrubber or TextScrubber(words=[])
            model.set_params(scrubber=scrubber.set_params(**{parameter: value}))
    return add_criteria(model, options.criteria)._for_file(distinct(options.name))


def _scrubber(options: Namespace) -> TextScrubber | None:
    if options.role is not None:
        return TextScrubber(mode="role", role=options.role)
    return TextScrubber() if options.scrub else None
