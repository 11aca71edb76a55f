"""The one count of words."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

# In scripts written without spaces each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[^\\W{UNSPACED}]+|[{UNSPACED}]")


def count_words(texts: Sequence[str]) -> np.ndarray:
    return np.fromiter((len(WORD.findall(text)) for text in texts), np.intp, len(texts))
