"""Recognize proper names that nobody told us: people, places and organizations.

A run of words with capitals is a candidate. Word lists say what it can be, and its neighbours which
of those it is. Where they do not, its kind is only "name".
"""

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import groupby

from skfairsum.scrub import english, gendered, lexicon, titles
from skfairsum.scrub.known import is_eponym
from skfairsum.scrub.lexicon import listed
from skfairsum.scrub.spans import LIKELY, NAME, ORGANIZATION, PERSON, PLACE, POSSIBLE, Span
from skfairsum.scrub.tokens import Tokens, bare
from skfairsum.text.abbreviations import DATES

_WORDS, _NAMES, _PEOPLES = map(english.word_classes, ("proper", "names", "attributes"))
_ENDINGS = dict.fromkeys(_NAMES.place_endings, PLACE)
_ENDINGS |= dict.fromkeys(_NAMES.organization_endings, ORGANIZATION)
_TOPICS = _NAMES.topics | _NAMES.diseases | _PEOPLES.origins | _PEOPLES.languages
_NEVER = (english.GRAMMAR | DATES) - {"will", "april", "may", "june"}
_NEVER |= titles.ENGLISH | english.UNINFLECTED | english.INFORMAL
_JOBS = _NAMES.ranks | english.PEOPLE | titles.ALL | gendered.NOUNS.keys()
_BEFORE_A_THING = english.ARTICLES | _WORDS.before_a_place | _WORDS.before_a_thing
_NO_NAME = re.compile(r"^(?:[A-Z]{2,}s|Ph[Dd]s?)$|([a-z])\1\1|..'|[\d_]")  # "PDFs", "Sooo", "we'd"
_MOST_WORDS = 8
# How much a word, as it is written, looks like a name. 0 is not at all.
_CAPITAL = 1  # only as part of one: "Ridge" in "Maple Ridge Clinic"
_WEAK = 2  # with its neighbours' support: "Mark", "john", "KOWALCZYK"
_STRONG = 3  # by itself: "Omar", "omar", "Zorblat"


def proper_names(tokens: Tokens, openers: Collection[int], people: set[int]) -> Iterator[Span]:
    """`openers` are where `may_open_a_name` holds, and `people` where a known name is."""
    done, written = 0, tokens.written
    for at in openers:
        is_enough = _look(written[at]) > _CAPITAL or tokens.words[at] in _ENDINGS
        if at < done or not (is_enough or may_open_a_name(written[at + 1])):
            continue
        done = (run := _run(tokens, at)).stop
        for words, kind, score in _names_in(tokens, run, people):
            last = words[-1]
            end = tokens.ends[last] if tokens.words[last] in _ENDINGS else tokens.bare_end(last)
            yield Span(tokens.starts[words[0]], end, kind, score)


def may_open_a_name(written: str) -> bool:
    return written in _names_in_lower_case() if written.islower() else _look(written) > 0


def is_a_topic(tokens: Tokens, words: range) -> bool:
    """Whether a name stands for nobody in the text: "Ohm's law", "Jan. 5", "PHIL 101"."""
    stems = [bare(tokens.words[at]) for at in words]
    is_famous = all(stem in _TOPICS or stem.removesuffix("s") in _TOPICS for stem in stems)
    is_code = tokens.words[words[0] + 1].isdigit() and "," not in tokens.gaps[words[0] + 1]
    if is_code and not tokens.written[words[0]].isupper():
        is_code = any(date.startswith(stems[0]) for date in DATES)
    is_drug = tokens.before(words[0]) in _WORDS.before_a_drug
    return is_famous or is_code or is_drug or is_eponym(tokens, words[-1])


def _run(tokens: Tokens, first: int) -> range:
    """As in "Ana M. de Souza", "St. Mary's Hospital", "Bank of America" and "new york"."""
    end, is_cased = first + 1, _is_cased(tokens, first)
    for at in range(end, min(first + _MOST_WORDS, tokens.count)):
        word, previous, gap = tokens.words[at], tokens.words[at - 1], tokens.gaps[at]
        is_owned = gap == " " and (word in _ENDINGS or tokens.after(at) in _ENDINGS)
        is_shortened = gap == ". " and previous in ("st", "mt", "ft")
        if not (titles.joined(tokens, at) or is_owned or is_shortened or gap == " & "):
            break
        is_link = word in titles.PARTICLES or (word == "the" and at > end)
        if _look(tokens.written[at]) and _is_cased(tokens, at) == is_cased:
            end = at + 1
        elif not (is_cased and (is_link or (word in ("of", "for") and previous in _ENDINGS))):
            break
    is_second = not is_cased and f"{tokens.before(first)} {tokens.words[first]}" in listed("places")
    return range(first - is_second, end)


