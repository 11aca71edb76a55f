import textwrap

import pytest
from PIL import Image

from skfairsum._core import limits
from skfairsum.io.documents import open_documents
from skfairsum.io.documents.pdf.paragraphs import Hyphens
from tests.documents import PICTURE, line, lines, scan, write_pdf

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


def test_a_table_keeps_its_rows_under_a_footer_that_was_drawn_first(parts):
    cells = ["Marking", "Late", "Lectures", "Clear", "Labs", "Safe"]
    table = "".join(line(c, 200 + 30 * (n // 2), 72 + 200 * (n % 2)) for n, c in enumerate(cells))
    assert parts(line("Private.", 700) + table) == [*cells, "Private."]


def test_a_mirrored_page(parts):
    assert parts(f"1 0 0 -1 0 792 cm {lines(textwrap.fill(FIRST, 70), 300)}") == [FIRST]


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


@pytest.mark.parametrize(
    "edges",
    [
        ["Overall rating: unsatisfactory"],
        ["4"],
        ["3", "4"],
        ["Do not promote."] * 3,
        ["Overall rating: poor"] * 3,
        ["Do not promote", "Do not promote", "Promote"],
        ["Promote", "Do not promote", "Do not promote"],
        ["Reviewer 1", "Reviewer 2", "Reviewer 3"],
    ],
)
@pytest.mark.parametrize("y", [30, 765])
def test_a_line_at_the_edge_is_kept_in_doubt(parts, edges, y):
    found = parts(*(line(edge, y) + line("It is brief.", 300) for edge in edges))
    assert [part for part in found if part != "It is brief."] == edges


def test_a_header_that_is_kept_does_not_cut_a_sentence(parts):
    rows = textwrap.wrap(FIRST, 70)
    second = line("About Jane Doe", 40) + lines("\n".join(rows[2:]))
    assert parts(lines("\n".join(rows[:2])), second) == [FIRST, "About Jane Doe"]


def test_a_body_may_start_at_the_edge(parts):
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


SECRET = line("Hidden by glyphs.", 200)
BOX = "70 588 340 17 re f "


def annotation(keys):
    place = "/Rect [60 582 200 607] /QuadPoints [72 602 162 602 72 589 162 589]"
    return {"page_keys": f"/Annots [<< {keys} {place} /F 4 >>]"}


STROKE = "62 596 198 596"
POLYGON = "/Subtype /Polygon /Vertices [62 584 198 584 198 605 62 605]"
LAYER_OFF = {
    "catalog_keys": "/OCProperties << /OCGs [7 0 R] /D << /OFF [7 0 R] >> >>",
    "extras": ["<< /Type /OCG /Name (Draft) >>"],
}
HIDDEN = {
    "black box": (SECRET + BOX, {}),
    "white box": (f"{SECRET} 1 g {BOX}", {}),
    "box that tall letters stick out of": (SECRET + "70 591.5 340 6.5 re f", {}),
    "on its own colour": (BOX + SECRET, {}),
    "on nearly its own colour": (f".12 g {BOX} 0 g {SECRET}", {}),
    "transparent over stripes": (
        "".join(f"{x} 585 1.5 20 re f " for x in range(60, 200, 3)) + "/Clear gs " + SECRET,
        {},
    ),
    "nearly white": (".97 g " + SECRET, {}),
    "invisible": ("3 Tr " + SECRET, {}),
    "transparent": ("/Clear gs " + SECRET, {}),
    "clipped": ("0 0 9 9 re W n " + SECRET, {}),
    "off the page": (line("Hidden by glyphs.", 200, 700), {}),
    "tiny": (line("Hidden by glyphs.", 200, size=0.5), {}),
    "layer": (f"/OC /Layer BDC {SECRET} EMC", LAYER_OFF),
    "picture": (
        SECRET + "100 0 0 20 68 585 cm /Picture Do",
        {"picture": Image.linear_gradient("L")},
    ),
    "square": (SECRET, annotation("/Subtype /Square /IC [0 0 0]")),
    "black highlight": (SECRET, annotation("/Subtype /Highlight /C [0 0 0]")),
    "struck": (SECRET + ".5 w 72 595 m 160 595 l S", {}),
    "struck by an annotation": (SECRET, annotation("/Subtype /StrikeOut /C [1 0 0]")),
    "thick line": (SECRET, annotation(f"/Subtype /Line /L [{STROKE}] /C [0 0 0] /BS << /W 16 >>")),
    "thick polyline": (
        SECRET,
        annotation(f"/Subtype /PolyLine /Vertices [{STROKE}] /C [1 1 1] /Border [0 0 16]"),
    ),
    "filled polygon": (SECRET, annotation(f"{POLYGON} /IC [1 0 0]")),
    "polygon with no border": (SECRET, annotation(f"{POLYGON} /IC [1] /BS << /W 0 >>")),
}


@pytest.mark.parametrize(("page", "keys"), HIDDEN.values(), ids=HIDDEN)
def test_what_nobody_sees_is_left_out_and_counted(parts, page, keys):
    with pytest.warns(UserWarning, match=r"Left out 15 characters .*a\.pdf"):
        assert parts(line("Seen.", 100) + page, **keys) == ["Seen."]


@pytest.mark.parametrize(
    "shape",
    [
        POLYGON,
        f"{POLYGON} /IC []",
        f"{POLYGON} /IC [1 1 0] /CA .4",
        f"{POLYGON} /IC [0 0 0]".replace("Polygon", "PolyLine"),
        "/Subtype /Polygon /Vertices [62 584 198 584 198 605 190 587] /IC [0 0 0]",
        "/Subtype /Line /L [62 590 198 590] /C [1 0 0]",
    ],
)
def test_a_shape_hides_only_what_it_covers(parts, shape):
    assert parts(SECRET, **annotation(shape)) == ["Hidden by glyphs."]


@pytest.mark.filterwarnings("ignore:Left out")
def test_text_over_hidden_text_is_read_alone_and_in_its_place(parts):
    assert parts(f"{SECRET} {BOX} 1 g {line('REDACTED', 200)}") == ["REDACTED"]
    page = lines("The work was weak this year.\n\nIt goes on.") + "1 g 142 688 28 14 re f 0 g "
    assert parts(page + line("good", 100, 143)) == ["The work was good this year.", "It goes on."]


def shown(operators):
    return f"BT /Font 11 Tf 72 600 Td {operators} ET "


SEEN = {
    "light": (".8 g " + SECRET, "Hidden by glyphs."),
    "on a colour": (f"0 .5 0 rg {BOX} 1 0 0 rg {SECRET}", "Hidden by glyphs."),
    "small and thin": (line("It is - i.e. 1,000 - all.", 99, size=5), "It is - i.e. 1,000 - all."),
    **{
        f"ruled at {y}": (f"{SECRET} .5 w 72 {y} m 540 {y} l S", "Hidden by glyphs.")
        for y in (591, 592, 594, 595)
    },
    "bold": ("".join(line("All well.", 99, x) for x in (72, 72.3, 72.6)), "All well."),
    "shadow": (f".6 g {line('All well.', 101, 73)} 0 g {line('All well.', 100)}", "All well."),
    "upside down": ("-1 0 0 -1 612 792 cm " + shown("(All w) Tj (ell.) Tj"), "All well."),
    "accent first": (
        shown("[(Ren) -111 <b4> 444 (ee M) -111 <a8> 444 (uller)] TJ"),
        "Renée Müller",
    ),
    "accent last": (shown("[(Franc) 420 <b8> -87 (ois)] TJ"), "François"),
    "fraction": (
        line("Only", 100)
        + line("1", 95.5, 98, 8)
        + line("2", 104, 98, 8)
        + line("of it", 100, 106),
        "Only 1/2 of it",
    ),
    "power": (line("10", 100) + line("3", 96, 84.3, 8), "10³"),
    "negative power": (line("10", 100) + line("-3", 96, 84.3, 8) + line(".", 100, 91.5), "10⁻³."),
    "note's number": (line("Lopez", 100) + line("2", 96, 102, 8), "Lopez²"),
    "spaced out": ("3 Tc " + line("JANE DOE", 100), "JANE DOE"),
    "a scale": (line("A B C D E", 100), "A B C D E"),
    "other wording in a tag": (
        f"/Span << /ActualText (She was ill.) >> BDC {line('Withheld.', 100)} EMC",
        "Withheld.",
    ),
    "letters that are painted, and written over transparently": (
        "q 1 0 0 rg 73 600 5 30 re 73 600 18 5 re f Q /Clear gs " + line("L", 192, 70, 40),
        "L",
    ),
    "drop cap": (
        line("S", 128, size=44) + lines("he marks essays\nfairly.", x=103),
        "She marks essays fairly.",
    ),
}


@pytest.mark.parametrize(("page", "expected"), SEEN.values(), ids=SEEN)
def test_what_is_seen_reads_as_it_looks(parts, page, expected):
    assert parts(page) == [expected]


def test_the_files_own_mark_is_evidence_of_a_running_header(parts):
    header = f"/Artifact << /Type /Pagination /Subtype /Header >> BDC {line('Lee.', 300)} EMC "
    note = f"/Artifact << /Type /Layout >> BDC {line('A footnote.', 600)} EMC"
    assert parts(header + note, header) == ["A footnote."]
    assert parts(header) == ["Lee."]


@pytest.mark.parametrize("matrix", ["0 1 -1 0", "0 -1 1 0", "-1 0 0 -1", ".7 .7 -.7 .7"])
def test_text_that_runs_another_way(parts, matrix):
    heading = f"BT /Font 11 Tf {matrix} 300 500 Tm (Deadlines mi) Tj (ssed) Tj ET "
    page = line(SECOND, 100) + line("Autumn", 500) + heading
    assert parts(page) == [SECOND, "Deadlines missed", "Autumn"]


def form(*widgets):
    listed = " ".join(f"{7 + at} 0 R" for at in range(len(widgets)))
    extras = [f"<< /T (f{at}) /F 4 {widget} >>" for at, widget in enumerate(widgets)]
    fields = f"/AcroForm << /Fields [{listed}] /DA (/Helv 11 Tf 0 g) >>"
    return {"page_keys": f"/Annots [{listed}]", "catalog_keys": fields, "extras": extras}


def widget(keys, y, x, width):
    return f"/Subtype /Widget {keys} /Rect [{x} {789 - y} {x + width} {803 - y}]"


def answer(value, y, x=72, keys="/FT /Tx"):
    return widget(f"{keys} /V ({value})", y, x, 150)


def tick(is_ticked, y, x):
    return widget(f"/FT /Btn /AS /{'Yes' if is_ticked else 'Off'}", y, x, 12)


def row(y, *cells):
    return "".join(line(text, y, x) for text, x in cells)


def ring(x, y, paint):
    arcs = "5 3 3 5 0 5 c -3 5 -5 3 -5 0 c -5 -3 -3 -5 0 -5 c 3 -5 5 -3 5 0 c"
    return f"q 1 0 0 1 {x} {y} cm 5 0 m {arcs} {paint} Q "


MENU = "/FT /Ch /Ff 131072 /Opt [[(1) (Promote)] [(2) (Do not promote)]]"
FORMS = {
    "answers under questions": (
        line("What went well?", 100) + line("Any concerns?", 200),
        [answer("None.", 220), answer("Clear.\\rKind.", 120, keys="/FT /Tx /Ff 4096")],
        ["What went well?", "Clear.", "Kind.", "Any concerns?", "None."],
    ),
    "side by side": (
        row(100, ("Strengths", 72), ("Weaknesses", 300)),
        [answer("Clear", 120), answer("Late", 120, 300)],
        ["Strengths", "Clear", "Weaknesses", "Late"],
    ),
    "a blank": (
        line(f"It was {'_' * 25} this year.", 100),
        [answer("poor", 100, 105)],
        ["It was poor this year."],
    ),
    "an answer that scrolls": ("", [answer(FIRST, 100)], [FIRST]),
    "drop-down": (
        line("Verdict:", 100),
        [answer("2", 100, 120, MENU)],
        ["Verdict: Do not promote"],
    ),
    "hidden": (line("Verdict:", 100), [answer("No", 100, 120, "/FT /Tx /F 2")], ["Verdict:"]),
    "boxes": (
        row(100, ("Promote?", 72), ("Yes", 170), ("No", 240)),
        [tick(False, 100, 155), tick(True, 100, 225)],
        ["Promote? ☐ Yes ☒ No"],
    ),
    "grid": (
        row(100, ("Poor", 195), ("Good", 255)) + line("Marking", 120),
        [tick(True, 120, 200), tick(False, 120, 260)],
        ["Poor", "Good", "Marking ☒ Poor ☐ Good"],
    ),
    "grid with comments": (
        row(100, ("Yes", 195), ("No", 258), ("Why", 320)) + row(120, ("On time", 72), ("Ill", 320)),
        [tick(False, 120, 200), tick(True, 120, 260)],
        ["Yes", "No", "Why", "On time ☐ Yes ☒ No", "Ill"],
    ),
    "grid of crosses": (
        row(100, ("Poor", 195), ("Good", 255))
        + row(120, ("Marking", 72), ("X", 202))
        + row(140, ("Labs", 72), ("X", 262)),
        [],
        ["Poor", "Good", "Marking ☒ Poor", "Labs ☒ Good"],
    ),
    "wrapped headings and labels": (
        lines("Strongly\nagree", x=190)
        + line("Agree", 100, 255)
        + lines("Marks are\nfair", 140)
        + lines("Labs are\nsafe", 180)
        + line("X", 180, 202),
        [tick(True, 140, 200), tick(False, 140, 260)],
        [
            "Strongly agree",
            "Agree",
            "Marks are fair ☒ Strongly agree ☐ Agree",
            "Labs are safe ☒ Strongly agree",
        ],
    ),
    "filled rings": (
        lines("Yes\nNo", x=90, step=20) + ring(77, 696, "S") + ring(77, 676, "B"),
        [],
        ["☐ Yes", "☒ No"],
    ),
    "rings in a diagram": (
        line("Start", 100, 90) + ring(77, 696, "S") + "77 691 m 77 650 l S " + ring(77, 500, "S"),
        [],
        ["Start"],
    ),
    "typewriter": (
        line("Comments", 100) + line("Signed", 200),
        ["/Subtype /FreeText /Contents (Often late.) /Rect [72 660 300 680]"],
        ["Comments", "Often late.", "Signed"],
    ),
    "printed answers": (
        lines("Concerns?\n\n\n\nVerdict:\n\n\nSigned") + line("None.", 125) + line("Yes", 156, 150),
        [],
        ["Concerns?", "None.", "Verdict: Yes", "Signed"],
    ),
    "a printed last answer": (
        lines("Concerns?\n\n\n\nVerdict") + line("None.", 125) + line("Yes", 156, 150),
        [],
        ["Concerns?", "None.", "Verdict", "Yes"],
    ),
    "printed boxes": (
        lines("Yes\nNo\nLater", x=90, step=20)
        + "".join(f"72 {y} 10 10 re S " for y in (690, 670, 650))
        + f"72 670 m 82 680 l 72 680 m 82 670 l S {line('X', 141, 73.5)}",
        [],
        ["☐ Yes", "☒ No", "☒ Later"],
    ),
}


@pytest.mark.parametrize(("page", "widgets", "expected"), FORMS.values(), ids=FORMS)
def test_a_form_reads_with_its_answers_in_place(parts, page, widgets, expected):
    assert parts(page, **form(*widgets)) == expected


def test_a_box_over_a_field_hides_its_text(parts):
    cover = "/Subtype /Square /IC [0 0 0] /Rect [118 660 300 690]"
    with pytest.warns(UserWarning, match="Left out"):
        assert parts("", **form(answer("She was    very ill.", 120), cover)) == ["She was"]


def test_a_form_that_needs_acrobat_is_refused(parts):
    keys = "/NeedsRendering true /AcroForm << /Fields [] /XFA [] >>"
    with pytest.raises(ValueError, match=r"a\.pdf .* only Adobe Acrobat"):
        parts(line("Please wait.", 100), catalog_keys=keys)


def test_a_turned_page(parts):
    page = f"0 1 -1 0 792 0 cm {lines(textwrap.fill(FIRST, 70), 300)}"
    assert parts(page, page_keys="/Rotate 90") == [FIRST]


LETTER = textwrap.fill(f"{FIRST} {SECOND}", 70)
HALF_PAGE = "q 400 0 0 520 72 72 cm /Picture Do Q "


@pytest.mark.parametrize(
    ("pages", "picture", "number"),
    [
        ([PICTURE], None, 1),
        ([f"{PICTURE} {line('Scanned by the office', 700)}"], None, 1),
        ([lines(LETTER), "q 200 0 0 99 72 400 cm /Picture Do Q"], None, 2),
        ([lines(LETTER), f"{PICTURE} {lines(LETTER, 20)}"], scan(LETTER), 2),
        ([HALF_PAGE + lines(LETTER)], scan(LETTER), 1),
    ],
)
def test_a_scan_is_refused_by_its_page(parts, pages, picture, number):
    with pytest.raises(ValueError, match=rf"a\.pdf has a picture on page {number} .*OCR"):
        parts(*pages, picture=picture)


def test_a_letterhead_is_no_scan(parts):
    pages = f"{PICTURE} {lines(LETTER, 200)}", f"{PICTURE} {line('Sincerely,', 200)}"
    assert parts(*pages)[-1] == "Sincerely,"
    assert parts(pages[1], picture=scan(LETTER, 40)) == ["Sincerely,"]
    with pytest.raises(ValueError, match="no text to read"):
        parts("")


@pytest.mark.parametrize("order", ["{picture} 3 Tr {text}", "{text} {picture}"])
def test_a_recognised_scan_is_read_where_it_shows(parts, order):
    text = "Lectures are clear.\n\nShe was ill."
    page = order.format(picture=PICTURE, text=lines(text, 200))
    assert parts(page, picture=scan(text)) == text.split("\n\n")
    with pytest.warns(UserWarning, match="Left out 10 characters"):
        assert parts(page + " 70 560 340 17 re f", picture=scan(text)) == ["Lectures are clear."]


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


@pytest.mark.parametrize(
    ("page", "keys", "limit"),
    [
        ("", {"page_keys": "/MediaBox [0 0 14400 14400]"}, "points a side on page 1"),
        ("0 0 612 792 re f " * 1100, {}, "times its area"),
        ("0 0 1 1 re f " * (limits.MAX_PAGE_OBJECTS + 1), {}, "drawn objects"),
        ("", {"extras": ["<< /Subtype /Image /Width 60000 /Height 60000 >>\nstream\nx"]}, "pixels"),
    ],
    ids=range(4),
)
def test_what_would_be_slow_to_render_is_refused(parts, page, keys, limit):
    with pytest.raises(ValueError, match=f"over the limit of .*{limit}"):
        parts(page, **keys)
