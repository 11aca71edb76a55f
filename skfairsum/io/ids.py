"""Ids after a spreadsheet has opened and saved them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

_LEADING_ZEROS = re.compile(r"^0+(?=\d+$)")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?")
_EXACT_DIGITS = 15  # a spreadsheet writes zeros for the rest
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_TYPED_DATE = re.compile(rf"(?:\d{{1,4}}|{_MONTH})(?:[-/.: ]*{_MONTH}|[-/.: ]+\d{{1,4}}|\d\d?)+")
_SAVED_DATE = re.compile(rf"\d+([-/.:])\d+\1\d+.*|\d+[-. ]+{_MONTH}.*|{_MONTH}[- ]\d\d")


def pair_up(wanted: Iterable[str], listed: Collection[str]) -> dict[str, str]:
    """The listed label key for each wanted one that has its match.

    A spreadsheet turns 00123 into 123. Such ids match where neither could be another's.
    """
    wanted = set(wanted)
    pairs = {key: key for key in wanted if key in listed}
    spare = [key for key in listed if key not in wanted]
    by_number = {_number(key): key for key in spare}
    n_spare, n_wanted = Counter(map(_number, spare)), Counter(map(_number, wanted - pairs.keys()))
    for key in wanted - pairs.keys():
        number = _number(key)
        if n_spare[number] == n_wanted[number] == 1 and number in (key, by_number[number]):
            pairs[key] = by_number[number]
    return pairs


def _number(key: str) -> str:
    return _LEADING_ZEROS.sub("", key)


def rounded_among(ids: Sequence[str]) -> list[int]:
    """The positions of the ids that have lost digits: 1.2E+15, or long ones that all end in 0."""
    long = [at for at, one in enumerate(ids) if one.isdecimal() and len(one) > _EXACT_DIGITS]
    are_cut = not any(ids[at][_EXACT_DIGITS:].strip("0") for at in long)
    scientific = [at for at, one in enumerate(ids) if _SCIENTIFIC.fullmatch(one)]
    return scientific + long if are_cut else scientific


def retyped(new: Collection[str], old: Collection[str]) -> Iterator[tuple[str, str]]:
    """Pairs of label keys of which a spreadsheet may have made the one from the other."""
    yield from _made_from(old, new)
    yield from ((saved, typed) for typed, saved in _made_from(new, old))


def _made_from(saved: Collection[str], typed: Collection[str]) -> Iterator[tuple[str, str]]:
    numbers = {_value(key): key for key in typed if _NUMBER.fullmatch(key)}
    dates = defaultdict(list)
    for key in filter(_TYPED_DATE.fullmatch, typed):
        dates[max(_date_parts(key))].append(key)
    for key in saved:
        if _SCIENTIFIC.fullmatch(key):
            digits = len(re.sub(r"^\d[.,]?|e.*", "", key))
            shown = f"{_value(key):.{digits}e}"
            found = [one for value, one in numbers.items() if f"{value:.{digits}e}" == shown]
        elif _NUMBER.fullmatch(key):
            is_saved = not re.search(r"^0\d|[.,]\d*0$", key) and not key[_EXACT_DIGITS:].strip("0")
            found = [numbers[_value(key)]] if is_saved and _value(key) in numbers else []
        elif _SAVED_DATE.fullmatch(key):
            parts = _date_parts(key)
            alike = (one for part in parts for one in dates[part] if _date_parts(one) <= parts)
            found = [one for one in alike if not one.isdigit() and _shape(one) != _shape(key)]
        elif re.search("[?\ufffd]", key):  # for a letter that the file's encoding lacked
            with_wildcards = re.compile(re.sub(r"\\\?|\ufffd", ".", re.escape(key)))
            found = list(filter(with_wildcards.match, typed))
        else:
            found = []
        yield from ((one, key) for one in found)


def _value(key: str) -> float:
    """The number to the digits that a spreadsheet keeps."""
    if key.isdecimal():
        key = key[:_EXACT_DIGITS].ljust(len(key), "0")
    return float(key.replace(",", "."))


def _date_parts(key: str) -> set[int]:
    months = {_MONTHS.index(name[:3]) + 1 for name in re.findall(_MONTH, key)}
    return months | {int(number[-2:]) for number in re.findall(r"\d+", key)}


def _shape(key: str) -> str:
    return re.sub(r"\d+", "0", re.sub(_MONTH, "m", key))