def _names_in(tokens: Tokens, run: range, people: set[int]) -> Iterator[tuple[range, str, float]]:
    if len(run) > 1 and (whole := _place_or_organization(tokens, run, people)):
        yield whole
    if (len(run) > 1 and whole) or max(map(_look, tokens.written[run.start : run.stop])) < _WEAK:
        return
    for is_name, group in groupby(run, lambda at: at in people or _is_part(tokens, at, run)):
        places = [at for at in group if tokens.written[at] not in titles.PARTICLES]
        if not is_name or people.issuperset(places):
            continue
        words = range(places[0], places[-1] + 1)
        if not people.isdisjoint(words):  # the rest of a name that we know
            yield from [(words, PERSON, LIKELY)] * _is_cased(tokens, run[0])
        elif not is_a_topic(tokens, words) and (kind := _kind(tokens, words)):
            is_a_firm = kind == NAME and words[0] == run[0] and len(run) < 4  # "Rodale Books"
            is_a_firm &= people.isdisjoint(run) and not tokens.opens_sentence(run[0])
            yield (run if is_a_firm else words), kind, _score(tokens, words, kind)


def _place_or_organization(
    tokens: Tokens, run: range, people: set[int]
) -> tuple[range, str, float] | None:
    """For a run of several words, by a gazetteer or by a word such as "Street" or "Clinic"."""
    first, *others = words = tokens.words[run.start : run.stop]
    if " ".join(map(bare, words)) in listed("places") and not _is_introduced(tokens, run[0]):
        return run, PLACE, LIKELY
    is_verb = first in lexicon.dictionary().verbs and not lexicon.is_a_name(first)
    if tokens.opens_sentence(run[0]) and (is_verb or first in english.EVERYDAY):
        return _place_or_organization(tokens, run[1:], people) if len(run) > 2 else None
    is_person = first in listed("common-given-names") and len(run) == 2  # "Ann Hall"
    is_person &= bare(others[0]) in listed("common-surnames")
    is_person |= first in listed("given-names") and _is_introduced(tokens, run[0])
    is_person |= run[-1] in people or first in _JOBS or tokens.words[run[0] - 1] in titles.ENGLISH
    is_generic = "-".join(words) in _NAMES.generic or first in english.TRAITS
    if is_person or is_generic or not _is_cased(tokens, run[0]):
        return None
    before_of = words[: words.index("of")] if "of" in words else others
    if endings := [word for word in before_of if word in _ENDINGS]:
        return run, _ENDINGS[endings[-1]], LIKELY
    if first in _NAMES.place_beginnings and others[0] not in lexicon.common_words():
        return None if others[0] in _TOPICS else (run, PLACE, LIKELY)
    is_visited = tokens.before(run[0]) == "at" and words[-1] not in english.EVERYDAY
    return (run, NAME, POSSIBLE) if is_visited and people.isdisjoint(run) else None


def _is_part(tokens: Tokens, at: int, run: range) -> bool:
    """Whether a word of a run can be part of a person's name. A title or a job is not."""
    word, previous = bare(tokens.words[at]), bare(tokens.words[at - 1])
    if len(word) == 1 or word in titles.PARTICLES:
        return len(run) > 1
    if at > run[0] and previous in listed("given-names") and previous not in english.EVERYDAY:
        is_word = word in lexicon.common_words() or word in _ENDINGS
        return word in listed("surnames") or not is_word
    is_verb = at == run[0] < run[-1] and tokens.opens_sentence(at)  # "Call Ana"
    is_verb &= word in lexicon.common_words() and word not in listed("common-given-names")
    return _look(tokens.written[at]) > _CAPITAL and word not in _JOBS and not is_verb


