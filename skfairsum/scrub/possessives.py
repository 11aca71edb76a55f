"""Choose between "them" and "their" in the mode "role", with a dictionary's help.

"Him", "his" and "her" go by one rule, since a mistake that only "her" could cause would tell the
reader that the text is about a woman.
"""

from __future__ import annotations

from functools import cache

from skfairsum.scrub import english, lexicon, pronouns
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

_ADVERBS = word_set(
    """apart aside altogether maybe perhaps anywhere everywhere somewhere elsewhere awhile today
    yesterday tomorrow tonight afterwards afterward beforehand ahead alone together regardless asap
    lol haha tho thru w b c till til within throughout behind beyond except whom whose none
    anybody somebody everybody nobody myself ourselves given plenty lots tons loads"""
)
_OWNED_DOINGS = word_set(
    """teaching grading marking lecturing writing reading testing understanding training meeting
    feeling thinking reasoning wording timing rating hearing handwriting opening morning evening
    wedding building clothing willingness nursing accounting engineering marketing programming"""
)
_PERCEIVING = word_set(
    """let lets letting hear hears heard hearing watch watched watching see saw seen seeing help
    helped"""
)
_CAUSING = word_set("make makes made making had have")
_CAUSED = word_set(
    """cry laugh smile look sound wait stop change yell sing scream shout repeat walk run leave
    sign call check mumble rant"""
)
_GIVING = word_set(
    """give gave given giving send sent sending bring brought owe owed hand handed offer offered
    text texted email emailed mail tell told ask asked asking wish wished lend lent"""
)
_KEEPING = word_set("keep keeps kept keeping left leave leaves leaving caught")
_PRESCRIBING = word_set("prescribe prescribes prescribed prescribing")
_DOSING = word_set(
    "give gives gave given giving offered denied refused fed cause causes caused causing"
)
_DOSES = word_set(
    """antibiotics medicine medicines medication medications meds pills drugs shots injections
    painkillers steroids morphine oxygen fluids food water treatment pain harm distress stress
    anxiety trouble hope"""
)
_MOVING = word_set(
    """send sends sent sending take takes took taking bring brings brought bringing drive drove
    walk walked get got keep kept discharged want wanted"""
)
_GIVERS = word_set("i we you u they people students i'd i'll i've you'll we'd please")
_NO_GIFTS = english.PEOPLE | word_set(
    """class classes course office staff team opinion advice permission name story age all best
    students patients kids children parents family friends colleagues tas nurses"""
)
_ATTRIBUTES = (
    *("in class", "in depth", "in person", "out of date", "on the spot", "out of class"),
    *("up to date", "on line", "take home", "follow up", "make up"),
)
_UTMOST = word_set("best hardest own utmost worst")
_SPENDING = word_set("gives gave give giving it in puts")
_BEFORE_A_THING = (english.PREPOSITIONS - word_set("with to from for by than like")) | {"is", "was"}
_OBJECTS = english.DETERMINERS | word_set("me you us them it him how what about")
_GOVERNING = _PERCEIVING | _CAUSING | _GIVING | _PRESCRIBING | _DOSING | _MOVING
_OPENING_A_CLAUSE = (
    english.CONJUNCTIONS | english.ARTICLES | english.PRONOUNS | {"for", "again", "as"}
)
_LONGEST_PHRASE = 6


def stand_in(tokens: Tokens, first: int, last: int) -> str:
    """For the pronouns from `first` to `last`, as in "his or her"."""
    words = tokens.words
    if "hers" in (words[first], words[last]):
        return "theirs"
    is_plain = words[last + 1] in _plain_nouns() and words[first - 1] not in _GOVERNING
    if is_plain and tokens.gaps[last + 1] == " ":  # the usual case, done quickly
        return "their"
    if _owns(tokens, first, last):
        return "their"
    is_alone = not tokens.after(last) or tokens.before(first) in ("of", "than")
    is_alone |= tokens.before(first) in ("is", "was") and tokens.after(last) in english.CONJUNCTIONS
    is_alone |= tokens.after(last) in english.AUXILIARIES
    return "theirs" if tokens.words[first] == "his" and is_alone else "them"


def _owns(tokens: Tokens, first: int, last: int) -> bool:
    previous, word = tokens.before(first), tokens.after(last)
    if not word or tokens.gaps[last + 2] == "-" or tokens.opens_sentence(first):
        return pronouns.owns(tokens, first, last)
    if word in _OPENING_A_CLAUSE:
        return False
    if word == "home" and previous in _MOVING and not _is_noun(tokens.after(last + 1)):
        return False
    if _is_a_circumstance(tokens, last + 1) or _does_it(tokens, first, last + 1):
        return False
    if word == "all":
        return previous in _SPENDING or pronouns.owns(tokens, first, last)
    if word in _UTMOST or _opens_an_attribute(tokens, last):
        return previous not in ("like", "liked", "know") or pronouns.owns(tokens, first, last)
    if (head := _head(tokens, last)) is None or _is_given(tokens, first, head):
        return False
    if word in ("last", "first", "next") and previous in ("is", "was"):
        return True
    if head > last + 1 and previous in _BEFORE_A_THING:
        return word not in english.GRAMMAR or word in ("rather", "too", "ever")
    return pronouns.owns(tokens, first, last)


