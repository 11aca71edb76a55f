"""Recognize the names that we were told: the subject's, and those of the file's other subjects."""

import re
from collections.abc import Iterable, Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count, permutations

from skfairsum._core.runtime import cached_property
from skfairsum.scrub import english, gendered, lexicon, titles
from skfairsum.scrub.glued import compounds_of, glued_names
from skfairsum.scrub.spans import CERTAIN, LIKELY, NAME, PERSON, POSSIBLE, Span, settled
from skfairsum.scrub.tokens import WORD, Tokens, bare, hidden_hyphens, is_odd, is_unknown, spellings
from skfairsum.text.abbreviations import DATES
from skfairsum.text.spelling import plain, respelled
from skfairsum.text.words import word_set

_WORDS, _NAMES = english.word_classes("known"), english.word_classes("names")
_BEFORE_A_WORD = (english.DEGREES | english.DETERMINERS) - word_set("so how that her")
_BEFORE_A_SUBJECT = english.CONJUNCTIONS | {"", "think", "know", "feel", "guess", "that"}
_AFTER_A_VERB = english.DETERMINERS | english.PRONOUNS | word_set("to of out up for at be")
_NO_NOUN = english.EVERYDAY | {""}
_UNSURE = 0.6  # "Price was fair" is taken for the name, and a reviewer is asked to look


@dataclass(frozen=True)
class Name:
    """The name of a subject, in lower-case ASCII."""

    parts: frozenset[str]  # its words, in every spelling
    given: tuple[str, ...]  # those that are not the surname
    initials: str
    title: str
    generation: str
    is_full: bool  # whether it has two words or more

    @cached_property
    def nicknames(self) -> set[str]:
        found = (lexicon.nicknames().get(word, ()) for word in self.given)
        return set[str]().union(*found) - self.parts

    def is_misspelt_as(self, word: str) -> bool:
        near = (
            part for part in self.parts if part[:1] == word[:1] and abs(len(part) - len(word)) < 2
        )
        return any(3 < len(part) < 20 and word in lexicon.typos(part, len(part)) for part in near)

    @cached_property
    def short_forms(self) -> set[str]:
        """Its nicknames and initials, if they are worth a search."""
        initials = {self.initials} - lexicon.common_words() if len(self.initials) > 1 else set()
        return (self.nicknames | initials) - self.parts

    @cached_property
    def gender(self) -> str:
        """ "m", "f" or "". It only settles whom a pronoun means, and is never written."""
        by_name = lexicon.gender_of(self.given[0]) if self.given else ""
        return gendered.TITLE_GENDERS.get(self.title, by_name)


@lru_cache(maxsize=256)
def parsed(name: str) -> Name:
    """`name` may hold several spellings, joined by semicolons."""
    parts, given, initials, title, is_full = set[str](), list[str](), "", "", False
    for spelling in plain(name).replace("İ", "I").lower().replace("_", " ").split(";"):
        found = [word for word in re.findall(WORD, spelling) if word not in titles.SUFFIXES]
        title = found[0] if found and found[0] in titles.ENGLISH else title
        found = [word for word in found if word not in titles.ENGLISH]
        words = [word for word in found if len(bare(word)) > 1]
        words = [word for word in words if word not in titles.PARTICLES] or words  # "Al" is a name
        parts.update(*map(spellings, words))
        given += map(bare, words[1:] if "," in spelling.rstrip(" .") else words[:-1])
        initials += "".join(bare(word)[:1] for word in found)
        is_full |= len(words) > 1
    return Name(frozenset(parts), tuple(given), initials, title, generation(name), is_full)


def generation(name: str) -> str:
    """What tells a parent from a child of the same name: "jr", "sr" or ""."""
    return "".join(re.findall(r"(?<=\w)[ ,]+([js]r)\b", name.lower())[:1])


