"""On a real cluster of two worker processes, on loopback."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import dask.dataframe as dd
import joblib
import pandas as pd
import psutil
import pytest
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer
from skfairsum.cli import main
from skfairsum.datasets import make_evaluations
from skfairsum.metrics import make_fairness_scorer
from tests.helpers import BRIEF


def test_transform_is_lazy_and_equal(client, fairsum, unseen):
    texts = pd.Series([*unseen, None], index=range(100, 161))
    expected = fairsum.transform(texts)
    lazy = fairsum.transform(dd.from_pandas(texts, npartitions=4))
    assert isinstance(lazy, dd.Series)
    fairsum.set_params(alpha=0)
    assert client.compute(lazy).result().to_dict() == expected.to_dict()


def test_fit_says_how_to_sample(reviews):
    with pytest.raises(ValueError, match="sample"):
        FairSumTransformer().fit(dd.from_pandas(pd.Series(reviews[0])), *reviews[1:])


@pytest.mark.parametrize("kills", [False, True])
def test_parquet_to_parquet(client, balanced, tmp_path, kills):
    notes = pd.DataFrame({"id": range(2400), "text": make_evaluations(2400, random_state=2)[0]})
    dd.from_pandas(notes, npartitions=24).to_parquet(tmp_path / "notes", write_index=False)
    balanced.save(tmp_path / "model")
    command = ["summarize", tmp_path / "notes", "--text", "text", "--model", tmp_path / "model"]
    command += ["--keep", "id", "--out", tmp_path / "out", "--scheduler", client.scheduler.address]
    victim = psutil.Process(next(iter(client.run(os.getpid).values())))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(main, [str(word) for word in command])
        while kills and not running.done() and not _has_a_finished_part(tmp_path):
            time.sleep(0.005)
        if kills:
            assert not running.done()
            victim.kill()
        assert running.result() == 0
    found = pd.read_parquet(tmp_path / "out")
    assert list(found.id) == list(notes.id)
    assert list(found.summary) == list(balanced.transform(notes.text))
    assert len(list((tmp_path / "out").iterdir())) == 24


def _has_a_finished_part(folder):
    return any(folder.glob(".skfairsum-*/part-*"))


def test_a_search_through_joblibs_backend(client, reviews):
    steps = [("fairsum", FairSumTransformer(**BRIEF)), ("v", TfidfVectorizer()), ("m", Ridge())]
    search = GridSearchCV(
        Pipeline(steps),
        {"fairsum__alpha": [0, 1]},
        scoring=make_fairness_scorer("mae"),
        cv=2,
        refit=False,
        error_score="raise",
    )

    def scores(n_jobs):
        with config_context(enable_metadata_routing=True):
            search.set_params(n_jobs=n_jobs).fit(*reviews[:2], sensitive_features=reviews[2])
        return list(search.cv_results_["mean_test_score"])

    expected = scores(None)
    with joblib.parallel_config(backend="dask", client=client):
        assert scores(-1) == pytest.approx(expected)
    trained = client.run(lambda: "tensorflow" in __import__("sys").modules)
    assert any(trained.values())
