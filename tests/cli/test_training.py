"""`fit` and `audit`."""

import io
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from skfairsum import FairSumTransformer
from skfairsum._core.limits import MAX_SENTENCES
from skfairsum.cli import main
from skfairsum.cli.arguments import RULE_NAMES, parse
from skfairsum.datasets import make_evaluations, make_inspections
from skfairsum.encoders import OnnxEncoder
from skfairsum.rules.registry import RULES
from tests.audits import quick_attacker  # noqa: F401
from tests.cli.files import COLUMNS, FAITHFUL, MODEL, WHOLE, read, table


def fitted(run, options, file="reviews.csv"):
    run(f"fit {file} {FAITHFUL} {options} --out new.fairsum")
    return FairSumTransformer.load("new.fairsum")


def audited(run, command):
    run(f"audit {command} --out report.json")
    return json.loads(Path("report.json").read_text())


def test_the_parser_knows_every_rule():
    assert sorted(RULE_NAMES) == sorted(RULES)


@pytest.mark.usefixtures("brief_training")
def test_fit_is_the_librarys_fit_whatever_the_file(run):
    options = f"{COLUMNS} --selection balanced --alpha 2 --seed 3 --criteria none --no-scrub"
    run(f"fit reviews.csv {options} --out clean.fairsum")
    messy = table().rename(columns={"review": " Review", "gender": "GENDER"})
    messy.loc[::7, "GENDER"] = messy.GENDER[::7].str.upper() + " "
    content = "Spring export\n\n" + messy.to_csv(index=False, sep=";", decimal=",")
    Path("messy.csv").write_text(content, "utf-16")
    run(f"fit messy.csv {options} --out messy.fairsum")
    assert Path("messy.fairsum").read_bytes() == Path("clean.fairsum").read_bytes()

    clean = table()
    expected = FairSumTransformer(2, selection="balanced", scrubber=None, random_state=3)
    summaries = expected.fit(clean.review, clean.rating, clean.gender).transform(clean.review)
    assert FairSumTransformer.load("clean.fairsum").transform(clean.review).equals(summaries)


@pytest.mark.parametrize(
    ("text", "length"), [("50%", 0.5), ("0.5", 0.5), ("50", 50), ("100%", 1.0), ("33.3%", 0.333)]
)
def test_a_length_is_a_share_or_a_number_of_words(text, length):
    found = parse(["fit", "a.csv", *COLUMNS.split(), "--out", "m", "--length", text]).length
    assert (found, type(found)) == (length, type(length))


@pytest.mark.parametrize("text", ["1", "0", "0%", "150%", "1.5", "50.0", "half", "nan"])
def test_an_unclear_length_is_refused(text, capsys):
    with pytest.raises(SystemExit):
        main(["fit", "a.csv", *COLUMNS.split(), "--out", "m", "--length", text])
    assert "such as 50%" in capsys.readouterr().err


def test_length_and_min_sentences(run):
    texts = table().review
    assert fitted(run, "--length 10").explain(texts).to_frame().kept.mean() < 0.25
    sentences = fitted(run, "--length 10 --min-sentences 4").explain(texts).to_frame()
    assert sentences.groupby("document").kept.sum().min() == 4


def test_max_leakage_saves_the_length_that_it_found(run):
    output = run(f"fit reviews.csv {FAITHFUL} --max-leakage 0.75 --out new.fairsum")
    length, bound = re.search(r"Chose --length (\d+)%.* at most ([\d.]+)", output).groups()
    assert FairSumTransformer.load("new.fairsum").length == int(length) / 100
    assert 0.5 < float(bound) <= 0.75


def test_language(run):
    text = ["Die Prüfung am 3. Oktober war fair."]
    assert len(fitted(run, "").explain(text).to_frame()) == 2
    assert len(fitted(run, "--language de").explain(text).to_frame()) == 1


