import csv
import io
from copy import copy

import numpy as np
import pandas as pd
import pytest

from skfairsum import TextScrubber
from skfairsum.review.page.reasons import PLAIN_WORDS
from skfairsum.review.record import record_of, tally_of
from skfairsum.selection.result import REASONS
from tests.browser import CHROMIUM, chromium
from tests.test_overrides import applied, from_cells, keeping_all, of_column

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- {{ 7 * 7 }} \ud800'
# For each subject, its reviews; for each review, a cell of each column.
SUBJECTS = {
    "Plain": [["The lectures are clear. Exams are fair.", "Office hours are short."]],
    "007": [
        ['She explains well. She is a mother. =SUM(A1), she says, "twice".', "Grades come late."],
        ["A caring mother.", ""],
        ["Labs are long | Notes help | Tests are hard.", "Café talk; it drags. Bring a pen."],
    ],
    "Blank": [["", ""]],
    HOSTILE: [[HOSTILE, ""]],
}
COLUMNS = ["good", "bad"]


def explained(**parameters):
    texts, cells, row = [], [], 1
    for reviews in SUBJECTS.values():
        text, places = "", []
        for review in reviews:
            row += 1
            for column, cell in zip(COLUMNS, review, strict=True):
                if cell:
                    places.append((len(text), row, column))
                    text += cell + "\n\n"
        texts.append(text.strip())
        cells.append(places)
    return keeping_all(**parameters).explain(from_cells(texts, cells, SUBJECTS))


@pytest.fixture(scope="module")
def record():
    return explained()


@pytest.fixture(scope="module")
def expect():
    return pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def browser(expect):
    if CHROMIUM is None:
        pytest.skip("There is no chromium on PATH.")
    with chromium() as running:
        yield running


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a record's page, which must then raise no error and ask for no other file."""
    context, faults = browser.new_context(offline=True), []
    path = tmp_path / "review.html"

    def open_page(record):
        record.to_page(path)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert not faults


def sentence(page, words):
    return page.locator(".sentence", has_text=words)


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download overrides").click()
    return download.value.path()


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def load(page, content):
    page.set_input_files("#file", {"name": "o.csv", "mimeType": "text/csv", "buffer": content})


def test_every_reason_has_plain_words():
    assert set(PLAIN_WORDS) == set(REASONS)


def test_it_opens_on_the_subject_that_needs_a_look(opened, record, expect):
    page = opened(record)
    expect(page.locator("body > :first-child")).to_contain_text("holds the original text")
    expect(page.locator("#subjects .name").first).to_have_text("007")
    expect(page.locator("#coverage")).to_contain_text("quotes 2 of 3 reviews, 6 of 7 parts")
    expect(page.locator("#flags li")).to_have_text(["Criterion matched: mother", "1 part unquoted"])
    expect(sentence(page, "caring")).to_contain_text("Cut A caring mother. Must go, by the crit")
    expect(page.locator(".part", has_text="caring")).to_contain_text("row 4, good Not quoted")


@pytest.mark.parametrize("parameters", [{}, {"cut_marker": "[…]", "scrubber": TextScrubber()}])
def test_the_summary_after_a_click_is_what_the_overrides_give(opened, parameters):
    record = explained(**parameters)
    page = opened(record)
    for at in [1, 0, 6, 2, 4, 8, 7, 3]:
        page.locator(".sentence button").nth(at).click()
        if at in (0, 6, 8, 3):
            changed = applied(record, read(downloaded(page)), 1)
            written = [of_column(changed, column)[1] for column in COLUMNS]
            assert page.locator(".summary").all_text_contents() == written
    assert tally_of(changed)["overrides"] == 8


def test_restoring_a_giveaway_warns_and_a_tilted_tone_is_flagged(opened, record, expect):
    telling = record_of(record).sentence.str.contains("mother").to_numpy()
    tone = np.where(record_of(record).sentence.str.contains("lectures"), 2.0, 0)[:, None]
    record = copy(record)
    record._table, record._tone = record._table.assign(giveaway=telling), tone
    page = opened(record)
    sentence(page, "caring").get_by_role("button").click()
    expect(sentence(page, "caring").get_by_role("alert")).to_contain_text("gives the group away")
    sentence(page, "caring").get_by_role("button").click()
    expect(sentence(page, "caring").get_by_role("alert")).to_be_hidden()

    page.get_by_role("button", name="Plain", exact=True).click()
    expect(page.locator("#flags li")).to_have_count(0)
    sentence(page, "lectures").click()
    expect(page.locator("#flags li")).to_have_text(["Tone is off"])
    sentence(page, "Exams").click()
    expect(page.locator("#flags")).to_contain_text("Little is left")


