"""Choose the words to cut from an English sentence, so that a remark goes and the facts stay.

There is no parser. The mark of a cut stands where a phrase stood, and subjects, negations and words
such as "if" stay around it, so a wrong guess about the grammar cannot turn a fact round.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, zip_longest

from skfairsum.text.rewriting import Span
from skfairsum.text.words import word_set

_TOKEN = re.compile(r"\[[^][]+\](?:'s)?|\d[\d,.:/]*\d\w*|\w+(?:['-]\w+)*|\S")

# Words that open a clause. An aside can go with its opening word; the others change the meaning of
# the rest, as "if" and "not because" do, so they stay.
_ASIDES = word_set("despite although though whereas who which")
_ADDITIONS = _ASIDES | word_set("and & but yet plus , ; -")
_OPENERS = _ADDITIONS | word_set(
    "if unless whether because since when whenever while where after before until or nor except "
    'that whose ( ) : " . ! ? *'
)
_AUXILIARIES = word_set(
    """am is are was were be been has have had do does did can cannot could may might must should
    would will seems seem seemed not never neither no isnt wasnt doesnt dont cant hes shes
    he's she's it's that's who's there's i'm"""
)
_NEGATIONS = word_set("nobody none nothing without hardly barely")
_SUBJECTS = word_set("he she they")
_CIRCUMSTANCES = word_set("in at on during")
_ARTICLES = word_set("a an")
_POSSESSIVES = word_set("his her him their them")
_GRAMMAR = (_OPENERS | _AUXILIARIES | _SUBJECTS | _POSSESSIVES) | word_set(
    """a an the this these those it its i you we me us my your our there to of in on at by for from
    with about as like than so into during being having due"""
)
# Words that grade a remark, and so go with it.
_DEGREES = word_set(
    """very really quite pretty super too extremely incredibly rather somewhat fairly kinda bit
    little slight slightly strong thick heavy major total totally absolutely"""
)
# Words that tell no fact.
_EMPTY = _GRAMMAR | word_set(
    """also just even still only such very really well however anyway besides actually definitely
    honestly obviously clearly probably maybe yes yeah oh ok okay lol"""
)
# Words that tell none beside a remark, as in "went on maternity leave last year".
_LIGHT = _DEGREES | word_set(
    """always often now currently recently again ever all any some much more most lot lots way both
    same every each one two three four half time times day days week weeks month months year years
    term semester last next ago person man woman guy lady girl boy get gets got getting go goes went
    take takes took taking look looks looked think guess love loved liked used"""
)


Remarks = dict[Span, str]  # spans of a sentence, each with the name of the criterion that matched
Finder = Callable[[str], Remarks]


def cuts(sentence: str, remarks: Remarks, find: Finder) -> Remarks:
    """What to cut, in order. Empty if the sentence is nothing but its remarks.

    `sentence` is in plain spelling, and `find` gives the remarks in any other text.
    """
    tokens = list(_TOKEN.finditer(sentence))
    words = [token[0].lower() for token in tokens]
    matches = [
        (found, name)
        for (start, end), name in (*remarks.items(), *_without_subject(sentence, tokens, find))
        if (found := [at for at, t in enumerate(tokens) if t.start() < end and start < t.end()])
    ]
    facts = {at for at, word in enumerate(words) if _tells(word)}
    facts.difference_update(*(found for found, _ in matches))
    gone: dict[int, str] = {}
    for found, name in matches:
        gone = dict.fromkeys(_cut(words, found[0], found[-1] + 1, facts), name) | gone
    spans: Remarks = {}
    for last, at in pairwise([-1, *sorted(gone)]) if facts - gone.keys() else ():
        start, name = tokens[at].start(), gone[at]
        if spans and {",", "and", "or"}.issuperset(words[last + 1 : at]):
            (start, _), name = spans.popitem()
        spans[start, tokens[at].end()] = name
    return spans


