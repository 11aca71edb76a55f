import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score

from skfairsum._core.auc import mean_auc
from skfairsum.datasets import make_evaluations
from skfairsum.metrics import demographic_leakage
from skfairsum.metrics._bags import Bags

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

RNG = np.random.default_rng(0)
FIRST, SECOND = RNG.integers(2, size=(2, 240))


def test_a_leak_is_found_and_none_is_invented(reviews):
    found = demographic_leakage(reviews[0], reviews[2])
    assert min(found.auc - 0.1, found.micro_f1, found.macro_f1) > 0.8
    texts, _, gender = make_evaluations(400, coded_rate=0, random_state=0)
    assert demographic_leakage(texts, gender).auc < 0.6


@pytest.mark.parametrize(
    ("texts", "groups", "attacker"),
    [
        ([["good work", "GOOD WORK"][g] for g in FIRST], FIRST, "characters"),
        (["." * (10 + 5 * g) for g in FIRST], FIRST, None),
        (
            [
                f"{['ant', 'bee'][a]} and {['cat', 'dog'][b]}"
                for a, b in zip(FIRST, SECOND, strict=True)
            ],
            FIRST ^ SECOND,
            "trees",
        ),
    ],
    ids=["case", "length", "interaction"],
)
def test_leaks_that_words_alone_miss(texts, groups, attacker):
    found = demographic_leakage(texts, groups)
    assert found.auc > 0.99
    assert attacker in (None, found.attacker)


def test_an_attacker_that_is_reliably_wrong_counts():
    rows = np.arange(240)
    texts = np.where(FIRST ^ (rows < 120), "ant", "bee")
    folds = [(rows[:120], rows[120:]), (rows[120:], rows[:120])]
    found = demographic_leakage(texts, FIRST, cv=folds)
    assert (found.auc, found.micro_f1) == (1, 1)


def test_phrases_are_counted_as_scikit_learn_counts_them(reviews):
    texts = [*reviews[0][:50], "", "Émile's  café,\n10/10", "Émile's café"]
    vectorizer = CountVectorizer(ngram_range=(1, 2), token_pattern=r"\w+", min_df=2)
    expected = vectorizer.fit_transform(texts).toarray()
    counts, phrases = Bags(texts).phrases
    assert sorted(phrases) == list(vectorizer.get_feature_names_out())
    np.testing.assert_array_equal(counts.toarray()[:, np.argsort(phrases)], expected)


def test_subjects_stay_together():
    subjects = np.arange(600) // 4
    texts, groups = [f"branch{s} was visited" for s in subjects], FIRST[subjects]
    assert demographic_leakage(texts, groups).auc > 0.9
    assert demographic_leakage(texts, groups, groups=subjects).auc < 0.62


def test_empty_texts_leak_nothing():
    assert demographic_leakage([""] * 240, FIRST).auc == pytest.approx(0.5, abs=0.03)


def test_a_group_too_small_for_the_folds_is_named(reviews):
    with pytest.warns(UserWarning, match="leaves out 'other'"):
        demographic_leakage(reviews[0], ["other", *reviews[2][1:]])


def test_auc_equals_scikit_learns():
    rng = np.random.default_rng(0)
    codes, scores = rng.integers(3, size=200), rng.multinomial(4, [1 / 3] * 3, 200) / 4
    assert mean_auc(codes, scores) == pytest.approx(roc_auc_score(codes, scores, multi_class="ovr"))


def test_the_worst_case_is_the_most_exposed_groups():
    groups = np.array(list("abcde"))[np.arange(240) % 5]
    texts = np.where(groups == "d", "in the annex", np.where(FIRST, "in the hall", "in the attic"))
    mean, worst = (demographic_leakage(texts, groups, agg=agg) for agg in ("mean", "worst_case"))
    assert mean == demographic_leakage(texts, groups)
    assert mean.auc < 0.75
    assert (worst.auc, worst.most_exposed, mean.most_exposed) == (1, "d", "d")
    with pytest.raises(ValueError, match="'worst_case'"):
        demographic_leakage(texts, groups, agg="max")


def test_two_groups_are_equally_exposed():
    texts = np.where(FIRST | SECOND, "ant", "bee")
    mean, worst = (demographic_leakage(texts, FIRST, agg=agg) for agg in ("mean", "worst_case"))
    assert worst.auc == pytest.approx(mean.auc)
    assert worst.most_exposed is None
