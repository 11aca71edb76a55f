"""One plain spelling for words that differ only in Unicode form, spaces, quotes or markup.

Every stage reads this spelling. Summaries are cut from the original.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from html.entities import html5
from itertools import chain

from skfairsum.text.rewriting import Edit, Rewriting

_ORDINARY = bytes({*range(32, 127), ord("\n")} - set(b"&<*_~`]"))

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};|(?<=;))")
_LINE_END = re.compile(r"\r\r?\n|_x000D_\r?\n?")  # Excel writes a carriage return so
_PADDED_QUOTE = re.compile(r"«(?<![^\s(]«)[ \xa0\u202f]|[ \xa0\u202f]»(?!\w)")  # as in French

_DAMAGED = re.compile(
    r"""[âÃ?;"\\%'\ufffd](?<=[A-Za-z].)"""
    r"""(?:(?<=â)[€?\x80\ufffd][™˜?\x98\x99\ufffd]|(?<=Ã)¢[^\sa-z]{0,3}(?:â[^\sa-z]{1,3}){1,2}"""
    r"""|(?<=[?\ufffd])[?\ufffd]{0,2}|(?<=\\)\\*+'|(?<=%)27|(?<=')'|(?<=")|(?<=;)(?<=[eEnN];))"""
    r"(?=(?i:s|t|d|ll|re|ve|m)\b)(?<!&shy;)"
)
_PARTED = re.compile(r" '(?<=[hH]e ')(?=(?:s|d|ll)\b(?!'))")

_UNUSUAL = re.compile(r"[^ -~\n]+")
_BELOW_CJK = [*map(chr, range(0x3100))]
_ACCENTS = "".join(c for c in _BELOW_CJK if unicodedata.category(c).startswith("M"))
_LETTER = re.compile(f".[{_ACCENTS}\u1160-\u11ff\uff9e\uff9f]*")
_SPELLINGS = {
    " ": [c for c in _BELOW_CJK if unicodedata.category(c) in ("Cc", "Zs") and c != "\n"],
    "": [
        *(c for c in _BELOW_CJK if unicodedata.category(c) == "Cf"),
        *"\u034f\ufeff",
        *map(chr, [*range(0xFE00, 0xFE10), *range(0xE0000, 0xE0080)]),
    ],
    "\n": "\r\v\f\x85\u2028",
    "\n\n": "\u2029",
    "'": "‘’‚‛‹›′‵ʹʻʼʽˈ´ꞌ❛❜\x91\x92",
    '"': "“”„‟«»″‶ʺ〝〞〟❝❞\x93\x94",
    "-": "‐‑‒–−\x96",
    "--": "—―\x97",
    "\ufffd": [*map(chr, range(0xD800, 0xE000))],  # native libraries reject lone surrogates
    **{f"[{digit}]": raised for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},  # footnote marks
}
_CHARACTERS = {ord(old): new for new, olds in _SPELLINGS.items() for old in olds}

_BLOCK_TAGS = (
    "p|div|li|ul|ol|dl|dt|dd|h[1-6]|hr|table|thead|tbody|tfoot|tr|td|th|caption|blockquote|pre"
    "|section|article|header|footer|center|html|head|body"
)
_INLINE_TAGS = (
    "a|b|i|u|s|q|em|strong|span|font|mark|small|big|sub|sup|strike|del|ins|code|tt|abbr|cite|img"
    "|wbr|nobr|label|meta|o:p"
)
# Only known names with well-formed attributes count, so "a<b and c>d" stays.
_TAG = re.compile(
    rf"<(?:(?P<closes>/)?(?:(?P<line>br)|(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS})"
    r"""(?:\s+[\w:-]+ ?= ?(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+\s*/?>(?(line)(?: *\n)?)"""
    r"|!--\w*-->)",
    re.IGNORECASE,
)
_RAISED = re.compile(r"<sup>\[?(\d{1,3})\]?</sup>", re.IGNORECASE)  # a footnote's mark
_LINK = re.compile(r"\[([^][\n]{1,200})\]\(https?://[^\s()]{1,500}\)")
_EMPHASIS = re.compile(r"[*_`~](?:(?<!~)|~)[*_`~]*")
_SPARE = re.compile(r" (?<=  ) *|-(?<= --)(?= )")  # a second space, or a dash's second hyphen


def plain(text: str) -> str:
    return text if _is_plain(text) else respelled(text).text


