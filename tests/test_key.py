import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from skfairsum.io.tables.values import is_missing, label_key
from skfairsum.review.key import Key

ENDINGS = [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet", ".csv.gz"]
AWKWARD = ["007", "7", "=1+1", "'=1", "-", "code", "subject", "Total", "a\nb", 'a"b', "1e5"]
SUBJECTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=6)


def coded(path, subjects):
    key = Key.read(path)
    codes = key.codes(subjects)
    key.write(path)
    return codes


@settings(max_examples=60)
@given(SUBJECTS, SUBJECTS, st.sampled_from(ENDINGS))
@example([], ["Lee"], ".jsonl")
def test_codes_last_and_are_one_to_one(first, later, ending):
    first, later = ([name for name in names if not is_missing(name)] for names in (first, later))
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"key{ending}"
        old = coded(path, first)
        new = coded(path, later + first)
        assert new[len(later) :] == old
        assert coded(path, later + first) == new
    pairs = set(zip(map(label_key, later + first), new, strict=True))
    assert len(pairs) == len(dict(pairs)) == len(set(new))


def test_codes_are_random_and_shuffle(tmp_path):
    subjects = [f"person {n}" for n in range(3000)]
    one, other = (Key.read(tmp_path / "key.csv").codes(subjects) for _ in range(2))
    assert len(set(one)) == len(subjects)
    assert sum(a == b for a, b in zip(one, other, strict=True)) < 5
    assert all(re.fullmatch(r"([^\WAEIOU\d]\d[^\WAEIOU\d]){2}", code) for code in one)
    assert abs(pd.Series(one).rank().corr(pd.Series(range(len(one))))) < 0.15
    assert not any(tmp_path.iterdir())


def test_rows_with_no_subject_share_no_code(tmp_path):
    assert len({*coded(tmp_path / "key.csv", ["", ""]), *coded(tmp_path / "key.csv", [""])}) == 3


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


def test_a_scratch_file_is_filled(tmp_path):
    path, scratch = tmp_path / "key.csv", tmp_path / "scratch"
    key = Key.read(path)
    (code,) = key.codes(["Lee"])
    key.write(path, scratch)
    assert not path.exists()
    assert scratch.read_text().split() == ['"code","subject"', f'"{code}","Lee"']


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
        Key.read(tmp_path / "key.csv")


def test_rounded_ids_are_noticed(tmp_path):
    (tmp_path / "key.csv").write_text("code,subject\nA1,1.23457E+15\n")
    with pytest.warns(UserWarning, match="rounded"):
        Key.read(tmp_path / "key.csv")
