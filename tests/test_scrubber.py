import re

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skfairsum import TextScrubber
from skfairsum._scrubber import compiled
from skfairsum.text.splitting import Splitter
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
        "Located on Elm Dr. Floors are dirty. The Oak Dr. store is at 12 Ash Dr Suite 4.",
        "It was really MS. The scan showed MS.",
        "A Sr Engineer at Pan American University.",
        "Holds an MS. Lectures are clear. The dr. said so.",
        "A great math Prof. Grades fairly. Thanks Professor\nClear lectures",
        "We read King Lear by a man-made lake of 50 gal at Notre Dame Stadium.",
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("His in-class examples help.", "Their in-class examples help."),
        ("Read her well-organized slides.", "Read their well-organized slides."),
        ("I like her 'easy' exams.", "I like their 'easy' exams."),
        ("It is his #1 aim, not hers.", "It is their #1 aim, not theirs."),
        ("Take him next term.", "Take them next term."),
        ("Take her next term, or her next class.", "Take them next term, or their next class."),
        (
            "Ask her questions; her questions are fair.",
            "Ask them questions; their questions are fair.",
        ),
        ("I found her very funny.", "I found them very funny."),
        ("Tries her best, so hear her talk.", "Tries their best, so hear them talk."),
        ("Meet her one-on-one.", "Meet them one-on-one."),
        ("A class of his is fun.", "A class of theirs is fun."),
        ("I like her\nExams are fair", "I like them\nExams are fair"),
        ("We all really liked to read her\nnotes.", "We all really liked to read their\nnotes."),
        ("Ask whether s/he or (s)he is in.", "Ask whether this person is in."),
        # names
        ("Superb prof. He is fair.", "Superb prof. This person is fair."),
        ("Dr. K. is fair.", "This person is fair."),
        ("Ask Dr. K. Wears a hat.", "Ask this person. Wears a hat."),
        ("I took Dr. Doe Fall 2019.", "I took this person Fall 2019."),
        ("Dr. He and Mr. Will Young are fair.", "This person and this person are fair."),
        (
            "Prof. Jones' class and Dr. Roe Jr. are fun.",
            "This person's class and this person are fun.",
        ),
        # nouns that describe the person
        ("One of the kindest women here.", "One of the kindest people here."),
        ("A great female professor.", "A great professor."),
        ("I love this guys class.", "I love this person's class."),
        ("Man, he is the man!", "This person is the best!"),
        ("Her mother and father came.", "Their parents came."),
        ("A great man who helps every woman.", "A great person who helps every woman."),
        # all else stays as it was written
        (
            "<b>She</b> reads **her** notes&nbsp;now.",
            "<b>This person</b> reads **their** notes&nbsp;now.",
        ),
        (
            "Mrs.\xa0Doe’s ﬁrst class.<br>Her cafe\u0301.",
            "This person’s ﬁrst class.<br>Their cafe\u0301.",
        ),
    ],
)
def test_a_stand_in_fits_its_place(text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Calls on the men, never the women.",
        "Is rude to women and favors male students.",
        "Mothers get no leave, but fathers do.",
        "Would never say that to a woman.",
        "As a woman I felt ignored.",
    ],
)
def test_a_complaint_about_sexism_keeps_its_meaning(text):
    assert scrub(text) == scrub(text, mode="delete") == text


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "Tessa Long",
            "Long is fair, but exams are too long.",
            "@ is fair, but exams are too long.",
        ),
        (
            "Tessa Long",
            "Long exams. I like Long. Long explains it.",
            "Long exams. I like @. @ explains it.",
        ),
        ("Tessa Long", "tessa is fair\ntake long for math", "@ is fair\ntake @ for math"),
        (
            "Long, Tessa",
            "TESSA LONG ROCKS. Tessas notes, Ms. Long's talks.",
            "@ rocks. @'s notes, @'s talks.",
        ),
        (
            "Will Mark",
            "Will you go? Will helps us. Mark my words.",
            "Will you go? @ helps us. Mark my words.",
        ),
        ("May Young", "In May a young TA may ask May.", "In May a young TA may ask @."),
        (
            "Grace Roe",
            "Grace, thank you. Has grace. My teacher Grace left.",
            "@, thank you. Has grace. My teacher left.",
        ),
        ("José de la Cruz", "J. Cruz, or Jose de la Cruz, sang la la.", "@, or @, sang la la."),
    ],
)
def test_a_known_name_goes_and_the_word_that_is_spelled_like_it_stays(name, text, expected):
    frame = pd.DataFrame({"text": [text], "name": [name]})
    found = TextScrubber(text_column="text", name_column="name").transform(frame).text[0]
    assert found.lower() == expected.replace("@", "this person").lower()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Søren Strauß", "Ask Soren Strauss or Soeren.", "Ask @ or @."),
        ("Łukasz Yılmaz; Ana O'Neil", "Ask Lukasz, Yilmaz or ONeil.", "Ask @, @ or @."),
        ("Jorg Mueller", "Ask Jörg or Müller.", "Ask @ or @."),
        ("", "Ask Dr. Th. Quill, Prof. Chr. Roe or Dr. J.-P. Doe.", "Ask @, @ or @."),
        ("", "Ask Dr. Ng. Lectures are fun.", "Ask @. Lectures are fun."),
        ("Theodor Quill", "Ask Th. Quill or Theo. Quill.", "Ask @ or @."),
        ("Tessa Quill", "See my_Tessa_Quill.pdf, TessaQuill.", "See my_[name].pdf, [name]."),
        (
            "Tessa Quill",
            "See quill2.doc, tquill, tranquill.",
            "See [name]2.doc, [name], tranquill.",
        ),
        ("Tessa Long", "See long_list.txt.", "See long_list.txt."),
        ("Owen Quill", "Ask Mr. Quill, Jr. or Quill, III.", "Ask @ or @."),
        ("", "So Dr. Roe, Ph.D., is in. See Dr. Roe Jr.'s notes.", "So @ is in. See @'s notes."),
        ("", "Ask Dr. Roe, PhD students say.", "Ask @, PhD students say."),
        ("", "Ask him and her; his and her notes differ.", "Ask them both; their notes differ."),
        ("", "So he and she are in.", "So these people are in."),
        ("", "I like him and her class.", "I like them and their class."),
        ("", "I left her 3 notes and owe her $5.", "I left them 3 notes and owe them $5."),
        (
            "",
            "I took her 3 exams on her 2 week trip.",
            "I took their 3 exams on their 2 week trip.",
        ),
        ("", "So he'd never been in, or she'd go.", "So @ had never been in, or @ would go."),
        ("", "So heâ??s, sheâ€™s, he?s, she\ufffds, he\\'s.", "So @'s, @'s, @'s, @'s, @'s."),
        ("", "We man the desk in HIS 101.", "We man the desk in HIS 101."),
    ],
)
def test_odd_spellings_of_names_and_pronouns(name, text, expected):
    assert compiled(TextScrubber())(text, name).text == expected.replace("@", "this person")


