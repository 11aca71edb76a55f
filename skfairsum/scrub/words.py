"""Replace or delete pronouns, titles, gendered nouns and the user's own words."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from skfairsum._core.runtime import cached_property
from skfairsum.scrub import english, gendered, masks, nouns, pronouns, they, titles
from skfairsum.scrub.entities import Entity
from skfairsum.scrub.mending import capitalized
from skfairsum.scrub.referents import SINGULAR
from skfairsum.scrub.spans import PERSON, POSSIBLE, Span
from skfairsum.scrub.tokens import WORD, Tokens
from skfairsum.text.findings import Action, Finding
from skfairsum.text.spelling import plain_line

_REPLACE = Action.REPLACE
_USUAL = {"he", "she", "he's", "she's", "hes", "shes", "him", "his", "her"}
_GAPS = {" ", ", ", ". ", ".", "! ", "!"}  # that join no pair, as "/" does
_EITHER = "[them/their]"
_SHORT_QUOTE = 3  # words


def normal(entry: str) -> str:
    """An entry of a user's word list, as it is looked up."""
    return plain_line(entry).lower().strip(" .")


class _Phrase(NamedTuple):
    lead: int  # how many marks come before its first word
    pattern: re.Pattern[str]
    neutral: str


@dataclass(frozen=True)
class WordList:
    """`words` maps words and phrases, as `normal` gives them, to their stand-ins; "" deletes."""

    words: Mapping[str, str]
    listed: frozenset[str]  # by the user, who wants them gone in every sense
    titles: frozenset[str]
    delete: bool
    role: str | None = None  # what the subject is called, in the mode "role"

    @cached_property
    def token(self) -> str:
        """A word, or an entry that has none, such as an emoji."""
        symbols = [entry for entry in self.listed if entry and not re.search(WORD, entry)]
        return "|".join([WORD, *map(re.escape, sorted(symbols, reverse=True))])

    @cached_property
    def phrases(self) -> dict[str, list[_Phrase]]:
        """The entries of several words or with marks, longest first, by their first stem."""
        found: dict[str, list[_Phrase]] = {}
        for entry in sorted(self.listed, key=len, reverse=True):
            if (first := re.search(self.token, entry)) and first[0] != entry:
                source = r"[ \n-]".join(map(re.escape, re.split(r"(?<=\w)[ -](?=\w)", entry)))
                last_stop = r"(?:\.(?= (?-i:[a-z])))?" if "." in entry else ""  # of "Ph.D."
                pattern = re.compile(rf"{source}(?!(?<=\w)\w){last_stop}", re.IGNORECASE)
                phrase = _Phrase(first.start(), pattern, self.words[entry])
                found.setdefault(first[0].partition("'")[0], []).append(phrase)
        return found

    @cached_property
    def usual(self) -> frozenset[str]:
        """The pronouns, as they are written, that no setting of the user's touches."""
        words = () if self.delete or self.listed else self.words.keys() & _USUAL
        return frozenset(form for word in words for form in (word, word.capitalize()))

    @cached_property
    def openers(self) -> frozenset[str]:
        return frozenset({*(word.partition("'")[0] for word in self.words), *self.phrases})


