"""Text files: their encoding, their header, and rows that are not whole."""

import csv
import gzip
import io
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum._core.guards import RefusalError, forcing
from skfairsum._core.limits import MAX_COLUMNS, MAX_NESTING, MAX_ROW_BYTES
from skfairsum.io.reading import open_table
from skfairsum.io.tables.values import as_texts


@pytest.fixture
def read(tmp_path):
    """The reviews in a file, by their lines."""

    def read(content, name="a.csv", column="review", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        cells = open_table(tmp_path / name, [column], **options).read()[column]
        return dict(zip(cells.index, as_texts(cells), strict=True))

    return read


def test_windows_text_is_read_and_said_to_be(read):
    content = (
        b"id;review\r\n1;Old \xef\xbf\xbd damage\r\n" + b"2;Plain\r\n" * 2000 + b"3;Caf\xe9\r\n"
    )
    with pytest.warns(UserWarning, match=r"not UTF-8, so it is read as Windows-1252"):
        assert read(content)[2003] == "Café"


@pytest.mark.parametrize("name", ["Zoë", "Åsa Öberg", "Šárka", "Ömer", "Françoise’s"])
@pytest.mark.parametrize("end", [b"", b"\r\n\x1a\0\0"])
def test_one_accent_is_read_as_windows_text_however_late(read, monkeypatch, name, end):
    monkeypatch.setattr("skfairsum.io.tables.decoding._SAMPLE_BYTES", 64)
    with pytest.warns(UserWarning, match="Windows-1252"):
        assert read(b"review\n" + b"Plain\n" * 98 + name.encode("cp1252") + end)[100] == name


@pytest.mark.parametrize("encoding", ["cp1250", "mac_latin2", "utf-16", "utf-32", "utf-8-sig"])
def test_a_named_encoding_is_used_unless_the_file_is_marked(read, encoding):
    given = "cp1251" if "utf" in encoding else encoding
    assert read("review\nŁódź\n".encode(encoding), encoding=given) == {2: "Łódź"}


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"review\nFine\nCaf\xe9\n", "utf-8", "Line 3 .* not utf-8"),
        (b"review\nFine\n\x81\x8d\n", None, "Line 3 .*--encoding"),
        ("review\nFine".encode("utf-16")[:-1], None, "Line 2 .* not utf-16"),
        (b"review\nFine\n", "klingon", "no encoding 'klingon'"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*read as Windows-1252")
def test_decoding_is_strict(read, content, encoding, message):
    with pytest.raises(ValueError, match=message):
        read(content, encoding=encoding)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,Clear.\nOn leave in May.,f\n2,Late.,m", "2 cells on line 2"),
        ("1,Clear.,f\n2,Late, rude.,m", "4 cells on line 3"),
        ("1,Clear.,f\n2,Late, rude.,", "4 cells on line 3"),
        ("1,Late, rude.,\n2,Clear.,f", "4 cells on line 2"),
        ('1,Clear.,f\n2,"Best ever.,f\n3,Late.,m\n4,At 12",f', "stray quote on line 3"),
        ('ann,"Best ever.,f\nbo,At 12",m', "stray quote on line 2"),
        ("1,Clear.,f\nreview,id,group\nLate.,2,m", "Row 3 .* another header"),
    ],
)
def test_a_row_that_is_not_whole_is_refused_by_its_line(read, rows, message):
    with pytest.raises(ValueError, match=message):
        read(f"id,review,group\n{rows}\n")


def test_slight_signs_of_a_stray_quote_are_refused_unless_forced(read):
    content = 'who,review\nann,"Good\nhard,though"\n'
    with pytest.raises(RefusalError, match="may have a stray quote on line 2"):
        read(content)
    with forcing(True), pytest.warns(UserWarning, match="may have a stray quote"):
        assert read(content.replace(",", "\t")) == {2: "Good\nhard\tthough"}


@pytest.mark.parametrize(
    "text", ["Clear,kind and fair.\nHard,though.", "Floors,walls and the door behind it\nFix,clean"]
)
def test_commas_without_a_space_do_not_make_prose_rows(read, text):
    assert read(f'id,review,group\ni1,"{text}",f\n') == {2: text}


def test_tabs_without_quoting(read):
    content = 'Spring\nid\treview\tgroup\n1\t"Best.\tf\n2\tLate.\tm\n3\tAt 12"\tf\n'
    assert read(content, "a.tsv") == {3: '"Best.', 4: "Late.", 5: 'At 12"'}


PROSE = st.lists(st.sampled_from(["Fine", ", ", "\n", '"', "; ", "4", "?"]), max_size=9).map(
    "".join
)


