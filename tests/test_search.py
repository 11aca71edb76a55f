import pickle
import re
from statistics import NormalDist

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from skfairsum import FairSumCV, FairSumTransformer, TextScrubber, _search
from skfairsum.datasets import make_evaluations
from skfairsum.metrics import demographic_leakage
from skfairsum.metrics._attackers import default_attackers
from skfairsum.metrics._leakage import bounds_in_order
from tests.helpers import BRIEF

TEXTS, RATINGS, GENDER = make_evaluations(300, random_state=0)


def faithful(max_leakage=0.7, **parameters):
    summarizer = FairSumTransformer(selection="faithful", **parameters)
    return FairSumCV(summarizer, max_leakage=max_leakage)


@pytest.fixture(scope="module", autouse=True)
def one_attacker():
    """The quickest: what is tested here is the search."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_search, "default_attackers", lambda *given: default_attackers(*given)[:1])
        yield


@pytest.fixture(scope="module")
def search(one_attacker):
    return faithful().fit(TEXTS, RATINGS, GENDER)


def passed(leakages, bound, target=0.65):
    tests = bounds_in_order(range(len(leakages)), bound, target, 0.95)
    return [at for at, limit in tests if limit <= target]


@pytest.mark.parametrize(
    ("leakages", "expected"),
    [
        ([0.5, 0.5, 0.6, 0.6, 0.6, 0.6, 0.7, 0.6], [0, 1, 2, 3, 4, 5]),
        ([0.8, 0.5, 0.6, 0.7, 0.7, 0.6], [2]),
        ([0.8, 0.8, 0.8, 0.8, 0.6, 0.6, 0.7], [4, 5]),
        ([0.8] * 5 + [0.5], []),
    ],
)
def test_a_failure_ends_the_search_only_past_the_last_start(leakages, expected):
    assert passed(leakages, lambda at, confidence: leakages[at]) == expected


def test_the_confidence_survives_the_search():
    """In the worst case: every candidate is just over the target, and each has its own luck."""
    estimates = np.random.default_rng(0).normal(0.6501, 0.02, (2000, 10))
    quantile = NormalDist().inv_cdf
    n_wrong = sum(
        bool(passed(row, lambda at, confidence, row=row: row[at] + 0.02 * quantile(confidence)))
        for row in estimates
    )
    assert 0.03 < n_wrong / len(estimates) < 0.065


def test_the_target_holds_on_fresh_texts_which_would_miss_it_whole(search):
    texts, _, gender = make_evaluations(300, random_state=1)
    assert search.leakage_bound_ <= 0.7 < demographic_leakage(texts, gender).auc
    assert demographic_leakage(search.transform(texts), gender).auc <= 0.7
    assert not hasattr(search, "alpha_")


def test_it_is_the_summarizer_at_the_chosen_length(search, unseen, tmp_path):
    alone = clone(search.summarizer).set_params(length=search.length_).fit(TEXTS, RATINGS, GENDER)
    expected = list(alone.transform(unseen))
    search.save(tmp_path / "model.fairsum")
    assert list(FairSumTransformer.load(tmp_path / "model.fairsum").transform(unseen)) == expected
    assert list(pickle.loads(pickle.dumps(search)).transform(unseen)) == expected
    assert search.explain(unseen).summaries == expected
    lazy = search.transform(dd.from_pandas(pd.Series(unseen), npartitions=2))
    assert list(lazy.compute(scheduler="synchronous")) == expected
    assert list(search.get_feature_names_out()) == ["summary"]
    assert not hasattr(search.summarizer, "task_")
    assert search.summarizer.length == "auto"


def test_a_looser_target_gives_longer_summaries_and_words_stay_words():
    """At alpha 0 the summaries are plain samples, which leak more the longer they are."""
    strict, loose = (
        faithful(target, alpha=0, length=20).fit(TEXTS, RATINGS, GENDER) for target in (0.8, 1)
    )
    assert type(strict.length_) is int
    assert strict.length_ < loose.length_
    assert strict.leakage_bound_ <= 0.8 < loose.leakage_bound_
    assert list(loose.transform(TEXTS)) == list(TEXTS)


def test_the_error_gives_a_bound_that_can_be_met():
    data = TEXTS[:60], RATINGS[:60], GENDER[:60]
    search = faithful(0.55)
    with (
        pytest.warns(UserWarning, match="too few texts to rely on"),
        pytest.raises(ValueError, match="best bound reached was") as error,
    ):
        search.fit(*data)
    with pytest.raises(NotFittedError):
        search.transform(TEXTS)
    bound = float(re.search(r"was ([\d.]+),", str(error.value))[1])
    with pytest.warns(UserWarning, match="too few texts to rely on"):
        search.set_params(max_leakage=bound).fit(*data)
    assert search.leakage_bound_ <= bound


def test_fit_transform_cross_fits_with_subjects_weights_and_missing_groups():
    rows = np.arange(300)
    given = {
        "sensitive_features": np.where(rows % 15 == 0, None, GENDER),
        "groups": np.unique(np.c_[rows // 4, GENDER == "male"], axis=0, return_inverse=True)[1],
        "sample_weight": 1 + rows % 3,
    }
    search, texts = faithful(0.8, cv=2), pd.Series(TEXTS, rows + 5)
    with pytest.warns(UserWarning, match="missing .* for 20 of 300|too few texts to rely on"):
        summaries = search.fit_transform(texts, RATINGS, **given)
        expected = clone(search.best_estimator_).fit_transform(texts, RATINGS, **given)
    pd.testing.assert_series_equal(summaries, expected)
    assert (summaries != search.transform(texts)).any()
    assert summaries.str.len().iloc[::15].min() > 0
    assert search.leakage_bound_ <= 0.8
    assert search.most_exposed_ is None


@pytest.mark.filterwarnings("ignore:These are too few texts")
def test_the_target_is_for_the_most_exposed_group():
    groups = np.array(list("abcde"))[np.arange(150) % 5]
    texts = [
        f"{t} We met in the annex." if g == "d" else t for t, g in zip(TEXTS, groups, strict=False)
    ]
    search = faithful(0.9, alpha=0, always_keep="annex")
    with pytest.raises(ValueError, match="highest for the group 'd'"):
        search.fit(texts, RATINGS[:150], groups)
    assert search.set_params(max_leakage=1).fit(texts, RATINGS[:150], groups).most_exposed_ == "d"


def test_other_rules_get_the_smallest_alpha():
    search = FairSumCV(FairSumTransformer(**BRIEF), max_leakage=1)
    assert search.fit(TEXTS, RATINGS, GENDER).alpha_ == search.best_estimator_.alpha == 0
    assert not hasattr(search, "length_")


def test_empty_summaries_do_not_meet_a_target():
    padded = [text + "\n\nPadding" + " again" * 1500 for text in TEXTS]
    with pytest.raises(ValueError, match="under 5% of the words"):
        faithful(always_drop="again again").fit(padded, RATINGS, GENDER)


def test_routing_brings_the_subjects_and_a_column_the_group():
    frame = pd.DataFrame({"notes": TEXTS, "gender": GENDER})
    search = faithful(0.6, text_column="notes", sensitive_column="gender", scrubber=TextScrubber())
    pipe = make_pipeline(search, TfidfVectorizer(), Ridge())
    with config_context(enable_metadata_routing=True):
        with pytest.raises(ValueError, match=r"Too few texts .* has 3 subjects"):
            pipe.fit(frame, RATINGS, groups=np.arange(300) % 3)
        pipe.set_params(fairsumcv__max_leakage=0.7).fit(frame, RATINGS, sensitive_features=GENDER)
    assert pipe.score(frame[["notes"]], RATINGS) > 0.3


@pytest.mark.parametrize(
    "parameters",
    [{"max_leakage": 0.1}, {"max_leakage": 65}, {"confidence": 1}, {"summarizer": TextScrubber()}],
)
def test_bad_parameters_are_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        faithful().set_params(**parameters).fit(TEXTS, RATINGS, GENDER)


@pytest.mark.parametrize(
    "check", ["check_no_attributes_set_in_init", "check_set_params", "check_mixin_order"]
)
def test_scikit_learns_checks_that_need_no_data(check):
    getattr(estimator_checks, check)("FairSumCV", faithful())
