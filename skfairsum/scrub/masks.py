"""The operators: what stands in the place of each name, and what the masks mean."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from skfairsum.scrub import english
from skfairsum.scrub.entities import Entity, Mention
from skfairsum.scrub.mending import capitalized
from skfairsum.scrub.spans import PERSON, Span
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.findings import SUBJECT, Action, Finding
from skfairsum.text.words import word_set

_WORDS = english.word_classes("masks")
MEANINGS: dict[str, str] = english.TABLES["meanings"]
_MASK = re.compile(r"\[([A-Za-z /]+?)(?: \d+| [ABN])?\]")
_LABELS = {"birthdate": "date of birth", "field": "withheld"}
_LABELS |= {"place": "Place", "organization": "Organization"}
_DETERMINERS = english.ARTICLES | word_set("my our your another dear")


def masks_in(texts: Iterable[str]) -> dict[str, str]:
    """Those of `MEANINGS` that these texts hold."""
    found = {label for text in texts for label in _MASK.findall(text)}
    return {mask: meaning for mask, meaning in MEANINGS.items() if _MASK.findall(mask)[0] in found}


def masked(tokens: Tokens, spans: Sequence[Span]) -> Iterator[Finding]:
    """For spans that are nobody's name. Origins are numbered: a complaint may compare two."""
    words = [tokens.text[span.start : span.end].lower().removesuffix("s") for span in spans]
    origins = [*dict.fromkeys(w for w, s in zip(words, spans, strict=True) if s.kind == "origin")]
    for word, (start, end, kind, score, label) in zip(words, spans, strict=True):
        number = f" {origins.index(word) + 1}" if kind == "origin" and len(origins) > 1 else ""
        mask = f"[{label or _LABELS.get(kind, kind)}{number}]"
        yield Finding(start, end, kind, Action.MASK, mask, score=score)


def renamed(tokens: Tokens, mentions: Sequence[Mention], role: str) -> Iterator[Finding]:
    """The role for the subject, and a mask for anyone and anything else."""
    entities = {mention.entity for mention in mentions}
    kinds = Counter(entity.kind for entity in entities) if len(entities) > 1 else {}
    for span, entity, uncertain in mentions:
        end, ending = possessive(tokens, span)
        start, action, new = span.start, Action.MASK, stand_in(entity, role) + ending
        if entity.label == SUBJECT:
            action, (start, end, new) = Action.REPLACE, _as_role(tokens, start, end, role, ending)
        elif entity.kind != PERSON and kinds.get(entity.kind, 1) == 1:
            new = f"[{entity.kind.title()}]{ending}"
        kind, label = entity.kind, entity.label
        yield Finding(start, end, kind, action, new, False, span.score, label, uncertain)


def marked(tokens: Tokens, change: Finding) -> Finding:
    """Words that we put inside a quotation stand in brackets, so that nobody is misquoted."""
    if not (change.new[:1].isalpha() and tokens.quote_at(change.start)):
        return change
    words, bracket, mask = change.new.partition(" [")
    return change._replace(action=Action.MASK, new=f"[{words}]{bracket}{mask}")


def stand_in(entity: Entity, role: str) -> str:
    return f"the {role}" if entity.label == SUBJECT else f"[{entity.label}]"


def possessive(tokens: Tokens, span: Span) -> tuple[int, str]:
    """Where a name ends, and the "'s" that its stand-in needs for "Jones'" or "Tessas"."""
    text, end = tokens.text, span.end
    is_owner = text[end - 1 : end + 2] == "s' " and text[span.start - 1 : span.start] != "'"
    if is_owner or (text[end : end + 2] == "s " and span.kind == PERSON):
        return end + 1, "'s"
    if not (text.startswith(", ", end) and ", " in text[span.start : end]):
        return end, ""
    verb = tokens.words[tokens.within(span.start, end).stop]  # "Doe, Jr., is fair" loses its comma
    return end + (verb in english.AUXILIARIES or verb.endswith(("s", "ed", "ly"))), ""


def _as_role(tokens: Tokens, start: int, end: int, role: str, ending: str) -> tuple[int, int, str]:
    """The role in the form that its place needs, and the span that it replaces."""
    words = tokens.within(start, end)
    at, role_words = words[0], role.lower().split()
    is_owner = bool(ending) or tokens.words[words[-1]].endswith("'s")
    is_role = tokens.words[at - 1] == role_words[-1]
    # Where the role before the name starts, as in "social worker Ana".
    noun_at = at - (len(role_words) if tokens.words[at - len(role_words) : at] == role_words else 1)
    is_led = is_role and _has_determiner(tokens, noun_at, 2)
    is_set_off = tokens.gaps[at] == ", " and tokens.gaps[words.stop][:1] in (",", ".")
    if is_led and not is_owner and (is_set_off or tokens.follows(at)):
        has_comma = is_set_off and tokens.text.startswith(",", end)  # "my doctor, Dr. Doe, is"
        return (tokens.ends[at - 1] if is_set_off else start), end + has_comma, ""
    is_introduced = tokens.words[at - 2] in _WORDS.definite or tokens.has_capital(at - 1)
    if is_role and tokens.follows(at):  # "Nurse Kofi" is one name
        at, start = noun_at, tokens.starts[noun_at]
    elif tokens.before(at) in english.PEOPLE and is_introduced:
        return start, end, f"(the {role}){ending}"  # "my boss Ana" says more than the role
    is_greeted = tokens.words[at - 1] in _WORDS.greetings or tokens.before(at) == "you"
    is_greeted &= tokens.gaps[at] in (" ", ", ") and tokens.after(words[-1]) in ("", "for", "so")
    is_called = tokens.gaps[words.stop] == ", " and tokens.words[words.stop] in _WORDS.addressing
    if is_greeted and not is_owner:
        return tokens.ends[at - 1], end, f", {role}"
    has_no_article = _has_determiner(tokens, at) or (is_called and tokens.opens_sentence(at))
    new = (role if has_no_article else f"the {role}") + ending
    if tokens.text[start:end].isupper() and tokens.is_in_one_case(at):
        return start, end, new.upper()
    opens = tokens.opens_sentence(at) and not tokens.is_in_one_case(at)
    return start, end, capitalized(new) if opens else new


def _has_determiner(tokens: Tokens, at: int, reach: int = 0) -> bool:
    """As in "a Doe exam" and "the great Dr. Doe". `reach` words of any kind may lie between."""
    determiners = english.DETERMINERS if reach else _DETERMINERS
    while (word := tokens.before(at)) in english.TRAITS or (reach and word not in english.GRAMMAR):
        if not tokens.follows(at):
            return False
        at, reach = at - 1, max(reach - 1, 0)
    is_grade = tokens.written[at - 1] == "A" and not tokens.opens_sentence(at - 1)
    return tokens.before(at) in determiners and not is_grade
