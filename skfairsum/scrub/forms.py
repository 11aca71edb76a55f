"""Recognize a form's tick boxes under a question about who the person is."""

import re
from collections.abc import Iterator

from skfairsum.scrub.spans import CERTAIN, Span

_TOPIC = r"""(?:sex|gender|race|ethnic(?:ity)?|nationality|citizenship|religion|pronouns|age
    |marital|sexual\ orientation|disability|disabled|pregnant|how\ old)"""
_MORE = r"(?:identity|group|origin|background|status|range|band|or|and|at\ birth|are\ you|is\ \w+)"
_ASKING = r"(?:what|is|are|do|does|you|your|have|a|the|please|select|\w+['’]s|candidate|applicant)"
# The question must be about nothing else: "Fair to every gender? ☒ Yes" is a rating.
_ANSWERS = re.compile(
    rf"""(?imx)(?:^|(?<=[.|]\ ))(?:[\d.()a-z]{{1,4}}[.)]\ )?
    (?:{_ASKING}\ ){{0,5}}
    {_TOPIC}(?:[ /]+(?:{_TOPIC}|{_MORE})){{0,4}}\b(?:\ \([^()\n]{{1,30}}\))?\ ?[:?]?\s{{0,4}}+
    (?P<value>
        [☐☒☑][^\n|]*(?:\n{{1,2}}[☐☒☑][^\n|?]{{1,60}}$)*
        |(?-i:(?![a-z]))[^\n|?:☐☒☑]{{1,40}}[☐☒☑][^\n|]*(?:\n{{1,2}}[^\n|?:☐☒☑]{{1,40}}[☐☒☑]$)*
    )"""
)


def ticked_answers(text: str) -> Iterator[Span]:
    """All the options are masked, since those left unticked tell the answer too."""
    if "☐" in text or "☒" in text or "☑" in text:
        for match in _ANSWERS.finditer(text):
            yield Span(*match.span("value"), "field", CERTAIN, "withheld")