def test_encoder(run, minilm):
    shutil.copytree(minilm._files()[0].parent, "here")
    table()[:40].to_csv("few.csv")
    assert isinstance(fitted(run, "--encoder here", "few.csv").encoder_, OnnxEncoder)
    Path("here").rename("moved")
    command = "summarize few.csv --text review --model new.fairsum --out copy.csv"
    run(command, 1)
    run(f"{command} --encoder moved")


def test_task(run):
    table().round().to_csv("stars.csv")
    assert fitted(run, "", "stars.csv").task_ == "regression"
    assert list(fitted(run, "--task classification", "stars.csv").classes_) == list("12345")
    table().assign(rating=lambda rows: rows.rating.gt(3) + 0).to_csv("passes.csv")
    assert fitted(run, "", "passes.csv").task_ == "classification"
    assert fitted(run, "--task regression", "passes.csv").task_ == "regression"


def test_sheet(run):
    with pd.ExcelWriter("terms.xlsx") as book:
        table()[:100].to_excel(book, sheet_name="Spring")
        table()[100:].to_excel(book, sheet_name="Fall")
    assert "--sheet" in run(f"fit terms.xlsx {FAITHFUL} --out m", 1)
    assert "Read 100 texts" in run(f"fit terms.xlsx {FAITHFUL} --sheet Spring --out m")
    assert "Wrote 60 rows" in run(f"summarize terms.xlsx {MODEL} --sheet fall --out a.csv")


def test_encoding(run):
    rows = table().assign(id="Łukasz", gender=["żeńska", "męska"] * 80)
    rows.to_csv("polish.csv", index=False, encoding="cp1250")
    assert "męska 80" in run(f"fit polish.csv {FAITHFUL} --encoding cp1250 --out m")
    run(f"summarize polish.csv {MODEL} --encoding cp1250 --keep id --out copy.csv")
    assert set(read("copy.csv").id) == {"Łukasz"}


def test_a_plain_fit_is_for_people_to_read(run):
    rows = table()
    pronouns = rows.gender.map({"female": " She is on time.", "male": " He is on time."})
    rows.assign(review=rows.review + pronouns).to_csv("pronouns.csv")
    text = f"{rows.review[0]} She was drunk at the exam. {rows.review[1]}"
    run(f"fit pronouns.csv {COLUMNS} --length 5 --out new.fairsum")
    model = FairSumTransformer.load("new.fairsum")
    assert model.selection == "faithful"
    assert "They were drunk at the exam." in model.transform([text])[0]
    bare = fitted(run, "--no-scrub --criteria none", "pronouns.csv")
    assert (bare.scrubber_, bare.always_keep) == (None, None)
    rows.assign(
        review=rows.review.str.replace(r"(?i)\b(s?he|h(er|im|is))\b", "", regex=True)
    ).to_csv("none.csv")
    assert fitted(run, "", "none.csv").scrubber_ is None


def test_a_model_remembers_its_scrubbing_and_criteria(run):
    Path("criteria.toml").write_text("[always_drop.family]\npattern = 'husband'")
    fitted(run, "--scrub --always-drop shoes --always-keep kick --criteria criteria.toml")
    text = "She is fair. Nice shoes. Kicked me with her shoes. Her husband came."
    Path("new.csv").write_text(f"review\n{text}\n")
    run(f"summarize new.csv --text review --model new.fairsum {WHOLE} --out copy.csv")
    assert list(read("copy.csv").summary) == ["This person is fair. Kicked me with their shoes."]


def test_fit_and_summarize_merge_a_subject_alike(run):
    unrated = table().assign(rating=np.nan, gender="", review="Never rated.")
    unwritten = table().assign(rating=1.0, review=" ", id=table().id + " ")
    pd.concat([table(), unrated, unwritten]).to_csv("rows.csv")
    merged = table().assign(
        review=table().review + "\n\nNever rated.", rating=(table().rating + 1) / 2
    )
    merged.to_csv("merged.csv")
    assert "Merged 480 rows into 160" in run(f"fit rows.csv {FAITHFUL} --subject id --out a")
    run(f"fit merged.csv {FAITHFUL} --out b")
    assert Path("a").read_bytes() == Path("b").read_bytes()
    run(f"summarize rows.csv {MODEL} --subject id {WHOLE} --keep review --force --out copy.csv")
    expected = merged[["id", "review"]].assign(summary=merged.review)
    assert read("copy.csv").to_dict("list") == expected.to_dict("list")


