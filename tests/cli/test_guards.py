"""Under default settings nothing leaks, is lost or is miscounted."""

import json
from pathlib import Path

import pandas as pd
import pytest

from skfairsum import Redactor, read_texts, write_copy
from tests.cli.files import COLUMNS, MODEL, WHOLE, read

REDACT = "redact in.csv --text review"
CODED = f"{REDACT} --subject id --name name --key key.csv"
LETTERS = "redact letters --text text"


def table(**columns):
    n_rows = max(len(cells) for cells in columns.values() if isinstance(cells, list))
    pd.DataFrame({"review": "Fair."} | columns, range(n_rows)).to_csv("in.csv", index=False)


def letters(*paths):
    for path in (Path("letters", name) for name in paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Wrote {len(str(path))} papers.")


def test_force_turns_a_refusal_into_a_warning_and_the_receipt_says_so(run):
    table(id=["a", "a"], name=["Tessa Quill", "Owen Marsh"])
    command = f"{CODED} --receipt receipt.json --out a.csv"
    assert "(row 2, 3): 'Tessa Quill', 'Owen Marsh'. Give" in run(command, 1)
    assert "warning: There is more than one name" in run(f"{command} --force")
    receipt = Path("receipt.json").read_text()
    assert json.loads(receipt)["forced"] == ["an id with two names"]
    assert "Quill" not in receipt
    with pytest.raises(ValueError, match="force=True"):
        read_texts("in.csv", text="review", subject="id", name="name")
    with pytest.warns(UserWarning, match="more than one name"):
        write_copy(
            Redactor(), "in.csv", "b.csv", text="review", subject="id", name="name", force=True
        )


@pytest.mark.parametrize(
    ("ids", "names", "message"),
    [
        (["a", "a"], ["Tessa Quill", "O. Quill"], "more than one name"),
        (["1.2E+15", "1.2E+15"], "", "rounded the id '1.2E+15' (row 2, 3)"),
        (["1234567890123450000", "1234567890123460000"], "", "rounded"),
        (["Unknown", "b", "unknown"], "", "several people"),
        (["0", "4711", "0"], "", "several people"),
        (["007", "7"], "", "may be one person"),
        (["Tessa Müller", "Dr. Muller, Tessa"], "", "may be one person"),
        (["a", ""], "Tessa Quill", "Fill in the id"),
        (["a", "", "", "b", ""], "", "Fill the column down"),
    ],
)
def test_nobody_is_merged_or_split(run, ids, names, message):
    table(id=ids, name=names)
    assert message in run(f"{CODED} --out a.csv", 1)


@pytest.mark.parametrize(
    ("ids", "names", "n_subjects"),
    [
        (["a"] * 4, ["William Vole", "Vole, Bill", "Dr. W. Vole", ""], 1),
        (["0", "0", "1"], "", 2),
        (["NA", "NA"], "Nadia Ali", 1),
        (["007", "7"], ["Tessa Quill", "Owen Marsh"], 2),
        (["a", "b"], "Owen Marsh", 2),
        (["a", "", "b"], "", 3),
        (["王伟", "王薇"], "", 2),
    ],
)
def test_an_ordinary_file_goes_through(run, ids, names, n_subjects):
    table(id=ids, name=names)
    run(f"{CODED} --out a.csv")
    assert len(read("a.csv")) == n_subjects


@pytest.mark.parametrize(
    ("paths", "column"),
    [
        (["Tessa Quill/2023/a.txt", "Tessa Quill/2024/b.txt"], "folder_1"),
        (["Physics/Tessa Quill/a.txt", "Law/Tessa Quill/b.txt"], "folder_2"),
        (["2023/Tessa Quill.txt", "2024/Tessa Quill.txt"], "file"),
        (["Physics/Tessa Quill.txt", "Chemistry/Tessa Quill.txt"], "file"),
    ],
)
def test_a_year_or_a_department_is_no_subject(run, paths, column):
    letters(*paths)
    assert column in run(f"{LETTERS} --subject folder --key key.csv --out a.csv", 1)
    run(f"{LETTERS} --subject {column} --key key.csv --out a.csv")
    assert list(read("key.csv").subject) == ["Tessa Quill"]


def test_a_mean_counts_each_rating_once_and_no_code(run):
    table(id="a", rating=[4, 5, -999])
    pd.DataFrame({"id": ["a"], "score": [3]}).to_csv("roster.csv", index=False)
    run(f"{REDACT} --subject id --roster roster.csv --mean rating score --out a.csv")
    assert list(pd.read_csv("a.csv").iloc[0, 1:5]) == [4.5, 2, 3, 1]


def test_a_forced_refusal_is_said_though_the_file_is_read_twice(run):
    letters("Quill/a.txt", "Quill/b.rtf")
    command = f"{LETTERS} --name folder --receipt receipt.json --out a.csv"
    assert "b.rtf" in run(command, 1)
    assert run(f"{command} --force").count("b.rtf") == 1


def test_a_pattern_that_cannot_match_is_refused(run):
    table(id=["a"])
    assert "always_drop" in run(f"{REDACT} --always-drop '\x08hot\x08' --out a.csv", 1)


def test_subjects_that_are_names_count_as_told(run):
    table(who=["Rose Quill"], review="Quill is great.")
    assert "--key gives" in run(f"{REDACT} --subject who --out a.html", 1)
    run(f"{REDACT} --subject who --key key.csv --out a.csv")
    assert list(read("a.csv").summary) == ["The person is great."]


def test_the_names_that_read_texts_was_given_go(run):
    table(name=["Tessa Quill"], review="Quill is fair.")
    texts = read_texts("in.csv", text="review", name="name")["review"].str.strip()
    assert list(Redactor().transform(texts)) == ["The person is fair."]


@pytest.mark.parametrize("out", ["a.csv", "a.html"])
@pytest.mark.parametrize("command", ["redact", f"summarize --model model.fairsum {WHOLE}"])
def test_no_told_name_or_id_is_handed_on(run, command, out):
    table(
        id=["E20417", "CHEM-17"],
        name=["Tessa Quill", "Owen Marsh"],
        review=["Staff e20417 was late, as was chem 17.", "Ask Quill about case 20417."],
        What_did_Tessa_Quill_do="Had 17 students.",
        mentor=["Owen Marsh", "nobody"],
    )
    texts = "--text review --text What_did_Tessa_Quill_do --subject id --name name"
    run(f"{command} in.csv {texts} --keep mentor --key key.csv --out {out}")
    copy = Path(out).read_text("utf-8").lower()
    assert not [word for word in ("quill", "tessa", "marsh", "20417", "chem") if word in copy]
    assert all(words in copy for words in ("was late", "had 17 students", "nobody"))


def test_the_rosters_other_people_are_told_too(run):
    table(id=["a"], review="Better than vasko, or T2.")
    roster = {"id": ["a", "T2"], "name": ["Tessa Quill", "Owen Vasko"]}
    pd.DataFrame(roster).to_csv("roster.csv", index=False)
    run(f"{CODED} --roster roster.csv --out a.csv")
    assert list(read("a.csv").summary) == ["Better than [Person 2], or [id]."]


def test_a_streamed_row_loses_the_name_of_a_later_one(run, monkeypatch):
    monkeypatch.setattr("skfairsum.io.tables.table._CHUNK_CHARACTERS", 1)
    table(name=["Tessa Quill", "Owen Vasko"], review=["Better than vasko.", "Fair."])
    run(f"summarize in.csv {MODEL} {WHOLE} --name name --out a.csv")
    assert read("a.csv").summary[0] == "Better than [name]."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--keep email --out a.csv", "--keep email would put the person's name or id"),
        ("--keep name --out a.docx", "--keep name would put"),
        ("--keep first --out a.csv", "--keep first would put"),
        ("--keep title --out a.csv", "the group in the copy"),
        ("--keep aside --out a.csv", "the group in the copy"),
        ("--out quill.csv", "file name"),
        ("--cite room --out a.csv", "--cite would put"),
        ("--cite id --out a.csv", "would undo the key"),
        ("--out 'on Jo Quill.docx'", "file name"),
        ("--keep unit --out a.csv", None),
    ],
)
def test_a_cell_or_a_file_name_that_tells_who_it_is(run, options, message):
    cells = {"email": "tquill@uni.example", "room": "office of chem 17", "unit": "Chem 2017"}
    table(id=["CHEM-17"], name="Jo Quill", first="Jo", title="Ms", aside="Ask her.", **cells)
    assert (message or "Wrote") in run(f"{CODED} {options}", int(bool(message)))


