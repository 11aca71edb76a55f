"""The transformer that the flags ask for: a new one, or a saved one with their changes."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from skfairsum._core.validation import listing
from skfairsum._scrubber import TextScrubber
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.arguments import refuse
from skfairsum.cli.console import note
from skfairsum.copying.summarizers import for_file, name_columns
from skfairsum.selection.criteria import listed
from skfairsum.selection.criteria_file import read_criteria
from skfairsum.selection.rules import RULES
from skfairsum.storage.parameters import CRITERIA


def new_model(options: Namespace) -> FairSumTransformer:
    model = FairSumTransformer(
        options.alpha,
        selection=options.selection,
        min_sentences=options.min_sentences,
        always_keep=options.always_keep,
        always_drop=options.always_drop,
        scrubber=TextScrubber() if options.scrub else None,
        encoder=options.encoder,
        language=options.language,
        random_state=options.seed,
    )
    return _adjusted(model, options)


def saved_model(options: Namespace) -> FairSumTransformer:
    moved_encoder = options.encoder if "--encoder" in options.given else None
    model = FairSumTransformer.load(options.model, encoder=moved_encoder)
    if name_columns(model) and not options.name:
        note(
            f"The model takes out the names in the column {listing(name_columns(model))}. "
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
    for path in options.criteria or []:
        model.set_params(**_with_criteria(model, path))
    return for_file(model, options.name)


def _with_criteria(model: FairSumTransformer, path: str) -> dict[str, list[Any]]:
    """The model's criteria and the file's. Of two that share a name, the file's stands."""
    added, combined = read_criteria(path), {}
    names = {criterion.name for criteria in added.values() for criterion in criteria}
    for kind in CRITERIA:
        own = listed(getattr(model, kind), kind)
        renewed = [criterion for criterion in own if getattr(criterion, "name", None) in names]
        if changed := [criterion.name for criterion in renewed if criterion not in added[kind]]:
            note(f"{path} replaces these of the {kind} criteria: {listing(changed, 50)}.")
        combined[kind] = [criterion for criterion in own if criterion not in renewed] + added[kind]
    return combined
