"""`fit_transform` summarizes each text by a rule that never saw it."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline

from skfairsum import FairSumTransformer
from skfairsum._transformer import CrossFit
from skfairsum.datasets import make_evaluations
from skfairsum.rules import faithful
from skfairsum.rules.probes.signal import dealt
from tests.helpers import HashingEncoder, quick

DATA = TEXTS, RATINGS, GENDER = make_evaluations(150, random_state=0)
SUBJECTS = np.argsort(np.argsort(GENDER, kind="stable")) // 5
NO_SIGNAL = pytest.mark.filterwarnings("ignore:The group looks independent")


def summarizer(selection="faithful", **parameters):
    return FairSumTransformer(**quick(selection) | parameters)


@pytest.fixture
def taught(monkeypatch):
    """The rows of each fit of the faithful rule."""
    calls, fit = [], faithful.fit_probes
    monkeypatch.setattr(faithful, "fit_probes", lambda t, s: calls.append(t.rows) or fit(t, s))
    return calls


@NO_SIGNAL
def test_coin_flips_cannot_be_read_back_from_the_summaries():
    rng = np.random.default_rng(0)
    words = rng.integers(600, size=(400, 16, 5))
    texts = [" ".join("W" + " w".join(map(str, row)) + "." for row in text) for text in words]
    flips, groups = rng.random((2, 400)) < 0.5

    def planted(cv):
        fairsum = summarizer("balanced", cv=cv, max_epochs=1, encoder=HashingEncoder())
        reader = make_pipeline(TfidfVectorizer(), LogisticRegression())
        summaries = fairsum.fit_transform(texts, flips, groups)
        return cross_val_score(reader, summaries, flips, scoring="roc_auc").mean()

    assert planted(None) > 0.75
    assert planted("auto") == pytest.approx(0.5, abs=0.09)


@pytest.mark.parametrize("selection", ["paper", "balanced", "faithful"])
def test_each_fold_is_what_a_fit_on_the_others_gives(selection):
    fairsum = summarizer(selection, cv=KFold(2), min_sentences=2, always_drop="Exam")
    fairsum.set_params(**quick(selection, max_epochs=1))
    summaries = fairsum.fit_transform(*DATA)
    for train, held in KFold(2).split(TEXTS):
        other = clone(fairsum).fit(*(column[train] for column in DATA))
        assert list(summaries[held]) == list(other.transform(TEXTS[held]))
    assert list(fairsum.transform(TEXTS)) == list(clone(fairsum).fit(*DATA).transform(TEXTS))


def test_folds_train_as_long_as_was_best_on_all_the_texts():
    fairsum = summarizer("paper", cv=KFold(2), max_epochs=30, n_iter_no_change=1)
    summaries = fairsum.fit_transform(*DATA)
    assert 1 < fairsum.n_iter_ < fairsum.max_epochs == 30
    fixed = clone(fairsum).set_params(max_epochs=fairsum.n_iter_ - 1, n_iter_no_change=None)
    for train, held in KFold(2).split(TEXTS):
        fixed.fit(*(column[train] for column in DATA))
        assert list(summaries[held]) == list(fixed.transform(TEXTS[held]))


@pytest.mark.parametrize(("selection", "cv"), [("paper", None), ("faithful", None)])
def test_without_folds_it_is_fit_and_then_transform(selection, cv):
    fairsum = summarizer(selection, cv=cv)
    assert list(fairsum.fit_transform(*DATA)) == list(fairsum.transform(TEXTS))


def test_folds_are_stratified_and_follow_the_seed(taught):
    for seed in (0, 0, 1):
        summarizer(random_state=seed).fit_transform(TEXTS, RATINGS > 3, GENDER)
    first, again, other = ([list(rows) for rows in taught[at + 1 : at + 4]] for at in (0, 4, 8))
    assert first == again != other
    for stratum in (GENDER == "male") & (RATINGS > 3), (GENDER == "female") & (RATINGS <= 3):
        assert np.ptp([stratum[rows].sum() for rows in first]) <= 1


@pytest.mark.parametrize("cv", ["auto", GroupKFold(3)])
def test_routed_subjects_stay_together(taught, cv):
    pipe = make_pipeline(summarizer(cv=cv), TfidfVectorizer(), Ridge())
    with config_context(enable_metadata_routing=True):
        pipe.fit(TEXTS, RATINGS, sensitive_features=GENDER, groups=SUBJECTS)
    assert len(taught) == 4
    assert all(set(np.bincount(SUBJECTS[rows])) == {0, 5} for rows in taught[1:])


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=1), st.integers(2, 5))
def test_dealing_keeps_subjects_whole_and_folds_even(rows, n_folds):
    strata, subjects = np.array(rows).T
    pairs = np.unique(np.c_[subjects, dealt(strata, subjects, n_folds)], axis=0)
    assert len(pairs) == len(set(subjects))
    assert np.ptp(np.bincount(pairs[:, 1], minlength=n_folds)) <= 1


def test_each_sentence_is_split_and_encoded_once():
    split, encoder = [], HashingEncoder()
    fairsum = summarizer(encoder=encoder, splitter=lambda t: split.append(t) or t.split(". "))
    fairsum.fit_transform(*DATA)
    assert all(split.count(text) == 1 for text in TEXTS)
    assert len(encoder.seen) == len(set(encoder.seen))


def test_a_search_with_memory_fits_each_fold_once(taught, tmp_path):
    fairsum = summarizer(memory=tmp_path, random_state=None)
    grid = {"fairsumtransformer__length": [0.3, 0.6], "fairsumtransformer__alpha": [1, 2]}
    search = GridSearchCV(make_pipeline(fairsum, TfidfVectorizer(), Ridge()), grid, cv=2)
    search.set_params(refit=False, error_score="raise")
    search.fit(TEXTS, RATINGS, fairsumtransformer__sensitive_features=GENDER)
    assert len(taught) == 2 * (1 + 3)


def test_the_folds_serve_every_length(taught):
    crossed = CrossFit.fit(summarizer(), *DATA)
    assert len(taught) == 1
    found = [crossed.explanation(length=length).summaries for length in (0.3, 0.7)]
    assert len(taught) == 4
    assert found[0] == list(summarizer(length=0.3).fit_transform(*DATA)) != found[1]


def test_blank_texts_and_a_class_of_one_keep_their_places():
    decisions = ["odd", "odd", "odd", *np.where(RATINGS[1:] > 3, "good", "poor")]
    crossed = CrossFit.fit(summarizer(), [None, " ", *TEXTS], decisions, ["male"] * 2 + [*GENDER])
    assert list(map(bool, crossed.explanation().summaries)) == [False] * 2 + [True] * len(TEXTS)


@NO_SIGNAL
@pytest.mark.filterwarnings("ignore:These groups have only a handful")
@pytest.mark.parametrize(
    ("n_texts", "cv", "given"),
    [
        (7, "auto", {}),
        (20, 21, {}),
        (20, StratifiedKFold(19), {}),
        (20, "auto", {"groups": ["one"] * 20}),
        (20, GroupKFold(3), {"groups": [0, 1] * 10}),
        (20, "auto", {"sensitive_features": ["a"] * 19 + ["b"]}),
        (20, "auto", {"y": [0] * 19 + [1]}),
    ],
)
def test_too_few_texts_for_folds_get_a_warning(n_texts, cv, given):
    fairsum, texts = summarizer(cv=cv), TEXTS[:n_texts]
    labels = {"y": RATINGS[:n_texts], "sensitive_features": GENDER[:n_texts]} | given
    with pytest.warns(UserWarning, match="Too few texts for cross-fitting"):
        summaries = fairsum.fit_transform(texts, **labels)
    assert list(summaries) == list(fairsum.transform(texts))


@pytest.mark.parametrize(
    ("cv", "message"),
    [
        (ShuffleSplit(3), "exactly once"),
        ([(np.arange(150), np.arange(150))], "not learn from it"),
        ([([0], [150])], "row numbers below 150"),
        (GroupKFold(3), "groups"),
    ],
)
def test_folds_that_cannot_cross_fit_are_refused(cv, message):
    with pytest.raises(ValueError, match=message):
        summarizer(cv=cv).fit_transform(*DATA)


def test_a_model_with_a_splitter_can_be_saved_and_pickled(tmp_path):
    fairsum = summarizer(cv=StratifiedKFold(2))
    fairsum.fit_transform(*DATA)
    fairsum.save(tmp_path / "model")
    for again in (FairSumTransformer.load(tmp_path / "model"), pickle.loads(pickle.dumps(fairsum))):
        assert list(again.transform(TEXTS)) == list(fairsum.transform(TEXTS))
