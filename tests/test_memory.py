"""The `memory` parameter."""

import joblib
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer, _base
from tests.helpers import BRIEF, QUICK, HashingEncoder, quick, run_python


@pytest.fixture
def trainings(monkeypatch):
    calls, train = [], _base.train
    monkeypatch.setattr(_base, "train", lambda *args: calls.append(1) or train(*args))
    return calls


def test_a_search_trains_one_network_a_fold_and_scores_the_same(reviews, tmp_path, trainings):
    def scores(memory):
        fairsum = FairSumTransformer(memory=memory, cv=None, **BRIEF)
        pipe = Pipeline([("fairsum", fairsum), ("tfidf", TfidfVectorizer()), ("model", Ridge())])
        grid = {"fairsum__alpha": [0, 0.25, 0.5, 0.75, 1]}
        search = GridSearchCV(pipe, grid, cv=3, error_score="raise")
        search.fit(*reviews[:2], fairsum__sensitive_features=reviews[2])
        return list(search.cv_results_["mean_test_score"])

    with_memory = scores(tmp_path)
    assert len(trainings) == 4
    assert with_memory == scores(None)


def test_both_rules_share_a_network_and_no_text_is_stored(reviews, tmp_path, trainings):
    for selection in ("paper", "balanced"):
        memory = joblib.Memory(tmp_path, verbose=0)
        FairSumTransformer(memory=memory, **quick(selection, max_epochs=1)).fit_transform(*reviews)
    assert len(trainings) == 1 + 3  # the balanced rule's folds
    assert not any(b"textbook" in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())


def test_another_process_reuses_the_network(reviews, tmp_path):
    FairSumTransformer(memory=str(tmp_path), **QUICK).fit(*reviews)
    code = f"""
        import sys
        from skfairsum import FairSumTransformer
        from skfairsum.datasets import make_evaluations
        fairsum = FairSumTransformer(2, memory={str(tmp_path)!r}, **{QUICK})
        fairsum.fit(*make_evaluations(400, random_state=0))
        print("tensorflow" in sys.modules)
    """
    assert run_python(code).stdout == "False\n"


@pytest.mark.parametrize(
    "change",
    [
        *(0, 1, 2),  # the texts, the decisions, the groups
        {"random_state": 1},
        {"dropout": 0.1},
        {"n_steps": 3},
        {"attribution": "probability"},
        {"sensitive_loss_weight": 3},
        {"always_drop": lambda sentence: "Exams" in sentence},
        {"splitter": lambda text: text.split(" and ")},
        {"encoder": HashingEncoder(8)},
    ],
)
@pytest.mark.filterwarnings("ignore:The group looks independent")
def test_no_change_hits_a_stale_entry(reviews, tmp_path, change):
    data = [column[:100] for column in reviews]
    data[1] = data[1] > 3
    cached = FairSumTransformer(
        selection="balanced", encoder=HashingEncoder(), memory=tmp_path, **BRIEF
    )
    stale = cached.fit(*data).explain(data[0][:5]).to_frame()
    if isinstance(change, int):
        data[change] = np.roll(data[change], 1)
    else:
        cached.set_params(**change)
    fresh = clone(cached).set_params(memory=None)
    found, expected = (m.fit(*data).explain(data[0][:5]).to_frame() for m in (cached, fresh))
    assert found.equals(expected)
    assert not found.equals(stale)


def test_an_unseeded_network_is_never_reused(reviews, tmp_path, trainings):
    for _ in range(2):
        FairSumTransformer(memory=tmp_path, **BRIEF | {"random_state": None}).fit(*reviews)
    assert len(trainings) == 2
