"""The versions of a corpus that an audit compares: summaries, and their controls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from skfairsum._core.validation import check_texts
from skfairsum._redactor import Redactor
from skfairsum._scrubber import TextScrubber, compiled, known_names, own_names
from skfairsum._summarizer import Summarizer
from skfairsum._transformer import FairSumTransformer, explanations_of
from skfairsum.criteria.matching import Criteria
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._fidelity import Quotes, find_kept
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._pipelines import holds, parameters_of, transform_steps, working_steps
from skfairsum.review.explanation import Explanation
from skfairsum.text.findings import rewritten
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter

_SAMPLES = 6


@dataclass(frozen=True, eq=False)
class Version:
    bags: Bags
    uncut: Bags  # in the same wording, so that scrubbing is not taken for a change of tone
    quotes: Quotes
    hits: Mapping[str, np.ndarray] = field(default_factory=dict)  # by criterion, in each text
    actions: Mapping[str, str] = field(default_factory=dict)  # what each criterion does
    # With the training rows as `fit_transform` gave them, for the model of the decision.
    cross_fitted: Bags | None = None

    @classmethod
    def whole(cls, bags: Bags) -> Self:
        return cls(bags, bags, Quotes())

    @classmethod
    def of(cls, explanation: Explanation, summarizer: Summarizer) -> Self:
        sentences, table, method = explanation.wording, explanation.table, explanation.method
        kinds = zip(("keep", "drop"), method.criteria[:2], strict=True)
        actions = {name: action for action, names in kinds for name in names}
        criterion = table["criterion"].to_numpy()
        hits = {name: sentences.layout.sum(criterion == name) for name in actions}
        for name, counts in _masked(explanation, summarizer.always_mask).items():
            name += ", masked" * (name in actions)
            actions[name], hits[name] = "mask", counts
        quotes = Quotes.of(sentences, table["kept"].to_numpy())
        bags = Bags(explanation.summaries, method.marker)
        return cls(bags, Bags(sentences.texts), quotes, hits, actions)

    def with_training_rows(self, summaries: Sequence[str], rows: np.ndarray) -> Self:
        texts = np.array(self.bags.texts, object)
        if texts[rows].tolist() == list(summaries):
            return self
        texts[rows] = summaries
        return replace(self, cross_fitted=Bags(texts.tolist(), self.bags.marker))


def _masked(explanation: Explanation, always_mask: Any) -> dict[str, np.ndarray]:
    """For each mask, in how many sentences of each text it finds something."""
    criteria = Criteria.of(None, None, always_mask)
    counts = {one.name: np.zeros(len(explanation.texts), int) for one in criteria.mask}
    ends, offsets = explanation.table["end"].to_numpy(), explanation.wording.layout.offsets
    for number, text in enumerate(explanation.texts):
        own = ends[offsets[number] : offsets[number + 1]]
        for name, _ in {(f.kind, own.searchsorted(f.start, "right")) for f in criteria.masks(text)}:
            counts[name][number] += 1
    return counts


class Summaries:
    """Both sides of a split, summarized by a clone that was fitted on the training rows.

    Attackers and readers get what `transform` gives. The model of the decision learns from what
    `fit_transform` gives, as in a Pipeline: FairSum cross-fits that.
    """

    def __init__(self, summarizer: Pipeline, data: Dataset) -> None:
        are_frozen = [isinstance(step, FrozenEstimator) for _, step in summarizer.steps]
        is_fitted_here = holds(summarizer) and not all(are_frozen)
        # A subclass may do more than it explains.
        explains = type(working_steps(summarizer)[-1]) in (FairSumTransformer, Redactor)
        method = "fit_transform" if is_fitted_here or not explains else "fit"
        fitted, output = data.fitted_clone(summarizer, method)
        *before, last = self.steps = steps = working_steps(fitted)
        self.data, column = data, parameters_of([last]).get("text_column")
        self.is_frozen = are_frozen[-1]
        # A redactor learns nothing, and keeps all that it is not told to take out.
        self.is_redactor = all(isinstance(step, TextScrubber | Redactor) for step in steps)
        self.depends_on_split = not all(are_frozen) and not self.is_redactor
        found = (step.scrubber_ if isinstance(step, Summarizer) else step for step in steps)
        self.scrubbers = [one for one in found if isinstance(one, TextScrubber)]

        # The source is what the summaries were cut from: scrubbed and split as these steps do it.
        if explains:
            with data.naming_rows():
                X = transform_steps(before, data.X)
                # FairSum's own `explain` also looks for cues, which an audit has no use for.
                explanation = next(explanations_of(last, X)) if holds(last) else last.explain(X)
            self.version, self.source = Version.of(explanation, last), explanation.wording
        else:
            summaries = np.empty(len(data.texts), object)
            summaries[data.train] = check_texts(output, column)
            rows = np.arange(len(summaries)) if is_fitted_here else data.test
            with data.naming_rows(rows):
                summaries[rows] = check_texts(transform_steps(steps, data.rows_of_X(rows)), column)
            self.version, self.source = self._looked_up(summaries.tolist())
        if is_fitted_here:
            self.version = self.version.with_training_rows(check_texts(output, column), data.train)

    def _looked_up(self, summaries: list[str]) -> tuple[Version, Sentences]:
        """These steps cannot say what they kept, so the sentences are looked for in the texts."""
        texts = self.data.texts.tolist()
        for one in self.scrubbers:
            names = own_names(one, self.data.X, len(texts))
            found = compiled(one).find_all(texts, names, known_names(one, names), cues=False)
            texts = [rewriting.text for rewriting in map(rewritten, texts, found)]
        given = parameters_of(step for step in self.steps if isinstance(step, Summarizer))
        splitter = Splitter(given.get("language", "en"), given.get("splitter"))
        source, bags = Sentences.split(texts, splitter), Bags(summaries, given.get("cut_marker"))
        kept = find_kept(source, bags.unmarked)
        quotes = Quotes(quoted=np.nan, dangling=np.nan) if kept is None else Quotes.of(source, kept)
        return Version(bags, Bags(source.texts), quotes), source

    def at_random(self, seed: int) -> Version:
        """Random sentences of each text, as nearly as possible as many words as its summary."""
        source, layout = self.source, self.source.layout
        order = np.lexsort((np.random.default_rng(seed).random(len(layout.owner)), layout.owner))
        words, wanted = source.n_words[order], self.version.bags.n_words
        keep = np.empty(len(order), bool)
        keep[order] = layout.running_total(words) - words / 2 < wanted[layout.owner]
        kept = source.filter(keep)
        texts = ["\n".join(kept.strings[a:b]) for a, b in pairwise(kept.layout.offsets)]
        return Version(Bags(texts), self.version.uncut, Quotes.of(source, keep))

    def samples(self) -> Explanation | None:
        """Random test texts, the groups in turn, if the summarizer can explain itself."""
        data, (*before, last) = self.data, self.steps
        if not isinstance(last, Summarizer):
            return None
        shuffled = np.random.default_rng(data.seed).permutation(data.test)
        codes = data.protected.codes[shuffled]
        turn = pd.Series(codes).groupby(codes).cumcount()
        rows = shuffled[np.lexsort((codes, turn))[:_SAMPLES]]
        return last.explain(transform_steps(before, data.rows_of_X(rows)))
