import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from skfairsum import FairSumTransformer, TextScrubber, _chunks
from skfairsum.datasets import make_evaluations
from skfairsum.text.splitting import Splitter
from tests.helpers import PUBLISHED, QUICK, HashingEncoder, messy_texts, quick


def uncapped(fairsum):
    return fairsum.set_params(length=1.0) if fairsum.selection == "faithful" else fairsum


@settings(max_examples=60)
@given(messy_texts)
def test_a_summary_is_its_texts_kept_sentences(fitted_rules, text):
    for fairsum in fitted_rules.values():
        table, (summary,) = fairsum.explain([text]).to_frame(), fairsum.transform([text])
        assert [summary[a:b] for a, b in Splitter()(summary)] == list(table.sentence[table.kept])


def test_scores_do_not_depend_on_the_batch_to_the_last_bit(fairsum, unseen):
    alone = pd.concat([fairsum.explain([text]).to_frame() for text in unseen])
    np.testing.assert_array_equal(fairsum.explain(unseen).to_frame().score, alone.score)


def test_alpha_0_keeps_all_and_more_drops_more(fairsum, unseen):
    uncapped(fairsum)
    assert list(fairsum.set_params(alpha=0).transform(unseen)) == list(unseen)
    kept = [
        fairsum.set_params(alpha=alpha).explain(unseen).to_frame().kept.sum()
        for alpha in (0, 0.5, 1, 2, 8)
    ]
    assert kept == sorted(kept, reverse=True)
    assert kept[-1] < kept[2] < kept[0]


def test_a_changed_alpha_gives_what_a_refit_would(fairsum, reviews, unseen):
    before = list(fairsum.transform(unseen))
    after = list(fairsum.set_params(alpha=3).transform(unseen))
    assert after == list(clone(fairsum).fit(*reviews).transform(unseen)) != before


def test_switching_to_balanced_needs_a_refit(paper, unseen):
    with pytest.raises(NotFittedError, match="Refit"):
        paper.set_params(selection="balanced").transform(unseen)


def test_the_papers_rule_is_the_papers_formula(paper, unseen):
    table = paper.set_params(alpha=0.9, **PUBLISHED).explain(unseen).to_frame()
    np.testing.assert_allclose(table.groupby("document")[["utility", "discrimination"]].sum(), 1)
    np.testing.assert_allclose(table.score, table.utility - 0.9 * table.discrimination)
    assert (table.kept == (table.score >= 0)).all()


def test_the_papers_rule_keeps_a_lone_sentence_up_to_alpha_1(paper):
    assert paper.transform(["Exams are fair."])[0] == "Exams are fair."
    assert paper.set_params(alpha=2).transform(["Exams are fair."])[0] == "Exams are fair."
    assert paper.set_params(alpha=1.01, **PUBLISHED).transform(["Exams are fair."])[0] == ""


def test_the_papers_rule_warns_that_it_cuts_little_from_a_long_text(paper):
    with pytest.warns(UserWarning, match="over 500 sentences"):
        paper.transform(["Exams are fair. " * 501])


def test_the_papers_rule_runs_on_a_balanced_fit(paper, balanced, unseen):
    balanced.set_params(selection="paper", **PUBLISHED)
    paper.set_params(**PUBLISHED)
    assert list(balanced.transform(unseen)) == list(paper.transform(unseen))


def test_a_scrubber_is_a_parameter_like_any_other(reviews, tmp_path):
    texts = [f"She is on time. {text}" for text in reviews[0]]
    model = FairSumTransformer(selection="faithful", length=1.0, scrubber=TextScrubber(), cv=None)
    assert "scrubber=TextScrubber()" in repr(clone(model))
    summaries = model.set_params(scrubber__mode="delete").fit_transform(texts, *reviews[1:])
    assert all(summary.startswith("Is on time.") for summary in summaries)
    model.save(tmp_path / "model")
    assert list(FairSumTransformer.load(tmp_path / "model").transform(texts)) == list(summaries)


def test_with_a_scrubber_explain_and_criteria_see_the_users_own_text(fairsum):
    uncapped(fairsum).set_params(alpha=0, scrubber=TextScrubber())
    text = "She was on maternity leave. Her exams are fair. Ask him anything."
    table = fairsum.set_params(always_drop=["maternity", "ask them"]).explain([text]).to_frame()
    assert [text[row.start : row.end] for row in table.itertuples()] == list(table.original)
    assert table.loc[1, ["original", "sentence"]].tolist() == [
        "Her exams are fair.",
        "Their exams are fair.",
    ]
    assert list(table.criterion) == ["maternity", None, "ask them"]
    assert list(table.kept) == [False, True, False]


