import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum.text.joining import join
from skfairsum.text.splitting import MAX_SENTENCE_LENGTH, Splitter
from tests.helpers import messy_texts

split = Splitter()


def sentences(text, splitter=split):
    return [text[start:end] for start, end in splitter(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \r\n\t", []),
        ("Dr. Doe paid $3.50. It was fair.", ["Dr. Doe paid $3.50.", "It was fair."]),
        ("NO HOT WATER. MUST REPAIR.", ["NO HOT WATER.", "MUST REPAIR."]),
        ("The class is great.Take it.", ["The class is great.", "Take it."]),
        ("it was fine. take it", ["it was fine.", "take it"]),
        ("Bring pens, etc. and paper.", ["Bring pens, etc. and paper."]),
        ("Clear lectures\r\nHard exams", ["Clear lectures", "Hard exams"]),
        (
            "The cooler by the back door was\nfound too warm. Fix it.",
            ["The cooler by the back door was\nfound too warm.", "Fix it."],
        ),
        ("Issues:\n- wet floor\n- no soap", ["Issues:", "- wet floor", "- no soap"]),
        ("• wet floor • no soap", ["• wet floor", "• no soap"]),
        ('He said "no. It was late. We left.', ['He said "no.', "It was late.", "We left."]),
        ('It was "fine." "Good," I said.', ['It was "fine."', '"Good," I said.']),
        (
            "32. FLOORS - Comments: WET. | 33. WALLS",
            ["32. FLOORS", "Comments: WET.", "33. WALLS"],
        ),
        ("老师很好。考试很难。", ["老师很好。", "考试很难。"]),
        ("Loved it 🙂! Take it.", ["Loved it 🙂!", "Take it."]),
        ("It was late. I got an A\xa0.", ["It was late.", "I got an A\xa0."]),
        ("Odd \ud800 mark. Next one.", ["Odd \ud800 mark.", "Next one."]),
    ],
)
def test_splits_sensibly(text, expected):
    assert sentences(text) == expected


@settings(max_examples=500)
@given(messy_texts)
def test_no_word_is_lost_and_spans_are_ordered(text):
    edges = [edge for span in split(text) for edge in span]
    assert edges == sorted(edges)
    assert re.findall(r"\w+", " ".join(sentences(text))) == re.findall(r"\w+", text)
    assert all(sentence and sentence == sentence.strip() for sentence in sentences(text))


@settings(max_examples=500)
@given(messy_texts, st.randoms(use_true_random=False))
def test_a_summary_splits_into_the_sentences_it_was_made_of(text, random):
    spans = split(text)
    kept = [i for i in range(len(spans)) if random.random() < 0.6]
    assert sentences(join(text, spans, kept, split)) == [text[slice(*spans[i])] for i in kept]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One is here. Two is here. Three is here.", "One is here. Three is here."),
        ("Clear lectures\nNice shoes\nHard exams", "Clear lectures\nHard exams"),
        ("1. FLOORS | 2. WALLS | 3. SINKS", "1. FLOORS | 3. SINKS"),
    ],
)
def test_a_summary_keeps_its_texts_layout(text, expected):
    assert join(text, split(text), [0, 2], split) == expected


@pytest.mark.parametrize("text", ["word " * 30_000, "x" * 30_000, '"' + "It is. " * 10_000])
def test_run_ons_are_capped(text):
    found = sentences(text)
    assert max(map(len, found)) <= MAX_SENTENCE_LENGTH
    assert "".join(found).replace(" ", "") == text.replace(" ", "")


def test_own_splitter_may_return_sentences_or_spans():
    assert sentences("a b; c", Splitter(custom=lambda text: text.split(";"))) == ["a b", "c"]
    assert sentences("a b; c", Splitter(custom=lambda text: [(0, 3), (4, 6)])) == ["a b", "c"]


def test_own_splitter_may_not_rewrite():
    with pytest.raises(ValueError, match="own sentences, unchanged"):
        Splitter(custom=lambda text: [text.upper()])("a b")
