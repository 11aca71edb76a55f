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
