"""The versions of a corpus that an audit compares: summaries, and their controls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

import numpy as np

from skfairsum._core.validation import check_texts
from skfairsum._scrubber import TextScrubber, compiled, own_names
from skfairsum._transformer import FairSumTransformer, explanations_of
from skfairsum.evaluation._data import Dataset, setting
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._composite import transform_steps, working_steps
from skfairsum.metrics._fidelity import Quotes, find_kept
from skfairsum.review.explanation import Explanation
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter


@dataclass(frozen=True, eq=False)
class Version:
    bags: Bags
    uncut: Bags  # in the same wording, so that scrubbing is not taken for a change of tone
    quotes: Quotes
    hits: Mapping[str, np.ndarray] = field(default_factory=dict)  # by criterion, in each text
    actions: Mapping[str, str] = field(default_factory=dict)  # what each criterion does

    @classmethod
    def whole(cls, texts: Sequence[str]) -> Self:
        return cls(bags := Bags(texts), bags, Quotes.alike(len(texts), quoted=1))

    @classmethod
    def of(cls, explanation: Explanation) -> Self:
        sentences, table, method = explanation._wording, explanation._table, explanation._method
        kinds = zip(("keep", "drop"), method.criteria, strict=False)
        actions = {name: action for action, names in kinds for name in names}
        hits = {
            name: sentences.layout.sum(table["criterion"].to_numpy() == name) for name in actions
        }
        quotes = Quotes.of(sentences, table["kept"].to_numpy())
        bags = Bags(explanation.summaries, method.marker)
        return cls(bags, Bags(sentences.texts), quotes, hits, actions)


@dataclass(frozen=True, eq=False)
class Summaries:
    steps: list[Any]  # fitted
    version: Version
    source: Sentences  # what they were cut from: scrubbed and split as the summarizer does it

    @property
    def is_redactor(self) -> bool:
        """Whether it learns nothing, and keeps all that it is not told to take out."""
        return all(isinstance(step, TextScrubber) for step in self.steps)

    def scrubs_first(self, data: Dataset) -> bool:
        """Whether it rewords the texts, and does more than that."""
        if all(isinstance(step, TextScrubber) for step in self.steps):
            return False
        return bool(_scrubbers(self.steps)) or list(self.source.texts) != data.texts.tolist()

    def random_control(self, seed: int) -> Version:
        """Random sentences of each text, as nearly as possible as many words as its summary."""
        source, layout = self.source, self.source.layout
        order = np.lexsort((np.random.default_rng(seed).random(len(layout.owner)), layout.owner))
        words, wanted = source.n_words[order], self.version.bags.n_words
        keep = np.empty(len(order), bool)
        keep[order] = layout.running_total(words) - words / 2 < wanted[layout.owner]
        kept = source.filter(keep)
        texts = ["\n".join(kept.strings[a:b]) for a, b in pairwise(kept.layout.offsets)]
        return Version(Bags(texts), self.version.uncut, Quotes.of(source, keep))


def summarize(summarizer: Any, data: Dataset) -> Summaries:
    """Fit a clone on the training rows, and summarize both sides as a Pipeline would."""
    if type(working_steps(summarizer)[-1]) is not FairSumTransformer:  # a subclass may do more
        return _of_any_transformer(summarizer, data)
    *before, fairsum = steps = working_steps(data.fitted_clone(summarizer)[0])
    with data.working_on():
        (explanation,) = explanations_of(fairsum, transform_steps(before, data.X))
    return Summaries(steps, Version.of(explanation), explanation._wording)


def _of_any_transformer(summarizer: Any, data: Dataset) -> Summaries:
    """It cannot say what it kept, so its sentences are looked for in the texts."""
    fitted, training_summaries = data.fitted_clone(summarizer, "fit_transform")
    steps = working_steps(fitted)
    with data.working_on(data.test):
        outputs = (training_summaries, transform_steps(steps, data.rows_of_X(data.test)))
    summaries = np.empty(len(data.texts), object)
    for rows, output in zip((data.train, data.test), outputs, strict=True):
        summaries[rows] = check_texts(output, getattr(steps[-1], "text_column", None))
    cutters = [step for step in steps if isinstance(step, FairSumTransformer)]
    splitter = Splitter(setting(cutters, "language") or "en", setting(cutters, "splitter"))
    source = Sentences.split(_scrubbed(steps, data), splitter)
    bags = Bags(summaries.tolist(), setting(cutters, "cut_marker"))
    kept = find_kept(source, bags.unmarked)
    unknown = Quotes.alike(len(summaries), np.nan, np.nan)
    version = Version(
        bags, Bags(source.texts), unknown if kept is None else Quotes.of(source, kept)
    )
    return Summaries(steps, version, source)


def _scrubbers(steps: list[Any]) -> list[TextScrubber]:
    found = (getattr(step, "scrubber", step) for step in steps)
    return [one for one in found if isinstance(one, TextScrubber)]


def _scrubbed(steps: list[Any], data: Dataset) -> list[str]:
    texts = data.texts.tolist()
    for scrubber in _scrubbers(steps):
        names = own_names(scrubber, data.X, len(texts))
        texts = [rewriting.text for rewriting in map(compiled(scrubber), texts, names)]
    return texts
