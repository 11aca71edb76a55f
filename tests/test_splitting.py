import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum._core.limits import TextLimitError
from skfairsum.text.joining import join
from skfairsum.text.sentences import Sentences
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


# Each "¦" marks where a sentence starts.
BOUNDARIES = [
    # a letter, a street or a short word at the end
    "Exams are fair and I got an A. ¦Wears a scarf.",
    "The cooler was at 50 F. ¦Owner wears a scarf.",
    "COOLER AT 50 F. ¦MUST BE AT 40 F. OR BELOW.",
    "It held 5°C. ¦Staff lack vitamin D. ¦Labs are in C. ¦Solve for x. ¦Done.",
    "We had no Plan B. ¦Knows more than I. ¦Gives few A's. ¦Fine.",
    "Taught by J. Doe and John F. Roe. ¦Dr. K. Poe and J. R. Moe agree.",
    "I love Dr. K. ¦Wears a hat. ¦The owner is Ana R. ¦Floors are wet in the restr. kitchen.",
    "It is at 320 W. Elm Dr. ¦Floors are dirty. ¦Take Dr. Doe.",
    "Holds an MS. ¦Lectures are clear. ¦Ask Ms. Doe.",
    "Great prof. ¦Knows it all. ¦Never helped me. ¦Wears pins, etc. ¦Talks fast.",
    "Starts at 8 a.m. ¦Wears a scarf. ¦Ends at 9 a.m. Monday or 9 p.m. sharp.",
    # an abbreviation before lower case
    "Exams are fair. ¦The prof. is wearing a scarf.",
    "Floors are clean. ¦The mgr. wears a scarf.",
    "Our asst. dir. says the temp. was approx. five, e.g. in the bldg. lobby.",
    "The dishw. leaks. ¦Found E. coli, esp. in the univ. lab.",
    "great prof. ¦he is fair. ¦take it! ¦you will pass",
    "Exams are fair. ¦wears a scarf. ¦Got 95. ¦so happy",
    # whatever trails a sentence
    "Nice scarf! 🙂 ¦Exams are fair.👍🏽 ¦Nice hat. ❤️❤️ ¦Done.",
    "Nice scarf! :) ¦Exams are fair. :-D ¦Nice hat. <3 ¦Odd. lol ¦Done. ;)",
    "Nice scarf 🙂 ¦Exams are fair :) ¦So I ❤ Math.",
    "Nice scarf.[1] ¦Exams are fair.¹ ¦Nice hat.* ¦Odd.† ¦Fine. [2, 3] ¦Done.",
    "Nice scarf. (a red one) ¦Exams are fair. ¦(So are tests.) ¦Done.",
    "They said “no.” ¦‘Fine.’ ¦« Bien. » ¦Done!). ¦Next.",
    '"Why?" they asked. ¦It is hard (really!) but fair.',
    "Take it!! ¦I did... ¦I passed... barely.",
    "Size<a dozen is good. ¦Work>ten hours is not. ¦If x < 5, stop. ¦If x > 5, go.",
    "<b>Nice scarf.</b> ¦<i>Exams are fair.</i>¦<u>Done.</u>",
    "**Nice scarf.** ¦_Exams are fair._ ¦Done.<sup>2</sup> ¦Next.",
    "Nice scarf.&nbsp;¦Tom &amp; Al agree&#33; ¦Done.\u200b ¦Ｎｅｘｔ． ¦End.",
    "21. * CERTIFIED MANAGER - ¦Comments: NONE (PANS, ETC.) ON SITE.",
]


@pytest.mark.parametrize("marked", BOUNDARIES)
def test_sentences_start_where_a_reader_sees_it(marked):
    expected = [piece.removesuffix("&nbsp;").rstrip(" -") for piece in marked.split("¦")]
    assert sentences(marked.replace("¦", "")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Fair exams<br>Nice scarf<BR/>Clear notes",
        "Fair exams<br />\r\nNice scarf &lt;br&gt; Clear notes",
        '<p class="a">Fair exams</p><p>Nice scarf</p>\n<div>Clear notes</div>',
        "<ul><li>Fair exams</li><li>Nice scarf</li><li>Clear notes</li></ul>",
        "Fair exams_x000D_\nNice scarf\u2028Clear notes",
    ],
)
def test_markup_breaks_lines(text):
    assert sentences(text) == ["Fair exams", "Nice scarf", "Clear notes"]
    assert re.fullmatch("Fair exams\n+Clear notes", join(text, split(text), [0, 2], split))
    assert join(text, split(text), [0, 1, 2], split) == text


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


@pytest.mark.parametrize(
    ("kept", "expected"),
    [
        ([0, 1, 2, 3], "One. Two.\nThree. Four."),
        ([0, 3], "One. […]\nFour."),
        ([1, 2], "[…] Two.\nThree. […]"),
        ([], ""),
    ],
)
def test_a_marker_stands_for_each_run_of_cuts(kept, expected):
    text = "One. Two.\nThree. Four."
    assert join(text, split(text), kept, split, "[…]") == expected


def test_too_many_sentences_are_refused_by_row():
    with pytest.raises(TextLimitError, match=r"row 8 has 50,001 sentences"):
        Sentences.split(["Fine.", "Go! " * 50_001], split, first_row=7)


def test_own_splitter_may_return_sentences_or_spans():
    assert sentences("a b; c", Splitter(custom=lambda text: text.split(";"))) == ["a b", "c"]
    assert sentences("a b; c", Splitter(custom=lambda text: [(0, 3), (4, 6)])) == ["a b", "c"]


def test_own_splitter_may_not_rewrite():
    with pytest.raises(ValueError, match="own sentences, unchanged"):
        Splitter(custom=lambda text: [text.upper()])("a b")