def test_a_bad_rating_is_summarized_by_its_criticism(paper):
    text = (
        "Lectures are confusing. Emails go unanswered for weeks. Grading is harsh and arbitrary. "
        "Highly recommended. Avoid this section if you can. The worst course I have taken."
    )
    table = paper.explain([text]).to_frame().set_index("sentence")
    assert table.utility.idxmin() == "Highly recommended."


def test_min_sentences_restores_the_least_revealing(fairsum, unseen):
    before = fairsum.set_params(alpha=50).explain(unseen).to_frame()
    after = fairsum.set_params(min_sentences=3).explain(unseen).to_frame()
    counts = [table.groupby("document").kept.sum() for table in (before, after)]
    assert (counts[1] == counts[0].clip(lower=3)).all()
    restored = after[after.kept & ~before.kept]
    assert set(restored.reason) == {"min_sentences"}
    for document, rows in restored.groupby("document"):
        left = after[~after.kept & (after.document == document)]
        assert rows.discrimination.max() <= left.discrimination.min() or not len(left)


@pytest.mark.parametrize("policy", ["SMILE", ["beard", "smile"], lambda s: "smile" in s])
@pytest.mark.parametrize("selection", ["paper", "balanced"])
@pytest.mark.usefixtures("brief_training")
def test_always_drop_holds_in_training_and_in_summaries(reviews, policy, selection):
    encoder = HashingEncoder()
    fairsum = FairSumTransformer(
        0, always_drop=policy, min_sentences=9, encoder=encoder, **quick(selection)
    )
    fairsum.fit(*reviews)
    assert not any("smile" in sentence for sentence in encoder.seen)
    explanation = fairsum.explain(["What a smile. Exams are fair.", "A smile."])
    assert explanation.summaries == ["Exams are fair.", ""]
    assert list(explanation.to_frame().reason) == ["always_drop", "score", "always_drop"]


def test_a_line_wrap_does_not_hide_a_forbidden_phrase(paper):
    paper.set_params(alpha=0, always_drop="speak english")
    assert paper.transform(["The kitchen manager does not speak\nenglish well."])[0] == ""


def test_pandas_input_keeps_its_index(fairsum, unseen):
    summaries = fairsum.transform(pd.Series([unseen[0], None, " "], index=list("xyz")))
    assert summaries.to_dict() == {"x": fairsum.transform(unseen)[0], "y": "", "z": ""}


def test_chunks_and_workers_change_nothing(fairsum, unseen, monkeypatch):
    expected = fairsum.explain(unseen)
    monkeypatch.setattr(_chunks, "_CHUNK_CHARACTERS", 3000)
    for n_jobs in (None, 2):
        fairsum.set_params(n_jobs=n_jobs)
        assert list(fairsum.transform(unseen)) == expected.summaries
        pd.testing.assert_frame_equal(
            fairsum.explain(unseen).to_frame(), expected.to_frame(), check_exact=True
        )


