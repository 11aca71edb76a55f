import textwrap

import pytest

from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter
from skfairsum.text.words import count_words


def read(*texts):
    return Sentences.split(texts, Splitter())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One. Two.\nThree.\n\nFour. Five.", [0, 0, 1, 2, 2]),
        ("One. Two.<br>Three.<p>Four. Five.</p>", [0, 0, 1, 2, 2]),
        ("<ul><li>One. Two.</li><li>Three</li></ul>", [0, 0, 1]),
        ("32. FLOORS - Comments: WET. MOP. | 33. WALLS - Comments: OK.", [0, 0, 0, 1, 1]),
        ("• One. Two. • Three\n- four", [0, 0, 1, 2]),
        ("", []),
    ],
)
def test_a_part_is_one_voice_or_item(text, expected):
    assert read("Before.\nIt.", text, "After.").part.tolist() == [0, 1, *expected, 0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_sentence_that_ends_with_a_wrapped_line_ends_no_part(line_end):
    lines = textwrap.wrap(
        "The lectures were always clear and fair. Homework came back to us within a week or so.", 41
    )
    assert lines[0].endswith(".")
    assert read(line_end.join([*lines, "", "Another voice."])).part.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "opener",
    ["But", "HOWEVER,", "<b>But</b>", "(yet", "That being said,", "Instead,", "Even so,", "Still,"],
)
def test_a_contrast_leans_on_the_sentence_before_in_its_part(opener):
    text = f"{opener} it is late. Fair. {opener} It is hard.\n{opener} it is fun."
    assert read(text, text).leans.tolist() == [False, False, True, False] * 2


def test_a_contrast_may_close_its_sentence():
    found = read("Hard exams. Very kind, though! Fair, though slow.").leans
    assert found.tolist() == [False, True, False]


@pytest.mark.parametrize("opener", ["Butter", "Instead of that", "Still fun as", "Also", "So"])
def test_other_sentences_stand_alone(opener):
    assert not read(f"Fair. {opener} it is hard.").leans.any()


def test_words_are_counted_in_any_script_and_spelling():
    texts = ["It's 3 o_k?", "", "<b>Café</b> &amp; te\xada", "老师 good", "a\0b"]
    assert count_words(texts).tolist() == [4, 0, 2, 3, 2]
    assert count_words([]).tolist() == []
    assert read(*texts).n_words.tolist() == [4, 2, 3, 2]
