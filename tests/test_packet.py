import base64
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace

import docx
import numpy as np
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum import Redactor
from skfairsum._core.outputs import Staged
from skfairsum.review.packet import Packet, Quote, Section, write_packet
from skfairsum.review.record import Counts
from skfairsum.review.result import Method
from tests.browser import CHROMIUM, chromium
from tests.firefox import FIREFOX, firefox

ENDINGS = pytest.mark.parametrize("ending", [".docx", ".html"])
SOFFICE = shutil.which("soffice")
HEADINGS = ["Sections", "What was done", "What can still leak", "How to read it"]
CRITERIA = ["serious_misconduct"], ["appearance", "family"], ["course"]
FULL = Packet(
    [],
    Method(marker="[cut]", scrubbed=True, role="tutor", selection="faithful", criteria=CRITERIA),
    Counts(
        sentences=1200, kept_sentences=700, overrides=3, edits=1, kept_with_cues=4, serious_cut=2
    ),
    has_names=True,
    is_coded=True,
    n_corrected=2,
)


def blocks(path):
    """Each paragraph's text, and whether it is a heading."""
    if path.suffix == ".docx":
        return [(p.text, p.style.name == "Heading 1") for p in docx.Document(path).paragraphs]
    tags = BeautifulSoup(path.read_bytes(), "html.parser").select("h1, h2, p, li, dl > div")
    return [(tag.get_text(), tag.name == "h2") for tag in tags]


def written(path, sections, packet=FULL):
    write_packet(Staged(path, path), replace(packet, sections=sections))
    return [text for text, _ in blocks(path)]


@ENDINGS
def test_sections_have_headings_details_and_quotes(tmp_path, ending):
    path = tmp_path / f"packet{ending}"
    details = {"home_department": "Law", "year": 2020.0, "room": None}
    details |= {"mean_rating": 4.236, "count_rating": np.int64(12), "mean_x": np.nan, "count_x": 0}
    quotes = [Quote("Clear.\nKind. [edited]", "year 2019"), Quote(" ", "year 2020"), Quote("Fair.")]
    texts = written(path, [Section("K7MB2X", details, quotes), Section("", {}, [])])
    assert texts[texts.index("K7MB2X") + 1 : -1] == [
        "Home department: Law",
        "Year: 2020",
        "Average rating: 4.24 (from 12 entries)",
        "Average x: none given",
        "Clear.\nKind. [edited] (year 2019)",
        "Fair.",
        "Section 2",
    ]
    assert texts[-1].startswith("There is no text")
    assert [text for text, is_head in blocks(path) if is_head] == [
        *HEADINGS[:2],
        "What the brackets mean",
        *HEADINGS[2:],
        "K7MB2X",
        "Section 2",
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"selection": None}, "A program chose"),
        ({"scrubbed": False}, "replaced or removed them"),
        ({"role": None}, "“the tutor”"),
        ({"has_names": False}, "“the tutor”"),
        ({"criteria": ([], [], [])}, "kept if they matched a rule for: serious misconduct."),
        ({"unnamed": {"family"}}, "cut if they matched a rule for: appearance, family."),
        ({"criteria": ([], [], [])}, "masked if"),
        ({"kept_sentences": 0}, "700 of their 1,200 sentences"),
        ({"overrides": 0}, "keep or cut 3 sentences"),
        ({"n_corrected": 0}, "masked words in 2 sections"),
        ({"edits": 0}, "wording of 1 sentence."),
        ({"kept_with_cues": 0}, "hint at the group in 4 sentences"),
        ({"serious_cut": 0}, "2 sentences that may report a serious matter were cut"),
        ({"marker": None}, "[cut]: text was cut"),
        ({"is_coded": False}, "sorted by code"),
    ],
)
def test_the_first_page_says_only_what_was_done(tmp_path, change, words):
    path, sections = tmp_path / "packet.html", [Section("A", {}, [Quote("The tutor left. [cut]")])]
    assert words in " ".join(written(path, sections))
    (name,) = change
    owner = next((key for key in ("method", "counts") if hasattr(getattr(FULL, key), name)), None)
    changed = {owner: replace(getattr(FULL, owner), **change)} if owner else change
    text = " ".join(written(path, sections, replace(FULL, **changed)))
    assert words not in text
    assert "not anonymous" in text


def test_names_alone_are_not_called_pronouns(tmp_path):
    text = " ".join(written(tmp_path / "p.html", [], replace(FULL, method=Method())))
    assert "the person's name, it took it out" in text and "“she” were not replaced" in text


