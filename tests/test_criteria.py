import hashlib
import json
import pickle
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from skfairsum import FairSumTransformer, Topic
from skfairsum.criteria import topics
from skfairsum.criteria.file import read_criteria
from skfairsum.criteria.matching import Criteria, NamedPattern
from skfairsum.encoders import OnnxEncoder
from skfairsum.io.models.parameters import describe_criteria
from tests.helpers import ROOT

SAMPLE = ROOT / "examples" / "teaching_criteria.toml"
LOOKS = Topic("looks", ["He is good-looking.", "She wears ugly clothes.", "She has a pretty face."])
ACCENT = Topic("accent", ["He has a thick accent.", "Her English is poor.", "He sounds foreign."])
REVIEW = (
    "The exams follow the homework. He is so handsome. Her pronunciation of English is bad. "
    "He was intoxicated while teaching. She was on Maternity leave."
)


@pytest.fixture
def model():
    return FairSumTransformer.load(ROOT / "tests/frozen/release-1/paper.fairsum").set_params(
        alpha=0
    )


@pytest.fixture
def forgetful():
    topics._remembered.cache_clear()


def criteria_in(model, text):
    return model.explain([text]).to_frame()["criterion"].fillna("").tolist()


def matches(topic, *sentences):
    return topics.match((topic,), sentences)[:, 0].tolist()


def test_the_sample_file_keeps_and_drops_by_name(model, minilm):
    model.set_params(**read_criteria(SAMPLE))
    assert criteria_in(model, REVIEW) == ["", "looks", "accent", "misconduct", "parenthood"]
    assert list(model.transform([REVIEW, ""])) == [
        "The exams follow the homework. He was intoxicated while teaching.",
        "",
    ]


def test_keeping_outranks_dropping_and_the_first_match_is_named(model, minilm):
    model.set_params(always_keep=ACCENT, always_drop=["English", LOOKS, "handsome|exams"])
    assert criteria_in(model, REVIEW) == ["handsome|exams", "looks", "accent", "", ""]


def test_a_counterexample_stops_a_wrong_match(minilm):
    wrong = "The English essays were poor."
    mended = replace(ACCENT, counterexamples=[wrong])
    assert matches(ACCENT, wrong) == [True]
    assert matches(mended, wrong, "Her accent is strong.") == [False, True]


def test_examples_match_themselves_even_when_ordinary(minilm):
    examples = ["The lectures are clear.", "rats", "The loan is secured by the property."]
    assert matches(Topic("mixed", examples), *examples, "Attendance is mandatory.") == [1, 1, 1, 0]


def test_topics_encode_each_distinct_sentence_once(model, minilm, forgetful, monkeypatch):
    model.set_params(always_keep=ACCENT, always_drop=LOOKS).transform(["Fit the topics."])
    seen, encode = [], OnnxEncoder.encode
    monkeypatch.setattr(OnnxEncoder, "encode", lambda self, s: seen.extend(s) or encode(self, s))
    model.transform(["She lost her notes. Bring a pen.", "Bring  a pen. He lost his notes."])
    model.transform(["Bring a pen."])
    assert seen == ["he lost his notes.", "bring a pen."]


def test_a_match_depends_on_no_other_sentence_or_thread(minilm, forgetful, monkeypatch):
    sentences = [*re.split(r"(?<=\.) ", REVIEW), "\ud800", "地板", "word " * 400]
    together = matches(LOOKS, *sentences)
    topics._remembered.cache_clear()
    monkeypatch.setattr(topics, "_SENTENCES_REMEMBERED", 2)
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda s: matches(LOOKS, s)[0], sentences * 2)] == together * 2
    assert any(together)


def test_worker_processes_match_alike(model, minilm, monkeypatch):
    monkeypatch.setattr("skfairsum._chunks._CHUNK_CHARACTERS", 200)
    texts = [REVIEW, "What a cute face. Do the reading."]
    alone = list(model.set_params(always_drop=[LOOKS, ACCENT]).transform(texts))
    assert list(model.set_params(n_jobs=2).transform(texts)) == alone != texts


def test_a_topic_is_a_value():
    fairsum = FairSumTransformer(always_keep=LOOKS, always_drop=[ACCENT, "smile"])
    for copy in (clone(fairsum), pickle.loads(pickle.dumps(fairsum))):
        assert copy.get_params() == fairsum.get_params()
    assert eval(repr(LOOKS)) == LOOKS != replace(LOOKS, name="other")


@pytest.mark.parametrize(
    "criteria",
    [LOOKS, [], [replace(ACCENT, counterexamples=["No."]), NamedPattern("n", "a|b"), "c"]],
)
def test_loaded_criteria_equal_the_saved_ones(model, tmp_path, criteria):
    model.set_params(always_keep=criteria, always_drop=re.compile("X")).save(tmp_path / "model")
    assert FairSumTransformer.load(tmp_path / "model").get_params() == model.get_params()
    assert json.loads(json.dumps(describe_criteria(criteria))) == describe_criteria(criteria)


