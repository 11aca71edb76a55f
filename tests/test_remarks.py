"""A remark is cut from its sentence, and the facts stay. All sentences are synthetic."""

import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum import FairSumTransformer, Redactor, TextScrubber, read_criteria
from skfairsum.cli import main
from tests.helpers import ROOT

PEOPLE = read_criteria("builtin:people")
LEAVE = "Despite maternity leave, she published eleven papers."
RESTORED = "Despite parental leave, they published eleven papers."
# Each «remark» is a piece that must be cut.
MARKED = [
    "«Despite maternity leave,» she published eleven papers.",
    "The «young» lady at reception refused to book my scan.",
    "She «is pregnant and» published eleven papers.",
    "He explains well «but he is old».",
    "The tutor«, who is pregnant,» ran the trial alone.",
    "The nurse is «pregnant» but she lifted my father.",
    "He «has a charming accent but» skips slides.",
    "He «is old and bald and» grades fairly.",
    "«Her English is excellent and» her grants were all funded.",
    "I had a hard time understanding him because of his «accent and broken English».",
    "The «old» man next door saw a van; his «accent» made the call hard to follow.",
    "- «Very pretty and» very knowledgeable!",
    "She won two grants (she is only «26 years old»).",
    "She «has a <b>heavy</b> accent and»\nskips slides.",
    "The «old» man did it.",
    "It was the «old» man.",
    "«Although she has an accent» you can still understand it all.",
    "The attacker was a «young» man.",
    "She told the jury he's «deaf».",
    "She has «two children» in the house.",
    "He «is old and» bit me.",
    "She is «young,» energetic and fair.",
    "He is a «young» surgeon who has done 400 of these.",
    "She is a really nice«, tiny» woman and grades fairly.",
    "The man «has a beard and» claimed to be a nurse.",
    "The witness said he had «an accent».",
    "He «dresses like a teenager and» arrives late.",
    "«His accent is so thick that» nobody heard the warning.",
    "I recommend Ann, who is «pregnant» and will start in May.",
    # The rest would read otherwise without the verb, the date or the noun.
    "He is «old», avoid him.",
    "She is «young» and respected by all.",
    "He ought to «retire» and let others teach.",
    "She had «a baby» in March and was back by May.",
    "He is too «old» to operate.",
    "His «accent» and his notes put me off.",
    "Her «English» is fine; her listening is not.",
    "Her «maternity leave» was never approved.",
    "His «shoes» were on the roof.",
    "He has a «beard» now but did not then.",
    "She was on «maternity leave», not suspended.",
    "She wrote nine papers, three of them during «parental leave».",
    "A «bald» man and a clerk were seen leaving.",
    "Present were the manager, a «young» nurse, and two porters.",
    "She took the keys and his «shoes».",
    "I saw a child and an «old» man.",
    "He is a «young» ally.",
    "The doctor is «handsome and» the best in town.",
    "He is «handsome» and knows it.",
    "He wore no «shoes» in the workshop.",
    "When she was «pregnant» she never missed a shift.",
    "It is not his «accent» that is the problem, it is his attitude.",
    # Whatever negates or qualifies the rest stays.
    "He is not «old» or boring.",
    "If she weren't «pregnant», she would have finished the trial.",
    "I didn't leave because of his «accent».",
    "His «accent» never got in the way of his teaching.",
    "Nobody but the «young» nurse noticed the rash.",
    "She did not take «maternity leave» until the audit was complete.",
]
NOTHING_ELSE = [
    "She is pregnant this term.",
    "He is old and bald and from Peru.",
    "Nice accent!",
    "Her hair is a mess.",
    "Professor Vole has a very heavy accent.",
    "She gave birth in June.",
    "She has an accent that is hard to understand.",
    "His accent was a little strong, but you get used to it.",
    "He wears the same shirt every day.",
]
TWINS = {"he": "she", "his": "her", "him": "her", "man": "woman", "lady": "guy"}
TWINS |= {"she": "he", "her": "his", "maternity": "paternity"}


def unmarked(sentence):
    return re.sub("[«»]", "", sentence)


@pytest.fixture(scope="module")
def verbatim():
    """Keeps every sentence that the criteria allow, in the writer's own words."""
    model = FairSumTransformer.load(ROOT / "tests/frozen/release-1/paper.fairsum")
    return model.set_params(alpha=0, **PEOPLE)


@pytest.mark.parametrize("marked", MARKED)
def test_only_the_remark_is_cut(verbatim, marked):
    expected = re.sub(r"(?<=\w)«", " «", marked)
    assert verbatim.transform([unmarked(marked)])[0] == re.sub("«.*?»", "[…]", expected)


def test_a_sentence_that_is_only_a_remark_goes_whole(verbatim):
    assert set(verbatim.transform([f"Fair. {one}" for one in NOTHING_ELSE])) == {"Fair."}


def test_a_private_word_that_is_no_remark_on_them_stays(verbatim):
    texts = ["Her wedding photography won.", "His divorce practice grew.", "He is ill-prepared."]
    texts += ["The doctor's old chair broke.", "The van hit a young man."]
    assert verbatim.transform(texts).tolist() == texts


def test_twins_come_out_alike():
    def twin(word):
        new = TWINS.get(word[0].lower(), word[0])
        return new.capitalize() if word[0].istitle() else new

    texts = [*map(unmarked, MARKED), *NOTHING_ELSE]
    twins = [re.sub(r"\w+", twin, text) for text in texts]
    assert Redactor(**PEOPLE).transform(texts).tolist() == list(Redactor(**PEOPLE).transform(twins))


