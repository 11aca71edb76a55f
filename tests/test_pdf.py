import textwrap

import pytest

from skfairsum._core import limits
from skfairsum.io.documents import open_documents
from skfairsum.io.documents.hyphens import Hyphens
from tests.documents import PICTURE, line, lines, write_pdf

FIRST = (
    "I have taught beside Dr. Lee for nine years, first at the School of Law and then at the "
    "Institute. Students praise the lectures, which are clear and well paced. The seminar on "
    "Roman contracts is full each year. Nobody marks more fairly."
)
SECOND = (
    "The research is slower than we hoped, and two of the promised books have not appeared yet."
)


@pytest.fixture
def parts(tmp_path):
    def read(*pages, **keys):
        write_pdf(tmp_path / "a.pdf", *pages, **keys)
        return open_documents(tmp_path, ["text"], None).read()["text"].item().split("\n\n")

    return read


@pytest.mark.parametrize("width", [45, 57, 70, 78, 95])
@pytest.mark.parametrize(("gap", "step"), [("\n\n", 14), ("\n\n", 26), ("\n", 14)])
def test_wrapped_lines_are_rejoined(parts, width, gap, step):
    typed = ["Dear Committee,", FIRST, "Sincerely,", "Alan Reed"]
    assert parts(lines(gap.join(textwrap.fill(t, width) for t in typed), step=step)) == typed


def test_a_paragraph_runs_on_over_pages_and_columns(parts):
    rows = textwrap.wrap(FIRST, 40)
    columns = lines("\n".join(rows[:2]), 640) + lines("\n".join(rows[2:4]), 100, 320)
    assert parts(columns, lines("\n".join(rows[4:]))) == [FIRST]


def test_hyphens_at_the_ends_of_lines(parts):
    page = lines("An excel-\nlent and well-\nknown teacher of first-\nyear stu\xad\ndents.")
    assert parts(page) == ["An excellent and well-known teacher of first-year students."]


@pytest.mark.parametrize(
    ("above", "below", "elsewhere", "expected"),
    [
        ("high-", "light", "", "highlight"),
        ("self-", "aware", "", "self-aware"),
        ("Kowal-", "czyk", "", "Kowalczyk"),
        ("Smith-", "Jones", "", "Smith-Jones"),
        ("EXCEL-", "LENT", "", "EXCELLENT"),
        ("2019-", "2021", "", "2019-2021"),
        ("first-", "and second-year", "", "first- and second-year"),
        ("good -", "very", "", "good - very"),
        ("good—", "very", "", "good—very"),
        ("re-", "sign", "They re-sign.", "re-sign"),
        ("data-", "store", "A datastore.", "datastore"),
    ],
)
def test_which_hyphens_stay(above, below, elsewhere, expected):
    assert Hyphens(f"{above} {below} {elsewhere}").ending(above, below) + below == expected


def test_running_headers_and_footers_are_not_read(parts):
    def page(number, body):
        head = line("Letter about Jane Doe.", 70) + line(f"Sheet {number + 4}", 70, 480)
        return (
            line("Keep this private.", 720) + head + lines(body, 120) + line(f"- {number} -", 750)
        )

    rows = textwrap.wrap(FIRST, 70)
    pages = page(1, "\n".join(rows[:2])), page(2, "\n".join(rows[2:])), page(3, SECOND)
    assert parts(*pages) == [FIRST, SECOND]


def test_a_single_page_loses_only_its_margins(parts):
    body = lines(textwrap.fill(FIRST, 80))
    assert parts(line("About Jane Doe", 40) + body + line("Keep this private.", 760)) == [FIRST]
    assert parts(lines(f"Dear all,\n\n{textwrap.fill(FIRST, 80)}", 40)) == ["Dear all,", FIRST]
    assert parts(lines(textwrap.fill(FIRST, 80), 30, step=26)) == [FIRST]
    assert parts(line("Good", 40)) == ["Good"]


def test_a_body_that_repeats_is_no_header(parts):
    page = lines(textwrap.fill(FIRST, 60), 80)
    assert " ".join(parts(page, page)) == f"{FIRST} {FIRST}"
    pages = [lines(f"This is remark {n}.\n\nIt is brief.", 80) for n in (1, 2)]
    assert parts(*pages) == [
        "This is remark 1.",
        "It is brief.",
        "This is remark 2.",
        "It is brief.",
    ]


