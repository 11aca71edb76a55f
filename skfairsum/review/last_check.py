"""The last step: no name or id that we were told stays in what is handed on.

In text it is masked. Where a kept cell or a file's name gives a subject away, the run is refused.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from anyascii import anyascii

from skfairsum._core.guards import refuse
from skfairsum._core.validation import listing
from skfairsum.io.tables.values import as_text, is_missing
from skfairsum.review.result import Result, sources_of
from skfairsum.review.wording import replaced
from skfairsum.scrub import lexicon, titles
from skfairsum.scrub.known import KnownNames, parsed

KEY_ADVICE = "--key gives each subject a code and shuffles the order"

_TOKEN = re.compile(r"[^\W_]+")
_OUR_MASK = re.compile(r"\[(?:Person|Place|Organization|Name)(?: \d+)?\]")
# Shorter numbers are counts, years and rooms as often as ids.
_FEWEST_DIGITS, _FEWEST_OWN_DIGITS = 5, 3


class LastCheck:
    """`ids` are the subjects that a key hides."""

    def __init__(self, names: Iterable[str], ids: Iterable[Any] = ()) -> None:
        self.names = KnownNames(filter(None, names))
        self._ids = _Ids(ids, _FEWEST_DIGITS)
        self._is_coded = bool(self._ids.given)
        self.forced_columns: set[str] = set()  # which the user wants whatever they show
        self.n_masked = 0

    def masked(self, text: Any, subject: Any = None) -> Any:
        """The text of that subject, without names or ids. What is not text stays as it is."""
        if not isinstance(text, str):
            return text
        if self.names.names:
            ours = [mask.span() for mask in _OUR_MASK.finditer(text)]
            found = self.names.find(text.replace("_", " "))
            left = [(a, b) for a, b in found if not any(c < a and b < d for c, d in ours)]
            text = self._replaced(text, left, "[name]")
        if self._is_coded:
            text = self._replaced(text, self._ids.find(text), "[id]")
            text = self._replaced(text, self._own_id(subject).find(text), "[id]")
        return text

    def check_file_name(self, path: Path) -> None:
        if any(self.masked(stem) != stem for stem in (path.stem, path.stem.title())):
            refuse(
                "a name in the file's name",
                f"The file name {path.name} holds a subject's name or id. Choose another.",
            )

    def check_cells(self, result: Result, subject_column: str | None) -> None:
        """Refuse cells that would stand beside a text, and say whom it is about."""
        if not self.names.names and not self._is_coded:
            return
        rows, doubtful = defaultdict(list), defaultdict(list)
        for source, name in zip(sources_of(result), result.names, strict=True):
            shown = {("--keep", column): cell for column, cell in source.details.items()}
            shown["--cite", ""] = " ".join({cell.citation for cell in source.cells})
            if not self._is_coded:
                shown["--subject", subject_column or ""] = source.subject
            for place, cell in shown.items():
                text = "" if isinstance(cell, float) else as_text(cell)
                if text and (_holds_name(text, name) or any(self._ids.find(text))):
                    rows[place].append(source.row)
                elif text and any(self._own_id(source.subject).find(text)):
                    doubtful[place].append(source.row)
        # A short id can agree with a year or a room by chance, but not in most rows.
        rows |= {place: own for place, own in doubtful.items() if 2 * len(own) > len(result.texts)}
        for (flag, column), own in rows.items():
            mend = KEY_ADVICE if flag == "--subject" else "Leave that column out"
            refuse(
                "a name or id beside its text",
                f"{f'{flag} {column}'.strip()} would put the person's name or id in the copy "
                f"(row {listing(own, 5)}). {mend}.",
            )
            self.forced_columns.add(column)

    def _own_id(self, subject: Any) -> "_Ids":
        return _Ids([subject] * self._is_coded, _FEWEST_OWN_DIGITS)

    def _replaced(self, text: str, spans: Iterable[tuple[int, int]], mask: str) -> str:
        self.n_masked += len(spans := list(spans))
        return replaced(text, spans, mask)


class _Ids:
    """Finds ids whatever their case and separators: CHEM-17 also as "chem 17" and "Chem17"."""

    def __init__(self, ids: Iterable[Any], fewest_digits: int) -> None:
        self.given = [_TOKEN.findall(as_text(one).lower()) for one in ids if not is_missing(one)]
        whole = set(map("".join, self.given))
        # People leave out the prefix and the zeros of E0020417.
        numbers = {number.lstrip("0") for one in whole for number in re.findall(r"\d+", one)}
        self._known = {number for number in numbers if len(number) >= _FEWEST_DIGITS} | {
            one
            for one in whole
            if len(one) >= (fewest_digits if one.isdigit() else 2 + one.isalpha())
            and not (one.isalpha() and one in lexicon.english_words())
        }
        self._most_tokens = 1 + max(map(len, self.given), default=0)
        self._starts = {one[:n] for one in self._known for n in range(1, len(one) + 1)}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        tokens, done = list(_TOKEN.finditer(text)) if self._known else [], 0
        for at, first in enumerate(tokens):
            if first[0].lower() in self._starts:
                for last in reversed(tokens[at : at + self._most_tokens]):
                    if first.start() >= done and self._is_id(text[first.start() : last.end()]):
                        yield first.start(), (done := last.end())

    def _is_id(self, written: str) -> bool:
        whole = "".join(_TOKEN.findall(written)).lower()
        # "a 10" is no A10, and "3.14159" is not 314159.
        is_loose = re.search(r"[\W_]{2}", written) or (len(whole) < 5 and " " in written)
        is_amount = (
            re.fullmatch(r"\d+[.,]\d+", written) and _TOKEN.findall(written) not in self.given
        )
        return whole in self._known and not is_loose and not is_amount


def _holds_name(cell: str, name: str) -> bool:
    """Any word of the name tells, also with more letters glued on, as in tquill@uni.example."""
    parts = parsed(name).parts
    words = _words(cell) if parts else []
    if words and {*parts, *_words(name)}.difference(titles.ALL).issuperset(words):
        return True
    return any(
        word == part or (len(part) > 3 and part in word and word not in lexicon.english_words())
        for word in words
        for part in parts
        if len(part) > 2  # shorter ones agree by chance
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", anyascii(text).lower().replace("'", ""))
