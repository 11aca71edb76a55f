"""Audit summarizers against full text, no text, scrubbing alone and random deletion."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.pipeline import Pipeline, make_pipeline

from skfairsum._core.auc import chance_spread
from skfairsum._core.runtime import progress
from skfairsum._core.validation import listing
from skfairsum._redactor import Redactor
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._fidelity import dropped_phrases, revealing_phrases
from skfairsum.evaluation._measurement import Evaluator, Measurement
from skfairsum.evaluation._trial import Observation, guess_from_decision, observe, observe_empty
from skfairsum.evaluation._verdict import TOO_WIDE_SPREAD, Comparison, Finding, Verdict
from skfairsum.evaluation._versions import Summaries, Version
from skfairsum.evaluation.report import AuditReport
from skfairsum.evaluation.report.provenance import attribute_name, describe, provenance_of
from skfairsum.metrics._attackers import MeaningAttacker
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._leakage import Exposure
from skfairsum.metrics._pipelines import Predictor, split_pipeline, working_steps


def audit(
    summarizer: BaseEstimator | Mapping[str, BaseEstimator],
    X: Any,
    y: Any,
    sensitive_features: Any = None,
    *,
    groups: Any = None,
    split: Any = None,
    estimator: BaseEstimator | None = None,
    pos_label: Any = None,
    neg_label: Any = None,
    attacker_encoder: Any = None,
    redactor: Redactor | None = None,
    source: str | os.PathLike[str] | None = None,
    random_state: Any = None,
    verbose: bool = True,
) -> AuditReport:
    """Measure what a summarizer does to leakage, utility, fairness and fidelity on your data.

    A clone of the summarizer is fitted on the training rows. Fresh models are then trained and
    tested on Empty text (a constant guess), Full text, Scrubbed text where the summarizer scrubs,
    the summaries, and Random sentences of the same length. Attackers learn the group both from
    the training summaries and, by cross-validation, from the unseen ones; the strongest counts,
    for the most exposed group. The model of the decision learns from cross-fitted summaries, as
    it would in a Pipeline. Texts with no group are left out.

    Parameters
    ----------
    summarizer : transformer, Pipeline or FrozenEstimator, or dict of them
        A :class:`~skfairsum.FairSumTransformer` or :class:`~skfairsum.Redactor`, or any
        transformer or Pipeline from texts to texts. If a Pipeline goes on to predict, its later
        steps are the model of the decision. What is in a ``FrozenEstimator`` is not fitted again.
        A dict puts several side by side, under its keys.
    X : list, array, Series or DataFrame of str
        The texts.
    y : array-like of shape (n_texts,)
        The decisions.
    sensitive_features : array-like of shape (n_texts,) or (n_texts, n_columns), default=None
        Each text's protected group. Needed unless the summarizer has a ``sensitive_column``.
    groups : array-like of shape (n_texts,), default=None
        Whom each text is about. A subject's texts stay together in the default split, in the
        attackers' folds and in the bootstrap.
    split : (train_rows, test_rows), default=None
        Positions or boolean masks. By default, random halves with the groups in like shares,
        drawn up to ten times on a small corpus.
    estimator : estimator, default=None
        The fresh model of the decision, which must take text. By default, a linear model on
        TF-IDF. A ``SentenceCNNClassifier`` or ``SentenceCNNRegressor`` also joins the
        attackers, as in the paper.
    pos_label : label, default=None
        The passing outcome; 1 for labels of 0 and 1. Without one, the gaps of parity, equalized
        odds and true positives set each class against the rest, and the others are left out.
    neg_label : label, default=None
        The failing outcome. By default every other class fails.
    attacker_encoder : str, path or SentenceEncoder, default=None
        Adds an attacker on this encoder's sentence vectors, such as ``"minilm"``, which needs
        the ``onnx`` extra.
    redactor : Redactor, default=None
        Adds the setting Redacted, so that the verdict says what this achieves with no model.
    source : str or path, default=None
        What the report calls the data, such as its file's name.
    random_state : int or RandomState, default=None
        Seeds the split, the attackers and the bootstrap. None means 0. The summarizer keeps
        its own ``random_state``.
    verbose : bool, default=True
        Whether to show a progress bar.

    Returns
    -------
    AuditReport
        The verdict, the tables, and the page to hand on.
    """
    parts = {name: split_pipeline(one) for name, one in _named(summarizer, redactor).items()}
    heads = [head for head, _ in parts.values()]
    predictor = _shared_predictor([tail for _, tail in parts.values() if tail], estimator)
    task = _task(predictor.estimator) if predictor and estimator is None else None
    data = Dataset(heads, X, y, sensitive_features, groups, split, random_state, task)
    splits = data.repeated() if split is None else [data]
    if chance_spread(data.protected.codes) > TOO_WIDE_SPREAD:
        splits = splits[:2]  # more cannot make up for too few texts
    meaning = None if attacker_encoder is None else MeaningAttacker(attacker_encoder)
    evaluator, findings = Evaluator(splits, pos_label, neg_label), {}
    with progress("Auditing", 1 + len(parts) * len(splits), "steps", verbose) as bar:
        study = _Study(evaluator, predictor, meaning, redactor)
        bar.update()
        # The user's own "Scrubbed" is a control for the others, so it is measured first.
        for name in sorted(parts, key=lambda name: name != "Scrubbed"):
            random = "Random" if len(parts) == 1 else f"Random ({name})"
            findings[name] = study.finding(name, random, *parts[name], bar.update)
    settings = {
        "summarizers": {name: describe(head) for name, (head, _) in parts.items()},
        "estimator": describe(predictor.estimator) if predictor else "a linear model on TF-IDF",
        "redactor": redactor and describe(redactor),
        "split": "random halves" if split is None else "given",
        "pos_label": pos_label,
        "neg_label": neg_label,
        "attacker_encoder": attacker_encoder,
        "random_state": random_state,
    }
    provenance = provenance_of(settings, splits, source, attribute_name(sensitive_features, heads))
    return AuditReport(study.controls | study.own, findings, provenance)


def _named(summarizer: Any, redactor: Redactor | None) -> dict[str, BaseEstimator]:
    given = summarizer if isinstance(summarizer, Mapping) else {"FairSum": summarizer}
    named = {str(name): one for name, one in given.items()}
    own = ["Empty", "Full", "Random", *["Redacted"] * (redactor is not None)]
    if not named or any(name in own or name.startswith("Random (") for name in named):
        raise ValueError(
            f"Pass at least one summarizer, under names other than the audit's own {listing(own)}; "
            f"got {listing(named) or 'none'}."
        )
    return named


def _shared_predictor(tails: list[Predictor], estimator: Any) -> Predictor | None:
    """The model of the decision for the full texts, and for summarizers that bring none."""
    found = tails if estimator is None else [Predictor(estimator), *tails]
    if len({repr(describe(one.estimator)) for one in found}) > 1:
        raise ValueError(
            "One audit has one model of the decision, and got several: from estimator=, or from "
            "Pipelines that end differently. Leave estimator out, or audit each Pipeline alone."
        )
    return found[0] if found else None


def _task(model: Any) -> str | None:
    last = working_steps(model)[-1]
    if not isinstance(last, BaseEstimator):
        return None
    return "classification" if is_classifier(last) else "regression" if is_regressor(last) else None


class _Study:
    """Gathers `controls`, which all summarizers share, and each one's `own` measurements."""

    def __init__(
        self,
        evaluator: Evaluator,
        predictor: Predictor | None,
        meaning: MeaningAttacker | None,
        redactor: Redactor | None,
    ) -> None:
        self.evaluator, self.predictor, self.meaning = evaluator, predictor, meaning
        self.splits, self.data = evaluator.splits, evaluator.data
        self.controls = {"Empty": evaluator.measure([*map(observe_empty, self.splits)])}
        self.own: dict[str, Measurement] = {}
        self._scrubbings: dict[tuple[Any, ...], str] = {}  # from the reworded texts to their name
        self._control("Full", [Version.whole(self.data.bags)] * len(self.splits))
        guesses = [*map(guess_from_decision, self.splits)]
        self.decision = evaluator.worst_auc(Exposure(guesses, evaluator.codes))
        self.redacted = None
        if redactor is not None:
            version = Summaries(make_pipeline(redactor), self.data).version
            self.redacted = self._control("Redacted", [version] * len(self.splits))

    def finding(
        self, name: str, random: str, head: Pipeline, tail: Predictor | None, on_split: Callable
    ) -> Finding:
        """`random` is the name of this summarizer's random control."""
        data, evaluator, cuts, randoms = self.data, self.evaluator, [], []
        summaries = [first := Summaries(head, data)] * len(self.splits)
        for number, split in enumerate(self.splits):
            if number and first.depends_on_split:
                with warnings.catch_warnings(action="ignore", category=UserWarning):  # said once
                    summaries[number] = Summaries(head, split)
            one = summaries[number]
            cuts.append(self._observe(number, one.version, tail))
            randoms.append(self._observe(number, one.at_random(data.seed + number), tail))
            on_split()
        cut, chance = evaluator.measure(cuts), evaluator.measure(randoms)
        self.own |= {name: cut, random: chance}
        scrubbed, alone = self._scrubbed(name, summaries)
        empty, full = self.controls["Empty"], self.controls["Full"]
        found = Comparison(empty, full, cut, chance, alone, self.redacted, self.decision)
        poor, bags = evaluator.poorly_represented(cuts), first.version.bags
        return Finding(
            Verdict(found, summaries, len(poor), data),
            found,
            {"random": random, "scrubbed": scrubbed},
            dropped_phrases(data.bags, bags, data.test),
            revealing_phrases(bags, data.protected, data.test),
            first.samples(),
            poor,
        )

    def _scrubbed(self, name: str, summaries: list[Summaries]) -> tuple[Any, Measurement | None]:
        """The name and the figures of the whole texts as a summarizer rewords them. None where
        it rewords nothing, or is that control itself."""
        # It may choose whether to scrub in each fit, so each split has its own texts.
        uncut, first = tuple(tuple(one.source.texts) for one in summaries), summaries[0]
        scrubs = first.scrubbers or set(uncut) != {tuple(self.data.texts)}
        if name == "Scrubbed" or not scrubs or first.scrubbers == first.steps:
            return None, None
        fresh = f"Scrubbed ({name})" if self._scrubbings else "Scrubbed"
        name = self._scrubbings.setdefault(uncut, fresh)
        return name, self._control(name, map(Version.whole, map(cache(Bags), uncut)))

    def _control(self, name: str, versions: Iterable[Version]) -> Measurement:
        """Measured once, from its version in each split. A summarizer of that name stands in."""
        if name not in self.controls | self.own:
            seen = [self._observe(number, version) for number, version in enumerate(versions)]
            self.controls[name] = self.evaluator.measure(seen)
        return (self.controls | self.own)[name]

    def _observe(self, split: int, version: Version, own: Predictor | None = None) -> Observation:
        # Between them, the first two splits fit on every text.
        return observe(version, self.splits[split], own or self.predictor, self.meaning, split < 2)
