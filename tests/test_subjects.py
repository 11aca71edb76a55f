"""Merging the rows about one subject."""

import numpy as np
import pandas as pd

from skfairsum.io.subjects import Subjects

CELLS = pd.DataFrame(
    {
        "who": ["Ann Lee ", "Bo", "ann  lee", "Cy"],
        "good": ["  Clear. Kind.", "Fair.", None, ""],
        "bad": ["Late.", " ", "Harsh.\n", None],
        "term": ["Fall", "", "Spring", 3],
    },
    index=[2, 3, 7, 9],
    dtype=object,
)


def test_each_sentence_is_traced_to_its_cell():
    assert list(Subjects.named_in(CELLS["who"]).texts(CELLS[["good", "bad"]])) == [
        ("Clear. Kind.\n\nLate.\n\nHarsh.", [(0, 2, "good"), (14, 2, "bad"), (21, 7, "bad")]),
        ("Fair.", [(0, 3, "good")]),
        ("", []),
    ]


def test_a_lone_cell_keeps_its_offsets():
    assert next(Subjects.one_per_row(CELLS.index).texts(CELLS[["good"]]))[0] == "  Clear. Kind."


def test_other_columns_are_merged():
    subjects = Subjects.named_in(CELLS["who"])
    assert list(subjects.first_rows) == [2, 3, 9]
    assert subjects.first(CELLS["who"]) == ["Ann Lee", "Bo", "Cy"]
    assert subjects.listed(CELLS["term"]) == ["Fall; Spring", "", 3]
    np.testing.assert_equal(subjects.mean([1, 2, 4, np.nan]), ([2.5, 2, np.nan], [2, 1, 0]))


def test_rows_without_a_subject_stand_alone():
    cells = pd.Series(["N/A", "1", "n/a", None, " ", "#REF!", "1.0", "01"], name="who")
    assert list(Subjects.named_in(cells).numbers) == [0, 1, 2, 3, 4, 5, 1, 6]


def test_no_rows():
    assert not list(Subjects.named_in(CELLS["who"][:0]).texts(CELLS[["good"]][:0]))
