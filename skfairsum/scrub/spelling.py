"""Read a text in plain spelling, with its mistyped pronouns put right."""

from collections.abc import Iterator

from skfairsum.scrub import english, lexicon
from skfairsum.scrub.tokens import Tokens, Vocabulary, hidden_hyphens
from skfairsum.text.findings import Finding
from skfairsum.text.rewriting import Edit, Rewriting
from skfairsum.text.spelling import damaged_apostrophes, respelled
from skfairsum.text.words import word_set

_SLIPS = {slip: right for right, slips in english.TABLES["slips"].items() for slip in slips.split()}
# These are words too, so a verb must follow, and they are too unsure to tell two people apart.
_CONTRACTIONS = {"shell": "s/he'll", "hell": "s/he'll", "shed": "s/he'd", "hed": "s/he'd"}
_MISTYPED = frozenset({*_SLIPS, *_CONTRACTIONS, "self"})
# What a damaged apostrophe leaves as a word of its own, as in "he?s" and "he%27s".
_ENDINGS = word_set("s t d ll re ve m 27s 27t 27d 27ll 27re 27ve 27m")
TRIGGERS = (_MISTYPED, _ENDINGS)
_BEFORE_A_SUBJECT = english.CONJUNCTIONS | {"", "then", "think", "sure", "said", "says", "know"}


def tokenized(text: str, vocabulary: Vocabulary) -> tuple[Rewriting, Tokens]:
    """The words of a text, and the way back from their spelling to the user's."""
    spelling = respelled(text, hidden_hyphens(text))
    tokens = Tokens(spelling.text, vocabulary)
    if (_ENDINGS in tokens.fired or not text.isascii()) and (edits := damaged_apostrophes(text)):
        spelling = respelled(text, sorted(edits + hidden_hyphens(text)))
        tokens = Tokens(spelling.text, vocabulary)
    if _MISTYPED in tokens.fired and (edits := [*_corrections(tokens)]):
        spelling = spelling.edited(edits)
        tokens = Tokens(spelling.text, vocabulary)
    return spelling, tokens


def in_original(spelling: Rewriting, findings: list[Finding]) -> list[Finding]:
    """The findings of the plain spelling, at their places in the user's text."""
    if not spelling.passes:
        return findings
    result, done = [], 0
    for finding in findings:
        start, end = spelling.bare_span(finding.start, finding.end)
        start, done, new = max(start, done), max(end, done), finding.new
        is_contraction = finding.kind == "verb" or new[:4].lower() == "they"
        if is_contraction and "’" in spelling.original[start:done]:  # the writer's apostrophe
            new = new.replace("'", "’")
        result.append(Finding(start, done, finding.kind, finding.action, new, *finding[5:]))
    return result


def _corrections(tokens: Tokens) -> Iterator[Edit]:
    for at in tokens.places(_MISTYPED):
        word, written = tokens.words[at], tokens.written[at]
        if word == "self":  # "him self", but not "her self-esteem"
            is_last = tokens.gaps[at + 1] != "-" and tokens.after(at) in english.GRAMMAR_OR_NONE
            if is_last and tokens.before(at) in ("him", "her", "his"):
                yield Edit(tokens.ends[at - 1], tokens.starts[at], "")
        elif right := _SLIPS.get(word) or (_opens_a_clause(tokens, at) and _CONTRACTIONS.get(word)):
            right = right.upper() if written.isupper() else right
            right = right.capitalize() if written.istitle() else right
            yield Edit(tokens.starts[at], tokens.ends[at], right)


def _opens_a_clause(tokens: Tokens, at: int) -> bool:
    """As in "and shell explain it", but not "a shell game" or "shed light on"."""
    if tokens.before(at) not in _BEFORE_A_SUBJECT and tokens.before(at) not in english.PRONOUNS:
        return False
    is_aside = english.is_adverb(tokens.after(at)) or tokens.after(at) in ("rather", "not", "prob")
    verb, known = tokens.after(at + is_aside), lexicon.dictionary()
    if verb not in ("be", "have", "do", "let") and known.verbs.get(verb) != verb:
        return False
    rest = tokens.after(at + is_aside + 1)
    has_object = rest in english.PRONOUNS or rest in english.DETERMINERS or rest in ("with", "to")
    return verb in english.VERBS or verb in ("be", "have", "do") or has_object or is_aside
