"""What can be audited: scrubbers, whole Pipelines, frozen models and searches."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from skfairsum import FairSumCV, Redactor, SentenceCNNRegressor, TextScrubber, read_criteria
from skfairsum.datasets import make_evaluations
from skfairsum.evaluation._dataset import Dataset
from skfairsum.evaluation._trial import observe
from skfairsum.evaluation._versions import Version
from skfairsum.metrics._attackers import logistic_regression
from skfairsum.metrics._pipelines import Predictor, fit_steps
from tests.audits import (
    FAITHFUL,
    audit_once,
    editor,
    quick_attacker,  # noqa: F401
    verdict_of,
)
from tests.helpers import QUICK

TEXTS, RATINGS, GENDER = REVIEWS = make_evaluations(400, random_state=0)
PRONOUNS = np.array(
    [
        text.replace(".", f", {'she' if gender == 'female' else 'he'} says.")
        for text, gender in zip(TEXTS, GENDER, strict=True)
    ],
    object,
)
DENSE = FunctionTransformer(lambda X: X.toarray())
FRAME = pd.DataFrame({"notes": TEXTS, "hint": RATINGS + np.sin(np.arange(400))})


def faithful(**parameters):
    return clone(FAITHFUL).set_params(**parameters)


def test_controls_are_scrubbed_as_the_summaries_are():
    ways = {
        "parameter": faithful(scrubber=TextScrubber()),
        "pipeline": make_pipeline(TextScrubber(), FAITHFUL),
        "foreign": make_pipeline(TextScrubber(), editor(str)),
    }
    found = audit_once(ways, PRONOUNS, RATINGS, GENDER)
    frame = found.to_frame()
    assert [name for name in frame.index if "Scrubbed" in name] == ["Scrubbed"]
    assert frame.leakage_auc["Full"] > frame.leakage_auc["Scrubbed"] > 0.9
    assert frame.leakage_auc["Random (parameter)"] < frame.leakage_auc["Scrubbed"]
    assert frame.leakage_auc["Random (foreign)"] == pytest.approx(
        frame.leakage_auc["Scrubbed"], abs=0.005
    )
    np.testing.assert_allclose(frame.loc["parameter"], frame.loc["pipeline"])
    assert [verdict_of(found, name)["beats_scrubbing"] for name in ways] == [True, True, False]
    assert "not clearly different from the summaries" in found.verdict


def test_the_scrubbed_control_follows_what_the_fit_chose():
    chosen, left = (audit_once(FAITHFUL, texts, RATINGS, GENDER) for texts in (PRONOUNS, TEXTS))
    assert "Replacing words (pronouns too)" in chosen.verdict
    assert chosen.to_frame().leakage_auc["Scrubbed"] < chosen.to_frame().leakage_auc["Full"]
    assert "Scrubbed" not in left.to_frame().index and "Replacing" not in left.verdict


def test_taking_out_names_is_not_called_replacing_pronouns():
    frame = pd.DataFrame({"notes": "Doe taught. " + PRONOUNS, "who": "Kim Doe"})
    names_only = faithful(scrubber=TextScrubber(words=[], name_column="who"))
    assert "(but no pronouns)" in audit_once(names_only, frame, RATINGS, GENDER).verdict


def test_a_redactor_is_audited_with_its_criteria_and_samples():
    texts = PRONOUNS + np.where(
        np.arange(400) % 10, "", " Came to algebra drunk. Algebra, algebra!"
    )
    redactor = Redactor(**read_criteria("builtin:people"), cut_marker="[left out here]")
    redactor.set_params(always_mask={"course": "algebra"})
    found = audit_once(redactor, texts, RATINGS, GENDER)
    figures, verdict, page = found.to_frame().loc["FairSum"], verdict_of(found), found.to_html()
    assert list(found.to_frame().index) == ["Empty", "Full", "Scrubbed", "FairSum", "Random"]
    dropped = redactor.explain(texts[200:]).to_frame().query("criterion == 'looks_and_clothes'")
    assert figures["hits (looks_and_clothes)"] == len(dropped) > 0
    assert (figures["hits (intoxication)"], figures["hits (course)"]) == (20, 40)
    assert (figures.parts_quoted, figures.dangling) == (1, 0) and figures.tone_error < 0.2
    assert [verdict["criteria"][name] for name in ("intoxication", "age", "course")] == [
        *("keep", "drop", "mask")
    ]
    assert "course (always masked)" in page and "as the committee gets it" in page
    assert not re.search("learnt from|random|redact", found.verdict)
    assert len(json.dumps(json.loads(found.to_json())["settings"])) < 2000


def test_a_users_own_scrubbed_setting_wins():
    ways = {"Scrubbed": editor(lambda text: text[:40]), "mine": faithful(scrubber=TextScrubber())}
    frame = audit_once(ways, PRONOUNS, RATINGS, GENDER).to_frame()
    assert list(frame.index[2:]) == ["Scrubbed", "Random (Scrubbed)", "mine", "Random (mine)"]
    assert frame.words_kept["Scrubbed"] < 0.3


def test_the_random_control_uses_the_summarizers_splitter():
    whole = faithful(splitter=lambda text: [text], always_drop="clear")
    frame = audit_once(whole, *REVIEWS).to_frame()
    assert frame.empty_summaries["Random"] == frame.empty_summaries["FairSum"] > 0
    assert frame.words_kept["Random"] == frame.words_kept["FairSum"]


def test_a_frame_with_names():
    frame = pd.DataFrame({"notes": TEXTS, "gender": GENDER, "who": "Kim Doe"})[:160]
    scrubbing = faithful(scrubber=TextScrubber(name_column="who"), sensitive_column="gender")
    found = audit_once(scrubbing, frame, RATINGS[:160])
    assert list(found.to_frame().index) == ["Empty", "Full", "Scrubbed", "FairSum", "Random"]
    assert "guessed about gender?" in found.to_html()


def test_the_names_that_a_scrubber_knows_stay_out_of_the_report():
    scrubber = TextScrubber(known_names=["Ida Fenn"])
    ways = {"inside": Redactor(scrubber=scrubber), "before": make_pipeline(scrubber, editor(str))}
    found = audit_once(ways, *(column[:60] for column in REVIEWS))
    assert "TextScrubber" in found.to_json() and "Fenn" not in found.to_json() + found.to_html()


def test_the_papers_network_predicts_and_attacks():
    network = SentenceCNNRegressor(**QUICK)
    data = Dataset([], *(column[:160] for column in REVIEWS), None, None, 0)
    seen = observe(Version.whole(data.bags), data, Predictor(network), attacks_fitted=False)
    assert np.corrcoef(seen.table.predicted, RATINGS[data.test])[0, 1] > 0.6
    assert "sentence CNN, from training texts" in seen.unseen.scores


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_summarizer_learns_the_task_that_is_audited():
    stars = pd.Series(RATINGS.round().astype(int), dtype="category")
    assert "macro_f1" in audit_once(FAITHFUL, TEXTS, stars, GENDER).to_frame()


def in_columns(*steps):
    branch = make_pipeline(*steps, TfidfVectorizer())
    as_array = FunctionTransformer(np.asarray)  # scikit-learn 1.7.0 cannot stack Polars with sparse
    columns = ColumnTransformer([("text", branch, "notes"), ("hint", as_array, ["hint"])])
    return make_pipeline(columns, Ridge())


def in_a_row(*steps):
    return make_pipeline(*steps, TfidfVectorizer(max_features=40), Ridge())


def in_a_union(*steps):
    return make_pipeline(make_union(make_pipeline(*steps, TfidfVectorizer())), Ridge())


def fitted(model, X, rows=slice(200)):
    model = clone(model)
    fit_steps(model, X[rows], RATINGS[rows], GENDER[rows], "fit")
    return model


def error(model, X):
    return pytest.approx(mean_absolute_error(RATINGS[200:], model.predict(X[200:])))


@pytest.mark.parametrize(
    ("build", "X"),
    [
        (in_a_row, TEXTS),
        (in_a_union, TEXTS),
        (in_columns, FRAME),
        (in_columns, pl.DataFrame(FRAME)),
    ],
    ids=["row", "union", "columns", "polars"],
)
def test_a_whole_pipeline_is_compared_with_itself_on_full_text(build, X):
    frame = audit_once(build(FAITHFUL), X, RATINGS, GENDER).to_frame()
    assert frame.mae["FairSum"] == error(fitted(build(FAITHFUL), X), X)
    assert frame.mae["Full"] == error(fitted(build(), X), X)
    assert frame.words_kept["FairSum"] < 0.6


@pytest.mark.parametrize(("build", "X"), [(in_a_row, TEXTS), (in_columns, FRAME)])
def test_a_redactor_is_found_in_a_pipeline(build, X):
    model = build(Redactor(always_drop="exams|tests|quizzes"))
    frame = audit_once(model, X, RATINGS, GENDER).to_frame()
    assert frame.mae["FairSum"] == error(fitted(model, X), X)
    assert frame.mae["Full"] == error(fitted(build(), X), X) != frame.mae["FairSum"]


@pytest.mark.parametrize(("build", "X"), [(in_a_row, TEXTS), (in_columns, FRAME)])
def test_a_frozen_model_is_audited_as_it_is(build, X):
    model = fitted(build(FAITHFUL), X, slice(100))
    before = pickle.dumps(model)
    found = audit_once(FrozenEstimator(model), X, RATINGS, GENDER)
    assert pickle.dumps(model) == before
    assert found.to_frame().mae["FairSum"] == error(model, X)
    assert "audited as it is" in found.verdict


def test_a_search_for_a_bound_can_be_audited_with_subjects():
    search = FairSumCV(faithful(scrubber=TextScrubber()), max_leakage=0.9)
    with pytest.warns(UserWarning, match=r"too few texts.* \d\d subjects"):
        found = audit_once(in_a_row(search), *REVIEWS, groups=np.arange(400) // 2)
    assert "Scrubbed" in found.to_frame().index
    assert found.to_frame().leakage_auc["FairSum"] < 0.9
    assert "Sample texts" in found.to_html()


@pytest.mark.filterwarnings("ignore:::fairlearn")
def test_a_mitigator_gets_the_groups():
    passes = ((GENDER == "male") | (RATINGS > 4.3)).astype(int)
    model = logistic_regression(C=10)
    plain, mitigated = (
        audit_once(
            make_pipeline(editor(str), TfidfVectorizer(), DENSE, last), TEXTS, passes, GENDER
        )
        .to_frame()
        .demographic_parity_gap["FairSum"]
        for last in (model, ExponentiatedGradient(model, DemographicParity(), max_iter=20))
    )
    assert mitigated < plain / 2


def test_two_models_of_the_decision_are_refused():
    with pytest.raises(ValueError, match="one model of the decision"):
        audit_once(in_a_row(FAITHFUL), *REVIEWS, estimator=SentenceCNNRegressor())
