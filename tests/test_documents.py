import os
import sys
import zipfile

import docx
import pandas as pd
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls

from skfairsum._core import limits
from skfairsum.io.documents import document_files, holds_documents, open_documents
from tests.documents import lines, run, write_pdf, write_word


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
    assert len(document_files(tmp_path)) == 4
    with pytest.raises(ValueError, match=r"no column 'rating'.*'text', 'file', 'folder'"):
        read(tmp_path, "rating")


def test_other_files_are_counted(tmp_path):
    for name in ("a.txt", "._a.docx", "old.doc", "photo.jpg"):
        (tmp_path / name).write_text("Good.")
    with pytest.warns(UserWarning, match=r"Left out 3 other files.*Save \.doc files as \.docx"):
        assert parts(tmp_path) == ["Good."]
    (tmp_path / "a.txt").unlink()
    assert holds_documents(tmp_path)
    with pytest.raises(ValueError, match=r"holds no \.docx.*Save \.doc files"):
        read(tmp_path)


def test_copies_and_empty_documents_are_named(tmp_path):
    write_word(tmp_path / "a.docx", "Good.")
    (tmp_path / "a.txt").write_text(" \n")
    with pytest.warns(UserWarning, match="share a name"), pytest.warns(match="no text: 'a.txt'"):
        assert read(tmp_path)["text"].tolist() == ["Good.", ""]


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
    "hidden": (
        "<w:p>" + run("Secret.", "<w:vanish/>") + run("Seen.", '<w:vanish w:val="0"/>') + "</w:p>",
        ["Seen."],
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
    assert parts(tmp_path) == ["Good.", "End.", "Note 2."]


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
        open_documents(tmp_path, ["text"], None)
    path.unlink()
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (limits.MAX_DOCUMENT_MARKUP_BYTES + 1))
    with pytest.raises(ValueError, match=r"a\.docx is over the limit of .* unpacked"):
        read(tmp_path)


@pytest.mark.parametrize(("module", "name"), [("docx", "a.docx"), ("pypdfium2", "a.pdf")])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, module, name):
    monkeypatch.setitem(sys.modules, module, None)
    (tmp_path / "a.txt").write_text("Good.")
    assert parts(tmp_path) == ["Good."]
    (tmp_path / "a.txt").rename(tmp_path / name)
    with pytest.raises(ImportError, match=r"\[documents\]"):
        read(tmp_path)
