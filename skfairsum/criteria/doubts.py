"""Spot common mistakes in regular expressions that compile, such as a comma in place of |."""

import re
from functools import lru_cache

from skfairsum.criteria.patterns import TOKEN

_FOR_A_FILE = re.compile(r"builtin:\w+|[^|]*\.(?:toml|txt|csv)", re.IGNORECASE)
_WITHOUT_BACKSLASHES = re.compile(r"b(?!(?:o|i|ar|om|ul|lur|lo|la|aoba)?b$)[\w(][\w |()]*b")
_ORDINARY = (
    "The report came on time, as usual.",
    "Bring two pens (or a pencil)",
    "We had no such luck!",
    "Classes start at nine.",
)
_QUOTE = "\"'`“”‘’«»"

# Each key is searched for in the user's pattern, after `_outline` has reduced every character
# class to [] and every escaped punctuation mark to \_.
_SIGNS = {
    r"[\x00-\x08\x0b\x0c]": (
        "has a control character, as \\b becomes in a plain Python string. Write r'...'"
    ),
    r"[\r\n]": (
        "runs over several lines, and matches only where the text breaks its lines likewise. "
        "Write it on one line, with | between alternatives"
    ),
    r"\\\\[bwsd]|(?:^|\|)/b.*/b": "has a doubled or reversed backslash. A word's edge is \\b",
    r"\\<.*\\>|\[\]\]": (
        "is in another dialect of regular expressions. Write \\b for a word's edge, and \\w for "
        "a letter"
    ),
    r"\w\\\|\w|\w ?[｜¦│] ?\w": "looks for a bar itself. Separate alternatives with a plain |",
    r"^/.+/[a-z]{0,4}$|^%.+%$": "looks for the marks around it too. Leave them out",
    rf"(?:^r?|\|)[{_QUOTE}][^|]+[{_QUOTE}](?:$|\|)": (
        "looks for the quotation marks around it too. Leave them out, or if they are meant, put a "
        "backslash before them"
    ),
    r"[^(|][,;，、\t](?![?*+{|)])": (
        "looks like a list, but matches only all of it in a row. Put | between alternatives, or "
        "if the comma or semicolon is meant, a backslash before it"
    ),
    r"\S (?:OR|AND|NOT|&&) \S|^\w+(?: ?/ ?\w{3,}){2,}$|^\w{4,} ?/ ?\w{4,}$": (
        "matches only all of its words in a row, as they are written. Put | between alternatives"
    ),
    r"\|\||(?:\\b|(?<![\w\]]))\((?:\?:)?(?:\|[^()|]+\|[^()]+|[^()|]+\|[^()]+\|)\)": (
        "has an empty alternative, so it matches without any of the others. Remove the stray |"
    ),
    r"(?<!\\)([^\W\d])(?!\1)[^\W\d]\*(?=$|[|) ]|\\b)": (
        "has * after a letter, where it repeats that letter or leaves it out. For any ending, "
        "write \\w*"
    ),
    r"\$\w|\w\^|^[^\W\d]\+\+": (
        "has $, ^ or + where it does not stand for itself. Put a backslash before a mark that is "
        "meant literally"
    ),
    r"\((?:\?:)?(?:\\\w|\[\]|.)[+*](?:(?:\\\w|\[\]|.)[?*])?\)[+*](?!\+)": (
        "repeats a repetition, which can take hours on one sentence. Use one + or *"
    ),
}
_SPACES = (
    "has a space beside a | or at an end, which must be in the sentence too. Remove it, or write "
    "\\b for a word's edge"
)


@lru_cache(maxsize=256)
def doubt(pattern: re.Pattern[str]) -> str | None:
    """What is probably wrong and how to mend it, to follow "Its pattern"."""
    source = pattern.pattern
    if _FOR_A_FILE.fullmatch(source):
        return "looks for those very words, and reads no file. Use --criteria, or read_criteria()"
    if _WITHOUT_BACKSLASHES.fullmatch(source):
        return "seems to have lost the backslashes of \\b to the shell. Put it in single quotes"
    if any(re.fullmatch(r"\[.*\w\w\|\w\w.*\]", token) for token in TOKEN.findall(source)):
        return "has words in square brackets, which match any one letter. Use round brackets"
    outline = TOKEN.sub(_outline, source)
    if pattern.flags & re.VERBOSE:
        outline = re.sub(r"#.*", "", outline)
        if re.search(r"(?<!\\)\w +\w", outline):
            return "has a space between words, which (?x) ignores. Write \\s for it"
        outline = re.sub(r"\s", "", outline)
    for sign, message in _SIGNS.items():
        if re.search(sign, outline):
            return message
    if sum(pattern.search(sentence) is not None for sentence in _ORDINARY) > len(_ORDINARY) / 2:
        return "matches nearly every sentence. Look for a stray |, *, ? or square bracket"
    return _SPACES if _has_stray_space(outline) else None


def _outline(token: re.Match[str]) -> str:
    if token[0].startswith("["):
        return "[]"
    if token[0].startswith("{"):
        return "{}"
    return r"\_" if re.fullmatch(r"\\[^\w\\|<>]", token[0]) else token[0]


def _has_stray_space(outline: str) -> bool:
    """Inside brackets a space is often meant, as in "(very |so )?hot"."""
    if re.search(r"^(?:\\b)?\((?:\?:)?[^()]*(?:\w\|\s|\s\|\s)", outline):
        return True
    n_groups = 1
    while n_groups:
        outline, n_groups = re.subn(r"\([^()]*\)", "_", outline)
    return any(branch != branch.strip() for branch in outline.split("|"))
