"""Turn "he" and "she" into singular "they", and make their verbs agree."""

import re
from bisect import bisect_left
from functools import cache
from itertools import compress

from skfairsum.scrub import english, lexicon
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.words import word_set

_WORDS = english.word_classes("they")
SUBJECTS = word_set("he she s/he (s)he he's she's hes shes he'll she'll he'd she'd s/he'll s/he'd")
_PLURALS = {
    singular + ending: plural + ending
    for singular, plural in (("is", "are"), ("was", "were"), ("has", "have"), ("does", "do"))
    for ending in ("", "n't", "nt")
} | {"dosen't": "don't", "dosent": "dont", "dosn't": "don't", "dosnt": "dont", "doesent": "dont"}
_ASIDES = (english.ADVERBS | english.DEGREES) - {"how", "there", "here"} | _WORDS.asides
_SET_ASIDES = ("kind of", "sort of", "of course", "at least", "in fact", "no longer", "at times")
_REST = re.compile(r"(?:[^.!?\n|()]++|\([^()\n]*+\)|\.\.++(?= ?[a-z])|\.(?=\d)|\n(?=[a-z]))*+")
_FINITE = english.AUXILIARIES - word_set("be been do have")
_OBJECTS = english.DETERMINERS | _WORDS.objects
_LONGEST_ASIDE, _LONGEST_CLAUSE, _LONGEST_REST = 12, 80, 500


def pronoun(tokens: Tokens, at: int) -> str:
    """The stand-in for one of `SUBJECTS`."""
    if (word := tokens.words[at]).endswith("s"):
        return "they've" if means_has(tokens, at) else "they're"
    return "they" + word[len(tokens.stems[at]) :]


def agreeing(tokens: Tokens, first: int, last: int) -> list[tuple[int, str]]:
    """The verbs of the subject from `first` to `last`, each with its plural."""
    words = tokens.words
    if words[last].endswith(("s", "'ll", "'d")):
        return _further_verbs(tokens, first, last)
    verb = _verb_after(tokens, last)
    may_be_inverted = words[first - 1] in _PLURALS or words[first - 1] == "not"
    if may_be_inverted and _is_inverted(tokens, first, verb):
        return [(first - 1 - (words[first - 1] == "not"), _inverted(tokens, first))]
    if verb is None or words[verb] in ("and", "or", "nor"):
        return []
    further = _further_verbs(tokens, first, verb)
    return [(verb, plural), *further] if (plural := _plural(words[verb])) else further


@cache
def _plurals() -> dict[str, str]:
    """The plural of each verb that the dictionary has."""
    return _PLURALS | {
        # It has one infinitive for "practises" and "practices".
        word: infinitive if infinitive in (word[:-1], word[:-2]) else _unlisted(word)
        for word, infinitive in lexicon.dictionary().verbs.items()
        if word.endswith("s") and word != infinitive and word not in _PLURALS
    }


def _plural(verb: str) -> str | None:
    """A word that is sure to be a verb need not be in the dictionary."""
    if (plural := _plurals().get(verb)) or not verb.endswith("s"):
        return plural
    is_another_kind = verb in lexicon.english_words() and verb not in lexicon.dictionary().nouns
    if is_another_kind or len(verb) < 4 or not verb.isalpha() or verb.endswith(("ss", "us", "is")):
        return None
    return _unlisted(verb)


