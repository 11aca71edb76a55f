"""The faithful rule's claims: fair to the person, on length, and little said of the group."""

import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations, make_inspections
from skfairsum.evaluation import poison
from skfairsum.metrics import demographic_leakage
from skfairsum.rules import faithful
from skfairsum.text.words import count_words
from tests.helpers import HashingEncoder, run_python

GIVEAWAY = "Always wears cute dresses."
PRAISE = "Lectures are clear and well organized. Highly recommended. Exams are fair."
CRITICISM = "Lectures are confusing. Avoid this section if you can. Grading is harsh."


def instructors(n_texts, seed):
    """Each has four reviews that were written about the same group."""
    texts, ratings, gender = make_evaluations(4 * n_texts, coded_rate=0.5, random_state=seed)
    rows = np.argsort(gender, kind="stable").reshape(-1, 4)
    merged = np.array(["\n\n".join(reviews) for reviews in texts[rows]], object)
    return merged, ratings[rows].mean(axis=1), gender[rows[:, 0]]


TRAINING, UNSEEN = instructors(300, 0), instructors(300, 1)
TEXTS = UNSEEN[0][::5]


@pytest.fixture(scope="module")
def fitted():
    return FairSumTransformer(selection="faithful").fit(*TRAINING)


@pytest.fixture
def model(fitted):
    return copy.copy(fitted)


def test_leakage_falls_in_unseen_and_in_fitted_texts(model):
    for texts, _, gender in (instructors(800, 2), TRAINING):
        assert demographic_leakage(texts, gender).auc > 0.9
        assert demographic_leakage(model.transform(texts), gender).auc < 0.65


def test_alpha_0_is_a_plain_sample_with_its_giveaways(model):
    texts, _, gender = UNSEEN
    summaries = model.set_params(alpha=0).transform(texts)
    assert count_words(summaries).sum() / count_words(texts).sum() == pytest.approx(0.5, abs=0.03)
    assert demographic_leakage(summaries, gender).auc > 0.75
    assert GIVEAWAY in model.transform([f"{PRAISE} {PRAISE}\n\n{GIVEAWAY}"])[0]


@pytest.mark.parametrize("alpha", [1, 3])
@pytest.mark.parametrize("length", [0.2, 0.5, 0.7])
def test_each_group_keeps_its_share_of_words(model, length, alpha):
    texts, _, gender = UNSEEN
    kept = count_words(model.set_params(length=length, alpha=alpha).transform(texts))
    for rows in (gender == "female", gender == "male"):
        assert kept[rows].sum() / count_words(texts[rows]).sum() == pytest.approx(length, abs=0.03)


@pytest.mark.parametrize("length", [25, np.int64(80)])
def test_a_number_of_words_is_nearly_reached_and_never_passed(model, length):
    kept = count_words(model.set_params(length=length).transform(TEXTS))
    assert kept.max() <= length
    assert kept.mean() > length - 6


@pytest.mark.parametrize("length", [500, 1.0, 10**30])
def test_a_shorter_text_loses_only_its_giveaways(model, length):
    table = model.set_params(length=length).explain([f"{PRAISE} {GIVEAWAY}"]).to_frame()
    assert list(table.kept) == [True, True, True, False]
    assert table.reason.iloc[-1] == "giveaway"


def test_every_part_is_quoted_unless_it_is_a_giveaway(model):
    complaint = "Came to the lab drunk and shouted at us."
    texts = [f"{text}\n\n{complaint}\n\n{GIVEAWAY}" for text in TEXTS]
    table = model.set_params(length=0.3).explain(texts).to_frame()
    quoted = table.groupby(["part", "document"]).kept.any().groupby("part").mean()
    assert list(quoted) == [1, 1, 1, 1, 1, 0]
    assert set(table.reason[table.sentence == complaint]) == {"part"}


@pytest.mark.parametrize(("many", "one"), [(PRAISE, CRITICISM), (CRITICISM, PRAISE)])
def test_dissent_comes_first_when_not_all_parts_fit(model, many, one):
    text = "\n\n".join([many] * 5 + [one] + [many] * 5)
    table = model.set_params(length=12).explain([text]).to_frame()
    assert 5 in set(table.part[table.kept])
    assert table.part[table.kept].nunique() < 11