def _kind(tokens: Tokens, words: range) -> str:
    """Of words that can all be part of a name, or "" if they are none here."""
    first, previous, acts = words[0], tokens.before(words[0]), titles.acts(tokens, words[-1])
    parts = [bare(tokens.words[at]) for at in words]
    name, is_cased = " ".join(parts), _is_cased(tokens, first)
    is_strong = any(_look(tokens.written[at]) == _STRONG for at in words)
    is_given = parts[0] in listed("common-given-names")
    is_given |= len(parts) > 1 and is_strong and parts[0] in listed("given-names")
    is_person = _is_introduced(tokens, first)
    is_person |= lexicon.is_a_name(parts[0]) and _converses(tokens, words)
    if max(map(len, parts)) == 1 or (not is_cased and (kind := _abbreviated(tokens, first))):
        return kind if len(name) > 1 and len(parts) == 1 else ""
    if name in listed("places") and not is_person and (is_strong or is_cased):
        is_large = name in listed("large-places") and not is_given and not acts
        if _is_located(tokens, first) or (is_strong and (is_large or not lexicon.is_a_name(name))):
            return PLACE
    is_thing = previous in _BEFORE_A_THING and not acts
    if is_strong:
        is_person |= is_given and not is_thing
        return ORGANIZATION if name in _NAMES.organizations else PERSON if is_person else NAME
    if len(parts) > 1 and is_given and not is_thing and lexicon.is_a_name(parts[-1]):
        return PERSON  # "Mark Brown"
    if not is_cased:
        nearby = tokens.written[max(first - 3, 0) : words.stop + 3]  # "saw SMITH, JOHN leave"
        is_person |= tokens.written[first].isupper() and any(map(str.islower, nearby))
        is_known = name in listed("common-surnames", "common-given-names") or len(name) > 4
        is_rare = is_person and name not in lexicon.common_words() and lexicon.is_a_name(parts[0])
        is_rare &= is_known and (name not in lexicon.any_words() or _look(name.title()) > _WEAK)
        return PERSON if is_rare or _follows_a_rank(tokens, first) else ""
    is_inside = not tokens.opens_sentence(first)
    if name in english.EVERYDAY or previous in _BEFORE_A_THING or tokens.is_in_a_heading(first):
        return PERSON if is_inside and _is_introduced(tokens, first) else ""
    is_described = previous in lexicon.dictionary().adjectives or previous in english.COPULAS
    if (is_person and (acts or is_inside)) or (is_given and (acts or is_inside > is_described)):
        return PERSON
    is_object = previous in english.PREPOSITIONS and lexicon.is_a_name(name)  # "with Walker"
    return NAME if is_object or (acts and (is_inside or name not in lexicon.common_words())) else ""


def _score(tokens: Tokens, words: range, kind: str) -> float:
    """An unknown word that opens a sentence is more often mistyped than a name."""
    at, word = words[0], bare(tokens.words[words[0]])
    if kind != NAME or len(words) > 1:
        return LIKELY
    is_plain = word in listed("proper-nouns") and not lexicon.is_wordlike(word)
    stands_out = not tokens.opens_sentence(at) or tokens.after(at) in ("", "and")
    is_label = len(word) < 3 or tokens.after(at).isdigit() or word in tokens.in_lower_case - {word}
    return POSSIBLE if not is_label and (is_plain or stands_out or titles.acts(tokens, at)) else 0.3


def _abbreviated(tokens: Tokens, at: int) -> str:
    """The kind of "UK", "NASA", "at UMKC" or the state in "Dayton, OH", or ""."""
    word = tokens.written[at].removesuffix("'s")
    if word in _NAMES.states and tokens.gaps[at] == ", " and tokens.has_capital(at - 1):
        return PLACE if tokens.words[at - 1] in listed("places") else ""
    if len(word) < 4 and (len(tokens.before(at)) > 1 and tokens.written[at - 1].isupper()):
        return ""  # as in "HELP US"
    is_listed = word.lower() in _NAMES.organizations
    is_listed |= tokens.written[at - 1] == "at" and word.isupper() and len(word) > 3
    return PLACE if word in _NAMES.short_places else ORGANIZATION if is_listed else ""


def _follows_a_rank(tokens: Tokens, at: int) -> bool:
    """As in "Officer Doe" and "SGT. DOE"."""
    is_shortened = tokens.gaps[at] == ". " and len(tokens.words[at - 1]) < 5
    is_rank = tokens.words[at - 1].removesuffix("s") in _NAMES.ranks
    return is_rank and (tokens.follows(at) or is_shortened) and not tokens.written[at].islower()


