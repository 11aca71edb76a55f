"""Choose the words to cut from an English sentence, so that a remark goes and the facts stay.

There is no parser. Where the grammar is plain, a clause that is only a remark goes with the word
that joins it, and the rest reads on. Elsewhere the mark of a cut stands for the remark's phrase,
and subjects, negations and words such as "if" stay, so a wrong guess cannot turn a fact round.
"""

import re
from collections.abc import Container, Iterable
from itertools import dropwhile, pairwise, takewhile

from skfairsum.scrub.english import is_adverb
from skfairsum.scrub.lexicon import dictionary
from skfairsum.text.abbreviations import DATES
from skfairsum.text.rewriting import Span
from skfairsum.text.words import word_set

Remarks = dict[Span, str]  # spans of a sentence, each with the name of the criterion that matched

_TOKEN = re.compile(  # the scrubber's "[singular]" is part of the pronoun before it
    r"(\[[^][]+\](?:'s)?|\d[\d,.:/]*\d\w*|\w+(?:['-]\w+)*|\S)(?: \[singular\])?"
)
_YEAR = re.compile(r"(?:19|20)\d\d$")

# Words that open a clause. An aside or an addition can go with its opening word. The others change
# the meaning of the rest, as "if" and "not because" do, so they stay.
_ASIDES = word_set("despite although though whereas who which")
_ADDITIONS = word_set("and & but yet plus , ; -")
_OPENERS = (_ASIDES | _ADDITIONS) | word_set(
    "if unless whether because since when whenever while where after before until or nor except "
    'that whose ( ) : " . ! ? *'
)
_PREPOSITIONS = word_set("to of in on at by for from with about as like than into during")
_LINKS = word_set(
    """am is are was were be been isnt wasnt isn't wasn't seems seem seemed became hes shes he's
    she's they're"""
)
_MODALS = word_set("can cannot cant could may might must should would will need needs ought")
_NEGATIONS = word_set("not never neither no nobody none nothing without hardly barely only both")
_AUXILIARIES = (_LINKS | _MODALS) | word_set(
    "has have had do does did doesnt dont it's that's who's there's i'm"
)
_FINITE = _MODALS | word_set("had did were didn't can't won't couldn't wouldn't")
# Verbs that only lead up to a remark.
_CARRIERS = word_set("got look looks looked wear wears wore wearing speak speaks spoke")
_PERSONS = word_set("he she they")
_SUBJECTS = _PERSONS | word_set("i you we")
_POSSESSIVES = word_set("his her him their them [them/their]")
_ARTICLES = word_set("a an")
_WRITER = word_set("i me we us my our")
_DETERMINERS = (_ARTICLES | _POSSESSIVES) | word_set("the this these those its my your our")
_GRAMMAR = _OPENERS | _PREPOSITIONS | _AUXILIARIES | _SUBJECTS | _DETERMINERS | _WRITER
_GRAMMAR |= word_set("it there so being having due not never neither no")
# Words that grade a remark, and so go with it.
_DEGREES = word_set(
    """very really quite pretty super so too extremely incredibly rather somewhat fairly kinda bit
    little slight slightly strong thick heavy major total totally absolutely [origin]"""
)
# Words that tell no fact.
_EMPTY = _GRAMMAR | word_set(
    """also just even still only such very really well however anyway besides actually definitely
    honestly obviously clearly either too what probably maybe yes yeah oh ok okay lol"""
)
_NUMBERS = word_set("one two three four five six seven eight nine ten eleven twelve twenty")
_CIRCUMSTANCES = _WRITER | DATES | {"than"}
_OBJECT_STARTS = _DETERMINERS | _WRITER | _NUMBERS | word_set("every all several many")
# After "is" these tell of a place or an event, and not of a quality.
_PARTICULARS = word_set("the my our me us by on off down up in out from missing found lost wet")
# Words that tell none beside a remark, as in "went on maternity leave last year".
_LIGHT = (_DEGREES | DATES | _CARRIERS) | word_set(
    """always often sometimes now soon currently recently again ever all any some much more most lot
    lots way same every each one two three four half time times day days week weeks month months
    year years spring summer autumn fall winter term semester last next ago first class person man
    woman guy lady girl boy teacher professor prof instructor doctor nurse surgeon get gets getting
    go goes went take takes took taking think guess love loved liked used"""
)
# Words that only comment on a remark, as in "an accent that is hard to understand".
_COMMENTS = word_set(
    """hard easy difficult tough impossible understand understandable follow bad fine okay clear
    noticeable shows problem issue mess distracting annoying charming cool cute funny awesome"""
)


