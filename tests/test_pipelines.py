import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline

from skfairsum import FairSumTransformer, SentenceCNNClassifier, SentenceCNNRegressor, TextScrubber
from skfairsum.datasets import make_evaluations, make_inspections
from tests.helpers import QUICK


def test_the_two_step_pipeline_classifies(reports):
    pipe = Pipeline(
        [
            ("fairsum", FairSumTransformer(alpha=1, random_state=0)),
            ("clf", SentenceCNNClassifier(random_state=0)),
        ]
    )
    pipe.fit(*reports[:2], fairsum__sensitive_features=reports[2])
    assert pipe.score(*make_inspections(200, random_state=1)[:2]) > 0.88


def test_its_regression_twin_takes_the_group_by_routing(reviews):
    pipe = make_pipeline(FairSumTransformer(**QUICK), SentenceCNNRegressor(**QUICK))
    with config_context(enable_metadata_routing=True):
        pipe.fit(reviews[0], reviews[1] - 10, sensitive_features=reviews[2])
    texts, ratings, _ = make_evaluations(200, random_state=1)
    assert pipe.score(texts, ratings - 10) > 0.6


@pytest.mark.parametrize("container", [list, pd.Series])
def test_a_vectorizer_can_follow_under_pandas_output(reviews, container):
    pipe = make_pipeline(TextScrubber(), FairSumTransformer(**QUICK), TfidfVectorizer(), Ridge())
    texts, ratings, gender = reviews
    with config_context(transform_output="pandas"):
        pipe.fit(container(texts), ratings, fairsumtransformer__sensitive_features=gender)
        assert pipe.score(container(texts), ratings) > 0.6


def test_inside_a_column_transformer(reports):
    texts, decisions, groups = reports
    frame = pd.DataFrame({"notes": texts, "seats": np.arange(400) % 7})
    branch = make_pipeline(FairSumTransformer(**QUICK), TfidfVectorizer())
    columns = ColumnTransformer([("text", branch, "notes"), ("seats", "passthrough", ["seats"])])
    pipe = make_pipeline(columns, LogisticRegression())
    with config_context(enable_metadata_routing=True):
        pipe.fit(frame, decisions, sensitive_features=groups)
    assert pipe.score(frame, decisions) > 0.85
    assert "text__citation" in columns.get_feature_names_out()


def test_the_scrubber_hands_the_sensitive_column_on(reviews):
    frame = pd.DataFrame({"notes": "She is here. " + reviews[0], "gender": reviews[2]})
    pipe = make_pipeline(
        TextScrubber(text_column="notes"),
        FairSumTransformer(0, text_column="notes", sensitive_column="gender", **QUICK),
    )
    assert pipe.fit_transform(frame, reviews[1]).str.startswith("This person is here.").all()


def test_weights_of_zero_leave_texts_out(reports):
    texts, decisions, _ = reports
    wrong = np.where(decisions == "Pass", "Fail", "Pass")
    model = SentenceCNNClassifier(**QUICK)
    model.fit([*texts, *texts], [*decisions, *wrong], sample_weight=[0] * 400 + [1] * 400)
    assert model.score(texts, wrong) > 0.85


def test_the_classifier_refuses_ratings(reviews):
    with pytest.raises(ValueError, match="SentenceCNNRegressor"):
        SentenceCNNClassifier().fit(*reviews[:2])


def test_empty_summaries_give_the_usual_decision():
    model = SentenceCNNClassifier(**QUICK).fit([""] * 40, ["Pass"] * 32 + ["Fail"] * 8)
    assert model.predict([""])[0] == "Pass"
