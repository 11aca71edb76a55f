import json
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from skfairsum import FairSumTransformer, SentenceCNNRegressor, TextScrubber, metrics
from skfairsum.datasets import make_evaluations, make_inspections
from skfairsum.evaluation import alpha_path, audit
from tests.helpers import QUICK

BALANCED = FairSumTransformer(selection="balanced", **QUICK)
REPORTS = make_inspections(700, random_state=0)
SPLIT = (np.arange(350), np.arange(350, 700))


def editor(edit):
    return FunctionTransformer(lambda texts: [edit(text) for text in texts])


def verdict_of(report, name="FairSum"):
    return json.loads(report.to_json())["verdicts"][name]


@pytest.fixture(scope="module")
def report():
    return audit(BALANCED, *REPORTS, split=SPLIT, pos_label="Pass")


def test_the_frame_has_every_setting_and_interval(report):
    frame = report.to_frame()
    assert list(frame.index) == ["Empty", "Full", "FairSum", "Random"]
    assert list(frame.words_kept[:2]) == [0, 1]
    assert frame.words_kept["Random"] == pytest.approx(frame.words_kept["FairSum"], abs=0.02)
    assert frame.leakage_auc["Empty"] == 0.5
    assert not hasattr(BALANCED, "task_")


def test_figures_equal_the_metrics_of_a_fresh_model():
    texts, decisions, groups = REPORTS
    model = make_pipeline(TfidfVectorizer(max_features=25), LogisticRegression())
    labels = {"pos_label": "Pass", "neg_label": "Fail"}
    full = audit(editor(str), *REPORTS, split=SPLIT, estimator=model, **labels).to_frame().T["Full"]
    outcomes = decisions[350:], model.fit(texts[:350], decisions[:350]).predict(texts[350:])
    assert full.macro_f1 == pytest.approx(f1_score(*outcomes, average="macro"))
    assert full.micro_f1 == pytest.approx(f1_score(*outcomes, average="micro"))
    for name in full.index[full.index.str.endswith("_gap")]:
        gap = getattr(metrics, name)(*outcomes, sensitive_features=groups[350:], **labels)
        assert full[name] == pytest.approx(gap)


def test_a_leak_that_can_be_removed(report):
    verdict = verdict_of(report)
    assert verdict["outcome"] in ("reduced", "reduced_to_chance")
    assert verdict["beats_random"]
    assert verdict["leakage_removed"] > 0.75
    assert verdict["utility_retained"] > 0.9
    assert (report.dropped_phrases().share[:5] > 0.9).all()
    assert report.by_group().loc["FairSum", "size"].sum() == 350


def test_no_leak():
    with pytest.warns(UserWarning, match="buys nothing"):
        report = audit(BALANCED, *make_evaluations(700, coded_rate=0, random_state=0))
    assert verdict_of(report)["outcome"] == "no_leak"
    assert report.revealing_phrases().empty


def test_a_leak_in_every_sentence():
    texts, ratings, gender = make_evaluations(400, coded_rate=0, random_state=0)
    tails = np.where(gender == "female", ", darling.", ", buddy.")
    texts = [text.replace(".", tail) for text, tail in zip(texts, tails, strict=True)]
    report = audit(FairSumTransformer(min_sentences=1, **QUICK), texts, ratings, gender)
    assert verdict_of(report)["outcome"] == "not_reduced"
    assert "It did not work" in report.verdict
    top = report.revealing_phrases().groupby("group").phrase.first()
    assert top.to_dict() == {"female": "darling", "male": "buddy"}


def test_a_sample_too_small_to_tell():
    report = audit(editor(str), *make_evaluations(40, coded_rate=0, random_state=0))
    assert verdict_of(report)["outcome"] == "too_small"
    assert verdict_of(report)["small_groups"] == ["female", "male"]


def test_emptying_everything_is_no_success(reviews):
    assert "lost most of what explains" in audit(editor(lambda text: ""), *reviews).verdict


def test_a_gap_that_grew_is_named():
    texts, ratings, gender = make_evaluations(500, coded_rate=0, random_state=0)
    texts = np.where(gender == "female", "Sweet. " + texts, texts)
    unfair = editor(lambda text: "" if text.startswith("Sweet") else text)
    report = audit(unfair, texts, ratings, gender)
    assert verdict_of(report)["gaps_that_grew"] == ["mae_gap"]
    assert "The cut is unequal" in report.verdict