def cuts(sentence: str, remarks: Remarks, original: str, role: str | None) -> Remarks:
    """What to cut, in order. Empty if the sentence is nothing but its remarks.

    `sentence` is in plain spelling. It is `original` as scrubbed, with the subject called `role`.
    """
    tokens = list(_TOKEN.finditer(sentence))
    grammar = _Sentence([token[1].lower() for token in tokens], original, role)
    phrases: list[tuple[int, int, str]] = []
    for (first, stop), name in sorted(remarks.items()):
        if found := [at for at, t in enumerate(tokens) if t.start() < stop and first < t.end()]:
            start, end = grammar.phrase(found[0], found[-1] + 1)
            if phrases and _are_joined(grammar.words[phrases[-1][1] : start]):
                earlier, last, name = phrases.pop()
                start, end = min(start, earlier), max(end, last)
            phrases.append((start, end, name))
    gone: dict[int, str] = {}
    for start, end, name in phrases:
        gone = dict.fromkeys(grammar.cut(start, end), name) | gone
    spans: Remarks = {}
    for last, at in pairwise([-1, *sorted(gone)]) if grammar.facts - gone.keys() else ():
        start, name = tokens[at].start(), gone[at]
        if spans and last + 1 == at:
            (start, _), name = spans.popitem()
        spans[start, tokens[at].end()] = name
    return spans


