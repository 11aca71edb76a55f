import pandas as pd
import pytest

from skfairsum.io.roster import joined, roster_columns


@pytest.fixture
def join(tmp_path):
    def join(subjects, roster, columns=("group",)):
        (tmp_path / "roster.csv").write_text(roster, "utf-8")
        cells = pd.DataFrame({"id": subjects}, range(2, len(subjects) + 2), dtype=object)
        result = joined(cells, "id", tmp_path / "roster.csv", columns)
        assert list(cells) == ["id"]
        assert result[["id"]].equals(cells)
        return result["group"].tolist()

    return join


def test_subjects_match_as_they_merge(join):
    roster = "Staff of 2024\n\nID,Group,room\nO’Neil ,F,1\n7.0,M,2\nunused,F,3\nunused,M,4\n"
    assert join(["o'neil", 7, " O'NEIL", "", None], roster) == ["F", "M", "F", None, None]


def test_ids_that_lost_their_zeros(join):
    assert join(["007", "12"], "id,group\n7,F\n0012,M\n") == ["F", "M"]
    assert join(["007", "7"], "id,group\n7,F\n007,M\n") == ["M", "F"]
    for subjects, listed in ((["007", "7"], "7,F"), (["7"], "07,F\n007,M"), (["07"], "007,F")):
        with pytest.raises(ValueError, match="has no row"):
            join(subjects, f"id,group\n{listed}\n")


def test_a_subject_that_it_lacks_is_named(join):
    with pytest.raises(ValueError, match=r"roster\.csv has no row whose id is 'Kim', 'Ng'\. Add"):
        join(["Lee", "Kim", "Kim", "Ng"], "id,group\nLee,F\n")


def test_a_subject_listed_twice_must_agree(join):
    assert join(["Lee"], "id,group,room\nLee,,1\nLee,F,2\nlee,f,3\n") == ["F"]
    with pytest.raises(ValueError, match=r"id 'Lee' more than once.*'group' \(first in rows 2, 4"):
        join(["Kim", "Lee"], "id,group\nLee,F\nKim,F\nlee,M\n")


def test_the_columns_that_it_has(tmp_path):
    path = tmp_path / "roster.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["none"], "by": ["me"]}).to_excel(book, sheet_name="A", index=False)
        pd.DataFrame({"id": [7], "Full name": ["Lee"]}).to_excel(book, sheet_name="B", index=False)
    assert roster_columns(path, ["text", "full_name", "ID"]) == ["full_name", "ID"]
    with pytest.raises(FileNotFoundError):
        roster_columns(tmp_path / "other.csv", ["id"])
