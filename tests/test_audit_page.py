"""The audit's page in a browser: each answer, and that nothing is cut off."""

import json
import pickle
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pypdfium2 as pdfium
import pytest
from sklearn.base import clone

from skfairsum import TextScrubber
from skfairsum.datasets import make_evaluations
from skfairsum.evaluation.report import page as page_module
from skfairsum.evaluation.report.labels import number
from tests.audits import FAITHFUL, audit_once, editor, quick_attacker, verdict_of  # noqa: F401
from tests.browser import CHROMIUM, chromium

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")

TEXTS, RATINGS, GENDER = make_evaluations(700, coded_rate=0, random_state=0)
ROWS = np.arange(700)
MARKED = TEXTS + np.where(GENDER == "female", " Darling.", " Buddy.").astype(object)
UNMARKED = dict(zip(MARKED, TEXTS, strict=True))
PRINTED_WIDTH = 680  # of A4, the narrower paper, within the page's margins


def where(changed, texts, others):
    """A summarizer that gives `others` for the rows `changed`, and leaves the rest whole."""
    return editor(dict(zip(texts, np.where(changed, others, texts), strict=True)).get), texts


def coin_flips():
    return np.random.default_rng(0).normal(size=700)


CASES = {
    "hidden": lambda: (*where(True, MARKED, TEXTS), RATINGS, GENDER),
    "partly hidden": lambda: (*where(ROWS % 3 > 0, MARKED, TEXTS), RATINGS, GENDER),
    "unchanged": lambda: (editor(str), MARKED, RATINGS, GENDER),
    "marked": lambda: (*where(True, TEXTS, MARKED), RATINGS, GENDER),
    "nothing to hide": lambda: (editor(str), TEXTS, RATINGS, GENDER),
    "few": lambda: (editor(UNMARKED.get), MARKED[:60], RATINGS[:60], GENDER[:60]),
    "few, leaking": lambda: (editor(str), MARKED[:140], RATINGS[:140], GENDER[:140]),
    "cut blindly": lambda: (
        editor(lambda text: ". ".join(text.split(". ")[:3])),
        *make_evaluations(700, random_state=0),
    ),
    "three emptied": lambda: (*where(ROWS >= 697, TEXTS, ""), RATINGS, GENDER),
    "a third emptied": lambda: (*where(ROWS % 3 == 0, TEXTS, ""), RATINGS, GENDER),
    "all emptied": lambda: (editor(lambda text: ""), TEXTS, RATINGS, GENDER),
    "one group doubled": lambda: (
        *where(GENDER == "male", TEXTS, TEXTS + " " + TEXTS),
        RATINGS,
        GENDER,
    ),
    "no decision": lambda: (editor(str), TEXTS, coin_flips(), GENDER),
    "a small group": lambda: (editor(str), TEXTS, RATINGS, np.where(ROWS % 35, GENDER, "other")),
}


@cache
def report_of(case):
    return audit_once(*CASES[case](), verbose=False)


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def show(tab, monkeypatch):
    """Opens a report without its plots, which take most of the time and hold no answer."""
    monkeypatch.setattr(page_module, "_plots", lambda frame: ["", ""])
    tab.emulate_media(media="screen")

    def show(report, **options):
        tab.set_content(report.to_html(**options))
        return tab

    return show


def text_of(tab, selector="body"):
    return " ".join(tab.inner_text(selector).split())


@pytest.mark.parametrize(
    ("case", "question", "short", "mood", "detail", "step"),
    [
        ("hidden", "leakage", "too little", "good", "clearly more than", "Audit again"),
        ("partly hidden", "leakage", "is not hidden", "mixed", "clearly more", "Tell the"),
        ("cut blindly", "leakage", "random cuts", "mixed", "not clearly different", "redact"),
        ("unchanged", "leakage", "did not work", "bad", "which 100 times", "Do not tell"),
        ("marked", "leakage", "did harm", "bad", "which 100 times", "Do not hand"),
        ("nothing to hide", "leakage", "buys nothing", "unsure", "coin gets 50", "whole"),
        ("few", "leakage", "too few texts to tell", "unsure", "at most", "00 texts"),
        ("few, leaking", "leakage", "clearly reveal", "bad", "at most 100", "redact"),
        ("hidden", "cost", "Little", "good", "98% as many words", "for appeals"),
        ("a third emptied", "cost", "Some of", "mixed", "34% are empty", "--length"),
        ("all emptied", "cost", "Most of", "bad", "have 0% as many", "--length"),
        ("no decision", "cost", "cannot be told", "unsure", "with no text", "Check that"),
        ("few", "cost", "too few", "unsure", "with no text", "audit again"),
        ("hidden", "fidelity", "fairly represented, by", "good", "100 are quoted", "Read each"),
        (
            "three emptied",
            "fidelity",
            "3 subjects are poorly",
            "mixed",
            "3 of the 350 subjects",
            "mend",
        ),
        ("all emptied", "fidelity", "misrepresent", "bad", "text, 0 are quoted", "Do not judge"),
        ("one group doubled", "fidelity", "More is cut", "bad", "200% for male", "Compare"),
        ("few", "fidelity", "too few", "unsure", "teach too little", "Read"),
        ("no decision", "fidelity", "only partly", "unsure", "teach too little", "Read"),
        ("a small group", "fidelity", "only partly", "unsure", "to speak for other", "Read"),
    ],
)
def test_an_answer_agrees_with_its_details_and_gives_a_step(
    show, case, question, short, mood, detail, step
):
    tab = show(report_of(case))
    answer = f".answer.{question}"
    assert short in text_of(tab, f"{answer} .short")
    assert tab.get_attribute(answer, "class").endswith(mood)
    assert detail in text_of(tab, answer)
    assert step in text_of(tab, f"{answer} .step")


