"""Count words, in the same way for lengths, scores and reports."""

import re
from collections.abc import Sequence

import numpy as np

from skfairsum.text.spelling import plain

# In scripts written without spaces each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[^\\W{UNSPACED}]+|[{UNSPACED}]")
_IS_IN_WORD = bytes(bool(WORD.match(chr(code))) for code in range(256))


def count_words(texts: Sequence[str]) -> np.ndarray:
    return count_plain_words([*map(plain, texts)])


def count_plain_words(texts: list[str]) -> np.ndarray:
    """`count_words` of texts in plain spelling. ASCII texts are counted on their bytes."""
    joined = " ".join(["", *texts, ""]).encode("ascii", "replace")
    in_word = np.frombuffer(joined.translate(_IS_IN_WORD), bool)
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 1
    counts = np.add.reduceat(in_word[1:] > in_word[:-1], np.cumsum(sizes) - sizes, dtype=np.intp)
    for number in np.flatnonzero(~np.fromiter(map(str.isascii, texts), bool)):
        counts[number] = len(WORD.findall(texts[number]))
    return counts


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
