"""How sentences hang together: in parts, and by leaning on the one before."""

from __future__ import annotations

import re

_PART_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029|]")
_BULLET = re.compile(r"[•▪●◦‣]")
_LEANING = re.compile(
    r"\W*(?:but|however|otherwise|other than that|that said|that being said|therefore|yet|thus|"
    r"hence|nevertheless|nonetheless|instead|on the other hand|as a result|even so)\b",
    re.IGNORECASE,
)


def opens_part(gap: str, sentence: str) -> bool:
    """Whether a sentence, after this gap, starts another voice or item."""
    return bool(_PART_BREAK.search(gap) or _BULLET.match(sentence))


def leans(sentence: str) -> bool:
    """Whether a sentence misleads without the one before it."""
    return bool(_LEANING.match(sentence))
