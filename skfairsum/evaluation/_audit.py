"""Audit summarizers against full text, no text, scrubbing alone and random deletion."""

from __future__ import annotations

import os
from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor

from skfairsum._core.auc import chance_spread
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import progress
from skfairsum._core.validation import listing
from skfairsum._core.versions import versions
from skfairsum.evaluation._anatomy import Predictor, dissect
from skfairsum.evaluation._data import Dataset, check_dataset, setting
from skfairsum.evaluation._luck import TOO_WIDE_SPREAD
from skfairsum.evaluation._phrases import dropped_phrases, revealing_phrases
from skfairsum.evaluation._provenance import attribute_name, describe, describe_data, limits
from skfairsum.evaluation._representation import tone_limit
from skfairsum.evaluation._result import AuditReport, Finding
from skfairsum.evaluation._statistics import Evaluator
from skfairsum.evaluation._study import Study, scrubbed_settings
from skfairsum.evaluation._verdict import Comparison, judge
from skfairsum.evaluation._versions import Version
from skfairsum.metrics._composite import transform_steps, working_steps
from skfairsum.metrics._splits import fixed_seed
from skfairsum.review.explanation import Explanation

_SAMPLES = 6


def audit(
    summarizer: Any,
    X: Any,
    y: Any,
    sensitive_features: Any = None,
    *,
    groups: Any = None,
    split: Any = None,
    estimator: Any = None,
    pos_label: Any = None,
    neg_label: Any = None,
    attacker_encoder: Any = None,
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
    it would in a Pipeline.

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
        The passing outcome. Gaps between classes need it, unless the labels are 0 and 1.
    neg_label : label, default=None
        The failing outcome. By default every other class fails.
    attacker_encoder : str, path or SentenceEncoder, default=None
        Adds an attacker on this encoder's sentence vectors, such as ``"minilm"``, which needs
        the ``onnx`` extra.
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
    parted = {name: dissect(one) for name, one in _named(summarizer).items()}
    heads = [head for head, _ in parted.values()]
    predictor = _shared_predictor([tail for _, tail in parted.values() if tail], estimator)
    seed = fixed_seed(random_state)
    task = _task(predictor.estimator) if predictor and estimator is None else None
    data = check_dataset(heads, X, y, sensitive_features, groups, split, seed, task)
    splits = _repeated(data, seed) if split is None else [data]
    study = Study(splits, Evaluator(splits, pos_label, neg_label, seed), attacker_encoder, seed)

    with progress("Auditing", len(parted) * len(splits) + 1, "steps", verbose) as bar:
        results = {
            name: study.of_summarizer(head, tail or predictor, bar.update)
            for name, (head, tail) in parted.items()
        }
        scrubbed, added = scrubbed_settings(results, data)
        whole = {"Full": study.full} | {k: Version.whole(texts) for k, texts in added.items()}
        measurements = {"Empty": study.of_nothing()}
        measurements |= {name: study.of_version(one, predictor) for name, one in whole.items()}
        bar.update()
    randoms = {name: "Random" if len(results) == 1 else f"Random ({name})" for name in results}
    for name, result in results.items():
        measurements |= {name: result.cut, randoms[name]: result.random}

    findings = {}
    for name, result in results.items():
        alone = measurements[scrubbed[name]] if name in scrubbed else None
        comparison = Comparison(
            measurements["Empty"], measurements["Full"], alone, result.cut, result.random
        )
        findings[name] = Finding(
            judge(comparison, result, data),
            {"random": randoms[name], "scrubbed": scrubbed.get(name)},
            dropped_phrases(study.full.bags, result.first.version.bags, data.test),
            revealing_phrases(result.first.version.bags, data.protected, data.test),
            _samples(result.first.steps, data, seed),
            result.poorly_represented,
        )
    settings = {
        "summarizers": {name: describe(head) for name, (head, _) in parted.items()},
        "estimator": describe(predictor.estimator) if predictor else "a linear model on TF-IDF",
        "split": "random halves" if split is None else "given",
        "pos_label": pos_label,
        "neg_label": neg_label,
        "attacker_encoder": attacker_encoder,
        "random_state": random_state,
    }
    about = {
        "source": source and os.fspath(source),
        "attribute": attribute_name(sensitive_features, setting(heads, "sensitive_column")),
    }
    provenance = {
        "date": date.today().isoformat(),
        "settings": settings,
        "data": about | describe_data(splits),
        "limits": limits(tone_limit(data)),
        "versions": versions(),
    }
    return AuditReport(measurements, findings, provenance)


def _named(summarizer: Any) -> dict[str, Any]:
    given = summarizer if isinstance(summarizer, Mapping) else {"FairSum": summarizer}
    named = {str(name): one for name, one in given.items()}
    reserved = [n for n in named if n in ("Empty", "Full", "Random") or n.startswith("Random (")]
    if reserved or not named:
        raise ValueError(
            "Pass at least one summarizer, under names other than the audit's own Empty, Full "
            f"and Random; got {listing(named) or 'none'}."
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
    if not hasattr(last, "__sklearn_tags__"):
        return None
    return "classification" if is_classifier(last) else "regression" if is_regressor(last) else None


def _repeated(data: Dataset, seed: int) -> list[Dataset]:
    splits = data.repeated(seed)
    # More splits cannot make up for too few texts.
    return splits[:2] if chance_spread(data.protected.codes) > TOO_WIDE_SPREAD else splits


def _samples(steps: list[Any], data: Dataset, seed: int) -> Explanation | None:
    """Random test texts, the groups in turn, if the summarizer can explain itself."""
    *before, last = steps
    if not hasattr(last, "explain"):
        return None
    shuffled = np.random.default_rng(seed).permutation(data.test)
    shuffled = shuffled[np.argsort(data.protected.codes[shuffled], kind="stable")]
    turn = Ragged(np.bincount(data.protected.codes[shuffled])).position
    rows = shuffled[np.argsort(turn, kind="stable")[:_SAMPLES]]
    return last.explain(transform_steps(before, data.rows_of_X(rows)))
