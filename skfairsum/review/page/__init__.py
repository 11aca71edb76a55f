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
from skfairsum.review.cells import _VALUE, TRUTHS, text_of
from skfairsum.review.choices import CHOICE, CHOICE_ADVICE, cell_of, role_of
from skfairsum.review.cues import quoted
from skfairsum.review.overrides import ALTERED, REQUIRED
from skfairsum.review.page.reasons import PLAIN_WORDS
from skfairsum.review.record import places_of, serious_of
from skfairsum.review.result import Result, sources_of
from skfairsum.review.rewrites import Rewrite, rewrites_of
from skfairsum.review.ties import STAND_INS, TIES
from skfairsum.scrub.cues import PREGNANCY
from skfairsum.scrub.gendered import GENDERED, PROFESSIONAL_TITLES, TITLES
from skfairsum.scrub.known import KnownNames
from skfairsum.text.joining import gap_between
from skfairsum.text.sentences import Sentences
from skfairsum.text.words import count_words

# They share one scope, and run in this order.
_SCRIPTS = "state words wording cast concerns reasons tables file dom list view editing controls"


def page_of(result: Result) -> str:
    """The page. It is never given the groups."""
    sources = sources_of(result)
    style = render("review/page/style.css")
    script = "\n".join(render(f"review/page/{name}.js") for name in _SCRIPTS.split())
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
            "masks": [(*_for_javascript(one), label) for one, label in result.method.masks],
            "names": _name_parts(result.names),
            "gendered": sorted(GENDERED),
            "pregnancy": PREGNANCY.pattern,
            "titles": sorted(TITLES | PROFESSIONAL_TITLES),
            "reasons": PLAIN_WORDS,
            "file": {
                "required": REQUIRED,
                "ties": TIES,
                "truths": list(TRUTHS.items()),
                "value": _VALUE.pattern,
                "standIns": STAND_INS,
                "choice": CHOICE.pattern,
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
        subject, cells = sources[number].subject, sources[number].cells
        yield {
            "row": number + 1,
            "sourceRow": sources[number].row,
            "id": None if subject is None else text_of(subject),
            "name": result.names[number],
            "checked": result.checked[number],
            "choices": cell_of(result.choices[number]),
            "documents": {cell.row: cell.document for cell in cells if cell.document},
            "citations": {cell.row: cell.citation for cell in cells if cell.citation},
            "sentences": sentences[first:stop],
        }


def _rare_fields(result: Result) -> Iterator[dict[str, Any]]:
    """What most sentences lack is left out, to keep the page small."""
    table = result.table
    wordings, continues = result.wording.strings, result.wording.continues
    rewrites = [own for number in range(len(result.texts)) for own in rewrites_of(result, number)]
    fields: dict[str, Iterable[Any]] = {
        "edit": table["sentence"].where(table["sentence"] != table["model_sentence"], ""),
        "note": table.get("note", [""] * len(table)),
        "criterion": map(text_of, table["criterion"]),
        "serious": serious_of(result),
        "giveaway": table["giveaway"],
        "continues": [False] * len(table) if continues is None else continues.tolist(),
        "cues": map(quoted, wordings, table["cue_spans"]),
        "rewrites": map(_in_utf16, rewrites, wordings),
        "opensWithName": map(
            partial(_opens_with_name, KnownNames(result.names)), table["original"], rewrites
        ),
    }
    for values in zip(*fields.values(), strict=True):
        yield {name: value for name, value in zip(fields, values, strict=True) if value}


def _opens_with_name(known: KnownNames, original: str, rewrites: list[Rewrite]) -> bool:
    """Whether a first word such as "Long" is a subject's name there, which the page cannot tell."""
    first = rewrites[0] if rewrites else None
    is_asked = (
        first and first.mention and first.original.isalpha() and original.startswith(first.original)
    )
    return bool(is_asked) and any(start == 0 for start, _ in known.find(original))


def _name_parts(names: Iterable[str]) -> list[tuple[str, bool]]:
    """Each word of the subjects' names that the copy masks, and whether it needs a capital."""
    known = KnownNames(names)
    parts = {
        part for name in names for part in re.findall(r"[^\W\d_]+(?:['’]\w{3,})?", name.lower())
    }
    return [
        (part, not known.find(part)) for part in sorted(parts) if known.find(f"ask {part.title()}")
    ]


def _for_javascript(pattern: re.Pattern[str]) -> tuple[str, str]:
    return pattern.pattern, "gi" if pattern.flags & re.IGNORECASE else "g"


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
