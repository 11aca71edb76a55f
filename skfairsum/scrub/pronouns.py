"""Choose between "them", "their" and "theirs" for "him", "his" and "her".

All three go by one rule. A mistake that only "her" could cause would tell a reader the gender.
"""

import re
from functools import cache

from skfairsum.scrub import english, gendered, lexicon
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.abbreviations import DATES
from skfairsum.text.words import word_set

_WORDS = english.word_classes("pronouns")
_NO_GIFTS = english.PEOPLE | _WORDS.no_gifts
_TIMES = english.TIMES | word_set("months hours minutes mins seconds tries quarters")
_BEFORE_A_THING = (english.PREPOSITIONS - word_set("with to from for by than like")) | {"is", "was"}
_OBJECTS = english.DETERMINERS | word_set("me you us them it him how what")
_BEFORE_A_CLAUSE = english.CONJUNCTIONS | {"", "than", "that", "of"}
_GOVERNING = _WORDS.naming | _WORDS.causing | _WORDS.giving | _WORDS.moving | _WORDS.perceiving
_COURSE, _DECADE = re.compile(r"\d{3}(?!%)"), re.compile(r"\d0'?s")  # "her 101", "his 30s"
_LONGEST_PHRASE = 6


def object_or_possessive(tokens: Tokens, first: int, last: int) -> str:
    """The stand-in for the pronouns from `first` to `last`, as in "his or her"."""
    words, previous, following = tokens.words, tokens.before(first), tokens.after(last)
    if "hers" in (words[first], words[last]):
        return "theirs"
    if (following in _plain_nouns() and previous not in _GOVERNING) or _owns(tokens, first, last):
        return "their"
    if following in english.AUXILIARIES:  # "but his is", yet "taking him is"
        return "theirs" if previous in _BEFORE_A_CLAUSE else "them"
    is_alone = not following or previous == "of"
    is_alone |= previous in ("is", "was", "than") and following in english.CONJUNCTIONS
    return "theirs" if words[first] == "his" and is_alone else "them"


def is_twofold(tokens: Tokens, at: int) -> bool:
    """Whether "them" and "their" are both good English, as in "I sent her emails"."""
    verbs, word = lexicon.dictionary().verbs, tokens.after(at)
    if (previous := tokens.before(at)) in _WORDS.perceiving:  # "saw her shaking"
        is_deed = verbs.get(word) == word or (word in verbs and word.endswith("ing"))
        is_deed &= word not in _NO_GIFTS and word not in _WORDS.owned_doings
        is_deed &= tokens.after(at + 1) not in english.AUXILIARIES
        return is_deed and object_or_possessive(tokens, at, at) == "their"
    verb = verbs.get(previous, "")
    is_granted = verb in _WORDS.granting and word in _WORDS.benefits
    if not (is_granted or verb in _WORDS.twofold or verb in _WORDS.making):
        return False
    if not (head := _head(tokens, at)) or not _is_noun(tokens.words[head]):
        return False
    more = tokens.after(head)
    head += _is_noun(more) and more != "back" and not more.endswith(("ly", "ed", "ing"))
    noun, following = tokens.stems[head], tokens.after(head)
    if verb == "call":  # "called her a liar" has an article, but "called her names" none
        return noun in _WORDS.epithets and following in english.GRAMMAR_OR_NONE
    if verb in _WORDS.making:  # "made her manager"
        is_job = noun in english.ROLES or noun in _WORDS.offices
        return is_job and following in english.GRAMMAR_OR_NONE
    is_own = f"{tokens.stems[at - 2]} {tokens.words[at]}" in ("he his", "he him", "she her")
    is_clear = not _NO_GIFTS.isdisjoint(tokens.stems[at + 1 : head + 1]) or noun in _WORDS.gifts
    is_clear &= noun not in ("advice", "permission") and not is_granted
    has_two = following in english.DETERMINERS or following in ("to", "back", "away", "out")
    return not (is_own or is_clear or has_two or word in ("own", "best", "home", "every"))


def two_people(tokens: Tokens, at: int) -> str:
    """The one stand-in for "him and her" and its like, or ""."""
    other = at + 1 if tokens.gaps[at + 1] == " & " else at + 2
    if other == at + 2 and not (tokens.after(at) == "and" and tokens.follows(other)):
        return ""
    pair = f"{tokens.words[at]} {tokens.words[other]}"
    if pair == "him her" and _owns(tokens, other, other):  # "him and her class"
        return ""
    if pair == "her his" and tokens.after(other) in english.PEOPLE | {""}:  # "her and his TA"
        return ""
    return gendered.PRONOUN_PAIRS.get(pair, "")


