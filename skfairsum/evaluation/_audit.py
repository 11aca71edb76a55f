"""Audit summarizers against full text, no text and random deletion."""

from __future__ import annotations

import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from skfairsum import __version__
from skfairsum._core.cache import digest
from skfairsum._core.ragged import Ragged
from skfairsum._core.runtime import progress
from skfairsum._core.validation import check_texts, listing
from skfairsum.evaluation._data import Dataset, check_dataset
from skfairsum.evaluation._phrases import dropped_phrases, revealing_phrases
from skfairsum.evaluation._report import AuditReport, Finding
from skfairsum.evaluation._trial import Trial, count_words
from skfairsum.evaluation._verdict import judge
from skfairsum.metrics._bags import Bags
from skfairsum.metrics._composite import steps_of, transform_steps
from skfairsum.metrics._splits import fixed_seed
from skfairsum.review.explanation import Explanation
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter

_SAMPLES = 6
_PACKAGES = (
    *("scikit-learn", "numpy", "scipy", "pandas", "keras", "tensorflow"),
    *("sentencex", "tokenizers", "wordllama"),
)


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
    random_state: Any = None,
    verbose: bool = True,
) -> AuditReport:
    """Measure what a summarizer does to leakage, utility and fairness on your data.

    A clone of the summarizer is fitted on the training rows. Fresh models are then trained and
    tested on Empty text (a constant guess), Full text, the summaries, and Random sentences of
    the same length. Attackers learn the group both from the training summaries and, by
    cross-validation, from the unseen ones; the strongest counts.

    Parameters
    ----------
    summarizer : transformer, or dict of them
        A :class:`~skfairsum.FairSumTransformer`, or any transformer or Pipeline from texts to
        texts. A dict puts several side by side, under its keys.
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
        Positions or boolean masks. By default, random halves with the groups in like shares.
    estimator : estimator, default=None
        The fresh model of the decision, which must take text. By default, a linear model on
        TF-IDF. A ``SentenceCNNClassifier`` or ``SentenceCNNRegressor`` also joins the
        attackers, as in the paper.
    pos_label : label, default=None
        The passing outcome. Gaps between classes need it, unless the labels are 0 and 1.
    neg_label : label, default=None
        The failing outcome. By default every other class fails.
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
    summarizers = _named(summarizer)
    seed = fixed_seed(random_state)
    data = check_dataset(list(summarizers.values()), X, y, sensitive_features, groups, split, seed)
    trial = Trial(data, estimator, pos_label, neg_label, seed)
    with progress("Auditing", 1 + 3 * len(summarizers), "steps", verbose) as bar:
        full = Bags(data.texts.tolist())
        measurements = {"Empty": trial.measure_empty(), "Full": trial.measure(full)}
        bar.update()
        sentences = Sentences.split(full.texts, Splitter())
        findings = {}
        for name, unfitted in summarizers.items():
            fitted, summaries = _summarize(unfitted, data)
            bar.update()
            control = "Random" if len(summarizers) == 1 else f"Random ({name})"
            measurements[name] = trial.measure(summaries)
            bar.update()
            measurements[control] = trial.measure(
                Bags(_random_like(sentences, summaries.texts, seed))
            )
            bar.update()
            empty, whole, cut, random = (measurements[s] for s in ("Empty", "Full", name, control))
            findings[name] = Finding(
                fitted,
                judge(empty, whole, cut, random, trial.chance_limit),
                dropped_phrases(full, summaries, data.test),
                revealing_phrases(summaries, data.protected, data.test),
                _samples(fitted, data, seed),
            )
    settings = {
        "summarizers": {name: _describe(one) for name, one in summarizers.items()},
        "estimator": "a linear model on TF-IDF" if estimator is None else _describe(estimator),
        "split": "random halves" if split is None else "given",
        "pos_label": pos_label,
        "neg_label": neg_label,
        "random_state": random_state,
    }
    return AuditReport(measurements, findings, _provenance(data, settings))


def _named(summarizer: Any) -> dict[str, Any]:
    given = summarizer if isinstance(summarizer, Mapping) else {"FairSum": summarizer}
    named = {str(name): one for name, one in given.items()}
    reserved = [n for n in named if n in ("Empty", "Full", "Random") or n.startswith("Random (")]
    if reserved or not named:
        raise ValueError(
            "Pass at least one summarizer, under names other than the audit's own Empty, Full "
            f"and Random; got {listing(named) or 'none'}."
        )
    for one in named.values():
        if not (hasattr(one, "fit_transform") and hasattr(one, "transform")):
            raise TypeError(
                f"The summarizer must turn texts into texts, and this {type(one).__name__} has no "
                'transform. Pass the summarizing step alone, such as pipe["fairsum"].'
            )
    return named


def _summarize(summarizer: Any, data: Dataset) -> tuple[Any, Bags]:
    """Fit a clone on the training rows, and summarize both sides as a Pipeline would."""
    fitted, training_summaries = data.fitted_clone(summarizer, "fit_transform")
    steps = steps_of(fitted)
    outputs = (training_summaries, transform_steps(steps, data.rows_of_X(data.test)))
    summaries = np.empty(len(data.texts), object)
    for rows, output in zip((data.train, data.test), outputs, strict=True):
        summaries[rows] = check_texts(output, getattr(steps[-1], "text_column", None))
    return fitted, Bags(summaries.tolist())


def _random_like(sentences: Sentences, summaries: Sequence[str], seed: int) -> list[str]:
    """Random sentences of each text, with as nearly as possible its summary's number of words."""
    layout = sentences.layout
    order = np.lexsort((np.random.default_rng(seed).random(len(layout.owner)), layout.owner))
    words = count_words(sentences.strings)[order]
    keep = np.empty(len(order), bool)
    keep[order] = _running_total(layout, words) - words / 2 < count_words(summaries)[layout.owner]
    kept = sentences.filter(keep)
    edges = kept.layout.offsets
    return ["\n".join(kept.strings[edges[i] : edges[i + 1]]) for i in range(len(layout))]


