"""What the faithful rule chooses among: sentences, each with those that lean on it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import cached_property
from skfairsum.rules.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Outline:
    """The shape of some texts, for each sentence that the criteria allow."""

    layout: Ragged
    words: np.ndarray
    part: np.ndarray  # never falls within a text
    leans: np.ndarray
    orphaned: np.ndarray  # it leans on a sentence that the criteria forbid
    must_stay: np.ndarray
    text_words: np.ndarray  # for each text, with the forbidden sentences

    @classmethod
    def of(cls, corpus: Corpus) -> Outline:
        sentences, allowed = corpus.all_sentences, corpus.allowed
        words, orphaned = np.maximum(sentences.n_words, 1), sentences.leans & ~np.roll(allowed, 1)
        return cls(
            corpus.sentences.layout,
            words[allowed],
            sentences.part[allowed],
            (sentences.leans & ~orphaned)[allowed],
            orphaned[allowed],
            corpus.must_stay,
            sentences.layout.sum(words),
        )

    def take(self, texts: np.ndarray) -> Outline:
        layout, items = self.layout.take(texts)
        marks = (self.words, self.part, self.leans, self.orphaned, self.must_stay)
        words, part, leans, orphaned, must_stay = (values[items] for values in marks)
        return Outline(layout, words, part, leans, orphaned, must_stay, self.text_words[texts])

    @cached_property
    def parts(self) -> Ragged:
        """The sentences of each part."""
        return Ragged.starting_at(
            (np.diff(self.part, prepend=0) != 0) | (self.layout.position == 0)
        )

    def free(self, giveaway: np.ndarray) -> np.ndarray:
        """The sentences that may stay: no giveaways, nor what leans on a sentence that is gone."""
        places = np.arange(len(giveaway))
        gone = (giveaway | self.orphaned) & ~self.must_stay
        last_gone, last_standing = (
            np.maximum.accumulate(np.where(marked, places, -1))
            for marked in (gone, ~self.leans | self.must_stay)
        )
        return last_gone < last_standing


@dataclass(frozen=True, eq=False)
class Units:
    """The free sentences in units, part by part in a given order."""

    layout: Ragged  # the units of each text
    members: Ragged  # the places in `sentences` of each unit
    sentences: np.ndarray
    part: np.ndarray

    @classmethod
    def of(cls, outline: Outline, free: np.ndarray, part_order: np.ndarray) -> Units:
        sentences = outline.parts.take(part_order)[1]
        sentences = sentences[free[sentences]]
        opens = ~(outline.leans & np.roll(free, 1))[sentences]
        firsts = sentences[opens]
        counts = np.bincount(outline.layout.owner[firsts], minlength=len(outline.layout))
        return cls(
            Ragged(counts), Ragged.starting_at(opens), sentences, outline.parts.owner[firsts]
        )

    def sum(self, values: np.ndarray) -> np.ndarray:
        return self.members.sum(values[self.sentences])

    def spread(self, values: np.ndarray, others: np.ndarray) -> np.ndarray:
        """For each sentence, its unit's value, or else what `others` has."""
        result = others.copy()
        result[self.sentences] = values[self.members.owner]
        return result
