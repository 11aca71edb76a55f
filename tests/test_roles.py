"""The mode "role", and the cues that every mode reports. All text is invented."""
# ruff: noqa: E501 - a text and its copy stand on one line

import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from skfairsum import Redactor, TextScrubber
from skfairsum._scrubber import compiled
from skfairsum.scrub.known import KnownNames
from skfairsum.scrub.masks import masks_in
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
    She co-teaches. She overexplains. -> They co-teach. They overexplain.
    Is he fair? Why doesn't he ask? -> Are they fair? Why don't they ask?
    She's kind, isn't she? -> They're kind, aren't they?
    The trouble is he mumbles. -> The trouble is they mumble.
    All she does is talk. -> All they do is talk.
    He's been late. He's taught us. -> They've been late. They've taught us.
    She's dedicated. She's loved by all. -> They're dedicated. They're loved by all.
    She'd left and she'll go. -> They'd left and they'll go.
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
    A friend of his is in. It is his. -> A friend of theirs is in. It is theirs.
    My mother and her grandson came. -> My parent and their grandchild came.
    She is a tutor who cares and wants to help. -> They are a tutor who cares and wants to help.
    I sent her home and let her rest. -> I sent them home and let them rest.
    It kept her waiting. I gave her medicine. -> It kept them waiting. I gave them medicine.
    I called his home number. His is off. -> I called their home number. Theirs is off.
    My little girl came. It is a baby boy. -> My little child came. It is a baby.
    She is a lady doctor and an alumna. -> They are a doctor and a graduate.
    He is a male nurse. I want a female nurse. -> They are a nurse. I want a female nurse.
    Dear Sir or Madam, he is in. -> Dear reader, they are in.
    We call him "Doc", and boy is he fair. -> We call them "Doc", and are they fair.
    I have been her patient. She hurt her right arm. -> I have been their patient. They hurt their right arm.
    He broke his back. It held him back. -> They broke their back. It held them back.
    She orders labs and reviews results. -> They order labs and review results.
    He books visits and audits payroll. -> They book visits and audit payroll.
    Ask and shell explain it. She is a clever women. -> Ask and they'll explain it. They are a clever person.
    hell help you, and he did it himslef -> they'll help you, and they did it themself
    The shell broke. It shed light. What the hell is it? -> The shell broke. It shed light. What the hell is it?
    What a great Dr. He listens. He never rushes. -> What a great Dr. They listen. They never rush.
    His landlady called him "the maid". -> Their landlord called them "the maid".
    We voted her player of the year and sent her cards. -> We voted them player of the year and sent [them/their] cards.
    A tall male fled with two females. -> A tall person fled with two people.
    The nurses ignored her orders. -> The nurses ignored their [singular] orders.
    He helps students. He is kind. -> They help students. They are kind.
    He told the interns he had erred. -> They told the interns they [singular] had erred.
    We caught him two streets away and made him redo it. -> We caught them two streets away and made them redo it.
    The waitress saw it. The waiter did not. -> The server [C] saw it. The server [D] did not.
    My uncle came. My nephew left. -> My relative [C] came. My relative [D] left.
    I met the class. She speaks, reads and writes it. -> I met the class. They speak, read and write it.
    We pulled her out of the car. Her out of class help counts. -> We pulled them out of the car. Their out of class help counts.
    The physios said his scars heal. -> The physios said their [singular] scars heal.
    Output fell, when she was away, but has risen. -> Output fell, when they were away, but has risen.
    It got her pregnant. -> It got them pregnant.
    I refused to sell him beer. I found him two blocks north. -> I refused to sell [them/their] beer. I found them two blocks north.
    I observed him exit the car. I noticed him shaking. -> I observed them exit the car. I noticed them shaking.
    We refused her entry and drove her north. -> We refused [them/their] entry and drove them north.
    He hit a boy. -> They hit a youth.
    I think Mom was there. -> I think the parent was there.
    """),
)
def test_pronouns_verbs_and_nouns(text, expected):
    assert scrub(text) == expected


def expanded(expected):
    return re.sub(r"@(\d)", r"[Person \1]", expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    pairs("""
    Dr. Doe's exams are long. Dr. Doe is fair. -> @1's exams are long. @1 is fair.
    Maria Lopez is fair. I like maria. -> @1 is fair. I like @1.
    Victim Nora Pell lost a purse. Pell had a cut lip. -> Victim @1 lost a purse. @1 had a cut lip.
    Okonkwo is a fine teacher. -> @1 is a fine teacher.
    professor smith is fair, and doctor abernathy too -> @1 is fair, and @2 too
    I saw Dr. He's assistant. Dr. He is kind. -> I saw @1's assistant. @1 is kind.
    Tom met the nurse. She was rude. -> @1 met the nurse. [someone A] was rude.
    Father Brown is fair. -> @1 is fair.
    Ms. Doe and her TA, Mike, help. Mike yells. -> @1 and their TA, @2, help. @2 yells.
    Anna and Omar teach. Omar is kind, Anna is not. -> @1 and @2 teach. @2 is kind, @1 is not.
    Mr. and Mrs. Doe came. -> @1 and @2 came.
    Ann Doe and Sue Doe came. Doe left. -> @1 and @2 came. [Name] left.
    Officers Diaz and Lee #4471 came. -> Officers @1 and @2 #[id] came.
    Nurse Kelly was kind. -> Nurse @1 was kind.
    SGT. KOWALCZYK and PTLM DAN BROWN came. -> SGT. @1 and PTLM @2 came.
    Thanks to Dr. Doe and Sue. -> Thanks to @1 and @2.
    Mme Roe and Señora Doe came. -> @1 and @2 came.
    [Person 1] met my son Omar. -> [Person 1] met my child @2.
    Dr. [NAME] is fair, unlike Dr. Roe. -> The tutor is fair, unlike @2.
    See notes_Laura_Doe.pdf. -> See notes_[name].pdf.
    """),
)
def test_with_no_name_given_nobody_is_the_subject(text, expected):
    assert scrub(text) == expanded(expected)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    pairs("""
    Elizabeth Quill -> Liz is fair. I like lizzy. -> The tutor is fair. I like the tutor.
    William Quill -> Bill is fair; the bill is not. -> The tutor is fair; the bill is not.
    Robert Quill -> Ask Robbie. -> Ask the tutor.
    Salman Verdi -> Dr. Sal is kind. So is SV. -> The tutor is kind. So is the tutor.
    Tessa Quill -> Ask Dr. Q or Dr. Quil. -> Ask the tutor or the tutor.
    Tessa Quill -> Ask Anna Quill or Dr. Roe. -> Ask @2 or @3.
    Tessa Quill -> Ask Qu\x02ill. -> Ask the tutor.
    Tessa Quill -> My daughter Tess came. Tess cried. -> My child @2 came. @2 cried.
    Alan Price -> Al is the receptionist. -> @2 is the receptionist.
    Owen Quill -> I met his wife, Mrs. Quill. -> I met their spouse, @2.
    Owen Quill -> Keandra Quill saw Owen Quill. Quill ran. -> @2 saw the tutor. [Name] ran.
    Owen Quill -> K. Quill and Owen Quill Jr. saw O. Quill. -> @2 and @3 saw the tutor.
    Tessa Quill; Tess Roe -> Roe is Quill. -> The tutor is the tutor.
    Ana Roe -> Roe is fair. Jim Roe runs the desk, which is open all day and on most days of the year, and where there is always something to read and something to drink. Ask Roe. -> The tutor is fair. @2 runs the desk, which is open all day and on most days of the year, and where there is always something to read and something to drink. Ask the tutor.
    Owen Roe -> Owen Roe wrote it with Dr. Sue Roe. Dr. Roe erred. -> The tutor wrote it with @2. [Name] erred.
    Gina Ford -> Ford drove a red Ford Focus. -> The tutor drove a red [Name].
    Wei He -> Dr. He's office is shut. -> The tutor's office is shut.
    Ida Newton -> Newton explains Newton's laws. -> The tutor explains Newton's laws.
    Mei-Hua Tsao -> Ask Mei-Hua (Vivian) Tsao. Vivian knows. -> Ask the tutor. The tutor knows.
    Ines Roe -> Mrs Roe (née Okonjo) came. Okonjo left. -> The tutor came. The tutor left.
    Ana Strong -> Strong never shows up. It takes a strong will. -> The tutor never shows up. It takes a strong will.
    Ana Strong -> Strong, your notes are bad. Strong coffee helps. -> Tutor, your notes are bad. Strong coffee helps.
    Grace Roe -> Grace quit the team. Grace periods end. -> The tutor quit the team. Grace periods end.
    Ana Finch -> Ana studies finch song. -> The tutor studies [Name] song.
    Ana Long -> Long lectures at night. -> [Name] lectures at night.
    Ana Doe -> Thank you Dr. Doe! Thanks Ana, you rock. -> Thank you, tutor! Thanks, tutor, you rock.
    Ana Doe -> I like the great Dr. Doe. -> I like the great tutor.
    Ana Doe -> My tutor, Dr. Doe, is fair. -> My tutor is fair.
    Ana Doe -> My boss Ana is fair. -> My boss (the tutor) is fair.
    """),
)
def test_the_subject_is_known_by_evidence(name, text, expected):
    assert scrub(text, name) == expanded(expected)


def test_a_role_of_several_words_is_said_once():
    text = "Social worker Denise came. The social worker, Ms. Denise Doe, left."
    found = scrub(text, "Denise Doe", role="social worker")
    assert found == "The social worker came. The social worker left."


@pytest.mark.parametrize(
    ("text", "twin", "expected"),
    pairs("""
    She reported him, and he hit her. -> He reported her, and she hit him. -> The tutor reported [someone A], and [someone A] hit the tutor.
    Tom Roe accused her. He had copied her. -> Ann Roe accused him. She had copied him. -> @2 accused the tutor. @2 had copied the tutor.
    Tom Roe met Quill. She wept. She left. -> Ann Roe met Quill. He wept. He left. -> @2 met the tutor. The tutor wept. The tutor left.
    Quill broke his phone. -> Quill broke her phone. -> The tutor broke [someone A]'s phone.
    A witness said she saw him. -> A witness said he saw her. -> A witness said [someone A] saw [someone B].
    She ran. He's got his bag. -> He ran. She's got her bag. -> They ran. [someone A] has got their bag.
    Tom Roe left. Ann Lee says he owes rent. -> Ann Roe left. Tom Lee says she owes rent. -> @2 left. @3 says @2 owes rent.
    When her aide quit, she did his work. -> When his aide quit, he did her work. -> When the tutor's aide quit, [someone A] did [someone B]'s work.
    Quill met the auditors. She lied. They left. -> Quill met the auditors. He lied. They left. -> The tutor met the auditors. The tutor lied. They left.
    A guard stepped between them. She was hurt. -> A guard stepped between them. He was hurt. -> A guard stepped between them. They [singular] were hurt.
    My father came. She was rude. -> My mother came. He was rude. -> My parent came. The tutor was rude.
    A clerk saw her. He ran. A cook says he fell. -> A clerk saw him. She ran. A cook says she fell. -> A clerk saw the tutor. [someone A] ran. A cook says [someone A or another] fell.
    Quill won. A judge doubted her, but he lost. She wept. -> Quill won. A judge doubted him, but she lost. He wept. -> The tutor won. A judge doubted the tutor, but [someone A] lost. The tutor wept.
    Quill hit him. The usher said she had left. -> Quill hit her. The usher said he had left. -> The tutor hit [someone A]. The usher said [someone B] had left.
    Quill fired him. He sued. It ended. It was June. Quill came. It rained. It was late. She left. -> Quill fired her. She sued. It ended. It was June. Quill came. It rained. It was late. He left. -> The tutor fired [someone A]. [someone A] sued. It ended. It was June. The tutor came. It rained. It was late. They left.
    Quill spoke. She put it so well that they paid. -> Quill spoke. He put it so well that they paid. -> The tutor spoke. The tutor put it so well that they paid.
    A student, Mina Park, wrote. We give her full credit. -> A student, Omar Park, wrote. We give him full credit. -> A student, @2, wrote. We give them full credit.
    The mother agrees. The father does not. -> The father agrees. The mother does not. -> The parent [C] agrees. The parent [D] does not.
    We made her team lead. -> We made him team lead. -> We made [them/their] team lead.
    Ask him or her. -> Ask her or him. -> Ask them.
    """),
)
def test_two_people_do_not_both_become_they(text, twin, expected):
    assert scrub(text, "Tessa Quill") == scrub(twin, "Owen Quill") == expanded(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    pairs("""
    The word "MOMMY" was on the door. -> The word "MOMMY" was on the door.
    He called me "she" all term. -> [someone A] called me "[pronoun]" all term.
    I wrote "he tells my mother nothing" there. -> I wrote "[they] [tell] my [parent] nothing" there.
    "He is a fair grader." -> "They are a fair grader."
    """),
)
def test_a_quoted_word_is_kept_or_masked(text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    pairs("""
    We moved to Houston after two IVF's. -> We moved to [Place] after two IVF's.
    From Lagos to Chicago, and back to Lagos. -> From [Place 1] to [Place 2], and back to [Place 1].
    I went to Maple Ridge Fertility and St. Mary's Hospital. -> I went to [Organization 1] and [Organization 2].
    Try the University of Toledo, or Johns Hopkins. -> Try the [Organization], or [Name].
    Zorblat denied the claim. -> [Name] denied the claim.
    It is at 418 Alder Street, Suite 4. -> It is at [address].
    Sex: F. Race: Black. DOB: 02/03/1961. -> Sex: [withheld]. Race: [withheld]. DOB: [date of birth].
    Gender: Female Age: 41 -> Gender: [withheld] Age: [age]
    Gender: ☐ Female ☒ Male -> Gender: [withheld]
    Badge no. 48213, case #21-004512, SSN 123-45-6789. -> Badge no. [id], case #[id], SSN [id].
    She was born on March 3, 1985. -> They were born on [date of birth].
    We stopped a black male, 19, with a black bag. -> We stopped a [origin] person, [age], with a black bag.
    A 34-year-old in her 30s. She is 34. -> A [age]-year-old in their [age]. They are [age].
    Omar, a Somali shopkeeper, came. Omar is 58. -> [Person 1], a [origin] shopkeeper, came. [Person 1] is [age].
    He is Greek, and has a Greek accent. -> They are [origin], and have a [origin] accent.
    Calls on white students, never Black students. -> Calls on [origin 1] students, never [origin 2] students.
    """),
)
def test_each_kind_has_its_mask(text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "We covered Ohm's law, the Krebs cycle, Shakespeare and Parkinson's disease.",
        "Hope this helps. Will take again in May. Mark my words. Long exams.",
        "I have been here since Jan. 2010.",
        "english is hard, and french is a fine class",
        "Definately take Microbiology and Spanish on Monday.",
        "In 2019-2020 I paid 1,200,000 on 12-03-2020 for 100-1000 pills, code 7-38-005.",
        "Scores were 85 90 77 65. Meet @ 5 or @3pm. Good.Come early.",
        "My Spanish teacher has a white van and Chinese food. The wall is black.",
        "The book is 20 years old, and treats us like a 5 year old.",
        "OBSERVED OLIVE OIL AND GINGER ON THE FLOOR. MANAGER WILL CLEAN THE HAND SINK.",
        "Dear Committee, a PhD in Organic Chemistry is for a devout Christian.",
    ],
)
def test_what_names_no_one_stays(text):
    assert scrub(text) == text


def test_a_kind_can_be_kept():
    text = "Dr. Doe, 52, works in Dayton."
    assert scrub(text, keep_kinds="place") == "[Person 1], [age], works in Dayton."
    assert scrub(text, keep_kinds=["person", "age"]) == "Dr. Doe, 52, works in [Place]."
    with pytest.raises(ValueError, match=r"keep_kinds.*'organization'"):
        scrub(text, keep_kinds=["towns"])


def test_the_other_subjects_are_known_names():
    texts = ["Exams are long.", "Unlike tessa quill, Marsh is fair. Ask quillby."]
    frame = pd.DataFrame({"text": texts, "name": ["Tessa Quill", "Owen Marsh"]})
    scrubber = TextScrubber(mode="role", text_column="text", name_column="name")
    assert (
        scrubber.transform(frame).text[1] == "Unlike [Person 2], the person is fair. Ask quillby."
    )
    assert Redactor(scrubber=scrubber).transform(frame)[1].startswith("Unlike [Person 2], the")
    told = TextScrubber(known_names=["Ida Long"])
    assert told.transform(["A long talk with ida long."])[0] == "A long talk with [name]."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Long exams, says Long, and ida long.", ["Long", "ida long"]),
        ("See MÜLLER, mueller and Jorg's notes.", ["MÜLLER", "mueller", "Jorg"]),
        ("ida_long.pdf, IdaLong, jmueller@example.org", ["ida_long", "IdaLong", "jmueller"]),
        ("It is a long list.", []),
    ],
)
def test_known_names_are_found_in_any_string(text, expected):
    found = KnownNames(["Ida Long", "Müller, Jörg"]).find(text)
    assert [text[start:end] for start, end in found] == expected


def test_masks_are_explained():
    copy = scrub("Dr. Doe, 52, in Dayton: a@example.org. She saw him.")
    assert list(masks_in([copy])) == ["[Person N]", "[someone A]", "[Place]", "[email]", "[age]"]


@pytest.mark.parametrize(
    ("contact", "kind"),
    [
        *[(phone, "phone") for phone in ("312-555-0199", "(312) 555 0199 x12", "555-0199")],
        *[(phone, "phone") for phone in ("+44 20 7946 0958", "020 7946 0958", "3125550199")],
        *[(phone, "phone") for phone in ("030/12345678", "612 34 56 78", "06 12 34 56 78")],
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
        ("contact", Action.MASK, contact)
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
    text = "<b>She</b> is rude to women, was pregnant, and likes man-made lakes. Zorblat ok?"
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


def test_findings_say_what_they_are_and_whom_they_mention():
    text = "Dr. Doe says she likes Omar. Annie agrees."
    found = compiled(TextScrubber(mode="role")).find(text, "Anna Doe")
    assert [(text[f.start : f.end], f.kind, f.entity, f.uncertain) for f in found] == [
        ("Dr. Doe", "person", "subject", False),
        ("she", "pronoun", "", False),
        ("likes", "verb", "", False),
        ("Omar", "person", "Person 2", False),
        ("Annie", "person", "subject", True),
    ]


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
    assert scrub("Ms. Doe left.", "Ana Doe", role=" the  head nurse") == "The head nurse left."
    assert scrub("It is a Doe exam.", "Ana Doe", role="aide") == "It is an aide exam."
    for role in ("", " ", None, 3):
        with pytest.raises(ValueError, match="role must be a noun"):
            scrub("She left.", role=role)


def test_a_pickle_from_before_the_role_works():
    scrubber = TextScrubber()
    del scrubber.role, scrubber.recognizer, scrubber.keep_kinds, scrubber.known_names
    old = pickle.loads(pickle.dumps(scrubber))
    assert clone(old).get_params()["role"] == "person"
    assert old.set_params(mode="role").transform(["[NAME] left."])[0] == "The person left."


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
        assert not {"nicknames", "phonenumbers"} & set(sys.modules)
        TextScrubber(mode="role").fit_transform(["She met Anna."])
        assert not {"tensorflow", "keras", "lemminflect", "faker", "torch"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True)
