import io
import json
import os
import re
import sys
import zipfile
from contextlib import nullcontext

import docx
import pandas as pd
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls

from skfairsum import Redactor, write_copy
from skfairsum._core import limits
from skfairsum._core.guards import RefusalError
from skfairsum.io.documents import document_files, holds_documents, open_documents
from skfairsum.text.splitting import Splitter
from tests.documents import lines, run, scan, write_pdf, write_word


def read(folder, *columns, encoding=None):
    return open_documents(folder, columns or ["text", "file", "folder"], encoding).read()


def parts(folder):
    return read(folder)["text"].item().split("\n\n")


def test_a_folder_has_a_row_for_each_document(tmp_path):
    write_word(tmp_path / "Lee" / "letter 10.docx", "Clear.", "Kind.")
    write_pdf(tmp_path / "Lee" / "letter 9.PDF", lines("Fair."))
    write_word(tmp_path / "2024" / "Lee" / "v1.2.docx", "Late.")
    (tmp_path / "note.txt").write_bytes("Très bien.\r\n\r\nMerci.\r\n".encode("utf-8-sig"))
    (tmp_path / "Lee" / "~$tter 10.docx").write_bytes(b"lock")
    assert read(tmp_path).to_numpy().tolist() == [
        ["Late.", "v1.2", "2024/Lee"],
        ["Fair.", "letter 9", "Lee"],
        ["Clear.\n\nKind.", "letter 10", "Lee"],
        ["Très bien.\n\nMerci.", "note", ""],
    ]
    assert read(tmp_path, "File ").to_dict()["File "][2] == "letter 9"
    assert read(tmp_path, "folder_2")["folder_2"].tolist() == ["Lee", "", "", ""]
    assert len(document_files(tmp_path)) == 4
    with pytest.raises(ValueError, match=r"no column 'rating'.*'text', 'file', 'folder'"):
        read(tmp_path, "rating")


def test_files_that_are_plainly_no_letters_are_passed_over(tmp_path):
    for name in ("a.txt", "._a.docx", ".DS_Store", "Thumbs.db", ".~lock.a.odt#", "~WRL1.tmp"):
        (tmp_path / name).write_text("Good.")
    assert parts(tmp_path) == ["Good."]
    (tmp_path / "roster.csv").touch()
    with pytest.warns(UserWarning, match=r"Left out .*roster\.csv"):
        assert parts(tmp_path) == ["Good."]


@pytest.mark.parametrize("name", ["b.rtf", "b.doc", "b.odt", "b.jpg", "Lee/b.xlsx", "b.docx"])
def test_an_unread_letter_is_refused_or_else_listed_in_the_receipt(tmp_path, name):
    (tmp_path / "in" / "Lee").mkdir(parents=True)
    for own in ("a.txt", name):
        (tmp_path / "in" / own).write_text("Good.")
    files = {"out": tmp_path / "out.csv", "receipt": tmp_path / "receipt.json"}
    with pytest.raises(RefusalError, match=rf"{name[-5:]} is .*[Ss]ave it"):
        write_copy(Redactor(), tmp_path / "in", text="text", **files)
    with pytest.warns(UserWarning, match=name[-5:]):
        write_copy(Redactor(), tmp_path / "in", text="text", force=True, **files)
    assert pd.read_csv(files["out"]).summary.tolist() == ["Good."]
    assert json.loads(files["receipt"].read_text())["forced"] == [f"left out {name}"]


def test_a_letter_in_two_formats_counts_once(tmp_path):
    write_word(tmp_path / "a.docx", "Good in every way, and kind.")
    (tmp_path / "a.txt").write_text("Good in every way,\nand kind.")
    with pytest.warns(UserWarning, match=r"a\.txt says the same as a\.docx"):
        assert len(read(tmp_path)) == 1
    (tmp_path / "a.txt").write_text("Good in every way, and fair.")
    with pytest.raises(RefusalError, match="nearly a copy"):
        read(tmp_path)
    (tmp_path / "a.txt").write_text(" \n")
    with pytest.warns(UserWarning, match=r"no text: 'a\.txt'"):
        assert len(read(tmp_path)) == 2


