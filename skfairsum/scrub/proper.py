"""Recognize proper names that nobody told us: people, places and organizations.

A run of words with capitals is a candidate. Word lists say what it can be, and its neighbours which
of those it is. Where they do not, its kind is only "name".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from functools import cache, lru_cache
from itertools import compress, filterfalse, groupby

from skfairsum.scrub import english, gendered, lexicon, titles
from skfairsum.scrub.classes import word_class
from skfairsum.scrub.known import is_eponym
from skfairsum.scrub.lexicon import listed
from skfairsum.scrub.spans import (
    DOUBTFUL,
    LIKELY,
    NAME,
    ORGANIZATION,
    PERSON,
    PLACE,
    POSSIBLE,
    Span,
)
from skfairsum.scrub.tokens import Tokens, bare
from skfairsum.text.abbreviations import DATES
from skfairsum.text.words import word_set

_ENDINGS = dict.fromkeys(word_class("names.place_endings"), PLACE)
_ENDINGS |= dict.fromkeys(word_class("names.organization_endings"), ORGANIZATION)
_BEGINNINGS, _GENERIC = word_class("names.place_beginnings"), word_class("names.generic")
_ORGANIZATIONS, _RANKS = word_class("names.organizations"), word_class("names.ranks") - {"off"}
_SHORT_PLACES, _STATES = word_class("names.short_places"), word_class("names.states")
_PEOPLES = word_class("names.origins") | word_class("names.languages")
_TOPICS = (
    word_class("names.topics")
    | word_class("names.diseases")
    | _PEOPLES
    | {f"{p}s" for p in _PEOPLES}
)
_MONTHS = {date[:3] for date in DATES} | {"sept"}
_NEVER = (english.GRAMMAR - {"will", "may"}) | english.UNINFLECTED | english.INFORMAL
_NEVER |= titles.ENGLISH | (DATES - {"april", "may", "june"})
_BEFORE_A_PERSON = word_class("proper.before_a_person")
_CONVERSING = word_set("speak spoke spoken talk talked met meet reports thank")
_AFTER_A_PERSON = word_class("proper.after_a_person")
_BEFORE_A_PLACE = word_set("in near into outside around throughout across")
_BEFORE_A_THING = english.ARTICLES | _BEFORE_A_PLACE | word_set("at my our your their its this")
_TRAVELLING = word_class("proper.travelling")
_BEFORE_A_DRUG = word_set("prescribed prescribe prescribes prescribing mg dose doses")
_NO_NAME = re.compile(r"^(?:[A-Z]{2,}s|Ph[Dd]s?)$|([a-z])\1\1")  # "PDFs", "Sooo"
_MOST_WORDS = 8

Guess = tuple[str, float]  # a kind and a score


def proper_names(tokens: Tokens, people: AbstractSet[int], foreign: AbstractSet[int]) -> list[Span]:
    """`people` are the places of words known to name one, and `foreign` of those not in English."""
    openers = {*filter(_may_open_a_name, filterfalse(str.islower, tokens.written))}
    openers |= tokens.vocabulary & _names_in_lower_case()
    found: list[Span] = []
    done = 0
    for at in compress(range(tokens.count), map(openers.__contains__, tokens.written)):
        if at < done:
            continue
        is_capital = tokens.has_capital(at) or (len(tokens.words[at]) == 1 and at not in people)
        run = _capitalized_run(tokens, at) if is_capital else range(at, at + 1)
        spans = _cased(tokens, run, people) if is_capital else _uncased(tokens, at)
        for words, (kind, score) in spans:
            is_given = bare(tokens.words[words[0]]) in listed("common-given-names")
            if at not in foreign or (is_capital and (is_given or kind == PLACE)):
                last = words[-1]
                end = tokens.ends[last] if tokens.words[last] in _ENDINGS else tokens.bare_end(last)
                found.append(Span(tokens.starts[words[0]], end, kind, score))
                done = words.stop
        done = max(done, run.stop)
    return found


def is_a_topic(tokens: Tokens, words: range) -> bool:
    """Whether a name stands for nobody in the text: "Plato", "Spanish" or "Ohm's law"."""
    is_famous = all(bare(tokens.words[at]) in _TOPICS for at in words)
    last = words[-1]
    if tokens.before(words[0]) == "a" and tokens.after(last) in ("grade", "test", "sign"):
        return True
    return is_famous or is_eponym(tokens, last) or tokens.before(words[0]) in _BEFORE_A_DRUG


def _capitalized_run(tokens: Tokens, first: int) -> range:
    """As in "Ana M. de Souza", "St. Mary's Hospital" and "Bank of America"."""
    end = at = first + 1
    while at < min(first + _MOST_WORDS, tokens.count):
        word, previous, gap = tokens.words[at], tokens.words[at - 1], tokens.gaps[at]
        is_owned = gap == " " and (word in _ENDINGS or tokens.after(at) in _ENDINGS)
        is_shortened = gap == ". " and previous in ("st", "mt", "ft")
        if not (titles.joined(tokens, at) or is_owned or is_shortened or gap == " & "):
            break
        is_link = word in ("of", "for") and previous in _ENDINGS
        is_link |= word in titles.PARTICLES or (word == "the" and at > end)
        if _may_open_a_name(tokens.written[at]) and not tokens.written[at][1:].isupper():
            end = at + 1
        elif not is_link:
            break
        at += 1
    return range(first, end)


def _cased(tokens: Tokens, run: range, people: AbstractSet[int]) -> Iterator[tuple[range, Guess]]:
    if len(run) > 1 and (whole := _place_or_organization(tokens, run, people)):
        yield whole
        return
    for is_name, group in groupby(run, lambda at: at in people or _is_namelike(tokens, at, run)):
        places = [*group]
        while places and tokens.written[places[-1]].islower():
            places.pop()
        words = range(places[0], places[-1] + 1) if is_name and places else None
        if not words or people >= {*words}:
            continue
        if not people.isdisjoint(words):
            yield words, (PERSON, LIKELY)
        elif not is_a_topic(tokens, words) and (guess := _guess(tokens, words)):
            is_a_firm = guess[0] == NAME and not tokens.opens_sentence(run[0]) and len(run) < 4
            yield (run if is_a_firm and people.isdisjoint(run) else words), guess


def _place_or_organization(
    tokens: Tokens, run: range, people: AbstractSet[int]
) -> tuple[range, Guess] | None:
    """For a run of several words, by a gazetteer or by a word such as "Street" or "Clinic"."""
    first = tokens.words[run[0]]
    if " ".join(map(bare, tokens.words[run.start : run.stop])) in listed("places"):
        return None if _is_a_person(tokens, run) else (run, (PLACE, LIKELY))
    is_verb = lexicon.dictionary().verbs.get(first) and not lexicon.is_a_name(first)
    if tokens.opens_sentence(run[0]) and (is_verb or first in english.EVERYDAY):
        return _place_or_organization(tokens, run[1:], people) if len(run) > 2 else None
    words = tokens.words[run.start : run.stop]
    if "-".join(words) in _GENERIC or first in english.TRAITS or first in _RANKS:
        return None
    is_surname = len(run) == 2 and first in listed("common-given-names")  # "Ann Hall"
    is_surname &= bare(words[-1]) in listed("common-surnames")
    if is_surname or run[-1] in people or tokens.words[run[0] - 1] in titles.ENGLISH:
        return None
    heads = [word for word in words[1:] if word in _ENDINGS]
    if heads or (first in _ENDINGS and words[1] in ("of", "for")):
        return run, (
            _ENDINGS[heads[-1] if heads and "of" not in words else (heads or words)[0]],
            LIKELY,
        )
    if first in _BEGINNINGS and (words[1] not in lexicon.common_words() or first == "west"):
        return None if words[1] in _TOPICS else (run, (PLACE, LIKELY))
    is_visited = tokens.before(run[0]) == "at" and words[-1] not in english.EVERYDAY
    return (run, (NAME, POSSIBLE)) if is_visited and people.isdisjoint(run) else None


def _is_namelike(tokens: Tokens, at: int, run: range) -> bool:
    """Whether a word of a run can be part of a name. A title or a job is not."""
    word = bare(tokens.words[at])
    if len(word) == 1 or word in titles.PARTICLES:
        return len(run) > 1
    follows_given = at > run[0] and bare(tokens.words[at - 1]) in listed("given-names")
    follows_given &= tokens.words[at - 1] not in english.EVERYDAY
    if word in _RANKS or word in english.PEOPLE or word in gendered.NOUNS or word in titles.ALL:
        return follows_given and word in listed("common-surnames")
    if word in lexicon.common_words():
        is_last = word in listed("surnames" if follows_given else "common-surnames")
        is_last &= follows_given or not (tokens.opens_sentence(at) and len(run) > 1)
        return word in listed("common-given-names") or is_last
    is_unknown = word not in lexicon.any_words() and not lexicon.is_wordlike(word)
    return is_unknown or word in _proper_nouns() or (follows_given and word not in _ENDINGS)


def _guess(tokens: Tokens, words: range) -> Guess | None:
    """For words that can all be part of a name."""
    parts = [word for word in map(bare, tokens.words[words.start : words.stop]) if len(word) > 1]
    if not parts or (parts[0] in _MONTHS | DATES and tokens.words[words.stop].isdigit()):
        return None
    if len(words) == 1:
        return _guess_one(tokens, words[0], parts[0])
    is_thing = tokens.before(words[0]) in _BEFORE_A_THING and not titles.acts(tokens, words[-1])
    if " ".join(parts) in listed("places") and not _is_a_person(tokens, words):
        return PLACE, LIKELY
    is_full = parts[0] in listed("common-given-names") or len(tokens.words[words[0]]) == 1
    if parts[0] in listed("given-names") and parts[0] not in lexicon.any_words():
        is_full |= parts[-1] not in lexicon.any_words() or parts[-1] in listed("common-surnames")
    if all(part in lexicon.common_words() for part in parts):  # "Mark Brown", but not "Good Day"
        is_full &= parts[-1] in listed("surnames")
        if not is_full:
            return None
    is_person = _is_introduced(tokens, words[0]) or (is_full and not is_thing)
    is_person |= lexicon.is_a_name(parts[0]) and _is_a_person(tokens, words)
    return (PERSON, LIKELY) if is_person else (NAME, POSSIBLE)


def _guess_one(tokens: Tokens, at: int, word: str) -> Guess | None:
    previous, opens = tokens.before(at), tokens.opens_sentence(at)
    is_given, acts = word in listed("common-given-names"), titles.acts(tokens, at)
    is_person = _is_a_person(tokens, range(at, at + 1))
    if word in _ORGANIZATIONS:
        return ORGANIZATION, LIKELY
    if word in lexicon.common_words():  # "Mark" or "Brown"
        is_described = previous in lexicon.dictionary().adjectives or previous in english.COPULAS
        is_noun = previous in _BEFORE_A_THING or (
            is_described and not (is_person or (acts and previous not in english.TRAITS))
        )
        if is_noun or word in english.TRAITS or (tokens.is_in_a_heading(at) and not is_person):
            return None
        if word in english.EVERYDAY or not (is_given or acts):
            return (PERSON, POSSIBLE) if is_person and not opens else None
        if is_person or (is_given and (acts or not opens)):
            return PERSON, POSSIBLE
        return None if opens else (NAME, POSSIBLE)
    if word in listed("places") and not is_person:
        is_there = _follows_a_preposition_of_place(tokens, at) or _precedes_a_state(tokens, at)
        is_only = word in listed("large-places") and not is_given and not acts
        if is_there or is_only or not (lexicon.is_a_name(word) or word in lexicon.any_words()):
            return PLACE, LIKELY
        if not is_given or not acts:
            return NAME, POSSIBLE
    is_word = word in lexicon.any_words() or word in tokens.in_lower_case
    if is_person and (lexicon.is_a_name(word) or (_is_introduced(tokens, at) and not is_word)):
        return PERSON, LIKELY
    if is_given:
        return (NAME, POSSIBLE) if previous in _BEFORE_A_THING and not acts else (PERSON, LIKELY)
    if is_word:  # "Mason" or "Quill"
        is_name = word in listed("common-surnames") or (acts and lexicon.is_a_name(word))
        return (NAME, POSSIBLE) if is_name and (acts or not opens) else None
    if len(word) < 3 or tokens.after(at).isdigit():  # a course or a room
        return None
    is_listed = word in _proper_nouns() and not (opens and lexicon.is_wordlike(word))
    is_alone = not tokens.follows(at + 1) or tokens.words[at + 1] == "and"
    return NAME, POSSIBLE if is_listed or acts or is_alone or not opens else DOUBTFUL


def _uncased(tokens: Tokens, at: int) -> Iterator[tuple[range, Guess]]:
    """For a word all in small letters or all in capitals, where only the lists can tell."""
    written, word = tokens.written[at].removesuffix("'s"), bare(tokens.words[at])
    one, is_plain = range(at, at + 1), word in _names_in_lower_case()
    beside = (tokens.written[n] for n in (at - 1, at + 1) if tokens.gaps[max(at, n)] in (" ", "/"))
    is_shouted = any(other.isupper() and other.lower() in lexicon.any_words() for other in beside)
    is_plain |= written.isupper() and not is_shouted and _is_surname_first(tokens, at)
    is_state = written in _STATES and tokens.gaps[at] == ", " and tokens.has_capital(at - 1)
    is_state &= tokens.words[at - 1] in listed("places") and written not in ("MD", "PA", "OK")
    has_rank = _follows_a_rank(tokens, at)
    end = at + 1
    while end < at + 3 and tokens.follows(end) and _is_uncased_surname(tokens, end, has_rank):
        end += 1
    if is_a_topic(tokens, one):
        return
    if is_state or (written in _SHORT_PLACES and not is_shouted):
        yield one, (PLACE, LIKELY)
    elif word in _ORGANIZATIONS and (len(word) > 3 or not is_shouted) and word != "ap":
        yield one, (ORGANIZATION, LIKELY)
    elif tokens.follows(at) and f"{tokens.words[at - 1]} {word}" in listed("places"):
        yield range(at - 1, at + 1), (PLACE, LIKELY)
    elif has_rank and _is_uncased_surname(tokens, at, has_rank):
        yield range(at, end), (PERSON, LIKELY)
    elif word in listed("common-given-names") and word not in lexicon.common_words():
        is_thing = tokens.before(at) in _BEFORE_A_THING
        if end > at + 1 or _is_a_person(tokens, one) or (is_plain and len(word) > 3):
            yield range(at, end), (NAME, POSSIBLE) if is_thing else (PERSON, LIKELY)
    elif is_plain and word in listed("large-places"):
        yield one, (PLACE, POSSIBLE)
    elif is_plain and _is_a_person(tokens, one):
        yield range(at, end), (PERSON, POSSIBLE)
    elif is_plain and len(word) > 4 and word in listed("common-surnames"):
        yield one, (NAME, POSSIBLE)


def _is_surname_first(tokens: Tokens, at: int) -> bool:
    """For either word of "SMITH, JOHN"."""
    first = at - (tokens.gaps[at] == ", ")
    is_given = tokens.gaps[first + 1] == ", " and tokens.words[first + 1] in listed(
        "common-given-names"
    )
    return is_given and tokens.words[first] in listed("common-surnames")


def _is_uncased_surname(tokens: Tokens, at: int, has_rank: bool) -> bool:
    word = bare(tokens.words[at])
    if word in english.EVERYDAY or word in _NEVER or word in _RANKS or not word.isalpha():
        return False
    if word not in lexicon.any_words():
        return lexicon.is_a_name(word) or (tokens.written[at].isupper() and len(word) > 4)
    is_likely = word not in lexicon.common_words() or titles.acts(tokens, at)
    is_likely |= has_rank and tokens.written[at].isupper()
    return is_likely and word in listed("common-surnames", "common-given-names")


def _follows_a_rank(tokens: Tokens, at: int) -> bool:
    """As in "Officer Doe" and "Sgt. Doe"."""
    previous, gap = tokens.words[at - 1], tokens.gaps[at]
    is_shortened = gap == ". " and len(previous) < 5 and not tokens.written[at - 1].islower()
    return previous in _RANKS and (tokens.follows(at) or is_shortened)


def _is_introduced(tokens: Tokens, at: int) -> bool:
    """As in "nurse Kofi", "my son, Kofi," and "Dear Kofi"."""
    previous, gap = tokens.words[at - 1], tokens.gaps[at]
    is_apposed = gap in (", ", " (") and {",", ")"} & {g[:1] for g in tokens.gaps[at + 1 : at + 3]}
    if previous in english.PEOPLE and (tokens.follows(at) or is_apposed or gap == ": "):
        return True
    is_named = (previous, gap) == ("name", ": ") or tokens.words[at - 2 : at] == ["name", "is"]
    return is_named or tokens.before(at) == "dear" or _follows_a_rank(tokens, at)


def _is_a_person(tokens: Tokens, words: range) -> bool:
    """As in "Thanks, Kofi", "Kofi said" and "Kofi is a fine teacher". A firm may pass too."""
    first, last = words[0], words[-1]
    lead = (tokens.before(first - 1), tokens.before(first))
    is_addressed = tokens.words[first - 1] in _BEFORE_A_PERSON and "." not in tokens.gaps[first]
    is_addressed |= lead[0] in _CONVERSING and lead[1] in ("to", "with", "you")
    if is_addressed or _is_introduced(tokens, first):
        return True
    if tokens.words[last].endswith("'s") or lead[1] in _BEFORE_A_THING or lead[1] == "of":
        return False
    verb = last + english.is_adverb(tokens.after(last))
    if tokens.after(verb) in ("is", "was") and tokens.after(verb + 1) in english.DETERMINERS:
        return not english.PEOPLE.isdisjoint(tokens.words[verb + 3 : verb + 6])
    return tokens.after(verb) in _AFTER_A_PERSON


def _follows_a_preposition_of_place(tokens: Tokens, at: int) -> bool:
    previous = tokens.before(at)
    is_travel = previous in ("to", "from") and tokens.before(at - 1) in _TRAVELLING
    return (previous in _BEFORE_A_PLACE or is_travel) and not tokens.words[at].endswith("'s")


def _precedes_a_state(tokens: Tokens, at: int) -> bool:
    return tokens.gaps[at + 1] == ", " and tokens.written[at + 1] in _STATES - {"MD", "PA"}


@cache
def _proper_nouns() -> frozenset[str]:
    return listed("given-names", "surnames", "places", "proper-nouns") | _ORGANIZATIONS


@cache
def _names_in_lower_case() -> frozenset[str]:
    """Those that need no capital, since they are no English words."""
    names = listed("common-given-names", "common-surnames", "large-places")
    endings = (place.rpartition(" ")[2] for place in names)  # of "new york"
    return names.union(endings) - lexicon.any_words() - _NEVER


@lru_cache(maxsize=50_000)
def _may_open_a_name(written: str) -> bool:
    word = bare(written.lower())
    if not written[:1].isupper() or "'" in word[2:] or not word.replace("'", "").isalpha():
        return False
    if len(word) == 1 or _NO_NAME.search(written):
        return len(word) == 1 and word not in "ai"
    if written.isupper():
        is_short = written in _SHORT_PLACES or written in _STATES or word in _ORGANIZATIONS
        is_name = word in listed("common-surnames", "common-given-names") and word not in _NEVER
        return is_short or is_name or word not in lexicon.any_words()
    return word not in _NEVER