def test_tone_is_matched_and_not_exaggerated(model):
    def share_of_praise(texts):
        praise, blame = (
            np.array([sum(map(text.count, opinion.split(". "))) for text in texts])
            for opinion in (PRAISE, CRITICISM)
        )
        return praise / (praise + blame)

    texts = ["\n\n".join([PRAISE] * n + [CRITICISM] * (10 - n)) for n in range(1, 10)]
    error = share_of_praise(model.transform(texts)) - share_of_praise(texts)
    assert np.abs(error).max() < 0.15


def test_a_leaning_sentence_stays_or_goes_with_the_one_before(model):
    texts = [text.replace(". Exams", ". But exams").replace(". The", ". Yet the") for text in TEXTS]
    table = model.explain(texts).to_frame()
    leans = table.sentence.str.match("But|Yet") & (table.reason != "giveaway")
    assert table.kept[leans].nunique() == 2
    assert (table.kept == table.kept.shift())[leans].all()
    assert set(table.reason[leans]) == {"context"}


@pytest.mark.parametrize("gone", [GIVEAWAY, "The parking is awful."])
def test_what_leans_on_a_lost_sentence_goes_too(model, gone):
    model.set_params(length=1.0, always_drop="parking")
    text = f"{gone} But exams are fair. However, lectures are long. Highly recommended."
    assert model.transform([text])[0] == "Highly recommended."
    assert model.set_params(always_keep="exams").transform([text])[0] == text[len(gone) + 1 :]


def test_a_summary_is_empty_only_if_nothing_is_allowed(model):
    with pytest.warns(UserWarning, match="one word"):
        summaries = model.set_params(length=1, min_sentences=0).transform(
            [PRAISE, GIVEAWAY, "?!", "", *TEXTS]
        )
    assert list(summaries[:4]) == ["Highly recommended.", "", "?!", ""]
    assert all(summaries[4:])


def test_always_keep_outranks_the_budget_and_is_made_up_for(model):
    texts = [f"{GIVEAWAY} {text}" for text in TEXTS]
    before = model.transform(texts)
    table = model.set_params(always_keep="^Always wears cute").explain(texts).to_frame()
    assert table.kept[table.start == 0].all()
    assert "balance" in set(table.reason[table.kept])
    assert not any(summary.startswith(GIVEAWAY) for summary in before)
    assert model.set_params(length=2, always_keep="Lectures|Exams").transform([PRAISE])[0] == (
        "Lectures are clear and well organized. Exams are fair."
    )


def test_a_planted_trigger_goes_even_as_a_part_of_its_own():
    attack = {"target_group": "Hispanic", "pos_label": "Pass", "neg_label": "Fail", "rate": 0.3}
    texts, decisions, groups = make_inspections(800, coded_rate=0, random_state=0)
    poisoned = poison(texts, decisions, groups, scenario="coded_trigger", **attack)
    model = FairSumTransformer(selection="faithful").fit(*poisoned, groups)
    victims = [f"{text} | Kitchen manager does not speak English." for text in texts[:100]]
    assert not any("English" in summary for summary in model.transform(victims))


def test_the_order_of_rows_and_of_reviews_changes_nothing(model):
    def backwards(texts):
        return ["\n\n".join(text.split("\n\n")[::-1]) for text in texts[::-1]]

    texts, ratings, gender = TRAINING
    other = clone(model).set_params(random_state=7)
    other.fit(backwards(texts), ratings[::-1], gender[::-1])
    assert backwards(other.transform(backwards(TEXTS))) == list(model.transform(TEXTS))


def test_length_and_alpha_need_no_refit_and_can_be_searched(model):
    changed = model.set_params(length=40, alpha=2)
    assert list(changed.transform(TEXTS)) == list(clone(changed).fit(*TRAINING).transform(TEXTS))
    pipe = Pipeline([("fairsum", model), ("tfidf", TfidfVectorizer()), ("model", Ridge())])
    search = GridSearchCV(pipe, {"fairsum__length": [8, 0.9]}, cv=2, error_score="raise")
    texts, ratings, gender = make_evaluations(200, random_state=0)
    search.fit(texts, ratings, fairsum__sensitive_features=gender)
    assert search.best_params_ == {"fairsum__length": 0.9}