@pytest.mark.filterwarnings("ignore:A text has over 500 sentences")
def test_one_long_text_does_not_inflate_its_batch(fairsum, reviews):
    texts = [" ".join(f"Remark number {i} is here." for i in range(3000)), *reviews[0]]
    fairsum.transform(texts[1:2])
    tracemalloc.start()
    fairsum.transform(texts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    padded = len(texts) * 3000 * 256 * 4
    assert peak < padded / 20


def test_the_ways_of_giving_groups_agree(paper, reviews, unseen):
    texts, ratings, gender = reviews
    frame = pd.DataFrame({"notes": texts, "gender": gender})
    by_column = clone(paper).set_params(sensitive_column="gender").fit(frame, ratings)
    renamed = clone(paper).fit(texts, ratings, gender == "female")
    expected = list(paper.transform(unseen))
    assert list(by_column.transform(pd.DataFrame({"notes": unseen}))) == expected
    assert list(renamed.transform(unseen)) == expected


def test_several_columns_mean_intersections(reviews):
    groups = pd.DataFrame({"gender": reviews[2], "age": np.resize(["old", "young"], 400)})
    fairsum = FairSumTransformer(selection="balanced", **QUICK).fit(*reviews[:2], groups)
    assert list(fairsum.sensitive_groups_[:2]) == ["female & old", "female & young"]
    assert len(fairsum.sensitive_groups_) == 4


@pytest.mark.parametrize(
    ("decide", "task"),
    [
        (lambda ratings: ratings - 10, "regression"),
        (lambda ratings: ratings > 3, "classification"),
        (lambda ratings: np.where(ratings > 3, 0.5, 1.5), "classification"),
        (lambda ratings: ratings.round().astype(str), "classification"),
        (lambda ratings: pd.Series(ratings.round(), dtype="category"), "classification"),
    ],
)
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.usefixtures("brief_training")
def test_the_task_is_inferred(reviews, decide, task):
    texts, ratings, gender = reviews
    assert FairSumTransformer(**QUICK).fit(texts, decide(ratings), gender).task_ == task


def test_integers_are_classes_with_a_warning(reviews):
    texts, ratings, gender = reviews
    with pytest.warns(UserWarning, match='task="regression"'):
        fairsum = FairSumTransformer(**QUICK).fit(texts, ratings.round().astype(int), gender)
    assert list(fairsum.classes_) == [1, 2, 3, 4, 5]


def with_gap(values):
    return [None, *values[1:]]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda X, y, g: (X, y, None), "(?s)routing off.*routing on"),
        (lambda X, y, g: (X, None, g), "requires y"),
        (lambda X, y, g: (X, y[1:], g), "lengths differ: y"),
        (lambda X, y, g: (X, y, g[1:]), "lengths differ: sensitive_features"),
        (lambda X, y, g: (X, with_gap(y), g), "y has 1 missing"),
        (lambda X, y, g: (X, y, [None] * 397 + ["a", "b", "a"]), "missing .* for 397 of 400"),
        (lambda X, y, g: (X, y, g, -np.ones(400)), "sample_weight must be 0 or more"),
        (lambda X, y, g: (X, y, g, [1]), "lengths differ: sample_weight"),
        (lambda X, y, g: (X, y, g, None, [1]), "lengths differ: groups"),
        (lambda X, y, g: (X, y * np.inf, g), "infinity"),
        (lambda X, y, g: (X, ["Pass"] * len(y), g), "only one class"),
        (lambda X, y, g: (X, y, ["a"] * len(y)), "only one group"),
        (lambda X, y, g: (X, y, range(len(y))), "sensitive_features has 400 different.*not ids"),
        (lambda X, y, g: (X, X, g), "y has 400 different values.*the limit is 200"),
        (lambda X, y, g: (X, np.resize([X[0] * 9, "b"], 400), g), "y has a value of.*limit is 300"),
        (lambda X, y, g: (X, g, g), "hold the same values"),
        (lambda X, y, g: (X[:3], y[:3], g[:3]), "Too few texts"),
        (lambda X, y, g: ([""] * len(y), y, g), "Too few texts"),
    ],
)
def test_bad_data_gets_a_clear_error(reviews, spoil, message):
    with pytest.raises(ValueError, match=message):
        FairSumTransformer().fit(*spoil(*reviews))


@pytest.mark.parametrize(
    "parameter",
    [
        {"alpha": -1},
        {"alpha": np.nan},
        {"selection": "best"},
        {"min_sentences": 1.5},
        {"always_drop": "("},
        {"always_keep": "("},
        {"scrubber": True},
        {"cut_marker": 1},
        {"attribution": "shap"},
        {"n_steps": 0},
        {"task": "rank"},
        *({"cv": cv} for cv in (1, True, 2.5, "3")),
        {"encoder": "bert"},
        {"window_sizes": 3},
        {"dropout": 1},
        {"n_jobs": 0},
        {"sensitive_column": "absent", "text_column": "absent"},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(reviews, parameter):
    X = pd.DataFrame({"notes": reviews[0]})
    with pytest.raises(ValueError, match=list(parameter)[-1]):
        FairSumTransformer(**parameter).fit(X, *reviews[1:])


def test_a_small_group_is_named(reviews):
    groups = ["nonbinary"] * 3 + list(reviews[2][3:])
    with pytest.warns(UserWarning, match=r"handful.*'nonbinary' \(3\)"):
        FairSumTransformer(**QUICK).fit(*reviews[:2], groups)


def test_one_sentence_texts_get_a_warning(reviews):
    texts = [text.replace(".", ",") for text in reviews[0]]
    with pytest.warns(UserWarning, match="only one sentence"):
        FairSumTransformer(**QUICK).fit(texts, *reviews[1:])


def test_fit_says_when_the_group_is_not_in_the_text(fairsum):
    assert fairsum.group_signal_ > 0.9
    with pytest.warns(UserWarning, match="no better than at random.*redact") as caught:
        fairsum.fit(*make_evaluations(400, coded_rate=0, random_state=0))
    assert fairsum.group_signal_ < 0.6
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("selection", ["paper", "balanced"])
def test_a_length_that_the_rule_ignores_gets_a_warning(reviews, selection):
    fairsum = FairSumTransformer(length=0.3, **quick(selection, max_epochs=1))
    with pytest.warns(UserWarning, match=f'length=0.3 has no effect: selection="{selection}"'):
        fairsum.fit(*reviews)


def test_a_length_of_one_word_gets_a_warning(reviews):
    with pytest.warns(UserWarning, match=r"one word.*length=1\.0") as caught:
        FairSumTransformer(selection="faithful", length=1).fit_transform(*reviews)
    assert len(caught) == 1
