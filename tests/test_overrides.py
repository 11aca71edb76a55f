import datetime
import pickle
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum import FairSumTransformer, TextScrubber
from skfairsum.io.sources import with_sources
from skfairsum.review.cells import could_be
from skfairsum.review.explanation import Explanation
from skfairsum.review.overrides import Overrides, overridden
from skfairsum.review.record import RECORD_TYPES, counts_of, record_of
from skfairsum.review.summaries import joined
from skfairsum.text.source import Cell, Source

TEXTS = [
    "The lectures are clear. She is a mother. Exams are fair.\n\nHe grades late.",
    "",
    "5/5\n\n=great class. I learned a lot.",
]
CELLS = [[(0, 2, "good"), (58, 2, "bad")], [], [(0, 4, "good"), (5, 7, "good")]]


def keeping_all(**parameters):
    """A fitted transformer that cuts only what its criteria say."""
    model = FairSumTransformer.load(Path(__file__).parent / "frozen/release-1/paper.fairsum")
    return model.set_params(**{"alpha": 0, "always_drop": "mother"} | parameters)


@pytest.fixture(scope="module")
def explanation():
    return keeping_all().explain(from_cells(TEXTS, CELLS, ["007", "8", "9"]))


def from_cells(texts, cells, subjects):
    sources = [
        Source("staff.xlsx", row, ["good", "bad"], [Cell(*cell) for cell in own], subject, {})
        for row, (own, subject) in enumerate(zip(cells, subjects, strict=True), 2)
    ]
    return with_sources(pd.DataFrame(texts, range(2, len(texts) + 2)), texts, sources)


def applied(explanation, frame, first_row=11):
    overrides = Overrides.read(frame, "record.csv").between(
        first_row, first_row + len(explanation.texts)
    )
    return overridden(explanation, overrides, first_row)


def of_column(explanation, name):
    return joined(explanation, record_of(explanation).source_column.to_numpy() == name)


def flipped(frame, *rows):
    return frame.assign(kept=frame.kept ^ frame.index.isin(rows))


def test_overrides_give_a_new_explanation(explanation):
    before, summaries = explanation.to_frame(), list(explanation.summaries)
    frame = flipped(before, 1, 3).assign(note=["", "relevant", *[None] * 5])
    changed = explanation.with_overrides(frame)
    assert changed.summaries == [TEXTS[0].split("\n")[0], "", TEXTS[2]]
    table = changed.to_frame()
    assert list(table.index[table.reason == "override"]) == [1, 3]
    assert list(table.note[:3]) == ["", "relevant", ""]
    assert "kept by override" in changed.to_html()
    assert explanation.summaries == summaries
    pd.testing.assert_frame_equal(explanation.to_frame(), before)


def test_overrides_add_up_and_can_be_undone(explanation):
    frame = explanation.to_frame()
    twice = explanation.with_overrides(flipped(frame, 1)).with_overrides(flipped(frame, 3)[3:4])
    assert twice.summaries == explanation.with_overrides(flipped(frame, 1, 3)).summaries
    undone = pickle.loads(pickle.dumps(twice)).with_overrides(frame)
    assert undone.summaries == explanation.summaries
    pd.testing.assert_frame_equal(undone.to_frame(), frame)


@settings(max_examples=20)
@given(st.sets(st.integers(0, 6)), st.lists(st.integers(0, 6)), st.randoms())
def test_order_repeats_and_unchanged_rows_do_not_matter(explanation, flips, others, random):
    frame = flipped(explanation.to_frame(), *flips)
    rows = [*flips, *others]
    random.shuffle(rows)
    changed = explanation.with_overrides(frame.loc[rows])
    assert list(changed.to_frame().kept) == list(frame.kept)
    assert changed.summaries == explanation.with_overrides(frame).summaries


@pytest.mark.parametrize(
    ("yes", "no"), [("TRUE", "FALSE"), (" Yes", "no"), (1, 0), (1.0, "0.0"), ("WAHR", "FALSCH")]
)
def test_truths_read_alike(explanation, yes, no):
    frame = flipped(explanation.to_frame(), 0, 1)
    spelled = frame.astype(str).assign(kept=frame.kept.map({True: yes, False: no}))
    assert list(explanation.with_overrides(spelled).to_frame().kept) == list(frame.kept)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("original", "She is a father.", "Row 1 .*mother.*no longer matches"),
        ("start", 3, "Row 1 .*mother.*no longer matches"),
        ("document", 9, "Row 1 .*document 9.*no longer matches"),
        ("end", 2.5, "Row 1 .*'2.5' for end"),
        ("kept", None, "Row 1 .*'' for kept. Write TRUE or FALSE"),
        ("kept", "maybe", "Row 1 .*'maybe' for kept"),
    ],
)
def test_a_faulty_override_is_named(explanation, column, cell, message):
    frame = flipped(explanation.to_frame(), 1).astype(object)
    frame.loc[1, column] = cell
    with pytest.raises(ValueError, match=message):
        explanation.with_overrides(frame)


