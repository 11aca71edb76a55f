"""The audit's figures, its verdict and its page."""

import json
import re
from datetime import date

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from fairlearn.metrics import MetricFrame, false_negative_rate, selection_rate
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.pipeline import make_pipeline

from skfairsum import metrics
from skfairsum._core.limits import MAX_SENTENCES, TextLimitError
from skfairsum.datasets import make_evaluations, make_inspections
from skfairsum.evaluation import alpha_path, audit
from tests.audits import (
    FAITHFUL,
    audit_once,
    editor,
    halves,
    quick_attacker,  # noqa: F401
    verdict_of,
)

REPORTS = make_inspections(700, random_state=0)
TEXTS, RATINGS, GENDER = NEUTRAL = make_evaluations(700, coded_rate=0, random_state=0)
MARK = np.where(GENDER == "female", " Darling.", " Buddy.").astype(object)


def unmarked(text):
    return re.sub(r" (Darling|Buddy)\.", "", text)


@pytest.fixture(scope="module")
def report():
    texts, decisions, groups = REPORTS
    named = pd.Series(groups, name="Ethnicity")
    return audit_once(FAITHFUL, texts, decisions, named, pos_label="Pass", source="city.xlsx")


def test_the_frame_has_every_setting_and_released_column(report):
    frame = report.to_frame()
    assert list(frame.index) == ["Empty", "Full", "FairSum", "Random"]
    gaps = [name for name in metrics.__all__ if name.endswith("_gap") and name != "mae_gap"]
    released = ["micro_f1", "macro_f1", "leakage_auc", "leakage_micro_f1", "leakage_macro_f1"]
    for name in [*released, *gaps, "words_kept", "empty_summaries"]:
        assert {name, f"{name}_low", f"{name}_high"} <= set(frame)
    assert list(frame.words_kept[:2]) == [0, 1]
    assert frame.words_kept["Random"] == pytest.approx(frame.words_kept["FairSum"], abs=0.02)
    assert frame.leakage_auc["Empty"] == 0.5
    assert frame.leakage_bound["FairSum"] > frame.leakage_auc["FairSum"] + 0.02
    assert not hasattr(FAITHFUL, "task_")


def test_an_interval_is_as_wide_as_theory_says(report):
    empty = report.to_frame().loc["Empty"]
    arm = 1.96 * np.sqrt(empty.micro_f1 * (1 - empty.micro_f1) / 350)
    arms = [empty.micro_f1 - empty.micro_f1_low, empty.micro_f1_high - empty.micro_f1]
    assert arms == pytest.approx([arm, arm], rel=0.2)


def test_changes_are_paired(report):
    frame, changes = report.to_frame(), report.changes()
    assert changes.at["FairSum", "macro_f1"] == frame.macro_f1["FairSum"] - frame.macro_f1["Full"]
    assert changes.at["FairSum", "leakage_auc_high"] < 0
    same = audit_once(editor(str), *NEUTRAL)
    assert (same.changes().loc["FairSum"] == 0).all()
    assert "No gap in how a model treats the groups clearly grew" in same.verdict


def test_figures_equal_the_metrics_of_a_fresh_model():
    texts, decisions, groups = REPORTS
    model = make_pipeline(TfidfVectorizer(max_features=25), LogisticRegression())
    found = audit_once(editor(str), *REPORTS, estimator=model, pos_label="Pass")
    full, by_group = found.to_frame().loc["Full"], found.by_group().loc["Full"]
    outcomes = decisions[350:], model.fit(texts[:350], decisions[:350]).predict(texts[350:])
    assert full.macro_f1 == pytest.approx(f1_score(*outcomes, average="macro"))
    assert full.micro_f1 == pytest.approx(f1_score(*outcomes, average="micro"))
    for name in full.index[full.index.str.endswith("_gap")]:
        gap = getattr(metrics, name)(*outcomes, sensitive_features=groups[350:], pos_label="Pass")
        assert full[name] == pytest.approx(gap)
    expected = MetricFrame(
        metrics={"selection_rate": selection_rate, "false_fail_rate": false_negative_rate},
        y_true=outcomes[0] == "Pass",
        y_pred=outcomes[1] == "Pass",
        sensitive_features=groups[350:],
    ).by_group
    np.testing.assert_allclose(by_group[expected.columns], expected)