class _Sentence:
    """Words in lower case, and the places of those that may tell a fact."""

    def __init__(self, words: list[str], original: str, role: str | None) -> None:
        self.words = [*words, "."]
        self._stems = _stems(self.words)
        self.facts = {at for at, word in enumerate(words) if not _is_empty(word)}
        self._reworded = set(words).difference(_TOKEN.findall(original.lower()))
        self._role = (role or "").lower().split()
        self._persons = _PERSONS.union(self._role[-1:])

    def phrase(self, start: int, end: int) -> Span:
        """A match without its subject or determiner, and with the words that belong to it."""
        words, start = self.words, self._phrase_start(start, end)
        while start and words[start - 1] in _DEGREES:
            start -= 1
        is_open = words[end - 1] in _PREPOSITIONS and words[end] not in _OPENERS
        if is_open or words[end] == "of":  # "dresses like a teenager", "smells of smoke"
            return start, self._find(end + 1, _GRAMMAR - _DETERMINERS)
        return start, end + (_kinds(words[end - 1]) == {"noun"} == _kinds(words[end]))

    def _phrase_start(self, start: int, end: int) -> int:
        words = self.words
        for at in range(end - 2, start - 1, -1):
            is_subject = words[at] in self._persons or (at == start and "[" in words[at])
            if is_subject or _is_determiner(words, at):
                return at + 1
            leads_up = words[at] in _CARRIERS and words[at - 1] != "to"  # not "nice to look at"
            if leads_up or _is_auxiliary(words[at]) or words[at] in _NEGATIONS:
                return at + 1 + (words[at + 1] == "to" and at + 2 < end)
        if self._is_modifier(end):
            return start
        for at in range(start - 1, max(start - 5, -1), -1):  # "a charming accent"
            if _is_determiner(words, at):
                return at + 1
            if words[at] in _GRAMMAR | _NEGATIONS or words[at].endswith(("s", "n't")):
                break
        return start - (start == 1 and "adjective" in _kinds(words[0]))  # "Nice accent"

    def _is_modifier(self, end: int) -> bool:
        """Whether a phrase describes the noun after it, as in "a young surgeon"."""
        kinds = _kinds(self.words[end - 1]) or {"adjective"}
        return "adjective" in kinds and self.words[end] not in _GRAMMAR

    def cut(self, start: int, end: int) -> range:
        """The words to cut for one phrase. A clause that is only the remark leaves `facts`."""
        words = self.words
        first = next((at for at in range(start, 0, -1) if words[at - 1] in _OPENERS), 0)
        stop = self._find(end, _OPENERS | _SUBJECTS)
        head, tail = words[first:start], words[end:stop]
        is_subject = _is_determiner(words, start - 1) or head[-1:] == ["the"] or not start
        if is_subject and (_GRAMMAR - _DETERMINERS - {"so"}).isdisjoint(head) and _describes(tail):
            stop = self._past_comments(stop, is_described=True)
            self.facts -= set(range(first, stop))
            return self._as_clause(first, start, stop, is_described=True) or range(start, end)

        if head[-1:] in (["a"], ["an"]) and words[end] in _GRAMMAR - {"who"}:
            start -= 1  # a noun goes with its article
        elif words[start] in ("too", "so") and words[end] in ("to", "for") and end > start + 1:
            start += 1  # "too […] to attend" still says that they did not
        if not self._is_bare(head, tail):
            self.facts.update(range(end, stop))
            return range(start, end)
        stop = self._past_comments(stop, is_described=False)
        self.facts -= set(range(first, stop))
        has_number = any(word in _NUMBERS or word.isdigit() for word in head + tail)
        if has_number or _CIRCUMSTANCES.intersection(tail):
            return range(start, end)  # the rest of the sentence may need them
        has_verb = any(_is_auxiliary(word) or word in _CARRIERS for word in head)
        if _is_manner(words[end]):  # "speaks English well"
            end += 1
        elif not has_verb and (_POSSESSIVES.intersection(head) or "'s" in "".join(head)):
            is_aside = words[first - 1] == "despite"  # else a thing among others: "and his shoes"
            return (is_aside and self._as_clause(first, start, stop)) or range(start, end)
        elif not has_verb and self._is_modifier(end) and _told(tail, _DEGREES):  # or a person
            return range(start - (not head and words[first - 1] in ("and", ",")), end)
        return self._as_clause(first, start, stop) or range(start, end)

    def _is_bare(self, head: list[str], tail: list[str]) -> bool:
        """Whether the words around a remark only say whose it is, and when."""
        tail = [word for word in tail if not _is_manner(word)]
        if _told(tail) or any(map(_is_auxiliary, tail)) or (tail and head[-1:] == ["the"]):
            return False  # "the old man did it" and "it was the old man" have no telling word
        verb = next((at for at, word in enumerate(head[:5]) if _is_auxiliary(word)), 0)
        is_reported = any("[" in word or _is_past(word) for word in head[1:verb])
        if not tail and not is_reported and _PERSONS.isdisjoint(_stems(head)):
            head = head[verb:]  # the rest names the person, as in "Professor Lee is old"
        return all(word in self._role or "[" in word for word in _told(head))

    def _past_comments(self, stop: int, is_described: bool) -> int:
        """Past the clauses that only say more of the remark, as "but it is easy to follow" does."""
        after = self._skip(stop, _ADDITIONS | {"that", "which", "though"})
        end = self._find(after, _OPENERS | _PERSONS)
        clause = self.words[after:end]
        refers = is_described or {"that", "which", "it", "its"} & {*_stems(self.words[stop:end])}
        is_comment = refers and _COMMENTS.issuperset(_told(clause)) and _WRITER.isdisjoint(clause)
        goes_on = is_described and _DETERMINERS.isdisjoint(clause) and _describes(["is", *clause])
        is_more = clause and after > stop and ((is_comment and len(clause) > 1) or goes_on)
        return self._past_comments(end, is_described) if is_more else stop

    def _as_clause(self, first: int, start: int, stop: int, is_described: bool = False) -> range:
        """The cut for a clause that is only a remark. Empty if its phrase alone is safer to cut."""
        words, opening, unsure = self.words, first, range(0)
        while opening and words[opening - 1] in _ADDITIONS | _ASIDES | {"even"}:
            opening -= 1
        before, head = {*words[opening:first]}, words[first:start]
        is_last = not any(map(_is_word, words[stop:]))
        if (opening and not before) or {*head[:1]} & (_PREPOSITIONS | {"due"}) - {"as"}:
            return range(first, stop) if is_described and is_last else unsure  # after "if", say
        if is_last:
            return range(opening, stop)

        after = self._skip(stop, _ADDITIONS | {"so"})
        after += words[after] == "that" and "so" in words[start:stop]
        link = words[stop:after]
        rest = words[after : self._find(after + 1, _OPENERS | _SUBJECTS)] or ["."]
        verb = next((at for at in range(first, start) if self._opens_predicate(at)), start)
        is_named = not all(map(_is_empty, words[first:verb]))
        is_item = not is_named and verb == start and _SUBJECTS.isdisjoint(_stems(head))  # of a list
        is_aside = before & _ASIDES and link[:1] not in (["and"], ["but"])
        if is_aside or (is_item and link == [","] and before == {","}):
            has_comma = link[:1] == [","] and (is_aside or _ARTICLES & {*words[first:stop]})
            is_apart = link or rest[0] in _SUBJECTS or opening
            return range(opening, stop + bool(has_comma)) if is_apart and not is_named else unsure
        is_elliptic = rest[-1] in _AUXILIARIES | {"not", "then"}
        refers = not is_described and ("it" in rest or rest[0] in _OPENERS)
        if not link or is_elliptic or refers:
            return unsure  # the rest leans on it: "her accent is fine, but her slides are not"
        if is_described or is_item or _has_subject(rest):
            is_other = is_described and {*self._role}.isdisjoint(_stems(head))
            if is_named and (is_other or _stems(rest)[0] in _SUBJECTS | _POSSESSIVES):
                return unsure  # "the nurse is old but she lifted him"
            return range(opening, stop) if opening else range(first, after)

        # The rest shares this clause's subject, and perhaps its verb.
        if (_NEGATIONS | _MODALS) & {*head} or "n't" in "".join(head) or "so" in link:
            return unsure
        follows_link = not _LINKS.isdisjoint(head)
        if self._opens_with_verb(rest, follows_link):
            is_contracted = any("'" in word for word in head)
            return unsure if is_contracted else range(verb, after)
        shares_verb = rest[0] in _ARTICLES or (follows_link and _is_adjective(rest))
        is_whole = words[start - 1] not in _PREPOSITIONS | _DETERMINERS
        return range(start, after) if shares_verb and is_whole and verb < start else unsure

    def _opens_predicate(self, at: int) -> bool:
        word = self.words[at]
        return _is_auxiliary(word) or word in _CARRIERS or self.words[at - 1] in self._persons

    def _opens_with_verb(self, clause: list[str], follows_link: bool) -> bool:
        """Surely, and not as in "is old and respected" or "is old but take the class"."""
        word, following, *_ = *dropwhile(is_adverb, clause), "", ""
        if _is_past(word) and word not in _AUXILIARIES:
            return not follows_link or following in _OBJECT_STARTS or following.isdigit()
        is_finite = word in self._reworded or word in _FINITE or word.endswith(("s", "sn't"))
        return is_finite and (_is_auxiliary(word) or "verb" in _kinds(word))

    def _find(self, start: int, wanted: Container[str]) -> int:
        """The place of the next of these words, or of the full stop."""
        last = len(self.words) - 1
        return next((at for at in range(start, last) if self._stems[at] in wanted), last)

    def _skip(self, start: int, unwanted: Iterable[str]) -> int:
        return self._find(start, {*self._stems}.difference(unwanted))


