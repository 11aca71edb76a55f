"""Find the signs of gender that stay, for a person to look at."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable
from operator import attrgetter

from skfairsum.scrub import gendered, nouns, pronouns
from skfairsum.scrub.english import word_classes
from skfairsum.scrub.spans import Span
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.findings import Action, Finding

_WORDS = word_classes("cues")
CUES = (_WORDS.of_pregnancy, gendered.GENDERED)
_START, _END = attrgetter("start"), attrgetter("end")
PREGNANCY = re.compile(
    r"\b(?:preg(?:nan\w+|go|gers)|maternity(?: leave)?|miscarri(?:age|ed)|postpartum"
    r"|breastfe\w+|childbirth|(?:g[ai]ve[sn]?|giving) birth|morning sickness|baby bump"
    r"|(?:ha[dsv]\w*|expecting) (?:a|her|(?:a|her) (?:new|first|second)) (?:baby|child)"
    r"|ha[dv]\w* twins|expecting(?=[.!,])"
    r"|(?:in|into) labou?r(?! [a-z]{5}))\b",
    re.IGNORECASE,
)


def cues_left(
    tokens: Tokens, names: Iterable[Span], foreign: Collection[int], changes: list[Finding]
) -> list[Finding]:
    """Those that none of `changes`, which are in order, has dealt with."""
    found = [_cue(span.start, span.end, "doubtful name") for span in names]
    if tokens.places(_WORDS.of_pregnancy):
        found += (_cue(*match.span(), "pregnancy") for match in PREGNANCY.finditer(tokens.text))
    changed = {*map(_START, changes)}
    for at in tokens.places(gendered.GENDERED):
        if tokens.starts[at] in changed or at in foreign or pronouns.is_a_code(tokens, at):
            continue
        if not (tokens.stems[at] in gendered.NOUNS and nouns.names_no_person(tokens, at)):
            found.append(_cue(tokens.starts[at], tokens.ends[at], "gendered word"))
    return found and [cue for cue in found if _stays(cue, changes)]


def _stays(cue: Finding, changes: list[Finding]) -> bool:
    # Pregnancy shows through a change of one of its words, as in "had her baby".
    end = cue.start + 1 if cue.kind == "pregnancy" else cue.end
    at = bisect_right(changes, cue.start, key=_END)
    return at == len(changes) or changes[at].start >= end


def other_language(tokens: Tokens, words: range) -> Finding:
    """A whole sentence, with the marks that end it."""
    closing = tokens.gaps[words.stop].partition(" ")[0].partition("\n")[0]
    return _cue(tokens.starts[words[0]], tokens.ends[words[-1]] + len(closing), "other language")


def _cue(start: int, end: int, kind: str) -> Finding:
    return Finding(start, end, kind, Action.SHOW)
