"""The words of one text in plain spelling, and what stands between them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, compress

from anyascii import anyascii

from skfairsum._core.runtime import cached_property
from skfairsum.scrub.gendered import SHORT_TITLES
from skfairsum.scrub.lexicon import english_words
from skfairsum.text.lines import wraps
from skfairsum.text.rewriting import Edit

# "[NAME]" is a name that someone masked, and "(s)he" is one word.
WORD = r"(?:\w+(?:(?<=\b[sS])/[hH][eE]\b)?|\[[A-Z]+\]|\([sS]\)[hH][eE]\b)(?:'\w+)?"
MASKED_NAME = "[name]"
# The same, and faster, for a text in ASCII with no "s/he".
_ASCII = re.compile(r"([A-Za-z0-9_\[](?:(?<!\[)[A-Za-z0-9_]*+|[A-Z]++\])(?:'[A-Za-z0-9_]++)?+)")
_EITHER = re.compile(r"[/)][hH]")
_OPENS = re.compile(r"[.!?\n|•。]|[\u2600-\u27bf\U0001f000-\U0001faff]")
_BLANKS = [""] * 8
_MOST_WORDS = 100_000  # that a vocabulary remembers
_QUOTE = re.compile(
    r"""["'](?<!\w.)(?:(?<=")\S[^"\n]{0,300}"|(?<=')\w[^'\n]{0,60}'(?!\w))(?<! .)"""
)
_HIDDEN_HYPHEN = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe](?<=[^\W\d].)\n?(?=[^\W\d])")
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa", "đ": "dj"})

# The words at which a recognizer has work: a set of stems, or a test of a word as it is written.
Trigger = frozenset[str] | Callable[[str], object]


def hidden_hyphens(text: str) -> list[Edit]:
    """Deletions of the control characters that text copied from a PDF has inside its words."""
    if text.replace("\n", "").isprintable():
        return []
    return [Edit(*match.span(), "") for match in _HIDDEN_HYPHEN.finditer(text)]


def bare(word: str) -> str:
    """A lower-case word without special letters or a possessive ending."""
    word = word.removesuffix("'s")
    return word if word.isascii() else anyascii(word).lower()


@lru_cache(maxsize=4096)
def spellings(word: str) -> set[str]:
    """ "Müller" is typed as "Muller" or "Mueller", and "O'Neil" as "ONeil"."""
    found = {bare(word)}
    if not word.isascii():
        found.add(bare(unicodedata.normalize("NFC", word).translate(_DIGRAPHS)))
    return found | {spelling.replace("'", "") for spelling in found}


def is_odd(written: str) -> bool:
    """Whether a word has an apostrophe or a special letter."""
    return "'" in written or not written.isascii()


def is_unknown(written: str) -> bool:
    return written.lower().partition("'")[0] not in english_words()


class Vocabulary(dict[str, tuple[Trigger, ...]]):
    """Each word met so far, as it is written, with those of `triggers` that it fires."""

    def __init__(self, triggers: frozenset[Trigger] = frozenset(), word: str = WORD) -> None:
        triggers |= {is_odd, is_unknown}
        self.word, self.is_usual = re.compile(f"({word})"), word == WORD
        self._tests = [trigger for trigger in triggers if callable(trigger)]
        self._sets: dict[str, list[Trigger]] = {}
        for trigger in triggers:
            for stem in () if callable(trigger) else trigger:
                self._sets.setdefault(stem, []).append(trigger)

    def __missing__(self, written: str) -> tuple[Trigger, ...]:
        if len(self) > _MOST_WORDS:
            self.clear()
        sets = self._sets.get(written.lower().partition("'")[0], ())
        self[written] = entry = (*sets, *[test for test in self._tests if test(written)])
        return entry


shared_vocabulary = lru_cache(maxsize=4)(Vocabulary)


class Tokens:
    """Parallel lists with an item for each word. A word's index in them is its "place".

    `written` has the words as they are, `words` in lower case, and `stems` without an ending such
    as "'s". Blanks pad the lists, so that a look past either end finds no word.
    """

    def __init__(self, text: str, vocabulary: Vocabulary | None = None) -> None:
        vocabulary = shared_vocabulary() if vocabulary is None else vocabulary
        may_pair = ("/" in text or ")" in text) and _EITHER.search(text)
        is_simple = text.isascii() and vocabulary.is_usual and not may_pair
        pieces = (_ASCII if is_simple else vocabulary.word).split(text)
        edges = [*accumulate(map(len, pieces))]
        self.text, self.count = text, len(pieces) // 2
        self.starts, self.ends = edges[::2], edges[1::2]
        self.gaps = pieces[::2] + _BLANKS  # before each word
        self.written = pieces[1::2] + _BLANKS
        self.words = self.stems = " ".join(self.written).lower().split(" ")  # quicker all at once
        self.fired: dict[Trigger, list[int]] = {}
        fired = [*map(vocabulary.__getitem__, pieces[1::2])]
        for at in compress(range(self.count), fired):
            for trigger in fired[at]:
                self.fired.setdefault(trigger, []).append(at)
        if is_odd in self.fired:
            self.stems = self.words.copy()
            for at in self.fired[is_odd]:
                self.stems[at] = self.words[at].partition("'")[0]
        # Quotes around a whole line come from a spreadsheet, and quote nobody.
        self.quotes: list[tuple[int, int]] = []
        for quote in _QUOTE.finditer(text) if '"' in text or " '" in text else ():
            start, end = quote.span()
            if (text[start - 1 : start] + text[end : end + 1]).strip("\n"):
                self.quotes.append((start, end))

    def follows(self, at: int) -> bool:
        """Whether only a space or a line wrap parts a word from the one before."""
        if (gap := self.gaps[at]) == " ":
            return 0 < at < self.count
        is_break = "\n" in gap and gap.strip(" ") == "\n" and 0 < at < self.count
        return is_break and self.ends[at - 1] + gap.index("\n") in self._wraps

    def before(self, at: int) -> str:
        """The word before, if nothing parts the two."""
        gap = self.gaps[at]
        return self.words[at - 1] if gap == " " or ("\n" in gap and self.follows(at)) else ""

    def after(self, at: int) -> str:
        """The word after, if nothing parts the two."""
        gap = self.gaps[at + 1]
        return self.words[at + 1] if gap == " " or ("\n" in gap and self.follows(at + 1)) else ""

    def opens_sentence(self, at: int) -> bool:
        gap = self.gaps[at]
        return at == 0 or (gap != " " and bool(_OPENS.search(gap)) and not self.follows(at))

    def within(self, start: int, end: int) -> range:
        """The words that a span of the text touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end, hi=self.count))

    def places(self, trigger: Trigger) -> Sequence[int]:
        """Where one of the vocabulary's triggers fires."""
        return self.fired.get(trigger, ())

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
    def in_lower_case(self) -> set[str]:
        return {*filter(str.islower, self.written)}

    @cached_property
    def _wraps(self) -> set[int]:
        return wraps(self.text)
