"""What a release promised: its models, pickles, summaries, signatures and flags."""

import gzip
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone

from skfairsum import FairSumTransformer
from skfairsum.cli import main
from skfairsum.evaluation import alpha_path
from skfairsum.metrics import make_fairness_scorer, make_leakage_scorer
from tests.frozen.surface import flags, signatures

FROZEN = Path(__file__).parent / "frozen"
FIRST, SECOND, THIRD = RELEASES = ("release-1", "release-2", "release-3")
EXPECTED = {
    r: json.loads(gzip.decompress((FROZEN / r / "expected.json.gz").read_bytes())) for r in RELEASES
}
SURFACES = {r: json.loads((FROZEN / r / "surface.json").read_text()) for r in RELEASES}
MODELS = [(release, name) for release in RELEASES for name in EXPECTED[release]["models"]]
# The changelog gives the upgrade step for each.
NEW_DEFAULTS = {"--selection": "faithful", "--min-sentences": 1}

same_pandas = pytest.mark.skipif(
    pd.__version__.split(".")[0] < EXPECTED[SECOND]["pandas"].split(".")[0],
    reason="pandas does not open the pickles of its later versions",
)
same_sklearn = pytest.mark.skipif(
    sklearn.__version__.split(".")[:2] != EXPECTED[FIRST]["scikit-learn"].split(".")[:2],
    reason="scikit-learn's own pickles open only in the version that wrote them",
)
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def opened(release, name):
    path = FROZEN / release / name
    is_saved = path.suffix == ".fairsum"
    return FairSumTransformer.load(path) if is_saved else pickle.loads(path.read_bytes())


def with_known_subject(texts):
    """The mode "role" once guessed that Doe is the subject. Now it has to be told."""
    return [text.replace("Doe", "[NAME]") for text in texts]


def assert_as_released(model, release, name):
    frozen = EXPECTED[release]["models"][name]
    texts = EXPECTED[release]["texts"][frozen["texts"]]
    texts = with_known_subject(texts) if name.startswith("role") else texts
    for alpha, expected in frozen["alphas"].items():
        assert list(model.set_params(alpha=float(alpha)).transform(texts)) == expected["summaries"]
        scores = model.explain(texts).to_frame()[["utility", "discrimination", "score"]]
        np.testing.assert_allclose(scores, expected["scores"], rtol=0, atol=1e-4)


@pytest.mark.parametrize(("release", "name"), MODELS)
@pytest.mark.usefixtures("either_arithmetic")
def test_a_released_model_gives_its_summaries_and_scores(release, name):
    assert_as_released(opened(release, name), release, name)


@pytest.mark.parametrize(("release", "name"), MODELS)
def test_a_released_model_can_be_cloned_and_saved_again(release, name, tmp_path):
    model = opened(release, name)
    assert repr(clone(model)) == repr(model)
    model.save(tmp_path / "again.fairsum")
    assert_as_released(FairSumTransformer.load(tmp_path / "again.fairsum"), release, name)


@same_sklearn
def test_a_released_pipeline_predicts_the_same():
    predicted = opened(FIRST, "pipeline.pickle").predict(EXPECTED[FIRST]["texts"]["reviews"])
    np.testing.assert_allclose(predicted, EXPECTED[FIRST]["pipeline"], rtol=0, atol=1e-4)