def is_paired(tokens: Tokens, at: int) -> bool:
    """As in "he or she" and "him and her", which one plural replaces."""
    words = tokens.words
    both = [(n - 1, n + 1) for n in (at - 1, at + 1) if words[n] in ("or", "and")]
    both += [(n - 1, n) for n in (at, at + 1) if tokens.gaps[n] in ("/", " & ")]
    return any(f"{words[one]} {words[other]}" in gendered.PRONOUN_PAIRS for one, other in both)


def is_a_code(tokens: Tokens, at: int) -> bool:
    """As in the course "HIS 101" and the gene "HER-2"."""
    if tokens.written[at] not in ("HIS", "HER") or tokens.is_in_one_case(at):
        return False
    number = tokens.words[at + 1]
    is_course = tokens.follows(at + 1) and len(number) > 2
    has_noun = tokens.written[at + 2].isupper() or tokens.after(at + 1) in ("class", "course")
    return number.isdigit() and (is_course or tokens.gaps[at + 1] == "-") and not has_noun


def _owns(tokens: Tokens, first: int, last: int) -> bool:
    """Whether a noun follows that belongs to the pronoun."""
    previous, word, gap = tokens.before(first), tokens.after(last), tokens.gaps[last + 1]
    beyond = tokens.after(last + 1)
    if not word:  # her "easy" exams, but not: call her "Doc", or owe her $5
        is_object = previous in _WORDS.giving or previous.startswith("call")
        is_led = gap in (' "', " '", " #", " $") or (gap == " (" and tokens.opens_sentence(first))
        return is_led and not is_object and tokens.words[last + 1] not in english.PRONOUNS
    if tokens.gaps[last + 2] == "-" and not word.isdigit():  # "her in-class work"
        end = next(n for n in range(last + 2, tokens.count + 1) if tokens.gaps[n + 1] != "-")
        is_adverb = word in ("one", "face", "full", "part", "first", "on", "again")
        return not is_adverb or _is_noun(tokens.after(end))
    phrase = tokens.words[last + 1 : last + 3 + (beyond in ("of", "the", "to"))]
    if "-".join(phrase) in _WORDS.attributes:  # "her in class examples"
        noun = tokens.after(last + len(phrase))
        return _is_noun(noun) and noun not in _TIMES and noun not in _WORDS.circumstances
    if word in english.GRAMMAR and word not in ("rather", "right", "will", "ever"):
        return False
    if tokens.opens_sentence(first) or previous in _WORDS.before_a_subject:
        return True
    if word == "back":
        is_body = previous in english.PREPOSITIONS - {"to", "from"} or previous in _WORDS.hurting
        return is_body or beyond in _WORDS.at_the_back
    if word in ("all", "will"):
        is_spent = previous in ("gives", "gave", "it", "puts", "against")
        return is_spent or (_is_noun(beyond) and beyond not in _TIMES)
    if previous in _WORDS.naming or (previous in _WORDS.giving and word in _WORDS.saying):
        return False  # "voted her player of the year", "emailed her asking"
    if word in ("best", "hardest", "own", "utmost", "worst", "cool") or word in english.PEOPLE:
        return previous not in ("like", "liked", "know", "find", "found") or _is_noun(beyond)
    if _is_a_circumstance(tokens, previous, last + 1) or _does_it(tokens, first, last + 1):
        return False
    head = _head(tokens, last)
    if head is None or _is_given(tokens, first, last, head):
        return word in ("last", "first", "next") and previous in ("is", "was")
    if head > last + 1 and tokens.words[head] in _TIMES:  # "take her next term"
        return previous in _BEFORE_A_THING or _is_noun(tokens.after(head))
    return tokens.words[head] not in english.VERBS


@cache
def _plain_nouns() -> frozenset[str]:
    """Those that can be nothing else after a pronoun, which settles most cases at once."""
    known = lexicon.dictionary()
    others = known.adjectives | known.adverbs | english.EVERYDAY | english.UNINFLECTED
    nouns = {word for word in known.nouns - others if not word.endswith("ing")}
    everyday = {"class", "classes", "lectures", "exams", "tests"}
    return frozenset((nouns - _WORDS.caused - _WORDS.circumstances - _TIMES) | everyday)


