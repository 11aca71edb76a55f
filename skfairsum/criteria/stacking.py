"""Add a file's criteria to those that a summarizer has."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from typing import Any

from skfairsum._core.validation import listing
from skfairsum.criteria.file import read_criteria
from skfairsum.criteria.matching import listed

_log = logging.getLogger(__name__)


def stacked(parameters: Mapping[str, Any], path: str) -> dict[str, list[Any]]:
    """Of two that share a name, the file's stands. A mask never replaces another kind."""
    added, combined = read_criteria(path), {}
    names = {kind: {criterion.name for criterion in own} for kind, own in added.items()}
    names["always_keep"] = names["always_drop"] = names["always_keep"] | names["always_drop"]
    for kind, new in added.items():
        own = listed(parameters[kind], kind)
        renewed = [
            criterion for criterion in own if getattr(criterion, "name", None) in names[kind]
        ]
        if changed := [criterion.name for criterion in renewed if criterion not in new]:
            _log.info(f"{path} replaces these of the {kind} criteria: {listing(changed, 50)}.")
        combined[kind] = [criterion for criterion in own if criterion not in renewed] + new
    return combined
