"""What a rule learns from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from skfairsum._core.runtime import cached_property
from skfairsum._core.targets import MIN_TEXTS, Decisions, Labels, Target, learning_targets
from skfairsum.rules.corpus import Corpus
from skfairsum.rules.probes.reasons import beyond_reasons
from skfairsum.rules.probes.ridge import Design, choose_phrases
from skfairsum.rules.probes.signal import FoldProbes, GroupSignal

Result = TypeVar("Result")

_SHORT, _LONG = 60, 100  # words in the median text


@dataclass(frozen=True, eq=False)
class Training:
    """The texts numbered `rows`, which rise and each have a sentence, and their targets."""

    corpus: Corpus
    rows: np.ndarray
    decision: Target
    group: Target
    subjects: np.ndarray | None = None

    @property
    def sentences(self) -> np.ndarray:
        """Where their sentences are among the corpus's."""
        return self.corpus.sentences.layout.take(self.rows)[1]

    @property
    def brevity(self) -> float:
        """From 0 for long texts to 1 for short ones, which say each thing once: so cut less."""
        sentences = self.corpus.sentences
        words = sentences.layout.sum(sentences.n_words)[self.rows]
        return float(np.interp(np.median(words), [_SHORT, _LONG], [1, 0]))

    @cached_property
    def design(self) -> Design:
        features = self.corpus.features.take(self.rows)
        return Design(features, *choose_phrases(features))

    @cached_property
    def probed_group(self) -> Target:
        """The group as the rules' probes learn it."""
        return beyond_reasons(self.design, self.decision, self.group, self.subjects)

    @cached_property
    def signal(self) -> GroupSignal:
        return self.remembered(
            "signal", None, lambda: FoldProbes.fit(self.design, self.group, self.subjects).signal()
        )

    def remembered(self, stage: str, key: Any, compute: Callable[[], Result]) -> Result:
        """`compute()`, through the cache. `key` is what it reads beside these examples."""
        examples = (self.rows, self.decision, self.group, self.subjects)
        return self.corpus.cache.get(stage, lambda: (self.corpus.key, examples, key), compute)


@dataclass(frozen=True, eq=False)
class Sample:
    """All the texts that `fit` was given, and what it was told of each."""

    corpus: Corpus
    decisions: Decisions
    groups: Labels
    weights: np.ndarray
    given_subjects: np.ndarray | None

    @cached_property
    def subjects(self) -> np.ndarray:
        return np.arange(len(self.weights)) if self.given_subjects is None else self.given_subjects

    @cached_property
    def rows(self) -> np.ndarray:
        """The texts to learn from: those with a sentence and a weight."""
        return np.flatnonzero((self.corpus.sentences.layout.counts > 0) & (self.weights > 0))

    def can_teach(self, rows: np.ndarray) -> bool:
        rows = np.intersect1d(rows, self.rows)
        groups, decisions = self.groups.take(rows), Labels.of(self.decisions.values[rows])
        return groups.known.sum() >= MIN_TEXTS and min(len(groups.names), len(decisions.names)) > 1

    def training(self, rows: np.ndarray) -> Training:
        rows = np.intersect1d(rows, self.rows)
        decisions, groups = self.decisions.take(rows), self.groups.take(rows)
        subjects = None if self.given_subjects is None else self.given_subjects[rows]
        decision, group = learning_targets(decisions, groups, self.weights[rows])
        return Training(self.corpus, rows, decision, group, subjects)
