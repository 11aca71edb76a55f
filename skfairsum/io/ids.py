"""Find a subject in a second table, which a spreadsheet may have saved."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable

_LEADING_ZEROS = re.compile(r"^0+(?=\d+$)")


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