def test_a_short_id_tells_only_where_it_is_no_chance(run):
    table(id=[2023, 2024, 2025], name="", year=2024, login=["u-2023", "u-2024", "u-2025"])
    run(f"{CODED} --keep year --out a.csv")
    assert "--keep login would put" in run(f"{CODED} --keep login --out a.csv", 1)


def test_python_has_the_last_check_too(run, model):
    table(id=["E20417"], name="Tessa Quill", review="Quill, or E20417, is fair.")
    model = model._for_file([]).set_params(scrubber=None, length=1.0, alpha=0)
    explanation = model.explain(
        read_texts("in.csv", text="review", subject="id", name="name").review
    )
    explanation.to_document("a.html", key="key.csv")
    assert "[name], or [id], is fair." in Path("a.html").read_text("utf-8")
    named = model.explain(read_texts("in.csv", text="review", subject="name").review)
    with pytest.raises(ValueError, match="--subject would put"):
        named.to_document("a.html")


def test_a_late_document_changes_nobodys_code(run):
    letters("bb.txt")
    run(f"{LETTERS} --key key.csv --out before.csv")
    letters("a.txt")
    run(f"{LETTERS} --key key.csv --out after.csv")
    assert read("before.csv").to_dict("records")[0] in read("after.csv").to_dict("records")


