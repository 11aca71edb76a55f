"""`builtin:people`, on synthetic sentences."""

import re

import pytest

from skfairsum.criteria.file import PEOPLE, criteria_text, read_criteria
from skfairsum.criteria.matching import Criteria
from skfairsum.criteria.serious import serious_remarks

SERIOUS = {
    "harassment": ["He kept hitting on the female staff.", "She made sexual comments to me."],
    "discrimination": ["He is harder on women.", "She ignored me because I am Muslim."],
    "humiliation_and_abuse": ["The nurse called my father an idiot.", "She made a cashier cry."],
    "intoxication": ["The officer smelled of whisky.", "He was drunk on his shift."],
    "dishonesty_and_fraud": ["She billed us for tests that were never done.", "He stole tips."],
    "danger_and_harm": ["He prescribed the wrong dose.", "The carer left her on the floor."],
    "retaliation": ["She cut my hours after I complained.", "He threatened to fire us."],
}
# These tell what happened and never name it.
SERIOUS["harassment"] += ["He put his hand on my thigh."]
SERIOUS["danger_and_harm"] += ["She brushed off my chest pain.", "It bled and he did nothing."]
SERIOUS["danger_and_harm"] += ["She operated in May and my hand is still numb."]
SERIOUS["danger_and_harm"] += ["He said he would shoot the clerk."]
SERIOUS["discrimination"] += ["She was not promoted because of her pregnancy."]
SERIOUS["discrimination"] += ["He marks students down because of their accent."]
SERIOUS["retaliation"] += ["They banned me after a bad review."]
SERIOUS["humiliation_and_abuse"] += ["She read my grade out loud.", "He singles people out."]
SERIOUS["dishonesty_and_fraud"] += ["She made up the data."]
PERSONAL = {
    "looks_and_clothes": ["Dr. Lee is so cute.", "He wears one shirt all week.", "Has a beard."],
    "accent_and_origin": ["Her English is poor.", "He is originally from Peru."],
    "age": ["She is too young for the post.", "A kind old man."],
    "pregnancy_and_family": ["She went on maternity leave.", "His wife is a judge."],
    "religion": ["He is a devout Catholic.", "She wears a hijab."],
    "health": ["She is hard of hearing.", "He was sick for half of the semester."],
}
ORDINARY = [
    "The class is on terrorism.",
    "She was wearing the required shoes.",
    # A patient's health, age, family and looks
    "She saw me all through my pregnancy.",
    "He found my wife's cancer early.",
    "She had a stroke and he came at once.",
    "Her cancer is gone.",
    "My mother is old, and he is patient with her.",
    "He delivered her baby at night.",
    "I was out sick and he wrote a note.",
    "She treated my son's stutter.",
    "My teeth look gorgeous.",
    "He saw her for hair loss.",
    "He caught a life-threatening illness in time.",
    "He caught the tumor that others missed.",
    "She gave me something for the infection.",
    "The surgery left barely a scar.",
    "He is not a pill pusher.",
    "She explained the procedure and the risk of infection.",
    "She treats all her patients like family.",
    # A course's topic
    "We learned about racism and fraud.",
    "A course on religion, age and the family.",
    "I took her English class.",
    "She is a substance abuse counsellor.",
    # Other senses, and praise
    "Dr. Beard is fair.",
    "The room is too hot.",
    "He is pretty clear, and old school.",
    "She looks like she enjoys it.",
    "He never makes you feel stupid.",
    "She never makes me feel uncomfortable.",
    "He does not push unnecessary tests.",
    "Skip the labs and you will regret it.",
    "She throws a lot of facts at you.",
    "I won't lie to you, it is hard.",
    # What happened, in words that could also be personal
    "Her husband watched the break-in on the doorbell camera.",
    "She left her children in the car.",
    "He reached into his pants.",
    "Her shirt was torn.",
    "The victim, who is six months pregnant, called us.",
    "She is married to our dean.",
    "She is too young to consent.",
    "He is from Internal Affairs.",
    "She looks like the person in the video.",
    "It is an attractive offer.",
    "My knee was hot.",
    "After two years of braces I have a beautiful smile.",
]
TWINS = [
    ("he", "she"),
    ("him", "her"),
    ("his", "her"),
    ("himself", "herself"),
    ("man", "woman"),
    ("men", "women"),
    ("male", "female"),
    ("males", "females"),
    ("guy", "lady"),
    ("guys", "girls"),
    ("boy", "girl"),
    ("mr", "mrs"),
    ("husband", "wife"),
    ("father", "mother"),
    ("dad", "mom"),
    ("son", "daughter"),
    ("brother", "sister"),
    ("boyfriend", "girlfriend"),
    ("grandpa", "grandma"),
    ("paternity", "maternity"),
]
CRITERIA = Criteria.of(**read_criteria(PEOPLE))


def names(sentences):
    return CRITERIA.match(sentences).names.tolist()


def test_the_criteria_are_named_and_sound():
    assert [criterion.name for criterion in CRITERIA.keep] == [*SERIOUS]
    assert [criterion.name for criterion in CRITERIA.drop] == [*PERSONAL]
    CRITERIA.check()  # a warning is an error


@pytest.mark.parametrize(("name", "sentences"), (SERIOUS | PERSONAL).items())
def test_each_finds_its_remarks(name, sentences):
    assert names(sentences) == [name] * len(sentences)


def test_ordinary_talk_is_left_alone():
    assert dict(zip(ORDINARY, names(ORDINARY), strict=True)) == dict.fromkeys(ORDINARY)


def test_serious_remarks_are_named_in_any_batch():
    sentences = ["He is cute, and a racist.", "She is cute.", "", "He lied to us."]
    expected = ["discrimination", None, None, "dishonesty_and_fraud"]
    assert serious_remarks(sentences).tolist() == expected
    assert serious_remarks(sentences * 20).tolist() == expected * 20
    assert serious_remarks([]).tolist() == []


def test_twins_match_alike_with_any_gendered_word_in_any_place():
    examples = [s for group in (SERIOUS | PERSONAL).values() for s in group] + ORDINARY
    pairs = [
        [f"{sentence[: word.start()]}{twin}{sentence[word.end() :]}" for twin in twins]
        for sentence in examples
        for word in re.finditer(r"[\w']+", sentence)
        for twins in TWINS
    ]
    men, women = map(names, zip(*pairs, strict=True))
    assert [pair for pair, a, b in zip(pairs, men, women, strict=True) if a != b] == []


def test_no_phrase_names_one_gender_alone():
    """Each gendered word in the file has its twin in the same phrase or term."""
    entries = re.findall(r"'''.*?'''|'.*?'", re.sub(r"#.*", "", criteria_text(PEOPLE)), re.S)
    assert len(entries) > 200
    for entry in entries:
        words = set(re.findall(r"[a-z]+", re.sub(r"\{\w+\}|\(wo\)\?m|\(fe\)\?m|s\?he", "_", entry)))
        for word in words:
            twins = {twin for pair in TWINS if word in pair for twin in pair if twin != word}
            assert not twins or twins & words, (word, entry)


def test_a_printed_copy_reads_the_same(tmp_path):
    (path := tmp_path / "mine.toml").write_text(criteria_text(PEOPLE), "utf-8")
    assert read_criteria(path) == read_criteria(PEOPLE)


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match=r"no such built-in criteria\. Use builtin:people"):
        read_criteria("builtin:peple")