@pytest.mark.parametrize("name", ["part.0.parquet", "year=1/000_0"])
def test_a_folder_of_parquet_stays_parquet(tmp_path, name):
    assert not holds_documents(tmp_path)
    (tmp_path / "README.txt").write_text("About this table.")
    assert holds_documents(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    pd.DataFrame({"text": ["Good."]}).to_parquet(tmp_path / name)
    assert not holds_documents(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, and any bytes in a name")
def test_links_and_odd_names(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("Good.")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert read(tmp_path)["file"].tolist() == ["caf\\xe9"]
    (tmp_path / "gone.docx").symlink_to(tmp_path / "nowhere")
    with pytest.raises(FileNotFoundError, match=r"gone\.docx"):
        read(tmp_path)


def test_text_files_take_an_encoding(tmp_path):
    (tmp_path / "a.txt").write_text("Świetny wykład.", "cp1250")
    assert read(tmp_path, encoding="cp1250")["text"].item() == "Świetny wykład."


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def shading(fill):
    return f'<w:shd w:val="clear" w:fill="{fill}"/>'


def colour(code):
    return f'<w:color w:val="{code}"/>'


def maths(name, text):
    return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"


def field(settings):
    start = f'<w:fldChar w:fldCharType="begin"><w:ffData>{settings}</w:ffData></w:fldChar>'
    return f'<w:r>{start}</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


TICKED = field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')
UNTICKED = field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>')
RAISED = '<w:vertAlign w:val="superscript"/>'
BOX = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
WORD = {
    "changes": (
        f"<w:p>{run('A ')}<w:del><w:r><w:delText>bad</w:delText><w:br/></w:r></w:del>"
        f"<w:ins>{run('good')}</w:ins><w:moveFrom>{run('old')}</w:moveFrom>"
        f"<w:moveTo>{run(' book.')}</w:moveTo></w:p>",
        ["A good book."],
    ),
    "deleted paragraph mark": (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('One ')}</w:p><w:p>{run('line.')}</w:p>",
        ["One line."],
    ),
    "not hidden": (
        paragraph(
            run("A ", '<w:vanish w:val="0"/>'),
            run("fair ", shading("000000")),  # Word makes this text white
            run("mark.", colour("FFFFFF") + '<w:highlight w:val="black"/>'),
        ),
        ["A fair mark."],
    ),
    "white in a dark cell": (
        table([f"<w:tcPr>{shading('222222')}</w:tcPr>" + paragraph(run("Head", colour("FFFFFF")))]),
        ["Head"],
    ),
    "symbols": (
        paragraph(
            '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>',
            run(" 5 "),
            run("m", '<w:rFonts w:ascii="Symbol"/>'),
            run("g"),
            '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>',
        ),
        ["☒ 5 μg±"],
    ),
    "numbers": (
        paragraph(
            run("Only 2"),
            f"<m:oMath><m:f>{maths('num', '1')}{maths('den', '2')}</m:f></m:oMath>",
            run(" of 10"),
            run("3", '<w:vertAlign w:val="superscript"/>'),
            run(" or "),
            f"<m:oMath><m:sSup>{maths('e', '2')}{maths('sup', 'n+1')}</m:sSup></m:oMath>",
        ),
        ["Only 2 1/2 of 10³ or 2^(n+1)"],
    ),
    "drop cap": (
        paragraph('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', run("S")) + paragraph(run("he.")),
        ["She."],
    ),
    "drop-down": (
        paragraph(
            run("It was "),
            field(
                '<w:ddList><w:result w:val="1"/><w:listEntry w:val="good"/>'
                '<w:listEntry w:val="poor"/></w:ddList>'
            ),
            run("."),
        ),
        ["It was poor."],
    ),
    "boxes in cells": (
        table(
            [paragraph(TICKED), paragraph(run("Yes"))], [paragraph(UNTICKED), paragraph(run("No"))]
        ),
        ["☒ Yes", "☐ No"],
    ),
    "grid": (
        table(
            [paragraph(run(heading)) for heading in ("", "Poor", "Good")],
            [paragraph(own) for own in (run("Marking"), UNTICKED, TICKED)],
        ),
        ["Poor", "Good", "Marking ☐ Poor ☒ Good"],
    ),
    "grid with comments": (
        table(
            [paragraph(run(heading)) for heading in ("", "Yes", "No", "Why")],
            [paragraph(own) for own in (run("On time"), UNTICKED, TICKED, run("Often late."))],
        ),
        ["Yes", "No", "Why", "On time ☐ Yes ☒ No", "Often late."],
    ),
    "grid of crosses": (
        table(
            *(
                [paragraph(run(cell)) for cell in row]
                for row in (["", "Poor", "Good"], ["Marking", "X", ""], ["Labs", "", "✓"])
            )
        ),
        ["Poor", "Good", "Marking ☒ Poor", "Labs ☒ Good"],
    ),
    "crosses beside options": (
        table([paragraph(run(cell)) for cell in ("Promote?", "Yes", "", "No", "x")])
        + table(*([paragraph(run(cell)) for cell in row] for row in (["", "Good"], ["X", "Poor"]))),
        ["Promote? Yes ☐ No ☒", "☐ Good", "☒ Poor"],
    ),
    "cell under a merged one": (
        table(
            ['<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>' + paragraph(run("Shown"))],
            ["<w:tcPr><w:vMerge/></w:tcPr>" + paragraph(run("Covered"))],
        ),
        ["Shown"],
    ),
    "raised and lowered digits": (
        paragraph(
            run("Lopez"),
            run("2", RAISED),
            run(" passed "),
            run("1", RAISED),
            run("2", '<w:vertAlign w:val="subscript"/>'),
            run(" or 10"),
            run("-3", '<w:position w:val="8"/>'),
        ),
        ["Lopez² passed ¹/₂ or 10⁻³"],
    ),
    "phantom": (
        paragraph(
            run("A"),
            f'<m:phant><m:phantPr><m:show m:val="0"/></m:phantPr>{maths("e", "x")}</m:phant>',
        ),
        ["A"],
    ),
    "field and link": (
        "<w:p><w:r><w:instrText>HYPERLINK x</w:instrText></w:r>"
        f"<w:hyperlink>{run('See')}</w:hyperlink><w:smartTag>{run(' it.')}</w:smartTag></w:p>",
        ["See it."],
    ),
    "form": (
        f"<w:sdt><w:sdtContent><w:p>{run('Typed.')}</w:p></w:sdtContent></w:sdt><w:sdt><w:sdtPr>"
        f"<w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:p>{run('Click')}</w:p></w:sdtContent></w:sdt>",
        ["Typed."],
    ),
    "text box": (
        f"<w:p>{run('Be')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}"
        f"</mc:Fallback></mc:AlternateContent></w:r>{run('fore.')}</w:p>",
        ["Before.", "Boxed."],
    ),
    "deleted row": (
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Gone.')}</w:p></w:tc></w:tr>"
        f"<w:tr><w:tc><w:p>{run('Here.')}</w:p></w:tc></w:tr></w:tbl>",
        ["Here."],
    ),
    "characters": (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>well</w:t><w:noBreakHyphen/>"
        "<w:t>re</w:t><w:softHyphen/><w:t>ad</w:t><w:tab/><w:t>too</w:t><w:br/><w:br/>"
        "<w:t>Yours</w:t></w:r></w:p>",
        ["well-read too\nYours"],
    ),
}


@pytest.mark.parametrize(("xml", "expected"), WORD.values(), ids=WORD)
def test_word_is_read_as_its_reader_sees_it(tmp_path, xml, expected):
    write_word(tmp_path / "a.docx", xml)
    assert parts(tmp_path) == expected


@pytest.mark.parametrize(
    "look",
    [
        "<w:vanish/>",
        "<w:strike/>",
        "<w:dstrike/>",
        '<w:highlight w:val="black"/>',
        '<w:sz w:val="2"/>',
        colour("FEFEFE"),
        colour("222222") + '<w:highlight w:val="black"/>',
        colour("000000") + '<w:shd w:val="pct95"/>',
        colour("000000") + shading("000000"),
        colour("FF0000") + '<w:highlight w:val="red"/>',
    ],
)
def test_what_word_does_not_show_is_left_out_and_counted(tmp_path, look):
    write_word(tmp_path / "a.docx", paragraph(run("I "), run("do not ", look), run("agree.")))
    with pytest.warns(UserWarning, match=r"Left out 5 characters .*a\.docx"):
        assert parts(tmp_path) == ["I agree."]


def test_a_list_whose_bullets_are_boxes(tmp_path):
    document = docx.Document()
    for bullet in document.part.numbering_part.element.iter("{*}lvlText"):
        bullet.set(docx.oxml.ns.qn("w:val"), "☑")
    item = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    write_word(tmp_path / "a.docx", paragraph(item, run("On time")), document=document)
    assert parts(tmp_path) == ["☒ On time"]


def test_list_items_have_their_numbers(tmp_path):
    def level(depth, style, pattern):
        settings = f'<w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{pattern}"/>'
        return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'

    def item(text, depth=0, number=90, look=""):
        place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'
        return paragraph(f"<w:pPr>{place}</w:pPr>", run(text, look))

    levels = level(0, "upperRoman", "%1.") + level(1, "lowerLetter", "%1.%2)")
    scheme = '<w:abstractNumId w:val="90"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    rules = (
        f'<w:numbering {nsdecls("w")}><w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'
        f'<w:num w:numId="90">{scheme}</w:num><w:num w:numId="91">{scheme}{restart}</w:num>'
        "</w:numbering>"
    )
    document = docx.Document()
    document.part.numbering_part.element.extend(docx.oxml.parse_xml(rules))
    document.add_paragraph("Styled", "List Number")
    document.add_paragraph("Bulleted", "List Bullet")
    items = [item("A"), item("B", 1), item("C", 1), item("Struck", look="<w:strike/>"), item("D")]
    items += [item("E", 1), item("F", number=0), item("G", number=91), item("H", number=91)]
    write_word(tmp_path / "a.docx", *items, document=document)
    with pytest.warns(UserWarning, match="Left out 6"):
        found = "|".join(parts(tmp_path))
    assert found == "1. Styled|Bulleted|I. A|I.a) B|I.b) C|III. D|III.a) E|F|IX. G|X. H"


@pytest.mark.parametrize("number", ["3.", "c.", "iv.", "II.", "1.2.", "10.12.3.", "(a)", "[ii]"])
def test_a_number_stays_in_one_sentence_with_its_item(number):
    text = f"Good.[iv] Kind.\n\n{number} Marking was late. It still is."
    found = [text[start:end] for start, end in Splitter()(text)]
    assert found == ["Good.[iv]", "Kind.", f"{number} Marking was late.", "It still is."]


def test_smart_art_in_a_strict_file(tmp_path):
    document = docx.Document()
    xml = f"<a:model {nsdecls('a')}><a:p><a:r><a:t>Late</a:t></a:r></a:p></a:model>".encode()
    part = Part(PackURI("/word/diagrams/data1.xml"), "application/xml", xml)
    link = document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.DIAGRAM_DATA)
    body = paragraph(
        run("Findings"), f'<w:r><w:drawing><a:relIds r:dm="{link}"/></w:drawing></w:r>'
    )
    with zipfile.ZipFile(write_word(tmp_path / "a.docx", body, document=document)) as usual:
        members = {name: usual.read(name) for name in usual.namelist()}
    kinds = rb"schemas.openxmlformats.org/(wordprocessingml|drawingml|officeDocument)/2006"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as strict:
        for name, content in members.items():
            strict.writestr(name, re.sub(kinds, rb"purl.oclc.org/ooxml/\1", content))
    assert parts(tmp_path) == ["Findings", "Late"]