def test_contradictions_and_missing_columns_are_refused(explanation):
    frame = explanation.to_frame()
    with pytest.raises(ValueError, match=r"Row 1 .*contradicted by row 8"):
        explanation.with_overrides(pd.concat([frame, flipped(frame, 1)], ignore_index=True))
    with pytest.raises(ValueError, match="no column 'sentence'"):
        explanation.with_overrides(frame.drop(columns="sentence"))


def test_restored_sentences_are_scrubbed_and_cuts_marked():
    explanation = keeping_all(scrubber=TextScrubber(), cut_marker="[…]").explain(TEXTS[:1])
    changed = explanation.with_overrides(flipped(explanation.to_frame(), 1, 2))
    first, second, _, last = changed.to_frame().sentence
    assert changed.summaries == [f"{first} {second} […]\n\n{last}"]
    assert "mother" not in second


def test_an_explanation_made_by_hand_takes_overrides(explanation):
    table = explanation.to_frame().drop(columns=["original", "part", "criterion", "model_kept"])
    by_hand = Explanation(explanation.texts, explanation.summaries, table)
    assert by_hand.to_html() == explanation.to_html()
    assert by_hand.with_overrides(flipped(table, 1)).summaries == TEXTS


@pytest.mark.parametrize(
    ("cell", "written", "expected"),
    [
        ("05-May", "5/5", True),
        (datetime.datetime(2020, 5, 5), "5/5", True),
        (10, "10.", True),
        (True, "true", True),
        ("'=great", "=great", True),
        ("two_x000D_\nlines", "two\r\nlines", True),
        ("1.23457E+15", "1234567890123456", True),
        (7.0, "007", True),
        (8, "007", False),
        ("Yes", "No", False),
        ("Good.", "5/5", False),
        ("I got 3 marks.", "I got 4 marks.", False),
    ],
)
def test_what_a_spreadsheet_makes_of_a_cell(cell, written, expected):
    assert could_be(cell, written) is expected


def test_the_record_places_each_sentence(explanation):
    table = record_of(explanation, 11)
    assert list(table) == [*RECORD_TYPES, "subject"]
    assert list(table.row) == [11] * 4 + [13] * 3
    assert list(table.source_row) == [2, 2, 2, 2, 4, 7, 7]
    assert of_column(explanation, "bad") == ["He grades late.", "", ""]
    assert of_column(explanation, "good") == [
        "The lectures are clear. Exams are fair.",
        "",
        TEXTS[2],
    ]


def test_a_record_takes_only_its_own_rows(explanation):
    frame = flipped(record_of(explanation, 11), 3, 4)
    frame.loc[4, "row"] = 14
    overrides = Overrides.read(frame, "record.csv")
    changed = applied(explanation, frame)
    assert [vars(counts_of(changed))[n] for n in ("sentences", "kept_sentences", "overrides")] == [
        7,
        5,
        1,
    ]
    assert of_column(changed, "bad") == ["", "", ""]
    overrides.check_within(14)
    with pytest.raises(ValueError, match=r"Row 4 of record.csv, about '5/5' \(subject 9\)"):
        overrides.check_within(13)


def test_the_same_sentence_about_someone_else_is_no_match(explanation):
    frame = record_of(explanation, 11).assign(subject=12)
    assert counts_of(applied(explanation, frame)).overrides == 0
    with pytest.raises(ValueError, match="no longer matches"):
        applied(explanation, flipped(frame, 0))


def test_a_record_of_no_sentences():
    empty = keeping_all().explain(from_cells([""], [[]], ["a"]))
    assert applied(empty, record_of(empty), 1).summaries == [""]


def test_overrides_survive_another_scrubber(explanation):
    frame = flipped(keeping_all(scrubber=TextScrubber()).explain(TEXTS).to_frame(), 3)
    better = keeping_all(scrubber=TextScrubber(mode="role"), always_drop="mother|late")
    changed = better.explain(TEXTS).with_overrides(flipped(frame, 1))
    assert changed.summaries[0] == "The lectures are clear. They are a parent. Exams are fair."


def test_an_override_follows_a_sentence_that_now_ends_elsewhere():
    texts = ["One thing; another thing. The end."]
    finer = keeping_all(splitter=lambda text: [(0, 10), (11, 25), (26, 34)]).explain(texts)
    with pytest.warns(UserWarning, match="now end elsewhere"):
        changed = keeping_all().explain(texts).with_overrides(flipped(finer.to_frame(), 1))
    assert changed.summaries == ["The end."]


