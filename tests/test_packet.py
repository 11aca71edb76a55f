import re
import zipfile
from dataclasses import replace

import docx
import numpy as np
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum.review.packet import About, Quote, Section, write_packet
from tests.browser import CHROMIUM, chromium

ENDINGS = pytest.mark.parametrize("ending", [".docx", ".html"])
HEADINGS = ["What was done", "What can still leak", "How to read it"]
FULL = About(
    scrubbed=True,
    role="instructor",
    selection="faithful",
    kept_criteria=["serious_misconduct"],
    dropped_criteria=["appearance", "family"],
    masked_criteria=["courses"],
    n_sentences=1200,
    n_kept=700,
    n_overrides=3,
    n_edits=1,
    n_cues=4,
    n_serious_cut=2,
    cut_marker="[…]",
    coded=True,
)


def blocks(path):
    """Each paragraph's text, and whether it is a heading."""
    if path.suffix == ".docx":
        return [(p.text, p.style.name == "Heading 1") for p in docx.Document(path).paragraphs]
    tags = BeautifulSoup(path.read_bytes(), "html.parser").select("h1, h2, p, li, dl > div")
    return [(tag.get_text(), tag.name == "h2") for tag in tags]


def written(path, sections, about=FULL):
    write_packet(path, sections, about)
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
    assert [text for text, is_head in blocks(path) if is_head] == [*HEADINGS, "K7MB2X", "Section 2"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"selection": None}, "A program chose"),
        ({"scrubbed": False}, "in their place"),
        ({"role": None}, "“the instructor”"),
        ({"kept_criteria": []}, "kept if they matched a rule for: serious misconduct."),
        ({"dropped_criteria": []}, "cut if they matched a rule for: appearance, family."),
        ({"masked_criteria": []}, "masked if"),
        ({"n_kept": 0}, "700 of their 1,200 sentences"),
        ({"n_overrides": 0}, "keep or cut 3 sentences"),
        ({"n_edits": 0}, "wording of 1 sentence."),
        ({"n_cues": 0}, "4 possible hints"),
        ({"n_serious_cut": 0}, "2 sentences that may report a serious matter were cut"),
        ({"cut_marker": None}, "“[…]” shows"),
        ({"coded": False}, "random code"),
    ],
)
def test_the_first_page_says_only_what_was_done(tmp_path, change, words):
    path = tmp_path / "packet.html"
    assert words in " ".join(written(path, []))
    text = " ".join(written(path, [], replace(FULL, **change)))
    assert words not in text
    assert "not anonymous" in text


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
    one, other, scratch = tmp_path / f"doe{ending}", tmp_path / f"lee{ending}", tmp_path / "scratch"
    write_packet(one, [Section("A", {}, [Quote("Fair.")])], FULL)
    write_packet(other, iter([Section("A", {}, [Quote("Fair.")])]), FULL, scratch)
    assert one.read_bytes() == scratch.read_bytes()
    assert not other.exists()
    if ending == ".docx":
        properties = docx.Document(one).core_properties
        assert (properties.author, properties.last_modified_by, properties.created) == (
            "",
            "",
            None,
        )
        with zipfile.ZipFile(one) as archive:
            assert {member.date_time[0] for member in archive.infolist()} == {1980}
        assert docx.Document(one).sections[-1].footer.paragraphs[0].text.startswith("A\t")


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"must end in \.docx or \.html"):
        write_packet(tmp_path / "packet.pdf", [], FULL)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_every_printed_page_names_its_subject(tmp_path):
    quotes = [Quote("The lectures were clear and well paced. " * 8)] * 15 + [Quote("x" * 300)]
    details = {"mean_rating": 4, "count_rating": 2}
    write_packet(tmp_path / "p.html", [Section("AAA", details, quotes), Section("BBB")], FULL)
    with chromium() as browser:
        tab = browser.new_page(offline=True, viewport={"width": 360, "height": 640})
        tab.goto((tmp_path / "p.html").as_uri())
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        for paper in ("A4", "Letter"):
            with pypdfium2.PdfDocument(tab.pdf(format=paper)) as printed:
                pages = [page.get_textpage().get_text_bounded() for page in printed]
            names = [re.findall("AAA|BBB", page) for page in pages]
            assert names == [[], ["AAA"], ["AAA"], ["BBB"]]
