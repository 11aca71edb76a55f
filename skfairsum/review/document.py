"""An explanation as the sections of the document to hand on."""

from collections.abc import Iterator
from dataclasses import replace

from skfairsum._core.outputs import Staged
from skfairsum.io.tables.values import as_text, is_missing
from skfairsum.review.counts import Counts
from skfairsum.review.key import Key, entries_of
from skfairsum.review.last_check import LastCheck
from skfairsum.review.packet import About, Quote, Section, write_packet
from skfairsum.review.record import serious_of
from skfairsum.review.result import Result, sources_of
from skfairsum.review.summaries import quotes_of


def write_document(
    result: Result, counts: Counts, out: Staged, key: Key | None, check: LastCheck
) -> None:
    pairs = zip(_sections(result), sources_of(result), strict=True)
    sections = [_checked(section, source.subject, check) for section, source in pairs]
    if key is not None:
        codes = key.codes(list(entries_of(result)))
        coded = (replace(one, heading=code) for one, code in zip(sections, codes, strict=True))
        sections = sorted(coded, key=lambda one: one.heading)  # random codes, so a random order
    criteria = [[check.masked(name) for name in kind] for kind in result.method.criteria]
    unnamed = frozenset(map(check.masked, result.method.unnamed))
    method = replace(result.method, criteria=criteria, unnamed=unnamed)
    about = About(
        method, counts, any(result.names), key is not None, sum(map(bool, result.choices))
    )
    write_packet(out, sections, about)


def _checked(section: Section, subject: object, check: LastCheck) -> Section:
    details = {
        check.masked(column): cell if column in check.forced_columns else check.masked(cell)
        for column, cell in section.details.items()
    }
    parts = [
        replace(one, text=check.masked(one.text, subject), citation=check.masked(one.citation))
        for one in section.parts
    ]
    return replace(section, details=details, parts=parts)


def _sections(result: Result) -> Iterator[Section]:
    """One for each text. Without a subject it has no heading, and the document numbers it."""
    serious: list[dict[str, str]] = [{} for _ in result.texts]
    marked = result.table.assign(kind=serious_of(result)).query("kept and kind.notna()")
    for row in marked.itertuples():
        serious[row.document][row.sentence] = row.kind
    for source, quotes, own in zip(sources_of(result), quotes_of(result), serious, strict=True):
        is_one_column = len(source.columns) == 1
        parts = []
        for text, cell in quotes:
            beside = ["" if is_one_column else cell.column, cell.citation]
            kinds = [kind for sentence, kind in own.items() if sentence in text]
            parts.append(Quote(text, ", ".join(filter(None, beside)), cell.row, kinds))
        heading = "" if is_missing(source.subject) else as_text(source.subject)
        yield Section(heading, source.details, parts)
