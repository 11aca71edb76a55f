"""What a rule learns from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from skfairsum._core.runtime import cached_property
from skfairsum._core.targets import Target
from skfairsum.selection.corpus import Corpus
from skfairsum.selection.probes import Design, choose_phrases
from skfairsum.selection.signal import FoldProbes

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Training:
    """The texts numbered `rows`, which are all that have a sentence, and their targets."""

    corpus: Corpus
    rows: np.ndarray
    decision: Target
    group: Target

    @cached_property
    def design(self) -> Design:
        features = self.corpus.features.take(self.rows)
        return Design(features, *choose_phrases(features))

    @cached_property
    def fold_probes(self) -> FoldProbes:
        return FoldProbes.fit(self.design, self.group)

    def remembered(self, stage: str, key: Any, compute: Callable[[], Result]) -> Result:
        """`compute()`, through the cache. `key` is what it reads beside these examples."""
        examples = (self.rows, self.decision, self.group)
        return self.corpus.cache.get(stage, lambda: (self.corpus.key, examples, key), compute)
