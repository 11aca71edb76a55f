"""Find the signs of gender that stay, for a person to look at."""

from __future__ import annotations

import re
from collections.abc import Iterator
from collections.abc import Set as AbstractSet

from skfairsum.scrub import gendered, nouns, pronouns
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.findings import Action, Finding
from skfairsum.text.words import word_set

_GENDERED = frozenset({*gendered.ROLE_WORDS, *gendered.UNREPLACED} - gendered.UNMARKED - {"ms"})
_OF_PREGNANCY = word_set(
    """pregnant pregnancy pregnancies preggo preggers maternity miscarriage miscarried postpartum
    breastfeed breastfeeding breastfed childbirth birth baby twins expecting labor labour morning"""
)
_PREGNANCY = re.compile(
    r"\b(?:preg(?:nan\w+|go|gers)|maternity(?: leave)?|miscarri(?:age|ed)|postpartum"
    r"|breastfe\w+|childbirth|(?:g[ai]ve[sn]?|giving) birth|morning sickness|baby bump"
    r"|(?:ha[dsv]\w*|expecting) (?:a|her|(?:a|her) (?:new|first|second)) (?:baby|child)"
    r"|ha[dv]\w* twins|expecting(?=[.!,])"
    r"|(?:in|into) labou?r(?! [a-z]{5}))\b",
    re.IGNORECASE,
)


def cue(start: int, end: int, kind: str) -> Finding:
    return Finding(start, end, kind, Action.SHOW)


def pregnancy(tokens: Tokens) -> Iterator[Finding]:
    if not _OF_PREGNANCY.isdisjoint(tokens.vocabulary):
        yield from (cue(*match.span(), "pregnancy") for match in _PREGNANCY.finditer(tokens.text))


def gendered_words(tokens: Tokens, foreign: AbstractSet[int]) -> Iterator[Finding]:
    for at in tokens.places(_GENDERED):
        is_term = tokens.stems[at] in gendered.NOUNS and nouns.names_no_person(tokens, at)
        if not (is_term or at in foreign or pronouns.is_a_code(tokens, at)):
            yield cue(tokens.starts[at], tokens.ends[at], "gendered word")


def sentence(tokens: Tokens, words: range) -> Finding:
    """A sentence in another language, with the marks that end it."""
    closing = tokens.gaps[words.stop].partition(" ")[0].partition("\n")[0]
    return cue(tokens.starts[words[0]], tokens.ends[words[-1]] + len(closing), "other language")