def test_a_saved_topic_keeps_its_own_settings(model, minilm, tmp_path):
    state = topics.state_of(LOOKS)
    state["settings"]["threshold"] = 5.0
    model.set_params(always_drop=topics.from_state(**state)).save(tmp_path / "model")
    assert list(FairSumTransformer.load(tmp_path / "model").transform([REVIEW])) == [REVIEW]


def test_the_ordinary_sentences_of_saved_topics_never_change():
    text = (ROOT / "skfairsum" / "criteria" / "data" / "ordinary-1.txt").read_text("utf-8")
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "9929dc9be73d4d71"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": " "}, "name must be text"),
        ({"examples": "One sentence."}, "must be a list"),
        ({"examples": ["One.", None]}, "only sentences; got None"),
        ({"examples": ["One."] * 1001}, "limit of 1,000"),
        ({"counterexamples": ["she is  good-looking."]}, "also an example"),
    ],
)
def test_a_faulty_topic_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        replace(LOOKS, **arguments)


def test_a_file_from_notepad_reads_the_same(tmp_path):
    path = tmp_path / "criteria.toml"
    for newline in ("\r\n", "\r"):
        path.write_text(SAMPLE.read_text("utf-8"), "utf-8-sig", newline=newline)
        assert read_criteria(path) == read_criteria(SAMPLE)
    path.write_text(SAMPLE.read_text("utf-8"), "utf-16")
    with pytest.raises(ValueError, match=r"Save it .* UTF-8"):
        read_criteria(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# nothing", "has no criteria"),
        ("[always_kep.a]\npattern = 'x'", "always_kep is not a known key"),
        ("always_drop = ['x']", "always_drop must hold named criteria"),
        ("[always_drop]\npattern = 'x'", "always_drop.pattern is no criterion"),
        ("[always_drop.a]", "always_drop.a needs either"),
        ("[always_drop.a]\nexample = ['x']", "always_drop.a.example is not a known key"),
        ("[always_drop.a]\npattern = 'x'\nexamples = ['x']", "it has pattern and examples"),
        ("[always_drop.a]\npattern = 3", "always_drop.a.pattern must be text"),
        ("[always_drop.a]\npattern = '('", "always_drop.a.pattern is not a regular expression"),
        ("[always_drop.a]\npattern = 'hot|'", "always_drop.a.pattern matches even an empty"),
        ('[always_drop.a]\npattern = "\\bhot"', "always_drop.a.pattern has \\b in double quotes"),
        ('[always_drop.a]\npattern = "\\d"', 'under [always_drop.a], `pattern = "\\d"` is not'),
        ("[always_drop.a]\npattern = “hot”", "straight single quotes"),
        ("[always_keep.a]\nexamples = []", "always_keep.a.examples is empty"),
        ("[always_keep.a]\nexamples = ['x',", "under [always_keep.a], `examples"),
        ("[always_keep.a]\nexamples = 'x'", "always_keep.a.examples must be a list"),
        ("[always_keep.a]\nexamples = ['x']\ncounterexamples = [1]", "a.counterexamples must"),
        ("[always_keep.a]\npattern = 'x'\n[always_keep.a]\npattern = 'y'", "'a') twice"),
        ("[always_keep.a]\npattern = 'x'\n[always_drop.a]\npattern = 'y'", "always_drop.a has the"),
        ("[always_drop.a]\npattern = 'x'\n[always_mask.a]\npattern = 'y'", "always_mask.a has the"),
        ("[always_mask.a]\nexamples = ['x']", "always_mask.a needs either a pattern or phrases"),
        ("[always_drop.a]\npattern\xa0= 'x'", "line 2 has an invisible no-break space"),
        ("\u200b[always_drop.a]\npattern = 'x'", "line 1 has an invisible zero width space"),
        ("{\\rtf1 [always_drop.a]", "rich text"),
        ("```toml\n[always_drop.a]\npattern = 'x'\n```", "lines of backticks"),
        ("[always_drop.a]\nexamples = [“x”]", "straight quotes"),
        ("[always_drop.a]\npattern = ['x']", "For a list, write phrases"),
        ("[always_drop.a]\npattern = 'x{9999999999}'", "a.pattern is not a regular expression"),
        ("[always_drop.a]\nphrases = 'x'", "always_drop.a.phrases must be a list"),
        ("[always_drop.a]\nphrases = ['x', ' ']", "a.phrases has ' ', which matches any"),
        ("[always_drop.a]\nphrases = ['x', 'y(']", "always_drop.a has 'y(', which is not"),
        ("[always_drop.a]\nphrases = ['{pet}']", "has {pet}, which is not among the [terms]"),
        ("[always_drop.a]\nphrases = ['x']\ncut = 'word'", "a.cut must be 'sentence' or 'remark'"),
        ("[always_keep.a]\nphrases = ['x']\ncut = 'remark'", "a.cut is only for always_drop"),
        ("[always_drop.a]\nunless = ['x']", "it has unless"),
        ("[[always_drop.a]]\nphrases = ['x']\n[[always_drop.a]]\npattern = 'x'", "each needs"),
    ],
)
def test_a_mistake_in_the_file_is_named_by_its_key(tmp_path, content, message):
    (path := tmp_path / "criteria.toml").write_text(content, "utf-8")
    with pytest.raises(ValueError, match=rf"criteria\.toml: .*{re.escape(message)}"):
        read_criteria(path)


