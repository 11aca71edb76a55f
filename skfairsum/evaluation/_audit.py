"""Audit summarizers against full text, no text, scrubbing alone and random deletion."""

import os
from collections.abc import Mapping
from datetime import date
from typing import Any

from sklearn.base import BaseEstimator, is_classifier, is_regressor

from skfairsum._core.auc import chance_spread
from skfairsum._core.runtime import progress
from skfairsum._core.validation import listing
from skfairsum._core.versions import versions
from skfairsum._redactor import Redactor
from skfairsum.evaluation._report import AuditReport
from skfairsum.evaluation._study import Study
from skfairsum.evaluation.figures.measurement import FEWEST_QUOTED, Evaluator, tone_limit
from skfairsum.evaluation.figures.phrases import FEWEST_FOR_PHRASES
from skfairsum.evaluation.protocol.dataset import check_dataset
from skfairsum.evaluation.protocol.pipelines import Predictor, parameters_of, split_pipeline
from skfairsum.evaluation.report.provenance import attribute_name, describe, describe_data
from skfairsum.evaluation.report.verdict import (
    FEWEST_TO_LEARN_FROM,
    TOO_WIDE_SPREAD,
)
from skfairsum.metrics._attackers import MeaningAttacker
from skfairsum.metrics._composite import working_steps
from skfairsum.metrics._splits import fixed_seed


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
    seed = fixed_seed(random_state)
    task = _task(predictor.estimator) if predictor and estimator is None else None
    data = check_dataset(heads, X, y, sensitive_features, groups, split, seed, task)
    splits = data.repeated(seed) if split is None else [data]
    if chance_spread(data.protected.codes) > TOO_WIDE_SPREAD:
        splits = splits[:2]  # more cannot make up for too few texts
    meaning = None if attacker_encoder is None else MeaningAttacker(attacker_encoder)
    evaluator, findings = Evaluator(splits, pos_label, neg_label, seed), {}
    with progress("Auditing", 1 + len(parts) * len(splits), "steps", verbose) as bar:
        study = Study(evaluator, predictor, meaning)
        if redactor is not None:
            study.add_redaction(redactor)
        bar.update()
        # The user's own "Scrubbed" is a control for the others, so it is measured first.
        for name in sorted(parts, key=lambda name: name != "Scrubbed"):
            random = "Random" if len(parts) == 1 else f"Random ({name})"
            findings[name] = study.finding(name, random, *parts[name], bar.update)
    provenance = {
        "date": date.today().isoformat(),
        "settings": {
            "summarizers": {name: describe(head) for name, (head, _) in parts.items()},
            "estimator": describe(predictor.estimator) if predictor else "a linear model on TF-IDF",
            "redactor": redactor and describe(redactor),
            "split": "random halves" if split is None else "given",
            "pos_label": pos_label,
            "neg_label": neg_label,
            "attacker_encoder": attacker_encoder,
            "random_state": random_state,
        },
        "data": {
            "source": source and os.fspath(source),
            "attribute": attribute_name(sensitive_features, parameters_of(heads)),
            **describe_data(splits),
        },
        "limits": {
            "tone_error": tone_limit(data),
            "parts_quoted": FEWEST_QUOTED,
            "texts_to_learn_from": FEWEST_TO_LEARN_FROM,
            "texts_for_phrases": FEWEST_FOR_PHRASES,
        },
        "versions": versions(),
    }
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
