"""The cast, masks and edits: the page shows what the command then writes."""

import random
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from skfairsum import Redactor, TextScrubber, write_copy
from tests.page.helpers import (
    applied,
    choose,
    decide,
    downloaded,
    load,
    member,
    read,
    reword,
    select,
    sentence,
    summaries,
    toggle,
)

ROWS = [
    ("a1", "Tessa Quill", "😀 Dr. Quill is clear. Omar Vole helps, and Omar's notes are fine."),
    ("a1", "Tessa Quill", "Omar marks fast. The zorblat lab is at Mercy Hospital. ZORBLAT is fun."),
    ("b2", "Ivo Long", "Long lectures are dull. Dr. Long is fair. I took Omar too. Long is kind."),
    ("c3", "Una Marsh", "She taught algebra well. The zorblats are hard."),
]
CHOICES = ["This is the subject", "Someone else", "No name", "Mask it"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Writes the page, the record and the copy, and gives the receipt's counts."""
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(ROWS, columns=["id", "name", "review"]).to_csv("in.csv", index=False)
    scrubber = TextScrubber(mode="role", role="tutor")
    redactor = Redactor(scrubber=scrubber, always_mask={"course": "algebra|biology|course"})
    columns = {"text": "review", "subject": "id", "name": "name", "page": "review.html"}

    def write(overrides=None, **files):
        return write_copy(redactor, "in.csv", "copy.csv", overrides=overrides, **columns, **files)

    write()
    return write


def on_page(page):
    shown = []
    for subject in ("a1", "b2", "c3"):
        choose(page, subject)
        shown += summaries(page)
    return shown


def in_copy():
    return read("copy.csv").summary.tolist()


def test_the_cast_says_what_each_became_and_each_rewrite_has_its_original(opened, run, expect):
    page = opened()
    expect(page.locator("#members .who")).to_have_text(
        [
            "Dr. Quill → the tutor person, 1 time",
            "Omar Vole, Omar → [Person 2] person, 3 times",
            "Mercy Hospital → [Organization] organization, 1 time",
        ]
    )
    expect(page.locator("#flags li")).to_have_text(["Check who is who"])
    rewrites = "all => all.map(one => [one.dataset.was, one.textContent])"
    assert page.locator(".rewrite").evaluate_all(rewrites)[:2] == [
        ["Dr. Quill", "The tutor"],
        ["Omar Vole", "[Person 2]"],
    ]
    decide(page, "Omar", "Someone else")
    expect(page.locator("#flags li")).to_have_count(0)
    choose(page, "c3")
    assert page.locator(".rewrite").evaluate_all(rewrites) == [
        ["She", "They"],
        ["algebra", "[course]"],
    ]


@pytest.mark.parametrize(
    ("name", "choice", "wanted"),
    [
        ("Omar", "This is the subject", "The tutor helps, and the tutor's notes"),
        ("Omar", "No name", "Omar Vole helps, and Omar's notes"),
        ("Omar", "Mask it", "[masked] helps, and [masked]'s notes"),
        ("Quill", "Someone else", "[Person 3] is clear. [Person 2] helps"),
        ("Quill", "No name", "Dr. [name] is clear"),  # a subject's name never comes back
    ],
)
def test_one_action_decides_every_mention(opened, run, name, choice, wanted):
    page = opened()
    before = on_page(page)
    choose(page, "a1")
    decide(page, name, choice)
    run(downloaded(page))
    assert wanted in in_copy()[0]
    assert in_copy() == on_page(page)
    assert in_copy()[1:] == before[1:]
    choose(page, "a1")
    decide(page, name, choice)
    assert on_page(page) == before


def test_a_choice_can_hold_in_every_subject_and_spares_a_name_that_is_a_word(opened, run, expect):
    page = opened()
    decide(page, "Omar", "Mask it")
    decide(page, "Omar", "Same in every subject")
    expect(page.locator("#message")).to_have_text("The same was chosen in 1 other subject.")
    choose(page, "b2")
    decide(page, "Long", "This is the subject")
    run(downloaded(page))
    assert in_copy()[1].startswith("Long lectures are dull. The tutor is fair. I took [masked]")
    assert in_copy() == on_page(page)
    choose(page, "b2")
    member(page, "Long").last.get_by_role("button", name="No name").click()
    run(downloaded(page))
    assert in_copy()[1].endswith("[name] is kind.")
    assert in_copy() == on_page(page)


def test_masking_a_word_masks_all_its_uses_in_that_subject(opened, run, expect):
    page = opened()
    select(page, "orbla")
    page.click("#mask")
    expect(member(page, "zorblat")).to_contain_text("[masked] words, 2 times")
    reword(page, "marks fast", "Likes Zorblat.")
    assert run(downloaded(page))["choices"] == 2
    assert ["zorblat" in summary.lower() for summary in in_copy()] == [False, False, True]
    assert in_copy() == on_page(page)


def test_a_choice_reaches_a_sentence_that_was_edited_before(opened, run):
    page = opened()
    reword(page, "marks fast", "[Person 2] marks well.")
    for choice, wanted in [("This is the subject", "The tutor"), ("No name", "Omar Vole")]:
        decide(page, "Omar", choice)
        run(downloaded(page))
        assert f"{wanted} marks well. [edited]" in in_copy()[0]


def test_a_pronoun_that_was_tied_to_nobody_can_be_settled(opened, expect):
    text = "He is fair. A friend came, and he helped her. She was late."
    explanation = Redactor().explain([text])
    page = opened(explanation)
    expect(page.locator("#flags li")).to_have_text(["Check who is who"])
    page.locator("#members li").first.get_by_role("button", name="This is the subject").click()
    assert "[someone A]" in explanation.summaries[0]
    assert "[someone A]" not in summaries(page)[0]
    assert summaries(page) == applied(explanation, downloaded(page)).summaries


def test_a_pronoun_that_may_mean_a_second_person_is_settled_on_its_own(opened):
    explanation = Redactor().explain(["A clerk saw her. He ran. A cook says he fell."])
    page = opened(explanation)
    doubtful = page.locator("#members li", has_text="[someone B or another]")
    doubtful.get_by_role("button", name="Someone else").click()
    assert summaries(page)[0].endswith("[someone B] ran. A cook says [Person 2] fell.")
    assert summaries(page) == applied(explanation, downloaded(page)).summaries


def test_what_is_typed_into_an_edit_is_masked_flagged_and_counted(opened, run, expect):
    page = opened()
    choose(page, "c3")
    reword(page, "taught", "Una Marsh, he taught [course] and biology.")
    flags = ["Name in an edit", "Still in the summary: gendered word"]
    expect(page.locator("#flags li")).to_have_text(flags)
    counts = run(downloaded(page))
    assert in_copy()[2].startswith("[name], he taught [course] and [course]. [edited]")
    assert counts["cues"] == {"gendered word": 1}
    assert in_copy() == on_page(page)


def test_any_run_of_actions_gives_the_copy_and_comes_back(opened, run):
    page, pick = opened(), random.Random(0).choice
    for _ in range(10):
        choose(page, pick(["a1", "a1", "b2"]))
        decide(page, pick(page.locator("#members .names").all_inner_texts()), pick(CHOICES))
        if action := pick([None, "cut", "edit"]):
            words = pick(page.locator(".kept .words").all_inner_texts())
            typed = pick(["Omar's fine.", "Ask Tessa or Dr. Long.", "[Person 2] likes algebra."])
            toggle(page, words) if action == "cut" else reword(page, words, typed)
    shown = on_page(page)
    run(downloaded(page), record="record.csv")
    assert in_copy() == shown == on_page(opened())
    run("record.csv")
    assert in_copy() == shown


def test_checks_and_choices_outlast_a_run_and_the_record(opened, run, expect):
    page = opened()
    decide(page, "Omar", "This is the subject")
    for _ in range(2):
        page.get_by_role("button", name="Check and go to next").click()
    saved, shown = downloaded(page), on_page(page)
    fresh = opened()
    run(saved, record="record.xlsx")
    assert load(fresh, Path("record.xlsx").read_bytes()).endswith("2 of 3 checked.")
    for again in (opened(), fresh):
        expect(again.locator("#progress")).to_have_text("2 of 3 checked")
        assert on_page(again) == shown
        assert read(downloaded(again)).query("checked == 'TRUE'").subject.tolist() == ["a1", "b2"]


def test_replace_all_in_the_record_takes_effect_on_the_page_and_in_the_copy(opened, run):
    run(record="record.csv")
    text = Path("record.csv").read_text("utf-8-sig").replace("tutor", "coach")
    Path("edited.csv").write_text(text.replace("zorblat", "wizard"), "utf-8")
    page = opened()
    assert load(page, Path("edited.csv").read_bytes()).startswith("Loaded 5 changes")
    run("edited.csv")
    assert "The coach is clear. [edited]" in in_copy()[0]
    assert "The wizards are hard. [edited]" in in_copy()[2]
    assert in_copy() == on_page(page)


@pytest.mark.skipif(not shutil.which("soffice"), reason="There is no LibreOffice on PATH.")
def test_a_record_and_a_key_that_libreoffice_saved_still_serve(opened, run, tmp_path):
    page = opened()
    decide(page, "Omar", "This is the subject")
    toggle(page, "is clear")
    sentence(page, "is clear").get_by_label("Note").fill("5/5")
    page.check("#checked")
    shown, page_before = on_page(page), opened()
    run(downloaded(page), record="record.xlsx", key="key.xlsx")
    copy = read("copy.csv")
    office = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless"]
    command = [*office, "--convert-to", "xlsx", "--outdir", "saved", "record.xlsx", "key.xlsx"]
    subprocess.run(command, check=True, capture_output=True)
    run("saved/record.xlsx", key="saved/key.xlsx")
    assert read("copy.csv").equals(copy)
    assert load(page_before, Path("saved/record.xlsx").read_bytes()).endswith("1 of 3 checked.")
    assert on_page(page_before) == shown