def test_an_edit_is_marked_and_can_be_undone(explanation):
    frame = explanation.to_frame()
    edited = explanation.with_overrides(frame.replace({"sentence": {"Exams are fair.": "Fair."}}))
    assert edited.summaries[0] == "The lectures are clear. Fair. [edited]\n\nHe grades late."
    assert of_column(edited, "good")[0] == "The lectures are clear. Fair. [edited]"
    assert edited.with_overrides(frame).summaries == explanation.summaries
    with pytest.raises(ValueError, match="empty sentence"):
        explanation.with_overrides(frame[:1].assign(sentence=" "))
    with pytest.warns(UserWarning, match="not taken as an edit"):
        explanation.with_overrides(frame[:1].assign(sentence="A.").drop(columns="model_sentence"))


def test_a_frame_read_from_a_csv_loses_its_guards_too(explanation):
    edited = explanation.with_overrides(explanation.to_frame()[:1].assign(sentence="'- Clear."))
    assert edited.summaries[0].startswith("- Clear. [edited]")


def test_what_autocorrect_changes_is_no_edit():
    explanation = keeping_all().explain(['It\'s "fine" - a café.'])
    frame = explanation.to_frame().assign(sentence="It’s\xa0“fine”  – a cafe\u0301.")
    assert explanation.with_overrides(frame).summaries == explanation.summaries


def test_a_row_with_only_a_wording_must_be_one_of_its_original(explanation):
    frame = flipped(explanation.to_frame(), 1)[["document", "start", "end", "sentence", "kept"]]
    with pytest.raises(ValueError, match=r"Row 1 .*father.*no longer matches"):
        explanation.with_overrides(frame.replace({"She is a mother.": "She is a father."}))


_CELLS = st.sampled_from(
    ["", "0", "1", "11", "-1", "1e400", "9" * 30, "TRUE", "no", "x", "=a", None]
)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from([*RECORD_TYPES]), _CELLS), max_size=4))
@pytest.mark.filterwarnings("ignore:In row")
def test_a_damaged_record_is_refused_by_row_or_changes_only_its_rows(explanation, damage):
    frame = record_of(explanation, 11).astype(object)
    for row, column, cell in damage:
        frame.loc[row, column] = cell
    try:
        table = applied(explanation, frame).to_frame()
    except ValueError as error:
        assert str(error).startswith("Row ")
    else:
        intact, columns = (
            table.index.difference([row for row, _, _ in damage]),
            ["kept", "sentence"],
        )
        assert table.loc[intact, columns].equals(explanation.to_frame().loc[intact, columns])


def test_replace_all_takes_effect_in_a_record_and_is_refused_where_it_cannot(explanation):
    def replaced(frame):
        return frame.replace({"lectures": "talks"}, regex=True)

    record = replaced(record_of(explanation, 11))
    assert applied(explanation, record).summaries[0].startswith("The talks are clear. [edited]")
    for frame in (record.drop(columns="fingerprint"), record.assign(start=record.start + 1)):
        with pytest.raises(ValueError, match=r"Row 0 .*talks.*after Replace All"):
            applied(explanation, frame)


def test_a_wording_that_cannot_be_taken_as_an_edit_is_not_lost_in_silence(explanation):
    frame = explanation.to_frame()[:1].assign(sentence="Superb.").drop(columns="model_sentence")
    with pytest.raises(ValueError, match="not taken as an edit"):
        explanation.with_overrides(frame)


def test_choices_can_be_typed_into_the_record(explanation):
    record = record_of(explanation, 11)
    record.loc[2, "choices"] = "Mask : exams\r\nmask: LATE "
    changed = applied(explanation, record)
    assert changed.summaries[0].endswith("[masked] are fair.\n\nHe grades [masked].")
    assert applied(explanation, record_of(changed, 11)).summaries == changed.summaries
    with pytest.raises(ValueError, match=r"Row 0 .*has the choice 'hide exams'\. Begin each"):
        applied(explanation, record.assign(choices="hide exams"))


def test_names_and_masks_do_not_come_back_by_an_edit():
    frame = pd.DataFrame({"text": ["She taught algebra."], "name": ["Tessa Quill"]})
    scrubber = TextScrubber(mode="role", name_column="name")
    explanation = keeping_all(scrubber=scrubber, text_column="text", always_mask="algebra").explain(
        frame
    )
    edit = explanation.to_frame().assign(sentence="Tessa Quill taught algebra while pregnant.")
    changed = explanation.with_overrides(edit)
    assert changed.summaries == ["[name] taught [masked] while pregnant. [edited]"]
    assert changed.to_frame().cues.tolist() == ["pregnancy: pregnant"]


@pytest.mark.parametrize(("written", "typed"), [("café", "cafe\u0301"), ("cafe\u0301", "café")])
def test_a_mask_holds_however_an_accent_is_encoded(written, typed):
    explanation = keeping_all().explain([f"The {written} is near."])
    frame = explanation.to_frame().assign(choices=f"mask: {typed}")
    assert explanation.with_overrides(frame).summaries == ["The [masked] is near."]
