"""Build one regular expression from a criteria file's lines, terms and lists of phrases."""

import re
from collections.abc import Mapping, Sequence

from skfairsum.criteria.patterns import TOKEN

_BREAK = re.compile(rf"{TOKEN.pattern}|(?P<gap>[\s|]*\n[\s|]*)", re.DOTALL)
_GROUP = re.compile(rf"{TOKEN.pattern}|(?P<opens>\((?!\?))", re.DOTALL)
_TERM = re.compile(rf"\\N\{{.*?\}}|{TOKEN.pattern}|\{{(?P<name>[^\W\d][\w-]*)\}}", re.DOTALL)
_MARK_AT_AN_END = re.compile(r"^(?:\\\W|[^\w\\(\[{])|(?:\\\W|[^\w)\]}?*+])$")
_MAX_CHARACTERS = 1_000_000  # terms that hold terms can double at each line


def on_one_line(source: str) -> tuple[str, bool]:
    """Without line breaks and indents, and whether a | had to be put between two lines."""
    source, guessed = source.lstrip(), False

    def joint(found: re.Match[str]) -> str:
        nonlocal guessed
        if not found["gap"]:
            return found[0]
        before, after = source[: found.start()], source[found.end() :]
        if re.search(r"(?:^|(?<!\\)\((?:\?:)?|^\(\?[a-z]+\))$", before[-20:]) or after[:1] in ")":
            return ""
        if "|" not in found["gap"] and (before == r"\b" or after.strip() == r"\b"):
            return ""
        guessed |= "|" not in found["gap"]
        return "|"

    return _BREAK.sub(joint, source).rstrip(), guessed


def with_terms(key: str, source: str, terms: Mapping[str, str]) -> str:
    """Replace each {name} by that term. `key` is the source's place in the file."""

    def term(found: re.Match[str]) -> str:
        if found["name"] and found["name"] not in terms:
            raise ValueError(
                f"{key} has {found[0]}, which is not among the [terms] that come before it."
            )
        return f"(?:{terms[found['name']]})" if found["name"] else found[0]

    if len(source := _TERM.sub(term, source)) > _MAX_CHARACTERS:
        raise ValueError(f"{key} has over {_MAX_CHARACTERS:,} characters with its terms. Split it.")
    return source


def block(phrases: Sequence[str], unless: Sequence[str], marks_start: bool = False) -> str:
    """A pattern for any of the phrases, in a sentence that has none of `unless`.

    With `unless` a match starts where the sentence does. `marks_start` adds an empty group at the
    start of the phrase itself.
    """
    if not unless:
        return _any_of(phrases)
    return rf"^(?!(?s:.*?){_any_of(unless)})(?s:.*?){'()' * marks_start}{_any_of(phrases)}"


def _any_of(phrases: Sequence[str]) -> str:
    """Match any of the phrases as whole words. Their groups no longer capture, which is faster."""
    phrases = [_GROUP.sub(lambda m: "(?:" if m["opens"] else m[0], phrase) for phrase in phrases]
    # \b is faster than a lookaround, but fails where a phrase starts or ends with punctuation.
    marked = [rf"(?<!\w)(?:{phrase})(?!\w)" for phrase in phrases if _MARK_AT_AN_END.search(phrase)]
    plain = [phrase for phrase in phrases if not _MARK_AT_AN_END.search(phrase)]
    words = [rf"\b(?:{'|'.join(plain)})\b"] if plain else []
    return f"(?:{'|'.join(words + marked)})"