def test_a_word_that_is_said_of_anyone_is_not_deleted():
    text = "The host is a hero. The Hostess is a heroine."
    assert scrub(text, mode="delete") == "The host is a hero. The Host is a hero."


def test_with_no_words_only_the_known_name_goes_with_its_title():
    frame = pd.DataFrame({"text": ["Mrs. Doe and Dr. Roe like her."], "name": ["Liz Doe"]})
    scrubber = TextScrubber(words=[], text_column="text", name_column="name")
    assert scrubber.transform(frame).text[0] == "This person and Dr. Roe like her."


def test_a_listed_word_may_have_marks_and_goes_in_every_sense():
    extra = {"HIV+": "unwell", "#metoo": "the", "♀": "", "non-binary": "new", "women": "people"}
    text = "An HIV+ client is HIV- now. In #MeToo ♀ days a non binary TA met women."
    expected = "An unwell client is HIV- now. In the days a new TA met people."
    assert scrub(text, extra_words=extra) == expected


def originals(text, mode):
    rewriting = compiled(TextScrubber(mode=mode))(text)
    return [rewriting.original_span(*span) for span in Splitter()(rewriting.text)]


@pytest.mark.parametrize("mode", MODES)
def test_a_scrubbed_sentence_leads_back_to_the_users_own(mode):
    own = ["She is a kind lady.", "Ask her", "Mrs. Doe’s notes help <b>him</b>.", "He rocks!"]
    text = "{} {}\n{} {}".format(*own)
    assert [text[slice(*span)] for span in originals(text, mode)] == own


@pytest.mark.parametrize("mode", MODES)
@given(st.lists(messy_texts | st.sampled_from([" She ", " her", "Mr. Doe", " a guy"]), max_size=6))
def test_the_users_own_sentences_never_overlap(mode, pieces):
    edges = [edge for span in originals("".join(pieces), mode) for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len("".join(pieces)) for edge in edges)


@pytest.mark.parametrize("piece", ["Dr ", "Dr. de ", "very ", "her-", "<a b=c ", "&amp;", "!"])
def test_a_long_repetition_is_got_through(piece):
    assert scrub(piece * 3000 + "\n\nShe left.").endswith("This person left.")


TWINS = [
    *[("He", "She"), ("he's", "she's"), ("his notes", "her notes"), ("ask him for", "ask her for")],
    *[("ask him.", "ask her."), ("himself", "herself"), ("Mr. Doe", "Mrs. Roe"), ("guy", "lady")],
    *[("a father", "a mother"), ("an uncle", "an aunt"), ("HIS EXAMS", "HER EXAMS")],
    *[("it is his.", "it is hers."), ("a waiter", "a waitress"), ("an actor", "an actress")],
    *[("take him next term", "take her next term"), ("tries his best", "tries her best")],
    *[("one of the best men", "one of the best women"), ("a male teacher", "a female teacher")],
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
