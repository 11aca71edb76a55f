import re

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skfairsum import TextScrubber
from tests.helpers import messy_texts

MODES = ["neutralize", "delete"]


def scrub(text, **parameters):
    return TextScrubber(**parameters).fit_transform([text])[0]


@pytest.mark.parametrize(
    ("text", "neutral", "deleted"),
    [
        ("She is fair.", "This person is fair.", "Is fair."),
        ("I like his notes.", "I like their notes.", "I like notes."),
        ("Take her!", "Take them!", "Take!"),
        ("Ask her for help.", "Ask them for help.", "Ask for help."),
        ("HE'S LATE.", "THIS PERSON'S LATE.", "LATE."),
        ("We met Mrs. Ana de Souza today.", "We met this person today.", "We met today."),
        ("Dr. Doe's exams are long.", "This person's exams are long.", "Exams are long."),
        ("It is an uncle thing.", "It is a relative thing.", "It is a thing."),
        ("I like Mr. [NAME]'s talks.", "I like this person's talks.", "I like talks."),
        ("Bring his or her card.", "Bring their card.", "Bring card."),
        (
            "He is a very nice guy and fair.",
            "This person is very nice and fair.",
            "Is very nice and fair.",
        ),
        ("Great guy, but slow. A kind lady!", "Great, but slow. Kind!", "Great, but slow. Kind!"),
    ],
)
def test_both_modes(text, neutral, deleted):
    assert (scrub(text), scrub(text, mode="delete")) == (neutral, deleted)


@pytest.mark.parametrize(
    "text",
    [
        "The theme here is history; the manager shelved it.",
        "Do not miss class, or MS Word will take 20 ms.",
        "The professor is the Best Professor Ever.",
    ],
)
def test_innocent_words_stay(text):
    assert scrub(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Kim is a family man.",
        "I met a nice man.",
        "Kim is a nice man who helps.",
        "A nice man and a dog came in.",
        "An angry man, Kim, opened the door.",
    ],
)
def test_a_noun_that_its_sentence_needs_is_replaced(text):
    assert scrub(text) == text.replace(" man", " person")


TWINS = [
    *[("He", "She"), ("he's", "she's"), ("his notes", "her notes"), ("ask him for", "ask her for")],
    *[("ask him.", "ask her."), ("himself", "herself"), ("Mr. Doe", "Mrs. Roe"), ("guy", "lady")],
    *[("a father", "a mother"), ("an uncle", "an aunt"), ("HIS EXAMS", "HER EXAMS")],
    *[("it is his.", "it is hers."), ("a waiter", "a waitress"), ("an actor", "an actress")],
    *[(word, word) for word in ("is kind", "is a nice", "and", "today.", "Really,", "\n")],
]


@pytest.mark.parametrize("mode", MODES)
@given(st.lists(st.sampled_from(TWINS), min_size=1, max_size=8))
def test_a_text_and_its_twin_come_out_the_same(mode, pairs):
    about_him, about_her = (" ".join(words) for words in zip(*pairs, strict=True))
    assert scrub(about_him, mode=mode) == scrub(about_her, mode=mode)


@pytest.mark.parametrize("mode", MODES)
@given(messy_texts, st.sampled_from(["he", "She", "HER", "him", "she’s"]), messy_texts)
def test_no_pronoun_survives(mode, before, pronoun, after):
    assert not re.search(rf"\b{pronoun}\b", scrub(f"{before} {pronoun} {after}", mode=mode))


def test_each_rows_own_name_goes_and_the_frame_is_a_copy():
    frame = pd.DataFrame(
        {
            "notes": ["Will Doe will help Zoe.", "Zoe helps Will.", None],
            "who": ["Will Doe", "Zoë Roe", None],
        },
        index=[7, 8, 9],
    )
    original = frame.copy()
    result = TextScrubber(text_column="notes", name_column="who").fit_transform(frame)
    assert result.notes.to_dict() == {
        7: "This person will help Zoe.",
        8: "This person helps Will.",
        9: "",
    }
    pd.testing.assert_frame_equal(frame, original)


def test_a_polars_frame_stays_one():
    frame = pl.DataFrame({"notes": ["He left."], "id": [1]})
    result = TextScrubber(text_column="notes").fit_transform(frame)
    assert result.rows() == [("This person left.", 1)]


def test_word_lists_can_be_extended_or_replaced():
    text = "She runs a sorority house in heels."
    extra = {"sorority house": "club"}
    assert scrub(text, extra_words=extra) == "This person runs a club in heels."
    assert scrub(text, words=["in heels"]) == "She runs a sorority house."


@pytest.mark.parametrize("parameter", [{"mode": "mask"}, {"words": "she"}, {"extra_words": [1]}])
def test_a_bad_parameter_is_named(parameter):
    with pytest.raises(ValueError, match=next(iter(parameter))):
        scrub("She left.", **parameter)
