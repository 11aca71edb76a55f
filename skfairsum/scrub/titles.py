"""Recognize a name after a title, and complete any name with its titles, initials and suffixes."""

import re
from collections.abc import Iterator

from skfairsum.scrub import english, gendered, lexicon
from skfairsum.scrub.spans import CERTAIN, PERSON, Span
from skfairsum.scrub.tokens import Tokens
from skfairsum.text import abbreviations
from skfairsum.text.words import word_set

_NAMES, _WORDS = english.word_classes("names"), english.word_classes("titles")
ENGLISH = gendered.TITLES | gendered.PROFESSIONAL_TITLES
ALL = ENGLISH | gendered.FOREIGN_TITLES
PARTICLES = word_set("de del della di da van von der den la le bin al el")
SUFFIXES = word_set("jr sr ii iii phd md")
_SHORTENED = _WORDS.unmistakable | word_set("prof jr sr esq")
_ALSO_WORDS = word_set("miss dame doctor") | gendered.FOREIGN_TITLES
_AFTER_A_VERB = english.TRAITS | english.DEGREES | word_set("to well hard fast every about")
_LONG_INITIAL = re.compile(
    r"(?!Ng|Jr|Sr|Mr|Ms|Dr)[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}|Y[aeou]|Geo|Jos|Jas|Chas|Thos|Joh|Theo"
)
_SUFFIX = re.compile(
    r"(?:(?<=\b\w)\.|(?<=\b[JS]r)\.)?,? "
    r"(?:(?i:[js]r|esq|ph\.? ?d|m\.d|d\.o|ed\.d|d\.d\.s)"
    r"|II|III|IV(?! \w)|MD|DDS|DMD|RN|MPH|FAC[CPS]|FACOG|PA-C)\b(?!-)"
    r"(?! (?:student|program|degree|candidate|thesis|year)s?\b)"
)
_FORMER = r"(?i:n[ée]e|né|formerly) (?:[A-Z][\w'-]* ?){1,2}(?<! )"
# As in "Ana (née Roe)", "Ana, née Roe," and 'Mei "Vivian" Tsao'.
OTHER_NAME = re.compile(
    rf" \({_FORMER}\)|, {_FORMER},(?= [a-z])|,? {_FORMER}|"
    r""" [("']+(?P<nickname>[A-Z][a-z]+)[)"']+(?P<surname> [A-Z][a-z]+)?"""
)
_MOST_WORDS = 4


def titled_names(tokens: Tokens, titles: frozenset[str]) -> Iterator[Span]:
    """Whatever can be a name after one of `titles`."""
    for at in tokens.places(titles):
        if not is_title(tokens, at):
            continue
        other = at + 1 + (tokens.words[at + 1] == "and")
        is_shared = other > at + 1 or "&" in tokens.gaps[other]  # "Mr. and Mrs. Doe"
        if is_shared and {tokens.words[at], tokens.words[other]} <= _WORDS.unmistakable - {"dr"}:
            if _name_end(tokens, other + 1):
                yield Span(tokens.starts[at], end_of(tokens, at), PERSON)
        elif end := _name_end(tokens, at + 1):
            yield Span(tokens.starts[at], tokens.bare_end(end - 1), PERSON, CERTAIN)


def completed(tokens: Tokens, span: Span) -> Span:
    """A person's name with all that belongs to it. Pieces of one name then overlap."""
    if not (words := tokens.within(span.start, span.end)):
        return span
    first, end, text = words[0], span.end, tokens.text
    while first > words[0] - _MOST_WORDS and _leads_a_name(tokens, first - 1):
        first -= 1
    while suffix := _SUFFIX.match(text, end):
        end = suffix.end()
    other = OTHER_NAME.match(text, end)
    if other and (other.lastgroup != "nickname" or lexicon.gender_of(other["nickname"].lower())):
        end = other.end()
    elif text[end - 1].isalpha() and text[end : end + 1] == ".":
        is_owner = text.startswith(".'s", end)
        end = end + 1 if is_owner else end_of(tokens, tokens.within(end - 1, end)[0])
    return Span(tokens.starts[first] if first < words[0] else span.start, end, *span[2:])