class Words:
    """The listed words in one text. At the `foreign` places, English words mean nothing."""

    def __init__(self, listing: WordList, tokens: Tokens, foreign: Collection[int]) -> None:
        self.listing, self.tokens, self.foreign = listing, tokens, foreign
        self.places = tokens.places(listing.openers)
        self.referents: Mapping[int, Entity | str] = {}  # of pronouns that cannot be "they"

    @cached_property
    def letters(self) -> dict[int, str]:
        return nouns.letters(self.tokens, self.places)

    def changes(self, taken: Collection[int] = ()) -> list[Finding]:
        """For all the words but those at the places `taken`."""
        found: list[Finding] = []
        done, tokens, usual, role = 0, self.tokens, self.listing.usual, self.listing.role
        special = {*self.foreign, *self.referents}
        for quote in tokens.quotes if role else ():
            special.update(tokens.within(*quote))
        for at in self.places:
            start, written, word = tokens.starts[at], tokens.written[at], tokens.words[at]
            if start < done or at in taken:
                continue
            is_alone = tokens.gaps[at + 1] in _GAPS and tokens.words[at + 1] not in ("and", "or")
            if not (is_alone and written in usual) or at in special:
                for change in self._changes(at):
                    found.append(change)
                    done = done if change.kind == "verb" else change.end
                continue
            # Most pronouns need none of the tests in `_changes`.
            if word in gendered.OBJECT_OR_POSSESSIVE:
                if role and pronouns.is_twofold(tokens, at):
                    found += self._changes(at)
                    continue
                new = pronouns.object_or_possessive(tokens, at, at)
            else:
                new = they.pronoun(tokens, at) if role else self.listing.words[word]
            new = new if written == word else new.capitalize()
            found.append(Finding(start, tokens.ends[at], "pronoun", _REPLACE, new))
            if role and word in they.SUBJECTS:
                found += self._verbs(at, at)
        return found

    def _verbs(self, first: int, last: int) -> list[Finding]:
        tokens, found = self.tokens, []
        for verb, plural in they.agreeing(tokens, first, last):
            if not (written := tokens.written[verb]).islower():
                plural = plural.upper() if written.isupper() else capitalized(plural)
            found.append(Finding(tokens.starts[verb], tokens.ends[verb], "verb", _REPLACE, plural))
        return found

    def _changes(self, at: int) -> list[Finding]:
        tokens, words = self.tokens, self.listing.words
        for lead, pattern, neutral in self.listing.phrases.get(tokens.stems[at], ()):
            if found := pattern.match(tokens.text, max(tokens.starts[at] - lead, 0)):
                return [self._in_case(at, *found.span(), neutral, "word")]
        word = tokens.words[at] if tokens.words[at] in words else tokens.stems[at]
        if word not in words or (at in self.foreign and word in gendered.ROLE_WORDS):
            return []
        if word == "ms" and not titles.is_title(tokens, at):
            return []
        may_pair = tokens.gaps[at + 1] != " " or tokens.words[at + 1] in ("and", "or")
        last = self._last_of_pair(at, word) if may_pair else at
        if words[word] != gendered.ROLE_WORDS.get(word):
            return [self._replaced(at, last, word, words[word], "word")]
        if 0 < self._quoted(at) <= _SHORT_QUOTE and word not in self.listing.listed:
            if word not in gendered.PRONOUNS:  # the word itself is the fact, so it stays
                return []
            if self._quoted(at) == last + 1 - at:
                start, end = tokens.starts[at], tokens.ends[last]
                return [Finding(start, end, "pronoun", Action.MASK, "[pronoun]")]
        if word in gendered.NOUNS:
            return self._noun(at, last, word)
        if word in gendered.PRONOUNS:
            return self._pronoun(at, last, word)
        if last > at and self.listing.role is not None and tokens.before(at) == "dear":
            return [Finding(tokens.starts[at], tokens.ends[last], "title", _REPLACE, "reader")]
        return self._spare(at) or [self._replaced(at, last, word, words[word], "title")]

    def for_a_name(self, span: Span) -> Finding:
        """ "This person", or nothing in "my teacher Ana"."""
        tokens, (end, ending) = self.tokens, masks.possessive(self.tokens, span)
        at = tokens.within(span.start, end).start
        has_job = tokens.before(at) in english.ROLES
        has_job &= tokens.before(at - 1) in english.DETERMINERS
        is_spare = has_job and not ending and not tokens.text.startswith("'s", end)
        new = "" if is_spare else gendered.PERSON + ending
        return self._in_case(at, span.start, end, new, PERSON)

    def _in_case(self, at: int, start: int, end: int, neutral: str, kind: str) -> Finding:
        """A stand-in has its word's case, but the capitals of a name or of "HIV" tell nothing."""
        tokens = self.tokens
        if not neutral or self.listing.delete:
            end += 2 * (tokens.text[end : end + 2].lower() == "'s")
            return Finding(start, end, kind, _REPLACE)
        if tokens.written[at].islower() or neutral == _EITHER:
            return Finding(start, end, kind, _REPLACE, neutral)
        is_name = kind == PERSON or tokens.words[at] in self.listing.titles
        is_added = not is_name and kind == "word" and tokens.stems[at] not in gendered.NEUTRAL_WORDS
        is_plain = not (is_name or is_added)
        if tokens.text[start:end].isupper() and (not is_added or tokens.is_in_one_case(at)):
            neutral = neutral.upper()
        elif tokens.written[at][0].isupper() and (is_plain or tokens.opens_sentence(at)):
            neutral = capitalized(neutral)
        return Finding(start, end, kind, _REPLACE, neutral)

    def _pronoun(self, at: int, last: int, word: str) -> list[Finding]:
        tokens, neutral = self.tokens, self.listing.words[word]
        if tokens.written[at].isupper() and pronouns.is_a_code(tokens, at):
            return []
        is_joined = tokens.words[at + 1] == "and" or tokens.gaps[at + 1] == " & "
        if last == at and is_joined and (both := pronouns.two_people(tokens, at)):
            last, neutral = at + 2 - (tokens.gaps[at + 1] == " & "), both
        elif word in gendered.OBJECT_OR_POSSESSIVE:
            neutral = pronouns.object_or_possessive(tokens, at, last)
            if self.listing.role and word != "hers" and pronouns.is_twofold(tokens, at):
                neutral = _EITHER
        elif word.endswith("'d") and they.means_had(tokens, last):
            neutral = f"{gendered.PERSON} had"
        referent, verbs = self.referents.get(at) if last == at else None, []
        if referent and referent != SINGULAR:
            return [self._referent(at, word, neutral)]
        if self.listing.role and word in they.SUBJECTS:
            neutral = they.pronoun(tokens, last) if word == tokens.words[at] else "they"
            verbs = self._verbs(at, last)
        found = self._replaced(at, last, word, neutral, "pronoun")
        is_marked = referent and word == tokens.words[at]
        return [found._replace(new=found.new + SINGULAR) if is_marked else found, *verbs]

    def _referent(self, at: int, word: str, neutral: str) -> Finding:
        """A person's stand-in for a pronoun. It is singular, so the verbs stay as they are."""
        tokens, referent = self.tokens, self.referents[at]
        start, end = tokens.starts[at], tokens.starts[at] + len(word)
        ending = "'s" if neutral in ("their", "theirs") else neutral.partition(gendered.PERSON)[2]
        if neutral == _EITHER:
            ending = "('s)"
        if word in they.SUBJECTS and word.endswith("s"):
            ending = " has" if they.means_has(tokens, at) else " is"
        if isinstance(referent, str):
            return Finding(start, end, "pronoun", Action.MASK, f"[someone {referent}]{ending}")
        new = masks.stand_in(referent, self.listing.role or "") + ending
        found = self._in_case(at, start, end, new, "pronoun")
        if new.startswith("["):
            found = found._replace(action=Action.MASK, new=new)
        return found._replace(score=POSSIBLE, entity=referent.label, uncertain=True)

    def _quoted(self, at: int) -> int:
        """How many words a word's quotation has. 0 outside one, and where no person will read."""
        if self.listing.role is None or not self.tokens.quotes:
            return 0
        return len(self.tokens.quote_at(self.tokens.starts[at]) or ())

    def _noun(self, at: int, last: int, word: str) -> list[Finding]:
        tokens, listing = self.tokens, self.listing
        neutral = listing.words[word]
        is_pair = last > at and neutral in gendered.PAIRS and tokens.after(at) == "and"
        neutral = gendered.PAIRS[neutral] if is_pair else neutral
        if listing.role is not None and last == at:
            neutral += self.letters.get(at, "")
        if listing.role is not None and nouns.is_used_as_a_name(tokens, at):
            return [self._replaced(at, last, word, f"the {neutral}", PERSON)._replace(kind="noun")]
        if is_pair:
            return [self._replaced(at, last, word, neutral, "noun")]
        if listing.role is not None and (apt := nouns.for_readers(tokens, at)) is not None:
            return [self._replaced(at, last, word, apt and apt + self.letters.get(at, ""), "noun")]
        if word not in listing.listed:
            if word in gendered.UNMARKED and last == at and neutral == word:
                return []
            if nouns.carries_meaning(tokens, at):
                return []
            if listing.role is not None and nouns.is_the_point(tokens, at):
                return []
            if listing.delete and neutral in gendered.UNMARKED:  # as its twin stays
                start, written = tokens.starts[at], tokens.written[at]
                new = neutral.upper() if written.isupper() else written[0] + neutral[1:]
                return [Finding(start, start + len(word), "noun", _REPLACE, new)]
        neutral = nouns.idiom(tokens, at) or neutral
        return self._spare(at) or [self._replaced(at, last, word, neutral, "noun")]

    def _spare(self, at: int) -> list[Finding]:
        tokens, spare = self.tokens, () if self._quoted(at) else nouns.spare_words(self.tokens, at)
        return [Finding(tokens.starts[n], tokens.ends[n], "noun", _REPLACE) for n in spare]

    def _replaced(self, at: int, last: int, word: str, neutral: str, kind: str) -> Finding:
        tokens, start = self.tokens, self.tokens.starts[at]
        end = titles.end_of(tokens, last) if word == tokens.words[at] else start + len(word)
        return self._in_case(at, start, end, neutral, kind)

    def _last_of_pair(self, at: int, word: str) -> int:
        """Pairs such as "he/she", "his or her" and "mother and father" are one word."""
        tokens, words = self.tokens, self.listing.words
        joint = tokens.after(at)
        if joint == "or" or (joint == "and" and words[word] in gendered.PAIRS):
            other, is_joined = at + 2, tokens.follows(at + 2)
        else:
            other, is_joined = at + 1, tokens.gaps[at + 1].strip(" ") == "/"
        is_alike = word == tokens.words[at] and words.get(tokens.words[other]) == words[word]
        return other if is_joined and is_alike else at