@pytest.mark.parametrize(
    ("n_typed", "n_scanned", "width", "is_refused"),
    [(1, 0, 15, True), (30, 9, 15, True), (30, 0, 15, False), (1, 0, 3, False)],
)
def test_a_scan_in_word_is_refused(tmp_path, n_typed, n_scanned, width, is_refused):
    scan("The marking was late, and the seminars were unclear.\n" * n_scanned).save(
        picture := io.BytesIO(), "PNG"
    )
    document = docx.Document()
    document.add_picture(picture, docx.shared.Cm(width))
    write_word(tmp_path / "a.docx", *["See above."] * n_typed, document=document)
    with pytest.raises(RefusalError, match="may be a scan") if is_refused else nullcontext():
        assert len(parts(tmp_path)) == n_typed


THEME = '<a:style><a:fillRef idx="1"><a:schemeClr val="accent1"/></a:fillRef></a:style>'


@pytest.mark.parametrize(
    ("look", "anchor", "is_refused"),
    [
        ('<a:spPr><a:solidFill><a:srgbClr val="000000"/></a:solidFill></a:spPr>', "page", True),
        ("<a:spPr/>" + THEME, "paragraph", True),
        ("<a:spPr/>" + THEME, "page", False),
        ("<a:spPr><a:noFill/></a:spPr>" + THEME, "paragraph", False),
    ],
)
def test_a_box_drawn_over_words_text_is_refused(tmp_path, look, anchor, is_refused):
    shape = (
        f'<w:r><w:drawing><wp:anchor behindDoc="0"><wp:positionV relativeFrom="{anchor}"/>'
        '<wp:extent cx="900000" cy="180000"/><wp:wrapNone/><a:graphic><a:graphicData>'
        f"<a:sp>{look}</a:sp></a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"
    )
    write_word(tmp_path / "a.docx", paragraph(shape, run("She was ill.")))
    refusal = pytest.raises(RefusalError, match=r"box drawn over .* Save it as a PDF")
    with refusal if is_refused else nullcontext():
        assert parts(tmp_path) == ["She was ill."]