@pytest.mark.parametrize("role", ["barista", "senior ranger"])
def test_the_criteria_work_whatever_the_role_is_called(role):
    text = "Quill is pregnant. Quill is from Nigeria. Quill smells. Dr. Vole is old."
    scrubber = TextScrubber(mode="role", role=role, name_column="name")
    X = pd.DataFrame({"text": [f"{text} The lift is old."], "name": "Tessa Quill"})
    assert Redactor(scrubber=scrubber, **PEOPLE).transform(X)[0] == "The lift is old."


def test_a_users_own_pattern_still_drops_the_sentence_and_keeping_outranks_both():
    own = PEOPLE | {"always_drop": [*PEOPLE["always_drop"], "papers"]}
    texts = [LEAVE, "He is old and he lied to us."]
    assert list(Redactor(**own).transform(texts)) == ["", "They are old and they lied to us."]


def test_a_criteria_file_can_cut_only_its_remarks(tmp_path):
    (path := tmp_path / "own.toml").write_text(
        "[always_drop.pets]\ncut = 'remark'\nphrases = ['dogs?']\nunless = ['guide']"
    )
    texts = ["The dog barked and the dog bit me.", "A dog!", "The guide dog barked."]
    expected = ["The […] barked and the […] bit me.", "", texts[2]]
    assert Redactor(**read_criteria(path)).transform(texts).tolist() == expected


@settings(max_examples=40)
@given(st.data())
def test_the_rows_cover_the_text_and_restoring_them_gives_it_back(verbatim, data):
    sentences = st.sampled_from([*map(unmarked, MARKED), *NOTHING_ELSE, "Fair."])
    words = data.draw(st.lists(sentences, min_size=1, max_size=3).map(" ".join)).split(" ")
    text = " ".join(data.draw(st.permutations(words) | st.just(words)))
    for summarizer in (verbatim, Redactor(**PEOPLE, cut_marker="[…]")):
        explanation = summarizer.explain([text, ""])
        table = explanation.to_frame()
        assert explanation.summaries == list(summarizer.transform([text, ""]))
        assert re.findall(r"\w+", " ".join(table["original"])) == re.findall(r"\w+", text)
        uncut = explanation.with_overrides(table.assign(kept=True)).summaries[0]
        assert uncut == explanation.wording.texts[0].strip()


def test_a_rule_keeps_or_cuts_the_rest_of_a_sentence_as_one(tmp_path):
    model = FairSumTransformer.load(ROOT / "tests/frozen/release-2/faithful.fairsum")
    model.set_params(length=0.5, **PEOPLE).save(tmp_path / "model")
    text = " ".join(map(unmarked, MARKED[:8]))
    explanation = FairSumTransformer.load(tmp_path / "model").explain([text])
    table = explanation.to_frame().assign(whole=(~explanation.wording.continues).cumsum())
    fates = table[table["reason"] != "always_drop"].groupby("whole")["kept"].agg(set)
    assert {*map(frozenset, fates)} == {frozenset([True]), frozenset([False])}


def redact(*more):
    pd.DataFrame({"text": [f"Fair. {LEAVE} Kind."]}).to_csv("in.csv", index=False)
    line = "redact in.csv --text text --criteria builtin:people --out copy.csv"
    assert not main([*line.split(), *more])
    return pd.read_csv("copy.csv")["summary"][0]


def test_the_record_shows_the_remark_and_restores_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert redact("--record", "record.csv") == "Fair. […] they published eleven papers. Kind."
    record = pd.read_csv("record.csv")
    cut = record.loc[~record["kept"], ["original", "criterion"]]
    assert cut.to_numpy().tolist() == [["Despite maternity leave,", "pregnancy_and_family"]]
    record.assign(kept=True).to_csv("edited.csv", index=False)
    assert redact("--overrides", "edited.csv") == f"Fair. {RESTORED} Kind."


def row_for_the_whole_sentence(**changes):
    """As in a record from a release that dropped `LEAVE` whole."""
    wording = RESTORED
    row = {"row": 1, "start": 6, "end": 6 + len(LEAVE), "sentence": wording, "kept": False}
    row |= {"original": LEAVE, "model_kept": False, "model_sentence": wording}
    return pd.DataFrame([row | changes])


WHOLE_ROWS = [
    ({}, "[…] they published eleven papers."),
    ({"kept": True}, RESTORED),
    ({"kept": True, "sentence": "Eleven papers."}, "Eleven papers. [edited]"),
]


@pytest.mark.parametrize(("changes", "expected"), WHOLE_ROWS)
def test_an_override_of_the_whole_sentence_applies(changes, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    row_for_the_whole_sentence(**changes).to_csv("old.csv", index=False)
    assert redact("--overrides", "old.csv", "--record", "new.csv") == f"Fair. {expected} Kind."
    assert redact("--overrides", "new.csv") == f"Fair. {expected} Kind."


def test_the_command_refuses_a_pattern_that_would_match_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": ["So cute."]}).to_csv("in.csv", index=False)
    line = ["redact", "in.csv", "--text=text", "--always-drop", "cute, sexy", "--out=copy.csv"]
    assert main(line) == 1
    assert "looks like a list" in capsys.readouterr().err
    assert not (tmp_path / "copy.csv").exists()