def test_several_classes_get_the_gaps_that_need_no_passing_label():
    jobs = np.array(["nurse", "pilot", "tutor"], object)[np.digitize(RATINGS, [2.5, 4])]
    jobs[np.flatnonzero(GENDER == "male")[::40]] = "diver"  # which no woman is
    model = make_pipeline(TfidfVectorizer(), LogisticRegression())
    full = audit_once(editor(str), TEXTS, jobs, GENDER, estimator=model).to_frame().loc["Full"]
    outcomes = jobs[350:], model.fit(TEXTS[:350], jobs[:350]).predict(TEXTS[350:])
    names = list(full.index[full.index.str.endswith("_gap")])
    assert names == ["demographic_parity_gap", "equalized_odds_gap", "true_positive_rate_gap"]
    with pytest.warns(UserWarning, match="diver"):
        gaps = [getattr(metrics, n)(*outcomes, sensitive_features=GENDER[350:]) for n in names]
    assert list(full[names]) == pytest.approx(gaps)


def test_a_leak_that_can_be_removed(report):
    verdict = verdict_of(report)
    assert not verdict["no_better_than_random"] and "redact" not in report.verdict
    assert verdict["outcome"] in ("reduced", "reduced_to_chance")
    assert verdict["beats_random"]
    assert verdict["leakage_removed"] > 0.6
    assert (report.dropped_phrases().share[:5] > 0.9).all()
    assert report.by_group().loc["FairSum", "size"].sum() == 350


def test_the_headline_states_the_bound():
    found = audit_once(editor(unmarked), TEXTS + MARK, RATINGS, GENDER)
    verdict = verdict_of(found)
    assert verdict["outcome"] == "reduced_to_chance"
    stated = re.search(r"at most (\d+) with 95% confidence.* 700 texts", verdict["headline"])
    assert 0 <= int(stated[1]) / 100 - found.to_frame().leakage_bound["FairSum"] < 0.01


def test_no_leak_and_each_warning_said_once():
    with pytest.warns(UserWarning, match="buys nothing") as said:
        found = audit(FAITHFUL, *make_evaluations(2100, coded_rate=0, random_state=0))
    assert len(said) == 1 < json.loads(found.to_json())["data"]["splits"]
    assert verdict_of(found)["outcome"] == "no_leak"
    assert found.revealing_phrases().empty


def test_a_leak_that_stays():
    found = audit_once(editor(str), TEXTS + MARK, RATINGS, GENDER)
    assert verdict_of(found)["outcome"] == "not_reduced"
    assert "It did not work" in found.verdict
    top = found.revealing_phrases().groupby("group").phrase.first()
    assert top.to_dict() == {"female": "darling", "male": "buddy"}


def test_the_verdict_answers_for_the_most_exposed_group():
    """Four groups in five are hidden, so the mean falls by half."""
    groups = np.random.default_rng(0).choice(["ash", "beech", "cedar", "elm", "fir"], 700)
    texts = TEXTS + [f" Near the {group}." for group in groups]
    hide = editor(lambda text: re.sub(r" Near the (?!elm)\w+\.", "", text))
    found = audit_once(hide, texts, RATINGS, groups)
    verdict, figures = verdict_of(found), found.to_frame().loc["FairSum"]
    assert figures.leakage_auc < 0.75 and figures.leakage_bound > 0.95
    assert (verdict["outcome"], verdict["most_exposed_group"]) == ("not_reduced", "elm")
    assert "the most exposed group (elm)" in verdict["headline"]


def test_luck_in_one_of_many_groups_is_no_leak_and_a_small_group_no_failure():
    groups = np.random.default_rng(0).choice(8, 700)
    verdict = verdict_of(audit_once(editor(str), TEXTS, RATINGS, groups))
    assert (verdict["outcome"], verdict["clearly_leaks"]) == ("too_small", False)
    assert "within luck" in verdict["headline"]
    groups = np.where(np.arange(700) % 100 == 0, "rare", GENDER)
    verdict = verdict_of(audit_once(editor(unmarked), TEXTS + MARK, RATINGS, groups))
    assert verdict["outcome"] in ("too_small", "reduced")
    assert verdict["small_groups"] == ["rare"] and not verdict["no_better_than_random"]


