"""What the page shows: its order, flags, reasons and search."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from skfairsum import Redactor, read_texts
from skfairsum.cli import main
from skfairsum.review.page import PLAIN_WORDS
from skfairsum.review.record import counts_of
from skfairsum.rules.selection import REASONS
from tests.page.helpers import (
    HOSTILE,
    LONG,
    SUBJECTS,
    applied,
    choose,
    downloaded,
    explained,
    having,
    read,
    reword,
    sentence,
    summaries,
    toggle,
)


def test_every_reason_has_plain_words():
    assert set(PLAIN_WORDS) == set(REASONS)


def test_what_goes_as_it_should_is_shown_and_not_flagged(opened, explanation, expect):
    page = opened(explanation)
    expect(page.locator("body > :first-child")).to_contain_text("holds the original text")
    expect(page.locator("#found")).to_have_text("3 subjects, 0 to look at")
    choose(page, "007")
    expect(page.locator("#coverage")).to_have_text("quotes 2 of 3 reviews, 26 of 33 words")
    expect(sentence(page, "caring")).to_contain_text("Cut A caring mother. Must go, by the crit")
    expect(page.locator(".part", has_text="caring")).to_contain_text("row 4, good Not quoted")
    assert not re.search(r"\bparts?\b", page.locator("body").inner_text(), re.IGNORECASE)


def test_serious_remarks_come_first_and_then_cues(opened, expect):
    more = {
        "Cue": [["😀 Rude to women, I find.", ""]],
        "Grave": [["Fine. He came to class drunk.", ""]],
    }
    explanation = explained(SUBJECTS | more, always_drop=["mother", "drunk"], always_keep="fair")
    page = opened(having(explanation, "Rude", cue_spans=[(10, 15, "gendered word")]))
    assert page.locator("#subjects .name").all_inner_texts()[:4] == ["Grave", "Cue", "Plain", "007"]
    expect(page.locator("#flags li").first).to_have_text("Serious remark cut: intoxication")
    expect(sentence(page, "drunk")).to_contain_text("may be a serious remark")
    toggle(page, "drunk")
    expect(page.locator("#flags")).not_to_contain_text("Serious")

    choose(page, "Cue")
    expect(page.locator("#flags li")).to_have_text(["Still in the summary: gendered word"])
    expect(page.locator("mark.cue")).to_have_text(["women", "women"])
    reword(page, "Rude", "To women, rude.")
    expect(page.locator("mark.cue")).to_have_text(["women", "women"])
    reword(page, "Rude", "Rude to some.")
    expect(page.locator("mark.cue")).to_have_count(0)
    expect(page.locator("#flags li")).to_have_text(["Serious remark edited: discrimination"])


def test_it_serves_redact(opened, tmp_path, monkeypatch, expect):
    monkeypatch.chdir(tmp_path)
    rows = [
        ("a1", "Tessa Quill", "She explains well. Exams are long."),
        ("b2", "Omar Vole", "Omar is rude to women. He wears a dress. Labs are fine."),
    ]
    pd.DataFrame(rows, columns=["id", "name", "review"]).to_csv("in.csv", index=False)
    command = "redact in.csv --text review --subject id --name name --always-drop dress --out c.csv"
    assert not main([*command.split(), "--page=review.html"])
    page = opened()
    expect(page.locator("#summaries mark.cue")).to_have_text("women")
    expect(sentence(page, "Labs")).to_contain_text("No criterion cuts it")
    page.fill("#search", "quill")
    toggle(page, "Exams")
    reword(page, "explains", "Explains well.")
    assert not main([*command.split(), f"--overrides={downloaded(page)}"])
    assert read("c.csv").summary[0] == summaries(page)[0] == "Explains well. [edited]"


def test_a_change_that_goes_against_the_model_or_a_criterion_warns(opened, expect):
    explanation = having(explained(always_keep="Labs"), "caring", giveaway=True)
    tone = np.where(explanation.table.original.str.contains("lectures"), 2.0, 0)
    page = opened(replace(explanation, tone=tone[:, None]))
    choose(page, "007")
    for words, warning, flag in [
        ("caring", "may give the group away", "Giveaway put back"),
        ("is a mother", "“mother” says that this sentence must go", "Must-go sentence put back"),
        ("Labs", "“Labs” says that this sentence must stay", "Must-stay sentence cut"),
    ]:
        toggle(page, words)
        expect(sentence(page, words).locator(".warning")).to_contain_text(warning)
        expect(page.locator("#flags")).to_contain_text(flag)
        toggle(page, words)
        expect(sentence(page, words).locator(".warning")).to_be_hidden()

    choose(page, "Plain")
    expect(page.locator("#flags li")).to_have_count(0)
    toggle(page, "lectures")
    expect(page.locator("#flags li")).to_have_text(["Tone is off"])


def test_editing_a_sentence_that_must_stay_warns_as_cutting_it_does(opened, expect):
    page = opened(explained({"A": [["Fine. He came to class drunk.", ""]]}, always_keep="drunk"))
    reword(page, "drunk", "Nice class.")
    expect(sentence(page, "drunk").locator(".warning")).to_contain_text("this sentence must stay")
    expect(page.locator("#flags .grave")).to_have_text(["Must-stay sentence edited"])


def test_a_summary_that_leaves_out_too_much_is_flagged(opened, expect):
    reviews = {"A": [["Fine.", ""], ["A mother.", ""], ["My mother.", ""]]}
    page = opened(explained(reviews | {"B": [[f"Fine. A mother{' and so on' * 5}.", ""]]}))
    flags = ["Most reviews are unquoted", "Little is left"]
    expect(page.locator("#subjects .why")).to_have_text(flags)


def test_the_list_follows_each_change_and_flags_an_empty_summary(opened, expect):
    page = opened(explained(SUBJECTS | {"Short": [["Fine.", ""]], "Blank": [["", ""]]}))
    expect(page.locator("#found")).to_have_text("5 subjects, 1 to look at")
    choose(page, "Short")
    toggle(page, "Fine")
    expect(page.locator("#flags li")).to_have_text(["Summary is empty"])
    expect(page.locator("#found")).to_have_text("5 subjects, 2 to look at")
    page.select_option("#filter", "flagged")
    expect(page.locator("#subjects .name")).to_have_text(["Blank", "Short"])
    expect(page.locator("#subjects .why", has_text="Summary is empty")).to_have_count(2)
    choose(page, "Short")
    toggle(page, "Fine")
    expect(page.locator("#found")).to_have_text("1 of 5 subjects")
    choose(page, "Blank")
    expect(page.locator("#subjects .name")).to_have_text(["Blank"])


def test_reasons_are_true_of_the_summary_as_it_stands(opened, expect):
    reviews = [["Slides help. Homework is heavy. The homework takes days.", ""], ["Dull.", ""]]
    explanation = having(explained({"A": reviews}), "days", kept=False, reason="length")
    page = opened(having(explanation, "Slides", reason="part"))
    expect(sentence(page, "days")).to_contain_text("represented by “Homework is heavy.” and 1 more")
    expect(sentence(page, "Slides")).not_to_contain_text("only")
    toggle(page, "heavy")
    expect(sentence(page, "days").locator(".detail")).to_have_text(re.compile("“Slides help.”$"))
    expect(sentence(page, "Slides")).to_contain_text("The only quote from this review")
    toggle(page, "Slides")
    expect(sentence(page, "days")).to_contain_text("Nothing else from this review is quoted")


def test_a_reason_names_only_words_that_tell_the_group_to_any_reader(opened, expect):
    explanation = explained({"A": [["Fine. The exam was long. Rude to women.", ""]]})
    explanation = having(explanation, "exam|women", kept=False, reason="group")
    page = opened(having(explanation, "women", cue_spans=[(8, 13, "gendered word")]))
    reason = "Its wording helps the model guess the group"
    expect(sentence(page, "exam").locator(".reason")).to_have_text(reason)
    expect(sentence(page, "women")).to_contain_text(f"{reason}: “women” (gendered word)")
    expect(page.locator("#on-reasons")).to_contain_text("does not say that a remark is untrue")


def test_the_search_finds_a_name_as_people_write_it(opened, expect):
    names = ["Pat Walls", "Ida Oconnell", "Lee D’Arcy-Moss"]
    page = opened(replace(explained({id: [["Fine.", ""]] for id in "ABC"}), names=names))
    for typed, subject in [
        ("Dr. Walls", "A"),
        ("Prof.Walls", "A"),
        ("O'Connell", "B"),
        ("Ms. O’Connell", "B"),
        ("darcy moss", "C"),
    ]:
        page.fill("#search", typed)
        expect(page.locator("#subjects .name")).to_have_text([subject])


def test_the_search_finds_a_name_and_goes_to_each_hit(opened, expect):
    page = opened(explained(SUBJECTS | LONG))
    page.fill("#search", "angstrom, SOREN")
    expect(page.locator("#subjects .name")).to_have_text(["Plain"])
    assert page.inner_text("#full-name") == "Søren Ångström"
    page.fill("#search", "plain")
    assert "Søren" not in page.locator("body").inner_text()
    page.fill("#search", "quiz 37")
    expect(sentence(page, "Quiz 37")).to_be_in_viewport()
    expect(sentence(page, "Quiz 37").locator("mark")).to_have_text(["Quiz", "37"])
    page.fill("#search", "hard")
    for words in ("Tests are hard", "Quiz 0", "Quiz 1"):
        expect(page.locator(".sentence.current .words")).to_contain_text(words)
        page.keyboard.press("Enter")
    page.fill("#search", "cafe")
    expect(page.locator("#parts mark")).to_have_text("Café")
    page.fill("#search", "nowhere")
    expect(page.locator("#nobody")).to_be_visible()
    for key in ("Enter", "Escape", "Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#changes")).to_have_text("0 changes")


def test_a_long_list_has_pages(opened, expect):
    page = opened(explained({f"S{n}": [["Fine.", ""]] for n in range(205)}))
    for button, first in [("later", 100), ("later", 200), ("earlier", 100)]:
        page.click(f"#{button}")
        expect(page.locator("#name")).to_have_text(f"S{first}")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#subjects .name").last).to_have_text("S99")


def test_text_stays_text(opened, explanation, expect):
    page = opened(explanation)
    page.fill("#search", "img")
    expect(page.locator("#name")).to_contain_text(HOSTILE[:-2])
    expect(page.locator("#parts")).to_contain_text("{{ 7 * 7 }}")
    page.locator(".fate").last.click()
    assert counts_of(applied(explanation, downloaded(page))).overrides == 1
    page.click("#undo")
    reword(page, "script", HOSTILE[:-2] + "<img>")
    expect(page.locator("#summaries")).to_contain_text("<img>")
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize(("subject", "label"), [("folder", "C-17"), (None, "from Marsh")])
def test_a_letter_is_headed_by_its_file(opened, tmp_path, expect, subject, label):
    (tmp_path / "letters/C-17").mkdir(parents=True)
    (tmp_path / "letters/C-17/from Marsh.txt").write_text("Writes well.\n\nIs fair.")
    texts = read_texts(tmp_path / "letters", text="text", subject=subject, cite="folder")
    page = opened(Redactor(text_column="text").explain(texts))
    expect(page.locator("#name")).to_have_text(label)
    expect(page.locator(".part .name")).to_have_text(["Review 1 · from Marsh · folder: C-17", ""])
