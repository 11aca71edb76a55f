"""What is left in a sentence that may tell a reader too much."""

import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import compress, count
from operator import ne

from skfairsum._reading import Reading
from skfairsum.review.choices import NO_NAME, uses_of
from skfairsum.review.result import Result
from skfairsum.review.rewrites import names_among, rewrites_of
from skfairsum.scrub.cues import PREGNANCY
from skfairsum.scrub.gendered import GENDERED
from skfairsum.text.findings import Action

Cue = tuple[int, int, str]  # its place in its sentence's wording, and its kind
QuotedCue = tuple[str, str]  # its words, and its kind

_LONGEST_QUOTE = 40  # characters: a longer cue is its whole sentence


def cues_in(reading: Reading) -> list[Sequence[Cue]]:
    """Those of each sentence. One that a mask covers is no longer there."""
    sentences = reading.pieces.rows
    cues: list[Sequence[Cue]] = [()] * len(sentences.spans)
    for at, finding in reading.placed(Action.SHOW):
        text, (first, stop) = sentences.layout.owner[at], sentences.spans[at].tolist()
        masks = (other for other in reading.findings[text] if other.action is Action.MASK)
        if reading.rewritings and not (
            reading.reader.criteria.mask
            and any(mask.start <= finding.start and finding.end <= mask.end for mask in masks)
        ):
            start, end = reading.rewritings[text].new_span(finding.start, finding.end)
            cues[at] = (
                *cues[at],
                (max(start, first) - first, min(end, stop) - first, finding.kind),
            )
    return cues


def quoted(sentence: str, cues: Sequence[Cue]) -> Sequence[QuotedCue]:
    return [(sentence[start:end], kind) for start, end, kind in cues] if cues else ()


def in_words(cues: Sequence[QuotedCue]) -> str | None:
    """Such as "gendered word: women; pregnancy: pregnant"."""
    if not cues:
        return None
    shown = (kind if len(words) > _LONGEST_QUOTE else f"{kind}: {words}" for words, kind in cues)
    return "; ".join(dict.fromkeys(shown))


def cues_left(result: Result) -> list[Sequence[QuotedCue]]:
    """Those of each sentence as a person's choices and edits word it. page/wording.js agrees."""
    scrubbed, wordings = result.wording.strings, result.table["sentence"].tolist()
    cues = list(map(quoted, scrubbed, result.table["cue_spans"].tolist()))
    names_in = cache(partial(_hidden_names, result))
    for at in compress(count(), map(ne, scrubbed, wordings)):
        names = names_in(result.wording.layout.owner[at])
        kinds = {name: "name" for name in names if name in wordings[at]}
        kinds |= {word: "gendered word" for word in _words(wordings[at]) if word in GENDERED}
        kinds |= {match[0]: "pregnancy" for match in PREGNANCY.finditer(wordings[at])}
        cues[at] = [
            *(cue for cue in cues[at] if _mostly_remain(cue[0], wordings[at])),
            *(cue for cue in kinds.items() if _is_put_in(*cue, scrubbed[at], wordings[at])),
        ]
    return cues


def _hidden_names(result: Result, number: int) -> list[str]:
    names = names_among(rewrites_of(result, number))
    return [name for name in names if result.choices[number].get(name) != NO_NAME]


def _is_put_in(words: str, kind: str, before: str, after: str) -> bool:
    uses = uses_of(words, 0 if kind == "name" else re.IGNORECASE)
    return len(uses.findall(after)) > len(uses.findall(before))


def _mostly_remain(words: str, wording: str) -> bool:
    own, present = _words(words), set(_words(wording))
    return 2 * sum(word in present for word in own) > len(own)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
