"""How a sentence is worded: by the scrubber, by a person's choices and edits, and the cues left.

A choice comes after the selection, so it changes no sentence's fate. page/wording.js does the
same, so that the page shows what will be written.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, count
from operator import ne
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from skfairsum._reading import Reading
from skfairsum.review.result import Method, Result
from skfairsum.scrub.cues import PREGNANCY
from skfairsum.scrub.gendered import GENDERED
from skfairsum.scrub.known import KnownNames
from skfairsum.text.findings import Action, Finding, rewritten

Cue = tuple[int, int, str]  # its place in its sentence's wording, and its kind
QuotedCue = tuple[str, str]  # its words, and its kind

SUBJECT, NO_NAME, MASK = "subject", "no name", "mask"
# A character that goes on with a word. Thai, Japanese and Chinese put no spaces between theirs.
_LETTER = r"(?:[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[\u0300-\u036f])"
_EDGE = f"(?!(?<={_LETTER}){_LETTER})"
_SOMEONE = re.compile(r"\[someone [\w ]+\]")  # a pronoun that the scrubber tied to nobody
_LONGEST_QUOTE = 40  # characters: a longer cue is its whole sentence


class Mention(NamedTuple):
    name: str  # as written; for a pronoun, as its person was first named
    entity: str
    kind: str
    uncertain: bool


class Rewrite(NamedTuple):
    """A span of a sentence as the scrubber and the criteria's masks worded it."""

    start: int
    end: int
    original: str
    mention: Mention | None


def rewrites_of(result: Result, number: int) -> list[list[Rewrite]]:
    """Those of each sentence of one text."""
    text, wording = result.texts[number], result.wording
    spans = wording.spans[slice(*wording.layout.offsets[number : number + 2])].tolist()
    findings = [one for one in result.findings[number] if one.action is not Action.SHOW]
    mentions = _mentions(text, findings)
    rewrites: list[list[Rewrite]] = [[] for _ in spans]
    at = 0
    for edit, end in rewritten(text, findings).placed_edits() if spans else ():
        start = end - len(edit.new)
        # Deleted words at a sentence's very end are its own.
        while at + 1 < len(spans) and spans[at][1] < start + bool(edit.new):
            at += 1
        first, stop = spans[at]
        start, end = (min(max(edge, first), stop) - first for edge in (start, end))
        mention = mentions.get((edit.start, edit.end))
        rewrites[at].append(Rewrite(start, end, text[edit.start : edit.end], mention))
    return rewrites


def _mentions(text: str, findings: list[Finding]) -> dict[tuple[int, int], Mention]:
    """By their places. What a criterion masks is none, so that no choice can bring it back."""
    # A person can say whom an untied pronoun means, so it is in the cast, under its mask.
    findings = [
        one._replace(entity=mask[0], uncertain=True) if (mask := _SOMEONE.match(one.new)) else one
        for one in findings
    ]
    masks = [one for one in findings if one.action is Action.MASK and not one.entity]
    first_names = {one.entity: one.entity for one in findings if _SOMEONE.match(one.entity)}
    mentions = {}
    for one in sorted((one for one in findings if one.entity), key=lambda f: f.kind == "pronoun"):
        name = " ".join(normalize("NFC", text[one.start : one.end]).split())
        if one.kind == "pronoun":
            name = first_names.get(one.entity, "")
        first_names.setdefault(one.entity, name)
        if name and not any(mask.start < one.end and one.start < mask.end for mask in masks):
            mentions[one.start, one.end] = Mention(name, one.entity, one.kind, one.uncertain)
    return mentions


def _names_among(rewrites: list[list[Rewrite]]) -> list[str]:
    return [*dict.fromkeys(one.mention.name for own in rewrites for one in own if one.mention)]


def role_of(method: Method) -> str:
    return f"the {method.role}" if method.role else "this person"


def reworded(
    result: Result, number: int, edits: Sequence[str | None], known: KnownNames
) -> Iterator[tuple[str, str]]:
    """For each sentence of one text, its wording before its edit, if it has one, and after."""
    rewrites, choices = rewrites_of(result, number), result.choices[number]
    role, wording, names = role_of(result.method), result.wording, _names_among(rewrites)

    def stand_in(choice: str, before: str, at: int) -> str:
        if choice != SUBJECT:
            return "[masked]" if choice == MASK else f"[{choice}]"
        is_further_piece = wording.continues is not None and wording.continues[at]
        is_inside = is_further_piece or any(map(str.isalnum, before))
        return role if is_inside else role[0].upper() + role[1:]

    def finished(text: str, at: int) -> str:
        """With each use of the chosen words replaced, and without any subject's name.

        A mask covers every use. Other choices leave it to the scrubber, where that knew the name,
        to tell "Long" the person from "Long" the word.
        """
        for words in sorted(choices, key=len, reverse=True):
            if (choice := choices[words]) == MASK or (choice != NO_NAME and words not in names):
                for start, end in reversed(_uses(words, text, any_case=choice == MASK)):
                    text = text[:start] + stand_in(choice, text[:start], at) + text[end:]
        left = known.find(text) if text != wording.strings[at] else []
        # Someone may be called Place, but "[Place]" is a mask.
        return replaced(text, [(a, b) for a, b in left if text[a - 1 : a] != "["], "[name]")

    first = wording.layout.offsets[number]
    for at, (own, edit) in enumerate(zip(rewrites, edits, strict=True), first):
        text = scrubbed = wording.strings[at]
        for start, end, original, mention in reversed(own):
            if mention and (choice := choices.get(mention.name)):
                ending = text[end - 2 : end] if text[start:end].endswith(("'s", "’s")) else ""
                if choice != NO_NAME:
                    words = stand_in(choice, text[:start], at) + ending
                else:
                    words = mention.name + ending if mention.kind == "pronoun" else original
                text = text[:start] + words + text[end:]
        chosen = finished(text, at)
        yield chosen, finished(_masked(edit, scrubbed, result.method), at) if edit else chosen