def test_summaries_no_better_than_random_point_to_redact():
    found = audit_once(editor(lambda text: ". ".join(text.split(". ")[::2])), *REPORTS)
    assert verdict_of(found)["no_better_than_random"]
    assert "not clearly better than random cuts" in found.verdict and "redact" in found.verdict


def test_a_leak_that_the_summarizer_adds():
    marked = dict(zip(TEXTS, TEXTS + MARK, strict=True))
    found = audit_once(editor(marked.get), *NEUTRAL)
    assert verdict_of(found)["outcome"] == "increased"
    assert "It did harm" in found.verdict


def test_a_turned_around_signal_counts():
    """The test texts alone teach little, since each mark is one subject's."""
    marks = np.array([f"mark{row % 350 // 2}" for row in range(700)], object)
    subjects = np.arange(700) // 2
    groups = subjects % 2  # 175 subjects a side, so each mark changes its group
    document = json.loads(
        audit_once(editor(str), marks, RATINGS, groups, groups=subjects).to_json()
    )
    assert document["figures"]["FairSum"]["leakage_auc"] == 1
    assert "from training texts" in document["strongest_attackers"]["FairSum"]


def test_a_leak_only_in_unseen_summaries_counts():
    texts = np.where(np.arange(700) >= 350, TEXTS + MARK, TEXTS)
    document = json.loads(audit_once(editor(str), texts, RATINGS, GENDER).to_json())
    assert document["figures"]["FairSum"]["leakage_auc"] > 0.95
    assert "unseen" in document["strongest_attackers"]["FairSum"]


def test_a_leak_only_in_the_fitted_summaries_is_no_good_news():
    fitted = set((TEXTS + MARK)[:350])
    summarizer = editor(lambda text: text if text in fitted else unmarked(text))
    found = audit_once(summarizer, TEXTS + MARK, RATINGS, GENDER)
    figures = found.to_frame().loc["FairSum"]
    assert figures.leakage_auc < 0.6 < 0.95 < figures.fitted_leakage_auc
    assert verdict_of(found)["outcome"] == "reduced"
    assert "that the model learnt from leak more: 100." in found.verdict


@pytest.mark.parametrize("leaks", [False, True])
def test_a_sample_too_small_to_tell_is_never_good_news(leaks):
    texts = TEXTS + MARK if leaks else TEXTS
    verdict = verdict_of(audit(editor(unmarked), texts[:56], RATINGS[:56], GENDER[:56]))
    assert (verdict["outcome"], verdict["beats_random"]) == ("too_small", False)
    assert 400 <= verdict["texts_needed"] <= 800
    assert f"about {verdict['texts_needed']} texts" in " ".join(verdict["details"])
    assert verdict["small_groups"]


def test_a_plain_leak_in_a_tiny_sample_is_still_said():
    verdict = verdict_of(audit(editor(str), (TEXTS + MARK)[:56], RATINGS[:56], GENDER[:56]))
    assert verdict["outcome"] == "too_small"
    assert "clearly reveal the group" in verdict["headline"]


def test_a_small_corpus_is_split_again_and_each_text_counts_once():
    found = audit(editor(unmarked), (TEXTS + MARK)[:300], RATINGS[:300], GENDER[:300])
    document = json.loads(found.to_json())
    assert document["data"]["splits"] == 10
    assert found.by_group().loc["FairSum", "size"].sum() == 300
    empty = found.to_frame().loc["Empty"]
    error = np.abs(RATINGS[:300] - np.median(RATINGS[:300])).std() / np.sqrt(300)
    assert empty.mae_high - empty.mae_low == pytest.approx(2 * 1.96 * error, rel=0.25)


def test_emptying_everything_is_no_success():
    assert "Most of what explains" in audit_once(editor(lambda text: ""), *NEUTRAL).verdict


