import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from skfairsum._core.guards import forcing
from skfairsum.io.tables.values import is_missing, label_key
from skfairsum.review.key import Entry, open_key

ENDINGS = [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet", ".csv.gz"]
AWKWARD = ["007", "7", "=1+1", "'=1", "-", "code", "subject", "Total", "a\nb", 'a"b', "1e5"]
SUBJECTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=6)


def coded(path, subjects):
    with open_key(path) as key:
        return key.codes([*map(Entry, subjects)])


@settings(max_examples=60)
@given(SUBJECTS, SUBJECTS, st.sampled_from(ENDINGS))
@example([], ["Lee"], ".jsonl")
def test_codes_last_and_are_one_to_one(first, later, ending):
    first, later = ([name for name in names if not is_missing(name)] for names in (first, later))
    with TemporaryDirectory() as folder, forcing(True), warnings.catch_warnings(action="ignore"):
        path = Path(folder) / f"key{ending}"
        old = coded(path, first)
        new = coded(path, later + first)
        assert new[len(later) :] == old
        assert coded(path, later + first) == new
    pairs = set(zip(map(label_key, later + first), new, strict=True))
    assert len(pairs) == len(dict(pairs)) == len(set(new))


def test_codes_are_random_and_shuffle(tmp_path):
    subjects = [f"person {n}" for n in range(3000)]
    one, other = (coded(tmp_path / name, subjects) for name in ("a.csv", "b.csv"))
    assert len(set(one)) == len(subjects)
    assert sum(a == b for a, b in zip(one, other, strict=True)) < 5
    assert all(re.fullmatch(r"([^\WAEIOU\d]\d[^\WAEIOU\d]){2}", code) for code in one)
    assert abs(pd.Series(one).rank().corr(pd.Series(range(len(one))))) < 0.15
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "b.csv"}


def test_what_a_user_added_stays(tmp_path):
    path = tmp_path / "key.csv"
    path.write_text("Subject;note;Code\nLee;'=x;A1\nKim;;\n7;left;A2\nNg;gone;A3\n")
    lee, kim, seven, new = coded(path, ["LEE", "Kim", "007", "Ode"])
    assert (lee, seven) == ("A1", "A2")
    assert pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("list") == {
        "Subject": ["Lee", "Kim", "7", "Ng", "Ode"],
        "note": ["'=x", "", "left", "gone", ""],
        "Code": ["A1", kim, "A2", "A3", new],
    }


def test_other_sheets_are_not_lost(tmp_path):
    path = tmp_path / "key.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"code": ["A1"], "subject": ["Lee"]}).to_excel(book, index=False)
        pd.DataFrame({"minutes": ["Agreed."]}).to_excel(book, sheet_name="Notes", index=False)
    before = path.read_bytes()
    assert coded(path, ["Lee"]) == ["A1"]
    with pytest.raises(ValueError, match="several sheets"):
        coded(path, ["Kim"])
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,subject\nA1,Lee\na1,Kim\n", "code 'a1' to a second subject in row 3"),
        ("code,subject\nA1,Lee\nA2,lee\n", "'lee' a second code in row 3"),
        ("subject,code\nLee,1\nTotal,2\n", "row 3.*one header"),
        ("id,group\nLee,F\n", "not a key"),
        ("code,,subject\nA1,x,Lee\n", "column with no name"),
    ],
)
def test_faulty_keys_are_refused(tmp_path, content, message):
    (tmp_path / "key.csv").write_text(content)
    with pytest.raises(ValueError, match=message):
        coded(tmp_path / "key.csv", [])


RETYPED = [
    ("12.10", "12.1"),
    ("3/4", "03/04/26"),
    ("1-2", "2-Jan"),
    ("MAR1", "2026-03-01"),
    ("2023-01", "Jan-23"),
    ("12e3", "1.20E+04"),
    ("1234567890123456", "1.23457E+15"),
    ("1234567890123456", "1234567890123450"),
    ("Łuk", "?uk"),
]


@pytest.mark.parametrize(("today", "listed"), [*RETYPED, *(pair[::-1] for pair in RETYPED)])
def test_a_retyped_id_gets_no_second_code(tmp_path, today, listed):
    (tmp_path / "key.csv").write_text(f"code,subject\nA1,{listed}\n", "utf-8")
    with pytest.raises(ValueError, match=r"retyped ids: the key .*key\.csv"):
        coded(tmp_path / "key.csv", [today])


@pytest.mark.parametrize(
    ("today", "listed"),
    [("2023-02", "2023-01"), ("24-1-7", "24-7-1"), ("12", "13"), ("Mark", "March"), ("4", "4-Mar")],
)
def test_another_id_is_not_taken_for_a_retyped_one(tmp_path, today, listed):
    (tmp_path / "key.csv").write_text(f"code,subject\nA1,{listed}\n")
    assert coded(tmp_path / "key.csv", [today]) != ["A1"]


def test_one_run_at_a_time(tmp_path):
    with open_key(tmp_path / "key.csv") as key:
        (code,) = key.codes([Entry("Lee")])
        with pytest.raises(OSError, match="Another run is using the key"):
            coded(tmp_path / "key.csv", ["Kim"])
    assert coded(tmp_path / "key.csv", ["Kim", "Lee"])[1] == code


def test_a_key_that_is_saved_meanwhile_is_not_replaced(tmp_path):
    path = tmp_path / "key.csv"
    with pytest.raises(OSError, match="changed during the run"), open_key(path):
        path.write_text("code,subject\nA1,Lee\n")
    assert coded(path, ["Lee"]) == ["A1"]
