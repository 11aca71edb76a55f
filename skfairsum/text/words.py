"""The one count of words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from skfairsum.text.spelling import plain

# In scripts written without spaces each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[^\\W{UNSPACED}]+|[{UNSPACED}]")
_SHAPES = b"\0" + bytes(ord("w" if WORD.match(chr(code)) else " ") for code in range(1, 256))


def count_words(texts: Sequence[str]) -> np.ndarray:
    return count_plain_words([*map(plain, texts)])


def count_plain_words(texts: list[str]) -> np.ndarray:
    """`count_words` of texts in plain spelling. In ASCII the words need not be made."""
    shapes = "\0 ".join(["", *texts]).encode("ascii", "replace").translate(_SHAPES)
    counts = np.fromiter(map(bytes.count, shapes.split(b"\0")[1:], repeat(b" w")), np.intp)
    for number in np.flatnonzero(~np.fromiter(map(str.isascii, texts), bool)):
        counts[number] = len(WORD.findall(texts[number]))
    return counts


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