def test_gaps_that_grew_or_shrank_are_named():
    found = audit_once(editor(lambda t: "" if "Darling" in t else t), TEXTS + MARK, RATINGS, GENDER)
    assert verdict_of(found)["gaps_that_grew"] == ["mae_gap"]
    assert (
        verdict_of(found)["unequal_cut"] and "from 0% for female to 100% for male" in found.verdict
    )
    passes = (GENDER == "male") | (RATINGS > 4)
    verdict = verdict_of(audit_once(editor(unmarked), TEXTS + MARK, passes, GENDER))
    assert "demographic_parity_gap" in verdict["gaps_that_shrank"]


def test_subjects_stay_on_one_side_and_widen_the_bound():
    subjects = np.arange(3200) // 80
    groups = np.random.default_rng(0).integers(2, size=40)[subjects]
    texts = [f"Branch{subject:02} is {'old ' * (subject % 7)}." for subject in subjects]
    found = audit(editor(str), texts, [0, 1] * 1600, groups, groups=subjects)
    full = found.to_frame().loc["Full"]
    assert full.leakage_auc < 0.9
    assert full.leakage_bound > full.leakage_auc + 0.1


def test_an_attacker_on_sentence_vectors_encodes_each_sentence_once():
    texts, seen = [f"Q{row:x}." for row in range(700)], []
    is_male = dict(zip(texts, GENDER == "male", strict=True))

    class Knowing:
        def encode(self, sentences):
            seen.extend(sentence for sentence in sentences if sentence in is_male)
            return [[is_male.get(sentence, 0)] for sentence in sentences]

    found = audit_once(editor(str), texts, RATINGS, GENDER, attacker_encoder=Knowing())
    assert found.to_frame().leakage_auc["FairSum"] == 1
    assert "sentence vectors" in json.loads(found.to_json())["strongest_attackers"]["FairSum"]
    assert sorted(seen) == sorted(texts)


def test_the_page_opens_with_plain_answers(report):
    page = BeautifulSoup(report.to_html(), "html.parser").body.get_text(" ")
    opening = " ".join(page.partition("The figures")[0].split())
    figures = report.to_frame().loc["FairSum"]
    for part in ("city.xlsx", str(date.today()), "Ethnicity", "it cost?", "fairly represented?"):
        assert part in opening
    assert f"{100 * figures.worst_leakage_auc:.0f} times in 100" in opening
    assert not re.search("attacker|F1|AUC", opening)


def test_phrase_lists_have_no_fillers():
    mark = np.where(GENDER == "female", " Be that as she may.", " Do that, buddy.").astype(object)
    first_sentence = editor(lambda text: text.partition(".")[0])
    found = audit_once({"cut": first_sentence, "all": editor(str)}, TEXTS + mark, RATINGS, GENDER)
    phrases = [*found.dropped_phrases().phrase, *found.revealing_phrases().phrase]
    words = set(" ".join(phrases).split())
    assert {"she", "buddy"} <= words
    assert not {"be", "do", "that"} & words


def test_phrases_that_luck_drops_are_not_listed():
    rng = np.random.default_rng(0)
    at_random = editor(lambda text: " ".join(w for w in text.split() if rng.random() < 0.5))
    words = [" ".join(f"w{n}" for n in rng.choice(300, 20, replace=False)) for _ in TEXTS]
    found = audit_once(at_random, words, RATINGS, GENDER)
    assert len(found.dropped_phrases()) <= 1  # of 300: one list in twenty may have one
    assert found.revealing_phrases().empty


def test_the_page_is_self_contained_and_escaped(tmp_path):
    texts, decisions, groups = (column[:200] for column in REPORTS)
    hostile = "<img src=x onerror=alert(1)>"
    found = audit_once(
        {hostile: clone(FAITHFUL).set_params(always_drop=hostile + "!")},
        f"{hostile} Secret. " + texts,
        decisions,
        pd.Series(groups + hostile, name=hostile),
        groups=[f"Person {row}{hostile}" for row in range(200)],
        source=hostile,
    )
    page = found.to_html(tmp_path / "report.html")
    assert page == (tmp_path / "report.html").read_text("utf-8")
    assert "<img src=x" not in page
    assert all(src.startswith("data:") for src in re.findall(r'(?:src|href)="(.*?)"', page))
    assert json.loads(found.to_json())["data"]["sha256"] in page
    assert "Secret." in page and "Person " in page
    without = found.to_html(samples=False)
    assert "Secret." not in without + found.to_json() and "Person " not in without
    assert BeautifulSoup(found._repr_html_(), "html.parser").iframe["srcdoc"] == page


