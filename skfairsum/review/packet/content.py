"""What a packet holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Quote:
    """What was kept of one part, and the cells that say where it comes from."""

    text: str
    citation: str = ""
    row: int = 0  # which review or letter it is from


@dataclass(frozen=True)
class Section:
    """One subject. `details` has its columns of the copy, such as mean_rating and count_rating."""

    heading: str
    details: Mapping[str, Any] = field(default_factory=dict)
    parts: Sequence[Quote] = ()


@dataclass(frozen=True)
class About:
    """What was done to the texts. Criteria are given by name: a pattern may hold a person's."""

    scrubbed: bool = False
    role: str | None = None
    selection: str | None = None  # None where no model chose the sentences
    kept_criteria: Sequence[str] = ()
    dropped_criteria: Sequence[str] = ()
    masked_criteria: Sequence[str] = ()
    n_sentences: int = 0
    n_kept: int = 0
    n_overrides: int = 0
    n_edits: int = 0
    n_cues: int = 0  # kept sentences with words that may hint at the group
    n_serious_cut: int = 0
    cut_marker: str | None = None
    coded: bool = False
