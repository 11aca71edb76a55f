"""Whether a hyphen at the end of a line belongs to the word, or only to the layout."""

import re

from skfairsum.text.words import word_set

_LETTERS = r"[^\W\d_]+"
_HYPHENS = "-‐"
_PREFIXES = word_set("anti co cross ex mid non post pre self semi well")
_SUFFIXES = word_set("able age ally ant ate er ers est ful ing ion ions ism ist less ly ness ship")
_CONJUNCTIONS = word_set("and or to")  # as in "first- and second-year"


class Hyphens:
    """Goes by how the document spells the word elsewhere, and then by the dictionary."""

    def __init__(self, text: str) -> None:
        text = text.lower().replace("‐", "-")
        self._words = set(re.findall(_LETTERS, text))
        self._pairs = set(re.findall(rf"\b(?=({_LETTERS}-{_LETTERS}))", text))

    def ending(self, line: str, below: str) -> str:
        """The line, ending as it must for the one below to follow it."""
        if line[-1] == "\xad":
            return line[:-1]
        if line[-1] not in _HYPHENS + "–—/" or line[-2:-1] in ("", " ", "-"):
            return line + " "
        left = re.search(rf"({_LETTERS})[{_HYPHENS}]$", line[-50:])
        right = re.match(_LETTERS, below)
        if not left or not right:
            return line
        if self._is_one_word(left[1], right[0]):
            return line[:-1]
        return line + " " * (right[0] in _CONJUNCTIONS and below[right.end() :][:1] == " ")

    def _is_one_word(self, left: str, right: str) -> bool:
        from skfairsum.scrub.lexicon import english_words

        is_capitalised = right[0].isupper() and not (left + right).isupper()
        left, right = left.lower(), right.lower()
        if f"{left}-{right}" in self._pairs:
            return False
        if left + right in self._words:
            return True
        words = english_words()
        if is_capitalised or left + right in words:
            return not is_capitalised
        if right in _SUFFIXES:
            return True
        is_whole = right in words and (len(right) > 2 or right in ("in", "on", "up", "to", "of"))
        return not (len(left) == 1 or (is_whole and (left in words or left in _PREFIXES)))
