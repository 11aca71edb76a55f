"""The mode "role", and the cues that every mode reports. All text is invented."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from skfairsum import TextScrubber
from skfairsum._scrubber import compiled
from skfairsum.text.findings import Action, rewritten
from tests.helpers import messy_texts

MODES = ["neutralize", "delete", "role"]


def scrub(text, name="", mode="role", role="tutor", **parameters):
    return compiled(TextScrubber(mode=mode, role=role, **parameters))(text, name).text


def cues(text, name="", mode="role"):
    found = compiled(TextScrubber(mode=mode)).find(text, name)
    return [(f.kind, text[f.start : f.end]) for f in found if f.action is Action.SHOW]


def pairs(table):
    return [tuple(line.strip().split(" -> ")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "expected"),
    pairs("""
    She teaches and doesn't rush. -> They teach and don't rush.
    He often tries, fixes it and is kind. -> They often try, fix it and are kind.
    She was late but has notes. -> They were late but have notes.
    He gives tests and quizzes. -> They give tests and quizzes.
    She gives tests and grades fairly. -> They give tests and grade fairly.
    He gives clear lectures and is funny. -> They give clear lectures and are funny.
    She is fair but exams are hard. -> They are fair but exams are hard.
    He picks a book that is long and has gaps. -> They pick a book that is long and has gaps.
    She says it is due but doesn't care. -> They say it is due but don't care.
    The book he wrote is long and has gaps. -> The book they wrote is long and has gaps.
    He, like me, is shy. -> They, like me, are shy.
    She co-teaches. He overexplains. -> They co-teach. They overexplain.
    Is she fair? Why doesn't he ask? -> Are they fair? Why don't they ask?
    She's kind, isn't she? -> They're kind, aren't they?
    The trouble is he mumbles. -> The trouble is they mumble.
    All she does is talk. -> All they do is talk.
    He's been late. She's taught us. -> They've been late. They've taught us.
    He's dedicated. She's loved by all. -> They're dedicated. They're loved by all.
    She'd left and he'll go. -> They'd left and they'll go.
    He or she is late. -> They are late.
    HE LISTENS AND CARES. -> THEY LISTEN AND CARE.
    She’s kind and doesn’t rush. -> They’re kind and don’t rush.
    Heâ€™s in and doesnâ??t rush. -> They're in and don't rush.
    I sent her flowers. -> I sent them flowers.
    I gave her class a try. -> I gave their class a try.
    It made her cry. -> It made them cry.
    I found her very able. -> I found them very able.
    Class is just her reading from slides. -> Class is just them reading from slides.
    Her in class work is her best. -> Their in class work is their best.
    A friend of his is in. It is hers. -> A friend of theirs is in. It is theirs.
    My mother and her grandson came. -> My parent and their grandchild came.
    She is a tutor who cares and wants to help. -> They are a tutor who cares and wants to help.
    I sent him home and let her rest. -> I sent them home and let them rest.
    It kept her waiting. I gave her medicine. -> It kept them waiting. I gave them medicine.
    I called her home number. His is off. -> I called their home number. Theirs is off.
    My little girl came. It is a baby boy. -> My little child came. It is a baby.
    She is a lady doctor and an alumna. -> They are a doctor and a graduate.
    He is a male nurse. I want a female nurse. -> They are a nurse. I want a female nurse.
    Dear Sir or Madam, he is in. -> Dear reader, they are in.
    We call him "Doc", and boy is he fair. -> We call them "Doc", and are they fair.
    I think Mom was there. -> I think the parent was there.
    """),
)
def test_pronouns_verbs_and_nouns(text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    pairs("""
    Dr. Doe's exams are long. -> The tutor's exams are long.
    Maria Lopez is fair. I like maria. -> The tutor is fair. I like the tutor.
    Okonkwo is a fine teacher. -> The tutor is a fine teacher.
    professor smith is fair -> the tutor is fair
    I like the great Dr. Doe. -> I like the great tutor.
    My teacher, Dr. Doe, is fair. -> My teacher is fair.
    Father Brown is fair. -> The tutor is fair.
    Ms. Doe and her TA, Mike, help. Mike yells. -> The tutor and their TA, @2, help. @2 yells.
    Dr. Doe is fair, unlike Dr. Roe. -> The tutor is fair, unlike @2.
    Anna and Omar teach. Omar is kind, Anna is not. -> @1 and @2 teach. @2 is kind, @1 is not.
    Mr. and Mrs. Doe came. -> @1 and @2 came.
    He is kind but Linda is rude. -> They are kind but @1 is rude.
    Nurse Kelly was kind. -> Nurse @1 was kind.
    Goldberg is a fine tutor. Tom agrees. -> The tutor is a fine tutor. @2 agrees.
    take johnson, he is fair -> take the tutor, they are fair
    doctor abernathy is fair -> the tutor is fair
    Bill is rude. Bill shouts at us. -> The tutor is rude. The tutor shouts at us.
    Thanks to Dr. Doe and Sue. -> Thanks to the tutor and @2.
    Kaiser is awful. -> @1 is awful.
    [Person 1] met my son Omar. -> [Person 1] met my child @2.
    See notes_Laura_Doe.pdf. -> See notes_[name].pdf.
    """),
)
def test_people_without_a_roster(text, expected):
    assert scrub(text) == expected.replace("@1", "[Person 1]").replace("@2", "[Person 2]")


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("doctor", "Brenda was rude. She lost my file."),
        ("doctor", "My grandmother, Mrs. Doe, died."),
        ("doctor", "She is awful. Go see Dr. Roe."),
        ("tutor", "Looks like Omar Lopez, and he jokes."),
        ("tutor", "Uses Wiley a lot, and she is fair."),
        ("nurse", "The nurse was kind. Dr. Roe was rude."),
        ("caseworker", "The foster mother said that Omar is well. We saw him."),
        ("applicant", "Dear Dr. Roe, she is bright."),
        ("applicant", "I know no one better.\nSincerely,\nDr. Roe"),
    ],
)
def test_someone_else_is_not_taken_for_the_subject(role, text):
    assert "[Person 1]" in scrub(text, role=role)


def test_a_role_of_several_words_is_said_once():
    text = "Social worker Denise came. The social worker, Ms. Denise Doe, left."
    assert scrub(text, role="social worker") == "The social worker came. The social worker left."


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Elizabeth Quill", "Liz is fair. I like lizzy.", "The tutor is fair. I like the tutor."),
        ("William Quill", "Bill is fair; the bill is not.", "The tutor is fair; the bill is not."),
        ("Robert Quill", "Ask Robbie.", "Ask the tutor."),
        ("Tessa Quill", "Ask Dr. Q or Dr. Quil.", "Ask the tutor or the tutor."),
        ("Tessa Quill", "Ask Anna Quill or Dr. Roe.", "Ask [Person 2] or [Person 3]."),
        ("Owen Quill", "I met his wife, Mrs. Quill.", "I met their spouse, [Person 2]."),
        ("Tessa Quill; Tess Roe", "Roe is Quill.", "The tutor is the tutor."),
        ("Ida Newton", "Newton explains Newton's laws.", "The tutor explains Newton's laws."),
    ],
)
def test_people_with_a_roster(name, text, expected):
    assert scrub(text, name) == expected


@pytest.mark.parametrize(
    "text",
    [
        "We covered Ohm's law, the Krebs cycle, Shakespeare and Parkinson's disease.",
        "I went to Mayo Clinic and St. Mary's Hospital in North Carolina.",
        "Hope this helps. Will take again in May. Mark my words. Long exams.",
        "I have been here since Jan. 2010.",
        "english is hard, and french is a fine class",
        "Definately take Microbiology and Spanish on Monday.",
        "In 2019-2020 I paid 1,200,000 on 12-03-2020 for 100-1000 pills, code 7-38-005.",
        "Scores were 85 90 77 65. Meet @ 5 or @3pm. Good.Come early.",
    ],
)
def test_what_names_no_one_stays(text):
    assert scrub(text) == text


@pytest.mark.parametrize(
    ("contact", "kind"),
    [
        *[(phone, "phone") for phone in ("312-555-0199", "(312) 555 0199 x12", "555-0199")],
        *[(phone, "phone") for phone in ("+44 20 7946 0958", "020 7946 0958", "3125550199")],
        *[(mail, "email") for mail in ("her.name@example.org", "ana [at] example [dot] org")],
        *[(link, "link") for link in ("https://example.org/~ana?he=1", "www.example.de")],
        ("example.org/ana", "link"),
        ("@ana_doe", "handle"),
    ],
)
def test_contact_details_are_masked(contact, kind):
    text = f"Try {contact}, or ({contact})."
    assert scrub(text) == f"Try [{kind}], or ([{kind}])."
    found = compiled(TextScrubber(mode="role")).find(text)
    assert [(f.kind, f.action, text[f.start : f.end]) for f in found] == [
        (kind, Action.MASK, contact)
    ] * 2


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "sentence",
    [
        "Le cours est clair et son équipe répond vite.",
        "Det er veldig fint her.",
        "Man kann hier viel lernen.",
        "He aprendido mucho y las clases son buenas.",
        "Она хороший врач.",
        "老师很好，讲课很清楚。",
    ],
)
def test_another_language_keeps_its_words_and_is_shown(sentence, mode):
    text = f"Ask her. {sentence} Ask her."
    english = scrub("Ask her.", mode=mode)
    assert scrub(text, mode=mode) == f"{english} {sentence} {english}"
    assert cues(text, mode=mode) == [("other language", sentence)]


@pytest.mark.parametrize("mode", MODES)
def test_another_language_loses_its_names(mode):
    found = scrub("Oui, Mme Dupont et son collègue Quill sont très clairs.", "Owen Quill", mode)
    assert "et son collègue" in found
    assert not {"Mme", "Dupont", "Quill"} & set(found.split())


@pytest.mark.parametrize(
    "text",
    ["Her café is très chic.", "He iz awsome n kewl.", "She is de la Cruz.", "Ask her, 王伟."],
)
def test_english_with_other_words_is_english(text):
    assert "other language" not in dict(cues(text))


@pytest.mark.parametrize("mode", MODES)
def test_what_stays_is_shown(mode):
    text = "<b>She</b> is rude to women, was pregnant, and wrote of Zorblat and of man-made lakes."
    assert cues(text, mode=mode) == [
        ("gendered word", "women"),
        ("pregnancy", "pregnant"),
        ("doubtful name", "Zorblat"),
    ]
    assert cues("Her mother met Dr. Doe in the lab.", mode=mode) == []


def test_a_word_that_gives_a_reason_stays_and_is_shown():
    assert cues("As a mother herself, she knows.") == [("gendered word", "mother")]


def test_a_name_that_a_mode_does_not_replace_is_shown():
    assert cues("I like Maria.", mode="neutralize") == [("doubtful name", "Maria")]
    assert cues("I like Maria.") == []


def test_findings_have_kinds():
    text = "Dr. Doe says she likes my mother."
    found = compiled(TextScrubber(mode="role")).find(text)
    expected = {"Dr. Doe": "name", "she": "pronoun", "likes": "verb", "mother": "noun"}
    assert {text[f.start : f.end]: f.kind for f in found} == expected


PIECES = ["She", "he's", "her", "Mr.", "Doe", "Anna", "and", "is", "a guy", "a@b.org", "et", ","]
mixed_texts = st.lists(messy_texts | st.sampled_from(PIECES), max_size=8).map(" ".join)


@given(mixed_texts, st.sampled_from(MODES), st.sampled_from(["", "Anna Doe", "J.; 王伟"]))
def test_changes_never_overlap_and_cues_change_nothing(text, mode, name):
    scrubber = compiled(TextScrubber(mode=mode))
    changes, found = scrubber.find(text, name, cues=False), scrubber.find(text, name)
    edges = [0, *(edge for change in changes for edge in change[:2]), len(text)]
    assert edges == sorted(edges)
    assert [f for f in found if f.action is not Action.SHOW] == changes
    assert rewritten(text, found).text == scrubber(text, name).text


@given(
    st.sampled_from(["I gave", "Take", "We saw", "It made", "Listen to", "I like", "Let", "with"]),
    st.sampled_from(["him", "his"]),
    st.lists(
        st.sampled_from(
            ["work", "very", "3", "talk", "next", "class", "a", "try", "reading", "from"]
        ),
        min_size=1,
    ),
)
def test_a_mistake_tells_no_gender(before, pronoun, after):
    about_him, about_her = (" ".join([before, word, *after]) for word in (pronoun, "her"))
    assert scrub(about_him) == scrub(about_her)


@pytest.mark.parametrize(
    "piece", ["Anna ", "he and ", "her very ", "a.", "1 ", "et ", "Dr. A, Jr. "]
)
def test_a_long_repetition_is_got_through(piece):
    assert scrub(piece * 3000 + "\n\nShe is in.").endswith("They are in.")


def test_the_users_words_count():
    assert scrub("She runs a ward.", extra_words={"ward": "unit"}) == "They run a unit."
    assert scrub("She met Dr. Doe.", "Ana Doe", words=[]) == "She met the tutor."


def test_the_role_is_a_noun():
    assert scrub("Ms. Doe left.", role=" the  head nurse") == "The head nurse left."
    assert scrub("It is a Doe exam.", "Ana Doe", role="aide") == "It is an aide exam."
    for role in ("", " ", None, 3):
        with pytest.raises(ValueError, match="role must be a noun"):
            scrub("She left.", role=role)


def test_a_pickle_from_before_the_role_works():
    scrubber = TextScrubber()
    del scrubber.role
    old = pickle.loads(pickle.dumps(scrubber))
    assert clone(old).get_params()["role"] == "person"
    assert old.set_params(mode="role").transform(["Dr. Doe left."])[0] == "The person left."


def test_threads_and_pickles_give_the_same():
    frame = pd.DataFrame({"text": ["Liz says she helps Omar."] * 8, "name": "Elizabeth Doe"})
    scrubber = pickle.loads(pickle.dumps(compiled(TextScrubber(mode="role"))))
    with ThreadPoolExecutor(4) as pool:
        found = {result.text for result in pool.map(scrubber, frame.text, frame.name)}
    assert found == {"The person says they help [Person 2]."}


def test_word_lists_load_when_they_are_needed():
    code = """if True:
        import sys
        from skfairsum import TextScrubber
        TextScrubber().fit_transform(["She met Anna."])
        assert not {"faker", "nicknames", "phonenumbers"} & set(sys.modules)
        TextScrubber(mode="role").fit_transform(["She met Anna."])
        assert not {"tensorflow", "keras", "lemminflect"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True)
