"""Find where a paragraph or bullet starts, and sentences that depend on the one before."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skfairsum.text.lines import full_lines
from skfairsum.text.spelling import plain, plain_line, respelled
from skfairsum.text.stops import BULLETS

# Words that turn against the sentence before, or draw their conclusion from it. "Also" and "So"
# are left out: they are common, and what follows them is true on its own.
_LEANING = (
    r"(?i)^[^\pL\pN]*(?:(?:and|so) )?(?:"
    r"(?:but|however|otherwise|other th[ae]n that|therefore|yet|thus|hence|nevertheless|nonetheless"
    r"|consequently|conversely|(?:with )?that (?:being )?said|having said that|even so|then again"
    r"|on the (?:other hand|contrary|flip side)|(?:in|by) contrast)\b"
    r"|(?:instead|as a result)(?:,| [^o])"  # not before "of"
    r"|(?:still|(?:aside from|apart from|besides|despite|because of) th(?:at|is)),)"
    r"|, (?:though|however)[^\pL\pN]*$"
)


def are_breaks(gaps: list[str]) -> np.ndarray:
    """Which gaps between sentences end a line or a field."""
    breaks = {gap for gap in set(gaps) if "|" in gap or "\n" in plain(gap)}
    return np.fromiter(map(breaks.__contains__, gaps), bool, len(gaps))


def follow_wraps(text: str, spans: np.ndarray) -> np.ndarray:
    """Which sentences of a text open a line only because the line before was full."""
    spelling = respelled(text)
    wraps = [spelling.bare_span(at, at + 1)[0] for at in full_lines(spelling.text)]
    before_start, before_end = np.searchsorted(wraps, spans).T
    return before_start > np.r_[0, before_end[:-1]]


def are_bulleted(sentences: list[str]) -> np.ndarray:
    bullets = tuple(BULLETS)
    found = [not one[:1].isalnum() and plain_line(one).startswith(bullets) for one in sentences]
    return np.array(found, bool)


def are_leaning(sentences: list[str]) -> np.ndarray:
    found = pc.match_substring_regex(pa.array(sentences, pa.large_string()), _LEANING)
    return found.to_numpy(zero_copy_only=False)