def _masked(edit: str, scrubbed: str, method: Method) -> str:
    """The criteria's masks hold in an edit. A mask that is there already stays as it is."""
    labels = [*(label for _, label in method.masks), *re.findall(r"\[.*?\]", scrubbed)]
    for pattern, label in method.masks:
        there = [span for one in labels for span in _uses(one, edit)]
        found = (match.span() for match in pattern.finditer(edit) if match[0].strip())
        bare = [(a, b) for a, b in found if not any(c <= a and b <= d for c, d in there)]
        edit = replaced(edit, bare, label)
    return edit


def replaced(text: str, spans: Iterable[tuple[int, int]], words: str) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + words + text[end:]
    return text


def _uses(words: str, text: str, any_case: bool = False) -> list[tuple[int, int]]:
    """Where some words stand whole, however accents and apostrophes are typed."""
    forms = (r"\s+".join(map(re.escape, normalize(form, words).split())) for form in ("NFC", "NFD"))
    pattern = re.sub("['’]", "['’]", "|".join(forms))
    uses = re.finditer(f"{_EDGE}(?:{pattern}){_EDGE}", text, re.IGNORECASE if any_case else 0)
    return [use.span() for use in uses]


def cues_in(reading: Reading) -> list[Sequence[Cue]]:
    """What may tell a reader too much, in each sentence. What a mask covers is no longer there."""
    sentences, has_masks = reading.pieces.rows, bool(reading.reader.criteria.mask)
    cues: list[Sequence[Cue]] = [()] * len(sentences.spans)
    for at, cue in reading.placed(Action.SHOW):
        text, (first, stop) = sentences.layout.owner[at], sentences.spans[at].tolist()
        masks = (one for one in reading.findings[text] if one.action is Action.MASK)
        is_masked = has_masks and any(m.start <= cue.start and cue.end <= m.end for m in masks)
        if reading.rewritings and not is_masked:
            start, end = reading.rewritings[text].new_span(cue.start, cue.end)
            cues[at] = (*cues[at], (max(start, first) - first, min(end, stop) - first, cue.kind))
    return cues


def quoted(sentences: Sequence[str], cues: list[Sequence[Cue]]) -> dict[int, list[QuotedCue]]:
    """By position, for the few sentences that have any."""
    found = compress(enumerate(cues), cues)
    return {at: [(sentences[at][a:b], kind) for a, b, kind in own] for at, own in found}


def in_words(cues: Mapping[int, Sequence[QuotedCue]], n_sentences: int) -> np.ndarray:
    """For each sentence None, or such as "gendered word: women; pregnancy: pregnant"."""
    column = np.full(n_sentences, None)
    for at, own in cues.items():
        shown = (kind if len(words) > _LONGEST_QUOTE else f"{kind}: {words}" for words, kind in own)
        column[at] = "; ".join(dict.fromkeys(shown)) or None
    return column


def cues_left(result: Result) -> dict[int, list[QuotedCue]]:
    """Those of the sentences as a person's choices and edits word them, by position."""
    scrubbed, wordings = result.wording.strings, result.table["sentence"].tolist()
    cues = quoted(scrubbed, result.table["cue_spans"].tolist())
    names_in = cache(lambda number: _names_among(rewrites_of(result, number)))
    for at in compress(count(), map(ne, scrubbed, wordings)):
        before, after, number = scrubbed[at], wordings[at], result.wording.layout.owner[at]
        hidden = (name for name in names_in(number) if result.choices[number].get(name) != NO_NAME)
        kinds = {name: "name" for name in hidden if name in after}
        kinds |= {word: "gendered word" for word in _words(after) if word in GENDERED}
        kinds |= {match[0]: "pregnancy" for match in PREGNANCY.finditer(after)}
        cues[at] = [cue for cue in cues.get(at, ()) if _mostly_remain(cue[0], after)] + [
            (words, kind)
            for words, kind in kinds.items()
            if len(_uses(words, after, kind != "name")) > len(_uses(words, before, kind != "name"))
        ]
    return cues


def _mostly_remain(words: str, wording: str) -> bool:
    own, present = _words(words), set(_words(wording))
    return 2 * sum(word in present for word in own) > len(own)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