class KnownNames:
    """The names of many people. A word that one of them bears proves little by itself."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = frozenset(names)

    def find(self, string: str) -> list[tuple[int, int]]:
        """Where any of the names is, in order."""
        spelling = respelled(string, hidden_hyphens(string))
        tokens = Tokens(spelling.text)
        found = joined_names(tokens, [*self.spans(tokens), *self.glued(tokens)])
        return [spelling.bare_span(span.start, span.end) for span in found]

    def spans(self, tokens: Tokens, but: AbstractSet[str] = frozenset()) -> Iterator[Span]:
        """`but` are words that another recognizer judges."""
        words = _occurrences(tokens, self.parts)
        for at, word in words.items():
            if word in but:
                continue
            if _has_partner(tokens, at, words, self._pairs):
                yield _span(tokens, at, PERSON, LIKELY)
            elif len(word) > 2 and word not in _NAMES.topics and _score(tokens, at, word, False):
                is_other_thing = word in lexicon.any_words() or word in lexicon.listed("places")
                yield _span(tokens, at, NAME if is_other_thing else PERSON, POSSIBLE)

    def glued(self, tokens: Tokens) -> Iterator[Span]:
        return glued_names(tokens, self.parts, self._compounds)

    @cached_property
    def parts(self) -> frozenset[str]:
        return frozenset[str]().union(*(parsed(name).parts for name in self.names))

    @cached_property
    def _pairs(self) -> set[tuple[str, ...]]:
        return {pair for name in self.names for pair in permutations(parsed(name).parts, 2)}

    @cached_property
    def _compounds(self) -> set[str]:
        return set[str]().union(*(compounds_of(parsed(name).parts) for name in self.names))


def uses(tokens: Tokens, parts: AbstractSet[str]) -> Iterator[Span]:
    """The words of a name that belongs in this text, wherever they can be that name."""
    if not (words := _occurrences(tokens, {*parts, *[f"{part}s" for part in parts]})):
        return
    pairs = {*permutations(parts & {*words.values()}, 2)} if len(parts) < 50 else set()
    for at, word in words.items():
        if word not in parts:  # "Tessas notes"
            if tokens.has_capital(at) and lexicon.english_words().isdisjoint((word, word[:-1])):
                yield Span(tokens.starts[at], tokens.ends[at] - 1, PERSON, LIKELY)
        elif _has_partner(tokens, at, words, pairs):
            yield _span(tokens, at, PERSON, CERTAIN)
        elif score := _score(tokens, at, word, True):
            yield _span(tokens, at, PERSON if score > POSSIBLE else NAME, score)


def variants(tokens: Tokens, name: Name) -> Iterator[Span]:
    """The nicknames, initials and misspellings of a subject's name."""
    unknown = {bare(tokens.words[at]) for at in tokens.places(is_unknown)} - name.parts
    typos = {word for word in unknown if len(word) > 4 and name.is_misspelt_as(word)}
    for at, word in _occurrences(tokens, name.short_forms | typos - lexicon.any_words()).items():
        if word == name.initials:
            is_found = tokens.written[at].isupper() and not tokens.is_in_one_case(at)
            is_found &= tokens.before(at) not in english.DETERMINERS
        else:
            is_found = _score(tokens, at, word, False) > 0
        if is_found:
            yield _span(tokens, at, PERSON, LIKELY)


def joined_names(tokens: Tokens, spans: list[Span]) -> list[Span]:
    """Settled, with the words of one name made one span."""
    if len(spans) < 2:
        return spans
    result: list[Span] = []
    for span in settled(spans):
        if result and _is_one_name(tokens, result[-1], span):
            score = max(result[-1].score, span.score)
            result[-1] = Span(result[-1].start, span.end, PERSON, score)
        else:
            result.append(span)
    return result


def is_eponym(tokens: Tokens, at: int) -> bool:
    """Whether a name is that of a law or a disease here: "Newton's laws", "has Parkinson's"."""
    if tokens.stems[at] in _NAMES.diseases and tokens.before(at) in ("has", "have", "had"):
        return True
    at += tokens.after(at) in ("first", "second", "third", "last")
    return tokens.gaps[at + 1] in (" ", "' ") and tokens.words[at + 1] in _NAMES.eponyms


def _is_one_name(tokens: Tokens, left: Span, right: Span) -> bool:
    if PERSON not in (left.kind, right.kind) or {left.kind, right.kind} - {PERSON, NAME}:
        return False
    words = tokens.within(left.end, right.start + 1)
    if left.label or right.label or not 0 < len(words) < 4 or tokens.words[words[-1]] in titles.ALL:
        return False
    is_filler = (tokens.words[n] in titles.PARTICLES or len(tokens.words[n]) == 1 for n in words)
    is_capital = (tokens.written[n].isupper() or len(tokens.words[n]) > 1 for n in words[:-1])
    are_joined = all(titles.joined(tokens, n) for n in words) and all(is_capital)
    return are_joined and all([*is_filler][:-1])


def _occurrences(tokens: Tokens, parts: AbstractSet[str]) -> dict[int, str]:
    """The places of these words in any spelling, and which word is at each."""
    words = tokens.words
    places = () if parts.isdisjoint(words) else compress(count(), map(parts.__contains__, words))
    found = {at: words[at] for at in places}
    for at in tokens.places(is_odd):  # "Doe's", "O'Doe" and "Döe"
        if not words[at].endswith(("'ll", "n't")):  # "she'll" is not Ms. Shell
            found.update((at, part) for part in spellings(words[at]) & parts)
    return found