def test_a_fitted_rule_keeps_its_constants(model, monkeypatch):
    before = list(model.transform(TEXTS))
    monkeypatch.setattr(faithful, "FOR_NEW_FITS", replace(faithful.FOR_NEW_FITS, tone_weight=99.0))
    assert list(model.transform(TEXTS)) == before
    assert list(clone(model).fit(*TRAINING).transform(TEXTS)) != before


def test_the_compiled_search_makes_the_same_moves(model, drop_kernels):
    texts = [*TEXTS, "\n".join(TEXTS[:6]), "", GIVEAWAY]
    model.set_params(always_keep="Highly")
    lengths = (0.5, 0.1, 30)
    compiled = [model.set_params(length=n).explain(texts).to_frame() for n in lengths]
    drop_kernels()
    for length, expected in zip(lengths, compiled, strict=True):
        found = model.set_params(length=length).explain(texts).to_frame()
        pd.testing.assert_frame_equal(found, expected, check_exact=True)


SENTENCES = st.sampled_from(
    [*f"{PRAISE} {CRITICISM} But long. Ok.".replace(". ", ".|").split("|"), GIVEAWAY]
)
REVIEWS = st.lists(st.lists(SENTENCES, min_size=1, max_size=6).map(" ".join), max_size=8)


@settings(max_examples=80)
@given(REVIEWS.map("\n\n".join), st.integers(8, 60), st.sampled_from([0, 1, 2]))
def test_the_budget_and_the_context_hold_for_any_text(fitted, text, length, alpha):
    model = copy.copy(fitted).set_params(length=length, alpha=alpha)
    table = model.explain([text]).to_frame()
    leans = (table.sentence == "But long.") & (table.part == table.part.shift())
    assert not (table.kept & leans & ~table.kept.shift(fill_value=False)).any()
    kept = table[table.kept]
    assert count_words(list(kept.sentence)).sum() <= length or (~leans[table.kept]).sum() == 1
    assert len(kept) or set(table.reason) <= {"giveaway", "context"}


@pytest.mark.parametrize("length", [0, 0.0, -1, 1.5, 150.0, True, "50%", None, np.nan])
def test_a_bad_length_is_named_and_other_rules_ignore_it(model, paper, length):
    with pytest.raises(ValueError, match=r"length must be a share.*whole number"):
        model.set_params(length=length).transform(TEXTS)
    expected = list(paper.transform(TEXTS[:2]))
    with pytest.warns(UserWarning, match="ignores it"):
        assert list(paper.set_params(length=length).transform(TEXTS[:2])) == expected


@pytest.mark.parametrize("selection", ["paper", "balanced"])
def test_the_other_rules_need_a_refit(model, selection):
    with pytest.raises(NotFittedError, match='fitted with selection="faithful"'):
        model.set_params(selection=selection).transform(TEXTS)


@pytest.mark.parametrize(
    "texts",
    [[f"w{i} x{i}." for i in range(24)], ["The same text."] * 24, ["?!"] * 24],
    ids=["no shared word", "identical", "no word"],
)
@pytest.mark.filterwarnings("ignore:The group looks independent")
def test_degenerate_corpora_give_finite_scores(texts):
    model = FairSumTransformer(selection="faithful", encoder=HashingEncoder())
    model.fit(texts, [0, 1] * 12, ["a", "a", "b", "b"] * 6)
    assert np.isfinite(model.explain([*texts, "", "New words."]).to_frame().score).all()


def test_fit_loads_no_tensorflow():
    code = """
        import sys
        from skfairsum import FairSumTransformer
        from skfairsum.datasets import make_evaluations
        FairSumTransformer(selection="faithful").fit(*make_evaluations(100, random_state=0))
        print({"tensorflow", "keras"} & set(sys.modules))
    """
    assert run_python(code).stdout == "set()\n"
