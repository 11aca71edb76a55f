import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from skfairsum import FairSumTransformer, Redactor, TextScrubber, read_criteria
from tests.helpers import ROOT, messy_texts

TEXT = "She teaches Algebra well. She wears a nice dress. She was drunk and wore a dress."


def test_it_scrubs_masks_drops_and_keeps_the_rest():
    redactor = Redactor(
        always_keep="drunk",
        always_drop="dress",
        always_mask={"course": "algebra"},
        cut_marker="[…]",
    )
    expected = ["They teach [course] well. […] They were drunk and wore a dress.", ""]
    assert redactor.transform([TEXT, None]).tolist() == expected
    explanation = redactor.explain([TEXT, None])
    assert explanation.summaries == expected
    assert list(explanation.to_frame().reason) == ["rest", "always_drop", "always_keep"]
    assert redactor.scrubber is None


@settings(max_examples=60)
@given(messy_texts)
def test_explain_agrees_with_transform_and_points_into_the_text(text):
    redactor = Redactor(always_drop="great", always_mask={"place": "floor"})
    explanation = redactor.explain([text])
    assert explanation.summaries == redactor.transform([text]).tolist()
    for row in explanation.to_frame().itertuples():
        assert text[row.start : row.end] == row.original


def test_it_works_in_a_pipeline_and_takes_names(reviews):
    texts, ratings, _ = reviews
    X = pd.DataFrame({"text": texts, "name": "Tessa Quill"}, index=np.arange(len(texts)) + 7)
    scrubber = TextScrubber(mode="role", role="instructor", name_column="name")
    redactor = Redactor(scrubber=scrubber).set_params(**read_criteria("builtin:people"))
    pipeline = make_pipeline(clone(redactor), TfidfVectorizer(), Ridge()).fit(X, ratings)
    assert pickle.loads(pickle.dumps(pipeline)).score(X, ratings) > 0.5
    result = redactor.transform(X[:1].assign(text="Tessa is fair."))
    assert result.to_dict() == {7: "The instructor is fair."}


def test_dask_gives_the_same(unseen):
    import dask.dataframe as dd

    texts, redactor = pd.Series([TEXT, *unseen]), Redactor(always_drop="dress")
    lazy = redactor.fit_transform(dd.from_pandas(texts, npartitions=3))
    assert lazy.compute(scheduler="sync").tolist() == redactor.transform(texts).tolist()


def test_cues_that_stay_are_shown_unless_a_mask_covers_them():
    texts = ["Mr. Doe is rude to women. Exams are fair."]
    cues = Redactor().explain(texts).to_frame().cues
    assert list(cues) == ["gendered word: women", None]
    assert Redactor(always_mask={"group": "women"}).explain(texts).to_frame().cues.isna().all()


def test_a_mask_outranks_the_scrubber_and_hides_its_own_pattern():
    text = ["She won the Tessa Quill Prize in Ward 7."]
    redactor = Redactor(always_mask=[r"ward \d", r"tessa quill prize"])
    assert redactor.transform(text).tolist() == ["They won the [masked] in [masked]."]


@pytest.mark.parametrize(
    "parameters",
    [{"always_mask": {"course": "algebra"}}, {"scrubber": TextScrubber(mode="role", role="nurse")}],
)
def test_a_model_file_holds_masks_and_the_role(parameters, tmp_path):
    model = FairSumTransformer.load(ROOT / "tests/frozen/release-2/faithful.fairsum")
    model.set_params(length=1.0, **parameters).save(path := tmp_path / "model.fairsum")
    assert FairSumTransformer.load(path).transform([TEXT]) == model.transform([TEXT])
