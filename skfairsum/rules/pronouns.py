"""Whether pronouns and titles predict the group, so that the texts need a scrubber."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.stats import hypergeom

from skfairsum._core.targets import Labels

_MASCULINE = r"(?:^|\PL)(?i:he|him|his|himself|mr|sir)\b"
# "Miss" is a title only before a name, or its mask: not in "Miss a class and you fail".
_FEMININE = r"(?:^|\PL)(?:(?i:she|her|hers|herself|mrs|ms|madam)\b|Miss\.? [A-Z\[])"
_SIGNIFICANCE = 0.05
_LEAST_GAIN = 1 / 3  # of the wrong guesses of a group that its cue must save
_LEAST_SHARE = 0.01  # of a group's texts that must have its cue


def pronouns_tell(texts: Sequence[str], groups: Labels) -> bool:
    """Whether texts with mostly masculine or mostly feminine words are clearly one group's."""
    if len(groups.names) < 2:
        return False
    known = np.flatnonzero(groups.known)
    encoded = [texts[row].encode(errors="replace") for row in known.tolist()]
    strings = pa.array(encoded, pa.large_string())
    male, female = (pc.count_substring_regex(strings, cue) for cue in (_MASCULINE, _FEMININE))
    leanings = np.sign(male.to_numpy() - female.to_numpy())
    table = np.zeros((3, len(groups.names)))
    np.add.at(table, (leanings + 1, groups.codes[known]), 1)
    with_cue, sizes = table[::2], table.sum(axis=0)
    n_cued, usual = with_cue.sum(axis=1, keepdims=True), sizes / len(known)
    gain = (with_cue / np.maximum(n_cued, 1) - usual) / (1 - usual)
    luck = hypergeom.sf(with_cue - 1, len(known), sizes, n_cued)  # Fisher's exact test
    is_common = with_cue >= _LEAST_SHARE * sizes
    return bool(((luck < _SIGNIFICANCE) & (gain >= _LEAST_GAIN) & is_common).any())
