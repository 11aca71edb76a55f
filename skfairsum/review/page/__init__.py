"""The review page: one file in which a person checks the summaries and changes them."""

import base64
import hashlib
import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from skfairsum._core.html import render
from skfairsum.review import cells
from skfairsum.review.overrides import ALTERED, CHOICE_ADVICE
from skfairsum.review.record import places_of, serious_of
from skfairsum.review.result import Result, continues_of, sources_of
from skfairsum.review.wording import Rewrite, quoted, rewrites_of, role_of
from skfairsum.scrub.cues import PREGNANCY
from skfairsum.scrub.gendered import GENDERED, PROFESSIONAL_TITLES, TITLES
from skfairsum.scrub.known import KnownNames
from skfairsum.text.joining import gap_between
from skfairsum.text.sentences import Sentences
from skfairsum.text.words import count_words

# They share one scope, and run in this order.
_SCRIPTS = "state words wording cast concerns reasons tables file dom list view editing controls"
# Each reason as an analyst would say it, of a cut sentence and of a kept one: see reasons.js.
PLAIN_WORDS = {
    "score": (
        "Its wording tells the model more of the group than of the decision",
        "Helps explain the decision",
    ),
    "balance": (
        "With it, the model could better guess the group from the summary",
        "Makes the group harder to guess",
    ),
    "length": ("Cut for length", "Fits in the summary"),
    "part": (None, "Gives this review its say"),
    "tone": ("Would tilt the tone", "Keeps the tone true to the text"),
    "context": ("Goes with the sentence next to it", "Stays with the sentence next to it"),
    "group": ("Its wording helps the model guess the group", None),
    "giveaway": ("Its wording alone lets the model guess the group", None),
    "always_drop": ("Must go, by the criterion", None),
    "always_keep": (None, "Must stay, by the criterion"),
    "min_sentences": (None, "The summary would be too short without it"),
    "rest": (None, "No criterion cuts it"),
    "override": ("Cut by hand", "Put back by hand"),
}


def page_of(result: Result) -> str:
    """The page. It is never given the groups."""
    sources = sources_of(result)
    style = render("review/page/style.css")
    script = "\n".join(render(f"review/page/{name}.js") for name in _SCRIPTS.split())
    masks = [
        (pattern.pattern, "gi" if pattern.flags & re.IGNORECASE else "g", label)
        for pattern, label in result.method.masks
    ]
    return render(
        "review/page/page.html",
        source=sources[0].file if sources else "",
        has_model=result.method.selection is not None,
        style=style,
        script=script,
        hashes={"style": _hash(style), "script": _hash(script)},
        data={
            "columns": list(sources[0].columns) if sources else [],
            "marker": result.method.marker,
            "role": role_of(result.method),
            "masks": masks,
            "names": _name_parts(result.names),
            "gendered": sorted(GENDERED),
            "pregnancy": PREGNANCY.pattern,
            "titles": sorted(TITLES | PROFESSIONAL_TITLES),
            "reasons": PLAIN_WORDS,
            "file": {
                "required": cells.REQUIRED,
                "ties": cells.TIES,
                "truths": list(cells.TRUTHS.items()),
                "value": cells.VALUE.pattern,
                "standIns": cells.STAND_INS,
                "choice": cells.CHOICE.pattern,
                "choiceAdvice": CHOICE_ADVICE,
                "altered": ALTERED,
            },
            "subjects": list(_subjects(result)),
        },
    )


def _subjects(result: Result) -> Iterator[dict[str, Any]]:
    table, sources = places_of(result), sources_of(result)
    wording, originals = result.wording, table["original"]
    columns = zip(table["document"], table["source_column"], strict=True)
    tones = result.tone.astype(float).round(2).tolist()
    # In the order in which state.js unpacks them.
    fields: list[Iterable[Any]] = [
        wording.strings,
        ("" if own == new else own for own, new in zip(originals, wording.strings, strict=True)),
        _gaps_after(wording),
        *(table[name] for name in ("start", "end", "part", "source_row")),
        [sources[document].columns.index(column) for document, column in columns],
        table["model_kept"].astype(int),
        table["kept"].astype(int),
        table["model_reason"],
        count_words(wording.strings).tolist(),
        [tone if math.isfinite(sum(tone)) else [] for tone in tones],
        _rare_fields(result),
    ]
    sentences = list(zip(*fields, strict=True))
    for number, (first, stop) in enumerate(pairwise(wording.layout.offsets)):
        subject, own = sources[number].subject, sources[number].cells
        yield {
            "row": number + 1,
            "sourceRow": sources[number].row,
            "id": None if subject is None else cells.text_of(subject),
            "name": result.names[number],
            "checked": result.checked[number],
            "choices": cells.cell_of(result.choices[number]),
            "documents": {cell.row: cell.document for cell in own if cell.document},
            "citations": {cell.row: cell.citation for cell in own if cell.citation},
            "sentences": sentences[first:stop],
        }


def _rare_fields(result: Result) -> Iterator[dict[str, Any]]:
    """What most sentences lack is left out, to keep the page small."""
    table, wordings, known = result.table, result.wording.strings, KnownNames(result.names)
    rewrites = [own for number in range(len(result.texts)) for own in rewrites_of(result, number)]
    fields: dict[str, Iterable[Any]] = {
        "edit": table["sentence"].where(table["sentence"] != table["model_sentence"], ""),
        "note": table.get("note", [""] * len(table)),
        "criterion": map(cells.text_of, table["criterion"]),
        "serious": serious_of(result),
        "giveaway": table["giveaway"],
        "continues": continues_of(result).tolist(),
        "cues": map(quoted(wordings, table["cue_spans"].tolist()).get, range(len(table))),
        "rewrites": map(_in_utf16, rewrites, wordings),
        "opensWithName": map(partial(_opens_with_name, known), table["original"], rewrites),
    }
    for values in zip(*fields.values(), strict=True):
        yield {name: value for name, value in zip(fields, values, strict=True) if value}


def _opens_with_name(known: KnownNames, original: str, rewrites: list[Rewrite]) -> bool:
    """Whether a first word such as "Long" is a subject's name there, which the page cannot tell."""
    first = rewrites[0].original if rewrites and rewrites[0].mention else ""
    is_asked = first.isalpha() and original.startswith(first)
    return is_asked and any(start == 0 for start, _ in known.find(original))


def _name_parts(names: Iterable[str]) -> list[tuple[str, bool]]:
    """Each word of the subjects' names that the copy masks, and whether it needs a capital."""
    known = KnownNames(names)
    parts = set(re.findall(r"[^\W\d_]+(?:['’]\w{3,})?", " ".join(names).lower()))
    masked = (part for part in sorted(parts) if known.find(f"ask {part.title()}"))
    return [(part, not known.find(part)) for part in masked]


def _in_utf16(rewrites: Iterable[Rewrite], wording: str) -> list[tuple[Any, ...]]:
    """JavaScript counts an emoji twice."""

    def units(at: int) -> int:
        return len(wording[:at].encode("utf-16-le", "surrogatepass")) // 2

    return [
        (units(start), units(end), original, *([mention._asdict()] if mention else []))
        for start, end, original, mention in rewrites
    ]


def _gaps_after(wording: Sentences) -> Iterator[str]:
    for text, (first, stop) in zip(wording.texts, pairwise(wording.layout.offsets), strict=True):
        spans = wording.spans[first:stop].tolist()
        for at in range(len(spans)):
            yield gap_between(text, spans, at, at + 1) if at + 1 < len(spans) else ""


def _hash(code: str) -> str:
    return base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