def _unlisted(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith("zzes"):
        return word[:-3]
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes", "oes")) else word[:-1]


def _is_aside(word: str) -> bool:
    if word in _ASIDES:
        return True
    if word.endswith("ly"):
        return word not in lexicon.dictionary().verbs
    return word in ("allways", "alway", "alwys")


def _past_adverbs(tokens: Tokens, at: int) -> int:
    """The first word from `at` on that is no adverb."""
    limit, words = at + _LONGEST_ASIDE, tokens.words
    while at < min(limit, tokens.count - 1) and not tokens.opens_sentence(at + 1):
        if f"{words[at]} {words[at + 1]}" in _SET_ASIDES:
            at += 2
        elif _is_aside(words[at]) or (words[at] in _WORDS.joints and _joins_adverbs(tokens, at)):
            at += 1
        else:
            break
    return at


def _joins_adverbs(tokens: Tokens, at: int) -> bool:
    return tokens.words[at - 1].endswith("ly") and _is_aside(tokens.words[at + 1])


def _verb_after(tokens: Tokens, subject: int) -> int | None:
    """As in "she often is", "she, like me, is" and "she (a doctor) is"."""
    at, gap = subject + 1, tokens.gaps[subject + 1]
    if gap == " " and tokens.words[at] in _plurals() and tokens.gaps[at + 1] != "-":
        return at
    if at >= tokens.count or (tokens.opens_sentence(at) and ".." not in gap):
        return None
    closer = {",": ",", "(": ")", "-": "-", "--": "--"}.get(gap.strip(" "))
    if gap == "-":  # "he-man"
        return None
    if closer and tokens.words[at] not in _PLURALS:
        later = range(at + 1, min(at + _LONGEST_ASIDE, tokens.count))
        end = next((n for n in later if closer in tokens.gaps[n] or tokens.opens_sentence(n)), 0)
        if not end or tokens.opens_sentence(end):
            return None
        at = end
    at = _past_adverbs(tokens, at)
    if tokens.gaps[at + 1] == "-" and tokens.words[at] not in _PLURALS:  # "co-teaches"
        at += not tokens.words[at].endswith("s")
    return at + (tokens.words[at] == "who" and tokens.follows(at + 1))


def _inverted(tokens: Tokens, subject: int) -> str:
    before = tokens.before(subject)
    return _PLURALS.get(tokens.before(subject - 1) if before == "not" else before, "")


def _is_inverted(tokens: Tokens, subject: int, verb: int | None) -> bool:
    """As in "Is she fair?" and "nor does he", but not in "the trouble is he mumbles"."""
    if not (plural := _inverted(tokens, subject)):
        return False
    if verb is None:
        return True
    word, auxiliary = tokens.words[verb], subject - 1 - (tokens.before(subject) == "not")
    lead = tokens.before(auxiliary)
    takes_bare = plural.startswith("do")
    if (word in _FINITE and not (word == "had" and plural.startswith("have"))) or word in _PLURALS:
        return False
    if not lead or lead in _WORDS.questions or lead in _WORDS.joints:
        return True
    known = lexicon.dictionary()
    if word in known.verbs and not word.endswith("ing"):
        is_asked = plural.startswith("have") or _asks(tokens, verb)
        return (known.verbs[word] == word and takes_bare) or (is_asked and not word.endswith("s"))
    return not word.endswith(("s", "ed")) or word in known.adjectives


def _asks(tokens: Tokens, at: int) -> bool:
    later = range(at + 1, min(at + _LONGEST_CLAUSE, tokens.count + 1))
    return "?" in next((tokens.gaps[n] for n in later if tokens.opens_sentence(n)), "")


def means_had(tokens: Tokens, at: int) -> bool:
    """Whether "he'd" is "he had", as in "he'd never been" and "he'd better"."""
    word = tokens.words[_past_adverbs(tokens, at + 1)]
    return english.is_participle(word) or word in ("better", "no") or word in english.ARTICLES


def means_has(tokens: Tokens, at: int) -> bool:
    """Whether "he's" is "he has", as in "he's taught us" but not "he's dedicated"."""
    if not tokens.follows(at + 1):
        return False
    verb = _past_adverbs(tokens, at + 1)
    word, following = tokens.words[verb], tokens.after(verb)
    if word in ("been", "got", "gotten", "had", "become", "come", "gotta", "has"):
        return True
    if not english.is_participle(word) and word not in ("put", "read", "run", "set", "let", "hit"):
        return False
    if following == "by" or tokens.gaps[verb + 1] == "-" or word not in lexicon.dictionary().verbs:
        return False
    if word in ("called", "named", "considered"):
        return following in ("me", "us", "my")
    if following in _OBJECTS or following.isdigit():
        return True
    if word in _WORDS.states or not english.DEGREES.isdisjoint(tokens.words[at + 1 : verb]):
        return word == "done" and following not in ("", "with", "and", "talking", "teaching")
    if word in english.PARTICIPLES or word not in lexicon.dictionary().adjectives:
        return True
    has_lasted = following in ("here", "there", "for") or tokens.words[verb - 1].endswith("ever")
    return has_lasted or (following not in english.GRAMMAR and following.endswith("s"))


def _further_verbs(tokens: Tokens, subject: int, verb: int) -> list[tuple[int, str]]:
    """The verbs that share a subject with `verb`, as in "teaches, jokes and doesn't rush"."""
    words, plurals, found = tokens.words, _plurals(), []
    rival = False  # whether another singular subject has a verb since
    for at in _clause(tokens, verb):
        if (word := words[at]) in SUBJECTS:
            if not (_is_relative(tokens, at) or words[at - 1] in ("when", "if", "as", "while")):
                break
        elif word in _WORDS.contracted:
            rival = True
        elif words[at - 1] in ("who", "that") and _is_a_complement(tokens, verb, at - 1):
            break
        elif not (joint := _joint(tokens, at, verb)):
            rival = rival or _has_own_subject(tokens, at)
        elif "," in joint and _is_relative(tokens, subject):
            break
        elif _is_verb(tokens, at, words[verb]) and (not rival or _is_human(tokens, at)):
            found.append((at, plurals[word]))
            rival = False
    return found


def _clause(tokens: Tokens, verb: int) -> list[int]:
    """The subjects and singular verbs in the rest of a sentence, outside brackets.

    The last of them follows a conjunction or a comma.
    """
    start = tokens.ends[verb] if verb < tokens.count else len(tokens.text)
    rest = _REST.match(tokens.text, start, start + _LONGEST_REST)
    if not rest:
        return []
    end, wanted = bisect_left(tokens.starts, rest.end(), verb), _subjects_and_verbs().__contains__
    places = [*compress(range(verb + 1, end), map(wanted, tokens.words[verb + 1 : end]))]
    while places and not _joint(tokens, places[-1], verb):
        places.pop()
    if "(" not in rest[0]:
        return places
    leads = ((at, tokens.text[start : tokens.starts[at]]) for at in places)
    return [at for at, lead in leads if lead.rfind("(") <= lead.rfind(")")]


@cache
def _subjects_and_verbs() -> frozenset[str]:
    return SUBJECTS.union(_WORDS.contracted, _plurals())


def _is_relative(tokens: Tokens, subject: int) -> bool:
    """As in "what she says" and "work, when she is in, stops", whose next verb is another's."""
    before = tokens.before(subject)
    is_aside = tokens.gaps[subject - 1] == ", " and before in ("when", "that", "where", "while")
    if is_aside or before in ("what", "whatever", "everything", "anything", "all", "which"):
        return True
    is_noun = before not in english.GRAMMAR_OR_NONE
    return is_noun and tokens.before(subject - 1) in english.DETERMINERS


def _is_a_complement(tokens: Tokens, verb: int, who: int) -> bool:
    """As in "she is a tutor who cares and wants", where the later verbs are those of "who"."""
    is_copula = tokens.words[verb] in english.COPULAS
    return is_copula and tokens.before(who) in english.PEOPLE and who - verb < 7


def _joint(tokens: Tokens, at: int, verb: int) -> str:
    """The conjunction or comma that leads to a word, past any adverbs."""
    for here in range(at, max(verb, at - 5), -1):
        before, gap = tokens.words[here - 1], tokens.gaps[here].strip(" \n")
        if gap in ("&", "/", "+") or (before in _WORDS.joints and gap in ("", ",")):
            return ", and" if tokens.gaps[here - 1] == ", " else "and"
        if gap:
            return "," if gap[-1] in ",;." or tokens.gaps[here] in (" - ", "--") else ""
        if not _is_aside(before) and before not in ("of", "kind", "sort", "no"):
            break
    return ""


def _has_own_subject(tokens: Tokens, at: int) -> bool:
    """Whether a word is the verb of another subject, as in "the class is" and "which helps"."""
    word, before = tokens.words[at], tokens.before(at)
    if _is_aside(before):
        before = tokens.before(at - 1)
    if before in SUBJECTS or before == "to":
        return False
    if word in _PLURALS or word not in lexicon.dictionary().nouns:
        return True
    is_subject = before in ("it", "that", "which", "who", "everyone")
    return is_subject or (before == "this" and tokens.after(at) in _OBJECTS)


def _is_human(tokens: Tokens, at: int) -> bool:
    """Whether only a person can do it, so that a thing in between is not its subject."""
    word, rest = tokens.words[at], tokens.words[_past_adverbs(tokens, at + 1)]
    if word.startswith("does"):
        return f"{rest}s" in _WORDS.of_people
    return rest in _WORDS.human_traits if word in _PLURALS else word in _WORDS.of_people


def _is_verb(tokens: Tokens, at: int, first_verb: str) -> bool:
    """Whether a word after a joint is a verb, as in "and grades fairly" but not "and quizzes"."""
    word, following = tokens.words[at], tokens.after(at)
    known = lexicon.dictionary()
    if word in _PLURALS:
        is_question = following in ("it", "there", "that") and _asks(tokens, at)
        return not is_question
    if word not in known.nouns:
        return word != "thanks"
    if following in _FINITE or following in ("of", "have", "do") or word == "thanks":
        return word in _WORDS.of_people and following == "of"
    before = tokens.words[at - 1]
    if before not in _WORDS.joints and tokens.follows(at) and _is_aside(before):
        return before not in ("weekly", "daily", "monthly", "more", "most", "only", "especially")
    listed = tokens.words[at - 1 - (before in _WORDS.joints)]
    in_list = listed in known.nouns and listed.endswith("s") and not listed.endswith("ss")
    in_list |= listed in ("homework", "hw", "reading", "work")
    if following in _OBJECTS:
        is_time = tokens.after(at + 1) in english.TIMES and following in ("every", "each", "this")
        is_clause = following in ("that", "you") and in_list and word not in english.VERBS
        return not (is_time or (is_clause and word not in _WORDS.of_people))
    has_particle = following in ("up", "out", "down", "off") and tokens.after(at + 1) in _OBJECTS
    if has_particle or following in ("over", "around", "away"):
        return word not in _WORDS.also_things
    has_manner = following.endswith("ly") or following in ("hard", "fair", "easy", "well", "fast")
    is_human = word in _WORDS.of_people and (has_manner or word not in _WORDS.also_things)
    if is_human or word in english.VERBS:
        return True
    if in_list and listed == tokens.words[at - 2] and tokens.before(at - 2) in SUBJECTS:
        return True  # "she lectures and jokes"
    is_present = first_verb.endswith(("s", "sn't", "snt", "'ll")) and first_verb[:3] != "was"
    if not (is_present or first_verb in ("will", "can", "won't", "can't")):
        return False
    # A plural noun seldom stands right before another noun: "and audits payroll".
    noun = tokens.after(at + 1) if following in ("new", "other", "young", "junior") else following
    has_object = noun in known.nouns and noun not in english.EVERYDAY
    has_object &= noun not in known.adjectives and noun not in known.adverbs
    if has_object and not following.endswith("ing") and tokens.after(at + 1) not in _FINITE:
        return not in_list or noun.endswith("s") or noun != following or noun not in known.verbs
    if word in _WORDS.also_things and in_list:
        return False
    if not following or following in _WORDS.joints:
        return word not in _WORDS.also_things and not in_list and word in _WORDS.likely_verbs
    if following in english.PREPOSITIONS:
        return word in _WORDS.likely_verbs or not (in_list or listed in known.nouns)
    is_predicate = following in english.VERBS and following not in known.nouns
    return not is_predicate and (word in _WORDS.likely_verbs or not in_list or _is_aside(following))
