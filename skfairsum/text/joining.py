"""Put the kept sentences of a text back together."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from skfairsum.text.lines import wraps
from skfairsum.text.rewriting import Rewriting, Span
from skfairsum.text.spelling import plain, respelled
from skfairsum.text.splitting import Splitter
from skfairsum.text.stops import LAUGHTER

_PLAIN_GAP = re.compile(r"[\s|-]*")
_BLANK_LINE = re.compile(r"\n *\n")
_OPENING = re.compile(f"(?!{LAUGHTER})[A-Za-z]")


def join(
    text: str,
    spans: Sequence[Span],
    kept: Sequence[int],
    splitter: Splitter,
    marker: str | None = None,
) -> str:
    """The sentences numbered `kept`, in the text's layout, so that they split the same again."""
    if kept and len(kept) == len(spans) and splitter.custom is None:
        return text.strip()
    if marker and len(kept) < len(spans):
        return _marked(text, spans, kept, marker)
    sentences = [text[spans[i][0] : spans[i][1]] for i in kept]
    if len(sentences) <= 1:
        return "".join(sentences)
    gaps = [gap_between(text, spans, left, right) for left, right in pairwise(kept)]
    if splitter.custom is None:
        for at, gap in enumerate(gaps):
            is_new = gap == " " and kept[at + 1] > kept[at] + 1
            if is_new and not _space_separates(sentences[at], sentences[at + 1], splitter):
                gaps[at] = "\n"
        # Each pair now splits rightly. Only line wraps depend on more of the text than a pair.
        summary = respelled("".join(_interleaved(sentences, gaps)))
        has_wrapped_sentence = summary.text.count("\n") != "".join(gaps).count("\n")
        if not has_wrapped_sentence and (settled := _without_wraps(summary)):
            return settled
    return _widened(sentences, gaps, splitter)


def gap_between(text: str, spans: Sequence[Span], left: int, right: int) -> str:
    """What stood between neighbours, or else the strongest break among the dropped sentences."""
    if right == left + 1:
        gap = text[spans[left][1] : spans[right][0]]
        if gap in (" ", "\n") or _PLAIN_GAP.fullmatch(gap):
            return gap
    skipped = ""
    for i in range(left, right):
        if (gap := text[spans[i][1] : spans[i + 1][0]]) != " ":
            skipped += gap + "/"
    if skipped in ("", "\n/"):  # the usual cases, done quickly
        return skipped[:1] or " "
    if "\n" in (skipped := plain(skipped)):
        return "\n\n" if _BLANK_LINE.search(skipped) else "\n"
    return " | " if "|" in skipped else " - " if right == left + 1 and "-" in skipped else " "


def _space_separates(left: str, right: str, splitter: Splitter) -> bool:
    """Whether two sentences stay two with only a space between them."""
    head, _, last_word = left.rpartition(" ")
    # What a letter, or a short word in capitals, does depends on the words around it.
    is_ordinary = len(head) > 3 and len(last_word) > (5 if last_word.isupper() else 2)
    if (
        is_ordinary
        and _OPENING.match(right)
        and _closes(last_word, right[0].isupper(), splitter.language)
    ):
        return True
    return splitter(f"{left} {right}") == _assemble([left, right], [" "])[1]


@lru_cache(maxsize=8192)
def _closes(word: str, before_capital: bool, language: str) -> bool:
    """Whether a word with its marks ends a sentence, whichever word comes next."""
    return (0, len(word)) in Splitter(language)(f"{word} {'Zed' if before_capital else 'zed'}")


def _without_wraps(summary: Rewriting) -> str | None:
    """Double each line break that the splitter would take for a wrap. None if some remain."""
    for _ in range(2):  # a new blank line can make the next break look like one
        if found := wraps(summary.text):
            edges = [0, *(summary.bare_span(at, at + 1)[1] for at in sorted(found)), None]
            summary = respelled("\n".join(summary.original[a:b] for a, b in pairwise(edges)))
        else:
            return summary.original
    return None


def _widened(sentences: list[str], gaps: list[str], splitter: Splitter) -> str:
    """Split the summary again, and widen the gaps until that gives its sentences."""
    natural, wanted = _assemble(sentences, gaps)
    summary = natural
    for stronger in ("\n", "\n\n", None):
        found = splitter(summary)
        if found == wanted:
            return summary
        if stronger:
            intact = set(found)
            broken = [span not in intact for span in wanted]
            gaps = [
                stronger if left and right else gap
                for gap, (left, right) in zip(gaps, pairwise(broken), strict=True)
            ]
            summary, wanted = _assemble(sentences, gaps)

    # Blank lines always do for the built-in splitter; the user's own may not know them.
    summary, wanted = _assemble(sentences, ["\n\n"] * len(gaps))
    return summary if splitter.custom is None or splitter(summary) == wanted else natural


def _marked(text: str, spans: Sequence[Span], kept: Sequence[int], marker: str) -> str:
    """The summary with `marker` for each run of dropped sentences. An empty one stays empty."""
    pieces = [f"{marker} "] if kept and kept[0] else []
    for left, right in pairwise([*kept, len(spans)]):
        pieces.append(text[slice(*spans[left])] + f" {marker}" * (right > left + 1))
        pieces.append(gap_between(text, spans, left, right) if right < len(spans) else "")
    return "".join(pieces)


def _interleaved(sentences: list[str], gaps: list[str]) -> list[str]:
    """An empty string, then sentences and gaps in turn."""
    pieces = [""] * (2 * len(sentences))
    pieces[2::2], pieces[1::2] = gaps, sentences
    return pieces


def _assemble(sentences: list[str], gaps: list[str]) -> tuple[str, list[Span]]:
    """The joined text, and the span of each sentence in it."""
    pieces = _interleaved(sentences, gaps)
    edges = list(accumulate(map(len, pieces)))
    return "".join(pieces), list(zip(edges[::2], edges[1::2], strict=True))
