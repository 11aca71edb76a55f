"""Make changes to a text, and leave no telltale gap, article or small letter behind."""

import re
from collections.abc import Iterable, Iterator
from operator import attrgetter

from skfairsum.text.findings import Action, Finding

_OPENING = re.compile(r"(?:\A|[.!?\n|][\"')\]]*)[\s\"'(\[*•-]*\Z")
_ARTICLE = re.compile(r"(?<![\w'])(?:an?|AN|(?<![a-z] )An?)(?= \Z)")  # not the grade in "an A"
_VOWEL_SOUND = re.compile(r"(?!uni[^nmd]|us[eu]|eu|one\b)[aeiou]|hour|hon[eo]", re.IGNORECASE)
_WORD = re.compile(r"\w*")
_ENDS_OF_ARTICLES = {"a ", "A ", "n ", "N "}
_START = attrgetter("start")
_CONTEXT = 8


def mended(text: str, changes: list[Finding]) -> list[Finding]:
    """`changes` in order and apart, with those that tidy up around them."""
    done = 0
    for change in (changes := sorted(changes, key=_START)):
        start = change.start
        if start < done or not change.new or text[start - 2 : start] in _ENDS_OF_ARTICLES:
            return _tidied(text, _runs(text, apart(changes)))
        done = change.end
    return changes


def apart(findings: Iterable[Finding]) -> list[Finding]:
    """In order, without those that overlap an earlier one."""
    result: list[Finding] = []
    for finding in sorted(findings, key=_START):
        if not result or finding.start >= result[-1].end:
            result.append(finding)
    return result


def _tidied(text: str, runs: list[Finding]) -> list[Finding]:
    done, result = 0, list[Finding]()
    for following, change in enumerate(runs, 1):
        if not change.new:
            limit = runs[following].start if following < len(runs) else len(text)
            result += _deletion(text, done, change, limit)
        else:
            has_article = text[change.start - 2 : change.start] in _ENDS_OF_ARTICLES
            result += _article(text, done, change.start, change.new) if has_article else ()
            result.append(change)
        done = result[-1].end
    return result


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _runs(text: str, changes: Iterable[Finding]) -> list[Finding]:
    """A deletion and the change right after it are one."""
    runs: list[Finding] = []
    for change in changes:
        if runs and not runs[-1].new:
            start, between = runs[-1].start, text[runs[-1].end : change.start]
            opens = _opens(text, start)
            if between in ("", " ", "/") or (opens and between == ", "):
                new = capitalized(change.new) if opens and text[start].isupper() else change.new
                runs[-1] = change._replace(start=start, new=new)
                continue
        runs.append(change)
    return runs


def _deletion(text: str, done: int, change: Finding, limit: int) -> Iterator[Finding]:
    """One deletion, with edits between `done` and `limit`."""
    start, end = change.start, change.end
    opens = _opens(text, start)
    resume = end + (opens and text.startswith((",", ". ", "! "), end, limit))
    if text[start] == ",":  # an aside, with its own commas
        yield change
        return
    resume += text.startswith(" ", resume, limit)
    if resume == end and not opens:  # a mark follows, so the space or comma before goes instead
        lead = text[max(done, start - 2) : start]
        is_address = lead == ", " and text[end : end + 1] in ",.!?"
        if width := 2 if is_address else lead.endswith(" "):
            yield _tidying(start - width, start, "")
        yield change
        return
    word = _WORD.findall(text[resume : min(limit, resume + 40)])[0]
    if word:
        yield from _article(text, done, start, word)
    yield change._replace(leads=True)
    if resume > end:
        yield _tidying(end, resume, "", leads=True)
    if opens and text[start].isupper() and word[:1].islower():
        yield _tidying(resume, resume + len(word), capitalized(word))


def _opens(text: str, position: int) -> bool:
    return bool(_OPENING.search(text, max(position - _CONTEXT, 0), position))


def _article(text: str, done: int, start: int, word: str) -> Iterator[Finding]:
    if found := _ARTICLE.search(text, max(start - 3, done), start):
        ending = ("N" if word.isupper() else "n") if _VOWEL_SOUND.match(word) else ""
        if (article := found[0][0] + ending) != found[0]:
            yield _tidying(*found.span(), article)


def _tidying(start: int, end: int, new: str, leads: bool = False) -> Finding:
    return Finding(start, end, "grammar", Action.REPLACE, new, leads)