def test_cells_are_parts_and_justified_words_are_not(parts):
    row = line("Teaching load", 100) + line("good in all", 100, 200) + line("4", 100, 400)
    assert parts(row) == ["Teaching load", "good in all", "4"]
    assert parts("20 Tw " + lines("Wide gaps in one\nnarrow column.")) == [
        "Wide gaps in one narrow column."
    ]
    assert parts(lines("• Clear notes\n• kind to all\n1. fair marks")) == [
        "Clear notes",
        "kind to all",
        "1. fair marks",
    ]


def test_what_is_not_the_text_is_not_read(parts):
    unread = (
        f"q 3 Tr {line('Invisible.', 200)} Q "
        f"/Artifact << /Type /Pagination >> BDC {line('Decoration.', 300)} EMC "
        f"q .7 .7 -.7 .7 300 -300 cm {line('DRAFT', 300)} Q {line('Off the page.', 300, 700)}"
    )
    comment = "/Annots [<< /Subtype /FreeText /Rect [72 72 300 99] /Contents (Is she sure?) >>]"
    assert parts(line(SECOND, 100) + unread, page_keys=comment) == [SECOND]


def test_struck_and_white_text(parts):
    page = line("Very", 100) + line("bad", 100, 99) + line("good.", 100, 120)
    rules = "99 695 19 .6 re f 120 690 28 .6 re f "  # through one word, and under the next
    white = f"q 70 488 200 20 re f 1 g {line('On black.', 300)} {line('On white.', 400)} Q "
    note = f"/Artifact BMC {line('A footnote.', 600)} EMC"
    assert parts(page + rules + white + note) == ["Very good.", "On black.", "A footnote."]


def test_what_was_typed_into_a_form_follows_the_page(parts):
    field = "<< /Subtype /Widget /FT /Tx /T (a) /V (Clear.\\rKind.) /Rect [72 72 99 80] >>"
    form = {"page_keys": f"/Annots [{field}]", "catalog_keys": "/AcroForm << /Fields [] >>"}
    assert parts(line("Your view:", 100), **form) == ["Your view:", "Clear.", "Kind."]
    assert parts("", **form) == ["Clear.", "Kind."]


def test_a_turned_page(parts):
    page = f"0 1 -1 0 792 0 cm {lines(textwrap.fill(FIRST, 70), 300)}"
    assert parts(page, page_keys="/Rotate 90") == [FIRST]


def test_scans_are_refused_until_their_text_is_recognised(parts):
    body = lines(textwrap.fill(FIRST, 80))
    for pages in ([PICTURE], [""], [PICTURE + " " + line("Scanned by the office", 700)]):
        with pytest.raises(ValueError, match=r"a\.pdf has no text to read, .*OCR"):
            parts(*pages)
    with pytest.raises(ValueError, match="no text to read on page 2"):
        parts(body, PICTURE)
    with pytest.warns(UserWarning, match="Page 2 .* only a picture"):
        assert parts(body, "q 99 0 0 99 72 400 cm /Picture Do Q", "") == [FIRST]
    assert parts(f"{PICTURE} 3 Tr {body}") == [FIRST]


def test_encrypted_and_damaged_files_are_refused(tmp_path, parts):
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>"
    with pytest.raises(ValueError, match=r"a\.pdf is encrypted.*without the password"):
        parts(line(SECOND, 100), trailer_keys=f"{lock} /ID [<00> <00>]")
    whole = write_pdf(tmp_path / "a.pdf", line(SECOND, 100), line("More.", 100)).read_bytes()
    packed = whole.index(b"stream\nx") + 30
    spoilt = whole[:packed] + b"\xff" * 20 + whole[packed + 20 :]
    for content in (b"", b"Good.", whole[:-30], whole[: len(whole) // 2], spoilt):
        (tmp_path / "a.pdf").write_bytes(content)
        with pytest.raises(ValueError, match=r"a\.pdf is damaged.*Copy it again"):
            open_documents(tmp_path, ["text"], None).read()


def test_limits(parts):
    with pytest.raises(ValueError, match="over the limit of 1,000 pages"):
        parts(*[""] * (limits.MAX_DOCUMENT_PAGES + 1))
    with pytest.raises(ValueError, match=r"over the limit of .* unpacked"):
        parts(" " * (limits.MAX_DOCUMENT_MARKUP_BYTES + 1))