def is_title(tokens: Tokens, at: int) -> bool:
    """Whether a word is a title, and not a street, a degree, a verb or a plain noun."""
    if (word := tokens.words[at]) not in ALL:
        return False
    written, previous = tokens.written[at], tokens.before(at)
    may_be_lower = word == "doctor" and tokens.stems[at + 1] not in lexicon.english_words()
    if word in _ALSO_WORDS and (not (written.istitle() or may_be_lower) or previous == "notre"):
        return False
    if word in gendered.FOREIGN_TITLES:
        is_english = word in ("pan", "sr") and not lexicon.is_a_name(tokens.stems[at + 1])
        has_name = tokens.has_capital(at + 1) or tokens.words[at + 1].startswith("[")
        return has_name and not is_english and previous not in english.ARTICLES
    if word == "ms":
        # In capitals it is also a product or an illness, so a stop and a name must follow.
        is_shortened = "." in tokens.gaps[at + 1] and tokens.words[at + 1] not in english.EVERYDAY
        has_name = joined(tokens, at + 1) and (is_shortened or is_initial(tokens, at + 1))
        is_thing = written == "MS" and not has_name
        return not (is_thing or abbreviations.is_degree_or_unit(previous, written))
    if word != "dr":
        return word in gendered.TITLES or previous not in abbreviations.BEFORE_A_COMMON_NOUN
    if abbreviations.follows_street(tokens.text, tokens.starts[at]):
        return False
    is_named = bool(previous) and tokens.has_capital(at - 1) and not tokens.opens_sentence(at - 1)
    if not (is_named or _is_a_noun(tokens, at)):
        return True
    # "What a great Dr. He listens", but "the great Dr. Doe".
    following = tokens.stems[at + 1]
    is_word = following in lexicon.common_words() and following not in lexicon.listed("surnames")
    opens_clause = abbreviations.opens_clause(tokens.text, tokens.starts[at + 1])
    is_word |= following in english.EVERYDAY or tokens.written[at + 1].islower()
    return not (is_word or opens_clause)


def is_initial(tokens: Tokens, at: int) -> bool:
    """As in "T. Quill", "Tessa M Quill" and "Th. Quill"."""
    written, has_stop = tokens.written[at], tokens.gaps[at + 1] in (".", ". ", ".-")
    if len(written) == 1:
        return written.isupper() and (has_stop or written not in "AI")
    if tokens.words[at] in _NAMES.ranks:  # "Sgt."
        return False
    if not (has_stop and _LONG_INITIAL.fullmatch(written) and tokens.has_capital(at + 1)):
        return False
    opens_clause = abbreviations.opens_clause(tokens.text, tokens.starts[at + 1])
    return not opens_clause and tokens.stems[at + 1] not in english.EVERYDAY


def joined(tokens: Tokens, at: int) -> bool:
    """Whether what stands before a word lets it continue a name."""
    if not 0 < at < tokens.count or tokens.words[at - 1].endswith("'s"):
        return False
    gap, previous = tokens.gaps[at], tokens.words[at - 1]
    if previous in gendered.SHORT_TITLES:
        return gap.removeprefix(".").strip(" ") in ("", "\n") and (previous, gap) != ("prof", "\n")
    if gap in (".", ". ", "'", ".-"):
        return len(previous) == 1 or is_initial(tokens, at - 1)
    return gap == "-" or tokens.follows(at)


def end_of(tokens: Tokens, at: int) -> int:
    """Where a word ends, with the full stop that only shortens it."""
    if tokens.gaps[at + 1] not in (". ", "., "):
        return tokens.ends[at]
    is_short = len(tokens.words[at]) == 1 or tokens.words[at] in _SHORTENED
    return tokens.ends[at] + (is_short and tokens.written[at + 1].islower())


def acts(tokens: Tokens, at: int) -> bool:
    """Whether a word acts like a person: "Long is fair" and "Long's", but not "Long exams"."""
    if tokens.words[at].endswith("'s"):
        return True
    at += english.is_adverb(tokens.after(at))
    verb, following = tokens.after(at), tokens.after(at + 1)
    if verb in english.AUXILIARIES:
        return verb not in ("be", "been", "have", "do", "are", "were")
    if verb in english.VERBS:
        return verb.endswith("s") or verb in ("gave", "made", "taught", "took", "said", "told")
    has_object = following in english.DETERMINERS or following in english.PRONOUNS
    goes_on = following in _AFTER_A_VERB or following.endswith("s") or english.is_adverb(following)
    is_present = verb.endswith("s") and verb not in english.GRAMMAR and (has_object or goes_on)
    return is_present or (verb.endswith("ed") and verb not in ("winded", "haired", "minded"))


