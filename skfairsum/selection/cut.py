"""Some texts with every sentence's fate: what summaries and explanations are made from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from skfairsum.selection.corpus import Corpus
from skfairsum.selection.result import Reason, Selection
from skfairsum.selection.rule import Request, Rule
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter


@dataclass(frozen=True, eq=False)
class Cut:
    sentences: Sentences
    selection: Selection
    criterion: np.ndarray  # for each sentence, the name of the one that matched, or None
    splitter: Splitter
    marker: str | None

    @classmethod
    def of(
        cls, corpus: Corpus, rule: Rule, request: Request, min_sentences: int, marker: str | None
    ) -> Self:
        """What the rule chooses, within what the criteria and `min_sentences` demand."""
        selection = rule.select(corpus, request).keeping(corpus.must_stay, Reason.ALWAYS_KEEP)
        selection = selection.topped_up(corpus.sentences.layout, min_sentences).among(
            corpus.allowed
        )
        return cls(corpus.all_sentences, selection, corpus.matches.names, corpus.splitter, marker)

    def summaries(self) -> list[str]:
        return self.sentences.join(self.selection.kept, self.splitter, self.marker)