@settings(max_examples=60)
@given(st.lists(PROSE.map("So {}.".format), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_quoted_prose_is_never_taken_for_rows(read, texts, separator):
    csv.writer(content := io.StringIO(), delimiter=separator).writerows(
        [("id", "review"), *enumerate(texts)]
    )
    assert list(read(content.getvalue()).values()) == texts


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (",type,review\n0,rating,Late.\n1,review,Fair.\n", {2: "Late.", 3: "Fair."}),
        ("Review\nid,review\n1,Late.\n", {3: "Late."}),
        ("Export of,review\nid,term,review\n1,May,Late.\n2,May,Fair.\n", {3: "Late.", 4: "Fair."}),
        ("id,review\n1,review\n2,Late.\n", {2: "review", 3: "Late."}),
        ("id,review\n1,Late.,\n2,Fair.,\n", {2: "Late.", 3: "Fair."}),
        ("id,review,,\n1,Late.\n", {2: "Late."}),
        ("id,review\n1,Late.\n\ufeffID,Review\n2,Fair.\n", {2: "Late.", 4: "Fair."}),
        ("review,rating\nWhy bother?,1\nAverage,3\n", {2: "Why bother?", 3: "Average"}),
    ],
)
def test_the_header_is_told_from_titles_and_data(read, content, expected):
    with warnings.catch_warnings(action="error"):
        assert read(content) == expected


@pytest.mark.parametrize("ids", [("1", "2"), ("a", "b")])
def test_a_value_does_not_stand_in_for_a_missing_column(read, ids):
    with pytest.raises(ValueError, match="columns are 'id', 'type', 'comment'"):
        read("id,type,comment\n{},review,Late.\n{},review,Fair.\n".format(*ids))


IMPORT_IDS = '"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"'


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (f"R,Q1\nRespondent,Your view\n{IMPORT_IDS}\nR_1,Late.\n", "row 2, 3 .* header"),
        ("ResponseId,Q1\nResponse ID,Your view\nR_1,Late.\n", "row 2 .* header"),
        ("id,Q1\nID,How was it?\n1,Late.\nid,Q1\nID,How was it?\n", "row 2 .* header"),
        ("Respondent ID,Q1\n,Open-Ended Response\n11,Late.\n", "row 2 .* header"),
        ("Q1,time\n,(min)\nLate.,4\n", "row 2 .* header"),
        ("id,Q1,time\n1,Late.,4\nTotal,,4\n", "row 3 .* totals"),
        ("Person,Answers\nid,Q1\n1,Late.\n", "Row 2 .* is read as its header"),
    ],
)
def test_rows_that_are_no_answers_are_left_out_and_named(read, content, note):
    with pytest.warns(UserWarning, match=note):
        assert list(read(content, column="Q1").values()) == ["Late."]


def test_what_only_may_be_questions_is_refused_unless_forced(read):
    content = "n,review\nPerson,How was it?\n1,Late.\n"
    with pytest.raises(RefusalError, match=r"Row 2 .* may hold questions"):
        read(content)
    with forcing(True), pytest.warns(UserWarning, match="may hold questions"):
        assert len(read(content)) == 2


def nested(depth):
    return '{"review": "Fine.", "more": ' + "[" * depth + "]" * depth + "}"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"review": {"text": "Late.", "group": "f"}}', "object or a list in row 2"),
        ('{"review": ["Late."]}', "object or a list in row 2"),
        ('{"review": "Late.", "review": "Fair."}', "Line 2 .* several columns"),
        (nested(MAX_NESTING), f"Line 2 .* {MAX_NESTING} levels"),
        (nested(100_000), f"Line 2 .* {MAX_NESTING} levels"),
    ],
    ids=range(5),
)
def test_a_faulty_json_line_is_named(read, line, message):
    with pytest.raises(ValueError, match=message):
        read(f"{nested(MAX_NESTING - 1)}\n{line}\n", "a.jsonl")


@pytest.mark.parametrize(
    ("name", "start", "filler", "limit"),
    [
        ("a.csv.gz", "review\n", "x", MAX_ROW_BYTES),
        ("a.csv.gz", 'review\n"', "x" * 999 + "\n", MAX_ROW_BYTES),
        ("a.csv.gz", "review\n", "x,", MAX_COLUMNS),
        ("a.jsonl.gz", '{"review": ""}\n{"review": "', "x", MAX_ROW_BYTES),
    ],
    ids=range(4),
)
def test_limits_are_named_with_the_line(read, name, start, filler, limit):
    content = start + filler * (2 * limit // len(filler) + 1)
    with pytest.raises(ValueError, match=f"ine 2 .* limit of {limit:,}"):
        read(gzip.compress(content.encode(), 1), name)


@pytest.mark.parametrize(("separator", "title"), [(",", ""), (";", "Spring\n"), ("\t", "")])
def test_too_many_columns_are_named_as_the_cause(read, separator, title):
    def table(n_columns):
        return title + "".join(
            f"{first}{f'{separator}{rest}' * (n_columns - 1)}\n"
            for first, rest in [("review", "a"), ("Fine.", "1")]
        )

    assert list(read(table(MAX_COLUMNS)).values()) == ["Fine."]
    with pytest.raises(ValueError, match=f"limit of {MAX_COLUMNS:,} columns"):
        read(table(MAX_COLUMNS + 1))


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_an_empty_file_is_said_to_be(read, name):
    with pytest.raises(ValueError, match="is empty"):
        read("\n", name)
