"""The copy, the record, overrides and the receipt."""

import hashlib
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from skfairsum import FairSumTransformer
from tests.cli.files import FAITHFUL, MODEL, WHOLE, read, table
from tests.helpers import ROOT

SURVEY = "survey.xlsx --text best --text worst --subject who --name name --model model.fairsum"


@pytest.fixture
def small_chunks(monkeypatch):
    """A few batches in each chunk, and a few chunks in the table."""
    monkeypatch.setattr("skfairsum.io.tables.table._CHUNK_CHARACTERS", 2000)
    monkeypatch.setattr("skfairsum.review.copying.copier._BATCH_CHARACTERS", 1000)
    monkeypatch.setattr("skfairsum.review.copying.effective_n_jobs", lambda n_jobs: 2)


@pytest.fixture
def survey(run, small_chunks):
    """Twenty subjects of three rows each, far apart, with two columns of text."""
    texts = table().review
    rows = pd.DataFrame({"who": [f"{n % 20:03d}" for n in range(60)], "name": "Maria Doe"})
    rows["best"] = "  Maria is kind. " + texts[:60]
    rows["worst"] = [f"- {text}\r\n10/10" if n % 7 else None for n, text in enumerate(texts[100:])]
    rows.to_excel("survey.xlsx", index=False)
    return rows


def sha256(name):
    return hashlib.sha256(Path(name).read_bytes()).hexdigest()


def test_the_copy_holds_only_what_was_asked_for(run, model, small_chunks):
    run(f"summarize reviews.csv {MODEL} --out plain.csv")
    expected = list(model.transform(table().review))
    assert read("plain.csv").to_dict("list") == {"summary": expected}

    run(f"summarize reviews.csv {MODEL} --keep id --record fates.csv --n-jobs 2 --out copy.xlsx")
    assert read("copy.xlsx").to_dict("list") == {"id": list(table().id), "summary": expected}
    fates, explained = pd.read_csv("fates.csv"), model.explain(table().review).to_frame()
    assert list(fates.row - 1) == list(fates.source_row - 2) == list(explained.document)
    assert list(fates.kept) == list(explained.kept)


def test_a_row_without_text_keeps_its_place(run):
    Path("few.csv").write_text("id,review\n1,\n2,NA\n3,=1+1\n")
    assert "1 empty" in run(f"summarize few.csv {MODEL} {WHOLE} --out copy.csv")
    assert list(read("copy.csv").summary) == ["", "NA", "'=1+1"]


@pytest.mark.parametrize("options", ["", "--subject id --mean rating --page p.html --record r.csv"])
def test_a_header_alone_gives_a_header(run, options):
    table()[:0].to_csv("none.csv")
    assert "Wrote 0 rows" in run(f"summarize none.csv {MODEL} {options} --out copy.csv")
    assert list(read("copy.csv"))[-1] == "summary"


def test_length_and_marked_cuts(run, model):
    run(f"summarize reviews.csv {MODEL} --length 20 --mark-cuts --out copy.csv")
    changed = FairSumTransformer.load("model.fairsum").set_params(length=20, cut_marker="[…]")
    assert list(read("copy.csv").summary) == list(changed.transform(table().review))
    assert read("copy.csv").summary.str.contains("[…]", regex=False).all()


def test_criteria_add_to_the_models_own_and_replace_by_name(run):
    Path("old.toml").write_text(
        "always_drop.looks.pattern = 'hat'\nalways_drop.age.pattern = 'old'"
    )
    Path("new.toml").write_text(
        "always_drop.looks.pattern = 'tie'\nalways_keep.law.pattern = 'sue'"
    )
    run(f"fit reviews.csv {FAITHFUL} --always-drop accent --criteria old.toml --out model.fairsum")
    Path("few.csv").write_text("review\nA hat. A tie. So old. An accent. An old issue.\n")
    command = f"summarize few.csv {MODEL} {WHOLE} --out copy.csv"
    assert "replaces" not in run(f"{command} --criteria old.toml")
    assert list(read("copy.csv").summary) == ["A tie."]
    assert "new.toml replaces these of the always_drop criteria: 'looks'" in run(
        f"{command} --criteria new.toml"
    )
    assert list(read("copy.csv").summary) == ["A hat. An old issue."]


def test_a_name_goes_with_any_model(run):
    Path("few.csv").write_text("who,review\nMaria Doe,Maria is fair. Ask her.\n,Maria is late.\n")
    output = run(f"summarize few.csv {MODEL} {WHOLE} --name who --out copy.csv")
    assert list(read("copy.csv").summary) == ["This person is fair. Ask her.", "[name] is late."]
    assert "1 text had no name" in output


