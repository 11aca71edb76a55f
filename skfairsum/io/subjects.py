"""Merge the rows about one subject, and refuse what would merge two people or split one."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, filterfalse, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from anyascii import anyascii

from skfairsum._core.guards import refuse
from skfairsum._core.validation import count, listing
from skfairsum._core.warn import warn
from skfairsum.io.ids import rounded_among
from skfairsum.io.tables.values import (
    MergedDown,
    as_text,
    as_texts,
    first_spellings,
    is_blank,
    is_missing,
    label_key,
)
from skfairsum.scrub import lexicon, titles
from skfairsum.scrub.known import parsed

_log = logging.getLogger(__name__)

_GAP = "\n\n"  # a lone line break could be read as a wrap within one sentence
_PLACEHOLDER = re.compile(
    r"n\.?[an]|none|nobody|no (?:name|id|one)|unknown(?: \w+)?|unk|un(?:assigned|named|specified)"
    r"|anon(?:ymous)?|tb[acd]|to be \w+|not \w+|missing|blank|(?:the )?staff|others?|various"
    r"|multiple|several|vacant|x{3,}|\W+"
)
_NUMERIC_PLACEHOLDER = re.compile(r"0+|9{3,}|-\d+")
_YEAR = re.compile(r"(?:\D+[ _-])?(?:19|20)\d\d(?:[ _-]\w+)?")
_LETTERS_ONLY = re.compile(r"(?:[^\W\d]|[ ,.'’\u0300-\u036f-])+")


@dataclass(frozen=True, eq=False)
class Subjects:
    """Which rows belong together. Methods take a value for each row, and give one per subject."""

    rows: np.ndarray  # each row's number in the user's file
    numbers: np.ndarray  # each row's subject, counted from 0 as they first appear

    @classmethod
    def named_in(cls, cells: pd.Series) -> Self:
        """Names that differ only in case or spaces are one. A row with none stands alone."""
        texts = as_texts(cells)
        known = {text: None if is_missing(text) else label_key(text) for text in set(texts)}
        keys = np.array([known[text] or place for place, text in enumerate(texts)], object)
        return cls(cells.index.to_numpy(), pd.factorize(keys)[0])

    @classmethod
    def one_per_row(cls, rows: pd.Index) -> Self:
        return cls(rows.to_numpy(), np.arange(len(rows)))

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def places(self) -> list[list[int]]:
        """Each subject's rows, by position."""
        places: list[list[int]] = [[] for _ in range(self.numbers.max(initial=-1) + 1)]
        for place, number in enumerate(self.numbers.tolist()):
            places[number].append(place)
        return places

    @property
    def first_rows(self) -> np.ndarray:
        return self.rows[[places[0] for places in self.places]]

    def texts(self, columns: pd.DataFrame) -> Iterator[tuple[str, list[tuple[int, int, str]]]]:
        """Each subject's filled cells as one text, and the start, row and column of each in it."""
        table, rows = {name: as_texts(columns[name]) for name in columns}, self.rows.tolist()
        for places in self.places:
            own = [
                (column[place], rows[place], name)
                for place in places
                for name, column in table.items()
                if column[place].strip() and not self._repeats(column, place)
            ]
            parts = [text.strip() if len(own) > 1 else str(text) for text, _, _ in own]
            starts = accumulate((len(part) + len(_GAP) for part in parts), initial=0)
            cells = [(at, row, name) for (_, row, name), at in zip(own, starts, strict=False)]
            yield _GAP.join(parts), cells

    def _repeats(self, column: list[str], place: int) -> bool:
        """Whether the subject has this cell already, from the row above."""
        is_merged = isinstance(column[place], MergedDown)
        return is_merged and place > 0 and self.numbers[place - 1] == self.numbers[place]

    def first(self, cells: Any) -> list[Any]:
        firsts = (own[0] for own in self._split(cells))
        return [cell.strip() if isinstance(cell, str) else cell for cell in firsts]

    def distinct(self, cells: Any) -> list[list[Any]]:
        """The different values, blank ones aside, as they are first spelled."""
        return [first_spellings(filterfalse(is_blank, own)) for own in self._split(cells)]

    def listed(self, cells: Any) -> list[Any]:
        """The one value as it is, even if blank, or the different ones joined by semicolons."""
        pairs = zip(self.distinct(cells), self._split(cells), strict=True)
        found = (filled or every[:1] for filled, every in pairs)
        return [own[0] if len(own) == 1 else "; ".join(map(as_text, own)) for own in found]

    def names(self, cells: Any) -> list[str]:
        """The different spellings of each one's name, joined by semicolons."""
        return ["; ".join(filterfalse(is_missing, own)) for own in self.distinct(cells)]

    def labels(self, cells: Any) -> np.ndarray:
        """What a report calls each subject."""
        pairs = zip(self.first(cells), self.first_rows, strict=True)
        return np.array([f"row {r}" if is_missing(n) else as_text(n) for n, r in pairs], object)

    def mean(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean of the numbers that are not NaN, and how many those are."""
        by_subject = pd.Series(numbers, dtype=float).groupby(self.numbers)
        return by_subject.mean().to_numpy(), by_subject.count().to_numpy()

    def _split(self, cells: Any) -> Iterator[list[Any]]:
        every = list(cells)
        return ([every[place] for place in places] for places in self.places)


def check_subjects(subjects: Subjects, cells: pd.Series, names: Sequence[str]) -> None:
    """`cells` is the subjects' column, and `names` has each row's name, or ""."""
    every, own_names = as_texts(cells), subjects.distinct(names)
    ids = [every[places[0]].strip() for places in subjects.places]
    known = [number for number, one in enumerate(ids) if not is_missing(one)]

    def listed(numbers: Sequence[int]) -> str:
        rows = subjects.rows[[at for number in numbers[:3] for at in subjects.places[number]]]
        return f"{cells.name} {listing((ids[n] for n in numbers), 3)} (row {listing(rows, 6)})"

    if rounded := [known[at] for at in rounded_among([ids[number] for number in known])]:
        refuse(
            "rounded ids",
            f"A spreadsheet seems to have rounded the {listed(rounded)}, so people would be merged "
            "or split. Export the file again, with that column as text.",
        )
    if mixed := [n for n in known if not _are_one_person(own_names[n])]:
        refuse(
            "an id with two names",
            f"There is more than one name for the {listed(mixed)}: {listing(own_names[mixed[0]])}. "
            "Give each person their own id, or write one person's name alike in each row.",
        )
    keys = {label_key(ids[number]): number for number in known}
    vague = [
        number
        for key, number in keys.items()
        if len(subjects.places[number]) > 1
        and _is_placeholder(key, keys)
        and all(_PLACEHOLDER.fullmatch(label_key(name)) for name in own_names[number])
    ]
    if vague:
        refuse(
            "a placeholder as a subject",
            f"The {listed(vague)} may stand for several people, who would be merged. Fill in the "
            "real ones, or empty those cells, so that each row stands alone.",
        )
    for twins in _alike({number: _bare(ids[number]) for number in known}):
        if _are_one_person([name for number in twins for name in own_names[number]]):
            refuse(
                "a subject in two spellings",
                f"The {listed(twins)} may be one person, who would be split. Write it alike in "
                "each row.",
            )
    namesakes = _alike({n: _bare(own[0]) for n, own in enumerate(own_names) if own})
    for numbers in namesakes:
        if 0 < sum(is_missing(ids[number]) for number in numbers) < len(numbers):
            refuse(
                "rows with no subject",
                f"The {listed(numbers)} have one name, so the person would be split. Fill in the "
                f"{cells.name}.",
            )
    if namesakes := [numbers for numbers in namesakes if not is_missing(ids[numbers[0]])]:
        _log.info(
            f"Kept apart as namesakes: the {listed(namesakes[0])}, who have one name "
            f"({count(len(namesakes), 'such name')} in all). If it is one person, give one id."
        )
    _check_blanks(subjects, [is_missing(one) for one in ids], str(cells.name))


def _check_blanks(subjects: Subjects, is_blank: list[bool], column: str) -> None:
    if not any(is_blank):
        return
    rows = f"row {listing(subjects.first_rows[is_blank], 5)}"
    n_blocks = sum(blank > before for before, blank in pairwise(is_blank))
    is_once_each = len(subjects) == len(subjects.rows) and not is_blank[0]
    if is_once_each and n_blocks > max(1, is_blank.count(False) / 2):
        refuse(
            "rows with no subject",
            f"The {column} seems to stand only in each person's first row, so the rows below it "
            f"would be split from them ({rows}). Fill the column down.",
        )
    else:
        warn(f"Rows with no {column} could not be merged, and stand alone ({rows}).")


def check_folders(folders: pd.Series, files: pd.Series) -> None:
    """A folder of documents stands for a person only if no year or department is in its path."""
    paths = list(filter(None, dict.fromkeys(folders)))
    if nested := [path for path in paths if "/" in path]:
        refuse(
            "nested folders",
            f"The folders are nested ({listing(nested, 3)}), so a whole path is neither one person "
            "nor a name. In place of folder, name the level that is the person: folder_1 for the "
            "outermost, folder_2 for the next.",
        )
    elif paths and (
        all(map(_YEAR.fullmatch, paths))
        or (2 * sum(map(_is_topic, paths)) > len(paths) and are_names(files))
    ):
        refuse(
            "folders that are no people",
            f"The folders seem to be years or departments ({listing(paths, 3)}), so different "
            "people would be merged. If the files are named after people, use file in place of "
            "folder.",
        )


def _is_topic(folder: str) -> bool:
    words = re.findall(r"\w+", folder.lower())
    return lexicon.english_words().issuperset(words) and not all(map(lexicon.is_a_name, words))


def are_names(subjects: Iterable[str], at_a_guess: bool = False) -> bool:
    """Whether most of the subjects are people's names. `at_a_guess` takes any word for one."""
    given = {subject for subject in subjects if not is_missing(subject)}
    worded = [one for one in given if _LETTERS_ONLY.fullmatch(one) and len(one) > 2]
    return 2 * (len(worded) if at_a_guess else sum(map(_is_full_name, worded))) > len(given)


def _is_full_name(subject: str) -> bool:
    words = re.findall(r"[a-z][a-z']+|\b[a-z]\.", anyascii(subject).lower())
    return len(words) > 1 and (
        not lexicon.english_words().issuperset(words)
        or not lexicon.listed("common-given-names").isdisjoint(words)
    )


def _is_placeholder(key: str, keys: dict[str, int]) -> bool:
    if _NUMERIC_PLACEHOLDER.fullmatch(key):  # unless the ids count through it
        return not any(str(int(key) + step).zfill(len(key)) in keys for step in (-1, 1))
    return bool(_PLACEHOLDER.fullmatch(key))


def _are_one_person(names: Sequence[str]) -> bool:
    """As "Tessa Quill", "Quill, Tess" and "Dr. T. Quill" are."""
    return len(names) < 2 or any(all(_shortens(one, full) for one in names) for full in names)


def _shortens(short: str, full: str) -> bool:
    own, other = parsed(short), parsed(full)
    initials = {*other.initials, *(name[0] for name in own.parts & other.nicknames)}
    return own.parts <= other.parts | other.nicknames and set(own.initials) <= initials


def _bare(subject: str) -> tuple[str, ...]:
    """Without accents, separators and leading zeros; a name also without its titles and order."""
    words = re.findall(r"[a-z]+|\d+|[^\s\w.,'-]|^-", anyascii(subject).lower().replace("'", ""))
    if any(map(str.isdigit, words)):
        return tuple(word.lstrip("0") for word in words)
    # Other scripts lose too much in ASCII: two Chinese names can come out alike.
    is_latin = max(subject, default="") < "\u0370" or max(subject) == "’"
    named = sorted(word for word in words if word not in titles.ALL)
    return tuple(named) if is_latin and named else (label_key(subject),)


def _alike(spellings: dict[int, tuple[str, ...]]) -> list[list[int]]:
    numbers = defaultdict(list)
    for number, spelling in spellings.items():
        numbers[spelling].append(number)
    return [own for own in numbers.values() if len(own) > 1]