@cache
def _plain_nouns() -> frozenset[str]:
    known = lexicon.dictionary()
    others = known.adjectives | known.adverbs | english.EVERYDAY | _ADVERBS | english.UNINFLECTED
    nouns = {word for word in known.nouns - others if not word.endswith("ing")}
    everyday = {"class", "classes", "lectures", "exams", "tests"}
    return frozenset((nouns - _CAUSED - pronouns.DOING - english.TIMES) | everyday)


def _does_it(tokens: Tokens, first: int, at: int) -> bool:
    """As in "made her wait" and "is just her reading from slides"."""
    known = lexicon.dictionary()
    previous, word, following = tokens.before(first), tokens.words[at], tokens.after(at)
    if word not in known.verbs or word in english.GRAMMAR or following in english.AUXILIARIES:
        return False
    is_listening = previous == "to" and tokens.before(first - 1).startswith("listen")
    is_seen = is_listening or previous in _PERCEIVING
    if word.endswith("ing") and word not in english.TRAITS:
        if following in _OBJECTS - {"that", "this", "about", "you"}:
            return True
        if word in _OWNED_DOINGS:
            is_predicate = previous in ("is", "just", "mostly")
            return is_predicate and following in english.PREPOSITIONS
        may_describe = word in known.adjectives or word in known.nouns
        is_event = (
            is_seen
            or previous in _KEEPING
            or previous in ("of", "is", "was", "just", "mostly", "found")
        )
        return is_event and not (may_describe and _is_noun(following))
    if known.verbs[word] != word:
        return False
    if word not in known.nouns and word not in known.adjectives:
        return is_seen or previous in _CAUSING or not _is_noun(following)
    if previous.startswith("let") and word not in _NO_GIFTS and following not in known.verbs:
        return not _is_noun(following)
    if previous.startswith("let") or previous == "have":
        return word in _CAUSED or (following in english.DETERMINERS and word not in _NO_GIFTS)
    return word in _CAUSED and (is_seen or previous in _CAUSING) and not _is_noun(following)


def _is_a_circumstance(tokens: Tokens, at: int) -> bool:
    """As in "today", "years ago" and "outside class", but not "outside reading"."""
    word, following = tokens.words[at], tokens.after(at)
    if word in ("outside", "overall"):
        return not _is_noun(following) or (word, following) == ("outside", "class")
    if word in english.TIMES:
        is_date = following.isdigit() and not _is_noun(tokens.after(at + 1))
        return is_date or following in ("ago", "later", "earlier", "prior")
    return word in _ADVERBS


def _opens_an_attribute(tokens: Tokens, last: int) -> bool:
    """As in "her in class examples"."""
    ahead = " ".join(tokens.words[last + 1 : last + 4])
    for phrase in _ATTRIBUTES:
        if ahead.startswith(phrase):
            noun = tokens.after(last + phrase.count(" ") + 1)
            return _is_noun(noun) and noun not in english.TIMES and noun not in _ADVERBS
    return False


def _head(tokens: Tokens, last: int) -> int | None:
    """The noun after any adjectives, or None where they stand alone: "found her very able"."""
    known = lexicon.dictionary()
    for at in range(last + 1, last + _LONGEST_PHRASE):
        word, is_first = tokens.words[at], at == last + 1
        if not (tokens.follows(at) or (tokens.gaps[at] in (", ", "-", "/") and not is_first)):
            return None
        is_adjective = word in known.adjectives or english.is_participle(word)
        is_modifier = is_adjective or word in known.adverbs or word in english.DEGREES
        is_modifier |= tokens.words[at - 1] in ("very", "extremely") and word not in known.nouns
        if word in english.GRAMMAR and not (
            is_first or word in ("and", "but") or word in english.DEGREES
        ):
            return None
        if word in english.GRAMMAR and is_first and word != "rather":
            return at
        if not (is_modifier or word in ("and", "but")) or (
            word in known.nouns and word not in english.TRAITS
        ):
            return at
    return None


def _is_given(tokens: Tokens, first: int, head: int) -> bool:
    """As in "I sent her flowers", but not "I gave her class a try"."""
    if tokens.before(first) in _PRESCRIBING or (
        tokens.before(first) in _DOSING and not _DOSES.isdisjoint(tokens.words[head : head + 2])
    ):
        return True
    if tokens.before(first) not in _GIVING:
        return False
    while _is_noun(tokens.after(head)) and tokens.after(head) in lexicon.dictionary().nouns:
        if head > first + _LONGEST_PHRASE or tokens.words[head].endswith("s"):
            break
        head += 1
    if tokens.stems[head] in _NO_GIFTS or not _NO_GIFTS.isdisjoint(tokens.words[first + 1 : head]):
        return False
    following = tokens.after(head)
    if following in english.ARTICLES or following.isdigit() or following in ("back", "away"):
        return False
    if following == "to" and tokens.after(head + 1) in _OBJECTS:
        return False
    lead = tokens.words[max(first - 4, 0) : first - 1]
    return not _GIVERS.isdisjoint(lead) and {"he", "she"}.isdisjoint(lead)


def _is_noun(word: str) -> bool:
    is_listed = word in lexicon.english_words()
    return pronouns.is_noun(word) and (not is_listed or word in lexicon.dictionary().nouns)