def test_an_older_key_of_documents_holds_until_one_is_added(run):
    letters("b.txt")
    Path("key.csv").write_text("code,subject\nB2BC3C,row 1\n")
    run(f"{LETTERS} --key key.csv --out a.csv")
    assert list(read("a.csv").code) == ["B2BC3C"]
    letters("a.txt")
    assert "by their order" in run(f"{LETTERS} --key key.csv --out a.csv", 1)


def test_a_key_of_rows_notices_that_they_moved(run):
    for reviews, status in ((["One."], 0), (["One.", "Two."], 0), (["New.", "One.", "Two."], 1)):
        table(review=reviews)
        said = run(f"{REDACT} --key key.csv --out a.csv", status)
    assert "other texts in row 2, 3" in said


@pytest.mark.parametrize(
    "command",
    [
        f"{REDACT} --force --out key.xlsx",
        f"{REDACT} --record key.xlsx --out a.csv",
        f"{REDACT} --receipt key.xlsx --out a.csv",
        f"fit reviews.csv {COLUMNS} --out key.xlsx",
    ],
)
def test_no_output_goes_over_a_key(run, command):
    table(subject=["Law"])
    for _ in range(2):  # this copy has the columns code and subject too
        run(f"{REDACT} --keep subject --key key.xlsx --out a.csv")
    assert "is a key" in run(command, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda record: record.assign(kept="FALSE"),
        lambda record: record.assign(sentence="Taught well."),
        lambda record: record.assign(note="Ask the dean."),
        lambda record: record.assign(mine="Ask the dean."),
        lambda record: record.replace("algebra", "[course]", regex=True),
    ],
)
@pytest.mark.parametrize("outputs", ["--record record.csv --out a.csv", "--out record.csv"])
def test_edits_are_not_written_over(run, change, outputs):
    table(review=["She taught algebra well. =1+1"])
    for _ in range(2):
        run(f"{REDACT} --record record.csv --out a.csv")
    change(read("record.csv")).to_csv("record.csv", index=False)
    assert "record.csv holds edits (row 2" in run(f"{REDACT} {outputs}", 1)


def test_a_record_of_the_same_overrides_is_replaced(run):
    table(review=["She taught algebra well. She is fair."])
    run(f"{REDACT} --record first.csv --out a.csv")
    edited = read("first.csv")[1:].assign(sentence="Fair.", note="Shorter.", checked=True)
    edited.to_csv("first.csv", index=False)
    for _ in range(2):
        run(f"{REDACT} --overrides first.csv --record second.xlsx --out a.csv")
    assert list(read("second.xlsx").note) == ["", "Shorter."]
