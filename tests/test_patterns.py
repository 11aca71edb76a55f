import re
import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from skfairsum.criteria import patterns
from skfairsum.criteria.doubts import doubt
from skfairsum.criteria.matching import Criteria, NamedPattern, listed
from skfairsum.criteria.topics import Topic
from skfairsum.text.findings import Action, Finding, rewritten

PIECES = [
    *"abKsi_0 .|()?*+^$éÉſ’\n\v",
    *str.split(r"\b \B \w \W \s \S \d \D \A \Z \1 \. (?: (?= (?! (?<= (?> (?a: (?-i: (?s: (a)"),
    *str.split(r"(?=a) (?=\s|$) (?=b\b) (?!a) (a|$)"),
    *str.split(r"[a-c] [^a] [^\w] [\W_] [A-z] [à-ÿ] [\s\d] [^\sé] {2} {0,9} {1,2}? (?(1)a|b)"),
]
LETTERS = "abABkKsSiI_0 .~\n\v\x1c\0éÉſİı\u212a٣²\xa0’😀\u0301\ud800"


@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6), min_size=20, max_size=20),
    st.lists(st.text(st.sampled_from(LETTERS), max_size=6), min_size=40, max_size=40),
    st.sampled_from([0, re.I, re.I | re.A, re.M | re.S, re.X]),
)
def test_the_fast_search_lets_through_all_that_re_finds(sources, sentences, flags):
    haystack = patterns.Haystack(sentences)
    for pieces in sources:
        try:
            pattern = re.compile("".join(pieces), flags)
        except re.error:
            continue
        expected = {row for row, sentence in enumerate(sentences) if pattern.search(sentence)}
        assert expected.issubset(haystack.candidates(pattern))


def test_the_fast_search_rules_sentences_out():
    sentences = ["So HOT, café.", "The photo of a café’s hotel.", "A hot room.", "Too hot"]
    pattern = patterns.compiled(r"\b(cute|hot(?=,|$))\b")
    assert patterns.Haystack(sentences).candidates(pattern) == [0, 3]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("pregnan|\nmaternity\n", "several lines"),
        (r"\b(sexy|cute|)\b", "empty alternative"),
        (r"is (|sexy|cute)", "empty alternative"),
        ("sexy||cute", "empty alternative"),
        (r"\b(sexy|)\b", "nearly every"),
        ("sexy|", "nearly every"),
        ("(sexy)?", "nearly every"),
        (".", "nearly every"),
        (" ", "nearly every"),
        ("[course]", "nearly every"),
        ("[hot|cute]", "square brackets"),
        ("cute, sexy", "like a list"),
        (r"\b(cute,sexy)\b", "like a list"),
        ("cute; sexy", "like a list"),
        ("cute\tsexy", "like a list"),
        ("cute OR sexy", "in a row"),
        ("cute/sexy/hot", "in a row"),
        (r"cute\|sexy", "bar itself"),
        ("cute｜sexy", "bar itself"),
        ("/cute|sexy/i", "marks around"),
        ("%cute%", "marks around"),
        ('"cute"', "quotation marks"),
        ("“cute”|“sexy”", "quotation marks"),
        ("r'cute'", "quotation marks"),
        ("old*", "any ending"),
        ("cute | sexy", "space beside"),
        (r"\b(cute| sexy)\b", "space beside"),
        ("cute ", "space beside"),
        ("\bhot\b", "control character"),
        (r"\\bhot\\b", "doubled"),
        ("/bhot/b", "reversed"),
        ("bhotb", "lost the backslashes"),
        (r"\<hot\>", "dialect"),
        ("$100", "stand for itself"),
        ("C++", "stand for itself"),
        ("(?x) maternity leave", "ignores"),
        (r"(\w+\s?)+$", "repeats a repetition"),
        ("criteria.toml", "reads no file"),
        ("builtin:people", "reads no file"),
    ],
)
def test_a_doubtful_pattern_is_warned_of_by_name(pattern, message):
    criteria = Criteria.of(None, {"looks": pattern})
    with pytest.warns(UserWarning, match=f"always_drop criterion 'looks' .*{message}"):
        criteria.check()


