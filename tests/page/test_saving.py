"""Downloading and loading, and that no work is lost on the way."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from skfairsum import TextScrubber
from skfairsum.cli import main
from skfairsum.review.record import record_of
from tests.page.helpers import (
    HOSTILE,
    LONG,
    SUBJECTS,
    applied,
    choose,
    copied,
    downloaded,
    explained,
    load,
    read,
    reword,
    sentence,
    summaries,
    toggle,
)

RELEASE = Path(__file__).parents[1] / "frozen/release-2"


def test_the_work_the_checks_and_the_place_come_back(opened, expect):
    explanation = explained(SUBJECTS | LONG | {"Blank": [["", ""]]})
    page = opened(explanation, "007")
    toggle(page, "caring")
    sentence(page, "caring").get_by_label("Note").fill('=not "fair", dropped')
    for following in (HOSTILE[:8], "Long"):
        page.get_by_role("button", name="Check and go to next").click()
        expect(page.locator("#name")).to_contain_text(following)
    choose(page, "Blank")
    page.get_by_label("Checked", exact=True).check()
    expect(page.locator("#progress")).to_have_text("3 of 5 checked")
    choose(page, "Long")
    reword(page, "Quiz 33", "A quiz was hard.")
    saved = downloaded(page)
    assert applied(explanation, saved).summaries[0] == explanation.summaries[0]
    assert applied(explanation, saved).checked == [False, True, True, False, True]

    page = opened()
    assert load(page, saved.read_bytes()) == "Loaded 2 changes from o.csv; 3 of 5 checked."
    expect(sentence(page, "Quiz 33")).to_be_in_viewport()
    expect(page.locator("#unsaved")).to_be_hidden()
    assert downloaded(page).read_bytes() == saved.read_bytes()
    page.select_option("#filter", "checked")
    expect(page.locator("#subjects .name")).to_have_count(3)
    choose(page, "007")
    expect(sentence(page, "caring").get_by_label("Note")).to_have_value('=not "fair", dropped')


def test_it_loads_a_record_that_excel_saved_and_refuses_a_stale_one(opened, explanation, expect):
    frame = record_of(explanation).query("row < 3").iloc[::-1].drop(columns="fingerprint")
    frame = frame.assign(
        kept=np.where(frame.kept ^ frame.sentence.str.contains("Café"), "yes", "0")
    )
    text = frame.replace({"subject": {"007": "7"}}).to_csv(sep=";", index=False)
    page = opened(explanation, "007")
    assert "Cafe talk; it drags.”, no longer matches" in load(
        page, text.replace("Café", "Cafe").encode()
    )
    expect(page.locator("#changes")).to_have_text("0 changes")
    for encoding in ("cp1252", "utf-16"):
        assert "Loaded 1 change " in load(page, text.encode(encoding), f"{encoding}.csv")
    expect(page.locator(".summary").last).not_to_contain_text("Café")


def test_overrides_outlast_a_change_of_scrubber(opened, explanation):
    page = opened(explanation, "007")
    toggle(page, "explains")
    reword(page, "SUM", "A sum.")
    toggle(page, "is a mother")
    saved = downloaded(page).read_bytes()
    page = opened(explained(scrubber=TextScrubber()), "007")
    assert "Loaded 3 changes" in load(page, saved)
    assert summaries(page)[0].startswith("This person is a")
    assert summaries(page)[0].count("[edited]") == 1


def test_an_override_covers_a_sentence_that_now_ends_elsewhere(opened, explanation, tmp_path):
    first, second = record_of(explanation)[:2].to_dict("records")
    both = f"{first['original']} {second['original']}"
    row = first | {"end": second["end"], "kept": False, "fingerprint": ""}
    row |= dict.fromkeys(["sentence", "original", "model_sentence"], both)
    pd.DataFrame([row]).to_csv(path := tmp_path / "old.csv")
    page = opened(explanation)
    assert "In row 2, sentences now end elsewhere" in load(page, path.read_bytes())
    choose(page, "Plain")
    with pytest.warns(UserWarning, match="end elsewhere"):
        assert summaries(page) == copied(applied(explanation, path), 0)
    assert "no longer matches" in load(page, path.read_bytes().replace(b"Exams", b"Labs"), "b.csv")


def test_it_loads_what_the_release_wrote_and_a_workbook(opened, tmp_path, monkeypatch, expect):
    monkeypatch.chdir(RELEASE)
    command = "summarize reviews.csv --text review --subject id --name name --model scrub.fairsum"
    command = [*command.split(), "--criteria=criteria.toml", f"--out={tmp_path}/copy.csv"]
    assert not main([*command, f"--page={tmp_path}/review.html"])
    assert not main([*command, "--overrides=record.csv", f"--record={tmp_path}/record.xlsx"])
    wanted = read(tmp_path / "copy.csv").set_index("id")["summary"]

    book = pd.read_excel(tmp_path / "record.xlsx")
    book.loc[book.original.str.contains("dress"), "sentence"] = "Wears <red> & “gold”."
    with pd.ExcelWriter(tmp_path / "edited.xlsx", engine="openpyxl") as writer:
        pd.DataFrame({"mine": [1]}).to_excel(writer, sheet_name="Notes")
        book.to_excel(writer, index=False)

    for path in (Path("overrides.csv"), Path("record.csv"), tmp_path / "record.xlsx"):
        page = opened()
        assert load(page, path.read_bytes(), path.name).startswith("Loaded")
        for subject, summary in wanted.items():
            page.fill("#search", subject)
            assert " ".join(summaries(page)).split() == summary.split()
    page.fill("#search", "Quill")
    load(page, (tmp_path / "edited.xlsx").read_bytes(), "edited.xlsx")
    expect(page.locator(".summary")).to_contain_text("Wears <red> & “gold”. [edited]")
    expect(sentence(page, "dress").get_by_label("Note")).to_have_value("on appeal")


def test_a_file_that_cannot_be_followed_changes_nothing(opened, explanation, expect):
    record, book = record_of(explanation)[:1], io.BytesIO()
    pd.DataFrame({"summary": ["Fine."]}).to_excel(book)
    twins = pd.concat([record.assign(sentence="This."), record.assign(sentence="That.")])
    page = opened(explanation, "007")
    toggle(page, "caring")
    for name, content, wanted in [
        ("record.parquet", record.to_parquet(), "Load the overrides.csv"),
        ("copy.xlsx", book.getvalue(), "Load the overrides.csv"),
        ("short.xlsx", book.getvalue()[:-99], "damaged"),
        ("empty.csv", b"", "Load the overrides.csv"),
        ("a.csv", record.assign(kept="maybe").to_csv().encode(), "Row 2, about “The lectures"),
        ("b.csv", record.assign(sentence=" ").to_csv().encode(), "write FALSE for kept"),
        ("c.csv", twins.to_csv().encode(), "contradicts"),
    ]:
        message = load(page, content, name)
        assert message.startswith("Nothing was loaded")
        assert wanted in message
    expect(page.locator("#changes")).to_have_text("1 change")


def test_earlier_overrides_are_shown_and_downloaded_again(opened, explanation, expect, tmp_path):
    frame = record_of(explanation)[:2].assign(kept=[False, True], note=["off topic", ""])
    frame.assign(sentence=[frame.sentence[0], "Fair."]).to_csv(tmp_path / "earlier.csv")
    page = opened(applied(explanation, tmp_path / "earlier.csv"))
    expect(page.locator("#changes")).to_have_text("2 changes")
    expect(page.locator("#unsaved")).to_be_hidden()
    cut, edit = read(downloaded(page)).query("subject == 'Plain'").itertuples()
    assert (cut.reason, cut.note) == ("override", "off topic")
    assert (edit.sentence, edit.model_sentence) == ("Fair.", "Exams are fair.")


STEPS = {
    "click": lambda page: toggle(page, "caring"),
    "check": lambda page: page.check("#checked"),
    "download": downloaded,
    "confirm": lambda page: page.get_by_role("button", name="Yes, it is saved").click(),
}


@pytest.mark.parametrize(
    ("steps", "asks"),
    [
        ("click click", False),
        ("check", True),
        ("click download", True),  # it may have been cancelled
        ("click download confirm", False),
        ("click download check confirm", True),
    ],
)
def test_leaving_asks_only_with_unsaved_work(opened, explanation, steps, asks):
    page, asked = opened(explanation, "007"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    for step in steps.split():
        STEPS[step](page)
    assert page.is_visible("#unsaved") == asks
    page.reload()
    assert asked == ["beforeunload"] * asks


def test_loading_asks_before_it_replaces_unsaved_work(opened, explanation, expect):
    page = opened(explanation, "007")
    blank = downloaded(page).read_bytes()
    toggle(page, "caring")
    downloaded(page)
    page.once("dialog", lambda dialog: dialog.dismiss())
    assert "Your work is as it was" in load(page, blank)
    expect(page.locator("#changes")).to_have_text("1 change")
    page.once("dialog", lambda dialog: dialog.accept())
    assert "Loaded 0 changes" in load(page, blank, "again.csv")
    page.click("#undo")
    expect(page.locator("#changes")).to_have_text("1 change")
