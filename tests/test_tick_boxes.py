"""A tick box stays in one sentence with its label."""

import pytest

from skfairsum import Redactor, read_criteria
from skfairsum.text.splitting import Splitter


@pytest.mark.parametrize(
    ("sentences", "gap"),
    [
        (["☒ I recommend promotion.", "☐ I oppose promotion."], " "),
        (["☒ I recommend promotion.", "☐ I oppose promotion."], "\n"),
        (["It is done.", "Do you recommend it? ☐ Yes ☒ No"], " "),
        (["I recommend it. ☒ I oppose it. ☐"], ""),
        (["☐ I oppose it. The work is weak.", "☒ I agree.", "The work is good."], " "),
        (["Tick one of", "☐ yes", "☒ no"], "\n"),
    ],
)
def test_a_box_is_not_split_from_its_label(sentences, gap):
    text = gap.join(sentences)
    assert [text[start:end] for start, end in Splitter()(text)] == sentences
    assert all(Splitter()(sentence) == [(0, len(sentence))] for sentence in sentences)


def test_a_dropped_label_takes_its_own_box():
    text = "☒ I recommend promotion. ☐ I oppose promotion."
    assert Redactor(always_drop="recommend").transform([text])[0] == "☐ I oppose promotion."


def test_no_remark_is_cut_out_of_a_label():
    text = "Marking is fair.\n☐ Despite maternity leave, they published eleven papers."
    assert Redactor(**read_criteria("builtin:people")).transform([text])[0] == "Marking is fair."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Race ☐ White ☒ Black", "Race [withheld]"),
        ("3. Age group (years): ☐ 18-30 ☒ 31-50", "3. Age group (years): [withheld]"),
        ("Are you pregnant? ☒ Yes ☐ No", "Are you pregnant? [withheld]"),
        ("Gender\n\n☐ Female\n\n☒ Male\n\nFair? ☒ Yes", "Gender\n\n[withheld]\n\nFair? ☒ Yes"),
        ("Ethnic group:\n\nWhite ☐\n\nAsian ☒\n\nGood.", "Ethnic group:\n\n[withheld]\n\nGood."),
        ("Religion [ ] None [x] Other", "Religion [withheld]"),
        ("Sex ( ) M (X) F", "Sex [withheld]"),
        ("Victim: ☒ Female ☐ Male", "Victim: [withheld]"),
        ("Title Mr □ Mrs ■ Ms □", "Title [withheld]"),
        ("Fair to every gender? ☒ Yes ☐ No", None),
        ("Age of the slides ☒ Poor ☐ Good", None),
    ],
)
def test_boxes_that_tell_who_the_person_is_are_masked(text, expected):
    assert list(Redactor().fit_transform([text])) == [expected or text]