def test_a_model_fitted_with_names_never_goes_without(run):
    table().assign(first="Ann", last="Lee").to_csv("named.csv")
    run(f"fit named.csv {FAITHFUL} --scrub --name first --name last --out model.fairsum")
    Path("same.csv").write_text("last,first,review\nDoe,Maria,Maria is fair. Doe likes her job.\n")
    Path("other.csv").write_text("who,review\nMaria Doe,Maria is fair. Doe likes her job.\n")
    assert "--name" in run(f"summarize other.csv {MODEL} --out copy.csv", 1)
    for source in ("same.csv", "other.csv --name who"):
        run(f"summarize {source} {MODEL} {WHOLE} --out copy.csv")
        assert read("copy.csv").summary[0] == "This person is fair. This person likes their job."


def test_means_and_counts(run, monkeypatch):
    monkeypatch.setattr("skfairsum.io.tables.table._CHUNK_CHARACTERS", 1)
    rows = "who;stars;review\na;5;One.\nb;N/A;Two.\nA ;5;\na;0,5;Three.\n"
    Path("few.csv").write_text(rows)
    run(f"summarize few.csv {MODEL} {WHOLE} --subject who --mean stars --keep stars --out a.csv")
    assert read("a.csv").to_dict("list") == {
        "who": ["a", "b"],
        "stars": ["5; 0,5", "N/A"],
        "mean_stars": ["3.5", ""],
        "count_stars": ["3", "0"],
        "summary": ["One.\n\nThree.", "Two."],
    }


def test_several_columns_are_chosen_from_together(run, survey):
    run(f"summarize {SURVEY} --record record.csv --out two.csv")
    cells = survey.best.str.strip() + ("\n\n" + survey.worst).fillna("")
    survey.assign(review=cells).to_excel("joined.xlsx")
    run(f"summarize joined.xlsx {MODEL} --subject who --name name --record one.csv --out a.csv")
    record, copy = pd.read_csv("record.csv"), read("two.csv")
    assert list(record.kept) == list(pd.read_csv("one.csv").kept)
    assert list(copy) == ["who", "summary_best", "summary_worst"]
    for (row, column), sentences in record.groupby(["row", "source_column"]):
        summary = copy[f"summary_{column}"][row - 1]
        words = " ".join(sentences.sentence[sentences.kept]).replace("'-", "-").split()
        assert summary.replace("'-", "-").replace("- ", "").split() == [
            w for w in words if w != "-"
        ]
    for row in record.itertuples():
        assert row.original.removeprefix("'") in survey[row.source_column][row.source_row - 2]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_edited_record_overrides(run, survey, ending):
    run(f"summarize {SURVEY} --record record.{ending} --out before.csv")
    record = read(f"record.{ending}")
    kind = record.index[record.original == "Maria is kind."]
    record.loc[kind, "kept"] = ["yes" if who == "019" else "0" for who in record.subject[kind]]
    record.loc[kind[-1], "note"] = "-ask the dean"
    saved = record.drop(index=record.index[5::9].difference(kind)).sample(frac=1, random_state=0)
    saved.assign(subject=saved.subject.astype(int)).to_csv("edited.csv", sep=";", encoding="cp1252")

    command = f"summarize {SURVEY} --overrides edited.csv --record again.{ending}"
    run(f"{command} --out after.csv")
    assert list(read("after.csv").summary_best.str.count("is kind")) == [0] * 19 + [3]
    assert read("after.csv").summary_worst.equals(read("before.csv").summary_worst)
    run(f"summarize {SURVEY} --overrides again.{ending} --record last.xlsx --out last.csv")
    assert Path("last.csv").read_bytes() == Path("after.csv").read_bytes()
    assert read("last.xlsx").note[kind[-1]] == "-ask the dean"


@pytest.mark.parametrize("change", ["reworded", "removed"])
def test_a_stale_override_is_named_and_nothing_is_written(run, small_chunks, change):
    run(f"summarize reviews.csv {MODEL} --record record.csv --out copy.csv")
    record = pd.read_csv("record.csv")
    record.loc[len(record) - 1, "kept"] ^= True
    record.to_csv("edited.csv", index=False)
    rows = table()
    rows.loc[159, "review"] = rows.review[159].replace("e", "a")
    rows[: 159 if change == "removed" else None].to_csv("reviews.csv", index=False)
    outputs = "--record record.csv --page page.html --receipt receipt.json --out copy.csv"
    output = run(f"summarize reviews.csv {MODEL} --overrides edited.csv {outputs}", 1)
    assert f"Row {len(record) + 1} of edited.csv" in output
    assert record.sentence.iloc[-1] in output