@pytest.mark.parametrize(
    "pattern",
    [
        *str.split(
            r"maternity \b(pregnan|[mp]aternity\b) colo(u|)r walk(s|ed|) \d{1,3} [,;]\s*but"
        ),
        *str.split(r"bomb hott* and/or ^n/?a$ \$\d+ c\+\+ ^(?=.*late)(?=.*rude)"),
        r"(\w+\W+){0,3}rude",
        r"well\, actually",
        "yes,? but",
        "(very |so )?hot|on leave",
        "he's|she's",
        "(?x) cute  # a word, or two\n | sexy",
    ],
)
def test_a_sound_pattern_is_not(pattern):
    assert doubt(patterns.compiled(pattern)) is None


def test_a_pattern_that_is_kept_cannot_be_dropped():
    with pytest.warns(UserWarning, match="'rude' is in always_keep too"):
        Criteria.of("rude", ["late", "rude"]).check()


@given(st.lists(st.sampled_from([*PIECES, *"[]{},\\/'\"", "{9999999999}"]), max_size=8))
def test_any_pattern_is_taken_or_refused_by_name(pieces):
    assume(pieces)
    with warnings.catch_warnings(action="ignore"):
        try:
            criteria = Criteria.of(None, None, {"mine": "".join(pieces)})
        except ValueError as error:
            assert "of 'mine' is not a regular expression" in str(error)
            return
        criteria.check()
    text = "A <b>café</b>’s  ab.\nSo 0"
    assert all(0 <= found.start < found.end <= len(text) for found in criteria.masks(text))


def masked(always_mask, text):
    return rewritten(text, Criteria.of(None, None, always_mask).masks(text)).text


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"bio ?\d+", "BIO 101 beats bio202.", "[course] beats [course]."),
        ("women's studies", "In Women’s\xa0Studies, yes.", "In [course], yes."),
        ("women’s studies", "In women's studies.", "In [course]."),
        ("linear algebra", "In linear \r\nalgebra.\n\nMore.", "In [course].\n\nMore."),
        ("linear algebra", "Linear\n\nAlgebra", "Linear\n\nAlgebra"),
        ("R&D", "In R&amp;D and R&D.", "In [course] and [course]."),
        ("biology", "In <b>bio\u200blogy</b>.", "In <b>[course]</b>."),
        ("français", "En franc\u0327ais.", "En [course]."),
        (r"\d*", "Room 12.", "Room [course]."),
    ],
)
def test_a_mask_replaces_only_the_match_in_either_spelling(pattern, text, expected):
    assert masked({"course": pattern}, text) == expected


def test_what_two_spellings_find_is_one_finding():
    found = Criteria.of(None, None, {"ward": "ward 7"}).masks("“Ward 7”")
    assert found == [Finding(1, 7, "ward", Action.MASK, "[ward]")]


def test_an_unnamed_mask_does_not_show_its_pattern():
    assert masked(["nobel", re.compile("Oak")], "A Nobel, Oak, oak") == "A [masked], [masked], oak"


def test_each_criterion_counts_its_sentences_whatever_matched_first():
    criteria = Criteria.of({"rude": "rude"}, {"late": "late", "none": "xyz"})
    forms = ["He is rude and late.", "They are rude and late.", "Late."]
    matches = criteria.match(forms, np.array([0, 0, 1]))
    assert matches.names.tolist() == ["rude", "late"]
    assert matches.counts == {"rude": 1, "late": 2, "none": 0}


def test_names_come_in_order():
    assert Criteria.of({"a": "x"}, ["y", len], {"c": "z"}).names == ["a", "y", "len", "c"]
    assert listed({"c": "z"}, "always_mask") == [NamedPattern("c", "z")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None, None, Topic("a", ["One."])), "always_mask takes regular expressions, or a dict"),
        ((None, None, len), "always_mask takes regular expressions, or a dict"),
        ((None, None, {"a": ["x"]}), "as a string"),
        ((None, {"always_keep": []}), r"set_params\(\*\*criteria\)"),
        ((None, re.compile(b"x")), "always_drop takes"),
        (("*cute*", None), r"needs no \* before it"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Criteria.of(*arguments)
