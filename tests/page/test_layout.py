"""Narrow windows, paper, and Firefox."""

import base64

import pypdfium2
import pytest

from skfairsum.review.record import counts_of
from tests.firefox import FIREFOX, firefox, wait_for
from tests.page.helpers import (
    LONG,
    SUBJECTS,
    applied,
    copied,
    downloaded,
    explained,
    having,
    read,
    reword,
    sentence,
    toggle,
)

# What stands out of the window, or must be scrolled sideways.
OVERFLOWING = """[...document.querySelectorAll("html, body *")].filter((element) => {
    const { width, left, right } = element.getBoundingClientRect();
    const isClipped = element.clientWidth && element.scrollWidth > element.clientWidth + 1;
    return width && (left < 0 || right > document.documentElement.clientWidth + 0.5
        || (isClipped && !element.matches("input, select")));
}).map((element) => element.outerHTML.slice(0, 80))"""
ENTER = "\ue007"


def pages_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


def test_nothing_overflows_on_a_screen_or_on_paper(opened):
    wide = "W" * 150
    reviews = [[f"See {wide}. Fine.", f"A mother, {wide}."], ["Dull.", ""]]
    page = opened(having(explained({wide: reviews}), "mother", criterion=wide))
    toggle(page, "mother")
    sentence(page, "mother").get_by_label("Note").fill(wide)
    reword(page, "See", f"{wide} {wide}")
    downloaded(page)
    for width in (320, 360, 393, 768, 1000, 1920):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(OVERFLOWING) == []
        page.click("#show-help")
        assert page.evaluate(OVERFLOWING) == []
        page.keyboard.press("Escape")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 657, "height": 900})  # A4, less its margins
    assert page.evaluate(OVERFLOWING) == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_one_subject_with_its_id_on_every_page(opened, paper):
    page = opened(explained(LONG | {"Plain": SUBJECTS["Plain"]}))
    toggle(page, "Quiz 39")
    sentence(page, "Quiz 39").get_by_label("Note").fill("Asked for on appeal")
    pages = pages_of(page.pdf(format=paper))
    assert len(pages) > 2
    assert all("Long · Holds original text" in text for text in pages)
    assert "Summary" in pages[0]
    assert "Note: Asked for on appeal" in pages[-1]
    assert "Plain" not in "".join(pages)


@pytest.mark.skipif(FIREFOX is None, reason="There is no Firefox on PATH.")
def test_the_main_path_in_firefox(tmp_path):
    explanation, path = explained(SUBJECTS | LONG), tmp_path / "review.html"
    explanation.to_page(path)
    with firefox(tmp_path) as tab:
        tab.ask("Navigate", url=path.as_uri())
        tab.click("#subjects li:nth-child(2) button")
        tab.click(".sentence .words")
        tab.type(f"not fair{ENTER}{ENTER} ")
        tab.evaluate("document.querySelector('.kept .fate').focus()")
        tab.type(" ")
        tab.click(".kept .edit")
        tab.type(f" Twice.{ENTER}")
        tab.evaluate("getSelection().selectAllChildren(document.querySelector('#quote-3'))")
        tab.click("#mask:not([hidden])")
        shown = tab.evaluate("[...document.querySelectorAll('.summary')].map(s => s.textContent)")
        tab.click("#checked")
        tab.click("#search")
        tab.type("quiz 33")
        tab.click("#download")
        wait_for(tmp_path / "overrides.csv")
        changed = applied(explanation, tmp_path / "overrides.csv")
        assert shown == copied(changed, 1)
        assert '"twice". Twice. [edited]' in shown[0]
        assert shown[1].startswith("[masked].")
        assert counts_of(changed).overrides == 1
        assert changed.to_frame()["note"].tolist().count("not fair") == 1

        tab.click("#confirm-saved")
        tab.ask("Refresh")
        read(tmp_path / "overrides.csv").to_excel(tmp_path / "saved.xlsx")
        tab.ask("ElementSendKeys", id=tab.element("#file"), text=str(tmp_path / "saved.xlsx"))
        assert tab.text(".sentence.current .words") == "Quiz 33 was hard."
        assert tab.text("#message") == "Loaded 3 changes from saved.xlsx; 1 of 4 checked."

        pages = pages_of(base64.b64decode(tab.ask("Print")))
        assert len(pages) > 2
        assert all("Long · Holds original text" in text for text in pages)
        assert "Quiz 39" in pages[-1]
        tab.ask("SetWindowRect", width=500, height=700)  # as narrow as its window goes
        assert tab.evaluate(OVERFLOWING) == []