def _is_introduced(tokens: Tokens, at: int) -> bool:
    """As in "nurse Kofi", "my son, Kofi," and "Dear Kofi"."""
    previous, gap = tokens.words[at - 1], tokens.gaps[at]
    is_apposed = gap in (", ", " (") and {",", ")"} & {g[:1] for g in tokens.gaps[at + 1 : at + 3]}
    is_led = gap == ": " or (gap == ", " and previous in english.RELATIVES)
    if previous in english.PEOPLE and (tokens.follows(at) or is_apposed or is_led):
        return True
    is_named = (previous, gap) == ("name", ": ") or tokens.words[at - 2 : at] == ["name", "is"]
    return is_named or tokens.before(at) == "dear" or _follows_a_rank(tokens, at)


def _converses(tokens: Tokens, words: range) -> bool:
    """As in "Thanks, Kofi", "Kofi said" and "Kofi is a fine teacher". A firm may do so too."""
    first, last, previous = words[0], words[-1], tokens.before(words[0])
    if tokens.words[first - 1] in _WORDS.before_a_person and "." not in tokens.gaps[first]:
        return True
    if previous in ("to", "with", "you") and tokens.before(first - 1) in _WORDS.conversing:
        return True
    verb = last + 1 + english.is_adverb(tokens.after(last))
    has_job = tokens.after(verb - 1) in ("is", "was") and tokens.after(verb) in english.DETERMINERS
    has_job &= not english.PEOPLE.isdisjoint(tokens.words[verb + 2 : verb + 5])
    is_owner = tokens.words[last].endswith("'s") or previous == "of"
    is_subject = not (is_owner or previous in _BEFORE_A_THING)
    return is_subject and (has_job or tokens.after(verb - 1) in _WORDS.after_a_person)


def _is_located(tokens: Tokens, at: int) -> bool:
    """As in "in Dayton", "moved to Dayton" and "Dayton, OH"."""
    previous = tokens.before(at)
    is_travel = previous in ("to", "from") and tokens.before(at - 1) in _WORDS.travelling
    has_state = tokens.gaps[at + 1] == ", " and tokens.written[at + 1] in _NAMES.states
    is_there = previous in _WORDS.before_a_place or is_travel
    return has_state or (is_there and not tokens.words[at].endswith("'s"))


def _is_cased(tokens: Tokens, at: int) -> bool:
    """Whether a word is written as names are: "Doe", or an initial."""
    return tokens.has_capital(at) or (len(tokens.words[at]) == 1 and tokens.written[at].isupper())


@lru_cache(maxsize=50_000)
def _look(written: str) -> int:
    written = written.removesuffix("'s")
    word = bare(written.lower())
    if word in _NEVER or not word[:1].isalpha() or _NO_NAME.search(written):
        return _WEAK if written in _NAMES.short_places or written in _NAMES.states else 0
    is_word, is_common = word in lexicon.any_words(), word in lexicon.common_words()
    is_frequent = word in listed("common-surnames", "common-given-names", "large-places")
    if len(word) == 1:
        return _CAPITAL if written.isupper() else 0
    if written[0].isupper() and not written.isupper():
        if is_common:
            is_name = is_frequent or (lexicon.gender_of(word) and word not in english.EVERYDAY)
            return _WEAK if is_name and word not in english.TRAITS else _CAPITAL
        if word in listed("proper-nouns") or word in _NAMES.organizations:
            is_plain = is_frequent or word in _NAMES.organizations or not is_word
            return _STRONG if is_plain else _WEAK
        return _CAPITAL if is_word or lexicon.is_wordlike(word) else _STRONG
    if is_frequent and not is_word and len(word) > 3:
        return _STRONG
    is_listed = is_frequent or written in _NAMES.short_places or word in _NAMES.organizations
    is_unknown = not is_word and len(word) > 3 and (written.isupper() or lexicon.is_a_name(word))
    return _WEAK if (is_listed or is_unknown) and word not in english.EVERYDAY else 0


@cache
def _names_in_lower_case() -> frozenset[str]:
    """Those that can open a name with no capital, since they are no everyday words."""
    names = listed("common-given-names", "common-surnames", "large-places")
    return names.union(place.rpartition(" ")[2] for place in names) - lexicon.common_words()
