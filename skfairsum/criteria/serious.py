"""Find serious remarks by the built-in criteria, whatever criteria the user has chosen."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from skfairsum.criteria.file import PEOPLE, read_criteria
from skfairsum.criteria.matching import Criteria


@cache
def builtin_keep() -> list[Any]:
    """`always_keep` of the built-in criteria. The list is shared: do not change it."""
    return read_criteria(PEOPLE)["always_keep"]


def serious_remarks(sentences: Sequence[str], role: str | None = None) -> np.ndarray:
    """For each sentence in plain spelling, the name of the first criterion to match, or None."""
    return Criteria.of(builtin_keep(), None, role=role).match(sentences).names
