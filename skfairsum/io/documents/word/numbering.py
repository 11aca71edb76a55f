"""The numbers that Word gives to list items, headings and notes. The file holds only the rules."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from roman_numerals import OutOfRangeError, RomanNumeral

from skfairsum.io.documents.symbols import BOXES, PLAIN_BOXES
from skfairsum.io.documents.word.markup import W, find, value

_DEPTHS = range(9)


class Numbering:
    """Counts the items of each list, so it must be given the paragraphs in order."""

    def __init__(self, part: Any) -> None:
        schemes = {own.get(W + "abstractNumId"): own for own in part.iter(W + "abstractNum")}
        styled = {value(own, "styleLink"): own for own in schemes.values()}
        self._lists: dict[str, tuple[Any, Any]] = {}
        for own in part.iter(W + "num"):
            if (scheme := schemes.get(value(own, "abstractNumId"))) is not None:
                scheme = styled.get(value(scheme, "numStyleLink") or "", scheme)
                self._lists[own.get(W + "numId")] = own, scheme
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)  # by scheme and depth
        self._restarted: set[Any] = set()

    def label(self, sources: Iterable[Any]) -> str:
        """What opens a paragraph, such as "2.1." or a tick box. Other bullets are not read.

        `sources` are the paragraph and then its styles.
        """
        given = [own for source in sources if (own := find(source, "pPr/numPr")) is not None]
        name, depth = (
            next(filter(None, (value(own, key) for own in given)), "0") for key in ("numId", "ilvl")
        )
        if name not in self._lists or (level := self._level(name, int(depth))) is None:
            return ""
        counts = self._count(name, int(depth))
        pattern = (value(level, "lvlText") or "").translate(PLAIN_BOXES)
        if value(level, "numFmt") == "bullet":
            return pattern if pattern in BOXES else ""

        def number(place: re.Match[str]) -> str:
            outer = self._level(name, at := int(place[1]) - 1)
            is_plain = outer is None or find(level, "isLgl") is not None
            return numeral(counts.get(at, 1), None if is_plain else value(outer, "numFmt"))

        return re.sub("%([1-9])", number, pattern).strip()

    def _level(self, name: str, depth: int) -> Any:
        own, scheme = self._lists[name]
        changed = own.find(f"{W}lvlOverride/{W}lvl[@{W}ilvl='{depth}']")
        return scheme.find(f"{W}lvl[@{W}ilvl='{depth}']") if changed is None else changed

    def _count(self, name: str, depth: int) -> dict[int, int]:
        """Lists of one scheme go on from each other, unless one says where it starts."""
        own, scheme = self._lists[name]
        counts = self._counts[scheme]
        for at in _DEPTHS:
            if (level := self._level(name, at)) is None:
                continue
            restart = own.find(f"{W}lvlOverride[@{W}ilvl='{at}']/{W}startOverride")
            start = int((value(level, "start") or 0) if restart is None else restart.get(W + "val"))
            if at < depth:
                counts.setdefault(at, start)
            elif at == depth:
                is_new = at not in counts or not (restart is None or restart in self._restarted)
                counts[at] = start if is_new else counts[at] + 1
                self._restarted.add(restart)
            elif depth < int(value(level, "lvlRestart") or at):
                counts.pop(at, None)
        return counts


def numeral(number: int, style: str | None) -> str:
    """The number in one of Word's styles. Those of other scripts are given in digits."""
    text = f"{number:02}" if style == "decimalZero" else str(number)
    if style in ("lowerLetter", "upperLetter") and 0 < number <= 780:  # "aa" follows "z"
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style in ("lowerRoman", "upperRoman"):
        with suppress(OutOfRangeError):
            text = RomanNumeral(number).to_lowercase()
    return "" if style == "none" else text.upper() if "upper" in (style or "") else text
