"""Keeping, cutting, editing and masking, and what must change nothing."""

import pytest

from skfairsum import TextScrubber
from skfairsum.review.record import counts_of
from tests.page.helpers import (
    LONG,
    applied,
    choose,
    copied,
    downloaded,
    explained,
    read,
    reword,
    select,
    sentence,
    summaries,
    toggle,
)


@pytest.mark.parametrize("parameters", [{}, {"cut_marker": "[…]", "scrubber": TextScrubber()}])
def test_the_summary_after_a_change_is_what_the_overrides_give(opened, parameters):
    explanation = explained(**parameters)
    page = opened(explanation, "007")
    for at in [1, 0, 6, 2, 4, 8, 7, 3]:
        page.locator(".fate").nth(at).click()
        if at in (0, 6, 8, 3):
            changed = applied(explanation, downloaded(page))
            assert summaries(page) == copied(changed, 1)
    assert counts_of(changed).overrides == 8

    reword(page, "caring", '=A "caring" parent.')
    reword(page, "pen", "Bring a pen?")
    changed = applied(explanation, downloaded(page))
    assert summaries(page) == copied(changed, 1)
    assert '=A "caring" parent. [edited]' in summaries(page)[0]


def test_selected_words_are_masked_whole(opened, expect):
    explanation = explained(scrubber=TextScrubber())
    page = opened(explanation)
    choose(page, "007")
    select(page, "ades co")
    page.click("#mask")
    expect(page.locator(".summary").last).to_contain_text("[masked] late.")

    select(page, "explains ", ".words")
    page.click("#mask")
    expect(page.locator(".summary").first).to_contain_text("This person [masked] well. =SUM")
    select(page, "She", ".words")
    page.click("#mask")
    expect(page.locator("#message")).to_contain_text("The summary does not have “She”")
    row, field = sentence(page, "explains"), sentence(page, "explains").get_by_label("Wording")
    row.get_by_role("button", name="Edit", exact=True).click()
    field.evaluate("field => field.setSelectionRange(21, 23)")
    row.get_by_role("button", name="Mask").click()
    expect(field).to_have_value("This person [masked] [masked].")
    assert summaries(page) == copied(applied(explanation, downloaded(page)), 1)

    field.fill(" ")
    expect(row).to_contain_text("An empty wording is not used")
    field.fill("Other words, well put.")
    expect(page.locator(".summary").first).to_contain_text("Other words, [masked] put. [edited]")
    row.get_by_role("button", name="Restore").click()
    expect(page.locator(".summary").first).to_contain_text("This person [masked] [masked]. =SUM")


def test_escape_drops_the_edit_that_is_being_typed(opened, explanation, expect):
    page = opened(explanation)
    choose(page, "Plain")
    for wording, key in [("Fair.", "Enter"), ("Unfair.", "Escape")]:
        reword(page, "Exams", wording)
        page.keyboard.press(key)
        assert summaries(page)[0] == "The lectures are clear. Fair. [edited]"
    page.click("#undo")
    expect(page.locator("#summaries")).to_contain_text("Unfair.")


def test_any_character_starts_a_note_and_the_keys_go_on_from_it(opened, explanation, expect):
    page = opened(explanation)
    choose(page, "Plain")
    toggle(page, "lectures")
    page.keyboard.type("/ or not?")
    for key in ("Enter", "ArrowDown"):
        page.keyboard.press(key)
    expect(sentence(page, "Exams").locator(".fate")).to_be_focused()
    page.keyboard.type("?why")
    assert read(downloaded(page)).note.tolist() == ["/ or not?", "?why"]


@pytest.mark.parametrize(("width", "button"), [(1280, 0), (960, 0), (960, 1)])
def test_a_double_click_checks_one_subject_and_shows_the_top_of_the_next(
    opened, expect, width, button
):
    page = opened(explained(dict.fromkeys("ABC", LONG["Long"])))
    page.set_viewport_size({"width": width, "height": 700})
    page.locator(".next").nth(button).dblclick()
    expect(page.locator("#name")).to_have_text("B")
    expect(page.locator("#name")).to_be_in_viewport()
    expect(page.locator("#progress")).to_have_text("1 of 3 checked")
    expect(page.locator("#changes")).to_have_text("0 changes")


def test_selecting_with_the_mouse_cuts_nothing(opened, explanation, expect):
    page = opened(explanation, "007")
    words = sentence(page, "Grades").locator(".words")
    words.dblclick(position={"x": 10, "y": 10})
    expect(page.locator("#changes")).to_have_text("0 changes")
    page.click("#mask")
    expect(page.locator(".summary").last).to_contain_text("[masked] come late.")
    page.keyboard.press("Control+z")
    words.drag_to(words, source_position={"x": 2, "y": 10}, target_position={"x": 80, "y": 10})
    expect(page.locator("#mask")).to_be_visible()
    expect(page.locator("#changes")).to_have_text("0 changes")


@pytest.mark.parametrize("width", [1280, 360])
def test_keys_that_scroll_or_type_change_no_sentence(opened, expect, width):
    page = opened(explained(LONG))
    page.set_viewport_size({"width": width, "height": 600})
    first = sentence(page, "Week 0")
    first.locator(".fate").click()
    page.keyboard.type("don't keep this, please?")
    for key in ("Enter", "Enter", "ArrowDown", "Space", "PageDown"):
        page.keyboard.press(key)
    expect(first).not_to_be_in_viewport()
    sentence(page, "Week 1 was").locator(".fate").focus()
    for key in ("Space", "Space"):
        page.keyboard.press(key)
    expect(sentence(page, "Week 1 was")).not_to_be_in_viewport()
    changes = read(downloaded(page)).query("kept != model_kept")
    assert changes[["original", "note"]].values.tolist() == [
        ["Week 0 was fine.", "don't keep this, please?"]
    ]


def test_the_keyboard_does_it_all(opened, explanation, expect):
    page = opened(explanation)
    page.keyboard.press("/")
    page.keyboard.type("LECTURES")
    expect(page.locator("#subjects .name")).to_have_text(["Plain"])
    for key in ("Escape", "Tab", "Enter", "End"):
        page.keyboard.press(key)
    page.keyboard.type(" Mostly.")
    for key in ("Enter", "Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type('=not "fair", dropped')
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    edit, cut = read(download.value.path()).itertuples()
    assert (edit.sentence, edit.model_sentence) == (f"{edit.original} Mostly.", edit.original)
    assert (cut.subject, cut.sentence, cut.kept) == ("Plain", "Exams are fair.", "FALSE")
    assert cut.note == '\'=not "fair", dropped'


def test_undo_goes_back_to_where_the_change_was(opened, explanation, expect):
    page = opened(explanation, "007")
    before = summaries(page)
    reword(page, "Grades", "Grades")
    page.keyboard.type(" are slow.")
    choose(page, "Plain")
    toggle(page, "Exams")
    page.click("#undo")
    expect(page.locator("#changes")).to_have_text("1 change")
    page.click("#undo")
    assert summaries(page) == before
    expect(page.locator("#undo")).to_be_disabled()
    expect(page.locator("#unsaved")).to_be_hidden()
