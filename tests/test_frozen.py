"""What a release promised: its models, pickles, summaries, signatures and flags."""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone

from skfairsum import FairSumTransformer
from tests.frozen.surface import flags, signatures

RELEASE = Path(__file__).parent / "frozen" / "release-1"
EXPECTED = json.loads(gzip.decompress((RELEASE / "expected.json.gz").read_bytes()))
SURFACE = json.loads((RELEASE / "surface.json").read_text())

same_sklearn = pytest.mark.skipif(
    sklearn.__version__.split(".")[:2] != EXPECTED["scikit-learn"].split(".")[:2],
    reason="scikit-learn's own pickles open only in the version that wrote them",
)
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def opened(name):
    path = RELEASE / name
    is_saved = path.suffix == ".fairsum"
    return FairSumTransformer.load(path) if is_saved else pickle.loads(path.read_bytes())


def assert_as_released(model, name):
    texts = EXPECTED["texts"][EXPECTED["models"][name]["texts"]]
    for alpha, expected in EXPECTED["models"][name]["alphas"].items():
        assert list(model.set_params(alpha=float(alpha)).transform(texts)) == expected["summaries"]
        scores = model.explain(texts).to_frame()[["utility", "discrimination", "score"]]
        np.testing.assert_allclose(scores, expected["scores"], rtol=0, atol=1e-4)


@pytest.mark.parametrize("name", EXPECTED["models"])
@pytest.mark.usefixtures("either_arithmetic")
def test_a_released_model_gives_its_summaries_and_scores(name):
    assert_as_released(opened(name), name)


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_released_model_can_be_cloned_and_saved_again(name, tmp_path):
    model = opened(name)
    assert repr(clone(model)) == repr(model)
    model.save(tmp_path / "again.fairsum")
    assert_as_released(FairSumTransformer.load(tmp_path / "again.fairsum"), name)


@same_sklearn
def test_a_released_pipeline_predicts_the_same():
    predicted = opened("pipeline.pickle").predict(EXPECTED["texts"]["reviews"])
    np.testing.assert_allclose(predicted, EXPECTED["pipeline"], rtol=0, atol=1e-4)


@same_sklearn
def test_a_released_search_predicts_and_scores():
    search, texts = opened("search.pickle"), EXPECTED["texts"]["reports"]
    table = pd.DataFrame({"text": texts, "group": ["a", "b"] * (len(texts) // 2)})
    np.testing.assert_allclose(search.predict_proba(table), EXPECTED["search"], rtol=0, atol=1e-4)
    assert search.refit(search.cv_results_) == search.best_index_
    decisions = search.predict(table)
    assert -1 <= search.scorer_["parity"](search.best_estimator_, table, decisions) <= 0
    assert -1 <= search.scorer_["leakage"](search.best_estimator_, table, decisions) <= 0


@pytest.mark.parametrize("name", SURFACE["signatures"])
def test_a_released_call_still_fits(name):
    then, now = SURFACE["signatures"][name], signatures()[name]
    positional = [parameter for parameter in then if "POSITIONAL" in parameter]
    assert now[: len(positional)] == positional
    assert set(then) <= set(now)
    assert not [parameter for parameter in set(now) - set(then) if parameter.endswith("required")]


def test_released_flags_keep_their_defaults_and_choices():
    now = flags()
    for name, then in SURFACE["flags"].items():
        assert now[name]["default"] == then["default"], name
        assert set(then["choices"]) <= set(now[name]["choices"]), name
        assert now[name]["required"] <= then["required"], name
    commands = {name.split()[0] for name in SURFACE["flags"]}
    added = (name for name in now.keys() - SURFACE["flags"].keys() if name.split()[0] in commands)
    assert not [name for name in added if now[name]["required"]]