@ENDINGS
def test_the_masks_that_occur_are_explained_and_serious_remarks_marked(tmp_path, ending):
    texts = [
        "He teaches algebra with Dr. Vole. Write to quill@example.org.\n\nHe came to class drunk.",
        "Clear notes [sic].",
    ]
    path = tmp_path / f"packet{ending}"
    Redactor(always_mask={"course": "algebra", "room": "attic"}).explain(texts).to_document(path)
    found = [text for text, _ in blocks(path)]
    points = found[found.index("What the brackets mean") + 1 : found.index("What can still leak")]
    assert [point.partition(":")[0] for point in points[:-1]] == [
        "[Person N]",
        "[email]",
        "[course]",
    ]
    assert points[-1].startswith("Other brackets")
    assert "serious, in 1 section. A pattern" in found[found.index("Sections") + 1]
    note, plain, marked = found[found.index("Section 1") + 1 : found.index("Section 2")]
    assert note.startswith("† A pattern marked") and "intoxication" in note
    assert "†" not in plain + found[-1] and re.match("† .* drunk", marked)


def test_each_code_links_to_its_section(tmp_path):
    sections = [Section("AAA"), Section("BBB", {}, [Quote("Drunk.", serious=["intoxication"])])]
    written(tmp_path / "p.html", sections), written(tmp_path / "p.docx", sections)
    page = BeautifulSoup((tmp_path / "p.html").read_bytes(), "html.parser")
    targets = {a.text: page.select_one(a["href"]).h2.text for a in page.select("nav a")}
    assert targets == {"AAA": "AAA", "BBB†": "BBB"}
    body = docx.Document(tmp_path / "p.docx").element.body
    for link in body.xpath("//w:hyperlink"):
        (heading,) = body.xpath(f"//w:p[w:bookmarkStart/@w:name='{link.anchor}']")
        assert targets.pop(link.text) == heading.text
    assert not targets


@ENDINGS
@settings(max_examples=10)
@given(
    st.lists(
        st.sampled_from(["<b>", "</w:t>", "&amp;", "{{ 1 }}", "\0", "\ud800", "\f"])
        | st.text(max_size=4)
    )
)
def test_text_stays_text(tmp_path, ending, pieces):
    text = "".join(["[", *pieces, "]"])
    texts = written(tmp_path / f"p{ending}", [Section(text, {"a": text}, [Quote(text, text)])])

    def visible(text):
        return "".join(filter(str.isprintable, text.encode("utf-8", "replace").decode())).replace(
            " ", ""
        )

    assert [*map(visible, texts[-3:])] == [*map(visible, [text, f"A: {text}", f"{text} ({text})"])]


@ENDINGS
def test_the_file_has_no_date_author_or_name(tmp_path, ending):
    one, other = tmp_path / f"doe{ending}", tmp_path / f"lee{ending}"
    for path in (one, other):
        written(path, [Section("A", {}, [Quote("Fair.")])])
    assert one.read_bytes() == other.read_bytes()
    if ending == ".docx":
        properties = docx.Document(one).core_properties
        assert (properties.author, properties.last_modified_by, properties.created) == (
            "",
            "",
            None,
        )
        with zipfile.ZipFile(one) as archive:
            assert {member.date_time[0] for member in archive.infolist()} == {1980}


def in_chromium(path):
    with chromium() as browser:
        tab = browser.new_page(offline=True, viewport={"width": 360, "height": 640})
        tab.goto(path.as_uri())
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        return tab.pdf(format="A4")


def in_firefox(path):
    with firefox(path.parent) as tab:
        tab.ask("Navigate", url=path.as_uri())
        return base64.b64decode(tab.ask("Print"))


def in_libreoffice(path):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [SOFFICE, profile, "--headless", "--convert-to", "pdf", path.name]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    return path.with_suffix(".pdf").read_bytes()


@pytest.mark.parametrize(
    ("ending", "program", "printed"),
    [
        (".html", CHROMIUM, in_chromium),
        (".html", FIREFOX, in_firefox),
        (".docx", SOFFICE, in_libreoffice),
    ],
    ids=["chromium", "firefox", "libreoffice"],
)
def test_every_printed_page_has_its_code_and_some_text(tmp_path, ending, program, printed):
    """The sections end at every height near the foot of a page."""
    if not program:
        pytest.skip("the program is not installed")
    sections = [Section("CODE99", {}, [Quote("x" * 300), Quote("Clear " * 1500)])]
    for n in range(30, 70):
        quotes = [Quote("Clear.", row=at // 2) for at in range(n % 4)]
        sections.append(Section(f"CODE{n}", {}, [*quotes, Quote("Clear.\n" * n, row=9)]))
    written(path := tmp_path / f"packet{ending}", sections)
    with pypdfium2.PdfDocument(printed(path)) as pdf:
        first, *pages = [page.get_textpage().get_text_bounded() for page in pdf]
    assert "What was done" in first and "CODE69" in first
    assert printed is in_firefox or "Page 2" in pages[0]  # Firefox prints its own numbers
    codes = [set(re.findall(r"CODE\d+", page)) for page in pages]
    assert [n for n, page in enumerate(pages) if "Clear" not in page or len(codes[n]) != 1] == []
    assert len(pages) > len(set.union(*codes)) == len(sections)