@same_sklearn
def test_a_released_search_predicts_and_scores():
    search, texts = opened(FIRST, "search.pickle"), EXPECTED[FIRST]["texts"]["reports"]
    table = pd.DataFrame({"text": texts, "group": ["a", "b"] * (len(texts) // 2)})
    np.testing.assert_allclose(
        search.predict_proba(table), EXPECTED[FIRST]["search"], rtol=0, atol=1e-4
    )
    assert search.refit(search.cv_results_) == search.best_index_
    decisions = search.predict(table)
    assert -1 <= search.scorer_["parity"](search.best_estimator_, table, decisions) <= 0
    assert -1 <= search.scorer_["leakage"](search.best_estimator_, table, decisions) <= 0


@pytest.mark.parametrize("release", [SECOND, THIRD])
def test_a_released_target_search_gives_its_summaries(release):
    expected, texts = EXPECTED[release]["cv"], EXPECTED[release]["texts"]["reviews"]
    search = opened(release, "cv.pickle")
    assert search.length_ == expected["length"]
    assert search.transform(texts).tolist() == expected["summaries"]
    assert opened(release, "cv.fairsum").transform(texts).tolist() == expected["summaries"]
    assert repr(clone(search)) == repr(search)


@same_pandas
@pytest.mark.parametrize("release", [SECOND, THIRD])
def test_a_released_explanation_takes_overrides(release):
    explanation = opened(release, "explanation.pickle")
    table = explanation.to_frame()
    changed = explanation.with_overrides(table.assign(kept=~table["kept"]))
    assert changed.summaries == EXPECTED[release]["reversed"]


@same_pandas
@pytest.mark.parametrize("release", [SECOND, THIRD])
def test_a_released_report_gives_its_figures_and_its_page(release, tmp_path):
    report = opened(release, "report.pickle")
    assert report.to_frame()["leakage_auc"].round(5).to_dict() == EXPECTED[release]["report"]
    report.to_html(tmp_path / "audit.html")
    assert "leakage" in (tmp_path / "audit.html").read_text("utf-8").lower()


@pytest.mark.parametrize("name", ["overrides.csv", "record.csv"])
def test_released_overrides_still_apply(name, tmp_path, monkeypatch):
    """Some of their sentences are scrubbed otherwise today, and two have become one."""
    monkeypatch.chdir(FROZEN / SECOND)
    command = "summarize reviews.csv --text review --subject id --name name --model scrub.fairsum"
    outputs = ["--record", str(tmp_path / "record.csv"), "--out", str(tmp_path / "copy.csv")]
    assert not main([*command.split(), "--criteria=criteria.toml", "--overrides", name, *outputs])
    now, then = pd.read_csv(tmp_path / "record.csv"), pd.read_csv("record.csv")
    for row in then.itertuples():
        holder = now.query(f"row == {row.row} and start <= {row.start} and end >= {row.end}")
        assert list(holder["kept"]) == [row.kept]
    assert not pd.read_csv(tmp_path / "copy.csv")["summary"].str.contains("edited").any()


@pytest.mark.parametrize("name", ["redactor", "builtin"])
def test_a_released_redactor_gives_its_copies(name):
    redactor, expected = opened(THIRD, f"{name}.pickle"), EXPECTED[THIRD]
    texts = with_known_subject(expected["texts"]["pronouns"])
    assert redactor.transform(texts).tolist() == expected[name]
    assert repr(clone(redactor)) == repr(redactor)


@same_pandas
@pytest.mark.parametrize("name", ["explanation", "redaction"])
def test_a_released_explanation_writes_its_page_and_its_packet(name, tmp_path):
    explanation = opened(THIRD, f"{name}.pickle")
    explanation.to_page(tmp_path / "page.html")
    assert "reviews.csv" in (tmp_path / "page.html").read_text("utf-8")
    explanation.to_document(tmp_path / "packet.html")
    assert "unsafe" in (tmp_path / "packet.html").read_text("utf-8")


@same_pandas
def test_a_released_frame_keeps_its_texts_and_their_sources(tmp_path):
    explanation = opened(THIRD, "redactor.pickle").explain(opened(THIRD, "frame.pickle")["review"])
    assert "Her labs are unsafe." in explanation.texts[0]
    explanation.to_page(tmp_path / "page.html")
    assert "reviews.csv" in (tmp_path / "page.html").read_text("utf-8")


@same_pandas
def test_a_released_alpha_path_gives_its_figures():
    table = opened(THIRD, "path.pickle").to_frame()
    assert table["leakage_auc"].round(5).tolist() == EXPECTED[THIRD]["path"]


def test_a_released_reference_to_alpha_path_opens():
    assert pickle.loads(b"cskfairsum.evaluation._path\nalpha_path\n.") is alpha_path


def test_released_scorers_open():
    fairness, leakage = opened(THIRD, "scorers.pickle")
    assert repr(fairness) == repr(make_fairness_scorer("equalized_odds"))
    assert repr(leakage) == repr(make_leakage_scorer())


@pytest.mark.parametrize(
    ("option", "name", "copy"),
    [
        ("--key", "key.csv", "coded-by-csv.csv"),
        ("--key", "key.xlsx", "coded-by-xlsx.csv"),
        ("--overrides", "record.csv", "copy-by-record.csv"),
        ("--overrides", "overrides.csv", "copy-by-overrides.csv"),
    ],
)
def test_released_files_give_the_same_copy(option, name, copy, tmp_path, monkeypatch):
    for file in ("reviews.csv", "criteria.toml", name):
        shutil.copy(FROZEN / THIRD / file, tmp_path)
    monkeypatch.chdir(tmp_path)
    command = "redact reviews.csv --text review --subject id --name name --role instructor"
    assert not main([*command.split(), "--criteria=criteria.toml", option, name, "--out=copy.csv"])
    pd.testing.assert_frame_equal(pd.read_csv("copy.csv"), pd.read_csv(FROZEN / THIRD / copy))


@pytest.fixture(scope="module")
def signatures_today():
    return signatures()


@pytest.mark.parametrize(
    ("release", "name"), [(r, name) for r in RELEASES for name in SURFACES[r]["signatures"]]
)
def test_a_released_call_still_fits(release, name, signatures_today):
    then, now = SURFACES[release]["signatures"][name], signatures_today[name]
    positional = [parameter for parameter in then if "POSITIONAL" in parameter]
    assert now[: len(positional)] == positional
    if name == "skfairsum.FairSumTransformer":  # the changelog gives the upgrade step
        then = [
            one for one in then if one.split()[0] not in ("length", "min_sentences", "scrubber")
        ]
    assert set(then) <= set(now)
    assert not [parameter for parameter in set(now) - set(then) if parameter.endswith("required")]


@pytest.mark.parametrize("release", RELEASES)
def test_released_flags_keep_their_defaults_and_choices(release):
    now, released = flags(), SURFACES[release]["flags"]
    for name, then in released.items():
        assert now[name]["default"] == NEW_DEFAULTS.get(name.split()[-1], then["default"]), name
        assert set(then["choices"]) <= set(now[name]["choices"]), name
        assert now[name]["required"] <= then["required"], name
    commands = {name.split()[0] for name in released}
    added = (name for name in now.keys() - released.keys() if name.split()[0] in commands)
    assert not [name for name in added if now[name]["required"]]
