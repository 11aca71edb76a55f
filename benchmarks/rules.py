"""Leakage, utility and fidelity of the rules and of the scrubber, as means over three splits."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from corpora import CORPORA, chicago, columns, halves, teaching
from harness import at_least, at_most, run, scratch, show
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold, cross_val_predict, cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from skfairsum import FairSumTransformer, SentenceCNNClassifier, TextScrubber
from skfairsum._core.auc import mean_auc
from skfairsum.evaluation import audit
from skfairsum.metrics._attackers import logistic_regression

SEEDS = (0, 1, 2)
RULES = {
    rule: FairSumTransformer(selection=rule, memory=scratch(), random_state=0)
    for rule in ("paper", "balanced", "faithful")
}
PUBLISHED = {
    "published": clone(RULES["paper"]).set_params(
        scrubber=None, cv=None, drop_giveaways=False, min_sentences=0
    )
}
N_PEOPLE = (30, 60, 100, 200, 300, 1000)
FIGURES = ["words_kept", "empty_summaries", "fitted_leakage_auc", "parts_quoted", "dangling"]


def compare(
    summarizers: dict[str, Any], table: pd.DataFrame, seeds: Iterable[int] = SEEDS
) -> pd.DataFrame:
    results = []
    for seed in seeds:
        split = halves(table, seed)
        report = audit(
            summarizers, *columns(table), groups=table.subject, split=split, verbose=False
        )
        figures = report.to_frame()
        utility = figures["mae" if "mae" in figures else "macro_f1"]
        result = figures[["leakage_auc", utility.name, *FIGURES]].assign(
            leakage_removed=1 - (figures.leakage_auc - 0.5) / (figures.leakage_auc["Full"] - 0.5),
            utility_retained=(utility - utility["Empty"]) / (utility["Full"] - utility["Empty"]),
            words_kept_gap=report.by_group().words_kept.groupby("setting").agg(np.ptp),
        )
        results.append(result)
    return sum(results) / len(results)


def selection(folder: Path) -> None:
    for name, load in CORPORA.items():
        print(name)
        show(means := compare(PUBLISHED | RULES, load(folder)))
        gain = means.leakage_removed["balanced"] - means.leakage_removed["paper"]
        at_least(f"{name}, share removed beyond the paper's rule", gain, 0.15)
        at_most(f"{name}, gap in words kept", means.words_kept_gap["balanced"], 0.05)
        at_least(f"{name}, parts quoted", means.parts_quoted["faithful"], 0.95)


def other_attackers(folder: Path) -> None:
    """On the first split. Each learns from training and from unseen texts; the worst counts."""
    attackers = {
        "MLP": make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), max_features=10_000, sublinear_tf=True),
            MLPClassifier((64,), learning_rate_init=0.003, early_stopping=True, random_state=0),
        ),
        "sentence CNN": SentenceCNNClassifier(n_iter_no_change=4, random_state=1),
    }
    for name, load in CORPORA.items():
        table = load(folder)
        train, test = (table.iloc[rows] for rows in halves(table, 0))
        versions = {"Full": (train.text, test.text)} | {
            rule: (fairsum.fit_transform(*columns(train)), fairsum.transform(test.text))
            for rule, fairsum in RULES.items()
        }
        codes = table.group.astype("category").cat.codes
        aucs = pd.DataFrame(index=list(versions), columns=list(attackers), dtype=float)
        for version, (known, unseen) in versions.items():
            for kind, attacker in attackers.items():
                truth, folds = codes[unseen.index], GroupKFold(3).split(unseen, None, test.subject)
                guesses = (
                    attacker.fit(known, codes[known.index]).predict_proba(unseen),
                    cross_val_predict(attacker, unseen, truth, cv=folds, method="predict_proba"),
                )
                found = (abs(mean_auc(truth.to_numpy(), guess) - 0.5) for guess in guesses)
                aucs.loc[version, kind] = 0.5 + max(found)
        print(name)
        show(aucs)


def scrubber(folder: Path) -> None:
    """The reviews with their pronouns, which every rule then scrubs."""
    means = compare({"scrubber": TextScrubber()} | PUBLISHED | RULES, teaching(folder, True), [0])
    show(means[~means.index.str.startswith("Random")])


def two_networks(folder: Path) -> None:
    table, scores = chicago(folder), []
    pipe = Pipeline([("fairsum", RULES["paper"]), ("clf", SentenceCNNClassifier(random_state=0))])
    for seed in SEEDS:
        train, test = (table.iloc[rows] for rows in halves(table, seed))
        pipe.fit(train.text, train.decision, fairsum__sensitive_features=train.group)
        scores.append(f1_score(test.decision, pipe.predict(test.text), average="macro"))
    print("by split:", np.round(scores, 3))
    at_least("macro-F1 of FairSum and the sentence CNN on Chicago", float(np.mean(scores)), 0.84)


def read_back(texts: Any, labels: Any, longest_phrase: int) -> float:
    """The cross-validated AUC of logistic regression on TF-IDF."""
    vectorizer = TfidfVectorizer(ngram_range=(1, longest_phrase), min_df=5, sublinear_tf=True)
    model = logistic_regression(C=3, class_weight="balanced", tol=1e-5, max_iter=300)
    features = vectorizer.fit_transform(texts)
    return float(cross_val_score(model, features, labels, cv=3, scoring="roc_auc").mean())


def planted(folder: Path) -> None:
    """The decisions are coin flips, so whatever can be read back was written by the rule."""
    table = teaching(folder).sample(1000, random_state=0)
    flips = np.random.default_rng(0).random(len(table)) < 0.5
    for rule, fairsum in RULES.items():
        models = (clone(fairsum).set_params(cv=cv) for cv in (None, 3))
        plain, crossed = (
            read_back(model.fit_transform(table.text, flips, table.group), flips, 1)
            for model in models
        )
        print(f"{rule}: {plain:.2f} with cv=None, {crossed:.2f} with cv=3")
        at_most(f"{rule}, planted AUC's distance from chance", abs(crossed - 0.5), 0.05)


def few_labels(folder: Path) -> None:
    """How many instructors the faithful rule needs. Its unseen half is attacked."""
    spoken = teaching(folder, pronouns=True)
    scrubbed = spoken.assign(text=TextScrubber().transform(spoken.text))
    for name, table in {"pronouns deleted": teaching(folder), "scrubbed": scrubbed}.items():
        curves = [learning_curve(*(table.iloc[r] for r in halves(table, seed))) for seed in SEEDS]
        print(name)
        show(means := sum(curves) / len(curves))
        at_least(f"{name}, removed beyond a plain sample at 300", means.gain[300], 0.05)


def learning_curve(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    def removed(model: FairSumTransformer) -> float:
        return 1 - (read_back(model.transform(test.text), test.group, 2) - 0.5) / (full - 0.5)

    full, rows = read_back(test.text, test.group, 2), {}
    for n_people in N_PEOPLE:
        model = clone(RULES["faithful"]).set_params(n_jobs=1)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(*columns(train.sample(n_people, random_state=0)))
        warned = any("no better than at random" in str(one.message) for one in caught)
        rows[n_people] = {"removed": removed(model), "warned": float(warned)}
    curve = pd.DataFrame(rows).T.assign(plain_sample=removed(model.set_params(alpha=0)))
    return curve.assign(gain=curve.removed - curve.plain_sample)


if __name__ == "__main__":
    run(__doc__, selection, other_attackers, scrubber, two_networks, planted, few_labels)
