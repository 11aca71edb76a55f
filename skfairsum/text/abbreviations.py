"""Whether a full stop in English ends its sentence, or only shortens a word."""

import re

from skfairsum.text.words import word_set

# Abbreviations that never end a sentence.
_LEADING = word_set("vs e.g i.e eg ie cf viz esp incl excl approx appx dr mr mrs mx")
# Abbreviations that end a sentence only before a word that clearly opens one.
_SHORTENED = word_set(
    """etc al prof profs asst assoc assist instr lect admin supt supv coord dir pres exec rep reps
    sec secy emp empl cust mgr dept depts div org corp inc co assn govt univ uni coll acad inst hosp
    min mins max avg est ea oz lb lbs gal gals qt deg temp temps cu ft sq yr yrs mo mos
    ave blvd apt apts rm ste bldg hwy loc addr ext int tel jan feb apr aug sept oct nov dec mon tue
    tues wed thu thur thurs fri sem qtr appt appts sched misc info doc docs ref refs fig figs vol
    ed eds ch chap chaps pg para sect ex ques quest ans eval evals exp req reqd rec recs prereq
    bio chem calc trig alg geom geog psych soc phys phil econ eng engl lit hist sci comp poli anthro
    stat stats gen intro adv elem grad undergrad lang comm mech elec engr tech med meds cert certs
    lic insp equip refrig maint veg prep sanit estab viol amt acct pkg orig prev reg std mult
    def defin prob probs fav diff abt neg pos imp indiv intl natl conf mtg attn asap ppl bday"""
)
# These end a sentence before a capital, though some are short for something too.
_ENDING = word_set(
    """etc me no ok art ill may miss con fed arc ore pa la id re mm btw plz sec min hr ft dept
    a.m p.m"""
)
_STREETS = word_set("dr st ave rd blvd")
DOUBTFUL_BEFORE_CAPITALS = frozenset(w for w in {*_ENDING, *_STREETS, "prof", "ms"} if w.isalpha())
_LABELS = word_set(
    """a an easy solid straight grade plan vitamin hepatitis hep type class section part room unit
    building hall lot suite level group option appendix exhibit form version track block wing gate
    area zone station table figure degree degrees deg title phase category tier"""
)
_BEFORE_A_NAME = word_set(
    """by with from and or to for of like than ask asked take took met see saw had named called
    dr mr mrs ms mx miss prof professor doctor teacher instructor manager owner inspector"""
)
_OPENING = word_set("i he she we they you it its it's he's she's i'm there")
_CONTINUING = word_set("AND OR OF IN ON AT TO FOR WITH IS ARE SHALL")  # where all is in capitals
DATES = word_set(
    """monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays
    thursdays fridays saturdays sundays january february march april may june july august september
    october november december"""
)
# After these a title is a common noun, as in "the prof." and "Best Professor Ever".
BEFORE_A_COMMON_NOUN = word_set(
    """a an the this my our best worst great good bad awesome amazing excellent favorite favourite
    nice terrible horrible wonderful fantastic awful easy tough"""
)

# No English word lacks a vowel, or ends like "univ", "calc", "restr" or "reqmt".
_NO_WORD = re.compile(r"[b-df-hj-np-tv-xz]{2,5}|[a-z]+(?:[jqv]|[^i]c|[b-dfgkpst]r|[bdpt][ln]|mt)")
_CLAUSE = re.compile(r"[A-Z][a-z]+s (?:an?|the|are|were|you|us)\b")
_STREET = re.compile(
    r"(?:\b\d{2,5} (?:[NSEW]\.? )?|\b(?:on|off|at|along|near|down|onto|to|of|is|ON|OFF) )"
    r"((?:[A-Z][A-Za-z]+ ){1,3})$"
)
_NO_STREET = DATES | word_set(
    "the a an and but for with by to that first last least times time top all exams tests class"
)
_LONGEST_CONTEXT = 60
_OPENERS = "([\"'"


def ends_sentence(text: str, stop: int, following: str) -> bool | None:
    """Whether the full stop at `text[stop]` ends a sentence. None if it is unclear."""
    context = text[max(stop - _LONGEST_CONTEXT, 0) : stop].rpartition("\n")[2]
    *_, previous, word = f" {context}".rsplit(" ", 2)
    previous, word = previous.lstrip(_OPENERS), word.lstrip(_OPENERS)
    short = word.lower()
    if word.isupper() and following in _CONTINUING:
        return None
    if len(word) == 1 and word.isalpha():
        return opens_clause(text, stop + 2) or _letter_ends(previous, word, following)
    if following[0].islower():
        if short in _LEADING:
            return False
        is_subject = previous in ("The", "Our", "My")
        if is_subject or short in _SHORTENED or _NO_WORD.fullmatch(short):
            return following in _OPENING
        return not word.endswith(".", -2, -1) or following in _OPENING  # "a.m." and "U.S."
    if short in _STREETS:
        return follows_street(text, stop - len(word)) or None
    if short == "prof":
        return previous.lower() in BEFORE_A_COMMON_NOUN or None
    if short == "ms":
        return is_degree_or_unit(previous, word) or None
    is_ending = short in _ENDING and not word.istitle() and following[0].isupper()
    return following.lower() not in DATES or short not in ("a.m", "p.m") if is_ending else None


def opens_clause(text: str, position: int) -> bool:
    """Whether a capital opens a sentence and no name, as in "Floors are" and "Wears a"."""
    return bool(_CLAUSE.match(text, position))


def follows_street(text: str, position: int) -> bool:
    """Whether a street's name ends at `position`, as before the "Dr" of "on Elm Dr"."""
    match = _STREET.search(text, max(position - _LONGEST_CONTEXT, 0), position)
    return bool(match and _NO_STREET.isdisjoint(match[1].lower().split()))


def is_degree_or_unit(previous: str, word: str) -> bool:
    """Whether "ms" is no title here, as in "an MS" and "20 ms"."""
    if word == "MS":
        return previous.lower() in word_set("a an the my his her their has") or previous.isdigit()
    return word == "ms" and previous.isdigit()


def _letter_ends(previous: str, letter: str, following: str) -> bool | None:
    """A grade, a unit or a label can end a sentence. An initial cannot."""
    if following.islower() and following not in _OPENING and previous not in ("a", "an", "easy"):
        return False
    if previous.lower() in _LABELS:
        return True
    if previous.rstrip("°")[-1:].isdigit():
        return letter not in "NSEW" or None
    may_end = letter in "Ixyz" or (letter in "ABCDFRXY" and previous not in _BEFORE_A_NAME)
    return (may_end and previous.isalpha() and previous.islower()) or None