def _does_it(tokens: Tokens, first: int, at: int) -> bool:
    """As in "made her wait" and "is just her reading from slides"."""
    known = lexicon.dictionary()
    previous, word, following = tokens.before(first), tokens.words[at], tokens.after(at)
    is_seen = previous in _WORDS.perceiving
    is_caused = is_seen or previous in _WORDS.causing or tokens.before(first - 1)[:6] == "listen"
    if word not in known.verbs or following in english.AUXILIARIES:  # "made her regrade it"
        is_new = word[2:] in known.verbs and word[:2] in ("re", "un") and word not in known.nouns
        return is_caused and is_new
    if word.endswith("ing") and word not in english.TRAITS:
        if following in _OBJECTS and following not in ("that", "this", "you"):
            return True
        if word in _WORDS.owned_doings:
            return previous in ("is", "just", "mostly") and following in english.PREPOSITIONS
        may_describe = word in known.adjectives or word in known.nouns
        is_event = is_caused or previous in _WORDS.before_an_event
        return is_event and not (may_describe and _is_noun(following))
    if known.verbs[word] != word:
        return False
    if word not in known.nouns and word not in known.adjectives:
        return is_caused or not _is_noun(following)
    has_object = following in (_OBJECTS if is_seen else ("it", "me", "us", "them", "my", "your"))
    has_object &= word not in _NO_GIFTS and following not in ("this", "that")
    has_verb = following in known.verbs and following != "home"  # "let her work speak"
    is_let = previous.startswith("let") and word not in _NO_GIFTS and not has_verb
    is_done = is_let or (word in _WORDS.caused and not _is_noun(following))
    return is_caused and (has_object or is_done)


def _is_a_circumstance(tokens: Tokens, previous: str, at: int) -> bool:
    """As in "today", "years ago" and "outside class", but not "outside reading"."""
    word, following = tokens.words[at], tokens.after(at)
    if word == "home":
        return previous in _WORDS.moving and not _is_noun(following)
    if word in ("outside", "overall", "online", "right") or word in DATES:
        is_idiom = (word, following) in (("outside", "class"), ("right", "back"))
        return is_idiom or following in english.GRAMMAR_OR_NONE or following == "due"
    if word in ("pending", "following"):  # "suspended her pending review"
        return previous.endswith("ed")
    if word.isdigit() or word in _WORDS.numbers:  # "two streets away"
        return following in _WORDS.measures or tokens.after(at + 1) in ("away", "ago", "later")
    if word in _TIMES:
        is_date = following.isdigit() and not _is_noun(tokens.after(at + 1))
        return is_date or following in ("ago", "later", "earlier", "prior", "of", "semester")
    return word in _WORDS.circumstances


def _head(tokens: Tokens, last: int) -> int | None:
    """The noun after any adjectives, or None where they stand alone: "found her very able"."""
    known, start = lexicon.dictionary(), last + 1
    for at in range(start, min(last + _LONGEST_PHRASE, tokens.count)):
        word = tokens.stems[at] if tokens.stems[at] in english.PRONOUNS else tokens.words[at]
        is_listed = at > start and tokens.gaps[at] in (", ", "-", "/", ' "', '" ', " #")
        is_joint = word in ("and", "but") or word in english.DEGREES or at == start
        if not (tokens.follows(at) or is_listed) or (word in english.GRAMMAR and not is_joint):
            return at - 1 if _COURSE.match(tokens.text, tokens.starts[at - 1]) else None
        if _DECADE.fullmatch(word) or (word[:1].isdigit() and tokens.words[at - 1] == "first"):
            return at
        is_count = word[:1].isdigit() or word in _WORDS.numbers or word in ("next", "last", "first")
        is_adjective = word in known.adjectives or english.is_participle(word)
        is_modifier = is_adjective or word in known.adverbs or word in english.DEGREES
        is_modifier |= tokens.words[at - 1] in ("very", "extremely") or english.is_adverb(word)
        is_modifier &= word not in known.nouns or word in english.TRAITS or word in _WORDS.adverbs
        if not (is_modifier or is_count or word in ("and", "but")):
            return at
    return None


def _is_given(tokens: Tokens, first: int, last: int, head: int) -> bool:
    """As in "I sent her flowers" and "left her 3 notes", but not "I gave her class a try"."""
    verb, words = tokens.before(first), tokens.words
    if verb not in _WORDS.giving or not _NO_GIFTS.isdisjoint(tokens.stems[last + 1 : head + 2]):
        return False
    is_counted = words[last + 1].isdigit() or words[last + 1] in _WORDS.numbers
    head += words[head] in lexicon.dictionary().adjectives and _is_noun(tokens.after(head))
    if is_counted or words[head] in _WORDS.gifts:
        return True
    following = tokens.after(head)
    has_recipient = following == "to" and tokens.after(head + 1) in _OBJECTS
    is_subject = following in english.AUXILIARIES  # "was told her phone had been found"
    is_sent = has_recipient or following in ("back", "away")
    if is_sent or is_subject or following in english.ARTICLES:
        return False
    # "She gave her opinion" has one person, and "they sent her cards" has two.
    is_own = not {"he", "she", "to"}.isdisjoint(words[max(first - 3, 0) : first - 1])
    is_own |= last > first or (tokens.has_capital(first - 2) and words[first - 2][-1] != "s")
    return verb in _WORDS.handing and not is_own


def _is_noun(word: str) -> bool:
    if not word or word in english.GRAMMAR or word in english.VERBS or word in _WORDS.numbers:
        return False
    return word in lexicon.dictionary().nouns or word not in lexicon.english_words()