def _owns(tokens: Tokens, at: int) -> bool:
    """As in "He's office", but not "He's kind"."""
    noun = tokens.after(at) if tokens.words[at].endswith("'s") else ""
    is_predicate = noun in english.EVERYDAY or noun.endswith("ing")
    return noun in lexicon.dictionary().nouns and not is_predicate


def _is_a_noun(tokens: Tokens, at: int) -> bool:
    """Whether a title is the noun of a phrase, as in "my new eye Dr." and "Great prof."."""
    for word in (tokens.before(at), tokens.before(at) and tokens.before(at - 1)):
        if word in abbreviations.BEFORE_A_COMMON_NOUN or word in english.TRAITS:
            return True
        if word in english.GRAMMAR:
            break
    return False


def _leads_a_name(tokens: Tokens, at: int) -> bool:
    """Whether a word is a title, an initial or a particle of the name after it."""
    word = tokens.words[at]
    if word in _NAMES.gendered_ranks and tokens.has_capital(at):  # "Father Doe" is no relative
        is_near = tokens.follows(at + 1) or (len(word) == 2 and tokens.gaps[at + 1] == ". ")
        return is_near and tokens.before(at) not in english.DETERMINERS
    if len(word) == 1:  # no grade, and no end of a sentence
        is_label = abbreviations.ends_sentence(tokens.text, tokens.ends[at], tokens.written[at + 1])
        return tokens.gaps[at + 1] in (".", ". ") and is_initial(tokens, at) and not is_label
    if word in ALL or word in PARTICLES or tokens.gaps[at + 1] == ". ":
        is_part = word in PARTICLES or is_title(tokens, at) or is_initial(tokens, at)
        ends_sentence = word == "prof" and "." in tokens.gaps[at + 1] and _is_a_noun(tokens, at)
        return is_part and joined(tokens, at + 1) and not ends_sentence
    return False


def _name_end(tokens: Tokens, first: int) -> int | None:
    """The place after the name that starts at `first`, right after a title."""
    end, at = None, first
    while joined(tokens, at) and (at < first + _MOST_WORDS or tokens.gaps[at] == "-"):
        word = tokens.words[at].removesuffix("'s")
        if word.startswith("["):
            return at + 1
        if word in ALL or not word.replace("'", "").isalpha() or "'" in word[2:]:
            break
        if word in PARTICLES and joined(tokens, at + 1) and tokens.written[at + 1][0].isupper():
            pass
        elif len(word) == 1:
            if word in "aiu" and not is_initial(tokens, at):
                break
            end = at + 1
        elif _continues_name(tokens, at, word) if at > first else _starts_name(tokens, at, word):
            end = at + 1
        else:
            break
        at += 1
    return end


def _starts_name(tokens: Tokens, at: int, word: str) -> bool:
    is_certain, has_capital = tokens.words[at - 1] in _WORDS.unmistakable, tokens.has_capital(at)
    if not is_certain and "." in tokens.gaps[at]:  # "a fine math prof. Grades fairly"
        is_noun = tokens.written[at - 1].islower() or _is_a_noun(tokens, at - 1)
        if is_noun or (english.is_adverb(word) and not acts(tokens, at)):
            return False
    if word == "he":  # a surname, unless the title can end a sentence
        has_verb = acts(tokens, at) and not _owns(tokens, at)
        is_open = tokens.opens_sentence(at - 1) or not (has_verb or _is_a_noun(tokens, at - 1))
        return has_capital and is_certain and is_open
    if word in english.EVERYDAY or word in gendered.NEUTRAL_WORDS:
        return has_capital and lexicon.is_a_name(word) and (is_certain or acts(tokens, at))
    if is_certain or has_capital:
        return True
    if tokens.written[at].isupper():
        return not (word.endswith(("ed", "ly", "ing")) or word in tokens.in_lower_case)
    if word in lexicon.common_words():  # "professor brown is fair"
        return acts(tokens, at) and word in lexicon.listed("common-surnames")
    is_word = word in lexicon.english_words() or len(word) < 3
    return word in lexicon.listed("common-surnames") if is_word else lexicon.is_a_name(word)


def _continues_name(tokens: Tokens, at: int, word: str) -> bool:
    if not tokens.has_capital(at) or word in english.GRAMMAR:
        return False
    if tokens.opens_sentence(at) and abbreviations.opens_clause(tokens.text, tokens.starts[at]):
        return False
    is_common = word in english.EVERYDAY or word in gendered.NEUTRAL_WORDS
    if acts(tokens, at):
        return not is_common or lexicon.is_a_name(word)
    return not (is_common or word in tokens.in_lower_case or tokens.after(at).isdigit())