def test_a_leak_only_in_unseen_summaries_counts():
    texts, decisions, groups = make_inspections(400, coded_rate=0, random_state=0)
    texts[200:] = texts[200:] + " " + groups[200:]
    split = (np.arange(400) < 200, np.arange(400) >= 200)
    document = json.loads(audit(editor(str), texts, decisions, groups, split=split).to_json())
    assert document["figures"]["FairSum"]["leakage_auc"] > 0.95
    assert "unseen" in document["strongest_attackers"]["FairSum"]
    assert "demographic_parity_gap" not in document["figures"]["Full"]


def test_subjects_stay_on_one_side():
    subjects = np.arange(480) // 4
    groups = np.random.default_rng(0).integers(2, size=120)[subjects]
    texts = [f"Branch{subject} was visited." for subject in subjects]
    report = audit(editor(str), texts, [0, 1] * 240, groups, groups=subjects)
    assert report.to_frame().leakage_auc["Full"] < 0.65


def test_several_summarizers_a_frame_and_the_papers_network(reviews):
    frame = pd.DataFrame({"notes": reviews[0], "gender": reviews[2]})[:160]
    columns = {"text_column": "notes", "sensitive_column": "gender"}
    chain = make_pipeline(TextScrubber(text_column="notes"), FairSumTransformer(**columns, **QUICK))
    summarizers = {"scrubbed": TextScrubber(text_column="notes"), "both": chain}
    report = audit(summarizers, frame, reviews[1][:160], estimator=SentenceCNNRegressor(**QUICK))
    table = report.to_frame()
    assert list(table.index[2:]) == ["Scrubbed", "scrubbed", "Random (scrubbed)", "both", "Random (both)"]
    assert table.mae["Full"] < 0.7 * table.mae["Empty"]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", [float, int])
def test_the_summarizer_learns_the_task_that_is_audited(reviews, kind):
    stars = pd.Series(reviews[1].round().astype(kind), dtype="category")
    report = audit(BALANCED, reviews[0], stars, reviews[2])
    assert "macro_f1" in report.to_frame()


def test_the_page_is_self_contained_and_escaped(tmp_path):
    texts, decisions, groups = (column[:200] for column in REPORTS)
    hostile = "<img src=x onerror=alert(1)>"
    fairsum = FairSumTransformer(always_drop=hostile + "!", **QUICK)
    report = audit({hostile: fairsum}, f"{hostile} Secret. " + texts, decisions, groups + hostile)
    page = report.to_html(tmp_path / "report.html")
    assert page == (tmp_path / "report.html").read_text("utf-8")
    assert "<img src=x" not in page
    assert all(src.startswith("data:") for src in re.findall(r'(?:src|href)="(.*?)"', page))
    assert json.loads(report.to_json())["data"]["sha256"] in page
    assert "Secret." in page
    assert "Secret." not in report.to_html(samples=False) + report.to_json()


def test_a_run_repeats_and_its_hash_follows_the_data(report, capsys):
    again = audit(BALANCED, *REPORTS, split=SPLIT, pos_label="Pass")
    assert "Auditing" in capsys.readouterr().err
    assert again.to_json() == report.to_json()
    changed = audit(editor(str), REPORTS[0] + "!", *REPORTS[1:], verbose=False)
    assert capsys.readouterr().err == ""
    assert len({json.loads(r.to_json())["data"]["sha256"] for r in (report, changed)}) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"split": ([0, 1, 2], [2, 3])}, "overlap"),
        ({"split": ([0, 1], [900])}, "positions from 0 to 699"),
        ({"pos_label": "pass"}, "'Fail', 'Pass'"),
        ({"sensitive_features": None}, "sensitive_column"),
        ({"summarizer": {"Full": BALANCED}}, "names other than"),
        ({"summarizer": DummyClassifier()}, "texts into texts"),
    ],
)
def test_misuse_is_refused(change, message):
    right = dict(zip(("X", "y", "sensitive_features"), REPORTS, strict=True), summarizer=BALANCED)
    with pytest.raises((ValueError, TypeError), match=message):
        audit(**right | change)


def test_the_alpha_path_passes_through_the_audits_figures(report):
    path = alpha_path(BALANCED, *REPORTS, alphas=[1, 0], split=SPLIT, pos_label="Pass")
    np.testing.assert_allclose(path.to_frame(), report.to_frame().loc[["Full", "FairSum"]])
    assert (path.smallest_alpha(1), path.smallest_alpha(0.7)) == (0, 1)
    with pytest.warns(UserWarning, match="No alpha"):
        assert path.smallest_alpha(0.3) is None
    display = path.plot()
    assert list(display.ax_[0].lines[0].get_ydata()) == list(path.to_frame().leakage_auc)
    assert len(display.ax_[2].collections) == 5  # a band for each gap
    plt.close(display.figure_)
