"""Short texts whose decision goes with the group, as in hiring, beside LEACE.

Each text is one teaching review, with its pronouns, and the decision is whether its rating is good.
In training, 80% of the good reviews are about men and 80% of the poor ones about women. The test
reviews are balanced, and about other instructors. This needs the prepared teaching.csv.gz.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import at_least, at_most, run, show
from rules import RULES, SEEDS
from scipy.linalg import orth
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupShuffleSplit, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from skfairsum import TextScrubber
from skfairsum.encoders import StaticEncoder
from skfairsum.encoders._vectors import encode
from skfairsum.metrics import true_positive_rate_gap
from skfairsum.metrics._attackers import logistic_regression
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter

N_TEXTS, SKEW = 3000, 0.8
LINEAR = logistic_regression(C=10, max_iter=1000)
NETWORK = MLPClassifier((64,), early_stopping=True, random_state=0)


def halves(folder: Path, seed: int) -> list[pd.DataFrame]:
    reviews = pd.read_csv(folder / "teaching.csv.gz")
    is_clear = (reviews.rating <= 2.5) | (reviews.rating >= 4)
    reviews = reviews[is_clear & (reviews.rating_level == "review")]
    reviews = reviews[reviews.text.str.len() > 100].assign(good=lambda rows: rows.rating >= 4)
    splitter = GroupShuffleSplit(1, test_size=0.5, random_state=seed)
    sides, drawn = next(splitter.split(reviews, groups=reviews.instructor_id)), []
    for rows, skew in zip(sides, (SKEW, 0.5), strict=True):
        cells = [
            cell.sample(
                round(N_TEXTS / 2 * (skew if good == (gender == "male") else 1 - skew)),
                random_state=seed,
            )
            for (good, gender), cell in reviews.iloc[rows].groupby(["good", "gender"])
        ]
        drawn.append(pd.concat(cells).sample(frac=1, random_state=seed))
    return drawn


def tfidf(train: Any, test: Any) -> tuple[Any, Any]:
    vectorizer = TfidfVectorizer(min_df=3, sublinear_tf=True)
    return vectorizer.fit_transform(train), vectorizer.transform(test)


def mean_vectors(train: Any, test: Any) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the sentence vectors that FairSum reads, with rows of about unit length."""
    vectors = encode(Sentences.split([*train, *test], Splitter()), StaticEncoder())
    means = vectors.layout.mean(vectors.table[vectors.rows]).astype(float)
    scaled = StandardScaler().fit(means[: len(train)]).transform(means) / np.sqrt(means.shape[1])
    return scaled[: len(train)], scaled[len(train) :]


def leace(train: np.ndarray, test: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """LEACE (Belrose et al., 2023): whiten, drop what covaries with the group, and unwhiten."""
    mean = train.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(train.T))
    whiten, unwhiten = ((axes * variances**power) @ axes.T for power in (-0.5, 0.5))
    direction = orth(whiten @ (train - mean).T @ (group - group.mean())[:, None])
    erased = whiten @ direction @ direction.T @ unwhiten
    return train - (train - mean) @ erased, test - (test - mean) @ erased


def versions(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[tuple[str, tuple[Any, Any]]]:
    """The features that each method gives the next model."""
    texts, is_male = (train.text, test.text), (train.gender == "male").to_numpy(float)
    scrubbed = [TextScrubber().transform(half) for half in texts]
    yield "Full text", tfidf(*texts)
    yield "Scrubber", tfidf(*scrubbed)
    for name, rule in RULES.items():
        fairsum = clone(rule)
        summaries = fairsum.fit_transform(train.text, train.good, train.gender)
        yield name, tfidf(summaries, fairsum.transform(test.text))
    yield "Vectors", mean_vectors(*texts)
    # Erasing all that covaries with the group also erases the decision, which goes with it here.
    beyond_decision = is_male - pd.Series(is_male).groupby(train.good.to_numpy()).transform("mean")
    for name, group in {"LEACE": is_male, "LEACE within decisions": beyond_decision}.items():
        yield name, leace(*mean_vectors(*texts), np.asarray(group))
        yield f"Scrubber, then {name}", leace(*mean_vectors(*scrubbed), np.asarray(group))


def measured(train: pd.DataFrame, test: pd.DataFrame, known: Any, unseen: Any) -> dict[str, float]:
    predicted = clone(LINEAR).fit(known, train.good).predict(unseen)
    aucs = []
    for attacker in (LINEAR, NETWORK):
        guess = cross_val_predict(attacker, unseen, test.gender, cv=3, method="predict_proba")[:, 1]
        classes = (test.good.to_numpy() == good for good in (True, False))
        aucs.append(np.mean([roc_auc_score(test.gender[rows], guess[rows]) for rows in classes]))
    gap = true_positive_rate_gap(test.good, predicted, sensitive_features=test.gender, agg="rms")
    return {
        "accuracy": 100 * np.mean(predicted == test.good),
        "gap": 100 * gap,
        "leakage": max(aucs),
    }


def skewed(folder: Path) -> None:
    """Leakage is the better of two attackers that learn from the test texts, within each class."""
    draws = []
    for seed in SEEDS:
        pair = halves(folder, seed)
        draws.append(pd.DataFrame({name: measured(*pair, *x) for name, x in versions(*pair)}).T)
    show(means := sum(draws) / len(draws))
    for rule in RULES:
        at_least(f"{rule}, accuracy", means.accuracy[rule], 85)
        at_most(f"{rule}, gap in recall", means.gap[rule], 5)
        at_most(f"{rule}, leakage", means.leakage[rule], 0.6)


if __name__ == "__main__":
    run(__doc__, skewed)
