"""What a parameter search costs with `memory`, and what cross-fitting costs."""

from __future__ import annotations

import gc
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
from corpora import CORPORA, chicago, columns
from harness import MEGABYTE, at_most, run
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer


def search_seconds(data: tuple[Any, ...], alphas: list[float]) -> float:
    """With an empty cache, and a model that costs nothing, so that all is FairSum's share."""
    with tempfile.TemporaryDirectory() as cache:
        fairsum = FairSumTransformer(memory=cache, random_state=0)
        search = GridSearchCV(
            Pipeline([("fairsum", fairsum), ("model", DummyClassifier())]),
            {"fairsum__alpha": alphas},
            scoring=lambda pipe, X, y: len(pipe.predict(X)),
            cv=KFold(3),
            error_score="raise",
        )
        start = time.perf_counter()
        search.fit(*data[:2], fairsum__sensitive_features=data[2])
        return time.perf_counter() - start


def five_alphas(folder: Path) -> None:
    for name, load in CORPORA.items():
        data = columns(load(folder))
        FairSumTransformer(max_epochs=1).fit(*data)  # TensorFlow's start is no part of either
        one, five = (search_seconds(data, alphas) for alphas in ([1], [1, 0.5, 0.75, 1.25, 1.5]))
        print(f"{name}: {one:.1f} s and {five:.1f} s")
        at_most(f"{name}, five alphas over one", five / one, 1.5)


def twenty_fits(folder: Path) -> None:
    data, sizes = columns(chicago(folder)[:1500]), []
    for seed in range(21):
        FairSumTransformer(random_state=seed).fit(*data)
        gc.collect()
        sizes.append(psutil.Process().memory_info().rss / MEGABYTE)
    at_most("MB of growth in twenty fits after the first", sizes[-1] - sizes[0], 100)


if __name__ == "__main__":
    run(__doc__, twenty_fits, five_alphas)
