import datetime
import json
import os
from pathlib import Path

import pandas as pd
import pytest

from skfairsum import Redactor, TextScrubber, read_criteria, read_texts, write_copy
from skfairsum.cli import main
from skfairsum.review.copying import copier
from tests.cli.files import read
from tests.helpers import run_python

STAFF = "staff.csv --text review --subject who --name name"
SUMMARIZE = "summarize staff.csv --text review --model model.fairsum"


@pytest.fixture(autouse=True)
def staff(run):
    rows = [
        ("a", "Tessa Quill", 2023, 5, "Tessa explains well. She is so hot."),
        ("b", "Owen Vole", 2023, 1, "He came to class drunk. He is rude to women."),
        ("a", "Tessa Quill", 2024, 4, "Her exams are fair."),
    ]
    frame = pd.DataFrame(rows, columns=["who", "name", "year", "rating", "review"])
    frame.to_csv("staff.csv", index=False)
    return frame


def test_the_route_without_a_model(run):
    outputs = "--record record.csv --page page.html --receipt receipt.json --out copy.xlsx"
    said = run(
        f"redact {STAFF} --role instructor --criteria builtin:people --mean rating {outputs}"
    )
    assert list(read("copy.xlsx").summary) == [
        "The instructor explains well.\n\nTheir exams are fair.",
        "They came to class drunk. They are rude to women.",
    ]
    assert "intoxication 1" in said
    assert "Cues remain in 1 kept sentence (gendered word 1)" in said
    assert "serious" not in said
    assert list(read("record.csv").cues)[-1] == "gendered word: women"
    receipt = json.loads(Path("receipt.json").read_text())
    assert receipt["versions"]["text_rules"] >= 2
    assert receipt["files"]["model"] is None
    assert receipt["settings"]["scrubber"]["role"] == "instructor"


def test_python_gives_the_commands_files(run):
    run(f"redact {STAFF} --criteria builtin:people --cite year --page a.html --out a.docx")
    texts = read_texts("staff.csv", text="review", subject="who", name="name", cite="year")
    scrubber = TextScrubber(mode="role", name_column="name")
    redactor = Redactor(scrubber=scrubber, text_column="review", **read_criteria("builtin:people"))
    explanation = redactor.explain(texts)
    explanation.to_page("b.html")
    explanation.to_document("b.docx")
    for ending in ("html", "docx"):
        assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()
    assert write_copy(redactor, "staff.csv", "c.csv", text="review")["copy_rows"] == 3
    assert (redactor.text_column, scrubber.name_column) == ("review", "name")


def test_it_loads_no_network_and_no_encoder(tmp_path):
    code = f"""
        import sys
        from skfairsum.cli import main
        from skfairsum.encoders import StaticEncoder
        StaticEncoder.encode = None
        assert not main("redact {STAFF} --criteria builtin:people --out a.csv".split())
        assert not {{"tensorflow", "keras", "onnxruntime", "wordllama"}} & set(sys.modules)
    """
    run_python(code, cwd=tmp_path)


def test_the_built_in_criteria_can_be_printed_and_stacked(run):
    Path("ours.toml").write_text(run("criteria builtin:people"), "utf-8")
    assert read_criteria("ours.toml") == read_criteria("builtin:people")
    Path("more.toml").write_text("[always_mask.work]\npattern = 'exams'\n")
    said = run(f"redact {STAFF} --criteria builtin:people --criteria more.toml --out a.csv")
    assert read("a.csv").summary[0] == "The person explains well.\n\nTheir [work] are fair."
    assert "work 1" in said


@pytest.mark.parametrize("command", ["redact staff.csv --text review", f"{SUMMARIZE} --length 1.0"])
def test_a_serious_remark_is_never_cut_in_silence(run, command):
    Path("c.toml").write_text("[always_drop.place]\npattern = 'class'\n")
    said = run(f"{command} --criteria c.toml --out plain.csv")
    assert "1 sentence that may hold a serious remark was cut" in said
    run(f"{command} --criteria c.toml --record record.csv --out copy.csv")
    assert Path("copy.csv").read_bytes() == Path("plain.csv").read_bytes()
    assert [name for name in read("record.csv").serious if name] == ["intoxication"]


def test_fit_takes_a_role_and_counts_matches(run):
    training = "reviews.csv --text review --decision rating --sensitive gender --selection faithful"
    said = run(f"fit {training} --role nurse --always-drop zebra --out model.fairsum")
    assert "zebra 0" in said
    run(f"{SUMMARIZE} --name name --length 1.0 --out a.csv")
    assert read("a.csv").summary[0].startswith("The nurse explains well.")


def test_an_edited_sentence_is_marked_and_counted(run):
    run(f"redact {STAFF} --record record.xlsx --out a.csv")
    record = read("record.xlsx")
    record.loc[record.original.str.contains("women"), "sentence"] = "=They are rude. To some."
    record.to_csv("edited.csv", index=False)
    again = "--record again.csv --receipt receipt.json"
    assert "1 edit" in run(f"redact {STAFF} --overrides edited.csv {again} --out a.csv")
    assert read("a.csv").summary[1] == "They came to class drunk. =They are rude. To some. [edited]"
    assert json.loads(Path("receipt.json").read_text())["counts"]["edits"] == 1
    run(f"redact {STAFF} --overrides again.csv --out b.csv")
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()


