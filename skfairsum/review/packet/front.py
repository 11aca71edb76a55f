"""The packet and its first page, for a reader who has never heard of the method."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skfairsum._core.validation import count
from skfairsum.review.packet.sections import SERIOUS, Section, cleaned, listed
from skfairsum.review.record import Counts
from skfairsum.review.result import Method
from skfairsum.review.summaries import EDITED
from skfairsum.scrub.masks import masks_in
from skfairsum.text.sentences import CUT

_MOST_LISTED_FIRST = 120  # a longer list would push what was done off the first page


@dataclass(frozen=True)
class Packet:
    sections: Sequence[Section]
    method: Method
    counts: Counts
    has_names: bool  # whether the subjects' names were given
    is_coded: bool
    n_corrected: int = 0  # sections in which a person chose who is who, or masked words

    title = "Excerpts for the committee"
    nothing_kept = "There is no text to show here. That says nothing for or against this person."

    def opening(self) -> str:
        counts, pieces = self.counts, " or parts of sentences" if self.method.criteria[1] else ""
        return (
            f"This packet has {count(len(self.sections), 'section')}. It quotes what others wrote, "
            f"and shows {counts.kept_sentences:,} of their {count(counts.sentences, 'sentence')}"
            f"{pieces}. Each paragraph comes from one review. Where a review or a letter has "
            "several paragraphs, a line parts it from the next."
        )

    def order(self) -> str:
        """What stands above the list of sections."""
        sorting = "The sections are in the order of the original file."
        if self.is_coded:
            sorting = (
                "The sections are sorted by code (0 to 9, then A to Z). The codes are random, so "
                "the order says nothing, and their key is kept apart."
            )
        if n := sum(bool(section.serious_note) for section in self.sections):
            return (
                f"{sorting} {SERIOUS} stands for remarks that may be serious, in "
                f"{count(n, 'section')}. A pattern of words marked them, not a person: it can be "
                "wrong, and can miss some."
            )
        marks = "A pattern of words looked for serious remarks and marked none here."
        return f"{sorting} {marks} It can miss some."

    def front(self) -> list[tuple[str, list[str] | None]]:
        """Headings, and the points under each; None stands for the list of sections."""
        quotes = (quote for section in self.sections for quote, _ in section.paragraphs)
        text = "\n".join(f"{quote.text} {quote.citation}" for quote in quotes)
        points = {
            "What was done": [*_done(self, text)],
            "What the brackets mean": [*_masks(self, text)],
            "What can still leak": [*_leaks(self)],
            "How to read it": [*_advice(self)],
        }
        front = [(heading, [*map(cleaned, own)]) for heading, own in points.items() if own]
        at = 0 if len(self.sections) <= _MOST_LISTED_FIRST else len(front)
        return [*front[:at], ("Sections", None), *front[at:]]


def _done(packet: Packet, text: str) -> Iterator[str]:
    method, counts = packet.method, packet.counts
    if method.selection is None:
        yield "No model chose the sentences. All were kept, except as this page says."
    else:
        is_faithful = method.selection == "faithful"
        aim = "keep the balance of praise and criticism" if is_faithful else "explain the decision"
        yield (
            f"A program chose sentences that aim to {aim}, and to say little about the person's "
            "protected group, such as gender or ethnicity. It wrote no sentences of its own."
        )
    if method.scrubbed:
        yield (
            "Where the program found names, titles and words such as “he” and “she”, it replaced "
            "or removed them. Some sentences may read oddly as a result."
        )
    elif packet.has_names:
        yield "Where the program found the person's name, it took it out."
    if packet.has_names and method.role and f"the {method.role}".lower() in text.lower():
        yield f"The person's name became “the {method.role}”. Writers may use those words too."
    verbs = ("Sentences were kept", "Sentences or parts of them were cut", "Words were masked")
    for verb, names in zip(verbs, method.criteria, strict=True):
        if names:  # a bare pattern may hold a person's name
            shown = ["wording that the preparer chose" if n in method.unnamed else n for n in names]
            yield f"{verb} if they matched a rule for: {listed(shown)}."
    if counts.overrides:
        yield f"A person changed whether to keep or cut {count(counts.overrides, 'sentence')}."
    if packet.n_corrected:
        yield f"A person settled names or masked words in {count(packet.n_corrected, 'section')}."
    if counts.edits:
        yield f"A person changed the wording of {count(counts.edits, 'sentence')}."


def _masks(packet: Packet, text: str) -> Iterator[str]:
    """Only those that the packet holds."""
    method = packet.method
    named = (name for name in method.criteria[2] if name not in method.unnamed)
    meanings = {f"[{name}]": "words that the rule of this name masks" for name in named}
    meanings["[masked]"] = "words that whoever prepared this packet chose to mask"
    meanings[CUT] = "part of a sentence was cut here"
    if method.marker:
        meanings[method.marker] = "text was cut here; a paragraph cut whole may leave no mark"
    meanings[EDITED] = "a person reworded the sentence before it"
    shown = masks_in([text]) | {mask: meaning for mask, meaning in meanings.items() if mask in text}
    for meaning in dict.fromkeys(shown.values()):
        yield f"{', '.join(mask for mask in shown if shown[mask] == meaning)}: {meaning}."
    others = set(re.findall(r"\[[^][]+\]", text)) - set(meanings)
    if not all(masks_in([other]) for other in others):
        yield "Other brackets are the writer's, or hold words that were changed in a quotation."


def _leaks(packet: Packet) -> Iterator[str]:
    yield (
        "These excerpts are not anonymous. A subject area, an event or a turn of phrase can still "
        "show who someone is, or which group they belong to."
    )
    if packet.method.scrubbed:
        yield "The program can miss a name, a nickname or a gendered word."
    else:
        names = "Other people's names" if packet.has_names else "Names"
        yield f"Words such as “he” and “she” were not replaced. {names} may appear too."
    if n_cues := packet.counts.kept_with_cues:
        yield f"The program noticed a possible hint at the group in {count(n_cues, 'sentence')}."
    yield "If the writers judged one group more harshly, that remains in their words and ratings."


def _advice(packet: Packet) -> Iterator[str]:
    counts = packet.counts
    if n_cut := counts.serious_cut:
        yield (
            f"{count(n_cut, 'sentence')} that may report a serious matter "
            f"{'was' if n_cut == 1 else 'were'} cut. Ask whoever prepared this packet before you "
            "decide."
        )
    if counts.kept_sentences < counts.sentences:
        unmarked = "A sentence cut whole leaves no mark, so two neighbours may have stood apart. "
        yield unmarked * (not packet.method.marker) + "What is not here may still have been said."
    if any(section.averaged() for section in packet.sections):
        yield "Averages count every entry, including those that are not quoted."
    yield (
        "Do not compare people by how much text they have. If a decision turns on one remark, "
        "ask whoever prepared this packet to check it against the original."
    )