def test_several_text_columns_are_one_text(run):
    rows = table().assign(more=make_evaluations(160, random_state=1)[0])
    rows.to_csv("two.csv")
    rows.assign(review=rows.review + "\n\n" + rows.more).to_csv("one.csv")
    run(f"fit two.csv {FAITHFUL} --text more --out a")
    run(f"fit one.csv {FAITHFUL} --out b")
    assert Path("a").read_bytes() == Path("b").read_bytes()


def test_a_subjects_different_classes_stay_apart(run):
    rows = table().assign(id=np.arange(160) // 2, rating=["pass", "fail"] * 80)
    rows.assign(gender=rows.groupby("id").gender.transform("first")).to_csv("rows.csv")
    output = run(f"audit rows.csv {FAITHFUL} --subject id --out report.json")
    assert "rows are not merged" in output
    assert "Read 160 texts" in output


@pytest.mark.parametrize(("header", "n_values"), [("number", 160), ("Staff ID", 40)])
def test_numeric_ids_are_no_ratings(run, header, n_values):
    table().assign(**{header: np.arange(160) % n_values}).to_csv("ids.csv")
    command = f"fit ids.csv {FAITHFUL} --decision '{header}' --out m"
    assert f"{header!r} seems to hold ids" in run(command, 1)
    run(f"{command} --task regression")


def test_a_subject_with_two_groups_is_an_error(run):
    pd.concat([table(), table()[:1].assign(gender="other")]).to_csv("rows.csv")
    output = run(f"fit rows.csv {COLUMNS} --subject id --out new.fairsum", 1)
    assert "Subject '0000' has more than one group" in output


@pytest.mark.parametrize("command", [f"fit {FAITHFUL}", f"audit {FAITHFUL}", f"summarize {MODEL}"])
@pytest.mark.parametrize(("merging", "named"), [("", "in row 152"), ("--subject id", "id '0150'")])
def test_a_limit_names_the_users_own_row_or_subject(run, command, merging, named):
    rows = table()
    rows.loc[3, "rating"], rows.loc[150, "review"] = np.nan, "No! " * (MAX_SENTENCES + 1)
    rows.to_csv("long.csv", index=False)
    output = run(f"{command} long.csv {merging} --out out.json{'l' * command.startswith('s')}", 1)
    assert named in output
    assert f"limit of {MAX_SENTENCES:,}" in output


def test_audit_reports_the_rows_it_leaves_out(run):
    holed = table()
    holed.loc[:2, "rating"], holed.loc[5, "gender"] = np.nan, " "
    holed.rename(columns={"gender": "Sex at hire"}).to_excel("holed.xlsx", index=False)
    options = FAITHFUL.replace("gender", "'Sex at hire'")
    output = run(f"audit holed.xlsx {options} --scrub --out report.html")
    assert "3 rows with no rating (row 2, 3, 4)" in output
    assert "1 row with no Sex at hire (row 7)" in output
    page = Path("report.html").read_text("utf-8")
    assert "holed.xlsx" in page
    assert "Sex at hire" in page
    assert not re.search(r"Sample texts|row \d+", page)
    run(f"audit holed.xlsx {options} --samples --out report.html")
    assert re.search(r"row \d+", Path("report.html").read_text("utf-8"))


def test_a_verdict_prints_in_any_locale(run, monkeypatch):
    table().assign(gender=["Métis"] * 20 + ["other"] * 140).to_csv("names.csv")
    monkeypatch.setattr(
        "sys.stdout", io.TextIOWrapper(shown := io.BytesIO(), "ascii", write_through=True)
    )
    run(f"audit names.csv {FAITHFUL} --out report.json")
    assert b"M\\xe9tis" in shown.getvalue()


def test_audit_of_classes_as_json(run):
    columns = zip(("notes", "result", "area"), make_inspections(90, random_state=0), strict=True)
    reports = pd.DataFrame(dict(columns))
    reports.loc[::3, "result"] = "Closed"
    reports.assign(area=reports.area == "White").to_parquet("reports.parquet")
    report = audited(
        run,
        "reports.parquet --text notes --decision result --sensitive area --selection faithful "
        "--pos-label pass --neg-label fail",
    )
    assert (report["settings"]["pos_label"], report["settings"]["neg_label"]) == ("Pass", "Fail")
    assert "false_pass_rate_gap" in report["figures"]["FairSum"]


def test_audit_of_a_saved_model(run):
    table().assign(name="Ann").to_csv("named.csv")
    fitted(run, "--length 20% --name name", "named.csv")
    texts, ratings, gender = make_evaluations(60, random_state=1)
    rows = pd.DataFrame({"review": texts, "rating": ratings, "gender": gender, "name": "Bo"})
    rows.to_csv("next.csv")
    for option, share in (("", 0.2), ("--length 60%", 0.6)):
        report = audited(run, f"next.csv {COLUMNS} --model new.fairsum {option}")
        assert report["figures"]["FairSum"]["words_kept"] == pytest.approx(share, abs=0.07)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"fit absent.csv {COLUMNS} --out m", "no file absent.csv"),
        (f"fit reviews.csv {COLUMNS} --text notes --out m", "'id', 'review', 'rating', 'gender'"),
        (f"fit reviews.csv {COLUMNS} --role nurse --no-scrub --out m", "Leave out --role"),
        (f"fit reviews.csv {COLUMNS} --alpha -1 --out m", "alpha must be"),
        (
            f"fit reviews.csv {COLUMNS} --selection paper --length 50% --out m",
            "the paper rule has no length",
        ),
        (
            f"fit reviews.csv {COLUMNS} --selection paper --max-leakage 0.7 --alpha 1 --out m",
            "chooses the alpha",
        ),
        (f"fit reviews.csv {FAITHFUL} --max-leakage 0.7 --length 9 --out m", "chooses the length"),
        (f"fit reviews.csv {FAITHFUL} --max-leakage 0.5 --out m", "best bound"),
        (f"fit reviews.csv {COLUMNS} --encoder . --out m", "no tokenizer.json"),
        (f"fit reviews.csv {COLUMNS} --criteria absent.toml --out m", "absent.toml"),
        (f"fit reviews.csv {COLUMNS} --out ./reviews.csv", "would write over"),
        (f"fit absent.csv {COLUMNS} --out absent/m", "does not exist"),
        (f"fit reviews.csv {COLUMNS} --decision Review --out m", "both --text and --decision"),
        (f"fit reviews.csv {COLUMNS} --sensitive review --out m", "both --text and --sensitive"),
        (f"fit reviews.csv {COLUMNS} --decision gender --out m", "both --decision and --sensitive"),
        (f"fit reviews.csv {COLUMNS} --decision id --out m", "column 'id'"),
        (f"fit reviews.csv {COLUMNS} --sensitive id --out m", "column 'id'"),
        (
            f"fit reviews.csv {COLUMNS.replace('review', 'id')} --decision review --out m",
            "'review'",
        ),
        (f"audit reviews.csv {COLUMNS} --out report.pdf", ".html or .json"),
        (
            f"audit reviews.csv {COLUMNS} --model model.fairsum --selection=paper --out a.json",
            "Leave out --selection",
        ),
        (
            f"audit reviews.csv {COLUMNS} --model model.fairsum --scrub --out a.json",
            "Leave out --scrub",
        ),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, command, message):
    assert message in run(command, 1)
