"""The copy to hand on, as a document: what was done, then a section for each subject."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from skfairsum._core.files import naming_errors
from skfairsum._core.html import render
from skfairsum._core.outputs import Staged
from skfairsum.io.tables.values import as_text, is_missing
from skfairsum.review.key import Key, entries_of
from skfairsum.review.last_check import LastCheck
from skfairsum.review.packet.front import Packet
from skfairsum.review.packet.sections import SERIOUS, Quote, Section, cleaned
from skfairsum.review.record import Counts, serious_of
from skfairsum.review.result import Result, sources_of
from skfairsum.review.summaries import quotes_of


def is_packet(path: Path) -> bool:
    return path.suffix.lower() in (".docx", ".html", ".htm")


def write_document(
    result: Result, counts: Counts, out: Staged, key: Key | None, check: LastCheck
) -> None:
    sections = list(_sections(result, check))
    if key is not None:
        codes = key.codes(list(entries_of(result)))
        coded = (replace(one, heading=code) for one, code in zip(sections, codes, strict=True))
        sections = sorted(coded, key=lambda one: one.heading)  # random codes, so a random order
    criteria = [[check.masked(name) for name in kind] for kind in result.method.criteria]
    unnamed = frozenset(map(check.masked, result.method.unnamed))
    method = replace(result.method, criteria=criteria, unnamed=unnamed)
    has_names, n_corrected = any(result.names), sum(map(bool, result.choices))
    write_packet(out, Packet(sections, method, counts, has_names, key is not None, n_corrected))


def write_packet(out: Staged, packet: Packet) -> None:
    """Write a .docx or .html file. The same content gives the same bytes."""
    headed = [
        replace(section, heading=cleaned(section.heading) or f"Section {number}")
        for number, section in enumerate(packet.sections, 1)
    ]
    packet = replace(packet, sections=headed)
    if out.path.suffix.lower() == ".docx":
        from skfairsum.review.packet.word import write_word

        with naming_errors(out.path):
            write_word(packet, out.scratch)
    else:
        out.write_text(render("review/packet/packet.html", packet=packet, serious=SERIOUS))


def _sections(result: Result, check: LastCheck) -> Iterator[Section]:
    """One for each text, after the last check. Without a subject it has no heading."""
    serious: list[dict[str, str]] = [{} for _ in result.texts]
    marked = result.table.assign(kind=serious_of(result)).query("kept and kind.notna()")
    for row in marked.itertuples():
        serious[row.document][row.sentence] = row.kind
    for source, own, kinds in zip(sources_of(result), quotes_of(result), serious, strict=True):
        details = {
            check.masked(column): cell if column in check.forced_columns else check.masked(cell)
            for column, cell in source.details.items()
        }
        quotes = []
        for text, cell in own:
            beside = ["" if len(source.columns) == 1 else cell.column, cell.citation]
            citation = check.masked(", ".join(filter(None, beside)))
            found = [kind for sentence, kind in kinds.items() if sentence in text]
            quotes.append(Quote(check.masked(text, source.subject), citation, cell.row, found))
        heading = "" if is_missing(source.subject) else as_text(source.subject)
        yield Section(heading, details, quotes)
