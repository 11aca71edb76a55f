"""What `fit` learns from: weights, texts without a group, biased decisions and few texts."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from skfairsum import FairSumTransformer
from skfairsum._core.targets import Target
from skfairsum.datasets import make_evaluations
from skfairsum.rules.probes.ridge import ridge
from tests.helpers import HashingEncoder, quick

DATA = TEXTS, RATINGS, GENDER = make_evaluations(200, random_state=0)
RULES = pytest.mark.parametrize("selection", ["paper", "balanced", "faithful"])
MARKED = "Lectures are clear. Always wears cute dresses. Exams are fair."


def summarizer(selection="faithful", **parameters):
    return FairSumTransformer(**quick(selection, max_epochs=2) | parameters)


def scores(model):
    return model.explain(TEXTS[:20]).to_frame().score


def test_the_probe_is_weighted_ridge_regression_within_groups():
    rng = np.random.default_rng(0)
    X, weights, codes = rng.normal(size=(60, 5)), rng.random(60) * 2, rng.integers(2, size=60)
    X[:, 0] += 3 * codes
    y = (X[:, 1] + 2 * codes + rng.normal(size=60))[:, None]
    found = ridge(sparse.csr_array(X[:, :3]), X[:, 3:], y, weights, 2, Target(codes, 2, weights))
    # So large a column is all but free of the penalty, as an intercept is.
    expected = Ridge(2).fit(np.c_[X, 1e4 * codes], y[:, 0], weights).coef_[:5]
    np.testing.assert_allclose(found[:, 0], expected, atol=0.01)


def test_a_sentence_earns_nothing_for_telling_the_decision_by_way_of_the_group():
    rng = np.random.default_rng(0)
    is_east, is_dirty = rng.random((2, 400)) < 0.5
    is_near_river = is_east ^ (rng.random(400) < 0.3)
    texts = [
        f"{'Mice were seen' if dirty else 'Floors look clean'}. It lies "
        f"{'beside the river' if near else 'upon a hill'}. Visit {row} is over."
        for row, (dirty, near) in enumerate(zip(is_dirty, is_near_river, strict=True))
    ]
    model = summarizer(encoder=HashingEncoder()).fit(texts, is_dirty + 3.0 * is_east, is_east)
    probe = "Mice were seen. Floors look clean. It lies beside the river. It lies upon a hill."
    utility = model.explain([probe]).to_frame().utility
    assert utility[2:].max() < utility[:2].min() / 4


@RULES
def test_only_the_ratios_of_weights_count_and_0_leaves_a_text_out(selection):
    other = make_evaluations(40, random_state=1)
    more = [np.concatenate(pair) for pair in zip(DATA, other, strict=True)]
    weighted = summarizer(selection).fit(*more, sample_weight=[4] * 200 + [0] * 40)
    np.testing.assert_allclose(scores(weighted), scores(summarizer(selection).fit(*DATA)), 1e-3)


def test_a_text_of_no_weight_is_still_summarized():
    model = summarizer()
    summaries = model.fit_transform(*DATA, sample_weight=np.arange(200) >= 10)
    assert list(summaries[:10]) == list(model.transform(TEXTS[:10]))


@pytest.mark.parametrize("selection", ["balanced", "faithful"])
def test_the_heavier_texts_decide_what_is_learned(selection):
    def telling(weights):
        model = summarizer(selection, encoder=HashingEncoder()).fit(texts, RATINGS, GENDER, weights)
        return model.explain(["Rides a red bicycle. Keeps two old cats."]).to_frame().discrimination

    is_first = np.arange(200) < 100
    hobbies = np.where(is_first, "Rides a red bicycle.", "Keeps two old cats.")
    texts = np.where(GENDER == "male", hobbies, "Is on time.").astype(object) + " Exams are fair."
    assert [telling(1 + 50 * heavy).argmax() for heavy in (is_first, ~is_first)] == [0, 1]


def test_routed_weights_reach_it_only_when_asked_for():
    def fitted(fairsum):
        model = Ridge().set_fit_request(sample_weight=True)
        pipe = make_pipeline(fairsum.set_params(cv=None), TfidfVectorizer(), model)
        return pipe.fit(TEXTS, RATINGS, sensitive_features=GENDER, sample_weight=weights)[0]

    weights = 1 + np.arange(200) % 5
    with config_context(enable_metadata_routing=True):
        plain, asking = map(
            fitted, [summarizer(), summarizer().set_fit_request(sample_weight=True)]
        )
    assert scores(plain).equals(scores(summarizer().fit(*DATA)))
    assert scores(asking).equals(scores(summarizer().fit(*DATA, weights)))
    assert not scores(asking).equals(scores(plain))


@RULES
def test_texts_without_a_group_are_counted_and_summarized(selection):
    gender = GENDER.astype(object)
    gender[:60] = [None, np.nan, pd.NA, " "] * 15
    model = summarizer(selection, min_sentences=1)
    with pytest.warns(UserWarning, match="missing .* for 60 of 200 texts") as caught:
        summaries = model.fit_transform(TEXTS, RATINGS, gender)
    assert len(caught) == 1
    assert all(summaries)
    assert list(model.sensitive_groups_) == ["female", "male"]
    assert model.group_signal_ > 0.9
    assert "dresses" not in model.transform([MARKED])[0]


@pytest.mark.parametrize("selection", ["balanced", "faithful"])
@pytest.mark.filterwarnings("ignore:The group is missing")
def test_texts_without_a_group_teach_only_the_decision(selection):
    is_unknown, is_praised = np.arange(200) < 80, np.arange(200) % 2 == 0
    texts = TEXTS + np.where(is_unknown, " Zorbs quux blip.", "")
    texts += np.where(is_unknown & is_praised, " Frobs wibble wob.", "")
    ratings = RATINGS + 5 * (is_unknown & is_praised)
    model = summarizer(selection, encoder=HashingEncoder(256))
    model.fit(texts, ratings, np.where(is_unknown, None, GENDER))
    explanation = model.explain([f"Zorbs quux blip. Frobs wibble wob. {MARKED}"])
    telling = explanation.to_frame().discrimination
    assert telling[:2].max() < telling[3] / 4
    assert np.abs(explanation.tone).argmax() == 1


def test_an_intersection_is_missing_if_any_of_its_columns_is():
    frame = pd.DataFrame({"notes": TEXTS, "gender": GENDER, "age": [1, 2, 1, 2, None] * 40})
    model = summarizer(sensitive_column=["gender", "age"])
    with pytest.warns(UserWarning, match="40 of 200"):
        assert len(model.fit(frame, RATINGS).sensitive_groups_) == 4


def test_a_column_transformer_needs_the_groups_column_but_not_its_values():
    frame = pd.DataFrame({"notes": TEXTS, "gender": GENDER})
    branch = make_pipeline(summarizer(sensitive_column="gender"), TfidfVectorizer())
    pipe = make_pipeline(ColumnTransformer([("text", branch, ["notes", "gender"])]), Ridge())
    expected = pipe.fit(frame, RATINGS).predict(frame)
    np.testing.assert_array_equal(pipe.predict(frame.assign(gender=None)), expected)
    with pytest.raises(ValueError, match="gender"):
        pipe.predict(frame[["notes"]])


def noise(n_texts, rng):
    words = rng.integers(500, size=(n_texts, 20, 6))
    return [" ".join("W" + " w".join(map(str, row)) + "." for row in text) for text in words]


def test_knowing_a_subject_again_is_not_finding_the_group():
    rng, subjects = np.random.default_rng(0), np.arange(160) // 4
    own = np.array(noise(40, rng), object)
    data = own[subjects] + " " + noise(160, rng), rng.random(160), subjects % 2
    model = summarizer(encoder=HashingEncoder())
    model.fit(*data)  # a warning would be an error
    with pytest.warns(UserWarning, match="no better than at random"):
        model.fit(*data, groups=subjects)


def test_one_sure_word_among_few_texts_is_found_where_a_plain_probe_is_lost():
    rng, groups = np.random.default_rng(0), np.arange(60) % 2
    texts = [
        text.replace(".", " zorb.", group)
        for text, group in zip(noise(60, rng), groups, strict=True)
    ]
    model = summarizer(encoder=HashingEncoder()).fit(texts, rng.random(60), groups)
    assert model.group_signal_ < 0.7  # and yet no warning
    assert np.mean(["zorb" in summary for summary in model.transform(texts[1::2])]) < 0.2
