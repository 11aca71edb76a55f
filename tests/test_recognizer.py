"""The user's own recognizer: a function, or a trained model. All text is invented."""

import json
import re
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from skfairsum import FairSumTransformer, TextScrubber
from skfairsum.cli import main
from tests.test_frozen import FROZEN

MODEL = "dslim/distilbert-NER"


def scrub(text, recognizer, mode="role", **parameters):
    return TextScrubber(mode=mode, recognizer=recognizer, **parameters).transform([text])[0]


def colours(text):
    kinds = {"teal": "PER", "mauve": "LOC", "ochre": "MISC", "umber": "SHIP"}
    return [(*m.span(), kinds[m[0]], 0.9) for m in re.finditer("|".join(kinds), text)]


def test_its_spans_join_ours():
    text = "<b>Dr. Doe</b> met teal at mauve, on the ochre umber. She likes Teal."
    assert scrub(text, colours) == (
        "<b>[Person 1]</b> met [Person 2] at [Place], on the ochre [Name]. They like [Person 2]."
    )
    assert scrub("Ask teal at mauve.", colours, "neutralize") == "Ask this person at [Place]."
    assert scrub("Ask teal at mauve.", colours, keep_kinds="place") == "Ask [Person 1] at mauve."


@pytest.mark.parametrize(
    "result",
    [
        (4, 8, "person"),
        {"start": 4, "end": 8, "entity_group": "PER", "score": 0.2},
        SimpleNamespace(start=4, end=8, entity_type="PERSON", score=0.8),
    ],
)
def test_the_usual_forms_of_result(result):
    assert scrub("Ask teal.", lambda text: [result]) == "Ask [Person 1]."


@pytest.mark.parametrize("results", [None, ["teal"], [(4, 99, "person")], [(4, 8)], [(4, 8, 1)]])
def test_a_bad_result_is_named(results):
    with pytest.raises(ValueError, match="recognizer must return"):
        scrub("Ask teal.", lambda text: results)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match=r"\.\[ner\]"):
        scrub("Ask teal.", "no/model")
    with pytest.raises(ValueError, match="recognizer must be"):
        scrub("Ask teal.", 3)


def test_a_model_file_holds_a_recognizers_name_but_no_function(tmp_path):
    model, path = FairSumTransformer.load(FROZEN / "release-3/role.fairsum"), tmp_path / "m.fairsum"
    model.scrubber.set_params(recognizer=tmp_path / "ner", keep_kinds=["age"])
    model.save(path)
    stored = FairSumTransformer.load(path).scrubber
    assert (stored.recognizer, stored.keep_kinds) == (str(tmp_path / "ner"), ["age"])
    model.scrubber.set_params(recognizer=colours)
    with pytest.raises(ValueError, match="cannot store a recognizer function"):
        model.save(path)


@pytest.fixture
def redact(tmp_path, monkeypatch):
    def redact(text, *flags):
        monkeypatch.chdir(tmp_path)
        pd.DataFrame({"text": [text]}).to_csv("in.csv", index=False)
        assert not main(["redact", "in.csv", "--text=text", "--out=out.jsonl", *flags])
        return json.loads((tmp_path / "out.jsonl").read_text())["summary"]

    return redact


def test_the_command_keeps_kinds(redact):
    assert redact("Omar, 52, is in Dayton.", "--keep-kinds", "age", "place") == (
        "[Person 1], 52, is in Dayton."
    )


def test_a_real_model_reads_a_long_text_to_its_end(redact):
    pytest.importorskip("transformers")
    filler, last = (
        "The lectures are clear. " * 150,
        "She now works for Blue Origin with Sky Walker.",
    )
    assert "Blue Origin" in redact(filler + last)
    found = redact(filler + last, "--recognizer", MODEL, "--force")
    assert found == filler + "They now work for [Organization] with [Name]."
    assert scrub(last.replace("She", "He"), MODEL) == scrub(last, MODEL)


def test_a_folder_with_no_model_is_named(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(ValueError, match="did not load"):
        scrub("Ask teal.", tmp_path)