def test_no_output_appears_if_the_last_one_fails(run, monkeypatch):
    def fail(*_, **__):
        raise OSError("The disk is full.")

    monkeypatch.setattr("skfairsum.review.copying.Receipt.finished", fail)
    outputs = "--record r.xlsx --page page.html --receipt receipt.json --out copy.xlsx"
    assert "disk is full" in run(f"summarize reviews.csv {MODEL} {outputs}", 1)


def test_the_receipt(run, survey):
    Path("criteria.toml").write_text("always_keep.misconduct.pattern = 'harass'")
    command = f"summarize {SURVEY} --length 40% --criteria criteria.toml"
    run(f"{command} --record record.csv --out draft.csv")
    record = pd.read_csv("record.csv")
    record[:2].assign(kept=~record.kept, note="A private note.").to_csv("edited.csv")
    receipts = []
    for _ in range(2):
        run(f"{command} --overrides edited.csv --receipt receipt.json --out copy.xlsx")
        receipts.append(json.loads(written := Path("receipt.json").read_text()))
    receipt = receipts[0]
    names = ("survey.xlsx", "model.fairsum", "edited.csv", "copy.xlsx")
    assert [*receipt["files"].values()] == [{"name": n, "sha256": sha256(n)} for n in names]
    assert receipt["files"] == receipts[1]["files"]
    assert receipt["counts"] == receipt["counts"] | {
        "input_rows": 60,
        "copy_rows": 20,
        "empty_summaries": 0,
        "sentences": len(record),
        "kept_sentences": record.kept[2:].sum() + (~record.kept[:2]).sum(),
        "overrides": 2,
        "edits": 0,
        "criteria": {"misconduct": 0},
    }
    assert receipt["settings"]["length"] == 0.4
    assert receipt["settings"]["scrubber"]["name_column"] == ["name"]
    assert "harass" in json.dumps(receipt["criteria"]["always_keep"])
    assert not [word for word in ("male", "Maria", "private", *record.sentence) if word in written]


def test_a_folders_hash_covers_its_files(run):
    table().to_parquet("notes", partition_cols=["gender"])
    run(f"summarize notes {MODEL} --receipt receipt.json --force --out copy.parquet")
    files = sorted(Path("notes").rglob("*.parquet"))
    lines = "".join(f"{sha256(file)}  {file.relative_to('notes').as_posix()}\n" for file in files)
    written = Path("receipt.json").read_text()
    assert hashlib.sha256(lines.encode()).hexdigest() in written
    assert "male" not in written


def test_the_page_shows_the_overrides_and_no_group(run, survey):
    run(f"summarize {SURVEY} --record record.csv --out copy.csv")
    record = pd.read_csv("record.csv")
    record[-1:].assign(kept=~record.kept, note="Asked for by the dean").to_csv("edited.csv")
    output = run(f"summarize {SURVEY} --overrides edited.csv --page page.html --out copy.csv")
    assert "Applied 1 override" in output
    page = Path("page.html").read_text("utf-8")
    assert all(text in page for text in ("survey.xlsx", "Maria is kind", "Asked for by the dean"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model reviews.csv", "not a skfairsum"),
        ("--model absent", "error: No such file or directory: absent"),
        ("--encoder .", "no tokenizer.json"),
        ("--model paper.fairsum --length 50%", "the paper rule has no length"),
        ("--alpha -1", "alpha must be"),
        ("--out a.doc", "kind of table"),
        ("--record a.csv", "would write over"),
        ("--receipt model.fairsum", "would write over"),
        ("--overrides reviews.csv", "'row'"),
        ("--page page.csv", "must end in .html"),
        ("--mean rating", "Add --subject"),
        ("--mean gender --subject id", "'gender'"),
        ("--keep Summary", "its own summary column"),
        ("--subject review", "both --text and --subject"),
        ("--name review", "both --text and --name"),
        *(
            (f"--scheduler inproc://unused {flag} x.html", f"Leave out {flag}")
            for flag in ("--page", "--overrides", "--subject", "--mean", "--encoding")
        ),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, options, message):
    shutil.copy(ROOT / "tests/frozen/release-1/paper.fairsum", ".")
    assert message in run(f"summarize reviews.csv {MODEL} --out a.csv {options}", 1)