def _describes(words: list[str]) -> bool:
    """Whether these only say what something is like, as "can be hard to follow at times" does."""
    verb, *rest = *dropwhile(lambda word: word in _MODALS or is_adverb(word), words), ""
    are_qualities = all(w in _COMMENTS or "adjective" in _kinds(w) for w in _told(rest[:-1]))
    return verb in _LINKS and are_qualities and _PARTICULARS.isdisjoint(rest)


def _has_subject(clause: list[str]) -> bool:
    """Surely, and not as in "the best in town" or "claimed to be a nurse"."""
    if _stems(clause)[0] in _SUBJECTS | {"it", "there"} or "[" in clause[0]:
        return True
    before = [*takewhile(lambda word: not _is_auxiliary(word), clause)]
    is_noun = len(before) == 1 or clause[0] in _DETERMINERS or _kinds(clause[0]) == {"noun"}
    return bool(is_noun and _told(before, _DEGREES) and before != clause and before[-1] != "to")


def _is_adjective(clause: list[str]) -> bool:
    word = next((word for word in clause if word not in _DEGREES | _EMPTY), "")
    has_verb = any(map(_is_auxiliary, clause)) or _DETERMINERS.intersection(clause[1:2])
    return "adjective" in _kinds(word) and not has_verb


def _are_joined(between: list[str]) -> bool:
    """Whether two remarks are one, as in "old and has a slight accent"."""
    joints = {",", "and", "or", "also"}
    joints |= {"is", "are", "has", "have"} if between[:1] == ["and"] else set()
    return (_ARTICLES | _DEGREES | joints).issuperset(between)


def _told(words: Iterable[str], light: Container[str] = _LIGHT) -> list[str]:
    """Those that tell a fact even beside a remark."""
    heavy = (word for word in words if word.removesuffix("'s") not in light)
    return [word for word in heavy if not _is_empty(word) and not _YEAR.match(word)]


def _kinds(word: str) -> set[str]:
    """Its parts of speech. A word of grammar has none."""
    english = dictionary()
    kinds = {"noun": english.nouns, "verb": english.verbs}
    kinds |= {"adjective": english.adjectives, "adverb": english.adverbs}
    return {kind for kind, words in kinds.items() if word in words and word not in _GRAMMAR}


def _is_manner(word: str) -> bool:
    is_derived = word.endswith("ly") and _kinds(word) == {"adverb"}
    return word == "well" or (is_derived and word not in _NEGATIONS)


def _is_past(word: str) -> bool:
    return dictionary().verbs.get(word, word) != word and not word.endswith(("s", "ing"))


def _stems(words: list[str]) -> list[str]:
    return [word.partition("'")[0] for word in words]


def _is_auxiliary(word: str) -> bool:
    return word in _AUXILIARIES or word.endswith(("'re", "'ve", "'d", "'ll", "n't"))


def _is_determiner(words: list[str], at: int) -> bool:
    if words[at] in _ARTICLES:
        return words[at + 1] not in ("bit", "little")
    return words[at] in _POSSESSIVES or (words[at].endswith("'s") and words[at] not in _AUXILIARIES)


def _is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "["


def _is_empty(word: str) -> bool:
    return not _is_word(word) or word in _EMPTY or _is_auxiliary(word)
