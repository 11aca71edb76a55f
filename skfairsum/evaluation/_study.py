"""Measure each summarizer and its controls on the same splits."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline

from skfairsum._core.ragged import Ragged
from skfairsum._redactor import Redactor
from skfairsum._summarizer import Summarizer
from skfairsum.evaluation.figures.measurement import Evaluator, Measurement
from skfairsum.evaluation.figures.phrases import dropped_phrases, revealing_phrases
from skfairsum.evaluation.protocol.dataset import Dataset
from skfairsum.evaluation.protocol.pipelines import Predictor
from skfairsum.evaluation.protocol.trial import Trial
from skfairsum.evaluation.protocol.versions import Summaries, Version, scrubbers_of, summarize
from skfairsum.evaluation.report.verdict import Comparison, Finding, judge
from skfairsum.metrics._attackers import MeaningAttacker
from skfairsum.metrics._composite import steps_of, transform_steps
from skfairsum.review.explanation import Explanation

_SAMPLES = 6


class Study:
    """Gathers `controls`, which all summarizers share, and each one's `own` measurements."""

    def __init__(
        self, evaluator: Evaluator, predictor: Predictor | None, meaning: MeaningAttacker | None
    ) -> None:
        self.evaluator, self.predictor, self.data = evaluator, predictor, evaluator.data
        self.whole = cache(Version.whole)
        self.full = self.whole(tuple(self.data.texts))
        # Between them, the first two splits fit on every text.
        self.trials = [
            Trial(data, self.full.bags, evaluator.seed, meaning, attacks_fitted=number < 2)
            for number, data in enumerate(evaluator.splits)
        ]
        self.controls = {"Empty": evaluator.measure([one.observe_empty() for one in self.trials])}
        self.own: dict[str, Measurement] = {}
        self._control("Full", [self.full] * len(self.trials))
        self.decision = evaluator.worst_auc([one.guess_from_decision() for one in self.trials])
        self.redacted: Measurement | None = None
        self._scrubbings: dict[tuple[Version, ...], str] = {}

    def add_redaction(self, redactor: Redactor) -> None:
        version = summarize(make_pipeline(redactor), self.data).version
        self.redacted = self._control("Redacted", [version] * len(self.trials))

    def _control(self, name: str, versions: Sequence[Version]) -> Measurement:
        """Measured once, from its version in each split. A summarizer of that name stands in."""
        if name not in self.controls | self.own:
            pairs = zip(self.trials, versions, strict=True)
            seen = [trial.observe(version, self.predictor) for trial, version in pairs]
            self.controls[name] = self.evaluator.measure(seen)
        return (self.controls | self.own)[name]

    def finding(
        self, name: str, random: str, head: Pipeline, tail: Predictor | None, on_split: Callable
    ) -> Finding:
        """`random` is the name of this summarizer's random control."""
        data, evaluator, cuts, randoms, uncut = self.data, self.evaluator, [], [], []
        predictor = tail or self.predictor
        for number, summaries in enumerate(self._summaries(head)):
            if number == 0:
                first = summaries
            trial = self.trials[number]
            cuts.append(trial.observe(summaries.version, predictor))
            randoms.append(trial.observe(summaries.at_random(trial.seed + number), predictor))
            uncut.append(self.whole(tuple(summaries.source.texts)))
            on_split()
        self.own |= {name: evaluator.measure(cuts), random: evaluator.measure(randoms)}
        full, scrubbed = self.controls["Full"], None
        # A summarizer may choose whether to scrub in each fit, so each split has its own control.
        scrubs = scrubbers_of(first.steps) or set(uncut) != {self.full}
        if scrubs and name != "Scrubbed" and not first.only_scrubs:
            fresh = f"Scrubbed ({name})" if self._scrubbings else "Scrubbed"
            scrubbed = self._scrubbings.setdefault(tuple(uncut), fresh)
        alone = self._control(scrubbed, uncut) if scrubbed else None
        empty, cut, chance = self.controls["Empty"], self.own[name], self.own[random]
        found = Comparison(empty, full, cut, chance, alone, self.redacted, self.decision)
        poor = evaluator.poorly_represented(cuts)
        return Finding(
            judge(found, first, [one.bags.texts for one in set(uncut)], len(poor), data),
            found,
            {"random": random, "scrubbed": scrubbed},
            dropped_phrases(self.full.bags, first.version.bags, data.test),
            revealing_phrases(first.version.bags, data.protected, data.test),
            _samples(first, data, evaluator.seed),
            poor,
        )

    def _summaries(self, head: Pipeline) -> Iterator[Summaries]:
        """Those of each split. What learns nothing from a split is run only once."""
        yield (summaries := summarize(head, self.data))
        is_frozen = all(isinstance(step, FrozenEstimator) for step in steps_of(head))
        for trial in self.trials[1:]:
            if not is_frozen and not summaries.is_redactor:
                with warnings.catch_warnings(action="ignore", category=UserWarning):  # said once
                    summaries = summarize(head, trial.data)
            yield summaries


def _samples(summaries: Summaries, data: Dataset, seed: int) -> Explanation | None:
    """Random test texts, the groups in turn, if the summarizer can explain itself."""
    *before, last = summaries.steps
    if not isinstance(last, Summarizer):
        return None
    shuffled = np.random.default_rng(seed).permutation(data.test)
    shuffled = shuffled[np.argsort(data.protected.codes[shuffled], kind="stable")]
    turn = Ragged(np.bincount(data.protected.codes[shuffled])).position
    rows = shuffled[np.argsort(turn, kind="stable")[:_SAMPLES]]
    return last.explain(transform_steps(before, data.rows_of_X(rows)))