def test_the_keyboard_does_it_all_and_the_work_can_be_taken_up_again(opened, record, expect):
    page = opened(record)
    page.keyboard.press("/")
    page.keyboard.type("LECTURES")
    expect(page.locator("#subjects .name")).to_have_text(["Plain"])
    for key in ("Enter", "ArrowDown", "Space", "n"):
        page.keyboard.press(key)
    page.keyboard.type('=not "fair", dropped')
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.keyboard.press("d")
    saved = download.value.path()
    (row,) = read(saved).itertuples()
    assert (row.subject, row.sentence, row.kept) == ("Plain", "Exams are fair.", "FALSE")
    assert row.note == '\'=not "fair", dropped'

    page = opened(record)
    load(page, saved.read_bytes())
    expect(page.locator("#message")).to_contain_text("Loaded 1 change")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".summary").first).to_have_text("The lectures are clear.")
    expect(sentence(page, "Exams").get_by_label("Note")).to_have_value('=not "fair", dropped')
    assert downloaded(page).read_bytes() == saved.read_bytes()


def test_it_loads_a_record_that_excel_saved_and_refuses_a_stale_one(opened, record, expect):
    frame = record_of(record).query("row < 3").iloc[::-1]
    frame = frame.assign(
        kept=np.where(frame.kept ^ frame.sentence.str.contains("Café"), "yes", "0")
    )
    frame = frame.replace({"subject": {"007": "7"}})
    page = opened(record)
    load(page, frame.to_csv(sep=";", index=False).replace("Café", "Pub").encode())
    expect(page.locator("#message")).to_contain_text("Pub talk; it drags.”, no longer matches")
    expect(page.locator("#changes")).to_have_text("0 changes")
    load(page, frame.to_csv(sep=";", index=False).encode("cp1252"))
    expect(page.locator("#changes")).to_have_text("1 change")
    expect(page.locator(".summary").last).not_to_contain_text("Café")


def test_earlier_overrides_are_shown_and_downloaded_again(opened, record, expect):
    frame = record_of(record)[:1].assign(kept=False, note="off topic")
    page = opened(applied(record, frame, 1))
    expect(page.locator("#changes")).to_have_text("1 change")
    (row,) = csv.DictReader(io.StringIO(downloaded(page).read_text("utf-8-sig")))
    assert (row["reason"], row["note"]) == ("override", "off topic")


@pytest.mark.parametrize(
    ("n_clicks", "saves", "asks"), [(1, 0, True), (2, 0, False), (1, 1, False)]
)
def test_leaving_asks_only_with_unsaved_changes(opened, record, n_clicks, saves, asks):
    page, asked = opened(record), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    for _ in range(n_clicks):
        sentence(page, "caring").get_by_role("button").click()
    if saves:
        downloaded(page)
    page.reload()
    assert asked == ["beforeunload"] * asks


def test_it_prints_one_subject_with_its_notes(opened, record):
    page = opened(record)
    sentence(page, "caring").get_by_role("button").click()
    sentence(page, "caring").get_by_label("Note").fill("Asked for on appeal")
    page.emulate_media(media="print")
    printed = page.locator("body").inner_text()
    assert "Note: Asked for on appeal" in printed
    assert "007" in printed
    assert "Plain" not in printed


def test_text_stays_text(opened, record, expect):
    page = opened(record)
    page.locator("#subjects button").last.click()
    expect(page.locator("#name")).to_contain_text(HOSTILE[:-2])
    expect(page.locator("#parts")).to_contain_text("{{ 7 * 7 }}")
    expect(page.locator("img")).to_have_count(0)
    page.locator(".sentence button").last.click()
    assert tally_of(applied(record, read(downloaded(page)), 1))["overrides"] == 1