def dropped(tmp_path, content, *sentences):
    (path := tmp_path / "criteria.toml").write_text(content, "utf-8")
    criteria = Criteria.of(**read_criteria(path))
    criteria.check()
    matches = criteria.match(sentences)
    return matches.must_go.tolist()


@pytest.mark.parametrize(
    "pattern",
    [
        "\npregnan|\nmaternity\n",
        "\n  pregnan |\n\n  maternity |\n",
        "pregnan\n  | maternity",
        "\n\\b(\n  pregnant|\n  maternity\n)\\b\n",
        "(?x)\n  pregnan  # any ending\n  | maternity\n",
    ],
)
def test_a_pattern_may_run_over_several_lines(tmp_path, pattern):
    content = f"[always_drop.family]\npattern = '''{pattern}'''"
    assert dropped(tmp_path, content, "Pregnant", "On maternity leave.", "Fair.") == [1, 1, 0]


def test_lines_without_bars_are_alternatives_with_a_warning(tmp_path):
    content = "[always_drop.looks]\npattern = '''\ncute\nsexy\n'''"
    with pytest.warns(UserWarning, match=r"always_drop\.looks\.pattern runs over .*cute\|sexy"):
        assert dropped(tmp_path, content, "So cute.", "Sexy.", "Fair.") == [1, 1, 0]


def test_phrases_are_whole_words_with_terms_and_exceptions(tmp_path):
    content = r"""
        [terms]
        pet = 'cat|dog'
        [[always_drop.pets]]
        phrases = ['{pet}s?', 'c\+\+']
        unless = ['guide {pet}']
        [[always_drop.pets]]
        phrases = ['parrot']
    """
    sentences = [
        "Two DOGS.",
        "A catalogue.",
        "A cat,\na guide dog.",
        "A parrot, a guide dog.",
        "C++!",
    ]
    assert dropped(tmp_path, content, *sentences) == [1, 0, 0, 1, 1]


def test_a_files_own_term_may_be_called_subject(tmp_path):
    content = "[terms]\nsubject = 'algebra'\n[always_drop.a]\npattern = 'in {subject}'"
    assert dropped(tmp_path, content, "Good in algebra.", "Good in art.") == [1, 0]


def test_a_file_names_its_masks(tmp_path):
    (path := tmp_path / "criteria.toml").write_text("[always_mask.ward]\npattern = 'ward \\d'")
    masks = [NamedPattern("ward", r"ward \d")]
    assert read_criteria(path) == {"always_keep": [], "always_drop": [], "always_mask": masks}


HEADERS = ["[always_keep.a]", "[always_mask.b]", "[[always_drop.c]]", "[always_drop]", "[terms]"]
KEYS = ["pattern", "phrases", "unless", "examples", "counterexamples", "t", "always_drop", "cut"]
STRINGS = st.lists(st.sampled_from([*"a |()[]*\\\n,\xa0", "{t}", "(?x)", r"\b"]), max_size=5).map(
    lambda pieces: f"'''{''.join(pieces)}'''"
)
VALUES = st.one_of(
    STRINGS,
    st.lists(STRINGS, max_size=2).map(lambda items: f"[{', '.join(items)}]"),
    st.sampled_from(["1", "[[]]", "{}", "[{}]", "{a = 1}", "'", "1979-05-27", "\r", "\x7f"]),
)
ENTRIES = st.lists(st.tuples(st.sampled_from(KEYS), VALUES).map(" = ".join), max_size=2)


@given(st.lists(st.tuples(st.sampled_from([*HEADERS, ""]), ENTRIES), min_size=1, max_size=2))
def test_any_file_gives_criteria_or_a_clear_error(tmp_path_factory, tables):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    path.write_text("\n".join("\n".join([head, *lines]) for head, lines in tables), "utf-8")
    with warnings.catch_warnings(action="ignore"):
        try:
            read = read_criteria(path)
        except ValueError as error:
            assert str(error).startswith(f"{path}: ")
        else:
            (criteria := Criteria.of(**read)).check()
            assert criteria.names