def test_an_untouched_record_undoes_no_later_criterion(run):
    run(f"redact {STAFF} --record record.csv --out a.csv")
    said = run(f"redact {STAFF} --always-drop hot --overrides record.csv --out a.csv")
    assert "Applied 0 overrides" in said
    assert "hot" not in read("a.csv").summary[0]


def test_citations_stand_in_a_tables_text(run):
    run(f"redact {STAFF} --always-drop hot --cite year rating --out a.csv")
    assert read("a.csv").summary[0] == (
        "The person explains well. (year: 2023, rating: 5)\n\n"
        "Their exams are fair. (year: 2024, rating: 4)"
    )


@pytest.mark.parametrize(("options", "column"), [("--subject who", "who"), ("", "code")])
def test_a_key_codes_and_shuffles_and_overrides_still_apply(run, options, column):
    rows = pd.DataFrame({"who": [f"p{n}" for n in range(30)], "n": range(30), "review": "Fair."})
    rows.to_csv("many.csv", index=False)
    command = f"redact many.csv --text review {options} --keep n"
    run(f"{command} --record record.csv --out a.csv")
    read("record.csv")[:1].assign(kept=False).to_csv("edited.csv", index=False)
    run(f"{command} --overrides edited.csv --key key.csv --out a.csv")
    copy, key = read("a.csv"), read("key.csv")
    assert list(copy[column]) == sorted(key.code) != list(key.code)
    assert list(copy.set_index(column).n[key.code]) == [str(n) for n in range(30)]
    assert list(copy.n[copy.summary == ""]) == ["0"]


def test_a_roster_supplies_the_name(run, staff):
    staff.drop(columns="name").to_csv("staff.csv", index=False)
    staff[["who", "name"]].to_excel("roster.xlsx", index=False)
    run(f"redact {STAFF} --roster roster.xlsx --out a.csv")
    assert read("a.csv").summary[0].startswith("The person explains")
    assert "Add --subject" in run(
        "redact staff.csv --text review --roster roster.xlsx --out a.csv", 1
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--keep review", "copies the original text"),
        ("--keep g", "group in the copy"),
        ("--keep sex", "group in the copy"),
    ],
)
def test_a_column_that_gives_the_group_away_is_refused(run, staff, options, message):
    staff.assign(g=["Female", "male", ""], sex=[1, 2, 1]).to_csv("staff.csv", index=False)
    said = run(f"{SUMMARIZE} {options} --out a.csv", 1)
    assert message in said
    assert "--key" in said
    assert message not in run(f"{SUMMARIZE} --name name --subject name --key k.csv --out a.csv")


def test_an_order_that_gives_the_group_away_is_refused(run):
    rows = pd.DataFrame({"review": "Fair.", "gender": ["female", "male"] * 10})
    rows.to_csv("mixed.csv")
    rows.sort_values("gender").to_csv("sorted.csv")
    rows.rename(columns={"gender": "g"}).to_parquet("notes", partition_cols=["g"])
    options = "--text review --model model.fairsum --out a.csv"
    assert "order" not in run(f"summarize mixed.csv {options}")
    assert "order of gender" in run(f"summarize sorted.csv {options}", 1)
    assert "order of g," in run(f"summarize notes {options}", 1)
    assert "order" not in run(f"summarize notes {options} --key key.csv")


def test_kept_dates_stay_dates(run, staff):
    day = datetime.datetime(2024, 3, 4)
    staff.assign(day=day).to_parquet("staff.parquet")
    run("redact staff.parquet --text review --subject who --keep day --out a.parquet")
    assert list(pd.read_parquet("a.parquet").day) == [day, day]


def test_a_repeated_option_is_never_dropped_in_silence(run, capsys):
    assert "got a.csv and b.csv" in run(f"redact {STAFF} --out a.csv --out=b.csv")
    assert "takes one" not in run(f"redact {STAFF} --subject who --out a.csv")
    with pytest.raises(SystemExit):
        main(f"redact {STAFF} --subject year --out a.csv".split())
    assert "--subject takes one value, and got who and year" in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["--criteria", "--overrides", "--roster", "--key"])
def test_a_home_folder_in_a_path_is_checked_too(run, monkeypatch, tmp_path, flag):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("mine.csv").write_text("always_drop.looks.pattern = 'hat'")
    assert "would write over" in run(f"redact {STAFF} {flag}=~/mine.csv --out=~/mine.csv", 1)


def test_no_receipt_for_a_copy_that_was_not_published(run, monkeypatch):
    replace = os.replace

    def locked(source, target):
        if Path(target).name == "a.csv":
            raise PermissionError(13, "Permission denied", str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", locked)
    run(f"redact {STAFF} --receipt receipt.json --page page.html --out a.csv", 1)


def test_no_receipt_for_an_input_that_changed_meanwhile(run, staff, monkeypatch, capsys):
    counts_of = copier.counts_of
    monkeypatch.setattr(copier, "counts_of", lambda *a: staff.to_csv("staff.csv") or counts_of(*a))
    assert main(f"redact {STAFF} --receipt receipt.json --out a.csv".split()) == 1
    assert "changed during the run" in capsys.readouterr().err
    assert not Path("receipt.json").exists()
