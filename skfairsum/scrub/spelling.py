"""Read a text in plain spelling, with its mistyped pronouns put right."""

import re
from collections.abc import Iterator

from skfairsum.scrub import english, lexicon
from skfairsum.scrub.classes import TABLES
from skfairsum.scrub.tokens import Tokens, hidden_hyphens
from skfairsum.text.rewriting import Edit, Rewriting
from skfairsum.text.spelling import damaged_apostrophes, respelled

_SLIPS = {slip: right for right, slips in TABLES["slips"].items() for slip in slips.split()}
# These are words too, so a verb must follow, and they are too unsure to tell two people apart.
_CONTRACTIONS = {"shell": "s/he'll", "hell": "s/he'll", "shed": "s/he'd", "hed": "s/he'd"}
_MISTYPED = frozenset({*_SLIPS, *_CONTRACTIONS, "self"})
_BEFORE_A_SUBJECT = english.CONJUNCTIONS | {"", "then", "think", "sure", "said", "says", "know"}


def tokenized(text: str, word: re.Pattern[str]) -> tuple[Rewriting, Tokens]:
    """The words of a text, and the way back from their spelling to the user's."""
    spelling = respelled(text, sorted(damaged_apostrophes(text) + hidden_hyphens(text)))
    tokens = Tokens(spelling.text, word)
    if not _MISTYPED.isdisjoint(tokens.vocabulary) and (edits := [*_corrections(tokens)]):
        spelling = spelling.edited(edits)
        tokens = Tokens(spelling.text, word)
    return spelling, tokens


def _corrections(tokens: Tokens) -> Iterator[Edit]:
    for at in tokens.places(_MISTYPED):
        word, written = tokens.words[at], tokens.written[at]
        if word == "self":  # "him self", but not "her self-esteem"
            is_last = tokens.gaps[at + 1] != "-" and tokens.after(at) in english.GRAMMAR | {""}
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