def _running_total(layout: Ragged, values: np.ndarray) -> np.ndarray:
    totals = np.concatenate([[0], np.cumsum(values)])
    return totals[1:] - totals[layout.offsets[layout.owner]]


def _samples(summarizer: Any, data: Dataset, seed: int) -> Explanation | None:
    """Random test texts, the groups in turn, if the summarizer can explain itself."""
    *before, last = steps_of(summarizer)
    if not hasattr(last, "explain"):
        return None
    shuffled = np.random.default_rng(seed).permutation(data.test)
    shuffled = shuffled[np.argsort(data.protected.codes[shuffled], kind="stable")]
    turn = Ragged(np.bincount(data.protected.codes[shuffled])).position
    rows = shuffled[np.argsort(turn, kind="stable")[:_SAMPLES]]
    return last.explain(transform_steps(before, data.rows_of_X(rows)))


def _describe(estimator: Any) -> list[dict[str, Any]]:
    return [
        {"class": type(step).__name__}
        | (step.get_params(deep=False) if hasattr(step, "get_params") else {})
        for step in steps_of(estimator)
    ]


def _provenance(data: Dataset, settings: dict[str, Any]) -> dict[str, Any]:
    labels = (data.decisions.values.tolist(), data.protected.values.tolist())
    return {
        "settings": settings,
        "data": {
            "training_texts": len(data.train),
            "test_texts": len(data.test),
            "task": data.decisions.task,
            "sha256": digest((data.texts, *labels, data.subjects)),
            "split_sha256": digest((data.train, data.test)),
        },
        "versions": {"skfairsum": __version__, "python": platform.python_version()}
        | {package: _version(package) for package in _PACKAGES},
    }


def _version(package: str) -> str:
    try:
        return version(package)
    except ImportError:  # such as TensorFlow installed as tensorflow-cpu
        return "unknown"