def plain_line(sentence: str) -> str:
    """The plain spelling, without line wraps."""
    if _is_plain(sentence) and "\n" not in sentence:
        return sentence.strip()
    return " ".join(plain(sentence).split())


def plain_lines(sentences: list[str]) -> list[str]:
    """`plain_line` of each, with one quick test for the usual case that all are plain."""
    joined = f" {' '.join(sentences)} "
    return sentences if _is_plain(joined) and "\n" not in joined else [*map(plain_line, sentences)]


def plain_characters(text: str) -> str:
    """Only the characters respelled: markup and the number of spaces stay."""
    return unicodedata.normalize("NFKC", text.translate(_CHARACTERS)).translate(_CHARACTERS)


def respelled(text: str, first: Sequence[Edit] = ()) -> Rewriting:
    """The plain spelling, after the edits in `first`, with the map back to `text`."""
    result = Rewriting(text, text).edited(first) if first else Rewriting(text, text)
    for signs, pattern, edits in () if _is_plain(result.text) else _STEPS:
        if any(map(result.text.__contains__, signs)):
            result = result.edited(chain.from_iterable(map(edits, pattern.finditer(result.text))))
    return result


def damaged_apostrophes(text: str) -> list[Edit]:
    """What a wrong encoding or a slip made of the apostrophe in "she's" or "isn't"."""
    found = chain(_DAMAGED.finditer(text), _PARTED.finditer(text) if "e '" in text else ())
    return sorted(Edit(*match.span(), "'") for match in found)


def _is_plain(text: str) -> bool:
    """A quick test. False may be wrong, which only costs time."""
    if not text.isascii() or "  " in text or ("-" in text and "--" in text):
        return False
    unusual = text.encode().translate(None, _ORDINARY)
    is_marked = unusual and (unusual.strip(b"&]") or ("(" in text and "](" in text))
    return not is_marked and not ("&" in text and _ENTITY.search(text))


def _entity(match: re.Match[str]) -> Iterator[Edit]:
    if match[1].startswith("#") or match[1] in html5:
        yield Edit(*match.span(), html.unescape("&" + match[1]))
    elif match.start(1) > match.start() + 1:
        yield Edit(match.start(), match.start(1), "&")


def _characters(run: re.Match[str]) -> Iterator[Edit]:
    text, start = run.string, max(run.start() - 1, 0)  # an accent may follow an ASCII letter
    if plain_characters(piece := text[start : run.end()]) != piece:
        for letter in _LETTER.finditer(text, start, run.end()):
            if (new := plain_characters(letter[0])) != letter[0]:
                yield Edit(*letter.span(), new, _follows_space(text, letter.start()))


def _tag(tag: re.Match[str]) -> Iterator[Edit]:
    new = "\n" if tag["line"] else "\n\n" if tag["block"] else ""
    yield Edit(*tag.span(), new, leads=not tag["closes"])


def _link(link: re.Match[str]) -> Iterator[Edit]:
    yield Edit(link.start(), link.start(1), "", leads=True)
    yield Edit(link.end(1), link.end(), "")


def _emphasis(marks: re.Match[str]) -> Iterator[Edit]:
    """Markdown's marks touch a word from one side. A bullet and "5*3" do not."""
    text, (start, end) = marks.string, marks.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if before.isalnum() and after.isalnum():
        if marks[0] in ("`", "**"):
            yield Edit(start, end, "'" if marks[0] == "`" else "")
    elif before.strip() or after.strip():
        yield Edit(start, end, "", leads=after.isalnum() or _follows_space(text, start))


def _follows_space(text: str, position: int) -> bool:
    return not text[position - 1 : position].strip()


_Editor = Callable[[re.Match[str]], Iterable[Edit]]
# In order: the signs without which a step is skipped, what it finds, and its edits of a match.
_STEPS: list[tuple[Sequence[str], re.Pattern[str], _Editor]] = [
    ("&", _ENTITY, _entity),
    ("«»", _PADDED_QUOTE, lambda match: [Edit(*match.span(), '"')]),
    ("\r_", _LINE_END, lambda match: [Edit(*match.span(), "\n")]),
    ([""], _UNUSUAL, _characters),
    ("<", _RAISED, lambda match: [Edit(*match.span(), f"[{match[1]}]")]),
    ("<", _TAG, _tag),
    ("]", _LINK, _link),
    ("*_`~", _EMPHASIS, _emphasis),
    (["  ", " -- "], _SPARE, lambda match: [Edit(*match.span(), "")]),
]
