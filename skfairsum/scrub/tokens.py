"""The words of one text in plain spelling, and what stands between them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Set as AbstractSet
from itertools import accumulate, compress

from anyascii import anyascii

from skfairsum._core.runtime import cached_property
from skfairsum.scrub.english import GRAMMAR
from skfairsum.scrub.gendered import SHORT_TITLES
from skfairsum.text.lines import wraps
from skfairsum.text.rewriting import Edit

# "[NAME]" is a name that someone masked, and "(s)he" is one word.
WORD = r"(?:\w+(?:(?<=\b[sS])/[hH][eE]\b)?|\[[A-Z]+\]|\([sS]\)[hH][eE]\b)(?:'\w+)?"
MASKED_NAME = "[name]"
_ANY = re.compile(f"({WORD})")
# The same, and faster, for a text with no "s/he".
_SIMPLE = re.compile(r"([\w\[](?:(?<=\w)\w*+|[A-Z]++\])(?:'\w++)?)")
_EITHER = re.compile(r"[/)][hH]")
_IN_A_WORD = re.compile(r"'(?=\w)")
_OPENS = re.compile(r"[.!?\n|•。]|[\u2600-\u27bf\U0001f000-\U0001faff]")
_CONTRACTIONS = frozenset(word for word in GRAMMAR if "'" in word)
_BLANKS = [""] * 8
_QUOTE = re.compile(
    r"""["'](?<!\w.)(?:(?<=")\S[^"\n]{0,300}"|(?<=')\w[^'\n]{0,60}'(?!\w))(?<! .)"""
)
_HIDDEN_HYPHEN = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe](?<=[^\W\d].)\n?(?=[^\W\d])")
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa", "đ": "dj"})


def hidden_hyphens(text: str) -> list[Edit]:
    """Deletions of the control characters that text copied from a PDF has inside its words."""
    found = () if text.replace("\n", "").isprintable() else _HIDDEN_HYPHEN.finditer(text)
    return [Edit(*match.span(), "") for match in found]


def bare(word: str) -> str:
    """A lower-case word without special letters or a possessive ending."""
    word = word.removesuffix("'s")
    return word if word.isascii() else anyascii(word).lower()


def spellings(word: str) -> set[str]:
    """ "Müller" is typed as "Muller" or "Mueller", and "O'Neil" as "ONeil"."""
    found = {bare(word)}
    if not word.isascii():
        found.add(bare(unicodedata.normalize("NFC", word).translate(_DIGRAPHS)))
    return found | {spelling.replace("'", "") for spelling in found}


class Tokens:
    """Parallel lists with an item for each word. A word's index in them is its "place".

    `written` has the words as they are, `words` in lower case, and `stems` without an ending such
    as "'s". Blanks pad the lists, so that a look past either end finds no word.
    """

    def __init__(self, text: str, word: re.Pattern[str] = _ANY) -> None:
        if word == _ANY and not _EITHER.search(text):
            word = _SIMPLE
        pieces = word.split(text)
        edges = [*accumulate(map(len, pieces))]
        self.text, self.count = text, len(pieces) // 2
        self.starts, self.ends = edges[::2], edges[1::2]
        self.gaps = pieces[::2] + _BLANKS  # before each word
        self.written = pieces[1::2] + _BLANKS
        self.words = " ".join(self.written).lower().split(" ")  # quicker than one by one
        self.vocabulary = set(self.words)
        self.stems = self.words.copy()
        for mark in _IN_A_WORD.finditer(text) if "'" in text else ():
            at = bisect_right(self.ends, mark.start())
            self.stems[at] = stem = self.words[at].partition("'")[0]
            self.vocabulary.add(stem)
        # Quotes around a whole line come from a spreadsheet, and quote nobody.
        found = [m.span() for m in _QUOTE.finditer(text)] if '"' in text or " '" in text else []
        self.quotes = [(a, b) for a, b in found if (text[a - 1 : a] + text[b : b + 1]).strip("\n")]

    def follows(self, at: int) -> bool:
        """Whether only a space or a line wrap parts a word from the one before."""
        if not 0 < at < self.count:
            return False
        gap = self.gaps[at]
        if gap == " ":
            return True
        return gap.strip(" ") == "\n" and self.ends[at - 1] + gap.index("\n") in self._wraps

    def before(self, at: int) -> str:
        """The word before, if nothing parts the two."""
        return self.words[at - 1] if self.follows(at) else ""

    def after(self, at: int) -> str:
        """The word after, if nothing parts the two."""
        return self.words[at + 1] if self.follows(at + 1) else ""

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or (bool(_OPENS.search(self.gaps[at])) and not self.follows(at))

    def within(self, start: int, end: int) -> range:
        """The words that a span of the text touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end, hi=self.count))

    def places(self, stems: AbstractSet[str]) -> list[int]:
        """Where the words with these stems are."""
        if not (present := self.vocabulary & stems):
            return []
        return [*compress(range(self.count), map(present.__contains__, self.stems))]

    def bare_end(self, at: int) -> int:
        """Where a word ends, without a possessive "'s"."""
        return self.ends[at] - 2 * self.words[at].endswith("'s")

    def quote_at(self, position: int) -> range | None:
        """The words of the quotation that holds a position in the text, if any."""
        at = bisect_left(self.quotes, (position, 0)) - 1
        return self.within(*self.quotes[at]) if at >= 0 and position < self.quotes[at][1] else None

    def is_in_a_heading(self, at: int) -> bool:
        """Whether a word beside this one has a capital that no sentence's start explains."""
        has_before = self.follows(at) and not self.opens_sentence(at - 1)
        beside = [at - 1] * has_before + [at + 1] * self.follows(at + 1)
        return any(self.has_capital(n) and len(self.stems[n]) > 1 for n in beside)

    def has_capital(self, at: int) -> bool:
        """Whether a word starts with a capital, and is not all capitals."""
        written = self.written[at].removesuffix("'s")
        return written[:1].isupper() and not written.isupper()

    def is_in_one_case(self, at: int) -> bool:
        """Whether a word's line has no capitals, or nothing else, so that case tells nothing."""
        start = self.starts[at]
        before, after = self.text[max(start - 500, 0) : start], self.text[start : start + 500]
        line = before.rpartition("\n")[2] + after.partition("\n")[0]
        return line.islower() or line.isupper()

    def surely_opens(self, at: int) -> bool:
        """`opens_sentence`, but not after a title or an initial, nor within an address."""
        if (gap := self.gaps[at]) in (" ", ".") or at == 0:
            return at == 0
        is_short = len(self.words[at - 1]) == 1 or self.words[at - 1] in SHORT_TITLES
        return self.opens_sentence(at) and not (is_short and gap == ". ")

    @cached_property
    def odd_words(self) -> list[str]:
        """Those with an apostrophe or a special letter, but for everyday ones such as "it's"."""
        odd = (w for w in self.vocabulary - _CONTRACTIONS if "'" in w or not w.isascii())
        return [*odd] if "'" in self.text or not self.text.isascii() else []

    @cached_property
    def in_lower_case(self) -> set[str]:
        return {*filter(str.islower, self.written)}

    @cached_property
    def _wraps(self) -> set[int]:
        return wraps(self.text)
