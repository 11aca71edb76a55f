import io
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from skfairsum import FairSumTransformer
from skfairsum.cli import main
from skfairsum.datasets import make_evaluations, make_inspections

COLUMNS = "--text review --decision rating --sensitive gender"


def table():
    texts, ratings, gender = make_evaluations(160, random_state=0)
    ids = [f"{number:04d}" for number in range(160)]
    return pd.DataFrame({"id": ids, "review": texts, "rating": ratings, "gender": gender})


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, balanced):
    """Runs a command in a folder that has reviews.csv and model.fairsum, and gives its output."""
    monkeypatch.chdir(tmp_path)
    table().to_csv("reviews.csv", index=False)
    balanced.save("model.fairsum")

    def run(command, status=0):
        found = main(shlex.split(command))
        output = capsys.readouterr()
        assert found == status, output.err
        return output.out + output.err

    return run


def read(name):
    return pd.read_csv(name, dtype=str, keep_default_na=False)


def test_demo(run):
    output = run("demo")
    assert all(word in output for word in ("DROPPED", "kept", "Leakage", "MAE", "synthetic"))
    assert "<h2>Verdict</h2>" in Path("skfairsum-demo.html").read_text("utf-8")


def test_fit_is_the_librarys_fit_whatever_the_file(run):
    run(f"fit reviews.csv {COLUMNS} --selection balanced --alpha 2 --seed 3 --out clean.fairsum")
    messy = table().rename(columns={"review": " Review", "gender": "GENDER"})
    messy.loc[::7, "GENDER"] = messy.GENDER[::7].str.upper() + " "
    content = "Spring export\n\n" + messy.to_csv(index=False, sep=";", decimal=",")
    Path("messy.csv").write_text(content, "utf-16")
    run(f"fit messy.csv {COLUMNS} --selection balanced --alpha 2 --seed 3 --out messy.fairsum")
    assert Path("messy.fairsum").read_bytes() == Path("clean.fairsum").read_bytes()

    clean = table()
    expected = FairSumTransformer(2, selection="balanced", random_state=3)
    summaries = expected.fit_transform(clean.review, clean.rating, clean.gender)
    assert FairSumTransformer.load("clean.fairsum").transform(clean.review).equals(summaries)


def test_the_copy_holds_only_what_was_asked_for(run, balanced, monkeypatch):
    monkeypatch.setattr("skfairsum.tables.table._CHUNK_CHARACTERS", 9000)
    command = "summarize reviews.csv --text review --model model.fairsum"
    run(f"{command} --out plain.csv")
    expected = list(balanced.transform(table().review))
    assert read("plain.csv").to_dict("list") == {"summary": expected}

    run(f"{command} --keep id --record fates.csv --n-jobs 2 --out copy.xlsx")
    copy = pd.read_excel("copy.xlsx", dtype=str, keep_default_na=False)
    assert copy.to_dict("list") == {"id": list(table().id), "summary": expected}
    fates, explained = pd.read_csv("fates.csv"), balanced.explain(table().review).to_frame()
    assert list(fates.row - 1) == list(explained.document)
    assert list(fates.kept) == list(explained.kept)


def test_a_row_without_text_keeps_its_place(run):
    Path("few.csv").write_text("id,review\n1,\n2,NA\n3,=1+1\n")
    run("summarize few.csv --text review --model model.fairsum --alpha 0 --out copy.csv")
    assert list(read("copy.csv").summary) == ["", "NA", "'=1+1"]


def test_a_model_remembers_its_scrubbing_and_policy(run):
    run(f"fit reviews.csv {COLUMNS} --scrub --always-drop shoes --alpha 0 --out scrubbing.fairsum")
    Path("new.csv").write_text("review\nShe is fair. Nice shoes.\n")
    run("summarize new.csv --text review --model scrubbing.fairsum --out copy.csv")
    assert list(read("copy.csv").summary) == ["This person is fair."]


def test_subjects_are_merged(run):
    pd.concat([table(), table().assign(rating=1.0, review="Late.")]).to_csv("rows.csv")
    output = run(f"fit rows.csv {COLUMNS} --subject id --alpha 0 --out merged.fairsum")
    assert "Merged 320 rows into 160 subjects" in output
    assert f"mean {(table().rating.mean() + 1) / 2:.3f}" in output
    run("summarize rows.csv --text review --subject id --model merged.fairsum --out copy.csv")
    expected = {"id": list(table().id), "summary": list(table().review + "\n\nLate.")}
    assert read("copy.csv").to_dict("list") == expected


def test_a_subject_with_two_groups_is_an_error(run):
    pd.concat([table(), table()[:1].assign(gender="other")]).to_csv("rows.csv")
    output = run(f"fit rows.csv {COLUMNS} --subject id --out new.fairsum", 1)
    assert "Subject '0000' has more than one group" in output


def test_audit_reports_the_rows_it_leaves_out(run):
    holed = table()
    holed.loc[:2, "rating"], holed.loc[5, "gender"] = np.nan, " "
    holed.to_excel("holed.xlsx", index=False)
    output = run(f"audit holed.xlsx {COLUMNS} --scrub --no-samples --out report.html")
    assert "3 rows with no rating (row 2, 3, 4)" in output
    assert "1 row with no gender (row 7)" in output
    assert "Sample texts" not in Path("report.html").read_text("utf-8")


def test_a_verdict_prints_in_any_locale(run, monkeypatch):
    table().assign(gender=["Métis"] * 20 + ["other"] * 140).to_csv("names.csv")
    monkeypatch.setattr(
        "sys.stdout", io.TextIOWrapper(shown := io.BytesIO(), "ascii", write_through=True)
    )
    run(f"audit names.csv {COLUMNS} --out report.json")
    assert b"M\\xe9tis" in shown.getvalue()


def test_audit_of_classes_as_json(run):
    columns = zip(("notes", "result", "area"), make_inspections(200, random_state=0), strict=True)
    pd.DataFrame(dict(columns)).to_parquet("reports.parquet")
    run(
        "audit reports.parquet --text notes --decision result --sensitive area "
        "--pos-label pass --out report.json"
    )
    document = json.loads(Path("report.json").read_text())
    assert document["settings"]["pos_label"] == "Pass"
    assert "false_pass_rate_gap" in document["figures"]["FairSum"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"fit absent.csv {COLUMNS} --out m", "no file absent.csv"),
        (f"fit reviews.csv {COLUMNS} --text notes --out m", "'id', 'review', 'rating', 'gender'"),
        (f"fit reviews.csv {COLUMNS} --alpha -1 --out m", "alpha must be"),
        (f"fit reviews.csv {COLUMNS} --out ./reviews.csv", "would write over"),
        (f"fit reviews.csv {COLUMNS} --out absent/m", "does not exist"),
        (f"audit reviews.csv {COLUMNS} --out report.pdf", ".html or .json"),
        ("summarize reviews.csv --text review --model reviews.csv --out a.csv", "not a skfairsum"),
        ("summarize reviews.csv --text review --model absent --out a.csv", "absent"),
        ("summarize reviews.csv --text review --model model.fairsum --out a.doc", "kind of table"),
        (
            "summarize reviews.csv --text review --model model.fairsum --out a.csv --record a.csv",
            "would write over",
        ),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, command, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    errors = [line for line in run(command, 1).splitlines() if not line.startswith("Read ")]
    assert len(errors) == 1
    assert message in errors[0]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
