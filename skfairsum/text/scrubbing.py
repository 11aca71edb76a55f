"""Replace or delete gendered words and names in one text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from skfairsum._core.lazy import cached_property
from skfairsum.text import gendered
from skfairsum.text.rewriting import Edit, Rewriting

_TOKEN = re.compile(r"(?:\[[A-Z]+\]|\w+)(?:['’]\w+)?")  # "[NAME]" is a name that someone masked
_SENTENCE_START = re.compile(r"(?:^|[.!?\n|][\"')\]”’]*\s*)[\s\"'(\[“‘*•-]*$")
_CLAUSE_END = re.compile(
    r" *(?:[.!?;\r\n]|$)|,? +but\b|(?P<and> +and\b)|(?P<comma>, *(?!who)[a-z])", re.IGNORECASE
)
_ARTICLE = re.compile(r"\b(an?)(\s+)$", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[ \t]+(\w+)")
_NAME_GAP = re.compile(r"[ \t]*\r?\n?[ \t]*|-")
_PARTICLES = frozenset(("de", "del", "della", "di", "da", "van", "von", "der", "la", "le", "bin"))
_SHORT_TITLES = frozenset(("mr", "mrs", "ms", "mx", "dr", "prof"))
# These are also everyday words, in lower case.
_ONLY_CAPITALISED = frozenset(("miss", "dame", "doctor"))
_NOT_NAMES = (ENGLISH_STOP_WORDS - {"bill"}) | gendered.AFTER_AN_OBJECT | {"does", "did"}
_MAX_NAME_WORDS = 4


class _Token(NamedTuple):
    start: int
    end: int
    text: str
    word: str  # lower-case, without a possessive ending
    ending: str


class _Edit(NamedTuple):
    start: int
    end: int
    neutral: str


@dataclass(frozen=True)
class Scrubber:
    """`words` maps lower-case words and phrases to their stand-ins; "" deletes."""

    words: Mapping[str, str]
    titles: frozenset[str]
    delete: bool

    def __call__(self, text: str, name: str = "") -> Rewriting:
        return _apply(text, list(_Reading(self, text, name).edits()), self.delete)

    @cached_property
    def phrases(self) -> dict[str, list[tuple[list[str], str]]]:
        """The entries of several words, longest first, by their first word."""
        found: dict[str, list[tuple[list[str], str]]] = {}
        for phrase in sorted(self.words, key=len, reverse=True):
            if len(parts := _TOKEN.findall(phrase)) > 1:
                found.setdefault(parts[0], []).append((parts, self.words[phrase]))
        return found


def normal(word: str) -> str:
    return word.lower().replace("’", "'")


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))


class _Reading:
    """One pass over a text's words."""

    def __init__(self, scrubber: Scrubber, text: str, name: str) -> None:
        self.scrubber, self.text = scrubber, text
        self.tokens = [self._token(match) for match in _TOKEN.finditer(text)]
        parts = {_unaccented(normal(part)) for part in _TOKEN.findall(name) if len(part) > 1}
        self.own_name = parts - gendered.TITLES - gendered.PROFESSIONAL_TITLES

    def _token(self, match: re.Match[str]) -> _Token:
        word = normal(match[0])
        if word.endswith("'s") and word not in self.scrubber.words:
            return _Token(*match.span(), match[0], word[:-2], match[0][-2:])
        return _Token(*match.span(), match[0], word, "")

    def edits(self) -> Iterator[_Edit]:
        scrubber, resume = self.scrubber, 0
        openers = {*scrubber.words, *scrubber.titles, *scrubber.phrases}
        for at, token in enumerate(self.tokens):
            if at < resume or not (self.own_name or token.word in openers):
                continue
            if found := self._name(at) or self._phrase(at) or self._word(at):
                resume, neutral = found
                if neutral == "person" and (spare := self._spare_words(at)):
                    yield from (_Edit(word.start, word.end, "") for word in spare)
                    continue
                last = self.tokens[resume - 1]
                end = last.end + (last.word in ("mr", "mrs", "ms") and self._char(last.end) == ".")
                neutral = self._cased(neutral + last.ending, token, end) if neutral else ""
                yield _Edit(token.start, end, neutral)

    def _name(self, at: int) -> tuple[int, str] | None:
        """A title with the name after it, or the row's own name."""
        start = at
        while self._is_title(start) and (start == at or self._joined(start)):
            start += 1
        end = start
        while end < len(self.tokens) and (end == at or self._joined(end)):
            guessed = start > at and end - start < _MAX_NAME_WORDS and self._is_name(at, start, end)
            if not (guessed or self._is_own_name(end) or (end > at and self._leads_to_name(end))):
                break
            end += 1
            if self.tokens[end - 1].ending:
                break
        return (end, gendered.PERSON) if end > start else None

    def _is_title(self, at: int) -> bool:
        if at >= len(self.tokens) or (token := self.tokens[at]).word not in self.scrubber.titles:
            return False
        if token.word in _ONLY_CAPITALISED and not token.text.istitle():
            return False
        before = self.tokens[at - 1].word if at and self._gap(at) == " " else ""
        if token.word == "ms":  # not "20 ms" or "MS Word"
            return not before.isdigit() and (token.text != "MS" or self._char(token.end) == ".")
        is_noun = token.word in gendered.PROFESSIONAL_TITLES - {"dr"}
        return not token.ending and not (is_noun and before in gendered.BEFORE_A_COMMON_NOUN)

    def _is_name(self, title: int, first: int, at: int) -> bool:
        """Whether a word after a title looks like part of a name."""
        token, previous = self.tokens[at], self.tokens[at - 1]
        if len(token.word) == 1 and token.text[0].isupper():
            return token.word not in "ai" or self._char(token.end) == "."
        if token.word in _NOT_NAMES or token.word in self.scrubber.words or "'" in token.word[2:]:
            # "Mr. King" is a name, though "king" is on the list.
            is_listed_noun = token.word in ("king", "prince", "queen", "guy")
            return at == first and is_listed_noun
        if at > first and len(previous.word) == 1 and self._gap(at).strip() == ".":
            return token.text[0].isupper()
        if token.text.istitle() or (token.text[0].isupper() and not token.text.isupper()):
            # In "a fine prof. Grades fairly" the full stop ends a sentence.
            return not (at == first and self.tokens[title].text == "prof" and "." in self._gap(at))
        if token.text.startswith("["):
            return True
        # With no capitals to go by, only the word after an unmistakable title is a name.
        is_certain = previous.word in _SHORT_TITLES - {"prof"}
        return at == first and token.word.isalpha() and (is_certain or token.text.isupper())

    def _is_own_name(self, at: int) -> bool:
        token = self.tokens[at]
        if _unaccented(token.word) not in self.own_name:
            return False
        return token.word not in _NOT_NAMES or not token.text.islower()  # Will, but not "will"

    def _leads_to_name(self, at: int) -> bool:
        """An initial or a particle inside a name, as in "Ana M. de Souza"."""
        token = self.tokens[at]
        if at + 1 == len(self.tokens) or not self._joined(at + 1):
            return False
        if token.word in _PARTICLES:
            return self.tokens[at + 1].text[0].isupper() or self._leads_to_name(at + 1)
        return len(token.text) == 1 and token.text.isupper() and self._is_own_name(at + 1)

    def _joined(self, at: int) -> bool:
        """Whether a word can continue the name before it."""
        gap, previous = self._gap(at), self.tokens[at - 1]
        is_short = len(previous.word) == 1 or previous.word in _SHORT_TITLES
        if "\n" in gap and previous.word not in self.scrubber.titles:
            return False
        return bool(_NAME_GAP.fullmatch(gap.removeprefix(".") if is_short else gap))

    def _phrase(self, at: int) -> tuple[int, str] | None:
        for parts, neutral in self.scrubber.phrases.get(self.tokens[at].word, ()):
            if [token.word for token in self.tokens[at : at + len(parts)]] == parts:
                return at + len(parts), neutral
        return None

    def _word(self, at: int) -> tuple[int, str] | None:
        words, token = self.scrubber.words, self.tokens[at]
        if token.word not in words or (token.word == "ms" and not self._is_title(at)):
            return None
        neutral, end = words[token.word], at + 1
        for step, joint in ((1, ["/"]), (2, ["or"])):  # "he/she" and "his or her" are one word
            if (other := at + step) < len(self.tokens):
                between = self.text[token.end : self.tokens[other].start].lower().split()
                if between == joint and words.get(self.tokens[other].word) == neutral:
                    end = other + 1
        if token.word in gendered.OBJECT_OR_POSSESSIVE and neutral == "them":
            if end == len(self.tokens) or self._gap(end).strip(' \t\r\n"“'):
                neutral = "theirs" if token.word in ("his", "hers") else "them"
            elif self.tokens[end].word not in gendered.AFTER_AN_OBJECT:
                neutral = "their"
        return end, neutral

    def _spare_words(self, at: int) -> list[_Token]:
        """The article and the noun of "is a nice guy", where the adjectives can stand alone.

        People say "a great guy" far more often than "a great lady", so "a great person" would
        still point to a man.
        """
        tokens, first = self.tokens, at
        if tokens[at].ending or not (after := _CLAUSE_END.match(self.text, tokens[at].end)):
            return []
        if not at or self._gap(at) != " " or tokens[at - 1].word not in gendered.TRAITS:
            return []
        while first and self._gap(first) in (" ", ", "):
            if tokens[first - 1].word not in gendered.IN_A_LIST_OF_TRAITS:
                break
            first -= 1
        has_article = first > 0 and tokens[first - 1].word in ("a", "an")
        first -= has_article
        verb = normal(tokens[first - 1].ending or tokens[first - 1].word) if first else ""
        # "Nice guy, but slow" is a remark; in "A nice guy and a dog came" the noun is the subject.
        may_be_subject = after["and"] or (after["comma"] and has_article)
        is_remark = self._opens_sentence(tokens[first]) and not may_be_subject
        is_spare = is_remark or (has_article and verb in gendered.COPULAS)
        if not is_spare or any(token.word in self.scrubber.words for token in tokens[first:at]):
            return []
        return [*tokens[first : first + has_article], tokens[at]]

    def _opens_sentence(self, token: _Token) -> bool:
        return bool(_SENTENCE_START.search(self.text, max(token.start - 8, 0), token.start))

    def _cased(self, neutral: str, first: _Token, end: int) -> str:
        if first.text.isupper() and self.text[first.start : end].isupper():
            return neutral.upper()
        opens = self._opens_sentence(first)
        return _capitalized(neutral) if opens and first.text[0].isupper() else neutral

    def _gap(self, at: int) -> str:
        return self.text[self.tokens[at - 1].end : self.tokens[at].start]

    def _char(self, position: int) -> str:
        return self.text[position : position + 1]


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _apply(text: str, edits: Sequence[_Edit], delete: bool) -> Rewriting:
    """The text with its edits made, and with no telltale gaps or articles left behind."""
    parts, position, capitalize_next = [""], 0, False
    sources = [(0, 0)]
    for start, end, neutral in [*edits, _Edit(len(text), len(text), "")]:
        if between := text[position:start]:
            parts.append(_capitalized(between) if capitalize_next else between)
            sources.append((position, start))
            capitalize_next = False
        position = end
        if start == end:
            break
        if neutral and not delete:
            parts[-1] = _with_article_for(neutral, parts[-1])
            parts.append(_capitalized(neutral) if capitalize_next else neutral)
            sources.append((start, end))
            capitalize_next = False
            continue
        if following := _NEXT_WORD.match(text, position):
            parts[-1] = _with_article_for(following[1], parts[-1])
        opens = bool(_SENTENCE_START.search(parts[-1][-8:]))
        capitalize_next |= opens and text[start].isupper()
        while text[position : position + 1] in (" ", "\t") or (
            opens and text[position : position + 1] == ","
        ):
            position += 1
        if not opens and not _TOKEN.match(text, position) and text[position : position + 1] != "(":
            parts[-1] = parts[-1].rstrip(" \t")
            if text[position : position + 1] not in ".,;:!?)]\r\n" and position > end:
                position -= 1  # the space before a dash or a quote stays
    made, position = [], 0
    for part, (start, end) in zip([*parts, ""], [*sources, (len(text), len(text))], strict=True):
        if start > position:
            made.append(Edit(position, start, "", not text[position - 1 : position].isalnum()))
        if part != text[start:end]:
            made.append(Edit(start, end, part))
        position = end
    return Rewriting(text, text).edited(made)


def _with_article_for(word: str, before: str) -> str:
    if not (match := _ARTICLE.search(before, max(len(before) - 6, 0))):
        return before
    ending = ("N" if word.isupper() else "n") if word[0].lower() in "aeiou" else ""
    return before[: match.start()] + match[1][0] + ending + match[2]