def test_a_run_repeats_and_its_hash_follows_the_data(capsys):
    first, again = (audit_once(FAITHFUL, *(column[:200] for column in REPORTS)) for _ in range(2))
    assert "Auditing" in capsys.readouterr().err
    assert again.to_json() == first.to_json()
    changed = audit_once(
        editor(str), REPORTS[0][:200] + "!", *(c[:200] for c in REPORTS[1:]), verbose=False
    )
    assert capsys.readouterr().err == ""
    assert len({json.loads(r.to_json())["data"]["sha256"] for r in (first, changed)}) == 2


@pytest.mark.parametrize("are_ratings", [False, True])
def test_what_the_decision_alone_reveals(are_ratings):
    rows = np.arange(350, 700)
    skewed = (GENDER == "male") ^ (np.arange(700) % 5 == 0)
    decisions = RATINGS + skewed if are_ratings else skewed
    found = audit_once(editor(str), TEXTS, decisions, GENDER)
    expected = roc_auc_score(GENDER[rows] == "male", decisions[rows])
    assert verdict_of(found)["decision_leakage"] == pytest.approx(expected, abs=0.02)
    assert re.search(r"decision alone a guesser gets \d+: .* cannot reveal less", found.verdict)
    unrelated = audit_once(editor(str), TEXTS, RATINGS if are_ratings else RATINGS > 3, GENDER)
    assert re.search(r"decision alone .* within luck", unrelated.verdict)


def test_texts_with_no_group_are_left_out():
    groups = np.where(np.arange(700) % 7, GENDER, None)
    found = audit(editor(str), TEXTS, RATINGS, groups, split=halves(700))
    known = pd.notna(groups)
    without = audit_once(editor(str), TEXTS[known], RATINGS[known], GENDER[known])
    pd.testing.assert_frame_equal(found.to_frame(), without.to_frame())
    assert "their group is missing: 100." in found.verdict


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"split": ([0, 1, 2], [2, 3])}, "overlap"),
        ({"split": ([0, 1], [900])}, "positions from 0 to 699"),
        ({"pos_label": "pass"}, "'Fail', 'Pass'"),
        ({"sensitive_features": None}, "sensitive_column"),
        ({"summarizer": {"Full": FAITHFUL}}, "names other than"),
        ({"summarizer": DummyClassifier()}, "texts into texts"),
        ({"summarizer": make_pipeline(TfidfVectorizer(), DummyClassifier())}, "estimator="),
    ],
)
def test_misuse_is_refused(change, message):
    right = dict(zip(("X", "y", "sensitive_features"), REPORTS, strict=True), summarizer=FAITHFUL)
    with pytest.raises((ValueError, TypeError), match=message):
        audit(**right | change)


def test_a_text_past_a_limit_is_named_by_the_users_row():
    texts = REPORTS[0].copy()
    texts[650] = "Wet.\n" * (MAX_SENTENCES + 1)
    with pytest.raises(TextLimitError, match="row 650"):
        audit(FAITHFUL, texts, *REPORTS[1:], split=(np.arange(600, 700), np.arange(100, 200)))


def test_the_alpha_path_passes_through_the_audits_figures(report):
    path = alpha_path(FAITHFUL, *REPORTS, alphas=[1, 0], split=halves(700), pos_label="Pass")
    frame = path.to_frame()
    np.testing.assert_allclose(frame.loc[1], report.to_frame().loc["FairSum"])
    assert (path.smallest_alpha(1), path.smallest_alpha(frame.worst_leakage_auc.mean())) == (0, 1)
    with pytest.warns(UserWarning, match="No alpha"):
        assert path.smallest_alpha(0.3) is None
    display = path.plot()
    assert list(display.ax_[0].lines[0].get_ydata()) == list(frame.worst_leakage_auc)
    assert len(display.ax_[2].collections) == 6  # a band for each gap
    plt.close(display.figure_)