def test_word_tables_styles_headers_and_comments(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "About Jane Doe"
    document.sections[0].footer.paragraphs[0].text = "Confidential"
    hidden = document.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH)
    hidden.font.hidden = True
    document.styles.add_style("Heir", WD_STYLE_TYPE.PARAGRAPH).base_style = hidden
    document.styles.add_style("Quiet", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.add_paragraph("Secret.", "Heir")
    first = document.add_paragraph("First.")
    first.add_run("Secret.", "Quiet")
    document.add_comment(first.runs, "Is she sure?")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Merged"
    table.cell(1, 0).text = "Left"
    table.cell(1, 1).add_table(1, 1).cell(0, 0).text = "Inner"
    write_word(tmp_path / "a.docx", "Last.", document=document)
    with pytest.warns(UserWarning, match="Left out 14 characters"):
        assert parts(tmp_path) == ["First.", "Merged", "Left", "Inner", "Last."]


def test_cited_footnotes_follow_the_body(tmp_path):
    document = docx.Document()
    notes = "".join(
        f'<w:footnote w:id="{n}"><w:p>{run(f"Note {n}.")}</w:p></w:footnote>' for n in "12"
    )
    xml = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", xml)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    cite = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
    body = f"<w:p>{run('Good.')}<w:del>{cite(1)}</w:del>{cite(2)}</w:p>"
    write_word(tmp_path / "a.docx", body, "End.", document=document)
    assert parts(tmp_path) == ["Good.[1]", "End.", "[1] Note 2."]


def test_every_faulty_file_is_named_with_its_mend(tmp_path):
    whole = write_word(tmp_path / "a.docx", "Good.").read_bytes()
    (tmp_path / "cut.docx").write_bytes(whole[:-200])
    (tmp_path / "empty.docx").touch()
    (tmp_path / "renamed.txt").write_bytes(whole)
    (tmp_path / "locked.docx").write_bytes(
        b"\xd0\xcf\x11\xe0" + "EncryptionInfo".encode("utf-16-le")
    )
    pd.DataFrame({"text": ["Good."]}).to_excel(tmp_path / "book.xlsx")
    (tmp_path / "book.xlsx").rename(tmp_path / "book.docx")
    write_word(tmp_path / "scan.docx", "<w:p><w:r><w:drawing><a:blip/></w:drawing></w:r></w:p>")
    write_word(tmp_path / "inset.docx", "Good.", "<w:altChunk/>")
    with pytest.raises(ValueError, match="damaged") as caught:
        read(tmp_path)
    said = dict(
        line.split(" ", 1)
        for line in str(caught.value).replace(f"{tmp_path}{os.sep}", "").split("\n")
    )
    for name in ("cut.docx", "empty.docx", "renamed.txt", "book.docx"):
        assert "save it again" in said.pop(name)
    assert "without the password" in said.pop("locked.docx")
    assert "OCR" in said.pop("scan.docx")
    assert "embedded" in said.pop("inset.docx")
    assert not said


def test_limits(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("Good.\n" * (limits.MAX_TEXT_LENGTH // 6 + 1))
    with pytest.raises(ValueError, match=r"a\.txt is over the limit of 2,000,000 characters"):
        read(tmp_path)
    os.truncate(path, limits.MAX_DOCUMENT_BYTES + 1)
    with pytest.raises(ValueError, match=r"a\.txt is over the limit of .* bytes"):
        read(tmp_path)
    path.unlink()
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (limits.MAX_DOCUMENT_MARKUP_BYTES + 1))
    with pytest.raises(ValueError, match=r"a\.docx is over the limit of .* unpacked"):
        read(tmp_path)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "a.txt").write_text("Good.")
    assert parts(tmp_path) == ["Good."]
    (tmp_path / "a.txt").rename(tmp_path / "a.pdf")
    with pytest.raises(ImportError, match=r"\[documents\]"):
        read(tmp_path)