def _without_subject(
    sentence: str, tokens: list[re.Match[str]], find: Finder
) -> Iterator[tuple[Span, str]]:
    """Remarks that share the subject of an earlier one, as "bald" does in "He is old and bald"."""
    openers = [token for token in tokens if token[0].lower() in _OPENERS]
    for opener, following in zip_longest(openers, openers[1:]):
        clause = sentence[opener.end() : following.end() if following else None]
        if opener[0].lower() in _ADDITIONS:
            for subject in ("he", "he is"):
                for (start, end), name in find(subject + clause).items():
                    if start < len(subject):
                        yield (opener.end(), opener.end() + end - len(subject)), name


def _cut(words: list[str], start: int, end: int, facts: set[int]) -> range:
    """The tokens to cut for one match. A clause that is only the remark is taken out of `facts`."""
    first = next((at for at in range(start, 0, -1) if words[at - 1] in _OPENERS), 0)
    stop = next((at for at in range(end, len(words)) if words[at] in _OPENERS), len(words))
    start = _phrase_start(words, start, end, first)
    head, tail = words[first:start], words[end:stop]
    is_predicate = any(map(_is_auxiliary, [word for word in head if word not in _ARTICLES][-1:]))
    has_pronoun = any(word.partition("'")[0] in _SUBJECTS for word in head)
    is_subject = not is_predicate and tail[:1] in (["is"], ["are"])

    told = [at for at in range(first, stop) if at in facts and words[at] not in _LIGHT]
    n_before, n_after = sum(at < start for at in told), sum(at >= end for at in told)
    if len(head) <= 5 and not has_pronoun and (is_subject or (is_predicate and not tail)):
        n_before = 0  # it only names the person, as in "Professor Lee has an accent"
    if is_predicate or is_subject:  # "is a young surgeon" and "his hair is awful" end in one word
        goes_on = n_after > (len(tail) <= 4 and _CIRCUMSTANCES.isdisjoint(tail))
    else:  # "the old man did it" and "it was the old man" tell a fact with no telling word
        goes_on = bool(n_after) or (len(tail) > (head[-1:] != ["the"]) and not has_pronoun)
    if n_before or goes_on:
        facts.update(range(end, stop))
        return range(start, end)
    facts -= set(range(first, stop))

    opening = first
    while opening and words[opening - 1] in _ADDITIONS | {"even"}:
        opening -= 1
    openers, is_last = set(words[opening:first]), not any(map(_is_word, words[stop:]))
    if openers & _ASIDES and words[stop : stop + 1] == [","]:
        return range(opening, stop + 1)
    if is_last and (any(map(_is_word, openers)) or (openers and start == first)):
        return range(opening, stop)
    return range(first if is_subject else start, stop if is_predicate or is_subject else end)


def _phrase_start(words: list[str], start: int, end: int, first: int) -> int:
    """Past the subject or determiner in a match, or back over the words that describe it."""
    for at in range(end - 2, start - 1, -1):
        if words[at] in _SUBJECTS or _is_auxiliary(words[at]) or _is_determiner(words, at):
            return at + 1
    if end == len(words) or words[end] in _GRAMMAR:  # "a charming accent", not "a fine young man"
        for at in range(start - 1, max(start - 5, first - 1), -1):
            if _is_determiner(words, at):
                return at + 1
            if words[at] in _GRAMMAR or words[at] in _NEGATIONS or _is_auxiliary(words[at]):
                break
        else:
            start -= start == first + 1  # "Nice accent"
    while start > first and words[start - 1] in _DEGREES:
        start -= 1
    return start


def _is_auxiliary(word: str) -> bool:
    return word in _AUXILIARIES or word.endswith(("'re", "'ve", "'d", "'ll", "n't"))


def _is_determiner(words: list[str], at: int) -> bool:
    if words[at] in _ARTICLES:
        return words[at + 1] not in ("bit", "little")
    return words[at] in _POSSESSIVES or (words[at].endswith("'s") and words[at] not in _AUXILIARIES)


def _is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "["


def _tells(word: str) -> bool:
    return _is_word(word) and word not in _EMPTY and not _is_auxiliary(word)
