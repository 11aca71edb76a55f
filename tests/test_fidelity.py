import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from skfairsum.evaluation._fidelity import Quotes, find_kept
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter
from tests.audits import (
    FAITHFUL,
    audit_once,
    editor,
    quick_attacker,  # noqa: F401
    verdict_of,
)
from tests.helpers import messy_texts

GOOD, BAD = "The lectures were truly wonderful.", "The grading was simply awful."
RNG = np.random.default_rng(0)
GENDER, N_GOOD = RNG.choice(["female", "male"], 400), RNG.integers(1, 6, 400)
RATINGS = 1 + 4 * N_GOOD / 6
TEXTS = pd.Series(
    ["\n".join([BAD] * (6 - n) + [GOOD] * n) for n in N_GOOD], [f"id{row}" for row in range(400)]
)


def test_parts_and_dangling_sentences_are_counted():
    texts = ["It is hard. But it is fair.\nOk.\nI liked it a lot.", "", "Yet I passed it."]
    sentences = Sentences.split(texts, Splitter())
    quotes = Quotes.of(sentences, np.array([False, True, True, False, True]))
    assert np.array(quotes).T.tolist() == [[2, 1, 1, 1], [0, 0, 0, 0], [1, 1, 0, 0]]


def test_kept_sentences_are_found_in_other_case_and_between_markers():
    sentences = Sentences.split(["Great. Hard tests. Great teacher. Go."], Splitter())
    assert find_kept(sentences, ["[…] great teacher. […]"]).tolist() == [False, False, True, False]
    assert find_kept(sentences, ["A fine instructor, whose exams are difficult."]) is None


@given(messy_texts, st.randoms())
def test_counts_are_consistent_for_any_text(text, random):
    sentences = Sentences.split([text], Splitter())
    kept = np.array([random.random() < 0.5 for _ in sentences.strings], bool)
    quotes = Quotes.of(sentences, kept)
    assert quotes.quoted <= quotes.parts and quotes.dangling <= quotes.leaning
    assert not find_kept(sentences, [""]).any()


def test_summaries_that_tilt_the_tone_misrepresent():
    ways = {
        "harsh": editor(lambda text: text.partition("\n")[0]),
        "doubled": editor(lambda text: f"{text}\n{text}"),
    }
    found = audit_once(ways, TEXTS, RATINGS, GENDER)
    frame = found.to_frame()
    assert frame.tone_error["doubled"] == pytest.approx(0, abs=1e-6)
    assert frame.tone_error["harsh"] == pytest.approx(
        np.mean(RATINGS[200:] - RATINGS.min()), abs=0.3
    )
    assert frame.parts_quoted["harsh"] == pytest.approx(1 / 6)
    assert verdict_of(found, "harsh")["misrepresents"] == ["parts_quoted", "worst_tone_error"]
    assert "misrepresent" in verdict_of(found, "harsh")["headline"]
    assert "The summaries misrepresent their texts." in found.to_html()
    worst = found.least_faithful().query("setting == 'harsh'")
    assert (pd.Series(N_GOOD, TEXTS.index)[worst.subject] == 5).all()
    assert list(worst.group) == list(pd.Series(GENDER, TEXTS.index)[worst.subject])


def test_fidelity_is_given_by_group_and_not_invented_for_other_wordings():
    texts = TEXTS + np.where(GENDER == "female", " It is hard. But it is fair.", "")
    ways = {
        "cut": editor(lambda text: text.replace("It is hard. ", "")),
        "reworded": editor(lambda text: text.replace("The", "All")),
    }
    found = audit_once(ways, texts, RATINGS, GENDER)
    assert found.by_group().loc["cut", "dangling"].to_dict() == {"female": 1, "male": 0}
    assert found.to_frame().loc["reworded", ["parts_quoted", "dangling"]].isna().all()
    assert "cannot be counted" in found.verdict
    assert "only partly be checked" in found.to_html()


def test_criteria_are_counted_and_markers_are_not(reviews):
    texts, ratings, gender = reviews
    texts = np.where(np.arange(400) % 10 == 0, texts + " Came in drunk. Was drunk again.", texts)
    plain = clone(FAITHFUL).set_params(always_keep="drunk", always_drop="unicorn")
    marked = clone(plain).set_params(cut_marker="[left out here]")
    ways = {"plain": plain, "marked": marked, "then edited": make_pipeline(marked, editor(str))}
    found = audit_once(ways, texts, ratings, gender)
    frame = found.to_frame()
    assert frame.loc["plain", ["hits (drunk)", "hits (unicorn)"]].tolist() == [40, 0]
    by_group = found.by_group().loc["plain", "hits (drunk)"]
    assert by_group["female"] == 2 * np.sum(gender[200::10] == "female")
    assert "'drunk' 40, 'unicorn' 0" in found.verdict
    figures = frame[["words_kept", "parts_quoted", "tone_error", "length_spread"]]
    np.testing.assert_allclose(figures.loc[["marked", "then edited"]], [figures.loc["plain"]] * 2)