def _has_partner(
    tokens: Tokens, at: int, words: dict[int, str], pairs: AbstractSet[tuple[str, ...]]
) -> bool:
    """Whether a word stands beside another of the same name, as the first in "Will Doe will"."""
    if words[at] in english.GRAMMAR and tokens.written[at].islower():
        return tokens.is_in_one_case(at) and (words[at], words.get(at + 1)) in pairs
    after = at + 1 + titles.is_initial(tokens, at + 1)
    before = at - 1 - titles.is_initial(tokens, at - 1)
    return any(
        (words[at], words.get(other)) in pairs
        and titles.joined(tokens, max(at, other))
        and (tokens.has_capital(other) or words[other] not in english.GRAMMAR)
        for other in (before, after)
    )


def _score(tokens: Tokens, at: int, word: str, is_expected: bool) -> float:
    """How surely a word is here the name that is spelled like it. 0 where it cannot be."""
    previous, has_capital = tokens.before(at), tokens.has_capital(at)
    if tokens.words[at - 1] in titles.ENGLISH and titles.joined(tokens, at) and has_capital:
        return CERTAIN
    is_famous = word in _NAMES.topics or word in _NAMES.diseases
    if is_eponym(tokens, at) and (is_famous or not is_expected):
        return 0
    is_led = not english.ARTICLES.isdisjoint((previous, tokens.before(at - 1)))
    if is_led and has_capital and tokens.follows(at + 1) and tokens.has_capital(at + 1):
        return POSSIBLE  # "a red Ford Focus"
    words = lexicon.common_words() if is_expected or has_capital else lexicon.any_words()
    if word not in words:
        if has_capital or previous in _BEFORE_A_WORD:
            return CERTAIN * has_capital
        is_word = tokens.after(at) not in _NO_NOUN and word in lexicon.any_words()
        return POSSIBLE if is_word and not titles.acts(tokens, at) else CERTAIN  # "finch song"
    if has_capital and not tokens.opens_sentence(at):
        is_date = word in DATES and previous in english.PREPOSITIONS | {"last", "next", "this"}
        is_label = tokens.after(at).isdigit() or previous in english.ARTICLES
        if is_date or (word in english.GRAMMAR and word not in ("will", "may")):
            return 0
        return POSSIBLE * is_expected if is_label or tokens.is_in_a_heading(at) else LIKELY
    if word in english.PRONOUNS or word in english.PREPOSITIONS or word in english.ARTICLES:
        return 0
    if previous in _BEFORE_A_SUBJECT and titles.acts(tokens, at):
        return _UNSURE if is_expected or (has_capital and word not in english.EVERYDAY) else 0
    if not is_expected:
        return 0
    if has_capital:
        return _score_opening(tokens, at)
    is_object = previous in _WORDS.before_an_object and tokens.after(at) in english.GRAMMAR_OR_NONE
    if not is_object or word in english.GRAMMAR or tokens.after(at) == "to":  # "took long to"
        return 0
    return LIKELY if tokens.is_in_one_case(at) else POSSIBLE


def _score_opening(tokens: Tokens, at: int) -> float:
    """For an everyday word that opens a sentence. It is the name unless its neighbour says no."""
    known, following = lexicon.dictionary(), tokens.words[at + 1]
    word, is_listing = tokens.words[at], tokens.gaps[at + 1] == ", " or following == "and"
    if is_listing:  # "Long, dull lectures" and "Long and dull"
        listed = tokens.words[at + 1 + (following == "and")]
        return 0 if listed in known.adjectives and listed not in english.GRAMMAR else LIKELY
    if not tokens.follows(at + 1):
        return POSSIBLE
    if following in _AFTER_A_VERB:  # "Mark my words", "Will you" and "Hard to say"
        return 0
    if word in english.AUXILIARIES and known.verbs.get(following) == following:
        return 0  # "Will take again"
    may_be_verb = following in known.verbs and known.verbs[following] != following
    has_object = following in known.verbs and tokens.after(at + 1) in english.DETERMINERS
    if has_object or following not in known.nouns or following in english.GRAMMAR:
        is_modified = following in known.adjectives and not (may_be_verb or has_object)
        return 0 if is_modified and following not in english.GRAMMAR else LIKELY
    # "Long exams" is the word. "Long lectures at night" may be either.
    rest = tokens.after(at + 1)
    if not may_be_verb or following.endswith("ing") or rest not in english.GRAMMAR:
        return LIKELY * (may_be_verb and not following.endswith(("s", "ing")))
    return 0 if rest in english.AUXILIARIES | english.CONJUNCTIONS else POSSIBLE


def _span(tokens: Tokens, at: int, kind: str, score: float) -> Span:
    return Span(tokens.starts[at], tokens.bare_end(at), kind, score)