@pytest.mark.parametrize(("case", "poor"), [("hidden", []), ("three emptied", [697, 698, 699])])
def test_the_list_marks_whom_the_answer_counts(show, case, poor):
    tab = show(report_of(case))
    assert sorted(map(int, tab.locator("tr:has(.poor) th").all_inner_texts())) == poor
    assert tab.get_by_text("Within limits").count() == 10 - len(poor)
    assert verdict_of(report_of(case))["poorly_represented"] == len(poor)
    assert "names subjects" in text_of(tab, ".warning")


def test_sixty_subjects_get_no_figure_of_tone_and_no_phrases(show):
    page = text_of(show(report_of("few")))
    assert "60, one for each subject" in page and "too few texts to list phrases" in page
    assert not re.search("Error of tone|tone is|Gone from", page)
    page = text_of(show(report_of("hidden")))
    assert "Error of tone" in page and "Counted in 350 of the 700 texts" in page


def test_several_texts_of_a_subject_are_explained(show):
    report = audit_once(editor(str), TEXTS, RATINGS, GENDER, groups=ROWS // 2)
    assert "700, about 350 subjects" in text_of(show(report), ".about")


@pytest.fixture(scope="module")
def scrubbed():
    texts, ratings, gender = make_evaluations(500, random_state=0)
    texts += np.where(gender == "female", " I took her class.", " I took his class.").astype(object)
    summarizer = clone(FAITHFUL).set_params(
        scrubber=TextScrubber(), always_keep="I took \\w+ class"
    )
    return audit_once(summarizer, texts, ratings, gender)


def test_samples_show_the_summary_under_a_warning(show, scrubbed):
    tab = show(scrubbed)
    assert "holds original text" in text_of(tab, "h1 + .warning")
    summaries = tab.locator(".summary").all_text_contents()
    explanation = scrubbed._findings["FairSum"].samples
    assert summaries == explanation.summaries
    assert all("I took their class." in summary for summary in summaries)
    assert tab.locator(".original").all_text_contents() == explanation.texts
    assert set(tab.locator(".original .replaced").all_text_contents()) == {"her", "his"}
    cut = explanation.to_frame().query("not kept").original
    assert tab.locator(".original .cut").all_text_contents() == list(cut)

    tab = show(scrubbed, samples=False)
    assert tab.locator(".warning, .sample").count() == 0


def test_what_replacing_pronouns_achieves_reads_forwards(show, scrubbed):
    said = text_of(show(scrubbed), ".answer.leakage")
    found = re.search(r"(\d+) times in 100.* it gets (\d+).* cutting nothing leaves (\d+)", said)
    leakage = json.loads(scrubbed.to_json())["figures"]
    expected = [round(100 * leakage[key]["leakage_auc"]) for key in ("Full", "Scrubbed", "FairSum")]
    assert [*map(int, found.group(2, 3, 1))] == expected == sorted(expected, reverse=True)


@pytest.fixture(scope="module")
def crowded():
    """Sixteen groups, seven settings, and words too long for a line."""
    long = "Unbreakable" * 6
    groups = pd.DataFrame(
        {
            long: np.array(["Asian", "Black", "Hispanic", long])[ROWS % 4],
            "age": np.array(["under 30", "30 to 45", "46 to 60", "over 60"])[ROWS // 4 % 4],
        }
    )
    keeping = clone(FAITHFUL).set_params(always_keep=long, scrubber=TextScrubber())
    return audit_once(
        {long: keeping, "whole": editor(str)},
        TEXTS + " In " + groups["age"].to_numpy() + f". {long}.",
        (RATINGS > 3).astype(int),
        groups,
        groups=[f"{long}{row}" for row in ROWS],
        source=long,
    )


# What reaches past the window, or out of its own box.
CUT_OFF = """[...document.querySelectorAll("body *")].filter(element => {
  const box = element.getBoundingClientRect();
  const isOutside = box.right > innerWidth + 0.5 || box.left < 0;
  return isOutside || element.scrollWidth > element.clientWidth + 1;
}).map(element => element.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("name", ["scrubbed", "crowded"])
def test_nothing_is_cut_off_on_a_phone_or_on_paper(tab, request, name):
    tab.set_content(request.getfixturevalue(name).to_html())
    for media, width in [
        ("screen", 360),
        ("screen", 393),
        ("screen", 700),
        ("print", PRINTED_WIDTH),
    ]:
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 800})
        assert tab.evaluate(CUT_OFF) == []
        assert tab.evaluate("document.documentElement.scrollWidth") == width


def test_the_print_has_every_figure_of_sixteen_groups(show, crowded):
    tab = show(crowded)
    tab.emulate_media(media="print")
    pages = [
        page.get_textpage().get_text_bounded() for page in pdfium.PdfDocument(tab.pdf(format="A4"))
    ]
    printed = set(" ".join(pages).split())
    figures = crowded.by_group().loc["whole", ["error", "selection_rate"]]
    assert len(figures) == 16
    assert {number(name, value) for name in figures for value in figures[name]} <= printed


def test_the_answers_print_on_one_page(show, scrubbed):
    tab = show(scrubbed)
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": PRINTED_WIDTH, "height": 800})
    assert tab.locator(".details").bounding_box()["y"] < 940  # Letter's height within the margins


def test_a_report_of_the_last_release_claims_no_more_than_it_measured(show):
    path = Path(__file__).parent / "frozen" / "release-2" / "report.pickle"
    tab = show(pickle.loads(path.read_bytes()))
    assert tab.locator(".answer .step").count() == 3
    assert tab.locator(".answer.fidelity.good").count() == 0
    assert tab.locator(".summary").count() > 0
