"""The same words, spelled another way, give the same result."""

import html
import re
import unicodedata
from copy import copy
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum import FairSumTransformer, TextScrubber
from skfairsum.text.spelling import plain, plain_line, respelled
from skfairsum.text.words import WORD
from tests.helpers import messy_texts

SENTENCES = [
    *("She's a fine teacher.", "Ask Mrs. Doe for her café notes!", "I got an A.", "Why?"),
    *('He said "no."', "It isn't fluffy - or well-run...", "The prof. is late & stiff."),
    *("Nice scarf", "But his exams are fair."),
]
texts = st.lists(st.tuples(st.sampled_from(SENTENCES), st.sampled_from([" ", "\n", "\n\n"]))).map(
    lambda pairs: "".join(sentence + gap for sentence, gap in pairs[:8])
)


def each(pattern, new):
    return lambda text: re.sub(pattern, new, text)


CHARACTERS = [
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.translate({code: code + 0xFEE0 for code in range(33, 127)}),
    lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ").replace("...", "…"),
    *(each("'", mark) for mark in "’‘ʼ´`"),
    *(each(" ", space) for space in ("\xa0", "\u2009", "\u3000", "  ", "\t")),
    *(each(r"(?<=[a-z])(?=[a-z])", unseen) for unseen in "\xad\u200b\u2060"),
    *(each(r'"(.*?)"', quoted) for quoted in (r"“\1”", r"„\1“", "«\xa0\\1\xa0»")),
    each(" - ", " — "),
    each("-", "\u2011"),
    each("\n", "\r\n"),
]
MARKUP = [
    html.escape,
    lambda text: html.escape(html.escape(text)),
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode().replace("\n", "<br>"),
    *(each(r"\b[A-Za-z]{3,}(?= )", new) for new in (r"<b>\g<0></b>", r"**\g<0>**", r"_\g<0>_")),
    each(r"(?m)^.+$", r'<span style="color: red">\g<0></span>'),
    each("notes", "[notes](https://example.org/a.b)"),
]


@pytest.fixture(scope="module")
def model():
    model = FairSumTransformer.load(Path(__file__).parent / "frozen/release-1/balanced.fairsum")
    return model.set_params(always_drop=["isn't fluffy", "café"])


@settings(max_examples=150)
@given(texts, st.sampled_from(CHARACTERS + MARKUP))
def test_every_stage_sees_through_spelling(model, text, respell):
    other = respell(text)
    assert plain(other) == text
    table = model.explain([text, other]).to_frame()
    first, second = (table[table.document == number] for number in (0, 1))
    assert [*map(plain_line, second.sentence)] == [*map(plain_line, first.sentence)]
    assert all(sentence in other for sentence in second.sentence)
    for column in ("kept", "reason", "part"):
        assert [*first[column]] == [*second[column]]
    np.testing.assert_allclose(first.score, second.score, atol=1e-5)


@given(texts, st.sampled_from(CHARACTERS + MARKUP), st.sampled_from(["neutralize", "delete"]))
def test_scrubbing_sees_through_spelling(text, respell, mode):
    first, second = TextScrubber(mode=mode).transform([text, respell(text)])
    assert WORD.findall(plain(second)) == WORD.findall(first)


@pytest.mark.parametrize(
    "text", ["a<b and c>d", "<x, y> R&D; 5*3 snake_case &notes;", "* item ~5", "Привет 老师。"]
)
def test_what_only_looks_like_markup_stays(text):
    assert plain(text) == text


@pytest.mark.parametrize("pattern", ["isn’t", "cafe\u0301", "is[n’']+t", "<b>", "ﬁne", "a – b"])
def test_a_pattern_matches_in_its_own_spelling_too(model, pattern):
    strict = copy(model).set_params(alpha=0, always_drop=pattern)
    assert strict.transform(["Fair. The <b>café</b> isn't fine, a - b."])[0] == "Fair."


@given(messy_texts, st.data())
def test_neighbouring_spans_never_overlap_in_the_original(text, data):
    spelling = respelled(text)
    edges = sorted(data.draw(st.lists(st.integers(0, len(spelling.text)), max_size=6)))
    found = [edge for span in pairwise(edges) for edge in spelling.original_span(*span)]
    assert found == sorted(found)
    assert all(0 <= edge <= len(text) for edge in found)
