"""From a folder of letters and a roster to a packet under codes."""

import json
import zipfile
from pathlib import Path

import docx
import pandas as pd
import pytest

from tests.cli.files import read
from tests.documents import lines, write_pdf, write_word
from tests.test_packet import ENDINGS, blocks

LETTERS = "redact letters --text text --subject folder --roster roster.csv --name name"
SECRETS = ["tessa", "quill", "owen", "vole", "marsh", "c-17", "c-42", "letters", "accent."]


@pytest.fixture(autouse=True)
def letters(run):
    signed = docx.Document()
    signed.core_properties.author = "Marsh"
    paragraphs = ["Dr. Quill writes well.", "She is fair. She has an accent."]
    write_word(Path("letters/C-17/Marsh on Quill.docx"), *paragraphs, document=signed)
    write_pdf(Path("letters/C-17/second.pdf"), lines("Tessa leads a large group."))
    Path("letters/C-42").mkdir()
    Path("letters/C-42/on_vole.txt").write_text("Mr. Vole is <b>late</b> & says =1+1.")
    roster = {"folder": ["C-17", "C-42", "C-99"], "name": ["Tessa Quill", "Owen Vole", "Ida Fenn"]}
    pd.DataFrame(roster).assign(year=2024, score=[4, 2, 3]).to_csv("roster.csv", index=False)


def contents(path):
    if path.suffix != ".docx":
        return path.read_text("utf-8").lower()
    with zipfile.ZipFile(path) as archive:
        return b" ".join(map(archive.read, archive.namelist())).decode().lower()


@ENDINGS
def test_letters_become_a_packet_that_names_nobody(run, ending):
    packet = Path(f"packet{ending}")
    options = "--role candidate --always-drop accent|Marsh --cite year --mean score --key key.csv"
    assert "warning" not in run(f"{LETTERS} {options} --receipt receipt.json --out {packet}")
    codes = read("key.csv").set_index("subject").code
    texts = [text for text, _ in blocks(packet)]
    assert texts[texts.index(codes["C-17"]) + 1 :][:4] == [
        "Average score: 4.00 (from 1 entry)",
        "The candidate writes well. (year: 2024)",
        "They are fair. (year: 2024)",
        "The candidate leads a large group. (year: 2024)",
    ]
    assert texts[texts.index(codes["C-42"]) + 2] == (
        "The candidate is <b>late</b> & says =1+1. (year: 2024)"
    )
    whole = contents(packet)
    assert [secret for secret in SECRETS if secret in whole] == []
    assert (
        whole.count("<hr>" if ending == ".html" else "<w:pbdr><w:top ") == 1
    )  # between the two letters
    receipt = json.loads(Path("receipt.json").read_text())
    assert receipt["files"]["roster"]["name"] == "roster.csv"
    assert not any(word in str(receipt) for word in [*codes, *codes.index, "Quill"])


def test_an_appeal_keeps_the_codes_and_can_correct_a_sentence(run):
    run(f"{LETTERS} --key key.csv --record record.csv --out first.docx")
    run(f"{LETTERS} --key key.csv --overrides record.csv --out same.docx")
    assert Path("first.docx").read_bytes() == Path("same.docx").read_bytes()

    before = list(read("key.csv").code)
    write_word(Path("letters/C-99/late.docx"), "Ida is thorough.")
    read("record.csv")[:1].assign(sentence="Writes well.").to_csv("edited.csv", index=False)
    run(f"{LETTERS} --key key.csv --overrides edited.csv --out appeal.docx")
    codes = list(read("key.csv").code)
    assert codes[:-1] == before
    found = blocks(Path("appeal.docx"))
    assert [text for text, is_heading in found if is_heading][-3:] == sorted(codes)
    assert found[found.index((codes[0], True)) + 1][0] == "Writes well. [edited]"


@pytest.mark.parametrize(
    ("command", "mend"),
    [
        (f"{LETTERS} --out packet.pdf", "For a document, use .docx or .html."),
        ("redact letters/C-17/second.pdf --text text --out a.csv", "name the folder that holds"),
        (f"{LETTERS} --keep unit --out a.csv", "The roster roster.csv lacks it too."),
    ],
)
def test_a_likely_slip_gets_its_mend(run, command, mend):
    assert mend in run(command, 1)
